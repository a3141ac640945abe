/** The order of what happens in one tab, and waiting for it. */

import { Waiters } from "../base/waiting.js";

/**
 * @typedef {object} Mark The moment before an action, to tell what it set off from what was already going on.
 * @property {number} serial Events with a higher serial came after it.
 * @property {number} page The same for navigations. It is lower where an action carries on an earlier one.
 */

/** @type {Mark} Before all that is known of a tab. */
export const BEGINNING = { serial: 0, page: 0 };

export class Timeline extends Waiters {
  #serial = 0;

  /** The number of the latest event. */
  get serial() {
    return this.#serial;
  }

  /** Numbers a new event. */
  next() {
    return ++this.#serial;
  }
}

/**
 * The latest events of one kind.
 * @template T
 */
export class EventList {
  #timeline;
  #most;
  /** @type {{serial: number, value: T}[]} */
  #entries = [];

  /**
   * @param {Timeline} timeline
   * @param {number} most
   */
  constructor(timeline, most) {
    this.#timeline = timeline;
    this.#most = most;
  }

  /** @returns {readonly {serial: number, value: T}[]} Oldest first. */
  get entries() {
    return this.#entries;
  }

  /** @param {T} value */
  add(value) {
    if (this.#entries.push({ serial: this.#timeline.next(), value }) > this.#most) this.#entries.shift();
    this.#timeline.changed();
  }

  /** @param {T} value */
  remove(value) {
    this.#entries = this.#entries.filter((entry) => entry.value !== value);
  }

  /** @param {{serial: number}} mark */
  since(mark) {
    return this.#entries.filter(({ serial }) => serial > mark.serial).map(({ value }) => value);
  }
}
