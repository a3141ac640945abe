/** Runs one tool: may the caller use it, and in which tab? */

import { notOwned } from "../access/decide.js";
import { requireTier } from "../access/grant.js";
import { journaled } from "../access/journal.js";
import { makeCurrent } from "../access/current-tabs.js";
import { isPaused, pausedFailure } from "../access/pause.js";
import { allowedUrl, hostOf } from "../access/sites.js";
import { chooseTab, openBlankTab } from "../access/tabs.js";
import { ignore } from "../base/errors.js";
import { unlessAborted } from "../base/waiting.js";
import { dismissedDialog } from "../page/act.js";
import { TabGone } from "../page/call-frame.js";
import { SIGN_IN_NOTE } from "../page/load-failure.js";
import { toolNamed } from "../tools/index.js";
import { withApprovals } from "./asking.js";
import { inTab } from "./turns.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { Caller } from "../action/action.js" */
/** @import { Tool } from "../tools/index.js" */
/** @import { Progress, Step } from "./asking.js" */

/**
 * The tool, if the person and the gateway allow this use of it.
 * @param {Grant} grant
 * @param {string} name
 * @param {any} args
 */
export function authorise(grant, name, args) {
  const tool = toolNamed(name);
  if (isPaused()) throw pausedFailure();
  requireTier(grant, tool.tier, name);
  tool.vet?.(args, grant);
  return tool;
}

/**
 * @param {Caller} caller
 * @param {string} name
 * @param {any} args
 * @returns {Promise<Record<string, any>>}
 */
export function runTool(caller, name, args) {
  /** @type {Progress[]} */
  const attempts = [];
  const place = () => ({
    site: caller.site,
    target: attempts.find(({ action }) => action?.target)?.action?.target,
  });
  return journaled(caller.grant, name, place, () =>
    withApprovals(caller, { tool: name, args }, (step, progress) => {
      attempts.push(progress);
      return attempt(caller, step, progress);
    }),
  );
}

/**
 * @param {Caller} caller
 * @param {Step} step
 * @param {Progress} progress
 */
async function attempt(caller, { tool: name, args }, progress) {
  const tool = authorise(caller.grant, name, args);
  if (tool.runAlone) {
    const result = await unlessAborted(tool.runAlone(caller, args), caller.signal);
    if (result) return result;
  }
  const tabId = (progress.tabId = await tabFor(caller, tool, args));
  return inTab(caller, tabId, tool, async (action) => {
    Object.assign(progress, { action, mark: action.state.mark() });
    if (tool.navigates) makeCurrent(caller.grant, tabId);
    try {
      /** @type {{note?: string, dialog?: object}} */
      const result = { ...(await tool.run?.(action, args)), ...dismissedDialog(action) };
      if (action.state.navigation.asksSignIn) action.notes.add(SIGN_IN_NOTE);
      const meanwhile = action.state.meanwhile.splice(0).join("\n") || undefined;
      const note = [result.note ?? [], ...action.notes].flat().join(" ") || undefined;
      return { tabId, ...result, meanwhile, note };
    } catch (error) {
      const isTakenBack = error instanceof TabGone && (await chrome.tabs.get(tabId).catch(ignore));
      throw isTakenBack ? notOwned("The person took the tab back during the call.") : error;
    }
  });
}

/**
 * @param {Caller} caller
 * @param {Tool} tool
 * @param {{url?: string, tabId?: number, ref?: string, cursor?: string}} args
 */
async function tabFor(caller, { navigates }, args) {
  const url = navigates && args.url;
  if (url !== undefined) caller.site = hostOf(allowedUrl(caller.grant, url));
  if (navigates === "new tab") return openBlankTab(caller.grant);
  const chosen = await chooseTab(caller.grant, args, {
    orActive: url === undefined,
    leaves: url !== undefined,
  });
  if (chosen === null && url === undefined) throw notOwned("You have no tab.");
  return chosen ?? openBlankTab(caller.grant);
}
