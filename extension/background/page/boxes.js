/** Where elements are in the tab's viewport. */

import { frameInSlot, slotOf } from "../tab/generations.js";
import { callFrame } from "./call-frame.js";
import { toTopFrame } from "./frames.js";

/** @import { Action } from "../action/action.js" */

const MOST_REFS = 100;

/**
 * Boxes of a frame, in the tab's viewport.
 * @param {Action} action
 * @param {number} frameId
 * @param {Box[]} boxes
 * @param {number} width The frame's.
 * @returns {Promise<Box[]>}
 */
export async function boxesOnTop(action, frameId, boxes, width) {
  const corners = boxes.flatMap(({ x, y, width: w, height: h }) => [
    { x, y },
    { x: x + w, y },
    { x, y: y + h },
    { x: x + w, y: y + h },
  ]);
  const { points } = await toTopFrame(action, frameId, { points: corners, width });
  return boxes.map((_, at) => {
    const xs = points.slice(4 * at, 4 * at + 4).map(({ x }) => x);
    const ys = points.slice(4 * at, 4 * at + 4).map(({ y }) => y);
    return {
      x: Math.min(...xs),
      y: Math.min(...ys),
      width: Math.max(...xs) - Math.min(...xs),
      height: Math.max(...ys) - Math.min(...ys),
    };
  });
}

/**
 * The refs in a result's text, by frame. A page cannot write one there.
 * @param {Action} action
 * @param {string} text
 */
export function refsIn(action, text) {
  // A note names a region, which is no match.
  const all = [...text.replace(/^ *~ .*/gm, "").matchAll(/@s(\d+):e(\d+)/g)];
  if (all.length > MOST_REFS)
    action.notes.add(`Only the first ${MOST_REFS} refs have their boxes or styles. Search more narrowly.`);
  const refs = all.slice(0, MOST_REFS).map(([ref, gen, number]) => ({
    ref,
    number: Number(number),
    frameId: frameInSlot(action.tabId, Number(gen), slotOf(Number(number))),
  }));
  return Map.groupBy(refs, ({ frameId }) => frameId);
}

/**
 * The box of each ref in a result's text.
 * @param {Action} action
 * @param {string} text
 * @param {string} [words] In a ref that holds more text, the box is theirs.
 */
export async function boxesOfRefs(action, text, words) {
  const found = [];
  for (const [frameId, own] of refsIn(action, text)) {
    const { boxes, width } = await callFrame(action, frameId, "boxesOf", {
      refs: own.map(({ number }) => number),
      words,
    });
    for (const [at, box] of (await boxesOnTop(action, frameId, boxes, width)).entries()) {
      const [x, y, wide, high] = [box.x, box.y, box.width, box.height].map(Math.round);
      found.push({ ref: own[at].ref, x, y, width: wide, height: high });
    }
  }
  return found;
}
