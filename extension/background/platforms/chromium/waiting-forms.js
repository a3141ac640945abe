/**
 * Keeps a form waiting while the person is asked. Chromium continues every paused request when a debugger session
 * ends, so the form waits as a request that has already failed: it is diverted to a `blob:` address, which the network
 * service refuses, and paused at that error. A 307 then sends it. The address has the form's own origin, so that
 * redirect leaves its `Origin` header as it was.
 */

import { Failure } from "../../../shared/failure.js";
import { recordBlocked } from "../../access/blocked.js";
import { actionToApprove, isApprovedMeanwhile, revertNavigation } from "../../access/guard.js";
import { holdings } from "../../access/ownership.js";
import { pausedFailure } from "../../access/pause.js";
import { isWeb } from "../../access/sites.js";
import { ignore } from "../../base/errors.js";
import { headerOf, LEAVING_PATH } from "../../base/http.js";
import { sleep } from "../../base/waiting.js";
import { tabStates } from "../../tab/registry.js";
import { readDraft, restoreDraft } from "./drafts.js";
import { prepareStay } from "./service-workers.js";
import { send, sessions } from "./session.js";

/** @typedef {{requestId: string, request: {url: string, method: string, urlFragment?: string}}} Paused */

const DIVERTED = "blob:";
const DETOUR = `${LEAVING_PATH}?form=`;

/** @type {WeakMap<object, import("./drafts.js").Draft | undefined>} For the state of each tab whose form waits. */
const drafts = new WeakMap();

/** @param {boolean} [isPause] The person ended it, which pauses all agents. */
function sessionEnded(isPause = false) {
  if (isPause)
    return new Failure(
      "paused",
      "The person has paused all agents, so the form was not sent.",
      pausedFailure().hint,
    );
  return new Failure(
    "page_action_failed",
    "The debugger's session ended while the person was asked, so the form was not sent.",
    "Take a browser_snapshot to check its fields before you send it again.",
  );
}

/**
 * @param {number} tabId
 * @param {Paused} paused Before it has left.
 */
export function divertForm(tabId, { requestId, request: { url, urlFragment = "" } }) {
  return send(tabId, "Fetch.continueRequest", { requestId, url: DIVERTED + url + urlFragment });
}

/**
 * A response cannot be diverted, and a service worker would get the request that it leads to. So the form is first
 * redirected within the site that has just answered it, and diverted before that request leaves.
 * @param {number} tabId
 * @param {any} paused At a 307 or 308 from a site that has no worker.
 * @param {string} url Where it leads.
 */
export function detourForm(tabId, paused, url) {
  const { requestId, request, responseStatusCode: responseCode } = paused;
  const responseHeaders = [
    { name: "Location", value: new URL(request.url).origin + DETOUR + encodeURIComponent(url) },
    { name: "Referrer-Policy", value: headerOf(paused, "referrer-policy") },
    { name: "Cache-Control", value: "no-store" },
  ];
  return send(tabId, "Fetch.fulfillRequest", { requestId, responseCode, responseHeaders, body: "" });
}

/** @param {string} url If it is a detour, where the form is going. */
export function destinationBehind(url) {
  const { pathname, searchParams } = new URL(url);
  return (pathname === LEAVING_PATH && URL.parse(searchParams.get("form") ?? "")?.href) || null;
}

/** @param {Paused} paused */
export function isDiverted({ request }) {
  return request.url.startsWith(DIVERTED) && request.method !== "GET";
}

/**
 * @param {number} tabId
 * @param {Paused} paused At its error.
 */
export async function decideDivertedForm(tabId, { requestId, request: { url, method, urlFragment = "" } }) {
  const address = url.slice(DIVERTED.length);
  const form = { url: destinationBehind(address) ?? address, method };
  const action = actionToApprove(tabId, form);
  const session = Object.assign(sessions.get(tabId) ?? {}, { waitingForm: { requestId, action } });
  const state = tabStates.get(tabId) ?? {};
  drafts.set(state, await readDraft(tabId));
  const isApproved = await isApprovedMeanwhile(tabId, form);
  if (session.waitingForm?.requestId === requestId) Object.assign(session, { waitingForm: undefined });
  if (isApproved) {
    drafts.delete(state);
    const logged = tabStates.get(tabId)?.requests.lastPage();
    if (logged && logged.status === undefined) logged.wasHeld = true;
    const responseHeaders = [
      { name: "Location", value: form.url.includes("#") ? form.url : form.url + urlFragment },
    ];
    const redirect = { requestId, responseCode: 307, responseHeaders, body: "" };
    return send(tabId, "Fetch.fulfillRequest", redirect).catch(() => action?.abort(sessionEnded()));
  }
  recordBlocked(tabId, form.url, form);
  await send(tabId, "Fetch.failRequest", { requestId, errorReason: "Aborted" });
  drafts.delete(state);
  await prepareStay(tabId);
}

/**
 * @param {number} tabId Its session was ended from outside.
 * @param {boolean} isPause By the person.
 */
export function dropWaitingForm(tabId, isPause) {
  sessions.get(tabId)?.waitingForm?.action?.abort(sessionEnded(isPause));
}

/**
 * When a session ends under a waiting form, the form's error takes the place of its page.
 * @param {Promise<unknown>} ready
 */
export function returnToDroppedForms(ready) {
  chrome.webNavigation.onErrorOccurred.addListener(async ({ tabId, frameId, url, error }) => {
    if (frameId !== 0 || !isWeb(url) || !error.includes("UNKNOWN_URL_SCHEME")) return;
    await ready;
    // The tab's state hears of the error first.
    await sleep(0);
    const state = tabStates.get(tabId);
    const draft = state && drafts.get(state);
    if (state) drafts.delete(state);
    const isLeaving = state?.action?.isRunning && state.action.tool.navigates;
    if (!holdings.has(tabId) || isLeaving) return;
    await revertNavigation(tabId, true);
    if (draft) await restoreDraft(tabId, draft).catch(ignore);
  });
}
