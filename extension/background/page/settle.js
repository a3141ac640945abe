/**
 * Waits for what an action set off, until all is quiet: requests, navigations and, in each frame, what
 * content/act/waiting-for.js finds worth waiting for.
 */

import { Failure } from "../../shared/failure.js";
import {
  AFTER_LOADING_MS,
  AFTER_PARSING_MS,
  BYSTANDER_ANSWERS_WITHIN_MS,
  LONGEST_LOADING_MS,
  LONGEST_SETTLING_MS,
  NAVIGATION_HEARD_WITHIN_MS,
  POPUP_LOADS_WITHIN_MS,
  POPUP_OPENS_WITHIN_MS,
} from "../../shared/timings.js";
import { DialogOpen, ignore, PageLost } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { now, within } from "../base/waiting.js";
import { framesInGeneration } from "../tab/generations.js";
import { tabStates } from "../tab/registry.js";
import { codeAmong } from "../tab/requests.js";
import { BEGINNING } from "../tab/timeline.js";
import { callFrame, TabGone, unlessFrameLost } from "./call-frame.js";

/** @import { TabState } from "../tab/state.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Action } from "../action/action.js" */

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
 * @param {TabState} state
 * @param {Mark} mark
 */
export function isLoading(state, mark) {
  const { navigation } = state;
  const { phase } = navigation;
  if (state.turnBacks.isRunning) return true;
  if (phase === "requested" && state.navigation.asksSignIn) return false;
  if (phase === "requested" && state.downloads.since(mark).length) return false;
  return (navigation.startedSince(mark) || navigation.committedSince(mark)) && phase !== "loaded";
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function finishLoading(action, mark) {
  const { state } = action;
  const parsed = await waitFor(
    action,
    () => !isLoading(state, mark) || (state.navigation.phase === "parsed" && !state.turnBacks.isRunning),
    now() + LONGEST_LOADING_MS,
  );
  return (
    parsed &&
    waitFor(
      action,
      () => !isLoading(state, mark) || state.navigation.phase === "requested",
      now() + AFTER_PARSING_MS,
    )
  );
}

/**
 * @param {Action} action
 * @param {Mark} mark
 * @returns {Promise<boolean>} Whether the page was still busy when the time was up.
 */
export async function settle(action, mark) {
  const { state } = action;
  const hasArrived = () => state.navigation.committedSince(mark);
  const requests = () =>
    state.requests.awaitedSince(hasArrived() ? (state.requests.lastPage()?.serial ?? 0) : mark.serial);
  const answered = () => requests().filter(({ ms }) => ms !== undefined).length;
  const isFetching = () =>
    state.popups.pending > 0 ||
    answered() < requests().length ||
    (!hasArrived() && state.documents.isAnyLoadingSince(mark));
  let end = now() + LONGEST_SETTLING_MS;
  /** @type {Set<number>} Frames that took no input, and were set going by it. */
  const involved = new Set();
  let isBusy;
  for (let loads = 0; ;) {
    if (isLoading(state, mark)) {
      if (++loads > 10 || !(await finishLoading(action, mark))) return true;
      end = now() + LONGEST_SETTLING_MS;
      continue;
    }
    const { error, asksSignIn } = state.navigation;
    if ((error || asksSignIn) && state.navigation.startedSince(mark)) return false;
    const round = state.mark();
    const hadStarted = state.navigation.startedSince(mark);
    const answeredBefore = answered();
    const frames = hasArrived()
      ? [0]
      : [...new Set([...(action.armed.size ? action.armed : [0]), ...involved])];
    const reports = await Promise.all(
      frames.map((frameId) => settleFrame(action, frameId, hasArrived(), codeAmong(requests(), frameId))),
    );
    if (reports.some((report, at) => frames[at] === 0 && (report?.leaving ?? !hasArrived())) && !hadStarted) {
      await waitFor(
        action,
        () => state.navigation.startedSince(round) || state.downloads.since(mark).length,
        now() + NAVIGATION_HEARD_WITHIN_MS,
      );
    }
    for (const [at, frameId] of frames.entries())
      if (frameId !== 0 && reports[at]?.leaving) await untilFrameLeaves(action, mark, frameId);
    const others = hasArrived() ? [] : await checkIns(action);
    if (reports.some((report) => report?.loadsFrame) || others.some((other) => other.leaving)) {
      action.loadsFrame = true;
      await untilAnyFrameLeaves(action, mark);
    }
    if (reports.some((report) => report?.needsPopup)) await requireNewTab(action, mark);
    if (isLoading(state, mark) || state.navigation.committedSince(round)) continue;
    action.hadEffect ||=
      requests().length > 0 || [...reports, ...others].some((each) => each?.hasEffect ?? true);
    if (reports.some((report) => report?.isOverdue)) return true;
    isBusy = [...reports, ...others].some((each) => each?.busy);
    const working = others.filter(({ waits }) => waits);
    if (working.length && now() > end) return true;
    for (const { frameId } of working) involved.add(frameId);
    if (working.length) continue;
    // An answer that came meanwhile has yet to be drawn.
    if (!isFetching() && answered() === answeredBefore) break;
    const hasOnlyData = requests().every(({ type, ms }) => ms !== undefined || type === "xmlhttprequest");
    const patience = hasArrived() && hasOnlyData ? Math.min(end, now() + AFTER_LOADING_MS) : end;
    if (!(await waitFor(action, () => !isFetching() || isLoading(state, mark), patience)) || now() > end)
      return true;
  }
  await Promise.all(state.popups.since(mark).map(untilUnderWay));
  return isBusy;
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {boolean} loaded
 * @param {ReturnType<typeof codeAmong>} files
 */
async function settleFrame(action, frameId, loaded, files) {
  const code = { files, compilesLate: platform.compilesLate };
  const filled = action.filled?.frameId === frameId ? action.filled : undefined;
  const report = await callFrame(action, frameId, "settle", { loaded, filled, code }).catch(unlessFrameLost);
  if (filled) filled.holds = Boolean(report?.holds);
  return report;
}

/**
 * How each frame that the agent has seen stands now. One frame's work can set another going.
 * @param {Action} action
 */
async function checkIns(action) {
  const frames = framesInGeneration(action.tabId);
  if (frames.length < 2) return [];
  const answers = frames.map(async (frameId) => {
    const answer = await within(
      callFrame(action, frameId, "checkIn").catch(ignore),
      BYSTANDER_ANSWERS_WITHIN_MS,
      null,
    );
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
  const { documents } = action.state;
  const hasLeft = () => documents.loadingSince(frameId) > mark.serial || documents.isNewSince(frameId, mark);
  return waitFor(action, hasLeft, now() + NAVIGATION_HEARD_WITHIN_MS);
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function requireNewTab(action, mark) {
  if (await waitFor(action, () => action.state.popups.since(mark).length, now() + POPUP_OPENS_WITHIN_MS))
    return;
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
    .then((goes) => goes && state.until(() => state.dialogs.open || isThere(), POPUP_LOADS_WITHIN_MS));
}
