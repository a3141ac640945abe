/** Some widgets judge their text only when the field is left, so a fill leaves it for a moment to learn that. */

import { roleOf } from "../aria/roles.js";
import { focusedElement, isInputOf } from "../dom/elements.js";
import { labelsOf } from "../dom/labels.js";
import { asInput } from "../input/events.js";
import { moveFocus } from "../input/focus.js";
import { generation } from "../see/refs.js";
import { hasBroughtUpCalendar, textHeldBy } from "./fields.js";
import { untilIdle } from "./settle.js";

const PARSED =
  "[type=number], [inputmode=numeric], [inputmode=decimal], [aria-haspopup=dialog], [aria-invalid=true]";

/** @type {WeakSet<HTMLElement>} */
const seenWithoutFocus = new WeakSet();

/**
 * Whether the text stands for a number or a date, or is marked as invalid, so that the page may clamp it or throw
 * it away. Other fields are not left, as that would close their suggestions. Nor is one that has no label and came
 * with the focus: it may be an editor in place, which would close itself.
 * @param {HTMLElement} field
 */
export function isParsedOnLeaving(field, isKnownToParse = false) {
  if (focusedElement() !== field) seenWithoutFocus.add(field);
  if (!isKnownToParse && roleOf(field) !== "spinbutton" && !field.matches(PARSED)) return false;
  return seenWithoutFocus.has(field) || labelsOf(field).length > 0;
}

/** @param {HTMLElement} field Before it is filled. */
export function holdsQuantity(field) {
  return isInputOf(field, "text") && /^-?\d{1,6}([.,]\d+)?$/.test(textHeldBy(field));
}

/** @param {{ref: number}} args */
export function isParsedNow({ ref }) {
  const field = generation.byNumber.get(ref)?.element;
  return field !== undefined && isParsedOnLeaving(field, hasBroughtUpCalendar());
}

/**
 * Leaves the field that has the focus, and comes back to it.
 * @template T
 * @param {() => T} read Is called while it is left.
 * @param {(result: T) => boolean} [comesBack]
 */
export async function whileLeft(read, comesBack = () => true) {
  const field = focusedElement();
  await asInput(() => moveFocus(null));
  await untilIdle({});
  const result = read();
  if (field?.isConnected && comesBack(result)) await asInput(() => moveFocus(field));
  return result;
}

/**
 * Whether the field still has its text after it was left. Text that was only a search is thrown away by that.
 * @param {{ref: number, value: string, searches: boolean}} args
 */
export async function keepsText({ ref, value, searches }) {
  const field = generation.byNumber.get(ref)?.element;
  if (!field?.isConnected || field !== focusedElement() || textHeldBy(field) !== value) return true;
  // A list is opened anew, by a click, to show all of its options.
  return whileLeft(
    () => textHeldBy(field) === value,
    (isKept) => isKept || !searches,
  );
}
