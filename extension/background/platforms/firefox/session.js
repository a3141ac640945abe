/** Firefox has no debugger, so an engaged tab's requests are the way in to its pages, bodies and downloads. */

import { hasTier } from "../../access/grant.js";
import { grantOn } from "../../access/ownership.js";
import { isAllowed } from "../../access/sites.js";
import { joinBytes } from "../../base/bytes.js";
import { ignore } from "../../base/errors.js";
import { WEB_URLS } from "../../base/http.js";
import { treatmentOf } from "../../tab/attachments.js";
import { awaitingDownload } from "../../tab/downloads.js";
import { track } from "../../tab/registry.js";
import { AWAITED_TYPES } from "../../tab/requests.js";
import { holdDialogs, stopHoldingDialogs } from "./dialogs.js";
import { catchDownload } from "./downloads.js";
import { hookEarly } from "./early-hooks.js";
import { isNewTabsFile, readInNewTab } from "./new-tab-downloads.js";

/** @import { Platform } from "../../base/platform.js" */

const LARGEST_BODY = 1_000_001;
const MOST_BODY_BYTES = 10_000_000;

/** @type {Map<number, {stop: () => void, bodies: Map<string, Uint8Array>}>} */
const sessions = new Map();

/**
 * @param {Map<string, Uint8Array>} bodies
 * @param {string} requestId
 */
function keepBody(bodies, requestId) {
  const filter = browser.webRequest.filterResponseData(requestId);
  /** @type {Uint8Array[]} */
  const chunks = [];
  let size = 0;
  const finish = () => {
    filter.disconnect();
    bodies.set(requestId, joinBytes(chunks));
    let total = [...bodies.values()].reduce((sum, body) => sum + body.length, 0);
    for (const [id, body] of bodies)
      if (total > MOST_BODY_BYTES || bodies.size > 500) total -= bodies.delete(id) ? body.length : 0;
  };
  filter.ondata = ({ data }) => {
    chunks.push(new Uint8Array(data.slice(0)));
    filter.write(data);
    if ((size += data.byteLength) > LARGEST_BODY) finish();
  };
  filter.onstop = finish;
}

/** @type {Platform["attach"]} */
export async function attach(tabId) {
  if (sessions.has(tabId)) return;
  const state = track(tabId);
  holdDialogs(tabId);
  const bodies = new Map();
  /** @param {browser.webRequest._OnHeadersReceivedDetails} details */
  const hearResponse = async (details) => {
    if (isNewTabsFile(state, details)) return readInNewTab(state, details);
    const isDocument = details.type !== "xmlhttprequest";
    const treatment = isDocument && awaitingDownload(state).length ? treatmentOf(details) : "shown";
    if (treatment !== "shown" && (await catchDownload(state, details, treatment))) return { cancel: true };
    const isRedirect = details.statusCode >= 300 && details.statusCode < 400 && details.statusCode !== 304;
    const grant = grantOn(tabId);
    if (treatment === "saved" || isRedirect || !grant || !isAllowed(grant, details.url)) return {};
    if (hasTier(grant, "full") && !isDocument) keepBody(bodies, details.requestId);
    if (isDocument) await hookEarly(state, details).catch(ignore);
    return {};
  };
  // Firefox saves up word of requests for 250 ms while it is busy, unless a listener can block them.
  const hurry = () => ({});
  const { onBeforeRequest, onHeadersReceived } = browser.webRequest;
  const filter = { urls: WEB_URLS, tabId };
  onBeforeRequest.addListener(hurry, { ...filter, types: [...AWAITED_TYPES] }, ["blocking"]);
  onHeadersReceived.addListener(
    hearResponse,
    { ...filter, types: ["main_frame", "sub_frame", "xmlhttprequest"] },
    ["blocking", "responseHeaders"],
  );
  const stop = () => {
    onBeforeRequest.removeListener(hurry);
    onHeadersReceived.removeListener(hearResponse);
  };
  sessions.set(tabId, { bodies, stop });
}

/** @param {number} tabId */
export async function detach(tabId) {
  sessions.get(tabId)?.stop();
  sessions.delete(tabId);
  stopHoldingDialogs(tabId);
}

/** @type {Platform["responseBody"]} */
export async function responseBody(tabId, { browserId }) {
  return sessions.get(tabId)?.bodies.get(browserId) ?? null;
}
