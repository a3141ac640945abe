import { makeCurrent, mayUse } from "../ownership.js";
import { bringForward, describeTab, existingTab } from "../tabs.js";
import { platform } from "../platform.js";
import { Failure } from "../errors.js";

/** @typedef {import("../dispatch.js").Call} Call */

/** @param {import("../dispatch.js").Caller} caller */
export async function listTabs({ agent }) {
  const all = await chrome.tabs.query({});
  const tabs = all.filter(({ id = -1 }) => mayUse(agent, id)).map(describeTab);
  return { tabs, hiddenNonOwned: all.length - tabs.length };
}

/** @param {Call} call */
export async function closeTab({ tabId, watch }) {
  if (watch.dialog) await platform.answerDialog(tabId, { accept: watch.dialog.type === "beforeunload" });
  const removing = chrome.tabs.remove(tabId);
  // A page may ask before it is left; the agent has already decided.
  watch
    .until(() => watch.dialog, 5000)
    .then(() => watch.dialog && platform.answerDialog(tabId, { accept: true }));
  const isClosed = await Promise.race([removing.then(() => true), watch.until(() => false, 10_000)]);
  if (!isClosed)
    throw new Failure(
      "page_action_failed",
      "The page keeps the tab from closing.",
      "Ask the person to close it.",
    );
  return { closed: true };
}

/** @param {Call} call */
export async function selectTab({ agent, tabId }) {
  await bringForward(tabId);
  makeCurrent(agent, tabId);
  return { tab: describeTab(await existingTab(tabId)) };
}
