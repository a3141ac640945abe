/**
 * Waits for what an action set off. Navigations are awaited here. All other work is awaited in the frames, by
 * content/act/pending.js, to which this passes what it sees of the network.
 */

import { Failure } from "../../shared/failure.js";
import {
  LONGEST_LOADING_MS,
  LONGEST_SETTLING_MS,
  NAVIGATION_HEARD_WITHIN_MS,
  RESPONSE_MS,
  STARTUP_MS,
} from "../../shared/timings.js";
import { DialogOpen, ignore, PageLost } from "../base/errors.js";
import { now, within } from "../base/waiting.js";
import { framesInGeneration } from "../tab/generations.js";
import { tabStates } from "../tab/registry.js";
import { BEGINNING } from "../tab/timeline.js";
import { callFrame, TabGone } from "./call-frame.js";
import { keepCaused, keepResult, networkOf, settleFrame } from "./reports.js";

/** @import { Mark } from "../tab/timeline.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Answer } from "./call-frame.js" */
/** @import { Settling } from "./reports.js" */

// A page can send the tab on to another without end.
const MOST_LOADS = 10;
/** @type {Answer<"getStatus">} */
const SILENT = {
  pending: "unfinished",
  leaving: false,
  hasEffect: true,
  mayHaveUnseenEffect: false,
  caused: undefined,
};

/**
 * Like `TabState.until`, but gives way to a dialog and to the call's end.
 * @param {Action} action
 * @param {() => unknown} condition
 * @param {number} end
 */
export async function waitFor({ state, signal, deadline }, condition, end) {
  const isOver = () => signal.aborted || state.dialogs.open || state.navigation.loss || condition();
  const met = await state.until(isOver, Math.min(end, deadline) - now());
  signal.throwIfAborted();
  if (state.navigation.loss) throw new PageLost(state.navigation.loss);
  if (state.timeline.isClosed) throw new TabGone();
  if (state.dialogs.open) throw new DialogOpen(state.dialogs.open);
  return met;
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function finishLoading(action, mark) {
  const { state } = action;
  const parsed = await waitFor(
    action,
    () => !state.isLoadingSince(mark) || (state.navigation.phase === "parsed" && !state.reverts.isRunning),
    now() + LONGEST_LOADING_MS,
  );
  return (
    parsed &&
    waitFor(
      action,
      () => !state.isLoadingSince(mark) || state.navigation.phase === "requested",
      now() + STARTUP_MS,
    )
  );
}

/**
 * Waits until the tab has loaded and every frame that is involved has reported that it is idle.
 * @param {Action} action
 * @param {Mark} mark
 * @param {Settling} [settling] Given if no input follows.
 * @returns {Promise<boolean>} Whether the page was still busy when the time was up.
 */
export async function settle(action, mark, settling) {
  const { state } = action;
  const { navigation } = state;
  let end = now() + LONGEST_SETTLING_MS;
  let early = settling?.early;
  keepCaused(action, early?.report);
  if (settling && early) keepResult(action, settling, early.report);
  // The page has waited as long as it may.
  if (early?.report.pending === "awaited" && !early.report.network?.isNavigating) end = now();
  /** @type {Set<number>} The frames that took the input, and those that it set going. */
  const involved = new Set(action.armed.size ? action.armed.keys() : [0]);
  for (let loads = 0; ; early = undefined) {
    if (state.isLoadingSince(mark)) {
      if (settling) keepResult(action, settling, null);
      if (++loads > MOST_LOADS || !(await finishLoading(action, mark))) return true;
      end = now() + LONGEST_SETTLING_MS;
      continue;
    }
    if ((navigation.error || navigation.asksSignIn) && navigation.startedSince(mark)) return false;
    const round = state.mark();
    const hasArrived = navigation.committedSince(mark);
    const frames = hasArrived ? [0] : [...involved];
    const reports = await Promise.all(
      frames.map((frameId) =>
        early?.frameId === frameId && !hasArrived
          ? early.report
          : settleFrame(action, mark, frameId, { ms: end - now(), settling }),
      ),
    );
    for (const [at, frameId] of frames.entries())
      if (reports[at]?.leaving ?? (frameId === 0 && !hasArrived))
        await untilFrameLeaves(action, mark, frameId);
    const others = hasArrived ? [] : await statusOfFrames(action);
    if (reports.some((report) => report?.loadsFrame) || others.some((other) => other.leaving)) {
      action.loadsFrame = true;
      await untilAnyFrameLeaves(action, mark);
    }
    if (reports.some((report) => report?.needsPopup)) await requireNewTab(action, mark);
    if (state.isLoadingSince(mark) || navigation.committedSince(round)) continue;
    const { open, ended } = networkOf(action, mark, 0);
    const all = [...reports, ...others];
    action.hadEffect ||= ended + open > 0 || all.some((each) => each?.hasEffect ?? true);
    action.mayHaveUnseenEffect ||= all.some((each) => each?.mayHaveUnseenEffect);
    const working = others.filter(({ pending }) => pending === "awaited").map(({ frameId }) => frameId);
    // A frame that has gone cannot wait for the requests that it started.
    if (!reports.some(Boolean) && !involved.has(0)) working.push(0);
    // A report is out of date if the network has moved on since the page made it.
    const isStale = reports.some((report) => {
      const seen = report?.network;
      return seen && (seen.isNavigating || seen.open !== open || seen.ended !== ended);
    });
    if (!working.length && !isStale) {
      await Promise.all(state.popups.since(mark).map(untilUnderWay));
      return all.some((each) => each && each.pending !== "none");
    }
    if (now() > end) return true;
    for (const frameId of working) involved.add(frameId);
  }
}

/**
 * How each frame that the agent has seen stands now. One that does not answer may be at work.
 * @param {Action} action
 */
async function statusOfFrames(action) {
  const frames = framesInGeneration(action.tabId);
  if (frames.length < 2) return [];
  const answers = frames.map(async (frameId) => {
    const answer = await within(callFrame(action, frameId, "getStatus").catch(ignore), RESPONSE_MS, SILENT);
    keepCaused(action, answer);
    return answer ? [{ frameId, ...answer }] : [];
  });
  return (await Promise.all(answers)).flat();
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
function untilAnyFrameLeaves(action, mark) {
  const { documents, navigation, popups, downloads } = action.state;
  const hasLeft = () =>
    documents.isAnyLoadingSince(mark) ||
    navigation.startedSince(mark) ||
    documents.newSince(mark).length + popups.since(mark).length + downloads.since(mark).length > 0;
  return waitFor(action, hasLeft, now() + NAVIGATION_HEARD_WITHIN_MS);
}

/**
 * The browser's word of a navigation can come after the page's own.
 * @param {Action} action
 * @param {Mark} mark
 * @param {number} frameId
 */
function untilFrameLeaves(action, mark, frameId) {
  const { documents, navigation, downloads } = action.state;
  const hasLeft = () =>
    frameId === 0
      ? navigation.startedSince(mark) || downloads.since(mark).length
      : documents.loadingSince(frameId) > mark.serial || documents.isNewSince(frameId, mark);
  return waitFor(action, hasLeft, now() + NAVIGATION_HEARD_WITHIN_MS);
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function requireNewTab(action, mark) {
  if (await waitFor(action, () => action.state.popups.since(mark).length, now() + RESPONSE_MS)) return;
  throw new Failure(
    "unsupported",
    "Nothing was opened or sent: the page needs a new tab that the pop-up blocker allows only after real input.",
    "Ask the person, with browser_ask_user, to do it or to allow pop-ups for this site.",
  );
}

/** @param {number} tabId A tab that the action opened: its address and title are worth a short wait. */
function untilUnderWay(tabId) {
  const state = tabStates.get(tabId);
  const isThere = () => state?.navigation.phase === "loaded" && state.navigation.startedSince(BEGINNING);
  return state
    ?.until(() => state.navigation.startedSince(BEGINNING), NAVIGATION_HEARD_WITHIN_MS)
    .then((goes) => goes && state.until(() => state.dialogs.open || isThere(), STARTUP_MS));
}
