/** The latest calls, for the popup. */

import { stateChanged } from "./signal.js";

const MOST_KEPT = 30;

/** @type {import("../shared/view.js").Activity[]} Newest first. */
export const activity = [];

/** @param {import("../shared/view.js").Activity} entry */
export function recordActivity(entry) {
  if (activity.unshift(entry) > MOST_KEPT) activity.pop();
  stateChanged();
}
