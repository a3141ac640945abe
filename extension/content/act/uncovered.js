/** Whether a target may take input that needs no pointer. */

import { elementAt } from "../dom/boxes.js";
import { ancestorsOf, encloses, focusedElement, isTextField, parentOf } from "../dom/elements.js";
import { isFloating } from "../dom/visibility.js";
import { pointsOn, requireUsable } from "../see/surfaces.js";
import { bringUnderPointer } from "./aim.js";

/**
 * Keyboard input does not need the pointer, but must not reach behind an overlay either. A floating
 * label, a widget drawn over its own field, and the calendar or list of the field before are no overlays.
 * @param {HTMLElement} element
 */
export async function requireUncovered(element) {
  const surface = requireUsable(element, { enabled: true });
  try {
    await bringUnderPointer(element, surface);
  } catch (failure) {
    const [centre] = pointsOn(surface);
    const hit = centre ? elementAt(centre) : null;
    const layers = ancestorsOf(hit).filter((each) => !encloses(each, element));
    const isOverlay = layers.some((each) => {
      const { position } = getComputedStyle(each);
      return (
        position === "fixed" ||
        (position === "absolute" &&
          (!ancestorsOf(element)
            .slice(1, 3)
            .includes(/** @type {HTMLElement} */ (parentOf(each))) ||
            each.offsetHeight > 2 * surface.offsetHeight + 20))
      );
    });
    if (
      (isOverlay && !hangsFromFocus(layers, element)) ||
      document.querySelector(":modal")?.contains(element) === false
    )
      throw failure;
  }
}

/**
 * Whether one of the layers is a pop-up right below or above another field, which has the focus.
 * @param {HTMLElement[]} layers
 * @param {HTMLElement} target
 */
function hangsFromFocus(layers, target) {
  const field = focusedElement();
  if (!isTextField(field) || field === target || layers.some((each) => encloses(each, field))) return false;
  const { top, bottom, left, right } = field.getBoundingClientRect();
  return layers.some((each) => {
    const box = each.getBoundingClientRect();
    const gap = Math.max(box.top - bottom, top - box.bottom);
    return isFloating(each) && gap > -5 && gap < 30 && box.left < right && box.right > left;
  });
}
