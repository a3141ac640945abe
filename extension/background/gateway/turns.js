/** Gives each call its turn in a tab, and the tab ready for it. */

import { CANCELLED_CALL_ENDS_WITHIN_MS, LONGEST_LOADING_MS } from "../../shared/timings.js";
import { updateGuard } from "../access/guard.js";
import { requireHostAccess } from "../access/host-access.js";
import { actUnder, hold, holdings, noteReader } from "../access/ownership.js";
import { requireMayAct } from "../access/site-rules.js";
import { hostOf } from "../access/sites.js";
import { usableTab } from "../access/tabs.js";
import { DialogOpen, ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { existingTab } from "../base/tabs.js";
import { unlessAborted, within } from "../base/waiting.js";
import { Action } from "../action/action.js";
import { track } from "../tab/registry.js";
import { checkedResult } from "./result-check.js";

/** @import { Caller } from "../action/action.js" */
/** @import { TabState } from "../tab/state.js" */
/** @import { Tool } from "../tools/index.js" */

/** @typedef {Pick<Tool, "tier" | "needs" | "navigates" | "closes">} Needs */

/** @type {Map<number, Promise<unknown>>} The last call in each tab's queue. */
const queues = new Map();

/** @param {Needs} tool */
function useBy({ needs, navigates }) {
  return needs === "tab" || navigates ? "handle" : "page";
}

/**
 * Calls on one tab run in order. One that is given up while it waits never starts.
 * @template {object} T
 * @param {Caller} caller
 * @param {number} tabId
 * @param {Needs} tool
 * @param {(action: Action) => Promise<T>} work
 */
export function inTab(caller, tabId, tool, work) {
  const before = queues.get(tabId) ?? Promise.resolve();
  const start = async () => {
    const action = await prepare(caller, tabId, tool);
    return checkedResult(action, useBy(tool), work(action));
  };
  if (tool.needs === "tab") return unlessAborted(start(), caller.signal);
  const working = before.then(start);
  const result = unlessAborted(working, caller.signal);
  // Work that was given up still has to clean up, and that must not land in the next call.
  const ended = result.catch(() => within(working.catch(ignore), CANCELLED_CALL_ENDS_WITHIN_MS, null));
  /** @type {Promise<unknown>} */
  const last = Promise.all([before, ended]).then(() => queues.get(tabId) === last && queues.delete(tabId));
  queues.set(tabId, last);
  return result;
}

/**
 * @param {Caller} caller
 * @param {number} tabId
 * @param {Needs} tool
 */
async function prepare(caller, tabId, tool) {
  const { tier, needs = "page", navigates } = tool;
  caller.signal.throwIfAborted();
  const { grant } = caller;
  const usable = await usableTab(grant, tabId, useBy(tool));
  let { tab } = usable;
  const url = tab.url || "about:blank";
  const { isOpen, address } = usable;
  if (!navigates || !caller.site) caller.site = isOpen ? hostOf(address) : "";
  // To leave or close a page is an action only where the person may have work in it.
  const isAction =
    useBy(tool) === "page" || (holdings.get(tabId)?.kind !== "opened" && (navigates || tool.closes));
  if (tier !== "read-only" && isAction) requireMayAct(caller, address);
  if (tier === "read-only") {
    if (!holdings.has(tabId)) noteReader(tabId, grant);
  } else if (!holdings.has(tabId)) {
    hold(tabId, "borrowed", grant, isOpen ? url : "about:blank");
    await updateGuard();
  } else if (actUnder(tabId, grant)) {
    await updateGuard();
  }
  const state = track(tabId);
  if (needs !== "tab") {
    requireHostAccess();
    if (state.dialogs.open && needs === "page") throw new DialogOpen(state.dialogs.open);
    await platform.engage(tabId, tab, { isQuiet: tier === "read-only" });
    if (tab.frozen && !navigates) await platform.thaw(tabId);
    // The person may have woken it, or this call is about to.
    if (state.navigation.loss === "discarded") state.navigation.leaveLoss();
    if (tab.discarded) tab = await wake(state, url);
  }
  caller.signal.throwIfAborted();
  caller.signal.addEventListener("abort", () => state.timeline.changed());
  return Object.assign(new Action(caller, state, tab), { drives: tier !== "read-only" });
}

/**
 * @param {TabState} state
 * @param {string} url
 */
async function wake(state, url) {
  const { navigation } = state;
  const mark = state.mark();
  const isOver = () => navigation.committedSince(mark) || (navigation.startedSince(mark) && navigation.error);
  navigation.setWaking(url !== "about:blank");
  try {
    await platform.wake(state.tabId, url);
    await state.until(
      () => state.dialogs.open || (isOver() && navigation.phase === "loaded"),
      LONGEST_LOADING_MS,
    );
  } finally {
    navigation.setWaking(false);
  }
  return existingTab(state.tabId);
}
