/** Serves the extension's own pages and keeps the toolbar icon true. */

import { VIEW_PORT } from "../shared/view.js";
import { activity } from "./activity.js";
import { ignore } from "./errors.js";
import { holdings, release } from "./ownership.js";
import { pause, setPaused } from "./pause.js";
import { allowsForeignTabs, isAllowed, isBlocked, policy, tierInForce } from "./policy.js";
import { answer, waitingQuestions } from "./questions.js";
import { closeAgentTabs, share } from "./sharing.js";
import { onStateChange, stateChanged } from "./signal.js";
import { bringForward, hostAccess } from "./tabs.js";

/** @typedef {import("./link.js").Link} Link */

/**
 * @param {Link} link
 * @returns {Promise<import("../shared/view.js").View>}
 */
async function viewOf(link) {
  const open = await chrome.tabs.query({});
  const closed = open.filter(({ url = "" }) => !isAllowed(url));
  const tabs = open.flatMap(({ id = -1, title = "", url = "" }) => {
    const holding = holdings.get(id);
    return holding && holding.kind !== "borrowed" ? [{ id, title, url, agent: holding.agent }] : [];
  });
  return {
    link: link.state,
    retryAt: link.retryAt,
    gateway: link.pairing.gateway,
    browserId: link.pairing.browserId,
    offeredTier: policy.offer?.permission ?? null,
    tier: tierInForce(),
    paused: pause.isOn,
    hostAccess: hostAccess.granted,
    foreignTabs: allowsForeignTabs(),
    tabs,
    closedTabs: Object.fromEntries(
      closed.map(({ id, url }) => [id, isBlocked(url) ? "blocked" : "unlisted"]),
    ),
    activity,
    questions: waitingQuestions().map(({ id, agent, message, site }) => ({ id, agent, message, site })),
  };
}

/**
 * @param {Link} link
 * @param {import("../shared/view.js").Command} order
 */
async function obey(link, order) {
  switch (order.command) {
    case "refresh":
      return stateChanged();
    case "reconnect":
      return link.reconnect();
    case "pause":
    case "resume":
      return setPaused(order.command === "pause");
    case "closeAgentTabs":
      return closeAgentTabs();
    case "share":
      return share(order.tabId);
    case "takeBack":
      return release(order.tabId);
    case "showTab":
      return bringForward(order.tabId);
    case "answer":
      return answer(order.id, order.status);
  }
}

let shownIcon = "";

/** @param {Link} link */
function showIcon(link) {
  const look = pause.isOn ? "paused" : link.state === "connected" ? "on" : "off";
  const badge = waitingQuestions().length ? "?" : "";
  const title = `bbridge: ${chrome.i18n.getMessage(pause.isOn ? "paused" : `link_${link.state}`)}`;
  if (shownIcon === title + badge) return;
  shownIcon = title + badge;
  chrome.action.setTitle({ title });
  chrome.action.setIcon({ path: { 16: `/icons/${look}-16.png`, 32: `/icons/${look}-32.png` } }).catch(ignore);
  chrome.action.setBadgeText({ text: badge });
}

/**
 * @param {Link} link
 * @param {Promise<unknown>} ready
 */
export function serveViews(link, ready) {
  /** @type {Set<chrome.runtime.Port>} */
  const ports = new Set();
  const publish = async () => {
    showIcon(link);
    if (!ports.size) return;
    const view = await viewOf(link);
    for (const port of ports) port.postMessage(view);
  };
  onStateChange(publish);
  chrome.runtime.onConnect.addListener((port) => {
    // Content scripts can connect too, and they run in pages' processes.
    if (port.name !== VIEW_PORT || !port.sender?.url?.startsWith(chrome.runtime.getURL(""))) return;
    ports.add(port);
    port.onDisconnect.addListener(() => ports.delete(port));
    port.onMessage.addListener((order) => ready.then(() => obey(link, order)).catch(ignore));
    ready.then(publish);
  });
}
