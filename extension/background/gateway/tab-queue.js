/** Gives each action its turn in its tab, and the tab ready for it. */

import { Failure } from "../../shared/failure.js";
import { CANCELLED_CALL_ENDS_WITHIN_MS, LONGEST_LOADING_MS } from "../../shared/timings.js";
import { updateGuard } from "../access/guard.js";
import { requireHostAccess } from "../access/host-access.js";
import { actUnder, hold, holdings, noteReader, presentId } from "../access/ownership.js";
import { pointingIn } from "../access/pointings.js";
import { hostOf, ruleFor } from "../access/sites.js";
import { usableTab } from "../access/tabs.js";
import { DialogOpen, ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { existingTab } from "../base/tabs.js";
import { unlessAborted, within } from "../base/waiting.js";
import { TabGone } from "../page/call-frame.js";
import { track } from "../tab/registry.js";
import { checkedResult } from "./result-check.js";

/** @import { Action } from "../action/action.js" */
/** @import { TabState } from "../tab/state.js" */

/** @type {Map<number, Promise<unknown>>} The last action in each tab's queue. */
const queues = new Map();

/** @param {Action} action */
function useBy({ tool: { needs, navigates } }) {
  return needs === "tab" || navigates ? "handle" : "page";
}

/**
 * Actions in one tab run in order. One that is aborted while it waits never starts.
 * @template {object} T
 * @param {Action} action
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export function inTurn(action, work) {
  const { tabId, signal, caller } = action;
  const isQueued = action.tool.needs !== "tab";
  const before = (isQueued && queues.get(tabId)) || Promise.resolve();
  let isAtWork = false;
  const working = before.then(async () => {
    await prepare(action);
    isAtWork = true;
    return checkedResult(action, useBy(action), work());
  });
  // A page can close its own tab on a click, so the tool says what that means.
  const result = unlessAborted(working, signal).catch((error) =>
    isAtWork && error instanceof TabGone ? unlessAborted(working, caller.signal) : Promise.reject(error),
  );
  if (!isQueued) return result;
  // Work that was given up still has to clean up, and that must not land in the next action.
  const ended = result.catch(() => within(working.catch(ignore), CANCELLED_CALL_ENDS_WITHIN_MS, null));
  /** @type {Promise<unknown>} */
  const last = Promise.all([before, ended]).then(() => queues.get(tabId) === last && queues.delete(tabId));
  queues.set(tabId, last);
  return result;
}

/** @param {Action} action */
async function prepare(action) {
  const { drives, tool } = action;
  action.bindTo(presentId(action.tabId));
  const { tabId } = action;
  const usable = () => action.whenApproved(() => usableTab(action.caller.grant, tabId, useBy(action)));
  let { tab, address, isOpen } = await usable();
  if (isOpen) action.site ||= hostOf(address);
  // To leave or close a page is an action only where the person may have work in it.
  const touchesPage =
    useBy(action) === "page" || (holdings.get(tabId)?.kind !== "opened" && (tool.navigates || tool.closes));
  if (drives && touchesPage && isOpen && ruleFor(action.grant, address) !== "allow") {
    // The tab is not taken up until the person has agreed.
    if (!holdings.has(tabId)) noteReader(tabId, action.caller.grant);
    await enter(action, tab, true);
    await action.permit({ address });
    ({ tab, address, isOpen } = await usable());
  }
  const { grant } = action.caller;
  action.signal.throwIfAborted();
  // Its input would land on the overlay, where it could pass for theirs.
  if (drives && tool.needs !== "dialog" && pointingIn(tabId))
    throw new Failure(
      "busy",
      "The person is pointing at something in this tab, so it can only be read.",
      "Wait for them with browser_ask_user and pick: true.",
    );
  if (!drives) {
    if (!holdings.has(tabId)) noteReader(tabId, grant);
  } else if (!holdings.has(tabId)) {
    hold(tabId, "borrowed", grant, isOpen ? tab.url || "about:blank" : "about:blank");
    await updateGuard();
  } else if (actUnder(tabId, grant)) {
    await updateGuard();
  }
  await enter(action, tab, !drives || tool.onlyReads?.(action.step.args) === true);
  if (useBy(action) === "page") action.noteRead(address, 0);
}

/**
 * @param {Action} action
 * @param {chrome.tabs.Tab} tab
 * @param {boolean} isQuiet The page is not told that it is being looked at.
 */
async function enter(action, tab, isQuiet) {
  const { tabId, signal } = action;
  const { needs = "page", navigates } = action.tool;
  signal.throwIfAborted();
  const state = track(tabId);
  action.enter(state, tab);
  if (needs === "tab") return;
  requireHostAccess();
  if (state.dialogs.open && needs === "page") throw new DialogOpen(state.dialogs.open);
  // The person's own tab is left alone between tasks.
  state.noteCall(() => {
    if (holdings.get(tabId)?.kind !== "opened" && !state.dialogs.open) platform.detach(tabId).catch(ignore);
  });
  await platform.attach(tabId, tab, { isQuiet });
  if (tab.frozen && !navigates) await platform.thaw(tabId);
  // The person may have woken it, or this action is about to.
  if (state.navigation.loss === "discarded") state.navigation.clearLoss();
  if (tab.discarded) action.tab = await wake(state, tab.url || "about:blank");
  signal.throwIfAborted();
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
