/** The debugger session on a tab. Chromium shows its bar for as long as there is one. */

import { Failure } from "../../../shared/failure.js";
import {
  DEBUGGER_READY_WITHIN_MS,
  DRAG_UNDONE_WITHIN_MS,
  STARTUP_MS,
  TAB_IDLE_MS,
} from "../../../shared/timings.js";
import { hasTier, restrictsUrls } from "../../access/grant.js";
import { isGuarded, updateGuard } from "../../access/guard.js";
import { grantOn, holdings } from "../../access/ownership.js";
import { ignore } from "../../base/errors.js";
import { LEAVING_PATH } from "../../base/http.js";
import { isInView } from "../../base/tabs.js";
import { within } from "../../base/waiting.js";
import { tabStates } from "../../tab/registry.js";
import { emulate } from "./emulation.js";
import { askBeforeLeaving } from "./leaving.js";
import { endStrandedSession, onBlankPage, traverseByDebugger, warned } from "./warning-page.js";

/** @import { Action } from "../../action/action.js" */
/** @import { Platform } from "../../base/platform.js" */

export const PROBE_FILE = "/probe/chromium/main.js";
const IDLE_SCREENCAST = { format: "jpeg", maxWidth: 16, maxHeight: 16, everyNthFrame: 10_000 };
const TO_FRAMES = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: "iframe" }],
};

/**
 * @typedef {object} Session
 * @property {Promise<unknown>} ready
 * @property {boolean} attached
 * @property {string} setup What it was last configured for.
 * @property {boolean} [holdsNavigations] Each waits for `decidePausedRequest` before it leaves.
 * @property {string} [refusal] What the browser said when it last kept the debugger out.
 * @property {boolean} [isUndrawn]
 * @property {boolean} [seemsVisible] The page is told that it is in front. That lasts as long as the session.
 * @property {boolean} [bypassesWorkers]
 * @property {boolean} [asksBeforeLeaving]
 * @property {{requestId: string, action: Action | null}} [waitingForm] It waits for the person's answer.
 * @property {Promise<unknown>} [drag] The latest, which needs the session to release the button.
 * @property {ReturnType<typeof setTimeout>} [idle]
 */

/** @type {Map<number, Session>} */
export const sessions = new Map();
/** @type {Map<number, Promise<unknown>>} A new session waits for these, as the old one may be stuck on a warning page. */
const detaching = new Map();
/** @type {Set<number>} Tabs that are about to show a certificate warning, which can take seconds. */
export const awaitingWarning = new Set();

/**
 * @param {number} tabId
 * @param {string} method
 * @param {Record<string, unknown>} [params]
 * @param {string} [sessionId] Of a frame from another site.
 * @returns {Promise<any>}
 */
export function send(tabId, method, params = {}, sessionId) {
  return chrome.debugger.sendCommand({ tabId, sessionId: sessionId || undefined }, method, params);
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

/** @param {number} tabId */
export function holdsNavigations(tabId) {
  return isAttached(tabId) && sessions.get(tabId)?.holdsNavigations === true;
}

/**
 * Why there is no debugger on a tab, as a sentence.
 * @param {number} tabId
 */
export function whyDetached(tabId) {
  const refusal = sessions.get(tabId)?.refusal ?? "";
  if (isAttached(tabId)) return "The debugger was not in the tab at the time.";
  if (/extension:\/\/ URL/.test(refusal))
    return "Another extension's frame keeps the debugger out of this tab.";
  if (/access contents/.test(refusal))
    return "A frame that the browser protects keeps the debugger out of this tab.";
  if (/policy/i.test(refusal)) return "A policy of the browser keeps the debugger out of this tab.";
  if (!refusal) return "The browser ended the debugger's session, as it does for a frame that it protects.";
  // Its words can go on to quote an address.
  return `The browser keeps the debugger out of this tab (${/^[\w ]*/.exec(refusal)?.[0].trim()}).`;
}

/**
 * Chromium neither draws a tab that it has discarded nor passes real input to it, until it is next shown.
 * @param {number} tabId
 */
export function isUndrawn(tabId) {
  return sessions.get(tabId)?.isUndrawn === true;
}

/** @type {Promise<string> | undefined} */
let probeSource;

/**
 * Has the probe run before the scripts of the tab's next pages, while their globals are still the browser's.
 * @param {number} tabId
 */
async function probeEarly(tabId) {
  const source = await (probeSource ??= fetch(PROBE_FILE).then((response) => response.text()));
  await within(
    send(tabId, "Page.addScriptToEvaluateOnNewDocument", { source }),
    DEBUGGER_READY_WITHIN_MS,
    null,
  );
}

/**
 * @param {number} tabId
 * @param {boolean} seemsVisible
 */
function applyEmulation(tabId, seemsVisible) {
  return Promise.allSettled([
    // Without it, a background tab draws nothing and loses input.
    send(tabId, "Emulation.setFocusEmulationEnabled", { enabled: seemsVisible && !isUndrawn(tabId) }),
    emulate((method, params) => send(tabId, method, params), tabId, isUndrawn(tabId)),
  ]);
}

/**
 * A pop-up begins in its opener's process. An `Emulation` command that is on its way there while the pop-up moves
 * to another process crashes the opener.
 * @param {number} tabId
 * @param {Session} session
 */
async function emulateOnceLoaded(tabId, session) {
  const [state, { setup }] = [tabStates.get(tabId), session];
  await state?.until(() => state.navigation.hasCommitted && state.navigation.phase === "loaded", STARTUP_MS);
  if (sessions.get(tabId) === session && session.setup === setup) await applyEmulation(tabId, true);
}

/**
 * @param {number} tabId
 * @param {{isRestricted: boolean, isFull: boolean, isShown: boolean, seemsVisible: boolean, isPopup: boolean}} needs
 */
function configure(tabId, { isRestricted, isFull, isShown, seemsVisible, isPopup }) {
  const stages = isRestricted ? ["Request", "Response"] : ["Response"];
  const commands = [
    // Only a session that was listening when a dialog opened can answer it.
    send(tabId, "Page.enable"),
    send(tabId, "Runtime.enable"),
    send(tabId, "Target.setAutoAttach", TO_FRAMES),
    !isPopup && applyEmulation(tabId, seemsVisible),
    // Frames that nobody looks at are throttled, and a screenshot can wait for one for ever.
    // A tiny screencast looks at them.
    isShown ? send(tabId, "Page.stopScreencast") : send(tabId, "Page.startScreencast", IDLE_SCREENCAST),
    send(tabId, "Fetch.enable", {
      patterns: [
        ...stages.map((requestStage) => ({ resourceType: "Document", requestStage })),
        ...(isRestricted ? [{ urlPattern: `*${LEAVING_PATH}*` }] : []),
      ],
    }).then(() => Object.assign(sessions.get(tabId) ?? {}, { holdsNavigations: isRestricted })),
  ];
  if (isRestricted || isFull) {
    commands.push(
      send(tabId, "Network.enable", { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 2_000_000 }),
    );
  }
  // A page that hangs answers none of these.
  return within(Promise.allSettled(commands), DEBUGGER_READY_WITHIN_MS, null);
}

/** @type {Platform["attach"]} */
export async function attach(tabId, tab, { isQuiet = false } = {}) {
  const dialog = tabStates.get(tabId)?.dialogs.open;
  const grant = grantOn(tabId);
  /** @type {Session} */
  const session = sessions.get(tabId) ?? {
    ready: detaching.get(tabId) ?? Promise.resolve(),
    attached: false,
    setup: "",
  };
  sessions.set(tabId, session);
  session.isUndrawn = tab !== undefined && !tab.active && !tab.width;
  // A page of the person's that hears it is in front may mark messages as read, or tell its server.
  session.seemsVisible ||= !isQuiet || holdings.get(tabId)?.kind === "opened";
  const needs = {
    seemsVisible: session.seemsVisible,
    isRestricted: grant !== undefined && restrictsUrls(grant),
    isFull: grant !== undefined && hasTier(grant, "full"),
    isShown: tab !== undefined && isInView(tab),
    isPopup: tab === undefined,
  };
  const setup = JSON.stringify([needs, session.isUndrawn, holdings.get(tabId)?.viewport]);
  session.ready = session.ready.then(async () => {
    if (!session.attached && !awaitingWarning.has(tabId)) {
      session.setup = "";
      session.holdsNavigations = false;
      delete session.bypassesWorkers;
      delete session.asksBeforeLeaving;
      // Input is synthetic while it fails. A session outlasts the background that began it.
      session.refusal = await chrome.debugger.attach({ tabId }, "1.3").then(ignore, (error) => error.message);
      session.attached = session.refusal === undefined || /already attached/.test(session.refusal);
      if (!session.attached && needs.isRestricted) await updateGuard();
    }
    if (!session.attached || session.setup === setup || dialog) return;
    const isFirst = !session.setup;
    session.setup = setup;
    if (needs.isPopup) void emulateOnceLoaded(tabId, session);
    const configuring = Promise.all([configure(tabId, needs), isFirst && probeEarly(tabId).catch(ignore)]);
    // A crashed page answers only once it has been loaded again.
    if (tab?.status !== "unloaded" || tab.discarded) await configuring;
    if (needs.isRestricted) await updateGuard();
  });
  postponeDetach(tabId);
  await session.ready;
}

/** @param {number} tabId */
export function postponeDetach(tabId) {
  const session = sessions.get(tabId);
  if (!session) return;
  clearTimeout(session.idle);
  session.idle = setTimeout(() => tabStates.get(tabId)?.dialogs.open || detach(tabId), TAB_IDLE_MS);
}

/** @type {Platform["requireEmulation"]} */
export function requireEmulation(tabId) {
  if (isAttached(tabId)) return;
  throw new Failure(
    "unsupported",
    `Only the debugger can do that. ${whyDetached(tabId)}`,
    "Reload the page and try again.",
  );
}

/** @type {Platform["thaw"]} */
export async function thaw(tabId) {
  await send(tabId, "Page.setWebLifecycleState", { state: "active" }).catch(() => {
    throw new Failure(
      "page_not_injectable",
      `The browser has frozen this tab to save power. ${whyDetached(tabId)}`,
      "Wake it with browser_tab_select.",
    );
  });
}

/** @param {number} tabId */
export async function detach(tabId) {
  const session = sessions.get(tabId);
  sessions.delete(tabId);
  clearTimeout(session?.idle);
  if (session?.asksBeforeLeaving) askBeforeLeaving(tabId, false);
  // Otherwise its error would take the place of the page.
  const requestId = session?.waitingForm?.requestId;
  if (requestId) send(tabId, "Fetch.failRequest", { requestId, errorReason: "Aborted" }).catch(ignore);
  tabStates.get(tabId)?.dialogs.set(null);
  // Its set-up is not awaited: that stalls while a page is on its way, and no detaching works once a warning shows.
  const done = Promise.all([
    !session?.attached && session?.ready,
    isGuarded(tabId) && updateGuard(),
    session?.drag && within(session.drag, DRAG_UNDONE_WITHIN_MS, null),
  ])
    .then(() => chrome.debugger.detach({ tabId }))
    .catch(async (error) => {
      if (session?.attached && /Cannot attach/.test(error.message)) await endStrandedSession(tabId);
    })
    .catch(ignore);
  detaching.set(tabId, done);
  await done;
  if (detaching.get(tabId) === done) detaching.delete(tabId);
}

/**
 * `tabs.goBack` skips entries that the person never touched, which is all of an agent's.
 * @type {Platform["traverse"]}
 */
export async function traverse(tabId, step) {
  if (isAttached(tabId)) return traverseByDebugger(tabId, step);
  if (step > 0) return chrome.tabs.goForward(tabId);
  if (!warned.has(tabId)) return chrome.tabs.goBack(tabId);
  await onBlankPage(tabId, async () => attach(tabId, await chrome.tabs.get(tabId)));
  await traverseByDebugger(tabId, -2).catch(async (error) => {
    await traverseByDebugger(tabId, -1);
    throw error;
  });
}
