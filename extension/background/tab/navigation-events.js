/** Passes the browser's news of a tab's navigations to its state. */

import { NAVIGATION_RESUMES_WITHIN_MS, TAB_STATUS_CHECK_EVERY_MS } from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { endGeneration } from "./generations.js";

/** @import { Loss } from "./navigation.js" */
/** @import { LoggedRequest } from "./requests.js" */
/** @import { TabState } from "./state.js" */

/**
 * @typedef {object} Step
 * @property {number} tabId
 * @property {number} frameId
 * @property {string} url
 * @property {number} [timeStamp]
 * @property {string} [transitionType]
 * @property {string[]} [transitionQualifiers]
 */

/**
 * @param {TabState} state
 * @param {Step} step
 */
export function noteStart({ navigation, documents, recentDriver, hasPersonJoined }, { frameId, url }) {
  if (frameId === 0) navigation.start(url, recentDriver !== null && !hasPersonJoined);
  else documents.start(frameId);
}

/**
 * @param {TabState} state
 * @param {Step} step
 */
export function noteCommit({ navigation, documents, requests, console, presses }, step) {
  const { frameId, url, timeStamp, transitionQualifiers } = step;
  documents.commit(frameId);
  requests.noteCommit(frameId, url);
  if (frameId !== 0) {
    if (transitionQualifiers?.includes("forward_back")) navigation.traverseFrame();
    return;
  }
  const request = requests.lastPage();
  const answered = request && navigation.isHeadingFor(request.url) ? request.answered : undefined;
  console.notePage(url, answered ?? timeStamp ?? Date.now());
  presses.leavePage();
  navigation.commit();
}

/**
 * @param {TabState} state
 * @param {Step} step
 * @param {"parsed" | "loaded"} phase
 */
export function noteProgress(state, step, phase) {
  if (step.frameId !== 0) return state.documents.finish(step.frameId);
  // In Firefox a crash, or a file that it saves, shows only as a page that has loaded without ever arriving.
  if (phase === "loaded" && state.navigation.phase === "requested") {
    checkForCrash(state);
    if (state.navigation.isHeadingFor(step.url)) abandonUnlessResumed(state);
  }
  const error = platform.errorShownBy(step.url);
  if (!error || state.navigation.phase !== "committed") return state.navigation.reach(phase);
  noteStart(state, step);
  noteError(state, { ...step, error });
}

/**
 * @param {TabState} state
 * @param {Step & {error: string}} step
 */
export function noteError(state, { frameId, url, error }) {
  const { navigation, documents } = state;
  const kind = platform.kindOfError(error);
  if (frameId !== 0) {
    if (kind === "maybe moved") abandonFrameUnlessResumed(state, frameId);
    else documents.finish(frameId);
  } else if (kind !== "abandoned" && kind !== "maybe moved") {
    if (!navigation.hasOvertaken(url)) navigation.fail(error);
    // An error page takes the place of the document without a commit.
    documents.clear();
    endGeneration(state.tabId);
  } else if (!navigation.supersedes(url)) {
    if (kind === "maybe moved") abandonUnlessResumed(state);
    else navigation.abandon();
  }
}

/**
 * A page's request has ended. If it was stopped part way, that can be all that Chromium says.
 * @param {TabState} state
 */
export function notePageEnd(state) {
  if (state.requests.shownIn(0)?.error && state.navigation.phase === "committed") abandonUnlessResumed(state);
}

/**
 * The tab has stopped loading. If a script has stopped the parser, that is all that Chromium says.
 * @param {TabState} state
 */
export function noteTabAtRest(state) {
  if (state.navigation.phase === "committed") abandonUnlessResumed(state);
}

/**
 * @param {TabState} state
 * @param {Loss} loss
 */
export function noteLoss({ tabId, navigation, dialogs }, loss) {
  navigation.lose(loss);
  endGeneration(tabId);
  dialogs.set(null);
}

/**
 * Asks the browser, for when a page does not answer as it should.
 * @param {TabState} state
 */
export async function checkForCrash(state) {
  const { navigation } = state;
  const mark = state.mark();
  const hasCrashed = await platform.hasCrashed(state.tabId).catch(ignore);
  // An answer that comes after a reload has begun is about the old page.
  const isCurrent = !navigation.committedSince(mark) && !navigation.departedSince(mark);
  if (hasCrashed && isCurrent && !navigation.loss) noteLoss(state, "crashed");
}

/**
 * The process that a page has left says "aborted", before or after the new one's first word. Only the tab's own
 * status tells that from a page that was stopped.
 * @param {TabState} state
 */
async function abandonUnlessResumed(state) {
  const { tabId, navigation, requests, timeline } = state;
  const mark = state.mark();
  const hasGoneOn = () =>
    navigation.startedSince(mark) ||
    navigation.committedSince(mark) ||
    navigation.phase === "loaded" ||
    timeline.isClosed;
  const isDead = () => {
    const request = requests.lastPage();
    const isPending = request && navigation.phase === "requested" && navigation.isHeadingFor(request.url);
    return isPending && cameToNothing(request);
  };
  const isDecided = () => hasGoneOn() || isDead();
  if (navigation.phase === "requested") await state.until(isDecided, NAVIGATION_RESUMES_WITHIN_MS);
  while (!isDecided() && (await chrome.tabs.get(tabId).catch(ignore))?.status === "loading")
    await state.until(isDecided, TAB_STATUS_CHECK_EVERY_MS);
  if (!hasGoneOn()) navigation.abandon();
  timeline.changed();
}

/**
 * A frame that moved to another process starts again there, unless its request has come to nothing.
 * @param {TabState} state
 * @param {number} frameId
 */
async function abandonFrameUnlessResumed(state, frameId) {
  const { documents, requests, timeline } = state;
  const [since, { signal }] = [documents.loadingSince(frameId), documents.in(frameId)];
  const isResumed = () => documents.loadingSince(frameId) !== since || signal.aborted;
  const isDead = () => {
    const request = requests.lastPage(frameId);
    return request && request.serial > since && cameToNothing(request);
  };
  await state.until(() => isResumed() || isDead(), NAVIGATION_RESUMES_WITHIN_MS);
  if (!isResumed()) documents.finish(frameId);
  timeline.changed();
}

/** @param {LoggedRequest} request */
function cameToNothing({ error, status }) {
  return Boolean(error) || status === 204;
}
