/** Tells the page that a filled value is final. */

import { nextTask } from "../dom/timing.js";
import { forgetTyping } from "../input/editing.js";
import { asInput, fireChange } from "../input/events.js";
import { currentInput } from "../input/action.js";
import { releaseKey } from "../input/release.js";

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
  // The browser's own `change` on leaving would then be a second one.
  /** @param {Event} event */
  const swallow = (event) => {
    if (!event.isTrusted || event.composedPath()[0] !== field) return;
    removeEventListener("change", swallow, true);
    if (/** @type {HTMLInputElement} */ (field).value === value) event.stopImmediatePropagation();
  };
  addEventListener("change", swallow, true);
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
