/**
 * Runs a tool under the person's site rules. A guard that meets a site or an action which the person must first
 * be asked about stops the tool before it has done anything; here they are asked, and it is tried again.
 */

import { Failure } from "../../shared/failure.js";
import { APPROVAL_LASTS_MS, APPROVED_WORK_MS } from "../../shared/timings.js";
import { seekApproval, takeApproval } from "../access/approvals.js";
import { requestBehind } from "../access/blocked.js";
import { askerOf } from "../access/grant.js";
import { makeCurrent } from "../access/current-tabs.js";
import { ActionUnapproved } from "../access/site-rules.js";
import { isUnasked, siteOf } from "../access/sites.js";
import { now } from "../base/waiting.js";
import { describeSteps } from "./shown-steps.js";
import { inTab } from "./turns.js";

/** @import { Request } from "../access/approvals.js" */
/** @import { Action, Caller } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */

/**
 * @typedef {{tool: string, args: Record<string, any>}} Step
 * @typedef {{tabId?: number, action?: Action, mark?: Mark}} Progress How far an attempt has come.
 * @typedef {Record<string, any>} Result
 * @typedef {{step: Step, done?: Result}} Work What is left to do, and the result of an action that led there.
 */

// A page can lead from one new site to the next without end.
const MOST_ATTEMPTS = 12;
const GOES_ON =
  "Tell the person, then repeat the call, or a batch from this step: it goes on once they have approved.";

/** @type {Map<string, Work>} Actions that were done, and wait at the site that they led to. */
const unfinished = new Map();

/**
 * @param {Caller} caller
 * @param {string} site
 * @param {Pick<Request, "page" | "steps">} shown
 * @param {unknown} [unshown] What else the answer is tied to.
 * @returns {Request}
 */
function requestFor({ grant, agent }, site, shown, unshown) {
  const asker = askerOf(grant);
  const subject = JSON.stringify([asker, site, shown.steps, unshown]);
  return { asker, subject, pairing: grant.pairing, agent, isKey: grant.key !== undefined, site, ...shown };
}

/**
 * @param {Caller} caller
 * @param {Request} request
 * @param {string} state What has and has not happened, for the agent.
 */
async function requireApproval(caller, request, state) {
  const { signal, deadline } = caller;
  caller.site ||= request.site;
  const verdict = await seekApproval(request, { signal, ms: deadline - now() - APPROVED_WORK_MS });
  if (verdict === "approved") return;
  const what = request.steps.length ? "this action" : "that site";
  const failure =
    verdict === "refused"
      ? new Failure(
          "permission_denied",
          `The person has refused ${what}. ${state}`,
          "Do not try another way.",
        )
      : new Failure("approval_needed", `The person has yet to approve ${what}. ${state}`, GOES_ON);
  throw Object.assign(failure, { site: request.site });
}

/**
 * @param {Caller} caller
 * @param {number} tabId
 * @param {Step} step
 * @param {string} site
 */
async function approveAction(caller, tabId, step, site) {
  const steps = [step, ...caller.laterSteps];
  const { url, ...shown } = await inTab(caller, tabId, { tier: "read-only", needs: "dialog" }, (action) =>
    describeSteps(action, steps),
  );
  const request = requestFor(caller, site, shown, [tabId, url, steps]);
  if (takeApproval(request)) caller.approvedActions.add(site);
  else await requireApproval(caller, request, "Nothing of it was done.");
}

/**
 * How to go on, if an attempt was stopped on its way to a site that the person has not been asked about.
 * @param {Caller} caller
 * @param {Work} work
 * @param {Progress} progress
 * @param {Result | undefined} result
 * @returns {(Work & {url: string, method: string}) | null}
 */
function wayOn({ grant }, { step, done }, { action, mark }, result) {
  const blocked = action?.drives && mark ? action.state.blocked.since(mark).at(-1) : undefined;
  const request = blocked && requestBehind(blocked);
  if (!action || !request || !isUnasked(grant, request.url)) return null;
  const { url, isNewTab } = request;
  const { tabId } = action;
  if (step.tool === "browser_download") return { ...request, step: { ...step, args: { url } } };
  if (step.tool === "browser_tab_open" && !result)
    return { ...request, done, step: { ...step, args: { ...step.args, url } } };
  const { observe } = step.args;
  const next = isNewTab
    ? { tool: "browser_tab_open", args: { url, observe: false } }
    : { tool: "browser_navigate", args: { tabId, url, observe } };
  return { ...request, step: next, done: done ?? result };
}

/**
 * One result for an action and the navigation that was made up for it.
 * @param {Caller} caller
 * @param {Work} work
 * @param {Result} result
 */
function joined({ grant }, { step, done }, result) {
  if (!done) return result;
  const action = { ...done, navBlocked: undefined, changed: undefined };
  if (step.tool !== "browser_tab_open")
    return {
      ...action,
      ...result,
      ...(done.tab && { tab: { ...done.tab, url: result.url, title: result.title } }),
    };
  makeCurrent(grant, done.tabId);
  return { ...action, openedTabs: [...(done.openedTabs ?? []), result.tab] };
}

/**
 * @param {Caller} caller
 * @param {Step} first
 * @param {(step: Step, progress: Progress) => Promise<Result>} attempt
 */
export async function withApprovals(caller, first, attempt) {
  const name = () => JSON.stringify([askerOf(caller.grant), first]);
  /** @type {Work} */
  let work = (unfinished.size && unfinished.get(name())) || { step: first };
  if (work.step !== first) unfinished.delete(name());
  for (let attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
    /** @type {Progress} */
    const progress = {};
    /** @type {{result?: Result, error?: any}} */
    const { result, error } = await attempt(work.step, progress).then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    const onward = result || error.code === "url_not_allowed" ? wayOn(caller, work, progress, result) : null;
    if (onward?.method === "GET") {
      work = onward;
    } else if (onward) {
      const request = requestFor(caller, siteOf(onward.url), { page: "", steps: [] });
      await requireApproval(caller, request, "The form for it was not sent.");
      throw new Failure(
        "page_action_failed",
        "The form was not sent, as the person had first to approve its site. They now have.",
        "Send it again.",
      );
    } else if (result) {
      return joined(caller, work, result);
    } else if (progress.action?.acted) {
      throw error;
    } else if (error instanceof ActionUnapproved && progress.tabId !== undefined) {
      await approveAction(caller, progress.tabId, work.step, error.site);
    } else if (error.address && isUnasked(caller.grant, error.address)) {
      const request = requestFor(caller, siteOf(error.address), { page: "", steps: [] });
      const state = work.done ? "The action was done, and leads there." : "Nothing of it was read or used.";
      await requireApproval(caller, request, state).catch((failure) => {
        if (failure.code === "approval_needed" && work.step !== first) keep(name(), work);
        throw failure;
      });
    } else {
      throw error;
    }
  }
  throw new Failure(
    "approval_needed",
    "The page kept changing, or leading to new sites, as the person was asked.",
    GOES_ON,
  );
}

/**
 * @param {string} name
 * @param {Work} work
 */
function keep(name, work) {
  unfinished.set(name, work);
  setTimeout(() => unfinished.get(name) === work && unfinished.delete(name), APPROVAL_LASTS_MS);
}
