/** What a tab's pages have logged. */

import { pageString } from "../base/text.js";
import { EventList } from "./timeline.js";

/** @import { Timeline } from "./timeline.js" */

const MOST_MESSAGES = 1000;
const MOST_PAGES = 100;

/** @typedef {{level: string, text: string, source: string, at: number, maker: string, isUncaught?: boolean}} ConsoleMessage */

/** @extends {EventList<ConsoleMessage>} */
export class ConsoleLog extends EventList {
  /** @type {{url: string, since: number}[]} The tab's pages, oldest first. */
  #pages = [];

  /** @param {Timeline} timeline */
  constructor(timeline) {
    super(timeline, MOST_MESSAGES);
  }

  /** @param {Omit<ConsoleMessage, "text"> & {parts: string[]}} message `maker` is its document's address or origin. */
  log({ level, parts, source, at, maker, isUncaught }) {
    const [first = "", ...rest] = parts;
    // https://console.spec.whatwg.org/#formatter
    const head = first.replace(/%[sdifoOc]/g, (code) =>
      rest.length ? (code === "%c" ? (rest.shift(), "") : (rest.shift() ?? "")) : code,
    );
    const text = pageString([head, ...rest].join(" "), 1000);
    this.add({ level, text, source: pageString(source, 200), at, maker, isUncaught });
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
