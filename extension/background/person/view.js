/** Serves the extension's own pages. */

import { BUILD } from "../../shared/build.js";
import { closestRule } from "../../shared/sites.js";
import { VIEW_PORT } from "../../shared/view.js";
import { answerApproval } from "../access/approvals.js";
import { endApprovals, standingApprovals } from "../access/approved-sites.js";
import { closeAgentTabs, leftoverTabs, ungroupTab } from "../access/groups.js";
import { updateGuard } from "../access/guard.js";
import { hasHostAccess } from "../access/host-access.js";
import { clearJournal, latestEntries, restoreJournal, runningCalls } from "../access/journal.js";
import { openRequests } from "../access/open-requests.js";
import { holdings, release } from "../access/ownership.js";
import { isPaused, setPaused } from "../access/pause.js";
import { pointingWithId } from "../access/pointings.js";
import { answerQuestion } from "../access/questions.js";
import { share } from "../access/sharing.js";
import { isAllowed, isBlocked, isUnasked } from "../access/sites.js";
import { decisionsWritten, hasUnsavedDecisions } from "../base/decisions.js";
import { onStateChange, stateChanged } from "../base/state-changes.js";
import { bringForward } from "../base/tabs.js";
import { runLoginCommand } from "../logins/commands.js";
import { loginsView } from "../logins/store.js";
import { startPointing } from "../tools/pointing.js";
import { recordingView } from "../routines/recording.js";
import { followLanguage, showIcon } from "./icon.js";
import { isRoutineCommand, runRoutineCommand } from "./routine-commands.js";
import { blockDraftedSites } from "./site-draft.js";

/** @import { KeyTerms } from "../../shared/keys.js" */
/** @import { Command, PairingView, TabView, View } from "../../shared/view.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { KeyStore } from "../access/key-store.js" */

/**
 * @typedef {Omit<PairingView, "tier" | "foreignTabs" | "closedTabs" | "keys">} LinkView
 * @typedef {KeyStore & {make: (terms: KeyTerms) => Promise<string>}} ViewedKeys
 * @typedef {{id: string, view: LinkView, grant: Grant, keys: ViewedKeys, reconnect: () => void}} ViewedPairing
 */

const LATEST_ACTIONS = 30;

/**
 * @param {readonly ViewedPairing[]} pairings
 * @returns {Promise<View>}
 */
async function viewOf(pairings) {
  const open = await chrome.tabs.query({});
  const leftovers = await leftoverTabs(open);
  // Nothing is shown as done before it is stored.
  await decisionsWritten();
  return {
    pairings: pairings.map((pairing) => pairingView(pairing, open)),
    paused: isPaused(),
    hostAccess: hasHostAccess(),
    build: BUILD,
    hasUnsaved: hasUnsavedDecisions(),
    approvedSites: pairings.flatMap(approvalsOf),
    logins: loginsView(),
    recording: recordingView(),
    tabs: open.flatMap((tab) => tabView(tab, leftovers) ?? []),
    running: runningCalls(),
    activity: latestEntries(LATEST_ACTIONS),
    requests: openRequests().map(({ view }) => view),
  };
}

/** @param {ViewedPairing} pairing Without those that a rule has replaced, or whose key has ended. */
function approvalsOf({ id, grant, keys }) {
  return standingApprovals().filter(
    ({ pairing, agent, isKey, site }) =>
      pairing === id && !closestRule(grant.siteRules, `https://${site}/`) && (!isKey || keys.isTaken(agent)),
  );
}

/**
 * @param {ViewedPairing} pairing
 * @param {chrome.tabs.Tab[]} open
 * @returns {PairingView}
 */
function pairingView({ view, grant, keys }, open) {
  const closed = open.filter(({ url = "" }) => !isAllowed(grant, url) && !isUnasked(grant, url));
  return {
    ...view,
    keys: keys.standing,
    tier: view.offeredTier && grant.tier,
    foreignTabs: view.link === "connected" && grant.foreignTabs,
    closedTabs: Object.fromEntries(
      closed.map(({ id, url }) => [id, isBlocked(grant, url) ? "blocked" : "unlisted"]),
    ),
  };
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {Map<number, string>} leftovers
 * @returns {TabView | null}
 */
function tabView({ id = -1, title = "", url = "" }, leftovers) {
  const holding = holdings.get(id);
  if (!holding)
    return leftovers.has(id) ? { id, title, url, pairing: null, agent: leftovers.get(id) ?? "" } : null;
  const { pairing, agent } = holding.grant;
  return holding.kind === "borrowed" ? null : { id, title, url, pairing, agent };
}

/**
 * @param {ViewedPairing} pairing
 * @param {string} name
 * @returns {Promise<import("../../shared/keys.js").StoredKeys | null>} What it takes to undo that.
 */
async function revokeKey({ id, keys }, name) {
  const { holder, keys: all } = keys.stored;
  const wasThere = await keys.remove((key) => key.name === name);
  return wasThere ? { pairing: id, holder, keys: all.filter((key) => key.name === name) } : null;
}

/**
 * @param {readonly ViewedPairing[]} pairings
 * @param {Command} order
 */
async function runCommand(pairings, order) {
  if (isRoutineCommand(order)) return runRoutineCommand(order);
  const pairing = pairings.find(({ id }) => "pairing" in order && id === order.pairing);
  switch (order.command) {
    case "refresh":
      return stateChanged();
    case "reconnect":
      return pairing?.reconnect();
    case "pause":
    case "resume":
      return setPaused(order.command === "pause");
    case "closeAgentTabs":
      return closeAgentTabs().finally(stateChanged);
    case "clearJournal":
      return clearJournal();
    case "restoreJournal":
      return restoreJournal(order.entries);
    case "makeKey":
      return pairing?.keys.make(order.terms);
    case "applySettings":
      return pairings.map(({ id, keys }) => ({ pairing: id, ...keys.stored }));
    case "revokeKey":
      return pairing && revokeKey(pairing, order.name);
    case "restoreKeys":
      return pairing?.keys.restore(order);
    case "endApproval":
      endApprovals(({ id }) => id === order.id);
      return updateGuard();
    case "share":
      return pairing && share(order.tabId, pairing.grant);
    case "point":
      return pairing && startPointing(order.tabId, pairing.grant);
    case "commentOnPick":
      return pointingWithId(order.id)?.comment(order.pick, order.comment);
    case "removePick":
      return pointingWithId(order.id)?.remove(order.pick);
    case "takeBack":
      return holdings.has(order.tabId) ? release(order.tabId) : ungroupTab(order.tabId).then(stateChanged);
    case "showTab":
      return bringForward(order.tabId);
    case "showRequest":
      return openRequests()
        .find(({ view }) => view.id === order.id)
        ?.show();
    case "approve":
      return answerApproval(order.id, order.answer);
    case "answer":
      return answerQuestion(order.id, order.status);
    default:
      return runLoginCommand(order);
  }
}

/**
 * @param {{all: readonly ViewedPairing[]}} pairings
 * @param {Promise<unknown>} ready
 * @param {() => Promise<unknown>} applySettings
 */
export function serveViews(pairings, ready, applySettings) {
  /** @type {Map<chrome.runtime.Port, string>} Each open page, with the JSON of the view that it has. */
  const ports = new Map();
  const publish = async () => {
    if (!pairings.all.length) return;
    showIcon(pairings.all.map(({ view }) => view.link));
    if (!ports.size) return;
    const view = await viewOf(pairings.all);
    const json = JSON.stringify(view);
    for (const [port, sent] of ports) {
      if (sent === json) continue;
      ports.set(port, json);
      port.postMessage(view);
    }
  };
  onStateChange(publish);
  followLanguage();
  chrome.runtime.onConnect.addListener((port) => {
    // Content scripts can connect too, and they run in pages' processes.
    if (port.name !== VIEW_PORT || !port.sender?.url?.startsWith(chrome.runtime.getURL(""))) return;
    ports.set(port, "");
    const isOptions = port.sender.url.includes("/options.html");
    port.onDisconnect.addListener(() => {
      ports.delete(port);
      if (isOptions) blockDraftedSites();
    });
    port.onMessage.addListener(async ({ requestId, ...order }) => {
      if (order.command === "refresh") ports.set(port, "");
      const outcome = await ready
        .then(() => order.command === "applySettings" && applySettings())
        .then(() => runCommand(pairings.all, order))
        .finally(decisionsWritten)
        .then(
          (value) => ({ value }),
          (error) => ({ problem: [error.message, error.hint].join(" ") }),
        );
      if (requestId && ports.has(port)) port.postMessage({ requestId, ...outcome });
    });
    ready.then(publish);
  });
}
