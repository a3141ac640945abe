import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { LONGEST_LOADING_MS } from "../../shared/timings.js";
import { recordFailure } from "../access/journal.js";
import { chooseTab } from "../access/tabs.js";
import { badParams, ignore, wireError } from "../base/errors.js";
import { unlessAborted } from "../base/waiting.js";
import { outcome } from "../page/act.js";
import { isLoading } from "../page/settle.js";
import { tabStates } from "../tab/registry.js";
import { BEGINNING } from "../tab/timeline.js";
import { toolNamed } from "../tools/index.js";
import { authorise, runTool } from "./dispatch.js";
import { inTab } from "./turns.js";

/** @import { Caller } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */

/** Runs several tools for one request. */

const SAID_AT_THE_END = ["tabId", "title"];

/**
 * An action that follows a navigation is meant for the next page, so it must not land on the one being left.
 * @param {Caller} caller
 * @param {string} tool
 * @param {Record<string, any>} args
 * @param {Map<number, Mark>} marks
 */
async function requireNextPage({ grant, signal }, tool, args, marks) {
  const { tier, needs = "page", navigates } = toolNamed(tool);
  if (tier === "read-only" || needs !== "page" || navigates) return;
  const state = tabStates.get((await chooseTab(grant, args, { orActive: false }).catch(ignore)) ?? -1);
  if (!state) return;
  const { navigation, dialogs, tabId } = state;
  const isPending = () => navigation.phase === "requested" && isLoading(state, marks.get(tabId) ?? BEGINNING);
  if (!isPending()) return;
  const mark = state.mark();
  const isOver = () => dialogs.open || !isPending();
  await unlessAborted(state.until(isOver, LONGEST_LOADING_MS), signal);
  if (!navigation.committedSince(mark) && !dialogs.open)
    throw new Failure(
      "navigation_failed",
      "The page that an earlier step asked for has not come, so this step was not carried out.",
      "Take a browser_snapshot to see where the tab is.",
    );
}

/**
 * Steps say only what cannot wait; what they changed is told once, at the end.
 * @param {Caller} caller
 * @param {{steps?: {tool: string, args?: Record<string, any>}[], tabId?: number, observe?: boolean}} batch
 */
export async function runBatch(caller, { steps = [], tabId: givenTab, observe = true }) {
  if (!steps.length || steps.length > LIMITS.BATCH_STEPS)
    throw badParams(`A batch has 1 to ${LIMITS.BATCH_STEPS} steps.`, "Split it.");
  for (const { tool, args = {} } of steps) {
    try {
      authorise(caller.grant, tool, args);
    } catch (refusal) {
      recordFailure(caller.grant, tool, caller, refusal);
      throw refusal;
    }
  }
  /** @type {Map<number, Mark>} */
  const marks = new Map([...tabStates].map(([id, state]) => [id, state.mark()]));
  const done = [];
  let tabId = givenTab;
  let lastTab = givenTab;
  let error;
  let flags = {};
  for (const [at, { tool, args = {} }] of steps.entries()) {
    caller.laterSteps = steps.slice(at + 1).map((step) => ({ tool: step.tool, args: step.args ?? {} }));
    // The batch's tab gives way to a step's own tab or ref, and to a tab that a step opens or selects.
    const stepArgs = { observe: false, ...(/^\s*@?s\d+:/.test(args.ref ?? "") ? {} : { tabId }), ...args };
    try {
      if (at > 0) await requireNextPage(caller, tool, stepArgs, marks);
      const result = await runTool(caller, tool, stepArgs);
      if (tabId !== undefined && /tab_(open|select|close)/.test(tool)) tabId = undefined;
      const isElsewhere = lastTab !== undefined && result.tabId !== lastTab;
      if (result.tabId !== undefined) lastTab = result.closed ? undefined : result.tabId;
      flags = { ...flags, ...(result.trusted === false ? { trusted: false } : {}), busy: result.busy };
      const said = Object.entries(result).filter(
        ([key]) =>
          isElsewhere || "tab" in result || result.text !== undefined || !SAID_AT_THE_END.includes(key),
      );
      done.push({ tool, ok: true, ...Object.fromEntries(said) });
    } catch (failure) {
      error = wireError(failure);
      done.push({ tool, ok: false });
      lastTab ??= (await chooseTab(caller.grant, stepArgs, { orActive: false }).catch(ignore)) ?? undefined;
      break;
    }
  }
  const dialog = tabStates.get(lastTab ?? -1)?.dialogs.open ?? undefined;
  const report =
    lastTab === undefined || dialog
      ? {}
      : await inTab(caller, lastTab, { tier: "read-only" }, (action) =>
          outcome(action, marks.get(action.tabId) ?? BEGINNING, observe),
        ).catch(ignore);
  return { tabId: lastTab, steps: done, error, dialog, ...report, ...flags };
}
