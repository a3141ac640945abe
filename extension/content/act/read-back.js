/** Reads a field after it was filled or typed in, so that a refusal is never called a success. */

import { MASK } from "../../shared/page-text.js";
import { PACE_MS } from "../../shared/timings.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { checkedState, editorText, LONGEST_VALUE } from "../aria/states.js";
import { codeEditorOf, editorModel, isTerminal } from "../dom/code-editors.js";
import { encloses, focusedElement, isInputOf, isTextField } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { mutated } from "../dom/mutations.js";
import { pageWork } from "../dom/probe.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip } from "../dom/strings.js";
import { nextFrame, nextTask } from "../dom/timing.js";
import { selectedText } from "../dom/words.js";
import { currentInput } from "../input/action.js";
import { elementOf, showElement } from "../see/refs.js";
import { isProxyInput } from "../see/surfaces.js";
import { presentValue, textsBeforeFill } from "./before-fill.js";
import { editorHolds, hasOtherSpacing, untilSelectionHeard } from "./editor.js";
import { isParsed, refusedValue, SET_DIRECTLY, textHeldBy, wantsChecked } from "./fields.js";
import { optionsMeant } from "./options.js";
import { isSegment, isSpreadFrom, segmentHolds, segmentText } from "./parts.js";
import { isReformatOf, lettersAndDigits, lostSignOrPoint } from "./reformat.js";
import { fieldOrSuccessor } from "./successor.js";
import { becameTags } from "./tags.js";

const DISCARDED = {
  verified: false,
  note: "The text is in the field, but the page discards it when the field is left. It counts only if a click on a suggestion, or Enter, confirms it.",
};

const UNTAKEN = {
  verified: false,
  note: "The text is in the field, but the widget marks it as invalid or still gives its earlier value.",
};
const MOVED = unverified("the page took it out of the field, and shows it among other words");
const SENT = { hasSent: true, note: "The page sent the form when the field changed, so no Enter is needed." };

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
 * @returns {{value?: string, verified?: boolean, note?: string, hasSent?: boolean}} `value`, if the page reformatted it.
 */
export function verifyFill({ ref, kind, value }) {
  const [field, outcome] = [fieldOrSuccessor(ref), currentInput()?.fillOutcome];
  // A form that was sent is often emptied. An error would have it sent again.
  if (outcome === "sent") return field && textHeldBy(field) === value ? SENT : { ...SENT, verified: false };
  if (!field || outcome === "closed") return FIELD_LEFT;
  if (outcome === "discarded") return DISCARDED;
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
    if (outcome === "moved") return MOVED;
    if (outcome === "tidied" && isReformatOf(editorText(field), value))
      return { value: clip(editorText(field), LONGEST_VALUE) };
    if (holds === "no") throw refusedValue(field);
    if (holds === "unknown") return unverified("the editor shows only a part of its text");
    return hasOtherSpacing(field, value) ? { value: clip(editorText(field), LONGEST_VALUE) } : {};
  }
  if (kind === "stepper" || kind === "segment") {
    const isNumber = kind === "stepper" && value.trim() !== "" && !Number.isNaN(Number(value));
    if (isNumber ? distanceTo(field, value) === 0 : segmentHolds(field, value)) return {};
    throw refusedValue(field);
  }
  const held = textHeldBy(field);
  const isUntaken =
    outcome === "untaken" || (value !== "" && field.ariaInvalid === "true" && isParsed(field));
  if (held === value.replace(/\r\n?/g, "\n")) return isUntaken ? UNTAKEN : {};
  if (kind === "direct") throw refusedValue(field);
  if (isSpreadFrom(field, value)) return {};
  // The end of the text may stay in a tag input.
  const taken = value.endsWith(held) ? value.slice(0, value.length - held.length) : "";
  const asTags = becameTags(field, taken, textsBeforeFill(field));
  if (asTags === "yes")
    return outcome === "moved" ? { note: "The text became an entry, and needs no Enter." } : {};
  if (isReformatOf(held, value))
    return { value: isSecret(field) ? MASK : clip(held, LONGEST_VALUE), ...(isUntaken && UNTAKEN) };
  if (asTags === "unknown" || outcome === "moved") return MOVED;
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

/**
 * How far a slider or a spin button is from a value, with the error of adding up fractions rounded away.
 * @param {HTMLElement} stepper
 * @param {string} value
 * @returns {number | null} Null if either is no number.
 */
function distanceTo(stepper, value) {
  const now = parseFloat(stepper.ariaValueNow ?? stepper.ariaValueText ?? stepper.innerText);
  const distance = Number((Number(value.trim() || NaN) - now).toFixed(9));
  return Number.isNaN(distance) ? null : distance;
}

/**
 * A key that comes while a framework is still passing the last value on can set the two values swapping.
 * @param {{ref: number, value: string}} args
 */
export async function stepperDistance({ ref, value }) {
  const end = performance.now() + PACE_MS;
  let since;
  do {
    since = performance.now();
    await nextFrame();
    await nextTask();
  } while ((pageWork()?.postedAt ?? 0) >= since && since < end);
  return distanceTo(fieldOrSuccessor(ref) ?? elementOf(ref), value);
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

/**
 * Null if the field has left the page.
 * @param {{ref: number, earlier: string}} args
 */
export function holdsEarlierValue({ ref, earlier }) {
  const field = fieldOrSuccessor(ref);
  if (!field) return null;
  const holds = presentValue(field) === earlier;
  // The error says that the value is back, so that is no news to the next action.
  if (holds) showElement(field);
  return holds;
}
