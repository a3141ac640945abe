/** The popup's "Point at something". In a tab that is not shared, it first offers to share it. */

import { perform } from "./background.js";
import { byId, field, show } from "./dom.js";
import { showProblem } from "./notice.js";
import { closePopup } from "./popup-tab.js";

/** @import { View } from "../shared/view.js" */

/** @type {number | undefined} The tab that the offer was made for. */
let offeredFor;

/**
 * Follows `showThisTab`, which has worked out whether the tab can be shared, and with whom.
 * @param {View} view
 * @param {chrome.tabs.Tab | undefined} tab
 */
export function showPointing(view, tab) {
  const tabId = tab?.id ?? -1;
  const holder = view.tabs.find(({ id }) => id === tabId)?.pairing;
  const pairing = holder ?? field("share-with").value;
  const isConnected = view.pairings.some(({ id, link }) => id === pairing && link === "connected");
  const isPossible =
    isConnected && !view.paused && /^https?:/.test(tab?.url ?? "") && (holder || !byId("share").hidden);
  const start = () => perform({ command: "point", tabId, pairing }).then(closePopup, showProblem);
  if (holder) offeredFor = undefined;
  show("point", isPossible);
  show("point-offer", isPossible && offeredFor === tabId);
  byId("share-and-point").onclick = start;
  byId("point").onclick = () => {
    if (holder) return start();
    offeredFor = tabId;
    showPointing(view, tab);
    byId("share-and-point").focus();
  };
}
