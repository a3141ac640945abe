/** Looks at a tab's navigations while the debugger holds them. Aborting one there leaves the page as it is. */

import { NAVIGATION_HEARD_WITHIN_MS } from "../../../shared/timings.js";
import { recordBlocked } from "../../access/blocked.js";
import { actionToApprove, isOffLimits, releaseIfPersonSteers } from "../../access/guard.js";
import { headerOf, LEAVING_PATH } from "../../base/http.js";
import { tabStates } from "../../tab/registry.js";
import { catchDownload } from "./downloads.js";
import { hasWorker, judgeNewTab, prepareArrival, prepareLeaving, prepareStay } from "./service-workers.js";
import { detach, holdsNavigations, send, sessions } from "./session.js";
import {
  decideDivertedForm,
  destinationBehind,
  detourForm,
  divertForm,
  isDiverted,
} from "./waiting-forms.js";

/** @param {number} tabId */
async function mainFrameOf(tabId) {
  return (await chrome.debugger.getTargets()).find((target) => target.tabId === tabId)?.id;
}

/**
 * @param {number} tabId
 * @param {{url: string, method: string}} next
 * @param {{frameId: string, request: {url: string}}} paused The request for it, or one that is redirected there.
 */
async function isForbidden(tabId, { url, method }, { frameId, request }) {
  if (!isOffLimits(tabId, url, method) || frameId !== (await mainFrameOf(tabId))) return false;
  const state = tabStates.get(tabId);
  const logged = () => {
    const last = state?.requests.lastPage();
    return last?.url.split("#")[0] === request.url.slice(0, 2000) && last.ms === undefined ? last : undefined;
  };
  await state?.until(logged, NAVIGATION_HEARD_WITHIN_MS);
  // The debugger does not say who is behind a request. With no word from elsewhere, it is the page.
  return !releaseIfPersonSteers(tabId, logged()?.from ?? "null");
}

/**
 * Where a response leads, if a forbidden site's service worker would answer there before the debugger could hold it.
 * @param {number} tabId
 * @param {any} paused
 */
async function redirectToWorker(tabId, paused) {
  const { request, responseStatusCode: status } = paused;
  const location = [301, 302, 303, 307, 308].includes(status) && headerOf(paused, "location");
  const url = location && URL.parse(location, request.url)?.href;
  const method = status >= 307 ? request.method : "GET";
  if (!url || sessions.get(tabId)?.bypassesWorkers || !isOffLimits(tabId, url, method)) return null;
  if (!(await hasWorker(tabId, url))) return null;
  // If it is stopped here, only this tells that the site has had a form.
  const logged = tabStates.get(tabId)?.requests.lastPage();
  if (logged) logged.status ??= status;
  return { url, method };
}

/**
 * @param {number} tabId
 * @param {any} paused
 */
export async function decidePausedRequest(tabId, paused) {
  const { requestId, request, frameId, responseStatusCode: statusCode } = paused;
  const state = tabStates.get(tabId);
  if (paused.resourceType === "XHR" && new URL(request.url).pathname === LEAVING_PATH)
    return (request.url.endsWith("?new-tab") ? judgeNewTab : prepareLeaving)(tabId, paused);
  if (isDiverted(paused)) return decideDivertedForm(tabId, paused);
  if (request.method !== "GET" && destinationBehind(request.url)) return divertForm(tabId, paused);
  // A certificate warning may follow. No command gets past one, so a session would hold the tab's next request for ever.
  const mayWarn = paused.responseErrorReason === "Failed" && request.url.startsWith("https:");
  if (mayWarn && frameId === (await mainFrameOf(tabId))) return detach(tabId);
  const next = statusCode === undefined ? request : await redirectToWorker(tabId, paused);
  if (next && (await isForbidden(tabId, next, paused))) {
    if (actionToApprove(tabId, next)) {
      if (next === request) return divertForm(tabId, paused);
      if (!(await hasWorker(tabId, request.url))) return detourForm(tabId, paused, next.url);
    }
    recordBlocked(tabId, next.url, next);
    await send(tabId, "Fetch.failRequest", { requestId, errorReason: "Aborted" });
    return prepareStay(tabId);
  }
  if (!next && state && (await catchDownload(state, paused))) return;
  if (statusCode === 200 && holdsNavigations(tabId) && frameId === (await mainFrameOf(tabId)))
    await prepareArrival(tabId, request.url);
  return send(tabId, "Fetch.continueRequest", { requestId });
}
