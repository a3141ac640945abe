/** Some widgets learn that they were left from a press elsewhere, and not from the focus. */

import { ancestorsOf, encloses, isElement, pageRoot } from "../dom/elements.js";
import { mutated } from "../dom/mutations.js";
import { isFloating, isShown } from "../dom/visibility.js";
import { firePointer } from "../input/events.js";

const MOST_NODES = 50;
// A lower box is a tooltip or a message.
const LOWEST_POPUP_PX = 48;
const NEAR_PX = 40;

/**
 * The pop-ups beside a field that have opened or changed since the agent last looked.
 * @param {HTMLElement} field
 */
export function popupsOf(field) {
  const own = field.getBoundingClientRect();
  /** @param {HTMLElement} box */
  const isPopup = (box) => {
    if (!isFloating(box) || encloses(box, field)) return false;
    const { top, bottom, left, right, height } = box.getBoundingClientRect();
    const gap = Math.max(top - own.bottom, own.top - bottom, left - own.right, own.left - right);
    return height > LOWEST_POPUP_PX && gap < NEAR_PX;
  };
  const added = [...mutated.added].slice(-MOST_NODES).filter(isElement);
  // A pop-up often comes inside a box or two that only place it.
  const inside = added.flatMap((each) =>
    [...each.querySelectorAll(":scope > *, :scope > * > *")].slice(0, 5),
  );
  const changed = [...added, ...inside, ...[...mutated.touched].slice(-MOST_NODES)];
  return [...new Set(changed.flatMap((node) => ancestorsOf(node)))].filter(isPopup);
}

/** @param {HTMLElement} popup */
export function staysOpen(popup) {
  return popup.isConnected && isShown(popup) && !popup.getAnimations().length;
}

/**
 * Presses outside a field's widget, but inside any dialog or form that might close too.
 * @param {HTMLElement} field
 * @param {HTMLElement | undefined} box That dialog or form.
 */
export function pressBeside(field, box) {
  const chain = ancestorsOf(field);
  // A floating box may be its dialog's backdrop.
  const target = box && isFloating(box) ? chain[chain.indexOf(box) - 1] : (box ?? pageRoot());
  const { x, y } = target.getBoundingClientRect();
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"])
    firePointer(target, type, { x: x + 1, y: y + 1 }, { button: 0, buttons: Number(type.endsWith("down")) });
}
