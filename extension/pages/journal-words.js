/** An agent's attempt in plain words, for the popup and the journal. */

import { kindOf } from "../shared/journal.js";
import { make } from "./dom.js";
import { say } from "./words.js";

/** @import { Attempt } from "../shared/journal.js" */

/** @param {Attempt} attempt The past tense is only for what happened. */
export function whatOf({ tool, target, outcome, done }) {
  const name = tool.replace("browser_", "");
  const wish = outcome !== "ok" && outcome !== "running" && done !== true && say(`will_${name}`);
  const verb = wish ? say("triedTo", wish[0].toLowerCase() + wish.slice(1)) : say(`did_${name}`) || tool;
  return target ? say("didTo", verb, target) : verb;
}

/** @param {Attempt} attempt */
export function outcomeOf({ outcome, done, decision }) {
  const isApproved = decision === "once" || decision === "always";
  const plain = say(`outcome_${outcome}`) || say("outcome_failed");
  if (isApproved && !done && outcome === "approval_needed") return say("outcomeApprovedLater");
  const cause = isApproved
    ? say("outcomeApproved", plain)
    : (decision && say(`decision_${decision}`)) || plain;
  if (!done) return cause;
  // What was done was not refused, whatever stopped the rest.
  const stop = (decision && say(`stopped_${decision}`)) || say(`stopped_${outcome}`) || say("stopped_failed");
  return say(done === true ? "outcomeDone" : "outcomeMaybeDone", stop);
}

/** @param {Attempt} attempt */
export function outcomeLabel(attempt) {
  const className = { ok: "muted", running: "done", refused: "error", failed: "error" }[kindOf(attempt)];
  return make("span", { className }, outcomeOf(attempt));
}

/**
 * @param {number} at
 * @param {Intl.DateTimeFormat} format
 */
export function timeLabel(at, format) {
  return make("time", { className: "muted", dateTime: new Date(at).toISOString() }, format.format(at));
}
