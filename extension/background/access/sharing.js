/** Tabs that the person lends, and tabs that agents' tabs open. */

import { ignore } from "../base/errors.js";
import { withoutFragment } from "../base/http.js";
import { platform } from "../base/platform.js";
import { tabStates, track, untrack } from "../tab/registry.js";
import { currentTabOf } from "./current-tabs.js";
import { conversationOf } from "./grant.js";
import { groupTab, ungroupTab } from "./groups.js";
import { allowNewSites, isOffLimits, isOwnLoad, updateGuard } from "./guard.js";
import { hold, holdings, mayUse, release, updateHolding } from "./ownership.js";
import { isAsking } from "./questions.js";
import { isWeb, siteOf } from "./sites.js";

/** @import { Step } from "../tab/navigation-events.js" */
/** @import { Press } from "../tab/presses.js" */
/** @import { TabState } from "../tab/state.js" */
/** @import { Grant } from "./grant.js" */

/** @param {number} tabId Calls that are under way in it end. */
function forgetLogs(tabId) {
  untrack(tabId);
  platform.detach(tabId).catch(ignore);
}

/**
 * @param {number} tabId
 * @param {Grant} grant
 */
export async function share(tabId, grant) {
  const { url = "" } = await chrome.tabs.get(tabId);
  if (!isWeb(url) || holdings.get(tabId)?.kind === "opened") return;
  // What was gathered for another pairing, or before the share, is not part of it.
  release(tabId);
  forgetLogs(tabId);
  hold(tabId, "shared", grant, url);
  track(tabId);
  await updateGuard();
}

/**
 * Words for the shares that an agent has not heard of. It hears of each once.
 * @param {Grant} grant
 * @param {unknown} usedTabId The tab that the reply is about, which needs no mention.
 */
export function newsOfShares(grant, usedTabId) {
  const news = [];
  for (const [tabId, { kind, told = [] }] of holdings) {
    if (kind !== "shared" || told.includes(conversationOf(grant)) || !mayUse(grant, tabId)) continue;
    updateHolding(tabId, { told: [...told.slice(-50), conversationOf(grant)] });
    if (tabId === usedTabId) continue;
    const how =
      currentTabOf(grant) === tabId ? "" : " Your current tab is unchanged; give tabId to use that one.";
    news.push(`The person has shared tab ${tabId}.${how}`);
  }
  return news.join(" ");
}

/** @param {number} tabId The person has brought it to the front, or given input there. */
export function noteWatched(tabId) {
  const holding = holdings.get(tabId);
  if (holding?.kind === "opened" && !holding.isWatched) updateHolding(tabId, { isWatched: true });
}

/**
 * After the person's input, what the tab does is their doing.
 * @param {TabState} state
 * @param {Press} press
 */
export function notePress(state, press) {
  if (!state.presses.hear(press)) return;
  if (!state.action?.isRunning) state.action = null;
  allowNewSites(state.tabId);
  noteWatched(state.tabId);
  // The browser can tell of a new tab before the page tells of the press that opened it.
  for (const { value: tabId } of state.popups.entries) {
    const holding = holdings.get(tabId);
    if (holding?.kind === "opened" && holding.since >= press.at) release(tabId);
  }
}

/**
 * A new tab goes to the agent whose action opened it, or whose tab did so out of the person's sight. Any other is
 * the person's, and so is one that their input may have opened.
 * @param {number} tabId
 * @param {number} openerId
 * @param {{frameId?: number, url?: string}} [request] The opener's frame that opened it, and its first address.
 */
export function adopt(tabId, openerId, { frameId, url } = {}) {
  const opener = holdings.get(openerId);
  const state = tabStates.get(openerId) ?? null;
  const driver = state?.recentDriver ?? null;
  if (!opener || holdings.has(tabId)) return;
  // The content script would have told of the person's input since that action.
  const isLateEffect = frameId === 0 && state?.action?.drives && state.documents.top.isConnected;
  const mayBePersons = isAsking(openerId) || (opener.isWatched && !isLateEffect);
  const followsPerson = state?.hasPersonJoined || state?.presses.mayHaveOpened(url);
  const agent = followsPerson ? null : (driver ?? (mayBePersons ? null : opener.grant.agent));
  if (agent === null) {
    // The action may be waiting for it, and its reply says whose it is.
    if (driver !== null) state?.popups.add(tabId);
    // The browser has put it in its opener's group.
    return void (opener.kind === "opened" && ungroupTab(tabId));
  }
  hold(tabId, "opened", { ...opener.grant, agent: opener.grant.agent ?? agent }, "about:blank");
  track(tabId).openedBy(state);
  groupTab(tabId);
  updateGuard();
  if (!state || driver === null) return;
  platform.attach(tabId).catch(ignore);
  giveFocusBack(tabId, state).catch(ignore);
}

/**
 * The browser brings a tab that real input opens to the front, whoever gave the input.
 * @param {number} tabId
 * @param {TabState} opener
 */
async function giveFocusBack(tabId, opener) {
  const [[front], opened] = await Promise.all([opener.action?.inFront ?? [], chrome.tabs.get(tabId)]);
  if (front?.id === undefined || !opened.active) return;
  if (opened.windowId === front.windowId) await chrome.tabs.update(front.id, { active: true });
  else await chrome.windows.update(front.windowId, { focused: true });
}

/**
 * For a browser that may tell of a page before it tells of the page's request.
 * @param {number} tabId
 * @param {string} url
 * @param {boolean} hasMaker
 */
export function notePageRequest(tabId, url, hasMaker) {
  if (holdings.has(tabId)) updateHolding(tabId, { typedUrl: hasMaker ? undefined : url });
}

/**
 * The address bar is the person's, even in the moment after an agent's action. Firefox can call it a link.
 * @param {Step} arrival
 */
function wasTyped({ tabId, url, transitionType = "link", transitionQualifiers = [] }) {
  if (transitionQualifiers.includes("forward_back")) return false;
  const request = tabStates.get(tabId)?.requests.lastPage();
  const typedUrl = holdings.get(tabId)?.typedUrl ?? (request?.from === "" ? request.url : "");
  const hasNoMaker = withoutFragment(typedUrl) === withoutFragment(url) && !isOwnLoad(tabId);
  return hasNoMaker || /typed|bookmark|generated|keyword/.test(transitionType);
}

/**
 * An address that the person enters in an agent's own tab takes the tab back.
 * @param {Step} commit
 */
export function releaseIfTyped(commit) {
  const { tabId, url, transitionType } = commit;
  const holding = holdings.get(tabId);
  const isReload = transitionType === "reload" || url === holding?.lastAllowed;
  if (holding?.kind === "opened" && !isReload && wasTyped(commit)) release(tabId);
}

/**
 * The same for an address that fails to load. No commit tells of it, and an agent could reload it.
 * @param {TabState} state
 * @param {Step} failure
 */
export function releaseIfTypedFailed({ navigation, requests, action }, failure) {
  const { tabId, frameId, url } = failure;
  const holding = holdings.get(tabId);
  // The guard deals with a forbidden address.
  if (frameId !== 0 || !navigation.error || !holding || !isWeb(url) || isOffLimits(tabId, url)) return;
  // The browser reloads an error page by itself.
  const ownId = requests.lastPage()?.browserId;
  const earlier = requests.entries.findLast(
    ({ type, browserId }) => type === "main_frame" && browserId !== ownId,
  );
  const isReload = [earlier?.url ?? "", holding.lastAllowed]
    .map(withoutFragment)
    .includes(withoutFragment(url));
  const isElsewhere =
    holding.kind === "opened" || (holding.kind === "shared" && siteOf(url) !== holding.site);
  if (isElsewhere && !isReload && !action?.isRunning && wasTyped(failure)) release(tabId);
}

/**
 * Ends a share when the person takes the tab to another site, or it goes back to before the share. While they
 * answer a question, a sign-in may lead through other sites; the tab is closed to agents until it is back.
 * @param {Step} arrival
 */
export function reviewShare(arrival) {
  const { tabId, url, transitionQualifiers = [] } = arrival;
  const holding = holdings.get(tabId);
  if (holding?.kind !== "shared") return;
  const isTraversal = transitionQualifiers.includes("forward_back");
  const isTyped = wasTyped(arrival);
  const state = tabStates.get(tabId);
  // The person's input clears an action that has ended.
  const isAgents = !isTyped && state?.navigation.byAgent && state.action && !state.hasPersonJoined;
  if (isTraversal && !holding.trail.includes(url)) return release(tabId);
  // The guard brings it back.
  if (isAgents && isWeb(url) && isOffLimits(tabId, url)) return;
  if (isAgents || siteOf(url) === holding.site) {
    const trail = [holding.trail[0], ...holding.trail.slice(1).slice(-200), url];
    return updateHolding(tabId, { trail, site: siteOf(url), isAway: false });
  }
  if (isTyped || !isAsking(tabId)) return release(tabId);
  updateHolding(tabId, { isAway: true });
  forgetLogs(tabId);
}

/** A share that is still on another site when its question ends is over. */
export function endAbandonedShares() {
  for (const [tabId, { isAway }] of [...holdings]) if (isAway && !isAsking(tabId)) release(tabId);
}
