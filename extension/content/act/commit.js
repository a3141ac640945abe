/** Tells the page that a filled value is final, and keeps Enter from telling it again. */

import { focusedElement } from "../dom/elements.js";
import { probeEventType } from "../dom/probe.js";
import { nextTask } from "../dom/timing.js";
import { forgetTyping } from "../input/editing.js";
import { asInput, fireChange } from "../input/events.js";
import { currentInput } from "../input/action.js";
import { releaseKey } from "../input/release.js";
import { targetName } from "../see/refs.js";

/**
 * A person leaves a field, and the page hears `change`. A fill leaves the focus where it is, for
 * suggestions and Enter, so it says `change` itself.
 */
export async function commitFill() {
  const input = currentInput();
  const field = input?.uncommitted;
  if (!input || !field) return;
  input.uncommitted = null;
  forgetTyping();
  if (!field.isConnected) return;
  const { value } = /** @type {HTMLInputElement} */ (field);
  const root = field.getRootNode();
  // `change` does not leave a shadow root.
  const outermost = root instanceof ShadowRoot ? root : window;
  // The browser's own `change` on leaving would then be a second one.
  /** @param {Event} event */
  const swallow = (event) => {
    if (!event.isTrusted || event.composedPath()[0] !== field) return;
    outermost.removeEventListener("change", swallow, true);
    if (/** @type {HTMLInputElement} */ (field).value === value) event.stopImmediatePropagation();
  };
  outermost.addEventListener("change", swallow, true);
  await asInput(() => {
    releaseKey(field);
    fireChange(field);
  });
}

let isTyped = false;

/** The value comes key by key, so its first `input` event is not its end. */
export function commitLater() {
  isTyped = true;
}

/**
 * Commits as soon as the text is in, so that the frame which draws it is also the one to wait for.
 * @param {HTMLElement} field
 */
export function commitOnInput(field) {
  const current = currentInput();
  if (!current) return;
  current.uncommitted = field;
  isTyped = false;
  const commit = async () => {
    await nextTask();
    if (current.signal.aborted || !current.uncommitted || isTyped) return;
    await commitFill();
    current.startSettling();
  };
  addEventListener("input", (event) => event.isTrusted && commit(), {
    capture: true,
    signal: current.signal,
  });
}

/**
 * Whether a form is being sent as Enter would send it, and not by a button that does something else.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null | undefined} submitter
 */
function isAsByEnter(form, submitter) {
  const button = Element.prototype.querySelector.call(
    form,
    ":is(button, [type=submit], [type=image]):default",
  );
  return submitter ? submitter === button : !button?.matches("[formaction], [formmethod]");
}

/**
 * A form may send itself when a field changes. A person's Enter brings that `change` with it, and the browser makes
 * one request of the two. After a fill they are apart, so the form would be sent twice.
 * @param {HTMLElement} field It is about to be filled.
 */
export function watchForSubmit(field) {
  const [input, form] = [currentInput(), field instanceof HTMLInputElement && field.form];
  if (!input || !form) return;
  /** @param {Event} event */
  const hear = (event) => {
    const { target, submitter } = /** @type {SubmitEvent} */ (event);
    if (target === form && isAsByEnter(form, submitter)) input.fillOutcome = "sent";
  };
  for (const type of ["submit", probeEventType("submit")])
    field.getRootNode().addEventListener(type, hear, { capture: true, signal: input.signal });
}

/**
 * Keeps the next Enter from sending the form of the field that has the focus. The page still hears the key.
 * @param {{name: string}} args The field's name, as the page may have been drawn or loaded anew.
 * @returns {boolean} Whether that field has the focus.
 */
export function holdSubmit({ name }) {
  const [input, field] = [currentInput(), focusedElement()];
  if (!input || !(field instanceof HTMLInputElement) || !field.form || targetName(field) !== name)
    return false;
  const options = { capture: true, once: true, signal: input.signal };
  addEventListener("keypress", (event) => event.preventDefault(), options);
  /** @param {Event} event */
  const stop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  field.getRootNode().addEventListener("submit", stop, options);
  return true;
}
