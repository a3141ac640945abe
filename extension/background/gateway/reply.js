/** The one way out: every result and every error leaves through here. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { wireError } from "../base/errors.js";
import { withSecretsMasked } from "../tab/secrets.js";

/** @import { Caller } from "../action/action.js" */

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
    return { type: "result", id, ok: false, error: outgoing(wireError(error)) };
  }
}

/**
 * Stands in for a reply that no message can hold.
 * @param {unknown} id The request's.
 */
export function tooLargeReply(id) {
  const failure = new Failure(
    "too_large",
    `A result is limited to ${LIMITS.MESSAGE_BYTES / 2 ** 20} MB. ` +
      "The call was carried out, but its result did not come through.",
    "Ask for less in one call: split a batch, or lower maxBytes.",
  );
  return { type: "result", id, ok: false, error: wireError(failure) };
}
