/**
 * An action can lead to a site that the person has not been asked about. The guard stops that request, and a
 * follow-up step makes it once they have approved. The action itself is never run again: what is left to do is kept
 * in session storage, and a call that repeats the action goes on from there.
 */

import { Failure } from "../../shared/failure.js";
import { APPROVAL_LASTS_MS } from "../../shared/timings.js";
import { requestBehind } from "../access/blocked.js";
import { makeCurrent } from "../access/current-tabs.js";
import { askerOf } from "../access/grant.js";
import { isUnasked, siteOf } from "../access/sites.js";
import { chooseTab } from "../access/tabs.js";
import { ignore } from "../base/errors.js";

/** @import { Action, Done, Step } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */
/** @import { Result } from "./dispatch.js" */

/**
 * @typedef {object} FollowUp
 * @property {string} call The agent and its step.
 * @property {{tabId: number, url: string}} [page] Where the step was done. It holds only while the tab is there.
 * @property {number} since
 * @property {Done} done
 * @property {Step} [next] None if the request was a form, which cannot be made again.
 * @property {Result} [result] The action's own.
 */

// A page can lead from one new site to the next without end.
const MOST_FOLLOW_UPS = 12;
const MOST_KEPT = 50;
const NOT_REPEATED = "The action was done by your earlier call, and was not done again.";

/** @type {FollowUp[]} */
let kept = [];

export async function loadFollowUps() {
  kept = /** @type {FollowUp[]} */ ((await chrome.storage.session.get("followUps")).followUps ?? []);
}

/**
 * @param {(followUp: FollowUp) => boolean} isOver
 * @param {FollowUp[]} added
 */
async function update(isOver, ...added) {
  if (!added.length && !kept.some(isOver)) return;
  kept = [...kept.filter((each) => !isOver(each)), ...added].slice(-MOST_KEPT);
  await chrome.storage.session.set({ followUps: kept });
}

/**
 * @param {Caller} caller
 * @param {Step} step
 */
function identityOf({ grant }, { tool, args }) {
  const own = Object.entries(args).filter(([name]) => !/^(tabId|observe|maxBytes|timeoutMs)$/.test(name));
  // A file's content would not fit in session storage.
  return JSON.stringify([askerOf(grant), tool, own.sort()], (name, value) =>
    name === "base64" ? value.length : value,
  );
}

/** @param {number} tabId */
async function urlIn(tabId) {
  return (await chrome.tabs.get(tabId).catch(ignore))?.url;
}

/**
 * What an earlier call of this very step, on this very page, has left to do.
 * @param {Caller} caller
 * @param {Step} step
 */
async function keptFor(caller, step) {
  const call = identityOf(caller, step);
  const same = kept.filter((each) => each.call === call);
  if (!same.some(({ page }) => page)) return same.find(({ since }) => Date.now() - since < APPROVAL_LASTS_MS);
  const tabId = await chooseTab(caller.grant, step.args, { orActive: step.args.url === undefined });
  const url = await urlIn(tabId ?? -1);
  return same.find(({ page }) => page?.tabId === tabId && page.url === url);
}

/**
 * The request that the guard stopped during an action, if it lacks only the person's approval.
 * @param {Action} action
 */
export function stoppedRequestOf({ drives, mark, state, grant }) {
  const blocked = drives && mark ? state.blocked.since(mark).at(-1) : undefined;
  const request = blocked && requestBehind(blocked);
  return request && isUnasked(grant, request.url) ? request : undefined;
}

/**
 * @param {Action} action
 * @param {{url: string, isNewTab: boolean}} request
 * @param {boolean} hasResult
 * @returns {Step}
 */
function stepFor({ step: { tool, args }, tabId }, { url, isNewTab }, hasResult) {
  if (tool === "browser_download") return { tool, args: { url, tabId } };
  if (tool === "browser_tab_open" && !hasResult) return { tool, args: { ...args, url } };
  return isNewTab
    ? { tool: "browser_tab_open", args: { url, observe: false } }
    : { tool: "browser_navigate", args: { tabId, url, observe: args.observe } };
}

/**
 * Whether an action has had its page send anything but a plain GET, apart from a request that was stopped.
 * @param {Action} action
 */
function hasPosted({ state, mark }) {
  return state.requests.entries.some(
    ({ serial, method, type, status }) =>
      serial > (mark?.serial ?? 0) && method !== "GET" && (type !== "main_frame" || status !== undefined),
  );
}

/** @param {boolean} isRepeat */
function formStopped(isRepeat) {
  return new Failure(
    "page_action_failed",
    `${isRepeat ? `${NOT_REPEATED} ` : ""}Its form was stopped on the way to a site that needed the person's approval.`,
    "The page's own site may have acted on it. Look at the page before you send it again.",
  );
}

/**
 * One result for an action and its follow-up.
 * @param {Caller} caller
 * @param {FollowUp} followUp
 * @param {Result} result
 * @returns {Result}
 */
function joined({ grant }, { next, result: own }, result) {
  if (!own || next?.tool === "browser_download") return result;
  const first = { ...own, navBlocked: undefined, changed: undefined };
  if (next?.tool !== "browser_tab_open")
    return {
      ...first,
      ...result,
      // Only a navigation has a status. An action says that it is busy.
      ...(!own.status && {
        status: undefined,
        busy: result.busy || result.status === "timeout" || undefined,
      }),
      ...(own.tab && { tab: { ...own.tab, url: result.url, title: result.title } }),
    };
  makeCurrent(grant, own.tabId);
  return { ...first, openedTabs: [...(own.openedTabs ?? []), result.tab] };
}

/**
 * @param {Caller} caller
 * @param {Step} step
 * @param {(step: Step, check?: (action: Action) => Promise<void>) => Promise<Result>} run It adds one action to the caller's.
 */
export async function withFollowUps(caller, step, run) {
  let followUp = kept.length ? await keptFor(caller, step) : undefined;
  const isRepeat = followUp !== undefined;
  for (let hops = 0; hops < MOST_FOLLOW_UPS; hops++) {
    const present = followUp;
    const next = present?.next ?? step;
    if (present?.page) caller.approvals.set(next, [`${present.page.tabId} ${siteOf(present.page.url)}`]);
    const count = caller.actions.length;
    const running = run(next, present && ((action) => requireUnchanged(action, present)));
    const action = caller.actions[count];
    action.doneEarlier = present?.done;
    /** @type {{result?: Result, error?: any}} */
    const { result, error } = await running.then(
      (result) => ({ result }),
      (error) => ({ error }),
    );
    const isOver = result || action.acted || ["permission_denied", "page_action_failed"].includes(error.code);
    // Input since then gives a repeated step a new meaning.
    if (isOver)
      await update((each) => each === present || (action.acted && each.page?.tabId === action.tabId));
    const request = result || error.code === "url_not_allowed" ? stoppedRequestOf(action) : undefined;
    const isForm = request
      ? request.method !== "GET"
      : action.heldRequest && error?.code === "approval_needed";
    if (request || isForm) {
      const hasTab = result || next.tool !== "browser_tab_open";
      followUp = {
        call: identityOf(caller, step),
        page:
          step.tool !== "browser_tab_open" && hasTab
            ? { tabId: action.tabId, url: (await urlIn(action.tabId)) ?? "" }
            : present?.page,
        since: Date.now(),
        done: present?.done ?? action.done,
        next: request && !isForm ? stepFor(action, request, Boolean(result)) : undefined,
        result: present?.result ?? (result && { ...result, text: undefined, meanwhile: undefined }),
      };
      // A form that has not left at all is sent by repeating the action.
      if (!isForm || hasPosted(action)) await update(() => false, followUp);
      if (!isForm) continue;
      if (request) await action.visit(request.url);
      throw request ? formStopped(false) : error;
    }
    if (!result) throw error;
    const whole = present ? joined(caller, present, result) : result;
    const saysRepeat = isRepeat && step.args.url === undefined;
    return saysRepeat ? { ...whole, note: [NOT_REPEATED, whole.note ?? []].flat().join(" ") } : whole;
  }
  throw new Failure(
    "url_not_allowed",
    "The page kept leading to new sites.",
    "Take a browser_snapshot to see where the tab is.",
  );
}

/**
 * @param {Action} action
 * @param {FollowUp} followUp
 */
async function requireUnchanged(action, followUp) {
  const { next, page } = followUp;
  if (!next) throw formStopped(true);
  const isInPlace = page && page.tabId === action.tabId;
  if (!isInPlace || (kept.includes(followUp) && (await urlIn(page.tabId)) === page.url)) return;
  throw new Failure(
    "page_action_failed",
    "The tab was used for something else while the person was asked, so it was not sent on to the new site.",
    "Take a browser_snapshot to see where it is.",
  );
}
