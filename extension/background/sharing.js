/** Tabs that the person lends, and tabs that agents' tabs open. */

import { ignore } from "./errors.js";
import { groupTab } from "./groups.js";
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
  // What the person opens from a shared tab is shared only while it is on the same site.
  if (agent === null) Object.assign(holdings.get(tabId) ?? {}, { trail: opener.trail.slice(-1) });
  const opened = watchOf(tabId);
  opened.openerId = openerId;
  opened.navigation.phase = "requested";
  watch?.note(watch.opened, tabId);
  if (agent !== null) groupTab(tabId, agent);
  updateGuard();
  if (!watch || actor === null) return;
  platform.engage(opened).catch(ignore);
  giveFocusBack(tabId, watch).catch(ignore);
}

/**
 * The browser brings a tab that real input opens to the front, whoever gave the input.
 * @param {number} tabId
 * @param {import("./watch.js").Watch} opener
 */
async function giveFocusBack(tabId, opener) {
  const [[front], opened] = await Promise.all([opener.inFront, chrome.tabs.get(tabId)]);
  if (front?.id === undefined || !opened.active) return;
  if (opened.windowId === front.windowId) await chrome.tabs.update(front.id, { active: true });
  else await chrome.windows.update(front.windowId, { focused: true });
}

/** @param {string} url */
function siteOf(url) {
  return hostOf(url).replace(/^www\./, "");
}

/**
 * Ends a share when the person takes the tab to another site, or it goes back to before the share.
 * @param {{tabId: number, url: string, transitionType?: string, transitionQualifiers?: string[]}} arrival
 */
export function reviewShare({ tabId, url, transitionType = "link", transitionQualifiers = [] }) {
  const holding = holdings.get(tabId);
  if (holding?.kind !== "shared") return;
  const isTraversal = transitionQualifiers.includes("forward_back");
  // The address bar is the person's, even in the moment after an agent's action.
  const isTyped = !isTraversal && /typed|bookmark|generated|keyword/.test(transitionType);
  const isAgents = !isTyped && watches.get(tabId)?.navigation.byAgent === true;
  const isEarlier = isTraversal && !holding.trail.includes(url);
  const last = holding.trail[holding.trail.length - 1];
  const hasLeft = siteOf(url) !== siteOf(last);
  if (isEarlier || (hasLeft && !isAgents && !isAsking(tabId))) return release(tabId);
  holding.trail = [holding.trail[0], ...holding.trail.slice(1).slice(-200), url];
  saveHoldings();
}
