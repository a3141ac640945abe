/** What a field held before it was filled: evidence for reading it back, and what a failed fill restores. */

import { Failure } from "../../shared/failure.js";
import { MASK, pageText } from "../../shared/page-text.js";
import { editorText } from "../aria/states.js";
import { editorModel } from "../dom/code-editors.js";
import { isTextField } from "../dom/elements.js";
import { isSecret } from "../dom/secret-fields.js";
import { textHeldBy } from "./fields.js";
import { isSegment, segmentText } from "./parts.js";
import { textsAround } from "./tags.js";

/** @type {WeakMap<HTMLElement, string[]>} */
const textsBefore = new WeakMap();

/**
 * The value that would fill the field as it is now.
 * @param {HTMLElement} field
 */
export function presentValue(field) {
  if (isSegment(field)) return segmentText(field);
  if (field instanceof HTMLSelectElement) {
    const labels = [...field.selectedOptions].map(({ label }) => label);
    return field.multiple ? JSON.stringify(labels) : (labels[0] ?? "");
  }
  if (field.isContentEditable && !editorModel(field)) return editorText(field);
  return isTextField(field) ? textHeldBy(field) : (field.ariaValueNow ?? textHeldBy(field));
}

/**
 * @param {HTMLElement} field
 * @param {string} value What it is to be filled with.
 * @returns {string} Its value, unmasked.
 */
export function noteBeforeFill(field, value) {
  textsBefore.set(field, textsAround(field));
  const earlier = presentValue(field);
  // A text that was read, edited and filled back would lose what was masked in it.
  if (
    value.includes(MASK) &&
    !earlier.includes(MASK) &&
    (isSecret(field) || pageText(earlier).includes(MASK))
  )
    throw new Failure(
      "bad_params",
      `The value has ${MASK}, which stands for a secret in this field and would replace it. Nothing was changed.`,
      "Change only the words that you mean, with browser_select_text and browser_type.",
    );
  return earlier;
}

/** @param {HTMLElement} field */
export function textsBeforeFill(field) {
  return textsBefore.get(field) ?? [];
}
