/** All of a tab's frames, with those that the browser does not list. They are searched for only on a sign of one. */

import { FRAME_ANSWERS_WITHIN_MS } from "../../shared/timings.js";
import { lookInto } from "../access/origins.js";
import { UNKNOWN } from "../access/sites.js";
import { platform } from "../base/platform.js";
import { within } from "../base/waiting.js";
import { forgetFrame } from "../tab/generations.js";

/** @import { FrameDocument } from "../tab/document.js" */
/** @import { TabState } from "../tab/state.js" */

/**
 * @typedef {{frameId: number, parentFrameId: number, url: string, errorOccurred?: boolean}} Listed
 *
 * @typedef {object} Search What is known of one page's frames.
 * @property {Map<number, number>} children How many each frame last said it had.
 * @property {string} sign The mismatch that was last searched for.
 * @property {Map<number, {parentFrameId: number, began?: number}>} found
 */

// Stands for frames that a search which ran out of time may have missed.
const MISSED = { frameId: -2, parentFrameId: 0, url: UNKNOWN };

/** @type {WeakMap<FrameDocument, Search>} */
const searches = new WeakMap();

/** @param {TabState} state */
function searchOf({ documents: { top } }) {
  const search = searches.get(top) ?? { children: new Map(), sign: "", found: new Map() };
  searches.set(top, search);
  return search;
}

/**
 * @param {TabState} state
 * @param {number} frameId
 * @param {number} count
 */
export function noteChildren(state, frameId, count) {
  searchOf(state).children.set(frameId, count);
}

/**
 * No event tells of such a frame's next document, so each is asked what it shows.
 * @param {number} tabId
 * @param {Search["found"]} found
 * @returns {Promise<Listed[]>}
 */
async function stillThere(tabId, found) {
  const frames = await Promise.all(
    [...found].map(async ([frameId, known]) => {
      const seen = await lookInto(tabId, frameId, () => ({
        url: location.href,
        began: performance.timeOrigin,
      }));
      if (seen && seen.began !== (known.began ?? seen.began)) forgetFrame(tabId, frameId);
      if (!seen) found.delete(frameId);
      known.began = seen?.began;
      return seen ? [{ frameId, parentFrameId: known.parentFrameId, url: seen.url }] : [MISSED];
    }),
  );
  return frames.flat();
}

/**
 * @param {TabState} state
 * @param {boolean} isThorough Search even with no sign.
 * @returns {Promise<Listed[]>}
 */
export async function listFrames(state, isThorough) {
  const { tabId } = state;
  /** @type {Listed[]} */
  const listed = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  if (!platform.findAllFrames) return listed;
  const search = searchOf(state);
  const { children, found } = search;
  const ids = new Set(listed.map(({ frameId }) => frameId));
  const counts = new Map(children);
  for (const { parentFrameId: id } of listed) if (counts.has(id)) counts.set(id, (counts.get(id) ?? 0) - 1);
  const sign = String([...counts].filter(([, missing]) => missing > 0));
  const isSearched = isThorough || (sign !== "" && sign !== search.sign);
  const all = isSearched
    ? await within(
        platform.findAllFrames(tabId).catch(() => []),
        FRAME_ANSWERS_WITHIN_MS,
        null,
      )
    : [];
  search.sign = sign;
  for (const { frameId, parentFrameId } of all ?? [])
    if (!found.has(frameId)) found.set(frameId, { parentFrameId });
  for (const frameId of ids) found.delete(frameId);
  const size = found.size;
  const unlisted = await stillThere(tabId, found);
  // Another may have taken the place of one that has gone.
  if (found.size < size) search.sign = "";
  return [...listed, ...unlisted, ...(all ? [] : [MISSED])];
}
