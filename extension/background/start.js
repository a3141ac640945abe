/** Puts the background together. Listeners are added at once, as the browser wakes it only for those. */

import { loadSettings, onSettingsChanged } from "../shared/settings.js";
import { abortAll, cancel, serve } from "./dispatch.js";
import { Failure, ignore } from "./errors.js";
import { forgetBlocked, guard, loadGuard, updateGuard } from "./guard.js";
import { Link } from "./link.js";
import { hearNotices } from "./notices.js";
import { changeHolder, loadHoldings } from "./ownership.js";
import { loadGenerations } from "./page/refs.js";
import { loadPause, pause, pausedFailure, setPaused } from "./pause.js";
import { platform } from "./platform.js";
import { policy, restrictsUrls, setOffer } from "./policy.js";
import { loadQuestions } from "./questions.js";
import { onStateChange, stateChanged } from "./signal.js";
import { followTabs } from "./tab-events.js";
import { checkHostAccess, followFocus, hostAccess } from "./tabs.js";
import { serveViews } from "./view.js";
import { watches } from "./watch.js";

// Both browsers end a background that calls no API for 30 s.
const KEEP_ALIVE_MS = 20_000;

function reportedState() {
  return {
    paused: pause.isOn,
    ceiling: policy.limits.ceiling,
    ownTabsOnly: policy.limits.ownTabsOnly,
    hostAccess: hostAccess.granted,
    urlGuard: restrictsUrls() ? (guard.shortfall ? "after-load" : "before-request") : "off",
    urlGuardNote: guard.shortfall ?? undefined,
    navBlocked: guard.blocked,
  };
}

let lastReport = "";

/** @type {Link} */
const link = new Link({
  hello: () => ({
    client: { name: "bbridge", version: chrome.runtime.getManifest().version, browser: platform.name },
    capabilities: ["urlGuard"],
    state: reportedState(),
  }),
  up: (welcome) => {
    lastReport = "";
    setOffer(welcome.policy ?? {});
    updateGuard();
  },
  down: () => {
    abortAll(
      new Failure("browser_disconnected", "The link was lost.", "Look at the page before you repeat it."),
    );
    setOffer(null);
    updateGuard();
    // An open dialog can be answered only by the debugger that saw it open.
    for (const watch of watches.values()) if (!watch.dialog) platform.disengage(watch.tabId).catch(ignore);
  },
  message: async (message) => {
    if (message.type === "cancel") cancel(message.id);
    if (message.type !== "request") return;
    const { socket } = link;
    const answer = await serve(message);
    if (link.socket === socket) link.send(answer);
  },
});

function reportState() {
  const state = reportedState();
  const report = JSON.stringify(state);
  if (report !== lastReport) link.send({ type: "event", event: "state", state });
  lastReport = report;
}

/** @param {import("../shared/settings.js").Settings} settings */
function applyLimits({ ceiling, ownTabsOnly, blockedSites }) {
  policy.limits = { ceiling, ownTabsOnly, blockedSites };
  stateChanged();
}

async function load() {
  const settings = await loadSettings();
  const { gateway, token, browserId } = settings;
  applyLimits(settings);
  await Promise.all([
    loadHoldings(token),
    loadGenerations(),
    loadGuard(),
    loadPause(),
    loadQuestions(),
    checkHostAccess(),
  ]);
  await updateGuard();
  await link.resume({ gateway, token, browserId });
}

/** @param {import("../shared/settings.js").Settings} settings */
function applySettings(settings) {
  const { gateway, token, browserId } = settings;
  applyLimits(settings);
  updateGuard();
  if (JSON.stringify({ gateway, token, browserId }) === JSON.stringify(link.pairing)) return;
  if (token !== link.pairing.token) changeHolder(token);
  forgetBlocked();
  link.reconnect({ gateway, token, browserId });
}

/** @param {import("./platform.js").Platform} own */
export function start(own) {
  Object.assign(platform, own);
  const ready = load();
  pause.whenPaused = () => abortAll(pausedFailure());
  onStateChange(reportState);
  onSettingsChanged((settings) => ready.then(() => applySettings(settings)));
  followTabs(ready);
  followFocus();
  serveViews(link, ready);
  hearNotices();
  chrome.permissions.onAdded.addListener(checkHostAccess);
  chrome.permissions.onRemoved.addListener(checkHostAccess);
  chrome.commands.onCommand.addListener(() => ready.then(() => setPaused(!pause.isOn)));
  chrome.runtime.onInstalled.addListener(async ({ reason }) => {
    await ready;
    if (reason === "install" && !link.pairing.gateway) chrome.runtime.openOptionsPage();
  });
  // These two only wake the background, which then dials by itself.
  chrome.runtime.onStartup.addListener(ignore);
  chrome.alarms.onAlarm.addListener(ignore);
  chrome.alarms.create("wake", { periodInMinutes: 0.5 });
  setInterval(
    () => link.state !== "unpaired" && link.state !== "replaced" && chrome.runtime.getPlatformInfo(),
    KEEP_ALIVE_MS,
  );
}
