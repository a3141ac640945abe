/** Follows the browser's news of held and watched tabs. Every other tab is passed over at once. */

import { ignore } from "./errors.js";
import { ungroupTab } from "./groups.js";
import { isGuarded, reviewArrival, updateGuard } from "./guard.js";
import { holdings, onRelease, release, renumber, replaced } from "./ownership.js";
import { injectEarly, tell } from "./page/ask.js";
import { endGeneration, forgetFrame } from "./page/refs.js";
import { pause } from "./pause.js";
import { platform } from "./platform.js";
import { isAllowed, policy } from "./policy.js";
import { withdrawQuestions } from "./questions.js";
import { adopt, reviewShare } from "./sharing.js";
import { stateChanged } from "./signal.js";
import { dropWatch, watches } from "./watch.js";

// Chromium's and Firefox's words for a navigation that was given up, leaving the page as it was.
const ABANDONED = /ERR_ABORTED|NS_BINDING_ABORTED|NS_ERROR_ABORT|2152398850|2147500036/;
// Firefox says this too when it only moves a navigation to another process, where it starts again.
const MAYBE_MOVED = /NS_BINDING_ABORTED|2152398850/;

/** @typedef {{tabId: number, frameId: number, url: string, transitionType?: string, transitionQualifiers?: string[]}} Step */

/** @param {Step} step */
function started({ tabId, frameId, url }) {
  const watch = watches.get(tabId);
  if (!watch) return;
  if (frameId !== 0) {
    watch.frame(frameId).loadingSince = ++watch.serial;
    return;
  }
  const { navigation } = watch;
  const isOnward = navigation.byAgent && navigation.phase !== "loaded";
  Object.assign(navigation, {
    phase: "requested",
    error: null,
    byAgent: isOnward || watch.recentActor() !== null,
  });
  navigation.urls = new Set([url]);
  navigation.starts++;
}

/** @param {Step} step */
function committed(step) {
  const { tabId, frameId } = step;
  const watch = watches.get(tabId);
  if (frameId !== 0) {
    if (watch) watch.frame(frameId).commits++;
    forgetFrame(tabId, frameId);
    // The rules know a new tab by the host that opens it, which may be this frame's.
    if (isGuarded(tabId)) updateGuard();
    return;
  }
  endGeneration(tabId);
  if (watch) {
    const { commits } = watch.frame(0);
    watch.frames.clear();
    watch.frame(0).commits = commits + 1;
    Object.assign(watch.navigation, { phase: "committed", unseen: true });
    watch.navigation.commits++;
    watch.navigation.arrivals++;
  }
  reviewShare(step);
  reviewArrival(step);
  if (!holdings.has(tabId)) return;
  updateGuard();
  if (watch && policy.offer && !pause.isOn && step.url.startsWith("http") && isAllowed(step.url))
    injectEarly(tabId);
}

/** @param {Step} step */
function movedWithin(step) {
  if (step.frameId !== 0) return;
  const watch = watches.get(step.tabId);
  if (watch) {
    watch.navigation.arrivals++;
    watch.navigation.byAgent ||= watch.recentActor() !== null;
    if (watch.navigation.phase === "requested" && watch.navigation.urls.has(step.url))
      watch.navigation.phase = "loaded";
  }
  reviewShare(step);
  reviewArrival(step);
}

/**
 * @param {Step} step
 * @param {"parsed" | "loaded"} phase
 */
function progressed({ tabId, frameId, url }, phase) {
  const watch = watches.get(tabId);
  if (!watch) return;
  // Firefox reports a port that it blocks only by loading its error page.
  const [, error] = /^about:neterror\?e=(\w+)/.exec(url) ?? [];
  if (error && frameId === 0 && watch.navigation.phase === "committed") {
    started({ tabId, frameId, url });
    return failed({ tabId, frameId, url, error });
  }
  if (frameId !== 0) watch.frame(frameId).loadingSince = null;
  // The old page can finish loading after the next has been asked for.
  else if (watch.navigation.phase === "committed" || watch.navigation.phase === "parsed")
    watch.navigation.phase = phase;
}

/** @param {Step & {error: string}} step */
function failed({ tabId, frameId, url, error }) {
  const watch = watches.get(tabId);
  if (!watch) return;
  if (frameId !== 0) {
    if (MAYBE_MOVED.test(error)) giveUpFrameUnlessResumed(watch, frameId);
    else watch.frame(frameId).loadingSince = null;
    return;
  }
  const { navigation } = watch;
  const isAbandoned = ABANDONED.test(error);
  const isOlder = navigation.phase === "requested" && navigation.urls.size > 0 && !navigation.urls.has(url);
  if (isAbandoned && isOlder) return;
  if (MAYBE_MOVED.test(error) && navigation.phase === "requested") return void giveUpUnlessResumed(watch);
  navigation.phase = "loaded";
  if (isAbandoned) return;
  navigation.error = error;
  endGeneration(tabId);
}

/** @param {import("./watch.js").Watch} watch */
async function giveUpUnlessResumed(watch) {
  const { navigation, requests } = watch;
  const { starts } = navigation;
  const isResumed = () => navigation.starts !== starts || navigation.phase !== "requested";
  const isDead = () => {
    const request = requests.lastPage();
    return request && navigation.urls.has(request.url) && (request.error || request.status === 204);
  };
  await watch.until(() => isResumed() || isDead(), 2000);
  if (!isResumed()) navigation.phase = "loaded";
  watch.changed();
}

/**
 * @param {import("./watch.js").Watch} watch
 * @param {number} frameId
 */
async function giveUpFrameUnlessResumed(watch, frameId) {
  const frame = watch.frame(frameId);
  const { loadingSince, commits } = frame;
  const isResumed = () => frame.loadingSince !== loadingSince || frame.commits !== commits;
  const isDead = () => {
    const request = watch.requests.lastPage(frameId);
    return request && request.serial > (loadingSince ?? 0) && (request.error || request.status === 204);
  };
  await watch.until(() => isResumed() || isDead(), 2000);
  if (!isResumed()) frame.loadingSince = null;
  watch.changed();
}

/**
 * Firefox reports the blank page of a new or woken tab late, when it would pass for the first real navigation.
 * @param {{tabId: number, url?: string}} details
 */
function isOfBirth({ tabId, url }) {
  const watch = watches.get(tabId);
  if (watch?.navigation.commits) watch.isNewborn = false;
  return Boolean(watch?.isNewborn || watch?.isWaking) && url === "about:blank";
}

/** @param {number} tabId */
function letGo(tabId) {
  if (watches.has(tabId)) tell(tabId, "stopWatching");
  dropWatch(tabId);
  withdrawQuestions(tabId);
  platform.disengage(tabId).catch(ignore);
}

/** @param {Promise<unknown>} ready Events can wake the background before its state is loaded. */
export function followTabs(ready) {
  /**
   * @template {{tabId: number}} T
   * @param {(details: T) => void} handle
   * @returns {(details: T) => void}
   */
  const inTurn = (handle) => (details) => {
    ready.then(() => {
      if (isOfBirth(details)) return;
      handle(details);
      watches.get(details.tabId)?.changed();
    });
  };
  const { webNavigation, tabs } = chrome;
  webNavigation.onBeforeNavigate.addListener(inTurn(started));
  webNavigation.onCommitted.addListener(inTurn(committed));
  webNavigation.onHistoryStateUpdated.addListener(inTurn(movedWithin));
  webNavigation.onReferenceFragmentUpdated.addListener(inTurn(movedWithin));
  webNavigation.onDOMContentLoaded.addListener(inTurn((step) => progressed(step, "parsed")));
  webNavigation.onCompleted.addListener(inTurn((step) => progressed(step, "loaded")));
  webNavigation.onErrorOccurred.addListener(inTurn(failed));
  webNavigation.onCreatedNavigationTarget.addListener(
    inTurn(({ tabId, sourceTabId }) => adopt(tabId, sourceTabId)),
  );
  tabs.onUpdated.addListener((tabId, change) => {
    if (holdings.has(tabId) && (change.title || change.url)) stateChanged();
  });
  tabs.onRemoved.addListener(async (tabId) => {
    await ready;
    endGeneration(tabId);
    if (holdings.has(tabId)) release(tabId);
    else if (watches.has(tabId)) letGo(tabId);
  });
  tabs.onReplaced.addListener(async (tabId, formerId) => {
    replaced.push([tabId, formerId]);
    await ready;
    replaced.length = 0;
    endGeneration(formerId);
    if (watches.has(formerId)) letGo(formerId);
    renumber(tabId, formerId);
    if (holdings.has(tabId)) updateGuard();
  });
  onRelease((tabId, { kind }) => {
    if (kind === "opened") ungroupTab(tabId);
    letGo(tabId);
    updateGuard();
  });
}
