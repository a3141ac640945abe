/** Keeps held tabs on allowed pages. The browser's rules stop what they can; the rest is undone after the fact. */

import { AFTERMATH_MS, TRAVERSAL_WITHIN_MS, REVERT_WITHIN_MS } from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { stateChanged } from "../base/state-changes.js";
import { wasPosted } from "../tab/posted-pages.js";
import { tabStates, track } from "../tab/registry.js";
import { recordBlocked } from "./blocked.js";
import { restrictsUrls } from "./grant.js";
import { grantOn, holdings, isAllowedIn, release, updateHolding } from "./ownership.js";
import { isAsking } from "./questions.js";
import { isAllowed, isUnasked, isWeb, ruleFor, siteOf } from "./sites.js";

/** @import { Action } from "../action/action.js" */
/** @import { Step } from "../tab/navigation-events.js" */
/** @import { Grant } from "./grant.js" */

// A page that leaves again each time it loads would go round for ever.
const MOST_REVERTS = 3;

/** @type {string | null} */
let shortfall = null;
let lastUpdate = Promise.resolve();
/** @type {Map<number, ReturnType<typeof setTimeout> | null>} The person's tabs in which an action runs (null) or has just ended. */
const drivenTabs = new Map();

/** Why forbidden navigations can only be undone, if so. */
export function guardShortfall() {
  return shortfall;
}

/** @param {number} tabId */
export function isGuarded(tabId) {
  const holding = holdings.get(tabId);
  return holding !== undefined && restrictsUrls(holding.grant);
}

/** @param {number} tabId The person may be at work in it. */
function isPersonsToo(tabId) {
  return holdings.get(tabId)?.kind !== "opened" || isAsking(tabId);
}

/**
 * Each guarded tab, with the grant that holds whoever steers it.
 * @returns {[tabId: number, grant: Grant][]}
 */
export function guardedTabs() {
  return [...holdings.keys()].filter(isGuarded).map((tabId) => {
    const grant = /** @type {Grant} */ (grantOn(tabId));
    const isFree = isAsking(tabId) || (isPersonsToo(tabId) && !drivenTabs.has(tabId));
    return [tabId, isFree ? { ...grant, unlistedSites: "allow" } : grant];
  });
}

/**
 * The browser's rules cannot tell who follows a link in the person's tab. So they stop new sites there only around
 * an agent's action.
 * @template T
 * @param {Action} action
 * @param {() => Promise<T>} run
 */
export async function withNewSitesGuarded({ tabId, drives, grant }, run) {
  if (!drives || grant.unlistedSites === "allow" || holdings.get(tabId)?.kind === "opened") return run();
  const earlier = drivenTabs.get(tabId);
  clearTimeout(earlier ?? undefined);
  drivenTabs.set(tabId, null);
  try {
    if (earlier === undefined) await updateGuard();
    return await run();
  } finally {
    const timer = setTimeout(() => drivenTabs.get(tabId) === timer && allowNewSites(tabId), AFTERMATH_MS);
    drivenTabs.set(tabId, timer);
  }
}

/** @param {number} tabId What it does from now on is the person's doing, unless an action is running there. */
export function allowNewSites(tabId) {
  if (drivenTabs.get(tabId) && drivenTabs.delete(tabId)) updateGuard();
}

/** @param {number} tabId Its latest action, or its opener's until it has a page of its own. */
function actionBehind(tabId) {
  const state = tabStates.get(tabId);
  return state?.action ?? (state?.navigation.hasCommitted ? null : state?.opener?.action);
}

/**
 * A form that an agent's input sends is an action on the site that gets it. One that a sign-in sends while an
 * address opens is not, nor one that a page sends to its own site on arrival.
 * @param {number} tabId
 * @param {string} url
 */
function isRestrictedForm(tabId, url) {
  const action = actionBehind(tabId);
  if (!action?.isRecent || !action.drives || action.tool.navigates || action.mayActOn(url)) return false;
  const hasArrived = action.mark && action.state.navigation.committedSince(action.mark);
  return !hasArrived || siteOf(holdings.get(tabId)?.lastAllowed ?? "") !== siteOf(url);
}

/**
 * Whether a held tab must be kept from a URL. The person needs no approval to follow a link of their own choice.
 * @param {number} tabId
 * @param {string} url
 * @param {string} [method]
 */
export function isOffLimits(tabId, url, method = "GET") {
  const grant = isGuarded(tabId) ? grantOn(tabId) : undefined;
  if (!grant) return false;
  if (isAllowed(grant, url)) return method !== "GET" && isRestrictedForm(tabId, url);
  const state = tabStates.get(tabId);
  const isAgents = state !== undefined && (state.recentDriver !== null || state.navigation.byAgent);
  return !isUnasked(grant, url) || !(isAsking(tabId) || (isPersonsToo(tabId) && !isAgents));
}

/**
 * The running action behind a form that lacks only the person's approval.
 * @param {number} tabId
 * @param {{url: string, method: string}} request One that is off limits.
 */
export function actionToApprove(tabId, { url, method }) {
  const action = actionBehind(tabId);
  if (method === "GET" || !action?.isRunning) return null;
  const { grant } = action;
  return isUnasked(grant, url) || (isAllowed(grant, url) && ruleFor(grant, url) === "ask") ? action : null;
}

/**
 * Holds such a form while the person is asked. Unlike a link, it could not be sent later.
 * @param {number} tabId
 * @param {{url: string, method: string}} request
 * @returns {Promise<boolean>} Whether it may go on.
 */
export async function isApprovedMeanwhile(tabId, request) {
  const action = actionToApprove(tabId, request);
  return action !== null && (await action.holdRequest(request.url)) && !action.signal.aborted;
}

/** Resolves once the browser's rules match the tabs and their grants. */
export function updateGuard() {
  lastUpdate = lastUpdate
    .then(() => platform.guardTabs())
    .then(
      (omission) => omission ?? null,
      (error) => `The browser refused the rules: ${error}`,
    )
    .then((refusal) => {
      if (refusal !== shortfall) stateChanged();
      shortfall = refusal;
    });
  return lastUpdate;
}

/** @type {Set<number>} Tabs that the extension is reloading, or moving through their history. */
const ownLoads = new Set();

/**
 * Like an address that the person types, such a load has no page behind it.
 * @param {number} tabId
 */
export function expectOwnLoad(tabId) {
  ownLoads.add(tabId);
}

/** @param {number} tabId */
export function isOwnLoad(tabId) {
  return ownLoads.has(tabId);
}

/**
 * Whether the person, not the page or an agent, is steering a tab to a forbidden page. Then it is theirs again.
 * @param {number} tabId
 * @param {string} initiator The origin or address behind the request; empty for the browser's own controls.
 */
export function releaseIfPersonSteers(tabId, initiator) {
  const isOurs = `${initiator}/`.startsWith(chrome.runtime.getURL(""));
  const isBrowsers = /^$|^chrome:|-extension:/.test(initiator) && !isOurs;
  const isPersons = isBrowsers && !ownLoads.has(tabId) && !tabStates.get(tabId)?.action?.isRunning;
  if (isPersons) release(tabId);
  ownLoads.delete(tabId);
  return isPersons;
}

/**
 * Brings a tab back from a forbidden page, or from the error page of a blocked one.
 * @param {number} tabId
 * @param {boolean} [wasAdded] That page has a history entry of its own, after the allowed one's.
 */
export async function revertNavigation(tabId, wasAdded = false) {
  const state = track(tabId);
  const { navigation, reverts } = state;
  const url = holdings.get(tabId)?.lastAllowed ?? "about:blank";
  const mark = state.mark();
  const streak = reverts.begin();
  const target = streak > MOST_REVERTS || !isAllowedIn(tabId, url) ? "about:blank" : url;
  // From here on, the blank page of a new tab is an arrival like any other.
  navigation.setNewTab(false);
  try {
    // Going back keeps what was typed, but the entry before may be any page, or gone.
    const isPosted = wasPosted(tabId, target);
    const isSafe =
      streak === 1 &&
      target !== "about:blank" &&
      (isPosted || wasAdded || holdings.get(tabId)?.kind === "opened");
    if (isSafe) expectOwnLoad(tabId);
    const wentBack = isSafe && (await platform.traverse(tabId, -1).then(() => true, ignore));
    if (wentBack) await state.until(() => navigation.arrivedSince(mark), TRAVERSAL_WITHIN_MS);
    // A slow page is on its way, and opening its address anew would lose what was typed.
    if (wentBack) await state.until(() => navigation.destination !== target, REVERT_WITHIN_MS);
    if (!wentBack || (await chrome.tabs.get(tabId)).url !== target) {
      const before = state.mark();
      await chrome.tabs.update(tabId, { url: isPosted ? "about:blank" : target });
      await state.until(() => navigation.arrivedSince(before), REVERT_WITHIN_MS);
    }
  } catch {
    // The tab has closed.
  } finally {
    reverts.end();
  }
}

/**
 * Checks where a held tab has ended up.
 * @param {Step} arrival
 */
export function reviewArrival({ tabId, url, transitionType = "link", transitionQualifiers = [] }) {
  const wasOwnLoad = ownLoads.delete(tabId);
  const grant = holdings.has(tabId) && grantOn(tabId);
  if (!grant) return;
  if (isAllowed(grant, url)) {
    const isPassing = tabStates.get(tabId)?.reverts.isRunning || holdings.get(tabId)?.isAway;
    if (!isPassing) updateHolding(tabId, { lastAllowed: url });
    return;
  }
  // Error pages and the like cannot be read, and are left alone.
  if (!isWeb(url) || !isOffLimits(tabId, url)) return;
  const byPage =
    /link|form_submit/.test(transitionType) &&
    !transitionQualifiers.some((each) => /address_bar|forward_back/.test(each));
  const isAgents = wasOwnLoad || tabStates.get(tabId)?.navigation.byAgent;
  if (!byPage && !isAgents) return release(tabId);
  // The browser does not say which method a form had, and none may be sent again as a link.
  recordBlocked(tabId, url, { method: transitionType === "form_submit" ? "POST" : "GET", hasLoaded: true });
  revertNavigation(tabId, byPage && !transitionQualifiers.includes("client_redirect"));
}
