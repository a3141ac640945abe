/**
 * Tells the person's presses of keys and buttons from an action's. A page sees no difference, so its frames report
 * every real press, and those that no action has given are the person's.
 */

import { AFTERMATH_MS, CLOCKS_AGREE_WITHIN_MS, CONTEXT_MENU_OPEN_MS } from "../../shared/timings.js";

/** @typedef {{type: string, at: number}} Press An event's type, and its time on the clock of `Date.now`. */

const MOST_KEPT = 500;

export class Presses {
  /** @type {{left: Record<string, number>, from: number, to: number}[]} */
  #given = [];
  /** @type {Press} */
  #persons = { type: "", at: -Infinity };
  /** The latest new tab that the page itself has asked for. */
  #requested = { url: "", at: -Infinity };

  /**
   * @template T
   * @param {Record<string, number>} counts How many events of each type the input makes.
   * @param {() => Promise<T>} give Resolves once the page has handled them.
   */
  whileGiving(counts, give) {
    const given = { left: { ...counts }, from: Date.now() - CLOCKS_AGREE_WITHIN_MS, to: Infinity };
    if (this.#given.push(given) > MOST_KEPT) this.#given.shift();
    return give().finally(() => (given.to = Date.now() + CLOCKS_AGREE_WITHIN_MS));
  }

  /**
   * @param {Press} press
   * @returns {boolean} Whether it is the person's.
   */
  hear({ type, at }) {
    const given = this.#given.find(({ left, from, to }) => left[type] > 0 && from <= at && at <= to);
    if (given) given.left[type]--;
    else this.#persons = { type, at };
    return !given;
  }

  /** The page that the person pressed in has gone, and can open nothing more. */
  leavePage() {
    this.#persons.type = "";
  }

  /** @param {number} time */
  hasPersonsSince(time) {
    return this.#persons.at >= time;
  }

  /** @param {string} url The page is opening a tab for it, by a link, a form or a script. */
  noteTabRequest(url) {
    this.#requested = { url, at: Date.now() };
  }

  /**
   * Whether the person's last press may have opened a tab. A choice in a context menu comes late and makes no event in
   * the page, so any tab that the page is not known to have asked for may be one.
   * @param {string} [url] The tab's first.
   */
  mayHaveOpened(url) {
    const { type, at } = this.#persons;
    const isPages = url === this.#requested.url && Date.now() - this.#requested.at < AFTERMATH_MS;
    const mayBeMenus = type === "contextmenu" && !isPages;
    return type !== "" && Date.now() - at < (mayBeMenus ? CONTEXT_MENU_OPEN_MS : AFTERMATH_MS);
  }
}
