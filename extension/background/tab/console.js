/** What a tab's pages have logged. */

import { pageString } from "../base/text.js";
import { EventList } from "./timeline.js";

/** @import { Timeline } from "./timeline.js" */

const MOST_MESSAGES = 1000;
const MOST_PAGES = 100;

/**
 * @typedef {object} ConsoleMessage
 * @property {string} level
 * @property {string} text
 * @property {string} source A script's address, with `:line:column`.
 * @property {number} at
 * @property {string} maker
 * @property {boolean} [isUncaught]
 * @property {Promise<void>} [described] Settles once `text` shows its objects in depth.
 */

/**
 * https://console.spec.whatwg.org/#formatter
 * @param {string[]} parts
 */
function formatted([first = "", ...rest]) {
  const head = first.replace(/%[sdifoOc]/g, (code) =>
    rest.length ? (code === "%c" ? (rest.shift(), "") : (rest.shift() ?? "")) : code,
  );
  return pageString([head, ...rest].join(" "), 1000);
}

/** @extends {EventList<ConsoleMessage>} */
export class ConsoleLog extends EventList {
  /** @type {{url: string, since: number}[]} The tab's pages, oldest first. */
  #pages = [];

  /** @param {Timeline} timeline */
  constructor(timeline) {
    super(timeline, MOST_MESSAGES);
  }

  /**
   * @param {Omit<ConsoleMessage, "text"> & {parts: string[]}} given `maker` is its document's address or origin.
   * @param {Promise<string[]>} [fullerParts] They replace `parts` when they come.
   */
  log({ parts, source, ...rest }, fullerParts) {
    /** @type {ConsoleMessage} */
    const message = { ...rest, text: formatted(parts), source: pageString(source, 500) };
    message.described = fullerParts?.then((fuller) => void (message.text = formatted(fuller)));
    this.add(message);
  }

  /**
   * @param {string} url
   * @param {number} since When it can first have logged.
   */
  notePage(url, since) {
    if (this.#pages.push({ url, since }) > MOST_PAGES) this.#pages.shift();
  }

  /**
   * Told by time, as a new page's first messages can come before the word of its arrival.
   * @param {ConsoleMessage} message
   * @returns {string | undefined} The address of its page, if the tab has left that.
   */
  earlierPageOf({ at, maker }) {
    const next = this.#pages.findIndex(({ since }) => since > at + 1);
    return next < 0 ? undefined : (this.#pages[next - 1]?.url ?? maker);
  }
}
