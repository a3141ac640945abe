/** Tells a hidden page's resize observers the sizes of their targets. A virtual list draws no rows without them. */

import { builtin, createElement, page } from "../builtins.js";
import { action, runCaused } from "../causes.js";
import { tellEarly } from "./early-observers.js";

const { DOMRect, getComputedStyle, parseFloat } = page;
const anElement = createElement(document, "i");
const widthOf = builtin(anElement, "clientWidth");
const heightOf = builtin(anElement, "clientHeight");

/** @type {(inlineSize: number, blockSize: number) => ResizeObserverSize[]} */
const sizeOf = (inlineSize, blockSize) => [{ inlineSize, blockSize }];

/**
 * https://drafts.csswg.org/resize-observer/#calculate-box-size, to the nearest pixel.
 * @param {ResizeObserver} _observer
 * @param {Element} target
 */
function entryFor(_observer, target) {
  const outerWidth = widthOf(target);
  const outerHeight = heightOf(target);
  const style = outerWidth || outerHeight ? getComputedStyle(target) : null;
  const padding = (/** @type {string} */ side) => (style && parseFloat(style[`padding${side}`])) || 0;
  const width = outerWidth - padding("Left") - padding("Right");
  const height = outerHeight - padding("Top") - padding("Bottom");
  const { offsetWidth = outerWidth, offsetHeight = outerHeight } = /** @type {HTMLElement} */ (target);
  return {
    target,
    contentRect: new DOMRect(padding("Left"), padding("Top"), width, height),
    contentBoxSize: sizeOf(width, height),
    borderBoxSize: sizeOf(offsetWidth, offsetHeight),
    devicePixelContentBoxSize: sizeOf(width * page.devicePixelRatio, height * page.devicePixelRatio),
  };
}

export function followResizes() {
  tellEarly({
    name: "ResizeObserver",
    initial: "0 0",
    stateOf: ({ contentRect }) => `${(contentRect.width + 0.5) | 0} ${(contentRect.height + 0.5) | 0}`,
    isApproximate: true,
    entryFor,
    run: (call) => (action.isOn ? runCaused(call) : call()),
  });
}
