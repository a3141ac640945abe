/** What the markup around a field says of the list that it opens. */

import { roleOf } from "../aria/roles.js";
import { ancestorsOf } from "../dom/elements.js";
import { onceCollapsed } from "../dom/mutations.js";

/**
 * Older widgets give the role to a box around the field and its list.
 * @param {HTMLElement} field
 */
export function comboboxOf(field) {
  return ancestorsOf(field)
    .slice(0, 4)
    .find((each) => each.getAttribute("role") === "combobox");
}

/**
 * The element that says what a picker opens: the picker itself, or a box around it.
 * @param {HTMLElement} picker
 */
export function openerOf(picker) {
  const declares = (/** @type {HTMLElement} */ each) => each.hasAttribute("aria-haspopup");
  return comboboxOf(picker) ?? ancestorsOf(picker).slice(0, 3).find(declares);
}

/**
 * The field's combobox, unless what that opens is a dialog or a calendar.
 * @param {HTMLElement} field
 */
export function listingBoxOf(field) {
  const box = comboboxOf(field);
  return /dialog|grid/.test(box?.getAttribute("aria-haspopup") ?? "") ? undefined : box;
}

/** @param {HTMLElement} field */
export function isInSearch(field) {
  return ancestorsOf(field).some((each) => roleOf(each) === "search");
}

/**
 * Whether text in the field is likely to be no more than a way to an option. The suggestions of a
 * site's search and of a command palette, which is always open, do more than set a value.
 * @param {HTMLElement} field
 */
export function searchesOptions(field) {
  const box = listingBoxOf(field);
  if (!box || isInSearch(field)) return false;
  return box.getAttribute("aria-expanded") !== "true" || onceCollapsed.has(box);
}
