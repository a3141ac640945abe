/** Opens tabs for agents, and finds the one that a call means. */

import { existingTab } from "../base/tabs.js";
import { pageString } from "../base/text.js";
import { tabOfRef } from "../tab/generations.js";
import { track } from "../tab/registry.js";
import { currentTabOf, makeCurrent, requireCurrentTabKept } from "./current-tabs.js";
import { decide } from "./decide.js";
import { groupTab } from "./groups.js";
import { updateGuard } from "./guard.js";
import { addressOf, knownAddressOf } from "./origins.js";
import { grantIn, hold, holdings, presentId, updateHolding } from "./ownership.js";
import { isAllowed, isBlank, UNKNOWN } from "./sites.js";

/** @import { Use } from "./decide.js" */
/** @import { Grant } from "./grant.js" */

/** The tab in front of the person's last window. */
async function activeTabId() {
  const [active] = await chrome.tabs.query({ active: true, lastFocusedWindow: true, windowType: "normal" });
  return (active ?? (await chrome.tabs.query({ active: true, windowType: "normal" }))[0])?.id ?? null;
}

/**
 * The id of the tab that the arguments mean, if the agent may use it; null if they name none and it has none.
 * The loss of the current tab is thrown only once, so no caller may pass over an error.
 * @param {Grant} grant
 * @param {{tabId?: number, ref?: string, cursor?: string}} args
 * @param {{orActive: boolean, leaves?: boolean}} options `leaves`: the call would take the tab to another address,
 *   so a tab of the person's is used only if it is named.
 */
export async function chooseTab(grant, args, { orActive, leaves = false }) {
  const named = args.tabId ?? tabOfRef(args.ref) ?? tabOfRef(args.cursor);
  if (named === null) await requireCurrentTabKept(grant, orActive);
  const tabId = named === null ? currentTabOf(grant) : presentId(named);
  if (tabId === null) {
    const active = orActive && grant.foreignTabs ? await activeTabId() : null;
    if (active !== null) makeCurrent(grant, active, true);
    return active;
  }
  if (named === null && leaves && holdings.get(tabId)?.kind !== "opened") return null;
  const refusal = decide(grant, holdings.get(tabId), "", "list");
  // A shared tab that it has taken up stays its current one when the person shares another.
  if (named === null) makeCurrent(grant, tabId);
  if (!refusal) return tabId;
  await existingTab(tabId);
  throw refusal;
}

/**
 * A tab, with the address that it is judged by, if the grant covers that use of it.
 * @param {Grant} callers
 * @param {number} tabId
 * @param {Use} use
 */
export async function usableTab(callers, tabId, use) {
  const tab = await existingTab(tabId);
  const grant = grantIn(callers, tabId);
  const address = await addressOf(grant, tab);
  const refusal = decide(grant, holdings.get(tabId), address, use);
  if (refusal) throw refusal;
  const { kind, isWatched = false } = holdings.get(tabId) ?? {};
  if (kind === "opened" && isWatched !== tab.active) updateHolding(tabId, { isWatched: tab.active });
  return { tab, address, isOpen: isAllowed(grant, address) };
}

/**
 * A blank tab in the background, owned and guarded before it goes anywhere.
 * @param {Grant} grant
 */
export async function openBlankTab(grant) {
  const created = await chrome.tabs.create({ url: "about:blank", active: false }).catch(async () => {
    // The browser can run with no window at all.
    return (await chrome.windows.create({ url: "about:blank", focused: false }))?.tabs?.[0];
  });
  const tabId = /** @type {number} */ (created?.id);
  hold(tabId, "opened", grant, "about:blank");
  track(tabId).navigation.setNewTab(true);
  groupTab(tabId);
  await updateGuard();
  return tabId;
}

/**
 * A tab as an agent sees it. A page that it may not read gives away neither title nor address.
 * @param {Grant} callers
 * @param {chrome.tabs.Tab} tab
 */
export function describeTab(callers, tab) {
  const grant = grantIn(callers, tab.id);
  const { id = -1, windowId, title = "", url, pendingUrl, active } = tab;
  const shown = url || pendingUrl || "about:blank";
  const address = isBlank(shown) ? knownAddressOf(grant, tab) : shown;
  if (address === UNKNOWN) return { id, windowId, title: "", url: "about:blank", active };
  if (!isAllowed(grant, address)) return { id, windowId, title: "", url: "", active, restricted: true };
  return { id, windowId, title: pageString(title, 200), url: pageString(shown, 2000), active };
}
