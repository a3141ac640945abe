import { Failure } from "../../shared/failure.js";
import {
  FRAME_ANSWERS_WITHIN_MS,
  LEAVE_PROMPT_WITHIN_MS,
  TAB_CLOSES_WITHIN_MS,
} from "../../shared/timings.js";
import { makeCurrent, noteOwnClose } from "../access/current-tabs.js";
import { decide } from "../access/decide.js";
import { addressOf } from "../access/origins.js";
import { groupTab, ungroupTab } from "../access/groups.js";
import { holdings, mayUse } from "../access/ownership.js";
import { describeTab } from "../access/tabs.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { bringForward, closeTabs, existingTab } from "../base/tabs.js";
import { within } from "../base/waiting.js";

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

/** Runs in each frame: whether something has been entered there that closing would lose. */
function holdsDraft() {
  /** @type {(root: Document | ShadowRoot) => boolean} */
  const holds = (root) =>
    [...root.querySelectorAll("*")].some((element) => {
      if (element.shadowRoot && holds(element.shadowRoot)) return true;
      // Frameworks keep a field's default in step with its value, so any text may be a draft.
      if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
        return (
          element.matches(":read-write:not([type=search])") &&
          element.checkVisibility() &&
          /\S/.test(element.value)
        );
      return element.matches("[contenteditable]:read-write") && /\S/.test(element.textContent ?? "");
    });
  return holds(document);
}

/** @param {string} cause */
function leftToPerson(cause) {
  const hint = "Leave it open, or ask them to close it, with browser_ask_user.";
  return new Failure("permission_denied", `This tab is the person's, and ${cause}, so it stays open.`, hint);
}

/** @param {Action} action */
async function requireNoDraft({ tabId, state }) {
  if (state.dialogs.open) throw leftToPerson("shows a dialog");
  const running = chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    func: holdsDraft,
    injectImmediately: true,
  });
  // No extension is let into the browser's own pages, which hold no draft.
  const frames = await within(
    running.catch(() => []),
    FRAME_ANSWERS_WITHIN_MS,
    null,
  );
  if (!frames) throw leftToPerson("its page does not say whether it holds a draft");
  if (frames.some(({ result }) => result)) throw leftToPerson("holds text that may not be saved");
}

/** @param {Action} action */
async function remove({ tabId, state }) {
  const isOwn = holdings.get(tabId)?.kind === "opened";
  const dialog = state.dialogs.open;
  if (dialog && isOwn)
    await platform.answerDialog(tabId, { accept: dialog.type === "beforeunload" }).catch(ignore);
  if (isOwn) await ungroupTab(tabId);
  const removing = closeTabs([tabId]);
  // A page may ask before it is left. For its own tab, the agent has already decided.
  if (isOwn) {
    state
      .until(() => state.dialogs.open, LEAVE_PROMPT_WITHIN_MS)
      .then(
        () =>
          state.dialogs.open &&
          platform.answerDialog(tabId, { accept: state.dialogs.open.type === "beforeunload" }),
      )
      .catch(ignore);
  }
  const isAsked = () => !isOwn && state.dialogs.open;
  const isRemoved = await Promise.race([
    removing.then(() => true, ignore),
    state.until(isAsked, TAB_CLOSES_WITHIN_MS).then(ignore),
  ]);
  return isRemoved ?? !(await chrome.tabs.get(tabId).catch(ignore));
}

/** @param {Action} action */
export async function closeTab(action) {
  const { grant, tabId } = action;
  const isOwn = holdings.get(tabId)?.kind === "opened";
  if (!isOwn) await requireNoDraft(action);
  if (await action.give(null, () => remove(action))) {
    noteOwnClose(grant, tabId);
    return { closed: true };
  }
  if (!isOwn) throw leftToPerson("its page is asking them whether to leave");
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
