/** Runs one step: may the caller use the tool, in which tab, and what follows from it? */

import { Failure } from "../../shared/failure.js";
import { makeCurrent } from "../access/current-tabs.js";
import { notOwned, takenBack } from "../access/decide.js";
import { requireTier } from "../access/grant.js";
import { withNewSitesGuarded } from "../access/guard.js";
import { isPaused, pausedFailure } from "../access/pause.js";
import { allowedUrl, hostOf, isUnasked } from "../access/sites.js";
import { chooseTab, openBlankTab } from "../access/tabs.js";
import { reportFormsIntoFrames } from "../access/unstopped-forms.js";
import { Action } from "../action/action.js";
import { requireCurrentBuild } from "../base/build.js";
import { ignore } from "../base/errors.js";
import { unlessAborted } from "../base/waiting.js";
import { requireNoLoginHeld } from "../logins/scripts.js";
import { act, dismissedDialog } from "../page/act.js";
import { TabGone } from "../page/call-frame.js";
import { SIGN_IN_NOTE } from "../page/load-failure.js";
import { watchUnreadFrames } from "../page/unread-frames.js";
import { noteStep } from "../routines/recent.js";
import { toolNamed } from "../tools/index.js";
import { stoppedRequestOf, withFollowUps } from "./follow-up.js";
import { shownDialog } from "./result-check.js";
import { forgetStoppedBatch } from "./stopped-batches.js";
import { inTurn } from "./tab-queue.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { Step } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */

/** @typedef {Record<string, any>} Result */

/**
 * Throws unless the person and the gateway allow this use of a tool.
 * @param {Grant} grant
 * @param {Step} step
 */
export function authorise(grant, { tool: name, args }) {
  const tool = toolNamed(name);
  if (isPaused()) throw pausedFailure();
  requireTier(grant, tool.tier, name);
  tool.vet?.(args, grant);
}

/**
 * The one way to run a tool, for a call of its own and for a step of a batch alike. Every guard applies, and the
 * journal has its entry.
 * @param {Caller} caller
 * @param {Step} step
 * @returns {Promise<Result>}
 */
export async function runStep(caller, step) {
  const count = caller.actions.length;
  const result = await withFollowUps(caller, step, (next, check) =>
    runAction(beginAction(caller, next), check),
  ).finally(() => caller.doneSince(count) && forgetStoppedBatch(caller.grant));
  noteStep(step, caller.actions.slice(count), result);
  return result;
}

/**
 * Makes a check for a step that has not begun. A refusal is entered in the journal as that step's.
 * @template T
 * @param {Caller} caller
 * @param {Step} step
 * @param {() => T} check
 */
export async function beforeAnyStep(caller, step, check) {
  try {
    return await check();
  } catch (refusal) {
    beginAction(caller, step).end(refusal);
    throw refusal;
  }
}

/**
 * Looks at a tab between two steps, under the same guards as a step that reads.
 * @template {object} T
 * @param {Caller} caller
 * @param {string} tool The request's.
 * @param {number} tabId
 * @param {(reader: Action) => Promise<T>} look
 */
export async function inspectTab(caller, tool, tabId, look) {
  const action = new Action(caller, { tool, args: {} }, { tier: "read-only" });
  caller.actions.push(action);
  try {
    action.bindTo(tabId);
    const result = await inTurn(action, () => look(action));
    action.end();
    return result;
  } catch (error) {
    action.end(error);
    throw error;
  }
}

/**
 * @param {Caller} caller
 * @param {Step} step
 */
function beginAction(caller, step) {
  const action = new Action(caller, step, toolNamed(step.tool));
  caller.actions.push(action);
  action.entry.begin();
  return action;
}

/**
 * @param {Action} action
 * @param {(action: Action) => Promise<void>} [check] Made just before the action takes its turn.
 */
async function runAction(action, check) {
  try {
    const result = await carryOut(action, check);
    action.end();
    return result;
  } catch (error) {
    const isTakenBack = error instanceof TabGone && (await chrome.tabs.get(action.tabId).catch(ignore));
    const failure = isTakenBack ? takenBack() : error;
    // A redirect to a new site is no refusal. The follow-up has the person's answer.
    const goesOn =
      failure instanceof Failure && failure.code === "url_not_allowed" && stoppedRequestOf(action);
    if (!goesOn) action.end(failure);
    else action.end(action.tool.navigates ? undefined : new Failure("approval_needed", "", ""));
    throw failure;
  }
}

/**
 * @param {Action} action
 * @param {(action: Action) => Promise<void>} [check]
 * @returns {Promise<Result>}
 */
async function carryOut(action, check) {
  const { tool, step, signal } = action;
  await requireCurrentBuild();
  signal.throwIfAborted();
  authorise(action.grant, step);
  if (tool.runAlone) {
    const result = await unlessAborted(tool.runAlone(action, step.args), signal);
    if (result) return result;
  }
  const url = tool.navigates && step.args.url;
  const chosen = await tabFor(action, url);
  if (chosen !== null) action.bindTo(chosen);
  if (url !== undefined) await action.visit(url);
  await check?.(action);
  if (chosen === null) action.bindTo(await openBlankTab(action.caller.grant));
  return inTurn(action, () => withNewSitesGuarded(action, () => runInTab(action)));
}

/**
 * @param {Action} action
 * @param {string | undefined} url Where it would take the tab.
 * @returns {Promise<number | null>} Null for a new one.
 */
async function tabFor(action, url) {
  const { grant, tool, step } = action;
  try {
    if (url !== undefined) action.site = hostOf(allowedUrl(grant, url));
  } catch (/** @type {any} */ refusal) {
    if (!refusal.address || !isUnasked(grant, refusal.address)) throw refusal;
  }
  if (tool.navigates === "new tab") return null;
  const chosen = await chooseTab(grant, step.args, {
    orActive: url === undefined,
    leaves: url !== undefined,
  });
  if (chosen === null && url === undefined) throw notOwned("You have no tab.");
  return chosen;
}

/** @param {Action} action */
async function runInTab(action) {
  const { tool, step, state, tabId, notes } = action;
  await requireNoLoginHeld(action);
  const mark = (action.mark = state.mark());
  if (tool.navigates) makeCurrent(action.grant, tabId);
  if (action.drives) watchUnreadFrames(tabId);
  /** @type {Result} */
  let result = { ...(await tool.run?.(action, step.args).finally(() => action.heldRequest)) };
  if (action.heldRequest) action.signal.throwIfAborted();
  // The tool gave up waiting for the page while the person was asked.
  if (action.heldRequest && (result.busy || state.popups.since(mark).length)) {
    const later = await act(action, step.args, { give: async () => {}, mark });
    result = result.busy
      ? { ...result, busy: undefined, ...later }
      : { ...result, openedTabs: later.openedTabs };
  }
  // Once more, for the frames that heard input meanwhile or are new.
  if (action.drives) watchUnreadFrames(tabId);
  reportFormsIntoFrames(action);
  Object.assign(result, dismissedDialog(action));
  if (result.dialog) result.dialog = shownDialog(action.grant, result.dialog);
  if (typeof result.url === "string") action.entry.noteRead(hostOf(result.url));
  if (state.navigation.asksSignIn) notes.add(SIGN_IN_NOTE);
  const meanwhile = state.meanwhile.splice(0).join("\n") || undefined;
  const note = [result.note ?? [], ...notes].flat().join(" ") || undefined;
  return { tabId, ...result, meanwhile, note };
}
