/** Finds a field again after the page has replaced or renamed it. */

import { nameOf } from "../aria/names.js";
import { isNewlyAdded } from "../dom/mutations.js";
import { itemsMatching } from "../see/locate.js";
import { generation } from "../see/refs.js";

/**
 * Some pages draw a whole form anew after each input.
 * @param {number} ref
 */
export function fieldOrSuccessor(ref) {
  const entry = generation.byNumber.get(ref);
  if (!entry || entry.element.isConnected) return entry?.element;
  const { exact, items } = itemsMatching(entry);
  return exact && items.length === 1 && isNewlyAdded(items[0].element) ? items[0].element : undefined;
}

/**
 * A field's name may tell its value, and so change with a fill's own first step.
 * @param {number} ref
 */
export function followName(ref) {
  const entry = generation.byNumber.get(ref);
  if (entry?.element.isConnected) entry.name = nameOf(entry.element, entry.role);
}
