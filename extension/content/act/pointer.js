/** Synthetic pointer input: the events that a mouse sends, and the defaults that they would have. */

/** @typedef {{button?: number, buttons?: number, modifiers?: string[], detail?: number}} PointerState */

/** @type {HTMLElement | null} */
let hovered = null;
/** @type {HTMLElement | null} The element that has captured the pressed pointer. */
let captor = null;

/** @param {Event} event From the probe: on the element that captures, or on the document to let go. */
function noteCapture(event) {
  const [element] = event.composedPath();
  captor = isElement(element) ? element : null;
}

/** @param {Point} point */
function pointerTarget(point) {
  return (captor?.isConnected ? captor : elementAt(point)) ?? document.documentElement;
}

/** @param {string[]} modifiers */
function modifierFlags(modifiers) {
  return {
    altKey: modifiers.includes("Alt"),
    ctrlKey: modifiers.includes("Control"),
    metaKey: modifiers.includes("Meta"),
    shiftKey: modifiers.includes("Shift"),
  };
}

/**
 * Runs synthetic input so that the probe counts what its microtasks start as well.
 * @template T
 * @param {() => T} give
 */
async function asInput(give) {
  tellProbe("input", { on: true });
  try {
    return give();
  } finally {
    announceMovedFocus();
    for (let turns = 0; turns < 10; turns++) await null;
    tellProbe("input", { on: false });
  }
}

/**
 * @param {Element} target
 * @param {string} type
 * @param {Point} point
 * @param {PointerState & {relatedTarget?: Element | null}} state
 * @returns {boolean} False if the page prevented the default.
 */
function firePointer(target, type, point, { modifiers = [], ...state }) {
  const travels = !/enter|leave/.test(type);
  const init = {
    bubbles: travels,
    cancelable: travels,
    composed: travels,
    view: window,
    clientX: point.x,
    clientY: point.y,
    screenX: screenX + point.x,
    screenY: screenY + point.y,
    ...modifierFlags(modifiers),
    ...state,
  };
  if (type.startsWith("mouse") || type === "dblclick")
    return target.dispatchEvent(new MouseEvent(type, init));
  const button = /move|over|out|enter|leave/.test(type) ? -1 : init.button;
  const pressure = init.buttons ? 0.5 : 0;
  // Firefox gives the mouse pointer id 0 and Chromium 1; capturing any other id throws.
  const pointerId = chrome.dom ? 1 : 0;
  return target.dispatchEvent(
    new PointerEvent(type, { ...init, button, pressure, pointerId, pointerType: "mouse", isPrimary: true }),
  );
}

/**
 * @param {Point} point
 * @param {PointerState} [state]
 */
function movePointer(point, state = {}) {
  const target = pointerTarget(point);
  const previous = hovered?.isConnected ? hovered : null;
  for (const kind of target === previous ? [] : ["pointer", "mouse"]) {
    if (previous) firePointer(previous, `${kind}out`, point, { ...state, relatedTarget: target });
    for (const left of lineage(previous).filter((each) => !encloses(each, target))) {
      firePointer(left, `${kind}leave`, point, { ...state, relatedTarget: target });
    }
    firePointer(target, `${kind}over`, point, { ...state, relatedTarget: previous });
    for (const entered of lineage(target)
      .filter((each) => !encloses(each, previous))
      .reverse()) {
      firePointer(entered, `${kind}enter`, point, { ...state, relatedTarget: previous });
    }
  }
  if (target !== previous) imitateHover(target);
  hovered = target;
  firePointer(target, "pointermove", point, state);
  firePointer(target, "mousemove", point, state);
  return target;
}

/**
 * @param {Point} point
 * @param {PointerState} state
 */
function pressPointer(point, state) {
  const target = elementAt(point) ?? document.documentElement;
  document.addEventListener("bbridge:capture", noteCapture, true);
  tellProbe("pointer", { isPressed: true });
  const wantsMouse = firePointer(target, "pointerdown", point, state);
  if (wantsMouse && !firePointer(target, "mousedown", point, state))
    return { target, wantsMouse, prevented: true };
  const focusable = lineage(target).find(isFocusable) ?? null;
  const wasFocused = focusedElement() === focusable;
  moveFocus(focusable);
  const caret = target.isContentEditable ? document.caretPositionFromPoint?.(point.x, point.y) : null;
  if (caret) getSelection()?.collapse(caret.offsetNode, caret.offset);
  else if (isTextField(focusable) && (state.detail ?? 1) > 1) focusable.select();
  else if (isTextField(focusable) && !wasFocused) caretToEnd(focusable);
  return { target, wantsMouse, prevented: false };
}

/**
 * @param {Point} point
 * @param {PointerState} state
 * @param {boolean} wantsMouse
 */
function releasePointer(point, state, wantsMouse) {
  const target = pointerTarget(point);
  firePointer(target, "pointerup", point, { ...state, buttons: 0 });
  if (wantsMouse) firePointer(target, "mouseup", point, { ...state, buttons: 0 });
  if (captor) firePointer(captor, "lostpointercapture", point, { ...state, buttons: 0 });
  endCapture();
  return target;
}

function endCapture() {
  captor = null;
  tellProbe("pointer", { isPressed: false });
}

/** @param {{point: Point, button: number, count: number, modifiers: string[]}} args */
async function syntheticClick({ point, button, count, modifiers }) {
  await asInput(() => movePointer(point, { modifiers }));
  const aimed = gesture?.target;
  const isHit =
    !isElement(/** @type {Node} */ (aimed)) ||
    reaches(/** @type {HTMLElement} */ (aimed), elementAt(point)) !== "no";
  if (gesture) gesture.verdict = isHit ? "hit" : "missed";
  for (let detail = 1; isHit && detail <= count; detail++) {
    const state = { button, buttons: [1, 4, 2][button], modifiers, detail };
    const down = await asInput(() => pressPointer(point, state));
    if (button === 2) await asInput(() => firePointer(down.target, "contextmenu", point, state));
    const up = await asInput(() => releasePointer(point, state, down.wantsMouse));
    const target = lineage(down.target).find((each) => encloses(each, up)) ?? up;
    if (target.closest(":is(button, input, select, textarea):disabled")) continue;
    await asInput(() => firePointer(target, button ? "auxclick" : "click", point, { ...state, buttons: 0 }));
    if (detail === 2 && !button)
      await asInput(() => firePointer(target, "dblclick", point, { ...state, buttons: 0 }));
  }
}

/** @param {{point: Point}} args */
async function syntheticHover({ point }) {
  await asInput(() => movePointer(point));
}
