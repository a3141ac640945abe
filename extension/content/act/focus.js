/** Moves the focus. A page that is not in front gets no focus events from the browser, so they are sent here. */

/** @type {HTMLElement | null} Where the page last heard that the focus is. */
let knownFocus = null;

/** @param {HTMLElement | null} element */
function moveFocus(element) {
  const previous = focusedElement();
  // A frame has an active element even while the focus is in another frame.
  if (previous === element) return void (window === top || element?.focus({ preventScroll: true }));
  let announced = false;
  const heard = new AbortController();
  for (const type of ["focus", "blur"]) {
    (element ?? previous)
      ?.getRootNode()
      .addEventListener(type, () => (announced = true), { capture: true, signal: heard.signal });
  }
  commitTyping();
  if (element) element.focus({ preventScroll: true });
  else previous?.blur();
  heard.abort();
  knownFocus = focusedElement();
  if (!announced && knownFocus !== previous) announceFocus(previous, element);
}

/** For a focus that the page's own script has moved. */
function announceMovedFocus() {
  const previous = knownFocus;
  knownFocus = focusedElement();
  if (!gesture || knownFocus === previous || document.hasFocus()) return;
  announceFocus(previous?.isConnected ? previous : null, knownFocus === pageRoot() ? null : knownFocus);
}

/**
 * @param {HTMLElement | null} previous
 * @param {HTMLElement | null} element
 */
function announceFocus(previous, element) {
  /** @type {[HTMLElement | null, HTMLElement | null, string[]][]} */
  const steps = [
    [previous === pageRoot() ? null : previous, element, ["blur", "focusout"]],
    [element, previous, ["focus", "focusin"]],
  ];
  for (const [target, relatedTarget, types] of steps) {
    for (const type of types) {
      target?.dispatchEvent(
        new FocusEvent(type, { bubbles: type.length > 5, composed: true, relatedTarget }),
      );
    }
  }
}

/** @param {HTMLElement} element */
function isFocusable(element) {
  if (element.matches(":disabled")) return false;
  return (
    isEditingHost(element) ||
    element.matches("a[href], button, input, select, textarea, summary, iframe, [tabindex]")
  );
}
