import { Failure } from "../../shared/failure.js";
import { LEAVE_PROMPT_WITHIN_MS, TAB_CLOSES_WITHIN_MS } from "../../shared/timings.js";
import { makeCurrent, noteOwnClose } from "../access/current-tabs.js";
import { decide } from "../access/decide.js";
import { addressOf } from "../access/origins.js";
import { groupTab, ungroupTab } from "../access/groups.js";
import { holdings, mayUse } from "../access/ownership.js";
import { describeTab } from "../access/tabs.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { bringForward, existingTab } from "../base/tabs.js";

/** @import { Action, Caller } from "../action/action.js" */

/** @param {Caller} caller */
export async function listTabs({ grant }) {
  const all = await chrome.tabs.query({});
  await Promise.all(all.map((tab) => mayUse(grant, tab.id ?? -1) && addressOf(grant, tab)));
  const tabs = all
    .filter(({ id = -1, url = "" }) => !decide(grant, holdings.get(id), url, "list"))
    .map((tab) => describeTab(grant, tab));
  return { tabs, hiddenNonOwned: all.length - tabs.length };
}

/** @param {Action} action */
export async function closeTab({ grant, tabId, state }) {
  const dialog = state.dialogs.open;
  if (dialog) await platform.answerDialog(tabId, { accept: dialog.type === "beforeunload" }).catch(ignore);
  if (holdings.get(tabId)?.kind === "opened") await ungroupTab(tabId);
  const removing = chrome.tabs.remove(tabId);
  // A page may ask before it is left; the agent has already decided.
  state
    .until(() => state.dialogs.open, LEAVE_PROMPT_WITHIN_MS)
    .then(() => state.dialogs.open && platform.answerDialog(tabId, { accept: true }))
    .catch(ignore);
  const isClosed = await Promise.race([
    removing.then(() => true),
    state.until(() => false, TAB_CLOSES_WITHIN_MS),
  ]);
  if (isClosed) {
    noteOwnClose(grant, tabId);
    return { closed: true };
  }
  groupTab(tabId);
  throw new Failure(
    "page_action_failed",
    "The page keeps the tab from closing.",
    "Ask the person to close it.",
  );
}

/** @param {Action} action */
export async function selectTab({ grant, tabId }) {
  await bringForward(tabId);
  makeCurrent(grant, tabId);
  return { tab: describeTab(grant, await existingTab(tabId)) };
}
