/** Suspends an action where it stands until the person has approved a site, or what the action is about to do. */

import { Failure } from "../../shared/failure.js";
import { APPROVED_WORK_MS } from "../../shared/timings.js";
import { seekApproval } from "../access/approvals.js";
import { hostOf, siteOf } from "../access/sites.js";
import { existingTab } from "../base/tabs.js";
import { now } from "../base/waiting.js";
import { describeSteps } from "./shown-steps.js";

/** @import { Action } from "./action.js" */

const GOES_ON =
  "Tell the person, then repeat the call: it goes on once they have approved, and does nothing twice.";

/**
 * @param {Action} action
 * @param {string} address
 * @param {Omit<Parameters<typeof seekApproval>[1], "site" | "host">} asked
 */
async function requireApproval(action, address, asked) {
  const { grant, signal, deadline, entry } = action;
  const [site, host] = [siteOf(address), hostOf(address)];
  action.site ||= host;
  const ms = deadline - now() - APPROVED_WORK_MS;
  const { answer, id } = await seekApproval(grant, { site, host, ...asked }, { signal, ms });
  entry.noteAnswer(answer, id);
  if (answer === "once" || answer === "always") return;
  const what = asked.steps.length ? "this action" : "that site";
  const failure = answer
    ? new Failure("permission_denied", `The person has refused ${what}.`, "Do not try another way.")
    : new Failure("approval_needed", `The person has yet to approve ${what}.`, GOES_ON);
  throw Object.assign(failure, { site: host });
}

/**
 * @param {Action} action
 * @param {string} address
 */
export function approveVisit(action, address) {
  return requireApproval(action, address, { steps: [] });
}

/**
 * One answer covers the action and the later steps that are shown with it, each in the tab that is shown for it.
 * @param {Action} action
 * @param {string} address Of the document that the input would touch.
 */
export async function approveAction(action, address) {
  const { tabId, caller } = action;
  const { url } = await existingTab(tabId);
  let described = await describeSteps(action);
  // A page's title can tick, so it is no part of what is approved.
  const termsNow = () =>
    JSON.stringify([
      url,
      described.map(({ step, tabId: own, shown }) => [
        own,
        shown.target,
        step.tool,
        { ...step.args, tabId: undefined, maxBytes: undefined },
      ]),
    ]);
  for (let terms = ""; terms !== termsNow(); described = await describeSteps(action)) {
    terms = termsNow();
    await requireApproval(action, address, { steps: described.map(({ shown }) => shown), tabId, terms });
    if ((await existingTab(tabId)).url !== url)
      throw new Failure(
        "stale_ref",
        "The tab went to another page while the person was asked, so their approval was not used.",
        "Take a new browser_snapshot.",
      );
  }
  for (const { step, tabId: own } of described)
    caller.approvals.set(step, [...(caller.approvals.get(step) ?? []), `${own} ${siteOf(address)}`]);
}
