/** Gets frames from other sites into a picture, where the browser paints them only while they are in view. */

import { restrictsUrls } from "../access/grant.js";
import { platform } from "../base/platform.js";
import { callFrame } from "./call-frame.js";
import { frameBehind, framesOf, introduceChildren } from "./frames.js";
import { fromFrame } from "./text.js";

/** @import { Action } from "../action/action.js" */

/**
 * @typedef {{viewport: Box, foreignFrames: {ref: number, box: Box}[]}} View The frames' boxes are in the viewport.
 */

const MOST_PATCHES = 12;
// The edges of the viewport are where a page fixes its bars.
const CLEAR_SHARE = 0.6;

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box | null}
 */
function overlap(a, b) {
  const [x, y] = [Math.ceil(Math.max(a.x, b.x)), Math.ceil(Math.max(a.y, b.y))];
  const width = Math.floor(Math.min(a.x + a.width, b.x + b.width)) - x;
  const height = Math.floor(Math.min(a.y + a.height, b.y + b.height)) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

/**
 * @param {Box} box In the viewport.
 * @param {Box} viewport
 */
export function onPage(box, viewport) {
  return { ...box, x: box.x + viewport.x, y: box.y + viewport.y };
}

/**
 * Waits until the frames in view have been painted.
 * @param {Action} action
 * @param {View} view
 */
export async function untilFramesPainted(action, { viewport, foreignFrames }) {
  if (!platform.paintsOnlyInView) return;
  const frameIds = [];
  for (const { ref, box } of foreignFrames)
    if (overlap(onPage(box, viewport), viewport)) frameIds.push(await frameBehind(action, 0, ref));
  await Promise.all(
    frameIds.map((frameId) => frameId && fromFrame(callFrame(action, frameId, "untilPainted", {}))),
  );
}

/**
 * @param {number} start
 * @param {number} length
 * @param {number} step
 * @returns {[start: number, length: number][]}
 */
function cut(start, length, step) {
  return Array.from({ length: Math.ceil(length / step) }, (_, at) => [
    start + at * step,
    Math.min(step, length - at * step),
  ]);
}

/**
 * The parts of an area that show such a frame and are out of view, each small enough to be brought into it.
 * @param {Box} area
 * @param {View} view
 */
function partsOutOfView(area, { viewport, foreignFrames }) {
  const step = Math.ceil(viewport.height * CLEAR_SHARE);
  return foreignFrames.flatMap(({ box }) => {
    const shown = overlap(onPage(box, viewport), area);
    const inView = shown && overlap(shown, viewport);
    if (!shown || (inView?.width === shown.width && inView.height === shown.height)) return [];
    return cut(shown.y, shown.height, step).flatMap(([y, height]) =>
      cut(shown.x, shown.width, Math.floor(viewport.width)).map(([x, width]) => ({ x, y, width, height })),
    );
  });
}

/**
 * Scrolls each such part into view to have it pictured, and then scrolls back.
 * @template T
 * @param {Action} action
 * @param {Box} area
 * @param {View} view
 * @param {(part: Box, viewport: Box) => Promise<T>} picture
 */
export async function patchesFor(action, area, view, picture) {
  const parts = platform.paintsOnlyInView ? partsOutOfView(area, view) : [];
  /** @type {T[]} */
  const patches = [];
  if (!parts.length) return { patches, isWhole: true };
  const { width, height } = view.viewport;
  try {
    for (const part of parts.slice(0, MOST_PATCHES)) {
      const corner = { x: part.x + (part.width - width) / 2, y: part.y + (part.height - height) / 2 };
      await callFrame(action, 0, "scrollViewportTo", corner);
      const there = await callFrame(action, 0, "measurePage", {});
      await untilFramesPainted(action, there);
      const inView = overlap(part, there.viewport);
      if (inView) patches.push(await picture(inView, there.viewport));
    }
  } finally {
    await callFrame(action, 0, "scrollViewportTo", view.viewport);
  }
  return { patches, isWhole: patches.length === parts.length };
}

/**
 * The frames that are not forbidden and hold no forbidden one. Null if that is all of them.
 * @param {Action} action
 * @returns {Promise<number[] | null>}
 */
export async function cleanFrames(action) {
  const frames = restrictsUrls(action.grant) ? await framesOf(action, true) : [];
  if (!frames.some((frame) => frame.forbidden)) return null;
  /** @type {(frameId: number) => boolean} */
  const isClean = (frameId) =>
    frames.every((frame) =>
      frame.frameId === frameId
        ? !frame.forbidden
        : frame.parentFrameId !== frameId || isClean(frame.frameId),
    );
  await introduceChildren(action, 0);
  return frames.map(({ frameId }) => frameId).filter(isClean);
}
