/** Passes the browser's news of one tab's requests to its state. */

import { headerOf, LEAVING_PATH, WEB_URLS } from "../base/http.js";
import { downloadOf, treatmentOf } from "./attachments.js";
import { noteDownload } from "./downloads.js";
import { notePageEnd } from "./navigation-events.js";

/** @import { RequestLog } from "./requests.js" */
/** @import { TabState } from "./state.js" */

/** @param {TabState} state */
export function followRequests(state) {
  const { requests, navigation, timeline } = state;
  /** @param {chrome.webRequest.OnBeforeRequestDetails} details */
  const begin = (details) => {
    if (details.type === "main_frame") navigation.request(details.url);
    if (details.url.includes(LEAVING_PATH) && new URL(details.url).pathname === LEAVING_PATH) return;
    requests.begin(details, state.action?.isRunning ?? false);
  };
  /** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
  const respond = (details) => {
    const challenge = details.statusCode === 401 ? headerOf(details, "www-authenticate") : "";
    if (details.type === "main_frame")
      navigation.respond(details.statusCode, /^(basic|digest|ntlm)\b/i.test(challenge));
    if (details.type.endsWith("_frame") && treatmentOf(details) === "saved")
      noteDownload(state, downloadOf(details));
    requests.respond(details);
  };
  /** @param {Parameters<RequestLog["end"]>[0] & {type: string}} details */
  const end = (details) => {
    requests.end(details);
    if (details.type === "main_frame") notePageEnd(state);
  };
  const { webRequest } = chrome;
  /** @type {[any, (details: any) => void, ...string[][]][]} */
  const listeners = [
    [webRequest.onBeforeRequest, begin],
    [webRequest.onHeadersReceived, respond, ["responseHeaders"]],
    [webRequest.onBeforeRedirect, end],
    [webRequest.onCompleted, end],
    [webRequest.onErrorOccurred, end],
  ];
  // The filter keeps every other tab's traffic from reaching the extension at all.
  const filter = { urls: WEB_URLS, tabId: state.tabId };
  for (const [event, listener, ...extra] of listeners) event.addListener(listener, filter, ...extra);
  timeline.listen(() => {
    if (timeline.isClosed) for (const [event, listener] of listeners) event.removeListener(listener);
  });
}
