/** One tab's requests: a bounded log for the agent, and what an action still has to wait for. */

import { headerOf, withoutFragment } from "../base/http.js";

/** @import { Timeline } from "./timeline.js" */

const MOST_REQUESTS = 500;
const LONGEST_URL = 2000;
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
 * @property {number} [answered] When its headers came.
 * @property {number} [status]
 * @property {string} [contentType]
 * @property {number} [ms]
 * @property {string} [error]
 * @property {boolean} [endless] A stream of events.
 * @property {boolean} [wasHeld] It never left. The redirect that sends it takes its place.
 */

/** @param {{method: string, url: string}} request */
function endpointOf({ method, url }) {
  return `${method} ${url.replace(/[?#].*/, "")}`;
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
  #timeline;
  /** @type {LoggedRequest[]} */
  #entries = [];
  /** @type {Set<string>} Endpoints that the page has asked again with no action going on. */
  #polled = new Set();
  /** @type {Map<number, LoggedRequest>} The request for the document that each frame shows. */
  #shown = new Map();

  /** The serial of the first request that belongs to the tab's present page. */
  pageStart = 0;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  /** @returns {readonly LoggedRequest[]} Oldest first. */
  get entries() {
    return this.#entries;
  }

  /**
   * @param {chrome.webRequest.OnBeforeRequestDetails & {originUrl?: string}} details
   * @param {boolean} duringAction
   */
  begin({ requestId, method, url, type, frameId, timeStamp, initiator, originUrl }, duringAction) {
    const entry = {
      serial: this.#timeline.next(),
      browserId: requestId,
      method,
      url: url.slice(0, LONGEST_URL),
      type,
      frameId,
      from: originUrl ?? initiator ?? "",
      began: timeStamp,
    };
    if (type === "main_frame") {
      this.#polled.clear();
      this.#entries = this.#entries.filter(({ wasHeld, browserId }) => !wasHeld || browserId !== requestId);
    } else if (!duringAction && type === "xmlhttprequest" && this.#polled.size < 200) {
      const endpoint = endpointOf(entry);
      if (this.#entries.some((each) => endpointOf(each) === endpoint)) this.#polled.add(endpoint);
    }
    if (this.#entries.push(entry) > MOST_REQUESTS) this.#entries.shift();
    this.#timeline.changed();
  }

  /** @param {string} requestId */
  #entryOf(requestId) {
    const isMeant = (/** @type {LoggedRequest} */ entry) => entry.browserId === requestId;
    // A page's own request can outlast its place in the log.
    return this.#entries.findLast(isMeant) ?? [...this.#shown.values()].find(isMeant);
  }

  /** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
  respond(details) {
    const entry = this.#entryOf(details.requestId);
    if (entry) {
      entry.status = details.statusCode;
      entry.answered = details.timeStamp;
      entry.contentType = headerOf(details, "content-type");
      entry.endless = /event-stream/.test(entry.contentType);
    }
    this.#timeline.changed();
  }

  /** @param {{requestId: string, timeStamp: number, statusCode?: number, error?: string}} details */
  end({ requestId, timeStamp, statusCode, error }) {
    const entry = this.#entryOf(requestId);
    if (!entry) return;
    entry.ms = Math.max(0, Math.round(timeStamp - entry.began));
    entry.status ??= statusCode;
    if (error) entry.error = error;
    this.#timeline.changed();
  }

  /** The request for the latest page of the tab, or of one of its frames. */
  lastPage(frameId = 0) {
    return this.#entries.findLast((entry) => entry.type.endsWith("_frame") && entry.frameId === frameId);
  }

  /**
   * @param {number} frameId
   * @param {string} url Of its new document, which may have come from history with no request.
   */
  noteCommit(frameId, url) {
    const [request, before] = [this.lastPage(frameId), this.#shown.get(frameId)];
    if (frameId === 0) this.#shown.clear();
    const address = withoutFragment(url.slice(0, LONGEST_URL));
    const isNew = request && request !== before && withoutFragment(request.url) === address;
    if (frameId === 0) {
      // A redirect keeps the id of the request that led to it.
      const first = isNew
        ? this.#entries.find(({ browserId }) => browserId === request.browserId)
        : undefined;
      this.pageStart = first?.serial ?? this.#timeline.next();
    }
    if (isNew) this.#shown.set(frameId, request);
    else this.#shown.delete(frameId);
  }

  /**
   * The request for the frame's document, if that is text. A player ends or keeps its own as it likes.
   * @param {number} frameId
   */
  shownIn(frameId) {
    const request = this.#shown.get(frameId);
    return /^text\/|html|xml|json/i.test(request?.contentType ?? "") ? request : undefined;
  }

  /**
   * The requests after `serial` that a page may be waiting for: no polls, streams or pictures.
   * @param {number} serial
   */
  awaitedSince(serial) {
    const recent = this.#entries.filter(
      (entry) => entry.serial > serial && AWAITED_TYPES.some((type) => type === entry.type),
    );
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const endpoint of recent.map(endpointOf)) counts.set(endpoint, (counts.get(endpoint) ?? 0) + 1);
    return recent.filter((entry) => {
      const endpoint = endpointOf(entry);
      return !entry.endless && !this.#polled.has(endpoint) && (counts.get(endpoint) ?? 0) < 3;
    });
  }
}
