/** Rows of small inputs that hold one value between them, as for a one-time code or a card's number. */

import { isClobberedForm, isInputOf, parentOf } from "./elements.js";

const MOST_BOXES = 32;
const LONGEST_BOX = 8;
const WIDEST_BOX = 80;
const MOST_WRAPPERS = 4;

/** @param {HTMLInputElement[]} inputs */
function areBoxes(inputs) {
  // The first often takes the whole code, for autofill, and a card's last group can be shorter.
  const { maxLength } = inputs[1];
  if (maxLength > 0) {
    const isSmall = (/** @type {HTMLInputElement} */ input) =>
      input.maxLength > 0 && input.maxLength <= LONGEST_BOX;
    const areAlike = inputs.filter((input) => input.maxLength === maxLength).length >= inputs.length - 1;
    const fewest = inputs[0].getAttribute("autocomplete") === "one-time-code" ? 2 : 3;
    return inputs.length >= fewest && areAlike && inputs.slice(1).every(isSmall);
  }
  if (inputs.length < 4 || inputs.some(({ value }) => value.length > 1)) return false;
  const width = inputs[0].offsetWidth;
  return width > 0 && width <= WIDEST_BOX && inputs.every((input) => Math.abs(input.offsetWidth - width) < 3);
}

/** @param {HTMLElement} element */
function wrapperOf(element) {
  return isClobberedForm(element.parentElement) ? parentOf(element) : element.parentElement;
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @returns {{boxes: HTMLInputElement[], holder: Element} | null} The row that it is a box of, if any.
 */
export function rowOfBoxes(field) {
  if (!(field instanceof HTMLInputElement) || field.value.length > LONGEST_BOX) return null;
  let row = null;
  let holder = wrapperOf(field);
  for (let depth = 0; holder && depth < MOST_WRAPPERS; depth++, holder = wrapperOf(holder)) {
    const all = holder.getElementsByTagName("input");
    if (all[MOST_BOXES]) break;
    /** @type {HTMLInputElement[]} */
    const inputs = [...all].filter((input) => isInputOf(input, "text", "tel", "number", "password"));
    // Other fields may stand beside the boxes, with no wrapper around those.
    const alike = inputs.filter(
      (input, at) =>
        input.maxLength === 1 || (inputs[at + 1]?.maxLength === 1 && input.offsetWidth <= WIDEST_BOX),
    );
    const boxes = [inputs, alike].find((some) => some.length > 1 && some.includes(field) && areBoxes(some));
    if (boxes && boxes.length > (row?.boxes.length ?? 0)) row = { boxes, holder };
  }
  return row;
}

/**
 * The field's value, or that of the whole row if it is one of its boxes.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function wholeValueOf(field) {
  return (
    rowOfBoxes(field)
      ?.boxes.map(({ value }) => value)
      .join("") ?? field.value
  );
}
