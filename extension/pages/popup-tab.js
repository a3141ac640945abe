/** The popup's "This tab": sharing it and taking it back. */

import { send } from "./background.js";
import { byId, field, make, setChildren, setText, show } from "./dom.js";
import { agentName, say } from "./words.js";

/** @import { PairingView, TabView, View } from "../shared/view.js" */

const WEB = /^https?:/;
const OBSTACLES = { blocked: "tabBlocked", unlisted: "tabNotAllowed", none: "" };

/**
 * @param {View} view
 * @param {chrome.tabs.Tab | undefined} tab
 */
export function showThisTab(view, tab) {
  const paired = view.pairings.filter(({ link }) => link !== "unpaired");
  show("this-tab", tab?.id !== undefined && paired.length);
  if (tab?.id === undefined || !paired.length) return;

  const tabId = tab.id;
  const held = view.tabs.find(({ id, pairing }) => id === tabId && pairing !== null);
  const receiver = chooseReceiver(paired);
  const isWeb = WEB.test(tab.url ?? "");
  const obstacle = obstacleTo(tab, receiver);
  byId("this-tab").dataset.tab = String(tabId);
  setText("tab-title", tab.title || tab.url || "");
  setText("tab-state", held ? describeHolder(held, view) : say(obstacle || "tabPrivate"));

  const hadFocus = [byId("share"), byId("take-back")].some((button) => button === document.activeElement);
  show("share", !held && !obstacle);
  show("share-choice", !held && isWeb && paired.length > 1);
  show("take-back", held);
  if (hadFocus) byId(held ? "take-back" : "share").focus();
  byId("share").onclick = () => send({ command: "share", tabId, pairing: field("share-with").value });
  byId("take-back").onclick = () => send({ command: "takeBack", tabId });
}

/**
 * The name of the message that says why a tab cannot be shared, or "".
 * @param {chrome.tabs.Tab} tab
 * @param {PairingView} receiver
 */
export function obstacleTo({ id = -1, url = "" }, receiver) {
  return WEB.test(url) ? OBSTACLES[receiver.closedTabs[id] ?? "none"] : "tabNotWeb";
}

/**
 * The pairing that the tab would be shared with. Once shown, it changes only by the person's choice.
 * @param {PairingView[]} paired
 */
function chooseReceiver(paired) {
  const chosen =
    paired.find(({ id }) => id === field("share-with").value) ??
    paired.find(({ link }) => link === "connected") ??
    paired[0];
  setChildren(
    "share-with",
    paired.map(({ id, name }) => make("option", { value: id }, name)),
  );
  field("share-with").value = chosen.id;
  return chosen;
}

/**
 * @param {TabView} tab
 * @param {View} view
 */
function describeHolder({ agent, pairing }, view) {
  if (agent !== null) return say("tabOwned", agentName(agent, pairing, view));
  const name = view.pairings.length > 1 && view.pairings.find(({ id }) => id === pairing)?.name;
  return name ? say("tabSharedWith", name) : say("tabShared");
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

/** Firefox leaves the popup open over a page that it has opened or brought forward. */
export async function closePopup() {
  if (!(await chrome.tabs.getCurrent())) close();
}
