/** The browser's tabs and windows, whoever they belong to. */

import { Failure } from "../../shared/failure.js";
import { ignore } from "./errors.js";

let focusedWindowId = -1;

export async function followFocus() {
  chrome.windows.onFocusChanged.addListener((windowId) => (focusedWindowId = windowId));
  const last = await chrome.windows.getLastFocused().catch(ignore);
  if (last?.focused) focusedWindowId = last.id ?? -1;
}

/**
 * Whether it is the tab that the person is looking at.
 * @param {chrome.tabs.Tab} tab
 */
export function isInView({ active, windowId }) {
  return active && windowId === focusedWindowId;
}

/** @param {number} tabId */
export async function existingTab(tabId) {
  const tab = await Promise.resolve()
    .then(() => chrome.tabs.get(tabId))
    .catch(ignore);
  if (!tab)
    throw new Failure("tab_not_found", `There is no tab ${tabId}.`, "browser_tab_list shows your tabs.");
  return tab;
}

/** @param {number} tabId */
export async function bringForward(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/**
 * A browser quits with its last window, so that one gets a new tab first.
 * @param {number[]} tabIds
 */
export async function closeTabs(tabIds) {
  const open = await chrome.tabs.query({ windowType: "normal" });
  if (open.length && open.every(({ id = -1 }) => tabIds.includes(id)))
    await chrome.tabs.create({ windowId: open[0].windowId, active: false });
  await chrome.tabs.remove(tabIds);
}
