/** Stops forbidden navigations with the browser's own rules, which work with no debugger and in new tabs. */

import { ignore } from "../errors.js";
import { isGuarded, recordBlocked, releaseIfPersonSteers, turnBack, updateGuard } from "../guard.js";
import { holdings } from "../ownership.js";
import { hasAllowlist, hostOf, isAllowed, policy, restrictsUrls } from "../policy.js";
import { sleep } from "../waiting.js";
import { watches } from "../watch.js";
import { isAttached } from "./session.js";

/** @typedef {chrome.declarativeNetRequest.RuleCondition} Condition */

const TOO_LARGE =
  "A pattern is too large for the browser's rules, so a forbidden page may load before the tab is turned back.";
let applied = "";

/** @param {string} site */
function sitePattern(site) {
  const host = site.replace(/^\*\./, "").replace(/[.[\]]/g, "\\$&");
  return `^https?://${site.startsWith("*.") ? "([^/@]+\\.)?" : ""}${host}\\.?(:\\d+)?/`;
}

/**
 * A rule puts an error page in the page's place. One that leaves each time it loads can only be kept
 * by the debugger, which stops a navigation and nothing else.
 * @param {number} tabId
 */
function isLeftToDebugger(tabId) {
  const holding = holdings.get(tabId);
  const refuge = watches.get(tabId)?.refuge;
  return (
    holding?.kind === "opened" &&
    refuge?.leavesAgain &&
    refuge.url === holding.lastAllowed &&
    isAttached(tabId)
  );
}

/** @param {number[]} tabIds */
async function scopesFor(tabIds) {
  const tabs = await chrome.tabs.query({});
  const frames = await Promise.all(
    tabIds.map((tabId) => chrome.webNavigation.getAllFrames({ tabId }).catch(ignore)),
  );
  const hosts = [
    ...new Set(
      frames.flatMap((each) => each ?? []).map(({ url }) => (/^https?:/.test(url) ? hostOf(url) : "")),
    ),
  ].filter(Boolean);
  const ruled = tabIds.filter((id) => !isLeftToDebugger(id));
  const others = [-1, ...tabs.map(({ id = -1 }) => id).filter((id) => !ruled.includes(id))];
  // A new tab's first request leaves before its id can be added, so new tabs are caught by where they come from.
  return [
    ...(ruled.length ? [{ tabIds: ruled }] : []),
    ...(hosts.length ? [{ initiatorDomains: hosts, excludedTabIds: [...new Set(others)] }] : []),
  ];
}

/** @type {import("../platform.js").Platform["guardTabs"]} */
export async function guardTabs(tabIds) {
  const { declarativeNetRequest: rules } = chrome;
  const patterns = [
    ...(policy.offer?.allowUrls ?? []),
    ...(policy.offer?.allowSites ?? []).filter((site) => !site.startsWith("*.")).map(sitePattern),
  ];
  const domains = (policy.offer?.allowSites ?? [])
    .filter((site) => site.startsWith("*."))
    .map((site) => site.slice(2));
  const support = await Promise.all(
    patterns.map((regex) => rules.isRegexSupported({ regex, isCaseSensitive: true })),
  );
  const fits = support.every(({ isSupported }) => isSupported);
  /** @type {["block" | "allow", number, Condition][]} */
  const wanted = [];
  const scopes = tabIds.length ? await scopesFor(tabIds) : [];
  if (scopes.length && hasAllowlist() && fits) {
    for (const scope of scopes)
      wanted.push(
        ["block", 1, { ...scope, urlFilter: "|http" }],
        ["block", 3, { ...scope, regexFilter: "^https?://[^/]*@" }],
      );
    for (const regexFilter of patterns)
      wanted.push(["allow", 2, { regexFilter, isUrlFilterCaseSensitive: true }]);
    if (domains.length) wanted.push(["allow", 2, { requestDomains: domains }]);
  }
  const { blockedSites } = policy.limits;
  if (blockedSites.length)
    for (const scope of scopes) wanted.push(["block", 3, { ...scope, requestDomains: blockedSites }]);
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
    applied = JSON.stringify(wanted);
    listenForBlocks(wanted.length > 0);
  }
  return fits ? null : TOO_LARGE;
}

/** @param {chrome.webRequest.OnErrorOccurredDetails} details */
async function hearBlock({ tabId, url, error, initiator }) {
  if (!/BLOCKED_BY_CLIENT/.test(error) || isAllowed(url)) return;
  // Word of a pop-up's opener can come just after its first request.
  if (!holdings.has(tabId)) await sleep(30);
  if (isGuarded(tabId) && !releaseIfPersonSteers(tabId, /^(https?:|null)/.test(initiator ?? ""))) {
    recordBlocked(tabId, url);
    return turnBack(tabId);
  }
  await updateGuard();
  await chrome.tabs.update(tabId, { url }).catch(ignore);
}

/** @param {boolean} isWanted */
function listenForBlocks(isWanted) {
  const event = chrome.webRequest.onErrorOccurred;
  if (!isWanted) event.removeListener(hearBlock);
  else if (!event.hasListener(hearBlock))
    event.addListener(hearBlock, { urls: ["http://*/*", "https://*/*"], types: ["main_frame"] });
}

export function hearBlocks() {
  chrome.tabs.onCreated.addListener(async ({ id = -1 }) => {
    if (!restrictsUrls() || !holdings.size) return;
    // By then it is known whether an agent's tab opened it.
    await sleep(100);
    if (!holdings.has(id)) updateGuard();
  });
}
