/**
 * A forbidden site's service worker answers a navigation before any rule sees it, unless the tab bypasses all
 * workers. That would also change how allowed sites work. So it is done while the tab's own site has none, and
 * ended as the tab leaves for an allowed address, whose redirects may lead to a site that has one.
 */

import { DEBUGGER_READY_WITHIN_MS } from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import { isOffLimits } from "../../access/guard.js";
import { isAllowedIn } from "../../access/ownership.js";
import { reportUnstoppedForm } from "../../access/unstopped-forms.js";
import { ignore } from "../../base/errors.js";
import { within } from "../../base/waiting.js";
import { tabStates } from "../../tab/registry.js";
import { askBeforeLeaving } from "./leaving.js";
import { holdsNavigations, isAttached, send, sessions } from "./session.js";

const MAY_HAVE_WORKER = /^https:|^http:\/\/(([^/]+\.)?localhost|127(\.\d+){3}|\[::1\])[:/]/;
const LOADED_WITHOUT =
  "To keep the URL rules, this page was loaded without its service worker, so it may differ from what the person sees. browser_navigate with history: reload loads it with the worker.";

/** @type {WeakSet<object>} Actions whose page has said that it is leaving, or opening a tab, with a GET. */
const leftByGet = new WeakSet();

/**
 * @param {number} tabId
 * @param {string} method
 */
function noteMethod(tabId, method) {
  const action = tabStates.get(tabId)?.action;
  if (action) leftByGet[method === "GET" ? "add" : "delete"](action);
}

/**
 * @param {number} tabId
 * @param {string} url
 */
export async function hasWorker(tabId, url) {
  if (!MAY_HAVE_WORKER.test(url)) return false;
  /** @type {{usageBreakdown: {storageType: string, usage: number}[]} | undefined} */
  const stored = await within(
    send(tabId, "Storage.getUsageAndQuota", { origin: new URL(url).origin }).catch(ignore),
    DEBUGGER_READY_WITHIN_MS,
    undefined,
  );
  return (
    stored?.usageBreakdown.some(({ storageType, usage }) => storageType === "service_workers" && usage > 0) ??
    true
  );
}

/**
 * @param {number} tabId
 * @param {boolean} bypass
 */
async function setBypass(tabId, bypass) {
  const session = sessions.get(tabId);
  if (!session || (session.bypassesWorkers ?? (holdsNavigations(tabId) ? null : false)) === bypass) return;
  session.bypassesWorkers = bypass;
  const switching = send(tabId, "Network.setBypassServiceWorker", { bypass }).catch(ignore);
  // No page answers while it is crashed, shows a dialog or is being left.
  const { dialogs, navigation } = tabStates.get(tabId) ?? {};
  if (!dialogs?.open && !navigation?.loss && navigation?.phase !== "requested")
    await within(switching, DEBUGGER_READY_WITHIN_MS, null);
}

/** @param {number} tabId A tab that agents only read goes where the person takes it. */
function guardsWorkers(tabId) {
  return holdsNavigations(tabId) && sessions.get(tabId)?.seemsVisible === true;
}

/** @param {number} tabId */
function watchLeaving(tabId) {
  const session = sessions.get(tabId);
  if (!session || !guardsWorkers(tabId)) return;
  session.asksBeforeLeaving = true;
  return askBeforeLeaving(tabId, true);
}

/**
 * @param {number} tabId
 * @param {string} [url] The page that the tab shows. Left out when it is about to load another.
 */
export async function prepareWorkers(tabId, url) {
  if (!isAttached(tabId)) return;
  if (!sessions.get(tabId)?.asksBeforeLeaving) watchLeaving(tabId);
  await setBypass(tabId, guardsWorkers(tabId) && url !== undefined && !(await hasWorker(tabId, url)));
}

/**
 * Answers a page that waits to leave. It can confirm no command meanwhile, but the browser's own part is done in order.
 * @param {number} tabId
 * @param {{requestId: string, request: {method: string, urlFragment?: string}}} paused
 */
export function prepareLeaving(tabId, { requestId, request: { method, urlFragment = "" } }) {
  const url = urlFragment.slice(1);
  noteMethod(tabId, method);
  if (URL.canParse(url)) setBypass(tabId, isOffLimits(tabId, url, method));
  return send(tabId, "Fetch.fulfillRequest", { requestId, responseCode: 204 });
}

/**
 * Answers a page that is about to open a tab for an action. A new tab cannot be made to bypass workers in time.
 * @param {number} tabId
 * @param {Parameters<typeof prepareLeaving>[1]} paused
 */
export async function judgeNewTab(tabId, { requestId, request: { method, urlFragment = "" } }) {
  const url = urlFragment.slice(1);
  noteMethod(tabId, method);
  const state = tabStates.get(tabId);
  const isAgents = state?.action?.isRunning && !state.hasPersonJoined;
  const isRefused =
    isAgents && URL.canParse(url) && isOffLimits(tabId, url, method) && (await hasWorker(tabId, url));
  if (isRefused) recordBlocked(tabId, url, { method, isForNewTab: true });
  const responseHeaders = [{ name: "bbridge-refused", value: String(isRefused) }];
  return send(tabId, "Fetch.fulfillRequest", { requestId, responseCode: 204, responseHeaders });
}

/**
 * A page's first script can leave before the page asks.
 * @param {number} tabId
 * @param {string} url Its response is held.
 */
export async function prepareArrival(tabId, url) {
  if (guardsWorkers(tabId) && !(await hasWorker(tabId, url))) setBypass(tabId, true);
}

/**
 * The browser reports no request that a worker answers, so a form that has led to a page with none may have been posted there.
 * @param {number} tabId
 * @param {string} url
 */
function reviewFormsPage(tabId, url) {
  const state = tabStates.get(tabId);
  const action = state?.action ?? state?.opener?.action;
  if (!state || !action?.isRecent || leftByGet.has(action)) return;
  const { began = 0, method, status = 0 } = state.requests.lastPage() ?? {};
  const wasPassedOn = method !== "GET" && [307, 308].includes(status);
  if (began < action.armedAt || wasPassedOn) reportUnstoppedForm(action, url);
}

export function followArrivals() {
  chrome.webNavigation.onCommitted.addListener(async ({ tabId, frameId, url, transitionType }) => {
    if (frameId !== 0) return;
    if (transitionType === "form_submit") reviewFormsPage(tabId, url);
    const watching = watchLeaving(tabId);
    if (!sessions.get(tabId)?.bypassesWorkers || !MAY_HAVE_WORKER.test(url)) return;
    // The page's first script can leave before the page asks.
    await within(Promise.resolve(watching), DEBUGGER_READY_WITHIN_MS, null);
    if (tabStates.get(tabId)?.navigation.phase === "requested") return;
    // The page may be about to register its first worker.
    setBypass(tabId, false);
    if (isAllowedIn(tabId, url) && (await hasWorker(tabId, url)))
      tabStates.get(tabId)?.action?.notes.add(LOADED_WITHOUT);
  });
}

/** @param {number} tabId Its navigation was stopped, so the page that stays gets its own worker back. */
export async function prepareStay(tabId) {
  await prepareWorkers(tabId, (await chrome.tabs.get(tabId)).url);
}
