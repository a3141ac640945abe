/** Finds frames' elements, and carries points from a frame to its parent. */

import { boxOf } from "./boxes.js";
import { ancestorsOf } from "./elements.js";
import { FRAME_SELECTOR, frameIdOf } from "./frame-ids.js";
import { queryDeep } from "./mutations.js";

/**
 * From a frame's own viewport to this one, through borders, zoom and 2D transforms.
 * @param {HTMLElement} frame
 */
export function frameMatrix(frame) {
  let linear = new DOMMatrix();
  for (const element of ancestorsOf(frame)) {
    const { rotate, scale, transform } = getComputedStyle(element);
    const turn = /^\S+deg$/.test(rotate) ? `rotate(${rotate})` : "";
    const size = scale && scale !== "none" ? `scale(${scale.split(" ").slice(0, 2).join(",")})` : "";
    const own = new DOMMatrix(`${turn} ${size} ${transform === "none" ? "" : transform}`.trim());
    linear = new DOMMatrix([own.a, own.b, own.c, own.d, 0, 0]).multiply(linear);
  }
  const { offsetWidth: width, offsetHeight: height } = frame;
  const box = frame.getBoundingClientRect();
  // What the transforms do not explain of the size is CSS zoom.
  const zoom = box.width / (Math.abs(linear.a * width) + Math.abs(linear.c * height)) || 1;
  const style = getComputedStyle(frame);
  return new DOMMatrix()
    .translate(box.x + box.width / 2, box.y + box.height / 2)
    .multiply(linear.scale(zoom))
    .translate(
      frame.clientLeft + parseFloat(style.paddingLeft) - width / 2,
      frame.clientTop + parseFloat(style.paddingTop) - height / 2,
    );
}

/**
 * Depending on the browser, CSS zoom either scales a frame's pixels or gives it more of them.
 * @param {HTMLElement} frame
 * @param {number} innerWidth The frame's own.
 */
export function contentMatrix(frame, innerWidth) {
  const style = getComputedStyle(frame);
  const width = frame.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  return frameMatrix(frame).scale(Math.abs(width - innerWidth) > 1.5 ? width / innerWidth : 1);
}

/** @param {number} frameId */
export function frameElementOf(frameId) {
  return queryDeep(FRAME_SELECTOR).find((element) => frameIdOf(element) === frameId) ?? null;
}

/** @param {number[]} frameIds */
export function framesExcept(frameIds) {
  return queryDeep(FRAME_SELECTOR, { afresh: true }).filter(
    (element) => !frameIds.includes(frameIdOf(element) ?? -1),
  );
}

/**
 * The boxes of all frames but the given ones, for a screenshot to paint over.
 * @param {{except: number[]}} args
 */
export function frameBoxes({ except }) {
  return framesExcept(except).map(boxOf);
}
