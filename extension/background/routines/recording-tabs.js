/** Keeps a recorder in each frame of the recorded tabs, and notes what the browser tells of those tabs. */

import { languageFor, loadCatalogue } from "../../shared/language.js";
import { RECORDER_PORT } from "../../shared/routines/recorded-steps.js";
import { isWeb } from "../access/sites.js";
import { ignore } from "../base/errors.js";
import { WEB_URLS } from "../base/http.js";
import { onStateChange } from "../base/state-changes.js";
import { CONTENT_FILES } from "../page/inject.js";
import { treatmentOf } from "../tab/attachments.js";
import { tabStates } from "../tab/registry.js";
import { isSending } from "./observe.js";
import { addTab, beginRecording, noteEvent, recordedTabs, removeTab } from "./recording.js";

/** @import { PageEvent, RecorderOrder } from "../../shared/routines/recording.js" */
/** @import { Step } from "../tab/navigation-events.js" */

/** @type {Set<chrome.runtime.Port>} */
const ports = new Set();
/** @type {Map<string, {at: number, sends: boolean}>} The recorded tabs' requests that are under way. */
const requests = new Map();

/**
 * The platform's own content scripts are left out, as they answer dialogs for agents.
 * @param {number} tabId
 * @param {number} frameId
 */
async function enterFrame(tabId, frameId) {
  const target = { tabId, frameIds: [frameId] };
  await chrome.scripting.executeScript({ target, files: CONTENT_FILES, injectImmediately: true });
  // The frame sends no reply, which some browsers call an error.
  await chrome.tabs.sendMessage(tabId, { steps: [["startRecorder"]] }, { frameId }).catch(ignore);
}

/** @param {number} tabId */
async function enterAllFrames(tabId) {
  const frames = (await chrome.webNavigation.getAllFrames({ tabId }).catch(ignore)) ?? [];
  for (const { frameId } of frames) enterFrame(tabId, frameId).catch(ignore);
}

/** @param {number} tabId */
export async function startRecording(tabId) {
  const { url = "" } = await chrome.tabs.get(tabId);
  const target = { tabId, frameIds: [0] };
  const mayEnter =
    isWeb(url) && (await chrome.scripting.executeScript({ target, func: () => true }).catch(ignore));
  if (!mayEnter) throw new Error("The browser lets no extension into this page.");
  await beginRecording(tabId, url);
  await enterAllFrames(tabId);
}

/** @param {number} tabId An agent may be working in a shared tab, and nothing that it does is the person's step. */
function isAgentActing(tabId) {
  return Boolean(tabStates.get(tabId)?.recentActor);
}

/** @param {Step} step */
function causeOf({ tabId, transitionType = "link", transitionQualifiers = [] }) {
  if (isAgentActing(tabId) || transitionQualifiers.includes("client_redirect")) return "page";
  if (transitionQualifiers.includes("forward_back")) return "history";
  if (/typed|bookmark|generated|keyword/.test(transitionType)) return "typed";
  return transitionType === "link" ? "link" : "page";
}

/**
 * @param {Step} step
 * @param {boolean} isNewDocument
 */
function noteArrival(step, isNewDocument) {
  const { tabId, frameId, url, timeStamp: at = Date.now() } = step;
  if (frameId !== 0 || !isWeb(url)) return;
  const given = causeOf(step);
  // A move within a document inherits the cause of its load.
  const cause = isNewDocument || given === "history" ? given : "page";
  noteEvent({ kind: "arrived", at, tabId, url, cause, isNewDocument });
}

/** @param {chrome.webRequest.OnBeforeRequestDetails & {originUrl?: string}} details */
function hearRequest(details) {
  const { requestId, tabId, frameId, type, method, url, timeStamp: at } = details;
  // A redirect keeps its request's id.
  if (!recordedTabs().includes(tabId) || requests.has(requestId)) return;
  const from = details.initiator ?? details.originUrl ?? "";
  requests.set(requestId, { at, sends: isSending({ method, type, url, from }) });
  if (type === "main_frame" && frameId === 0 && method === "GET" && !from && !isAgentActing(tabId))
    noteEvent({ kind: "entered", at, tabId, url });
}

/** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
function hearResponse(details) {
  const { requestId, tabId, type, statusCode, timeStamp } = details;
  const request = requests.get(requestId);
  if (request?.sends && statusCode < 400) noteEvent({ kind: "sent", id: requestId, at: request.at, tabId });
  if (type.endsWith("_frame") && treatmentOf(details) === "saved")
    noteEvent({ kind: "download", at: request?.at ?? timeStamp, tabId });
}

/** @param {{requestId: string}} details */
function forgetRequest({ requestId }) {
  requests.delete(requestId);
}

/**
 * The listeners hear every tab's requests, so they are there only during a recording. They are also there while the
 * background starts, or the request that woke it would be lost.
 * @param {Promise<unknown>} ready
 */
function followRequests(ready) {
  const { webRequest } = chrome;
  /** @type {(hear: (details: any) => void) => (details: any) => void} */
  const onceReady = (hear) => (details) => void ready.then(() => hear(details));
  /** @type {[any, (details: any) => void, ...string[][]][]} */
  const listeners = [
    [webRequest.onBeforeRequest, onceReady(hearRequest)],
    [webRequest.onHeadersReceived, onceReady(hearResponse), ["responseHeaders"]],
    [webRequest.onCompleted, onceReady(forgetRequest)],
    [webRequest.onErrorOccurred, onceReady(forgetRequest)],
  ];
  const filter = { urls: WEB_URLS, types: ["main_frame", "sub_frame", "xmlhttprequest"] };
  let isListening = false;
  const listen = (/** @type {boolean} */ isWanted) => {
    if (isListening === isWanted) return;
    isListening = isWanted;
    for (const [event, listener, ...extra] of listeners)
      if (isWanted) event.addListener(listener, filter, ...extra);
      else event.removeListener(listener);
    requests.clear();
  };
  listen(true);
  const update = () => listen(recordedTabs().length > 0);
  void ready.then(() => {
    update();
    onStateChange(update);
  });
}

async function signWords() {
  const { language = "" } = await chrome.storage.local.get("language");
  return (await loadCatalogue(languageFor(String(language)))).recordingSign?.message ?? "";
}

/**
 * @param {chrome.runtime.Port} port
 * @param {RecorderOrder} order
 */
function tell(port, order) {
  if (ports.has(port)) port.postMessage(order);
}

function stopIdleRecorders() {
  for (const port of ports) {
    const { tab: { id = -1 } = {}, frameId } = port.sender ?? {};
    if (recordedTabs().includes(id)) continue;
    tell(port, { sign: null });
    ports.delete(port);
    if (!tabStates.has(id))
      chrome.tabs.sendMessage(id, { steps: [["stopWatching"]] }, { frameId }).catch(ignore);
  }
}

/**
 * Only the extension's own content scripts can open this port. They open it again when the background stops, which
 * starts it again.
 * @param {chrome.runtime.Port} port
 * @param {Promise<unknown>} ready
 */
async function serveRecorder(port, ready) {
  const tabId = port.sender?.tab?.id ?? -1;
  let isOpen = true;
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    isOpen = false;
    ports.delete(port);
  });
  port.onMessage.addListener((/** @type {PageEvent} */ event) =>
    ready.then(() => noteEvent({ ...event, tabId })),
  );
  await ready;
  if (isOpen) ports.add(port);
  stopIdleRecorders();
  tell(port, { sign: await signWords() });
}

/** @param {Promise<unknown>} ready Events can wake the background before the recording is loaded. */
export function followRecording(ready) {
  /**
   * @param {(step: Step) => unknown} handle
   * @returns {(step: Step) => void}
   */
  const ifRecorded = (handle) => (step) =>
    void ready.then(() => recordedTabs().includes(step.tabId) && handle(step));
  const enter = (/** @type {Step} */ { tabId, frameId }) => enterFrame(tabId, frameId).catch(ignore);
  const { webNavigation } = chrome;
  webNavigation.onCommitted.addListener(ifRecorded((step) => noteArrival(step, true)));
  // A frame that a script writes has no commit of its own.
  for (const event of [webNavigation.onCommitted, webNavigation.onDOMContentLoaded])
    event.addListener(ifRecorded(enter));
  for (const event of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated])
    event.addListener(ifRecorded((step) => noteArrival(step, false)));
  webNavigation.onCreatedNavigationTarget.addListener(async ({ tabId, sourceTabId, timeStamp }) => {
    await ready;
    if (!recordedTabs().includes(sourceTabId) || isAgentActing(sourceTabId)) return;
    addTab(tabId, sourceTabId, timeStamp);
    await enterAllFrames(tabId);
  });
  chrome.tabs.onRemoved.addListener((tabId) => void ready.then(() => removeTab(tabId)));
  chrome.runtime.onConnect.addListener(
    (port) => void (port.name === RECORDER_PORT && serveRecorder(port, ready)),
  );
  onStateChange(stopIdleRecorders);
  followRequests(ready);
}
