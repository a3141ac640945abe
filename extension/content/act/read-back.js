/** Reads a field after it was filled or typed in, so that a refusal is never called a success. */

import { MASK } from "../../shared/page-text.js";
import { checkedState, editorText, LONGEST_VALUE } from "../aria/states.js";
import { encloses, focusedElement, isInputOf, isTextField } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { mutated } from "../dom/mutations.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip } from "../dom/strings.js";
import { selectedText } from "../dom/words.js";
import { currentInput } from "../input/action.js";
import { elementOf, showElement } from "../see/refs.js";
import { isProxyInput } from "../see/surfaces.js";
import { editorHolds, hasOtherSpacing } from "./editor.js";
import { fieldOrSuccessor, refusedValue, SET_DIRECTLY, textHeldBy, wantsChecked } from "./fields.js";
import { optionsMeant } from "./options.js";
import { isReformatOf, lettersAndDigits, lostSignOrPoint } from "./reformat.js";
import { becameTags } from "./tags.js";

let textBeforeInput = "";
let selectedBefore = "";

/**
 * The text that typing goes into now, kept to compare afterwards.
 * @returns {"text" | "keys" | "nothing"} What the focused element takes. A space would press a button.
 */
export function noteTextBefore() {
  const field = focusedElement();
  textBeforeInput = field ? textHeldBy(field) : "";
  selectedBefore = selectedText();
  if (isTextField(field) || field?.isContentEditable) return "text";
  return !field || field.matches("body, html, button, a[href], input, summary, [role=button]")
    ? "nothing"
    : "keys";
}

/**
 * @param {{ref: number, kind: string, value: string}} args
 * @returns {{value?: string}} The value, if the page reformatted it.
 */
export function verifyFill({ ref, kind, value }) {
  const field = fieldOrSuccessor(ref);
  // A field that has left the page was taken at its word, as a one-time code is.
  if (!field) return {};
  if (kind === "toggle") {
    if (checkedState(field) === wantsChecked(value)) return {};
    throw actionFailed(
      "It was clicked, but the page did not switch it:",
      "See what the page asks for first.",
      showElement(field),
    );
  }
  if (field instanceof HTMLSelectElement) {
    const wanted = optionsMeant(field, value);
    if ([...field.options].every((option) => option.selected === wanted.includes(option))) return {};
    throw refusedValue(field);
  }
  if (kind === "editor") {
    if (!editorHolds(field, value, textBeforeInput)) throw refusedValue(field);
    return hasOtherSpacing(field, value) ? { value: clip(editorText(field), LONGEST_VALUE) } : {};
  }
  if (kind === "stepper") {
    if (Number(field.getAttribute("aria-valuenow")) === Number(value)) return {};
    throw refusedValue(field);
  }
  const held = textHeldBy(field);
  if (held === value.replace(/\r\n?/g, "\n")) return {};
  if (kind === "text" && becameTags(field, held, value)) return {};
  if (kind === "direct" || !isReformatOf(held, value)) throw refusedValue(field);
  return { value: isSecret(field) ? MASK : clip(held, LONGEST_VALUE) };
}

/**
 * Typing may move the focus, send a form or pick a suggestion, so only plain refusals are judged.
 * @param {{text: string}} args
 */
export function verifyTyping({ text }) {
  const field = focusedElement();
  const armed = currentInput()?.focus;
  const stayed = field && armed && encloses(armed, field);
  if (!stayed || isProxyInput(field) || /[\r\n\t]/.test(text) || !lettersAndDigits(text)) return;
  const held = textHeldBy(field);
  const mayHaveRetyped =
    selectedBefore !== "" &&
    !field.matches("[readonly]") &&
    (isSecret(field) || isReformatOf(selectedBefore, text));
  const isUntouched = !mayHaveRetyped && held === textBeforeInput && mutated.added.size === 0;
  if (isUntouched && isInputOf(field, ...SET_DIRECTLY) && !field.validity.badInput)
    throw actionFailed("The field took none of the keys:", "Use browser_fill.", showElement(field));
  if (isUntouched && (field.isContentEditable || isTextField(field))) throw refusedValue(field);
  if (!isTextField(field)) return;
  const wasTakenAway =
    held !== textBeforeInput && held.length < textBeforeInput.length + text.length && mutated.added.size > 0;
  if (held.length === field.maxLength && !held.endsWith(text)) {
    throw actionFailed(
      `The field's maxlength of ${field.maxLength} cut the text. It now reads:`,
      "Use browser_fill with a shorter value.",
      showElement(field),
    );
  }
  if (!textBeforeInput && lostSignOrPoint(held, text)) throw refusedValue(field);
  if (held && !wasTakenAway && !lettersAndDigits(held).includes(lettersAndDigits(text)))
    throw refusedValue(field);
}

/** @param {{ref: number}} args */
export function stepperValue({ ref }) {
  return Number(elementOf(ref).getAttribute("aria-valuenow"));
}
