/** The frames of a tab: which may be read, which element holds each, and how points pass between them. */

import { Failure } from "../../shared/failure.js";
import { FRAME_ANSWERS_WITHIN_MS } from "../../shared/timings.js";
import { restrictsUrls } from "../access/grant.js";
import { hostOf, isUnasked, urlRefused } from "../access/sites.js";
import { ignore, PageGone } from "../base/errors.js";
import { within } from "../base/waiting.js";
import { callFrame, callFrameAll } from "./call-frame.js";
import { documentIn, documentsOf } from "./documents.js";

/** @import { Action } from "../action/action.js" */
/** @import { Judged } from "./documents.js" */

/**
 * @param {Action} action
 * @param {Judged} frame
 */
function isReadable({ state }, { frameId, url, forbidden, errorOccurred }) {
  const isEmpty = frameId !== 0 && /^(about:blank|)$/.test(url) && state.documents.loadingSince(frameId) > 0;
  return !forbidden && !errorOccurred && !isEmpty;
}

/**
 * @param {Action} action
 * @param {boolean} [isThorough] Search for frames that the browser does not list.
 */
export async function framesOf(action, isThorough) {
  return (await documentsOf(action, isThorough)).map((frame) => ({
    ...frame,
    readable: isReadable(action, frame),
  }));
}

/**
 * Has a frame's children say where they are, so that it can tell which element holds which.
 * @param {Action} action
 * @param {number} parentId
 * @param {boolean} [isThorough]
 */
export async function introduceChildren(action, parentId, isThorough = false) {
  const children = (await framesOf(action, isThorough)).filter(
    (frame) => frame.parentFrameId === parentId && frame.readable,
  );
  /** @type {<T>(asking: Promise<T>) => Promise<T | undefined>} */
  const unlessStuck = (asking) => within(asking.catch(ignore), FRAME_ANSWERS_WITHIN_MS, undefined);
  for (let tries = 0; tries < 3 && (await callFrame(action, parentId, "listFrames")); tries++) {
    const places = await Promise.all(
      children.map(async ({ frameId }) => ({
        frameId,
        index: (await unlessStuck(callFrame(action, frameId, "placeInParent", { frameId }))) ?? NaN,
      })),
    );
    const unlisted = places.filter(({ index }) => index < 0);
    const found = { children: places.filter(({ index }) => index >= 0), expectsSignals: unlisted.length > 0 };
    if (!(await callFrame(action, parentId, "learnFrames", found))) continue;
    for (const [at, { frameId }] of unlisted.entries()) {
      const from = (await unlessStuck(callFrame(action, frameId, "signalParent"))) ?? null;
      await callFrame(action, parentId, "learnSignal", { frameId, from, isLast: at === unlisted.length - 1 });
    }
    return;
  }
}

const UNASKED_FRAME =
  "A frame is from a site that the person has not approved; browser_snapshot with its ref asks them.";

/** @type {WeakMap<Action, Set<string>>} Once in a call is enough, however many of the frames are stuck. */
const introduced = new WeakMap();

/**
 * The readable frame that an element holds.
 * @param {Action} action
 * @param {number} parentId
 * @param {number} ref
 */
export async function frameBehind(action, parentId, ref) {
  const done = introduced.get(action) ?? new Set();
  introduced.set(action, done);
  const held = async () => {
    const frameId = await callFrame(action, parentId, "frameIdOfRef", { ref });
    return frameId === null ? undefined : documentIn(action, frameId);
  };
  let frame = await held();
  for (const isThorough of [false, true]) {
    if (frame || done.has(`${parentId} ${isThorough}`)) continue;
    done.add(`${parentId} ${isThorough}`);
    await introduceChildren(action, parentId, isThorough);
    frame = await held();
  }
  if (frame && isReadable(action, frame)) return frame.frameId;
  if ((await unaskedIn(action, parentId)).length) action.notes.add(UNASKED_FRAME);
  return null;
}

/**
 * Carries points from a frame's viewport to the tab's.
 * @param {Action} action
 * @param {number} frameId
 * @param {{points: Point[], width: number}} start
 * @param {{reach?: boolean}} [options] `reach`: the first point must be open to the pointer all the way.
 * @returns {Promise<{points: Point[], ancestors: number[]}>}
 */
export async function toTopFrame(action, frameId, start, { reach } = {}) {
  const ancestors = [];
  let place = start;
  for (let child = frameId; child !== 0;) {
    const parent = (await documentIn(action, child))?.parentFrameId;
    if (parent === undefined) throw new PageGone();
    const args = { frameId: child, ...place, reach };
    const outer =
      (await callFrame(action, parent, "throughFrame", args)) ??
      (await introduceChildren(action, parent).then(() => callFrame(action, parent, "throughFrame", args)));
    if (!outer)
      throw new Failure(
        "page_action_failed",
        "The element's frame cannot be found in the page.",
        "Take a new browser_snapshot.",
      );
    place = outer;
    ancestors.push((child = parent));
  }
  return { points: place.points, ancestors };
}

/**
 * The addresses of a frame's children that wait only for the person's approval.
 * @param {Action} action
 * @param {number} parentId
 */
async function unaskedIn(action, parentId) {
  const all = action.grant.unlistedSites === "ask" ? await documentsOf(action) : [];
  return all
    .filter((each) => each.parentFrameId === parentId && isUnasked(action.grant, each.address))
    .map(({ address }) => address);
}

/**
 * Asks the person if an element is a frame from a site that they have not been asked about. That happens only when
 * an agent turns to such a frame, as most are advertisements.
 * @param {Action} action
 * @param {number} parentId
 * @param {number} ref
 */
export async function requireAsked(action, parentId, ref) {
  const unasked = await unaskedIn(action, parentId);
  const source = unasked.length ? await callFrame(action, parentId, "frameSourceOf", { ref }) : null;
  if (source === null || (await frameBehind(action, parentId, ref)) !== null) return;
  // A frame that may not be entered cannot be tied to its element, except by the address that it was given.
  const address = unasked.find((each) => hostOf(each) === hostOf(source)) ?? unasked[0];
  await action.visit(address);
  introduced.delete(action);
  await documentsOf(action);
}

/**
 * The frame that input would go to: the one under a point, or else the one with the focus. Throws if that frame
 * may not be used.
 * @param {Action} action
 * @param {Point} [point]
 * @param {{isOwnPoint?: boolean}} [options] A point that the agent did not give may lie outside the viewport.
 */
export async function frameReceiving(action, point, { isOwnPoint } = {}) {
  for (let place = { frameId: 0, point }; ;) {
    const [, below] = await callFrameAll(
      action,
      place.frameId,
      ["viewportHolds", place.frameId || isOwnPoint ? {} : place],
      ["frameBelow", place],
    );
    await action.permit(place.frameId);
    if (!below) return place;
    await requireAsked(action, place.frameId, below.frameRef);
    const frameId = await frameBehind(action, place.frameId, below.frameRef);
    if (frameId === null && restrictsUrls(action.grant))
      throw urlRefused("The input would go to a frame that may not be used.");
    if (frameId === null) return place;
    place = { frameId, point: below.point };
  }
}
