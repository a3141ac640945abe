/** Suspends an action where it stands until the person has approved a site, or what the action is about to do. */

import { Failure } from "../../shared/failure.js";
import { APPROVED_WORK_MS } from "../../shared/timings.js";
import { seekApproval } from "../access/approvals.js";
import { hostOf, siteOf } from "../access/sites.js";
import { existingTab } from "../base/tabs.js";
import { now } from "../base/waiting.js";
import { describeGiven, describeSteps } from "./shown-steps.js";

/** @import { Action, Step } from "./action.js" */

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
  const { tabId } = action;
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
  for (const { step, tabId: own } of described) keepApproval(action, step, own, address);
}

/**
 * @param {Action} action Its input has been given on another site.
 * @param {string} address Where the form that it has set off is going.
 */
export async function approveForm(action, address) {
  const { tabId, step } = action;
  const { url } = await existingTab(tabId);
  const terms = JSON.stringify([url, address, step.tool, { ...step.args, maxBytes: undefined }]);
  await requireApproval(action, address, { steps: [await describeGiven(action)], tabId, terms });
  keepApproval(action, step, tabId, address);
}

/**
 * @param {Action} action
 * @param {Step} step
 * @param {number} tabId
 * @param {string} address
 */
function keepApproval({ caller: { approvals } }, step, tabId, address) {
  approvals.set(step, [...(approvals.get(step) ?? []), `${tabId} ${siteOf(address)}`]);
}
