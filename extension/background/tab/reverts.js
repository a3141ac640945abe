/** The times that a tab was brought back from a forbidden page. */

import { REVERT_STREAK_MS } from "../../shared/timings.js";
import { now } from "../base/waiting.js";

/** @import { Timeline } from "./timeline.js" */

export class Reverts {
  #timeline;
  #running = 0;
  /** @type {number[]} */
  #times = [];

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  get isRunning() {
    return this.#running > 0;
  }

  /** @param {number} time */
  hasBegunSince(time) {
    return this.#times.some((at) => at >= time);
  }

  /** @returns {number} How many there have been in quick succession, with this one. */
  begin() {
    this.#times = [...this.#times.filter((at) => now() - at < REVERT_STREAK_MS), now()];
    this.#running++;
    this.#timeline.changed();
    return this.#times.length;
  }

  end() {
    this.#running--;
    this.#timeline.changed();
  }
}
