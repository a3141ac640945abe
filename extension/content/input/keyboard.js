/** Synthetic keys: the events that a keyboard sends, and what the browser would do for each. */

import { focusedElement, isInputOf, pageRoot } from "../dom/elements.js";
import { asInput, modifierFlags } from "./events.js";
import { currentInput } from "./action.js";
import { keyDefault } from "./key-defaults.js";

/**
 * @param {string} type
 * @param {{key: string, code: string, keyCode: number}} key
 * @param {string[]} modifiers
 */
function fireKey(type, { key, code, keyCode }, modifiers) {
  const legacy = type === "keypress" && key.length === 1 ? key.charCodeAt(0) : keyCode;
  const init = { key, code, keyCode: legacy, which: legacy, charCode: type === "keypress" ? legacy : 0 };
  const flags = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    ...modifierFlags(modifiers),
  };
  return (focusedElement() ?? pageRoot()).dispatchEvent(new KeyboardEvent(type, { ...init, ...flags }));
}

/** @param {{keystrokes: {stroke: Keystroke, held: Keystroke[]}[]}} args */
export async function syntheticKeys({ keystrokes }) {
  const input = currentInput();
  for (const { stroke, held } of keystrokes) {
    if (input?.signal.aborted) return; // The call was given up.
    for (const modifier of held) fireKey("keydown", modifier, modifier.modifiers);
    const proceeds = await asInput(
      () =>
        fireKey("keydown", stroke, stroke.modifiers) &&
        (!stroke.text || fireKey("keypress", stroke, stroke.modifiers)),
    );
    const target = focusedElement() ?? pageRoot();
    if (proceeds) await asInput(() => keyDefault(target, stroke));
    const isReleased = await asInput(() => fireKey("keyup", stroke, stroke.modifiers));
    const isPressable =
      target.matches("button, summary") ||
      isInputOf(target, "checkbox", "radio", "button", "submit", "reset", "file");
    if (proceeds && isReleased && stroke.key === " " && isPressable) await asInput(() => target.click());
    for (const modifier of held.toReversed()) fireKey("keyup", modifier, modifier.modifiers.slice(0, -1));
  }
}
