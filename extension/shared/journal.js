/** The journal as it is stored: one item an entry, so that a call writes only its own. */

/**
 * @typedef {object} Attempt What an agent did or tried. It never holds typed text.
 * @property {number} at Milliseconds since the epoch.
 * @property {string} pairing Its id.
 * @property {string} gateway The pairing's name at the time.
 * @property {string} agent "" for a page that went somewhere by itself in a shared tab.
 * @property {boolean} isKey The agent came with a key, and has that key's name.
 * @property {string} tool Such as "browser_click".
 * @property {string} site The host, or "". For a refusal, the one that was refused.
 * @property {string} target The element's name, or "".
 * @property {string} outcome "ok", "running", "interrupted" by a stop of the background, or an error code.
 * @property {true | "unknown"} [done] For an attempt that failed, whether its input had been given.
 * @property {Decision} [decision] The person's part in the outcome.
 * @property {string} [request] The approval that was still open when the call ended.
 */

/**
 * @typedef {import("./view.js").ApprovalAnswer | "unanswered" | "rule" | "takeBack" | "keyEnded"} Decision
 * @typedef {Pick<Attempt, "site" | "outcome" | "done" | "decision" | "request"> & {target?: string}} Facts
 */

/**
 * An attempt with its repeats. `at` is the time of the last, and `serial` gives the order.
 * @typedef {Attempt & {serial: number, firstAt: number, count: number}} Entry
 */

export const ENTRY_PREFIX = "journal:";

/** @returns {Promise<Entry[]>} Oldest first. */
export async function storedEntries() {
  const items = Object.entries(await chrome.storage.local.get(null));
  const entries = items.flatMap(([name, entry]) => (name.startsWith(ENTRY_PREFIX) ? [entry] : []));
  return /** @type {Entry[]} */ (entries).sort((one, other) => one.serial - other.serial);
}

/**
 * @param {Pick<Attempt, "outcome" | "done" | "decision">} attempt
 * @returns {"ok" | "running" | "refused" | "failed"} Only what was not done can have been refused.
 */
export function kindOf({ outcome, done, decision }) {
  if (outcome === "ok" || outcome === "running") return outcome;
  if (outcome === "approval_needed" && !done && (decision === "once" || decision === "always")) return "ok";
  const refusals = ["paused", "permission_denied", "tab_not_owned", "url_not_allowed", "approval_needed"];
  return refusals.includes(outcome) && !done ? "refused" : "failed";
}
