/** Gathers an agent's tabs in a group that bears its name, and clears such groups away. */

import { FIRST_PAIRING } from "../../shared/settings.js";
import { ignore } from "../base/errors.js";
import { closeTabs } from "../base/tabs.js";
import { isMarked, mark } from "./group-marks.js";
import { holdings } from "./ownership.js";
import { pairingName } from "./pairing-names.js";

/** @import { Grant } from "./grant.js" */

/** @type {`${chrome.tabGroups.Color}`[]} */
const COLOURS = ["green", "blue", "purple", "cyan", "orange", "pink"];
/** @type {Promise<unknown>} */
let lastGrouping = Promise.resolve();

/** @param {Grant} grant Agents of two gateways may have one name, and must not look alike. */
function titleFor({ agent, pairing }) {
  return pairing === FIRST_PAIRING.id ? String(agent) : `${agent} · ${pairingName(pairing)}`;
}

/** @param {string} title */
function colourFor(title) {
  return COLOURS[[...title].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS.length];
}

/** Notes the pages of agents' tabs, by which `leftoverTabs` knows them after a restart. */
export function markAgentTabs() {
  for (const { kind, grant, lastAllowed } of holdings.values())
    if (kind === "opened") mark(titleFor(grant), lastAllowed);
}

/**
 * Agents' tabs that the browser has restored, or that outlived an update of the extension. No agent has them.
 * @param {chrome.tabs.Tab[]} tabs
 * @returns {Promise<Map<number, string>>} The title of each one's group.
 */
export async function leftoverTabs(tabs) {
  const found = new Map();
  const unheld = tabs.filter(({ id = -1, groupId }) => groupId >= 0 && !holdings.has(id));
  const groups = unheld.length ? await chrome.tabGroups.query({}) : [];
  for (const { id, groupId, url, pendingUrl } of unheld) {
    const { title = "", color } = groups.find((group) => group.id === groupId) ?? {};
    if (color === colourFor(title) && isMarked(title, url || pendingUrl || "")) found.set(id, title);
  }
  return found;
}

/**
 * @param {number} tabId
 * @param {Grant} grant
 */
async function joinGroup(tabId, grant) {
  const title = titleFor(grant);
  const { windowId } = await chrome.tabs.get(tabId);
  const [tabs, groups] = await Promise.all([
    chrome.tabs.query({ windowId }),
    chrome.tabGroups.query({ windowId }),
  ]);
  const leftovers = await leftoverTabs(tabs);
  /** @param {chrome.tabs.Tab} tab */
  const isAlike = ({ id = -1 }) => {
    const other = holdings.get(id)?.grant;
    return other ? titleFor(other) === title : leftovers.has(id);
  };
  const own = groups.find(
    (group) => group.title === title && tabs.some((tab) => tab.groupId === group.id && isAlike(tab)),
  );
  const groupId = await chrome.tabs.group(
    own ? { tabIds: tabId, groupId: own.id } : { tabIds: tabId, createProperties: { windowId } },
  );
  if (!own) await chrome.tabGroups.update(groupId, { title, color: colourFor(title) });
}

/**
 * One at a time, or two tabs opened together would make two groups.
 * @param {number} tabId
 */
export function groupTab(tabId) {
  const grant = holdings.get(tabId)?.grant;
  if (grant?.agent) lastGrouping = lastGrouping.then(() => joinGroup(tabId, grant)).catch(ignore);
}

/**
 * Makes a change to the pairings' names, and gives their groups the new ones.
 * @param {() => void} rename
 */
export function retitleGroups(rename) {
  const opened = [...holdings].filter(([, { kind }]) => kind === "opened");
  const before = opened.map(([, { grant }]) => titleFor(grant));
  rename();
  for (const [at, [tabId, { grant }]] of opened.entries()) {
    const title = titleFor(grant);
    if (title === before[at]) continue;
    const retitle = async () => {
      const group = await chrome.tabGroups.get((await chrome.tabs.get(tabId)).groupId);
      if (group.title === before[at])
        await chrome.tabGroups.update(group.id, { title, color: colourFor(title) });
    };
    lastGrouping = lastGrouping.then(retitle).catch(ignore);
  }
}

/**
 * Do this before closing a tab too: browsers save a group that is closed, as in Chromium's bookmarks bar.
 * @param {number} tabId
 */
export function ungroupTab(tabId) {
  return (lastGrouping = lastGrouping.then(() => chrome.tabs.ungroup(tabId)).catch(ignore));
}

/**
 * A tab that the person has put among an agent's stays open, and only leaves the group.
 * @returns {Promise<string[]>} The pages that were closed.
 */
export async function closeAgentTabs() {
  const tabs = await chrome.tabs.query({});
  const leftovers = await leftoverTabs(tabs);
  const closing = tabs.filter(({ id = -1 }) => leftovers.has(id) || holdings.get(id)?.kind === "opened");
  const titles = new Set(leftovers.values());
  for (const { grant } of holdings.values()) if (grant.agent) titles.add(titleFor(grant));
  const ours = (await chrome.tabGroups.query({})).filter(
    ({ id, title = "" }) => titles.has(title) && closing.some(({ groupId }) => groupId === id),
  );
  const grouped = tabs.filter(({ groupId }) => ours.some(({ id }) => id === groupId));
  await Promise.all(grouped.map(({ id = -1 }) => ungroupTab(id)));
  await closeTabs(closing.map(({ id = -1 }) => id));
  return closing.flatMap(({ url = "" }) => (url.startsWith("http") ? [url] : []));
}
