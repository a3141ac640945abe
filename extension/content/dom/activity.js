/** Counts changes to the page, so that caches and waits can tell whether anything has happened. */

import { BURST_MS } from "../../shared/timings.js";

export function isChanging() {
  return performance.now() - activity.at < BURST_MS && activity.count !== activity.settled;
}

/**
 * `count` grows with every mutation or scroll; `settled` is its value after the last calm frame.
 * `newsAt` is when the page's words last changed, and `frameAt` when the last awaited frame was drawn.
 */
export const activity = { count: 0, settled: 0, at: -Infinity, newsAt: -Infinity, frameAt: Infinity };

export function noteActivity() {
  activity.count++;
  activity.at = performance.now();
}
