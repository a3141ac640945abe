/** The one way out: every result and every error leaves through here. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { hasTier } from "../access/grant.js";
import { wireError } from "../base/errors.js";
import { withSecretsMasked } from "../tab/secrets.js";

/** @import { Caller } from "../action/caller.js" */

// These say why a call was stopped, and by themselves would read as if nothing had happened.
const STOPS =
  /^(paused|permission_denied|approval_needed|url_not_allowed|tab_not_owned|tab_not_found|timeout)$/;
const NEEDS_NAVIGATION = /browser_navigate|browser_tab_open|^Navigate /;
const FOR_READERS = "You may only read. Ask the person to share a tab with that page from the bbridge popup.";

/**
 * An error as the agent gets it: with whether input was given, and a hint that its tier lets it follow.
 * @param {Caller} caller
 * @param {unknown} failure
 * @param {number} [first] The first of the caller's actions that belongs to the step that failed.
 */
export function errorFor(caller, failure, first = 0) {
  const error = { ...wireError(failure), done: caller.doneSince() };
  const own = caller.doneSince(first);
  // With page text, the message ends in a colon that introduces it.
  const add = (/** @type {string} */ sentence) =>
    (error.message = error.pageText ? `${sentence} ${error.message}` : `${error.message} ${sentence}`);
  if (own === true && STOPS.test(error.code)) add("The action was done before that, in whole or in part.");
  else if (own && STOPS.test(error.code)) add("The action had begun, and its outcome is unknown.");
  else if (!own && error.done) add("This step gave no input, but earlier ones were done.");
  if (NEEDS_NAVIGATION.test(error.hint) && !hasTier(caller.grant, "navigate-allowlist"))
    error.hint = FOR_READERS;
  return error;
}

/**
 * @param {unknown} id The request's.
 * @param {Caller} caller
 * @param {Promise<object>} work
 */
export async function replyTo(id, caller, work) {
  /** @param {object} body */
  const outgoing = (body) => ({ ...withSecretsMasked(body), site: caller.site });
  try {
    return { type: "result", id, ok: true, result: outgoing(await work) };
  } catch (error) {
    return { type: "result", id, ok: false, error: outgoing(errorFor(caller, error)) };
  }
}

/** Stands in for a result that no message can hold. */
export function tooLargeResult() {
  return new Failure(
    "too_large",
    `A result is limited to ${LIMITS.MESSAGE_BYTES / 2 ** 20} MB. ` +
      "The call was carried out, but its result did not come through.",
    "Ask for less in one call: split a batch, or lower maxBytes.",
  );
}
