/** Widgets that spread one value over several fields: the segments of a date, and the boxes of a code. */

import { nameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { firstNodesOf } from "../dom/children.js";
import { isElement, isTextField, nearestAncestors } from "../dom/elements.js";
import { actionFailed } from "../dom/failure.js";
import { rowOfBoxes } from "../dom/input-boxes.js";
import { listSome, quote } from "../dom/strings.js";
import { isShown } from "../dom/visibility.js";
import { textHeldBy } from "./fields.js";
import { lettersAndDigits } from "./reformat.js";

/** @typedef {{element: HTMLElement, value: string}} Part */

const MOST_NODES = 200;
const LEVELS = 4;

/**
 * A spin button that is no `input` and takes typed digits, as the month of a date field does.
 * @param {HTMLElement} element
 */
export function isSegment(element) {
  return element.isContentEditable && roleOf(element) === "spinbutton";
}

/** @param {HTMLElement} segment Empty if it shows only its placeholder. */
export function segmentText(segment) {
  return segment.hasAttribute("aria-valuenow") && !segment.matches("[data-placeholder=true]")
    ? (segment.textContent ?? "").replace(/\p{Cf}/gu, "").trim()
    : "";
}

/**
 * @param {HTMLElement} segment
 * @param {string} value
 */
export function segmentHolds(segment, value) {
  const [held, wanted] = [segmentText(segment), value].map(lettersAndDigits);
  if (!held || !wanted) return held === wanted;
  if (/^\d+$/.test(wanted))
    return Number(/^\d+$/.test(held) ? held : segment.ariaValueNow) === Number(wanted);
  return (
    held === wanted ||
    (segment.ariaValueText ?? "")
      .split(/\P{L}+/u)
      .map(lettersAndDigits)
      .includes(wanted)
  );
}

/**
 * @param {HTMLElement} root
 * @param {(element: HTMLElement) => boolean} test
 */
function shownIn(root, test) {
  return firstNodesOf(root, MOST_NODES)
    .filter(isElement)
    .filter((each) => test(each) && isShown(each));
}

/**
 * Whether the page has dealt the value out to the field and those after it.
 * @param {HTMLElement} field
 * @param {string} value
 */
export function isSpreadFrom(field, value) {
  const wanted = withoutSeparators(value);
  return nearestAncestors(field, 1 + LEVELS).some((box) => {
    const fields = shownIn(box, isTextField);
    let held = "";
    return fields
      .slice(fields.indexOf(field))
      .some((each, at) => (held += textHeldBy(each)) === wanted && at > 0);
  });
}

/** @param {string} value */
function withoutSeparators(value) {
  return value.replace(/[\s./()-]/g, "");
}

/**
 * @param {HTMLElement} named A box, or what holds them all.
 * @param {string} value
 * @returns {Part[] | null}
 */
function boxesFor(named, value) {
  const wanted = withoutSeparators(value);
  const first = shownIn(named, isTextField).find(isTextField);
  const boxes = (first && rowOfBoxes(first)?.boxes) ?? [];
  const room = boxes.map(({ maxLength }) => Math.max(maxLength, 1));
  if (boxes[0] !== first || room.reduce((sum, length) => sum + length, 0) !== wanted.length) return null;
  let at = 0;
  return boxes.map((element, index) => ({ element, value: wanted.slice(at, (at += room[index])) }));
}

/**
 * @param {HTMLElement[]} segments
 * @param {string} value As the widget writes it, or a date as HTML does.
 * @returns {Part[]}
 */
function segmentsFor(segments, value) {
  const words = value.trim()
    ? (value.replace(/(?<=\d)T(?=\d)/, " ").match(/\d+|\p{L}+/gu) ?? [])
    : segments.map(() => "");
  const date = segments.slice(0, 3);
  const most = (/** @type {HTMLElement} */ segment) => Number(segment.ariaValueMax);
  // Of a date's segments the year counts highest and the month lowest, in whatever order they stand.
  const [month, day, year] = date.toSorted((a, b) => most(a) - most(b));
  const ordered =
    /^\s*\d{4}-\d\d-\d\d/.test(value) && year ? [year, month, day, ...segments.slice(3)] : segments;
  if (words.length === segments.length) return ordered.map((element, at) => ({ element, value: words[at] }));
  throw actionFailed(
    `The field has ${segments.length} parts and the value has ${words.length}; nothing was changed. Its parts are:`,
    "Give a value for each part in that order, or fill the parts one by one.",
    listSome(
      segments.map((segment) => quote(nameOf(segment, "spinbutton"))),
      segments.length,
    ),
  );
}

/**
 * The fields that a value is to be dealt out to, if it is for more than one.
 * @param {HTMLElement} named
 * @param {string} value
 */
export function partsFor(named, value) {
  if (isTextField(named))
    return named.maxLength > 0 && value.length > named.maxLength ? boxesFor(named, value) : null;
  const segments = shownIn(named, (each) => roleOf(each) === "spinbutton" && !isTextField(each));
  return segments.length > 1 ? segmentsFor(segments, value) : boxesFor(named, value);
}
