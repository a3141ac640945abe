/** The press and release around a value. Many pages take a value only once the hand has let go. */

import { boxOf } from "../dom/boxes.js";
import { firePointer, setValue } from "./events.js";

const THUMB_WIDTH = 16;

/**
 * A key goes up that never went down, so the page has nothing to do for it but look at the value.
 * @param {HTMLElement} field
 * @param {string} [key]
 */
export function releaseKey(field, key = "Unidentified") {
  const keyCode = key === "ArrowRight" ? 39 : 0;
  field.dispatchEvent(
    new KeyboardEvent("keyup", { key, keyCode, bubbles: true, composed: true, view: window }),
  );
}

/**
 * @param {HTMLInputElement} slider
 * @param {string} value
 * @returns {Point | null} Null if the input is only a hidden part of the page's own slider.
 */
function thumbAt(slider, value) {
  const { x, y, width, height } = boxOf(slider);
  if (width < 3 * THUMB_WIDTH || getComputedStyle(slider).clip !== "auto") return null;
  const [least, most] = [Number(slider.min), Number(slider.max || 100)];
  const share = (Number(value) - least) / (most - least) || 0;
  return { x: x + THUMB_WIDTH / 2 + share * (width - THUMB_WIDTH), y: y + height / 2 };
}

/**
 * Gives its value to an input that takes no typed text.
 * @param {HTMLInputElement} input
 * @param {string} value
 * @returns {() => void} Lets go, which must wait until the page has drawn the value.
 */
export function pressAndSet(input, value) {
  const isSlider = input.type === "range";
  const thumb = isSlider ? thumbAt(input, value) : null;
  /**
   * @param {string} phase
   * @param {number} buttons
   */
  const pointer = (phase, buttons) => {
    for (const kind of thumb ? ["pointer", "mouse"] : [])
      firePointer(input, kind + phase, /** @type {Point} */ (thumb), { button: 0, buttons });
  };
  pointer("down", 1);
  setValue(input, value);
  return () => {
    pointer("up", 0);
    releaseKey(input, isSlider ? "ArrowRight" : undefined);
  };
}
