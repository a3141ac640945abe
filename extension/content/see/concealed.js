/** Keeps track of what was hidden when the agent last looked. */

import { isUsableUnseen } from "../dom/visibility.js";

const MOST_CONCEALED = 3000;
const MOST_OUT_OF_VIEW = 1000;

/** @type {Set<HTMLElement>} Hidden when last seen. CSS can show them with no mutation at all. */
export const concealed = new Set();
/** @type {Set<HTMLElement>} Shown since, and likely to be hidden again. */
export const revealed = new Set();
/** @type {Set<HTMLElement>} Found hidden since the last report. */
export const newlyConcealed = new Set();

/** @param {HTMLElement} element */
export function noteConcealed(element) {
  if (concealed.has(element) || isUsableUnseen(element)) return;
  concealed.add(element);
  newlyConcealed.add(element);
  revealed.delete(element);
  if (concealed.size > MOST_CONCEALED)
    concealed.delete(/** @type {HTMLElement} */ (concealed.values().next().value));
}

/** @type {Set<HTMLElement | Text>} Shown as out of view. A carousel can bring them in with no mutation near them. */
export const outOfView = new Set();

/** @param {Node | null} node */
export function noteOutOfView(node) {
  if (outOfView.size < MOST_OUT_OF_VIEW) outOfView.add(/** @type {HTMLElement | Text} */ (node));
}
