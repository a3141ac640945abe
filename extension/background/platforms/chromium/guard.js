/** Stops forbidden navigations with the browser's own rules, which work with no debugger and in new tabs. */

import {
  BLOCK_HEARD_WITHIN_MS,
  LONGEST_LOADING_MS,
  OPENER_HEARD_WITHIN_MS,
  OPENER_KNOWN_WITHIN_MS,
  TAB_STATUS_CHECK_EVERY_MS,
  USER_ACTIVATION_MS,
} from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import {
  guardedTabs,
  isApprovedMeanwhile,
  isGuarded,
  isOffLimits,
  releaseIfPersonSteers,
  revertNavigation,
  updateGuard,
} from "../../access/guard.js";
import { checkHostAccess, hasHostAccess } from "../../access/host-access.js";
import { holdings } from "../../access/ownership.js";
import { hostOf, isAllowed, isUnder, isWeb, ruleFor } from "../../access/sites.js";
import { ignore } from "../../base/errors.js";
import { WEB_URLS } from "../../base/http.js";
import { now, sleep } from "../../base/waiting.js";
import { tabStates } from "../../tab/registry.js";
import { omissionIn, patternShortfall, rulesFor, sitesNeedingNoAsking } from "./rules.js";
import { attach, holdsNavigations, isAttached, send, sessions } from "./session.js";

/** @import { Grant } from "../../access/grant.js" */
/** @import { Platform } from "../../base/platform.js" */
/** @import { Group, Rule } from "./rules.js" */

/** The background answers this address with no content. Being led there, unlike being blocked, leaves a page as it is. */
const STOPPED_PATH = "/stopped";

let applied = "";
/** @type {Set<number>} Tabs in which a download is awaited. A tab that one opens must have the debugger first. */
const downloadingTabs = new Set();
/** @type {string[]} Their hosts in the rules in force. */
let downloadingHosts = [];
/** @type {Group[]} Those behind the rules in force. */
let appliedGroups = [];
/** @type {Set<Group[]>} Those behind rules that have just been replaced. Word of a block can come after that. */
const replacedGroups = new Set();
/** @type {Map<number, number>} When the rules first told each open tab from a new one. */
let knownSince = new Map();
/** @type {Map<number, ReturnType<typeof setTimeout>>} Tabs in which a sandboxed document has just had input. */
const sandboxedOpeners = new Map();

/** @param {number[]} tabIds */
async function hostsIn(tabIds) {
  const frames = await Promise.all(
    tabIds.map((tabId) => chrome.webNavigation.getAllFrames({ tabId }).catch(ignore)),
  );
  const urls = frames.flatMap((each) => each ?? []).map(({ url }) => url);
  return [...new Set(urls.filter(isWeb).map(hostOf))];
}

/** @returns {Promise<Group[]>} */
function guardedGroups() {
  /** @type {Map<string, {grant: Grant, tabIds: number[]}>} */
  const groups = new Map();
  for (const [tabId, grant] of guardedTabs()) {
    const lists = JSON.stringify([
      grant.allowUrls,
      grant.allowSites,
      grant.blockedSites,
      grant.key?.sites,
      grant.siteRules,
      sitesNeedingNoAsking(grant),
    ]);
    groups.set(lists, { grant, tabIds: [...(groups.get(lists)?.tabIds ?? []), tabId] });
  }
  return Promise.all(
    [...groups.values()].map(async ({ grant, tabIds }) => ({
      grant,
      hosts: await hostsIn(tabIds),
      hasSandboxedOpener: tabIds.some((tabId) => sandboxedOpeners.has(tabId)),
      listFits: !(await patternShortfall(grant)),
      // The debugger can hold a form while the person is asked, which a rule cannot.
      tabIds: tabIds.filter((tabId) => !holdsNavigations(tabId)),
      formTabIds: tabIds.filter((tabId) => sessions.get(tabId)?.seemsVisible && !isAttached(tabId)),
    })),
  );
}

/**
 * @param {Rule} rule
 * @param {number} id
 * @returns {chrome.declarativeNetRequest.Rule}
 */
function browserRule([type, priority, condition], id) {
  // A new tab has no page to keep, and a redirect needs the host permission.
  const keepsPage = type === "block" && condition.tabIds && hasHostAccess();
  return {
    id,
    priority,
    action: keepsPage
      ? { type: "redirect", redirect: { url: chrome.runtime.getURL(STOPPED_PATH) } }
      : { type },
    condition: { ...condition, resourceTypes: ["main_frame"] },
  };
}

/**
 * @param {Group[]} groups
 * @param {number[]} openTabIds
 */
async function apply(groups, openTabIds) {
  const { declarativeNetRequest: rules } = chrome;
  const hosts = await hostsIn([...downloadingTabs]);
  const newTabs = { initiatorDomains: hosts, excludedTabIds: [-1, ...openTabIds] };
  const wanted = [...rulesFor(groups, openTabIds), ...(hosts.length ? [["block", 4, newTabs]] : [])].map(
    (rule, at) => browserRule(/** @type {Rule} */ (rule), at + 1),
  );
  if (hosts.length) downloadingHosts = hosts;
  else if (downloadingHosts.length)
    setTimeout(() => downloadingTabs.size || (downloadingHosts = []), BLOCK_HEARD_WITHIN_MS);
  if (JSON.stringify(wanted) !== applied) {
    applied = "";
    const replaced = appliedGroups;
    replacedGroups.add(replaced);
    setTimeout(() => replacedGroups.delete(replaced), BLOCK_HEARD_WITHIN_MS);
    await rules.updateSessionRules({
      removeRuleIds: (await rules.getSessionRules()).map(({ id }) => id),
      addRules: wanted,
    });
  }
  applied = JSON.stringify(wanted);
  appliedGroups = groups;
  knownSince = new Map(openTabIds.map((tabId) => [tabId, knownSince.get(tabId) ?? now()]));
}

/** @type {Platform["guardTabs"]} */
export async function guardTabs() {
  // The open tabs first: one that is adopted in between must not be taken for the person's.
  const isNeeded = guardedTabs().length + downloadingTabs.size > 0;
  const openTabIds = isNeeded ? (await chrome.tabs.query({})).map(({ id = -1 }) => id) : [];
  const groups = await guardedGroups();
  await apply(groups, openTabIds).catch(async (error) => {
    // Whatever gateways have sent, the person's blocked sites hold.
    await apply(
      groups.map((group) => ({ ...group, listFits: false })),
      openTabIds,
    );
    throw error;
  });
  return omissionIn(groups);
}

/** @type {Platform["expectDownload"]} */
export async function expectDownload(tabId, isOn) {
  if (isOn ? isAttached(tabId) && downloadingTabs.add(tabId) : downloadingTabs.delete(tabId))
    await updateGuard();
}

/** @type {NonNullable<Platform["guardSandboxedOpener"]>} */
export async function guardSandboxedOpener(state) {
  const { tabId } = state;
  if (!isGuarded(tabId)) return;
  const earlier = sandboxedOpeners.get(tabId);
  const end = () =>
    state.action?.isRecent && isGuarded(tabId)
      ? guardSandboxedOpener(state)
      : sandboxedOpeners.delete(tabId) && updateGuard();
  clearTimeout(earlier);
  sandboxedOpeners.set(tabId, setTimeout(end, USER_ACTIVATION_MS));
  if (!earlier) await updateGuard();
}

/**
 * Whether our rules for new tabs may have stopped a navigation. An ad blocker's give the same error.
 * @param {{tabId: number, url: string, method: string, initiator: string}} request
 */
function mayHaveCaught({ tabId, url, method, initiator }) {
  const isNew = now() - (knownSince.get(tabId) ?? Infinity) < BLOCK_HEARD_WITHIN_MS;
  const isOpener = (/** @type {string} */ host) => isUnder(hostOf(initiator), host);
  const forbids = (/** @type {Group} */ { grant }) =>
    !isAllowed(grant, url) || (method !== "GET" && ruleFor(grant, url) !== "allow");
  const isCovered = [appliedGroups, ...replacedGroups]
    .map((all) => all.filter((group) => group.hasSandboxedOpener || group.hosts.some(isOpener)))
    .some((groups) => groups.length > 1 || groups.some(forbids));
  return isNew && (isCovered || downloadingHosts.some(isOpener));
}

/**
 * Sends a request that was stopped before it left, with its referrer, method and body. Only the debugger reloads a
 * form without asking whether to send it "again".
 * @param {number} tabId
 * @param {string} method
 */
async function sendStopped(tabId, method) {
  // If it is stopped once more, that was not by our rules.
  knownSince.set(tabId, -Infinity);
  const isLoading = async () => (await chrome.tabs.get(tabId).catch(ignore))?.status === "loading";
  for (const end = now() + LONGEST_LOADING_MS; now() < end && (await isLoading());)
    await sleep(TAB_STATUS_CHECK_EVERY_MS);
  const state = tabStates.get(tabId);
  if (state?.opener && state.opener.action) await attach(tabId);
  if (method === "GET") return chrome.tabs.reload(tabId).catch(ignore);
  const isOurs = await chrome.debugger.attach({ tabId }, "1.3").then(() => true, ignore);
  await send(tabId, "Page.reload").catch(() => chrome.tabs.reload(tabId).catch(ignore));
  if (isOurs && !isAttached(tabId)) await chrome.debugger.detach({ tabId }).catch(ignore);
}

/**
 * @param {{tabId: number, url: string, method: string, initiator?: string}} details
 * @param {boolean} hasErrorPage
 */
async function hearBlock({ tabId, url, method, initiator = "" }, hasErrorPage) {
  const wasCaught = mayHaveCaught({ tabId, url, method, initiator });
  // Word of a pop-up's opener can come just after its first request.
  if (wasCaught && !holdings.has(tabId)) await sleep(OPENER_HEARD_WITHIN_MS);
  const state = tabStates.get(tabId);
  const isAgentsNew = wasCaught && state?.opener && !state.navigation.hasCommitted;
  // A form that has left no error page behind cannot be sent on.
  const isForbidden = isOffLimits(tabId, url, method) || (method !== "GET" && !hasErrorPage);
  if (isForbidden && !releaseIfPersonSteers(tabId, initiator)) {
    if (!isAgentsNew || !(await isApprovedMeanwhile(tabId, { url, method }))) {
      recordBlocked(tabId, url, { method });
      return hasErrorPage ? revertNavigation(tabId) : undefined;
    }
    state.navigation.expect();
  }
  if (!isForbidden && !wasCaught) return;
  await updateGuard();
  if (hasErrorPage) await sendStopped(tabId, method);
  else if (method === "GET") await chrome.tabs.update(tabId, { url }).catch(ignore);
}

/** @param {Promise<unknown>} ready The rules outlast the background, and their news wakes it. */
export function hearBlocks(ready) {
  const pages = { urls: WEB_URLS, types: /** @type {["main_frame"]} */ (["main_frame"]) };
  const isStopped = (/** @type {string} */ url) =>
    url.startsWith("chrome-extension:") && new URL(url).pathname === STOPPED_PATH;
  globalThis.addEventListener("install", (/** @type {any} */ event) => {
    // The extension's own pages need not wait for the background.
    const routes = ["/pages/*", "/shared/*"].map((urlPattern) => ({
      condition: { urlPattern },
      source: "network",
    }));
    event.waitUntil(event.addRoutes?.(routes).catch(ignore));
  });
  globalThis.addEventListener("fetch", (/** @type {any} */ event) => {
    if (isStopped(event.request.url)) event.respondWith(new Response(null, { status: 204 }));
  });
  chrome.webRequest.onErrorOccurred.addListener(
    (details) =>
      void (details.error.includes("BLOCKED_BY_CLIENT") && ready.then(() => hearBlock(details, true))),
    pages,
  );
  chrome.webRequest.onBeforeRedirect.addListener(async (details) => {
    if (!isStopped(details.redirectUrl)) return;
    await ready;
    hearBlock(details, false);
    tabStates.get(details.tabId)?.navigation.abandon();
    tabStates.get(details.tabId)?.timeline.changed();
  }, pages);
  chrome.permissions.onRemoved.addListener(() => ready.then(checkHostAccess).then(updateGuard));
  chrome.tabs.onCreated.addListener(async ({ id = -1 }) => {
    if (!guardedTabs().length) return;
    // By then it is known whether an agent's tab opened it.
    await sleep(OPENER_KNOWN_WITHIN_MS);
    if (!holdings.has(id)) updateGuard();
  });
}
