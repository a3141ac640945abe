/** Tabs that the person lends, and tabs that agents' tabs open. */

import { ignore } from "./errors.js";
import { groupTab, ungroupTab } from "./groups.js";
import { updateGuard } from "./guard.js";
import { hold, holdings, release, saveHoldings } from "./ownership.js";
import { platform } from "./platform.js";
import { hostOf } from "./policy.js";
import { isAsking } from "./questions.js";
import { watches, watchOf } from "./watch.js";

/** @param {number} tabId */
export async function share(tabId) {
  const { url = "" } = await chrome.tabs.get(tabId);
  if (/^https?:/.test(url) && holdings.get(tabId)?.kind !== "opened") hold(tabId, "shared", null, url);
  await updateGuard();
}

/** @param {number} tabId */
export function takeBack(tabId) {
  if (holdings.get(tabId)?.kind === "opened") ungroupTab(tabId);
  release(tabId);
}

export async function closeAgentTabs() {
  const opened = [...holdings].filter(([, { kind }]) => kind === "opened").map(([tabId]) => tabId);
  await chrome.tabs.remove(opened);
}

/**
 * A tab that a held tab opens goes to the same agent.
 * @param {number} tabId
 * @param {number} openerId
 */
export function adopt(tabId, openerId) {
  const opener = holdings.get(openerId);
  const watch = watches.get(openerId);
  const actor = watch?.recentActor() ?? null;
  if (!opener || holdings.has(tabId)) return;
  const agent = opener.agent ?? actor;
  if (agent === null && opener.kind === "borrowed") return;
  hold(tabId, agent === null ? "shared" : "opened", agent, "about:blank");
  const opened = watchOf(tabId);
  opened.openerId = openerId;
  opened.navigation.phase = "requested";
  watch?.note(watch.opened, tabId);
  if (agent !== null) groupTab(tabId, agent);
  updateGuard();
  if (actor !== null) platform.engage(opened).catch(ignore);
}

/** @param {string} url */
function siteOf(url) {
  return hostOf(url).replace(/^www\./, "");
}

/**
 * Ends a share when the person takes the tab to another site, or it goes back to before the share.
 * @param {{tabId: number, url: string, transitionQualifiers?: string[]}} arrival
 */
export function reviewShare({ tabId, url, transitionQualifiers = [] }) {
  const holding = holdings.get(tabId);
  if (holding?.kind !== "shared") return;
  const isAgents = watches.get(tabId)?.navigation.byAgent === true;
  const isEarlier = transitionQualifiers.includes("forward_back") && !holding.trail.includes(url);
  const last = holding.trail[holding.trail.length - 1];
  const hasLeft = siteOf(url) !== siteOf(last) && last !== "about:blank";
  if (isEarlier || (hasLeft && !isAgents && !isAsking(tabId))) return release(tabId);
  holding.trail = [holding.trail[0], ...holding.trail.slice(1).slice(-200), url];
  saveHoldings();
}
