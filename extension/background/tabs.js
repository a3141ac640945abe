/** Opens tabs and finds the one that a call means. */

import { pageString } from "./bytes.js";
import { Failure, ignore } from "./errors.js";
import { groupTab } from "./groups.js";
import { updateGuard } from "./guard.js";
import { currentTabOf, hold, mayUse, notOwned, presentId } from "./ownership.js";
import { tabOfRef } from "./page/refs.js";
import { allowsForeignTabs, isAllowed } from "./policy.js";
import { stateChanged } from "./signal.js";
import { watchOf } from "./watch.js";

export const hostAccess = { granted: true };

/** The window that the person is looking at, if it is the browser's. */
export const focus = { windowId: -1 };

export async function followFocus() {
  chrome.windows.onFocusChanged.addListener((windowId) => (focus.windowId = windowId));
  const last = await chrome.windows.getLastFocused().catch(ignore);
  if (last?.focused) focus.windowId = last.id ?? -1;
}

export async function checkHostAccess() {
  hostAccess.granted = await chrome.permissions.contains({ origins: ["<all_urls>"] });
  stateChanged();
}

export function noHostAccess() {
  const hint = "Ask the person to open the bbridge popup and allow access to websites.";
  return new Failure(
    "page_not_injectable",
    "The extension lacks the host permission to work on websites.",
    hint,
  );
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

/**
 * The id of the tab that the arguments mean, if the agent may use it; null if they name none and it has none.
 * @param {string} agent
 * @param {{tabId?: number, ref?: string, cursor?: string}} args
 * @param {{orActive: boolean}} options
 */
export async function chooseTab(agent, args, { orActive }) {
  const named = args.tabId ?? tabOfRef(args.ref) ?? tabOfRef(args.cursor);
  const tabId = named === null ? currentTabOf(agent) : presentId(named);
  if (tabId === null) {
    if (!orActive || !allowsForeignTabs()) return null;
    const [active] = await chrome.tabs.query({ active: true, lastFocusedWindow: true, windowType: "normal" });
    return (active ?? (await chrome.tabs.query({ active: true, windowType: "normal" }))[0])?.id ?? null;
  }
  if (mayUse(agent, tabId)) return tabId;
  await existingTab(tabId);
  throw notOwned("That tab is not yours.");
}

/**
 * A blank tab in the background, owned and guarded before it goes anywhere.
 * @param {string} agent
 */
export async function openBlankTab(agent) {
  const created = await chrome.tabs.create({ url: "about:blank", active: false }).catch(async () => {
    // The browser can run with no window at all.
    return (await chrome.windows.create({ url: "about:blank", focused: false }))?.tabs?.[0];
  });
  const tabId = /** @type {number} */ (created?.id);
  hold(tabId, "opened", agent, "about:blank");
  watchOf(tabId).isNewborn = true;
  groupTab(tabId, agent);
  await updateGuard();
  return tabId;
}

/** @param {number} tabId */
export async function bringForward(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}

/**
 * A tab as agents see it. A page that they may not read gives away neither title nor address.
 * @param {chrome.tabs.Tab} tab
 */
export function describeTab({ id, windowId, title = "", url, pendingUrl, active }) {
  const address = url || pendingUrl || "about:blank";
  if (!isAllowed(address)) return { id, windowId, title: "", url: "", active, restricted: true };
  return { id, windowId, title: pageString(title, 200), url: pageString(address, 2000), active };
}
