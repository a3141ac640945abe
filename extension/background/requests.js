/** One tab's requests: a bounded log for the agent, and what an action still has to wait for. */

import { noticeAttachment } from "./downloads.js";

const MOST_REQUESTS = 500;
export const AWAITED_TYPES = /** @type {const} */ (["xmlhttprequest", "script", "stylesheet"]);

/**
 * @typedef {object} LoggedRequest
 * @property {number} serial
 * @property {string} browserId The browser's own id, which redirects share.
 * @property {string} method
 * @property {string} url
 * @property {string} type
 * @property {number} frameId
 * @property {string} from The origin that made it.
 * @property {number} began
 * @property {number} [status]
 * @property {number} [ms]
 * @property {string} [error]
 * @property {boolean} [endless] A stream of events.
 */

/** @param {{method: string, url: string}} request */
function endpointOf({ method, url }) {
  return `${method} ${url.replace(/[?#].*/, "")}`;
}

/**
 * @param {{responseHeaders?: {name: string, value?: string}[]}} response
 * @param {string} name
 */
export function headerOf({ responseHeaders = [] }, name) {
  return responseHeaders.find((header) => header.name.toLowerCase() === name)?.value ?? "";
}

/**
 * The scripts and style sheets that a frame has received, each under the URL that it asked for.
 * @param {LoggedRequest[]} requests
 * @param {number} frameId
 */
export function codeAmong(requests, frameId) {
  /** @type {Map<string, LoggedRequest>} */
  const outcomes = new Map();
  for (const request of requests) {
    const url = outcomes.get(request.browserId)?.url ?? request.url;
    if (request.frameId === frameId && request.type !== "xmlhttprequest")
      outcomes.set(request.browserId, { ...request, url });
  }
  return [...outcomes.values()].flatMap(({ url, began, ms, error, status = 0 }) =>
    ms === undefined || error || status >= 400 ? [] : [{ url, ended: began + ms }],
  );
}

export class RequestLog {
  /** @param {import("./watch.js").Watch} watch */
  constructor(watch) {
    this.watch = watch;
    /** @type {LoggedRequest[]} */
    this.entries = [];
    /** @type {Set<string>} Endpoints that the page has asked again with no action going on. */
    this.polled = new Set();
    const { webRequest } = chrome;
    /** @type {[any, (details: any) => void, string[]][]} */
    this.listeners = [
      [webRequest.onBeforeRequest, (details) => this.begin(details), []],
      [webRequest.onHeadersReceived, (details) => this.hearHeaders(details), ["responseHeaders"]],
      [webRequest.onBeforeRedirect, (details) => this.end(details), []],
      [webRequest.onCompleted, (details) => this.end(details), []],
      [webRequest.onErrorOccurred, (details) => this.end(details), []],
    ];
    // The filter keeps every other tab's traffic from reaching the extension at all.
    const filter = { urls: ["http://*/*", "https://*/*"], tabId: watch.tabId };
    for (const [event, listener, extra] of this.listeners)
      event.addListener(listener, filter, ...(extra.length ? [extra] : []));
  }

  stop() {
    for (const [event, listener] of this.listeners) event.removeListener(listener);
  }

  /** @param {chrome.webRequest.OnBeforeRequestDetails & {originUrl?: string}} details */
  begin({ requestId, method, url, type, frameId, timeStamp, initiator, originUrl }) {
    const { watch } = this;
    const from = originUrl ?? initiator ?? "";
    const entry = {
      serial: ++watch.serial,
      browserId: requestId,
      method,
      url: url.slice(0, 2000),
      type,
      frameId,
      from,
      began: timeStamp,
    };
    if (type === "main_frame") {
      watch.navigation.urls.add(url);
      this.polled.clear();
    } else if (!watch.acting && type === "xmlhttprequest" && this.polled.size < 200) {
      const endpoint = endpointOf(entry);
      if (this.entries.some((each) => endpointOf(each) === endpoint)) this.polled.add(endpoint);
    }
    if (this.entries.push(entry) > MOST_REQUESTS) this.entries.shift();
    watch.changed();
  }

  /** @param {string} requestId */
  entryOf(requestId) {
    return this.entries.findLast((entry) => entry.browserId === requestId);
  }

  /** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
  hearHeaders(details) {
    const entry = this.entryOf(details.requestId);
    if (entry)
      Object.assign(entry, {
        status: details.statusCode,
        endless: /event-stream/.test(headerOf(details, "content-type")),
      });
    if (details.type === "main_frame") this.watch.navigation.httpStatus = details.statusCode;
    if (details.type === "main_frame" || details.type === "sub_frame") noticeAttachment(this.watch, details);
    this.watch.changed();
  }

  /** @param {{requestId: string, timeStamp: number, statusCode?: number, error?: string}} details */
  end({ requestId, timeStamp, statusCode, error }) {
    const entry = this.entryOf(requestId);
    if (!entry) return;
    entry.ms = Math.max(0, Math.round(timeStamp - entry.began));
    entry.status ??= statusCode;
    if (error) entry.error = error;
    this.watch.changed();
  }

  /** The request for the latest page of the tab, or of one of its frames. */
  lastPage(frameId = 0) {
    return this.entries.findLast((entry) => entry.type.endsWith("_frame") && entry.frameId === frameId);
  }

  /**
   * The requests after `serial` that a page may be waiting for: no polls, streams or pictures.
   * @param {number} serial
   */
  awaitedSince(serial) {
    const recent = this.entries.filter(
      (entry) => entry.serial > serial && AWAITED_TYPES.some((type) => type === entry.type),
    );
    const endpoints = recent.map(endpointOf);
    return recent.filter(({ endless }, at) => {
      const repeats = endpoints.filter((each) => each === endpoints[at]).length;
      return !endless && !this.polled.has(endpoints[at]) && repeats < 3;
    });
  }
}
