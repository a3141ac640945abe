/** Which tabs agents have. Kept in session storage, so it outlives the link and the background itself. */

import { Failure } from "./errors.js";
import { allowsForeignTabs } from "./policy.js";
import { stateChanged } from "./signal.js";

/**
 * @typedef {object} Holding
 * @property {"opened" | "shared" | "borrowed"} kind Borrowed: a foreign tab that an agent has acted on.
 * @property {string | null} agent Null unless an agent opened it.
 * @property {number} since
 * @property {[agent: string, at: number][]} chosen When each agent last made it its current tab.
 * @property {string} lastAllowed The last page that it was allowed to be on.
 * @property {string[]} trail For a shared tab, the pages since it was shared.
 * @property {number[]} [formerIds] Chromium gives a tab a new id when it discards it.
 */

/** @type {Map<number, Holding>} */
export const holdings = new Map();
/** @type {Set<(tabId: number, holding: Holding) => void>} */
const releaseListeners = new Set();

/** @type {[tabId: number, formerId: number][]} News that woke the background, before the holdings were loaded. */
export const replaced = [];

export function saveHoldings() {
  stateChanged();
  return chrome.storage.session.set({ holdings: [...holdings] });
}

/**
 * Tabs belong to a token: another pairing inherits none.
 * @param {string} token
 */
export async function loadHoldings(token) {
  const stored = await chrome.storage.session.get(["holdings", "holder"]);
  for (const [tabId, holding] of /** @type {[number, Holding][]} */ (stored.holdings ?? []))
    holdings.set(tabId, holding);
  const open = new Set((await chrome.tabs.query({})).map((tab) => tab.id));
  for (const [tabId, formerId] of replaced) renumber(tabId, formerId);
  for (const tabId of [...holdings.keys()]) if (stored.holder !== token || !open.has(tabId)) release(tabId);
  await chrome.storage.session.set({ holder: token });
}

/** @param {string} token */
export function changeHolder(token) {
  for (const tabId of [...holdings.keys()]) release(tabId);
  chrome.storage.session.set({ holder: token });
}

/**
 * @param {number} tabId
 * @param {Holding["kind"]} kind
 * @param {string | null} agent
 * @param {string} url
 */
export function hold(tabId, kind, agent, url) {
  holdings.set(tabId, { kind, agent, since: Date.now(), chosen: [], lastAllowed: url, trail: [url] });
  saveHoldings();
}

/**
 * @param {number} tabId
 * @param {number} formerId
 */
export function renumber(tabId, formerId) {
  const holding = holdings.get(formerId);
  if (!holding) return;
  holdings.delete(formerId);
  holdings.set(tabId, { ...holding, formerIds: [...(holding.formerIds ?? []).slice(-50), formerId] });
  saveHoldings();
}

/** @param {number} tabId An id that an agent was given, perhaps before the tab was discarded. */
export function presentId(tabId) {
  for (const [id, { formerIds }] of holdings) if (formerIds?.includes(tabId)) return id;
  return tabId;
}

/** @param {number} tabId */
export function release(tabId) {
  const holding = holdings.get(tabId);
  if (!holding) return;
  holdings.delete(tabId);
  for (const listener of releaseListeners) listener(tabId, holding);
  saveHoldings();
}

/** @param {(tabId: number, holding: Holding) => void} listener */
export function onRelease(listener) {
  releaseListeners.add(listener);
}

/**
 * @param {string} agent
 * @param {number} tabId
 */
export function owns(agent, tabId) {
  const holding = holdings.get(tabId);
  return holding?.kind === "shared" || (holding?.kind === "opened" && holding.agent === agent);
}

/**
 * @param {string} agent
 * @param {number} tabId
 */
export function mayUse(agent, tabId) {
  return owns(agent, tabId) || allowsForeignTabs();
}

/** @param {string} message */
export function notOwned(message) {
  const hint =
    "Open a tab with browser_navigate or browser_tab_open, or ask the person to share one from the bbridge popup.";
  return new Failure("tab_not_owned", message, hint);
}

let lastChoice = 0;

/**
 * @param {string} agent
 * @param {number} tabId
 */
export function makeCurrent(agent, tabId) {
  const holding = holdings.get(tabId);
  if (!holding || (currentTabOf(agent) === tabId && holding.chosen.some(([name]) => name === agent))) return;
  lastChoice = Math.max(Date.now(), lastChoice + 1);
  holding.chosen = [...holding.chosen.filter(([name]) => name !== agent).slice(-50), [agent, lastChoice]];
  saveHoldings();
}

/**
 * The tab that the agent last opened, selected, navigated or was given.
 * @param {string} agent
 */
export function currentTabOf(agent) {
  let current = null;
  let latest = 0;
  for (const [tabId, { kind, since, chosen }] of holdings) {
    const at = chosen.find(([name]) => name === agent)?.[1] ?? (kind === "shared" ? since : 0);
    if (at > latest && mayUse(agent, tabId)) [current, latest] = [tabId, at];
  }
  return current;
}
