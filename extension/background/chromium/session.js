/** The debugger session on a tab. Chromium shows its bar for as long as there is one. */

import { ignore } from "../errors.js";
import { isGuarded, updateGuard } from "../guard.js";
import { hasTier, restrictsUrls } from "../policy.js";
import { within } from "../waiting.js";
import { watches } from "../watch.js";

const IDLE_MS = 120_000;
const IDLE_SCREENCAST = { format: "jpeg", maxWidth: 16, maxHeight: 16, everyNthFrame: 10_000 };
const TO_FRAMES = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: "iframe" }],
};

/** @type {Map<number, {ready: Promise<unknown>, attached: boolean, setup: string, idle?: ReturnType<typeof setTimeout>}>} */
export const sessions = new Map();

/**
 * @param {number} tabId
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 * @returns {Promise<any>}
 */
export function send(tabId, method, params = {}) {
  return chrome.debugger.sendCommand({ tabId }, method, params);
}

/**
 * A frame from another site has a console of its own. Before version 125, Chromium refuses this.
 * @param {number} tabId
 * @param {string} sessionId
 */
export function hearFrame(tabId, sessionId) {
  chrome.debugger.sendCommand({ tabId, sessionId }, "Runtime.enable").catch(ignore);
  chrome.debugger.sendCommand({ tabId, sessionId }, "Target.setAutoAttach", TO_FRAMES).catch(ignore);
}

/** @param {number} tabId */
export function isAttached(tabId) {
  return sessions.get(tabId)?.attached === true;
}

/**
 * Chromium neither draws a tab that it has discarded nor passes real input to it, until it is next shown.
 * @param {number} tabId
 */
export function isUndrawn(tabId) {
  return watches.get(tabId)?.isSizeless === true;
}

/**
 * Gives an undrawn tab its window's size, and the probe that stands in for frames ahead of the page's scripts.
 * @param {number} tabId
 */
async function standInForWindow(tabId) {
  const { windowId } = await chrome.tabs.get(tabId);
  const [front] = await chrome.tabs.query({ windowId, active: true });
  const size = { width: front?.width || 1280, height: front?.height || 720 };
  const source = await (await fetch("/probe/work.js")).text();
  await Promise.all([
    send(tabId, "Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 0, mobile: false }),
    send(tabId, "Page.addScriptToEvaluateOnNewDocument", { source }),
  ]);
}

/**
 * @param {number} tabId
 * @param {boolean} isInView
 */
function configure(tabId, isInView) {
  const stages = restrictsUrls() ? ["Request", "Response"] : ["Response"];
  const commands = [
    // Only a session that was listening when a dialog opened can answer it.
    send(tabId, "Page.enable"),
    send(tabId, "Runtime.enable"),
    send(tabId, "Target.setAutoAttach", TO_FRAMES),
    // Without it, a background tab draws nothing and loses input.
    send(tabId, "Emulation.setFocusEmulationEnabled", { enabled: !isUndrawn(tabId) }),
    isUndrawn(tabId) ? standInForWindow(tabId) : send(tabId, "Emulation.clearDeviceMetricsOverride"),
    // Frames that nobody looks at are throttled, and a screenshot can wait for one for ever.
    // A tiny screencast looks at them.
    isInView ? send(tabId, "Page.stopScreencast") : send(tabId, "Page.startScreencast", IDLE_SCREENCAST),
    send(tabId, "Fetch.enable", {
      patterns: stages.map((requestStage) => ({ resourceType: "Document", requestStage })),
    }),
  ];
  if (restrictsUrls() || hasTier("full")) {
    commands.push(
      send(tabId, "Network.enable", { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 2_000_000 }),
      // A forbidden origin's service worker would answer without asking the network.
      send(tabId, "Network.setBypassServiceWorker", { bypass: restrictsUrls() }),
    );
  }
  // A page that hangs answers none of these.
  return within(Promise.allSettled(commands), 2000, null);
}

/** @param {import("../watch.js").Watch} watch */
export async function engage({ tabId, dialog, isInView }) {
  const session = sessions.get(tabId) ?? { ready: Promise.resolve(), attached: false, setup: "" };
  sessions.set(tabId, session);
  const setup = `${restrictsUrls()} ${hasTier("full")} ${isInView} ${isUndrawn(tabId)}`;
  session.ready = session.ready.then(async () => {
    if (!session.attached) {
      session.setup = "";
      // It fails while another extension has a frame in the page; input is then synthetic.
      session.attached = await chrome.debugger.attach({ tabId }, "1.3").then(
        () => true,
        (error) => /already attached/.test(error.message),
      );
    }
    if (!session.attached || session.setup === setup || dialog) return;
    session.setup = setup;
    await configure(tabId, isInView);
  });
  clearTimeout(session.idle);
  session.idle = setTimeout(() => watches.get(tabId)?.dialog || disengage(tabId), IDLE_MS);
  await session.ready;
}

/** @param {number} tabId */
export async function disengage(tabId) {
  const session = sessions.get(tabId);
  sessions.delete(tabId);
  clearTimeout(session?.idle);
  watches.get(tabId)?.setDialog(null);
  await Promise.all([session?.ready, isGuarded(tabId) && updateGuard()]);
  if (!sessions.has(tabId)) await chrome.debugger.detach({ tabId }).catch(ignore);
}

/**
 * `tabs.goBack` skips entries that the person never touched, which is all of an agent's.
 * @type {import("../platform.js").Platform["traverse"]}
 */
export async function traverse(tabId, step) {
  if (!isAttached(tabId)) return step < 0 ? chrome.tabs.goBack(tabId) : chrome.tabs.goForward(tabId);
  const { currentIndex, entries } = await send(tabId, "Page.getNavigationHistory");
  await send(tabId, "Page.navigateToHistoryEntry", { entryId: entries[currentIndex + step].id });
}
