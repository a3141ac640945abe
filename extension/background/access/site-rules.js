/** What the person's rule for a site lets an agent do there. Nothing here has state or does IO. */

import { Failure } from "../../shared/failure.js";
import { hostOf, refusalOf, ruleFor, urlRefused } from "./sites.js";

/** @import { Grant } from "./grant.js" */

/**
 * Why a document may not be read, or null if it may.
 * @param {Grant} grant
 * @param {string} address "" for one that no site made.
 */
export function readRefusal(grant, address) {
  const reason = address && refusalOf(grant, address);
  return reason ? urlRefused(`This page may not be read or used. ${reason}`, address) : null;
}

/**
 * Why a document that may be read may not be given input, or null if it may, at least with the person's approval.
 * @param {Grant} grant
 * @param {string} address
 */
export function actRefusal(grant, address) {
  if (ruleFor(grant, address) !== "read") return null;
  const hint = "Only they can change that, on the extension's options page.";
  const failure = new Failure("permission_denied", "The person lets agents only read that site.", hint);
  return Object.assign(failure, { site: hostOf(address), decision: "rule" });
}
