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

  /** The person's last press may still have an effect. A choice in a context menu makes no event in the page. */
  get isPersonsRecent() {
    const { type, at } = this.#persons;
    return type !== "" && Date.now() - at < (type === "contextmenu" ? CONTEXT_MENU_OPEN_MS : AFTERMATH_MS);
  }
}
