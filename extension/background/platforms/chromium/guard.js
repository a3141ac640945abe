/** Stops forbidden navigations with the browser's own rules, which work with no debugger and in new tabs. */

import {
  BLOCK_HEARD_WITHIN_MS,
  OPENER_HEARD_WITHIN_MS,
  OPENER_KNOWN_WITHIN_MS,
  TAB_STATUS_CHECK_EVERY_MS,
} from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import {
  guardedTabs,
  isOffLimits,
  releaseIfPersonSteers,
  revertNavigation,
  updateGuard,
} from "../../access/guard.js";
import { holdings } from "../../access/ownership.js";
import { hostOf, isAllowed, isUnder, isWeb } from "../../access/sites.js";
import { ignore } from "../../base/errors.js";
import { WEB_URLS } from "../../base/http.js";
import { now, sleep } from "../../base/waiting.js";
import { omissionIn, patternShortfall, rulesFor, sitesNeedingNoAsking } from "./rules.js";
import { holdsNavigations, isAttached, send } from "./session.js";

/** @import { Grant } from "../../access/grant.js" */
/** @import { Platform } from "../../base/platform.js" */
/** @import { Group } from "./rules.js" */

let applied = "";
/** @type {Group[]} Those behind the rules in force. */
let appliedGroups = [];
/** @type {Map<number, number>} When the rules first told each open tab from a new one. */
let knownSince = new Map();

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
      sitesNeedingNoAsking(grant),
    ]);
    groups.set(lists, { grant, tabIds: [...(groups.get(lists)?.tabIds ?? []), tabId] });
  }
  return Promise.all(
    [...groups.values()].map(async ({ grant, tabIds }) => ({
      grant,
      hosts: await hostsIn(tabIds),
      listFits: !(await patternShortfall(grant)),
      // A rule puts an error page in the page's place. The debugger stops a navigation and nothing else.
      tabIds: tabIds.filter((tabId) => !holdsNavigations(tabId)),
    })),
  );
}

/**
 * @param {Group[]} groups
 * @param {number[]} openTabIds
 */
async function apply(groups, openTabIds) {
  const { declarativeNetRequest: rules } = chrome;
  const wanted = rulesFor(groups, openTabIds);
  if (JSON.stringify(wanted) !== applied) {
    applied = "";
    await rules.updateSessionRules({
      removeRuleIds: (await rules.getSessionRules()).map(({ id }) => id),
      addRules: wanted.map(([type, priority, condition], at) => ({
        id: at + 1,
        priority,
        action: { type },
        condition: { ...condition, resourceTypes: ["main_frame"] },
      })),
    });
  }
  applied = JSON.stringify(wanted);
  appliedGroups = groups;
  knownSince = new Map(openTabIds.map((tabId) => [tabId, knownSince.get(tabId) ?? now()]));
}

/** @type {Platform["guardTabs"]} */
export async function guardTabs() {
  // The open tabs first: one that is adopted in between must not be taken for the person's.
  const openTabIds = guardedTabs().length ? (await chrome.tabs.query({})).map(({ id = -1 }) => id) : [];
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

/**
 * Whether our rules for new tabs may have stopped a navigation. An ad blocker's give the same error.
 * @param {number} tabId
 * @param {string} url
 * @param {string} initiator
 */
function mayHaveCaught(tabId, url, initiator) {
  const isNew = now() - (knownSince.get(tabId) ?? Infinity) < BLOCK_HEARD_WITHIN_MS;
  const groups = appliedGroups.filter(({ hosts }) => hosts.some((host) => isUnder(hostOf(initiator), host)));
  return isNew && (groups.length > 1 || groups.some(({ grant }) => !isAllowed(grant, url)));
}

/**
 * Sends a form that was stopped before it left, with its method and body. Only the debugger reloads such a page
 * without asking whether to send it "again".
 * @param {number} tabId
 */
async function sendForm(tabId) {
  // If it is stopped once more, that was not by our rules.
  knownSince.set(tabId, -Infinity);
  const isLoading = async () => (await chrome.tabs.get(tabId).catch(ignore))?.status === "loading";
  for (const end = now() + BLOCK_HEARD_WITHIN_MS; now() < end && (await isLoading());)
    await sleep(TAB_STATUS_CHECK_EVERY_MS);
  const isOurs = await chrome.debugger.attach({ tabId }, "1.3").then(() => true, ignore);
  await send(tabId, "Page.reload").catch(() => chrome.tabs.reload(tabId).catch(ignore));
  if (isOurs && !isAttached(tabId)) await chrome.debugger.detach({ tabId }).catch(ignore);
}

/** @param {chrome.webRequest.OnErrorOccurredDetails} details */
async function hearBlock({ tabId, url, method, initiator = "" }) {
  const wasCaught = mayHaveCaught(tabId, url, initiator);
  // Word of a pop-up's opener can come just after its first request.
  if (wasCaught && !holdings.has(tabId)) await sleep(OPENER_HEARD_WITHIN_MS);
  const isForbidden = isOffLimits(tabId, url);
  if (isForbidden && !releaseIfPersonSteers(tabId, initiator)) {
    recordBlocked(tabId, url, { method });
    return revertNavigation(tabId);
  }
  if (!isForbidden && !wasCaught) return;
  await updateGuard();
  // This has no initiator, so it is sent on once at most.
  if (method === "GET") await chrome.tabs.update(tabId, { url }).catch(ignore);
  else await sendForm(tabId);
}

/** @param {Promise<unknown>} ready The rules outlast the background, and their news wakes it. */
export function hearBlocks(ready) {
  chrome.webRequest.onErrorOccurred.addListener(
    (details) => void (details.error.includes("BLOCKED_BY_CLIENT") && ready.then(() => hearBlock(details))),
    { urls: WEB_URLS, types: ["main_frame"] },
  );
  chrome.tabs.onCreated.addListener(async ({ id = -1 }) => {
    if (!guardedTabs().length) return;
    // By then it is known whether an agent's tab opened it.
    await sleep(OPENER_KNOWN_WITHIN_MS);
    if (!holdings.has(id)) updateGuard();
  });
}
