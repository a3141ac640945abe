/** The popup's "This tab": sharing it and taking it back. */

import { send } from "./background.js";
import { byId, setText, show } from "./dom.js";
import { say } from "./words.js";

const WEB = /^https?:/;
const OBSTACLES = { blocked: "tabBlocked", unlisted: "tabNotAllowed", none: "" };

/**
 * @param {import("../shared/view.js").View} view
 * @param {chrome.tabs.Tab | undefined} tab
 */
export function showThisTab(view, tab) {
  show("this-tab", tab?.id !== undefined && view.link !== "unpaired");
  if (tab?.id === undefined) return;

  const tabId = tab.id;
  const held = view.tabs.find(({ id }) => id === tabId);
  const obstacle = WEB.test(tab.url ?? "") ? OBSTACLES[view.closedTabs[tabId] ?? "none"] : "tabNotWeb";
  byId("this-tab").dataset.tab = String(tabId);
  setText("tab-title", tab.title || tab.url || "");
  if (!held) setText("tab-state", say(obstacle || "tabPrivate"));
  else setText("tab-state", held.agent === null ? say("tabShared") : say("tabOwned", held.agent));

  const hadFocus = byId("this-tab").contains(document.activeElement);
  show("share", !held && !obstacle);
  show("take-back", held);
  if (hadFocus) byId(held ? "take-back" : "share").focus();
  byId("share").onclick = () => send({ command: "share", tabId });
  byId("take-back").onclick = () => send({ command: "takeBack", tabId });
}

/** The tab under the popup. Opened as a tab itself, the page means `?tab=ID` or the last web tab used. */
export async function thisTab() {
  const named = Number(new URLSearchParams(location.search).get("tab"));
  if (named) return chrome.tabs.get(named).catch(() => undefined);
  const isRealPopup = !(await chrome.tabs.getCurrent());
  if (isRealPopup) return (await chrome.tabs.query({ active: true, currentWindow: true })).at(0);
  const tabs = (await chrome.tabs.query({})).filter((tab) => WEB.test(tab.url ?? ""));
  tabs.sort((a, b) => Number(b.active) - Number(a.active) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  return tabs.at(0);
}
