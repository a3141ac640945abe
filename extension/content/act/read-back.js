/** Reads a field after it was filled or typed in, so that a refusal is never called a success. */

import { MASK } from "../../shared/page-text.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { checkedState, editorText, LONGEST_VALUE } from "../aria/states.js";
import { codeEditorOf, editorModel, isTerminal } from "../dom/code-editors.js";
import { encloses, focusedElement, isInputOf, isTextField } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { mutated } from "../dom/mutations.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip } from "../dom/strings.js";
import { selectedText } from "../dom/words.js";
import { currentInput } from "../input/action.js";
import { elementOf, showElement } from "../see/refs.js";
import { isProxyInput } from "../see/surfaces.js";
import { textsBeforeFill } from "./before-fill.js";
import { editorHolds, hasOtherSpacing, untilSelectionHeard } from "./editor.js";
import { refusedValue, SET_DIRECTLY, textHeldBy, wantsChecked } from "./fields.js";
import { optionsMeant } from "./options.js";
import { isSegment, isSpreadFrom, segmentHolds, segmentText } from "./parts.js";
import { isReformatOf, lettersAndDigits, lostSignOrPoint } from "./reformat.js";
import { fieldOrSuccessor } from "./successor.js";
import { becameTags } from "./tags.js";

const DISCARDED = {
  verified: false,
  note: "The text is in the field, but the page discards it when the field is left. It counts only if a click on a suggestion, or Enter, confirms it.",
};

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
  if (isTextField(field) || field?.isContentEditable || field?.editContext) return "text";
  return !field || field.matches("body, html, button, a[href], input, summary, [role=button]")
    ? "nothing"
    : "keys";
}

/**
 * @param {{ref: number, kind: string, value: string}} args
 * @returns {{value?: string, verified?: boolean, note?: string}} `value`, if the page reformatted it.
 */
export function verifyFill({ ref, kind, value }) {
  const field = fieldOrSuccessor(ref);
  if (!field) return FIELD_LEFT;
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
    const holds = editorHolds(field, value);
    if (holds === "no") throw refusedValue(field);
    if (holds === "unknown") return unverified("the editor shows only a part of its text");
    return hasOtherSpacing(field, value) ? { value: clip(editorText(field), LONGEST_VALUE) } : {};
  }
  if (kind === "stepper" || kind === "segment") {
    if (kind === "segment" ? segmentHolds(field, value) : Number(field.ariaValueNow) === Number(value))
      return {};
    throw refusedValue(field);
  }
  const held = textHeldBy(field);
  const lostText = currentInput()?.lostText;
  if (lostText === "discarded") return DISCARDED;
  if (lostText === "closed") return FIELD_LEFT;
  if (held === value.replace(/\r\n?/g, "\n")) return {};
  if (kind === "direct") throw refusedValue(field);
  if (isSpreadFrom(field, value)) return {};
  // The end of the text may stay in a tag input.
  const taken = value.endsWith(held) ? value.slice(0, value.length - held.length) : "";
  const asTags = becameTags(field, taken, textsBeforeFill(field));
  if (asTags === "yes") return lostText ? { note: "The text became an entry, and needs no Enter." } : {};
  if (isReformatOf(held, value)) return { value: isSecret(field) ? MASK : clip(held, LONGEST_VALUE) };
  if (asTags === "unknown" || lostText)
    return unverified("the page took it out of the field, and shows it among other words");
  throw refusedValue(field);
}

/**
 * Typing may move the focus, send a form or pick a suggestion, so only plain refusals are judged.
 * @param {{text: string}} args
 */
export function verifyTyping({ text }) {
  const field = focusedElement();
  const armed = currentInput()?.focus;
  if (!field || !armed || !encloses(armed, field) || !lettersAndDigits(text) || isTerminal(field)) return;
  if (codeEditorOf(field) && editorModel(field)?.text === textBeforeInput && !selectedBefore)
    throw refusedValue(field);
  if (isProxyInput(field) || isSegment(field) || /[\r\n\t]/.test(text)) return;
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

/**
 * A segment passes the focus on once it is full, and the rest of the keys must not follow it.
 * @param {{ref: number}} args
 */
export async function segmentState({ ref }) {
  await untilSelectionHeard();
  const segment = elementOf(ref);
  return { hasFocus: focusedElement() === segment, isEmpty: !segmentText(segment) };
}
