/** Answers dialogs through the debugger, and reports those that open while it is kept out of the tab. */

import { Failure } from "../../../shared/failure.js";
import { DIALOG_DISMISSED_WITHIN_MS, HIDDEN_DIALOG_DISMISSED_WITHIN_MS } from "../../../shared/timings.js";
import { dialogSource } from "../../access/origins.js";
import { ignore } from "../../base/errors.js";
import { now } from "../../base/waiting.js";
import { describeDialog } from "../../tab/dialogs.js";
import { tabStates } from "../../tab/registry.js";
import { isAttached, send, whyDetached } from "./session.js";

/** @import { KeptAnswer, PageDialog } from "../../../shared/notices.js" */
/** @import { Platform } from "../../base/platform.js" */
/** @import { TabState } from "../../tab/state.js" */

/**
 * @type {WeakMap<TabState, {raised: PageDialog, frameId: number, shown?: ReturnType<typeof setTimeout>}>}
 *   The last dialog that the debugger did not see.
 */
const unseen = new WeakMap();

/**
 * @type {WeakMap<TabState, {raised: PageDialog, sender: chrome.runtime.MessageSender, cancelledAt?: number}>}
 *   The last dialog that the debugger saw, unless an agent has answered it.
 */
const seen = new WeakMap();

/**
 * With no debugger, Chromium shows a dialog only in the tab in front. Elsewhere it dismisses it at once.
 * @param {TabState} state
 * @param {PageDialog} raised
 * @param {chrome.runtime.MessageSender} sender
 */
function hearOpening(state, raised, sender) {
  const ms = sender.tab?.active ? DIALOG_DISMISSED_WITHIN_MS : HIDDEN_DIALOG_DISMISSED_WITHIN_MS;
  const shown = setTimeout(() => {
    // In a tab behind, the news of its dismissal may still come.
    if (sender.tab?.active) unseen.delete(state);
    state.dialogs.set(describeDialog(raised, dialogSource(state.tabId, sender)));
  }, ms);
  unseen.set(state, { raised, frameId: sender.frameId ?? 0, shown });
}

/**
 * @param {TabState} state
 * @param {chrome.runtime.MessageSender} sender
 */
function hearClosing(state, sender) {
  const last = unseen.get(state);
  if (!last?.shown) return state.dialogs.set(null);
  clearTimeout(last.shown);
  delete last.shown;
  const dialog = describeDialog(last.raised, dialogSource(state.tabId, sender));
  state.dialogs.dismiss(dialog, whyDetached(state.tabId));
}

export function hearDialogs() {
  chrome.runtime.onMessage.addListener(({ notice, dialog }, sender) => {
    const state = notice === "real-dialog" ? tabStates.get(sender.tab?.id ?? -1) : undefined;
    if (!state) return;
    if (isAttached(state.tabId)) {
      if (dialog) seen.set(state, { raised: dialog, sender });
    } else if (dialog) hearOpening(state, dialog, sender);
    else hearClosing(state, sender);
  });
  // Chromium cancels an open dialog just before it throws the debugger out.
  chrome.debugger.onEvent.addListener(({ tabId = -1 }, method, /** @type {any} */ params) => {
    const state = tabStates.get(tabId);
    const last = state && seen.get(state);
    if (last && method === "Page.javascriptDialogClosed" && !params.result) last.cancelledAt = now();
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }) => {
    const state = tabStates.get(tabId);
    const last = state && seen.get(state);
    if (!state || !last?.cancelledAt || now() - last.cancelledAt > DIALOG_DISMISSED_WITHIN_MS) return;
    hearOpening(state, last.raised, last.sender);
    hearClosing(state, last.sender);
  });
}

/**
 * @param {TabState} state
 * @param {{accept: boolean, text?: string}} answer
 */
async function keepAnswer(state, answer) {
  const last = unseen.get(state);
  if (!last) return false;
  unseen.delete(state);
  state.dialogs.takeDismissed();
  /** @type {KeptAnswer} */
  const keptAnswer = { ...last.raised, ...answer };
  const sending = chrome.tabs.sendMessage(state.tabId, { keptAnswer }, { frameId: last.frameId });
  return (await sending.then(() => true, ignore)) === true;
}

/** @type {Platform["answerDialog"]} */
export async function answerDialog(tabId, { accept, text }) {
  const state = tabStates.get(tabId);
  if (state && !state.dialogs.open) {
    if (!(await keepAnswer(state, { accept, text }))) return;
    throw new Failure(
      "page_action_failed",
      "The browser had dismissed the dialog already, so nothing has happened yet.",
      "Repeat the action: if the page asks the same again, it gets this answer.",
    );
  }
  const dialog = state?.dialogs.open;
  if (state) seen.delete(state);
  await send(tabId, "Page.handleJavaScriptDialog", { accept, promptText: text }).catch(() => {
    if (state?.dialogs.open !== dialog) return;
    throw new Failure(
      "unsupported",
      `Only a debugger that saw the dialog open can answer it. ${whyDetached(tabId)}`,
      "Ask the person to answer it, with browser_ask_user, or close the tab.",
    );
  });
}
