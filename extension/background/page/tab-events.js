/** Follows the browser's news of held and tracked tabs. Every other tab is passed over at once. */

import { ungroupTab } from "../access/groups.js";
import { isGuarded, reviewArrival, updateGuard } from "../access/guard.js";
import {
  forgetReader,
  grantOn,
  holdings,
  isAllowedIn,
  onRelease,
  release,
  renumber,
} from "../access/ownership.js";
import { forgetMaker } from "../access/origins.js";
import { isPaused } from "../access/pause.js";
import { withdrawRequests } from "../access/open-requests.js";
import { isAsking } from "../access/questions.js";
import {
  adopt,
  endAbandonedShares,
  noteWatched,
  releaseIfTyped,
  releaseIfTypedFailed,
  reviewShare,
} from "../access/sharing.js";
import { isAllowed } from "../access/sites.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { onStateChange, stateChanged } from "../base/state-changes.js";
import { endGeneration, forgetFrame } from "../tab/generations.js";
import { noteCommit, noteError, noteLoss, noteProgress, noteStart } from "../tab/navigation-events.js";
import { tabStates, untrack } from "../tab/registry.js";
import { injectEarly } from "./inject.js";
import { watchUnreadFrames } from "./unread-frames.js";

/** @import { Step } from "../tab/navigation-events.js" */
/** @import { TabState } from "../tab/state.js" */

/**
 * @param {Step} step
 * @param {TabState} [state]
 */
function committed(step, state) {
  const { tabId, frameId, url } = step;
  if (state) noteCommit(state, step);
  if (frameId !== 0) {
    forgetFrame(tabId, frameId);
    if (state && state.recentDriver !== null) watchUnreadFrames(tabId);
    // The rules know a new tab by the host that opens it, which may be this frame's.
    if (isGuarded(tabId)) updateGuard();
    return;
  }
  endGeneration(tabId);
  forgetMaker(tabId);
  // The person has taken a tab that agents only read to where they may not follow.
  if (state && !holdings.has(tabId) && !isAllowedIn(tabId, url)) return releaseTab(tabId);
  releaseIfTyped(step);
  reviewShare(step);
  reviewArrival(step);
  const grant = holdings.has(tabId) && grantOn(tabId);
  if (!grant) return;
  updateGuard();
  if (!state || !grant.isConnected || isPaused() || !url.startsWith("http") || !isAllowed(grant, url)) return;
  // The core script must see a password typed in order to mask it later. An idle shared tab gets no script.
  if (holdings.get(tabId)?.kind === "opened" || !state.isIdle || isAsking(tabId)) injectEarly(state);
}

/**
 * @param {Step} step
 * @param {TabState} [state]
 */
function movedWithin(step, state) {
  if (step.frameId !== 0) return;
  state?.navigation.moveWithin(step.url, state.recentDriver !== null);
  reviewShare(step);
  reviewArrival(step);
}

/**
 * @param {Step & {error: string}} step
 * @param {TabState} [state]
 */
function failed(step, state) {
  if (!state) return;
  noteError(state, step);
  releaseIfTypedFailed(state, step);
}

/** @param {number} tabId */
function noteDiscard(tabId) {
  const state = tabStates.get(tabId);
  if (state) noteLoss(state, "discarded");
}

/** @param {number} tabId */
function releaseTab(tabId) {
  if (tabStates.has(tabId)) chrome.tabs.sendMessage(tabId, { steps: [["stopWatching"]] }).catch(ignore);
  untrack(tabId);
  forgetReader(tabId);
  withdrawRequests((request) => request.tabId === tabId, "Its tab was closed or taken back.");
  platform.detach(tabId).catch(ignore);
}

/** @param {Promise<unknown>} ready Events can wake the background before its state is loaded. */
export function followTabs(ready) {
  /**
   * @template {{tabId: number, url?: string}} T
   * @param {(details: T, state?: TabState) => unknown} handle
   * @returns {(details: T) => void}
   */
  const inTurn = (handle) => (details) => {
    ready.then(() => {
      const state = tabStates.get(details.tabId);
      if (state?.navigation.isInitialBlank(details.url)) return;
      handle(details, state);
      tabStates.get(details.tabId)?.timeline.changed();
    });
  };
  const { webNavigation, tabs } = chrome;
  webNavigation.onBeforeNavigate.addListener(inTurn((step, state) => state && noteStart(state, step)));
  webNavigation.onCommitted.addListener(inTurn(committed));
  webNavigation.onHistoryStateUpdated.addListener(inTurn(movedWithin));
  webNavigation.onReferenceFragmentUpdated.addListener(inTurn(movedWithin));
  webNavigation.onDOMContentLoaded.addListener(
    inTurn((step, state) => state && noteProgress(state, step, "parsed")),
  );
  webNavigation.onCompleted.addListener(
    inTurn((step, state) => state && noteProgress(state, step, "loaded")),
  );
  webNavigation.onErrorOccurred.addListener(inTurn(failed));
  webNavigation.onCreatedNavigationTarget.addListener(
    inTurn(({ tabId, sourceTabId, sourceFrameId: frameId, url }) =>
      adopt(tabId, sourceTabId, { frameId, url }),
    ),
  );
  tabs.onActivated.addListener(async ({ tabId }) => {
    await ready;
    noteWatched(tabId);
    if (tabStates.get(tabId)?.action?.isRecent) watchUnreadFrames(tabId);
  });
  tabs.onUpdated.addListener((tabId, change) => {
    if (change.discarded) noteDiscard(tabId);
    if (holdings.has(tabId) && (change.title || change.url)) stateChanged();
  });
  tabs.onRemoved.addListener(async (tabId) => {
    await ready;
    endGeneration(tabId);
    forgetMaker(tabId);
    if (holdings.has(tabId)) release(tabId);
    else if (tabStates.has(tabId)) releaseTab(tabId);
  });
  tabs.onReplaced.addListener(async (tabId, formerId) => {
    renumber(tabId, formerId);
    // Chromium gives a tab that it discards a new id.
    noteDiscard(formerId);
    await ready;
    endGeneration(formerId);
    if (tabStates.has(formerId)) releaseTab(formerId);
    if (holdings.has(tabId)) updateGuard();
  });
  let askingTabs = "";
  onStateChange(async () => {
    await ready;
    const present = String([...holdings.keys()].filter(isAsking));
    endAbandonedShares();
    if (present !== askingTabs) updateGuard();
    askingTabs = present;
  });
  onRelease((tabId, { kind }) => {
    if (kind === "opened") ungroupTab(tabId);
    releaseTab(tabId);
    updateGuard();
  });
}
