/** Runs several tools for one request, and makes one reply of their results. */

import { LIMITS } from "../../shared/protocol.js";
import { grantIn } from "../access/ownership.js";
import { badParams } from "../base/errors.js";
import { outcome } from "../page/act.js";
import { noteBatchReport } from "../routines/recent.js";
import { tabStates } from "../tab/registry.js";
import { BEGINNING } from "../tab/timeline.js";
import { authorise, beforeAnyStep, inspectTab } from "./dispatch.js";
import { errorFor } from "./reply.js";
import { shownDialog } from "./result-check.js";
import { Sequence } from "./sequence.js";
import { forgetStoppedBatch, keepStoppedBatch, stopOf } from "./stopped-batches.js";

/** @import { Action } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Result } from "./dispatch.js" */

const SAID_AT_THE_END = ["tabId", "title"];

/**
 * What a tab shows now, against the batch's start.
 * @param {Caller} caller
 * @param {number} tabId
 * @param {Mark} mark
 * @param {boolean} observe
 * @returns {Promise<Result>}
 */
function report(caller, tabId, mark, observe) {
  return inspectTab(caller, "browser_batch", tabId, (reader) => outcome(reader, mark, observe)).then(
    // A file belongs to the step that told of it.
    (result) => ({ ...result, download: undefined }),
    () => ({}),
  );
}

/**
 * Why a step's result may no longer leave the browser, if so.
 * @param {Caller} caller
 * @param {Action[]} actions
 */
async function refusalOf({ signal }, actions) {
  if (["paused", "permission_denied"].includes(signal.reason?.code)) return signal.reason;
  return (await Promise.all(actions.map((action) => action.resultRefusal()))).find(Boolean);
}

/**
 * Steps say only what cannot wait; what they changed is told once, at the end.
 * @param {Caller} caller
 * @param {{steps?: {tool: string, args?: Record<string, any>}[], tabId?: number, observe?: boolean}} batch
 */
export async function runBatch(caller, { steps: given = [], tabId, observe = true }) {
  if (!given.length || given.length > LIMITS.BATCH_STEPS)
    throw badParams(`A batch has 1 to ${LIMITS.BATCH_STEPS} steps.`, "Split it.");
  const steps = given.map(({ tool, args }) => ({ tool, args: { observe: false, ...args } }));
  const sequence = new Sequence(caller, tabId);
  for (const step of steps) await beforeAnyStep(caller, step, () => authorise(caller.grant, step));
  const earlier = await stopOf(caller.grant, [tabId, given]);
  const first = earlier?.at ?? 0;
  if (earlier) sequence.position = earlier.position;
  if (earlier?.position.tabId === undefined)
    await beforeAnyStep(caller, steps[first], () => sequence.bind(steps.slice(first)));
  const marks = new Map([...tabStates].map(([id, state]) => [id, state.mark()]));
  /** @type {{said: Result, actions: Action[]}[]} */
  const ran = steps
    .slice(0, first)
    .map(({ tool }) => ({ said: { tool, ok: true, doneEarlier: true }, actions: [] }));
  let lastTab = earlier?.position.tabId ?? tabId;
  let error;
  let flags = {};
  for (const [at, step] of steps.entries()) {
    if (at < first) continue;
    const [{ tool }, count] = [step, caller.actions.length];
    try {
      const result = await sequence.run(step, steps.slice(at + 1));
      const isElsewhere = lastTab !== undefined && result.tabId !== lastTab;
      if (result.tabId !== undefined) lastTab = result.closed ? undefined : result.tabId;
      flags = { ...flags, ...(result.trusted === false ? { trusted: false } : {}), busy: result.busy };
      const said = Object.entries(result).filter(
        ([key]) =>
          isElsewhere || "tab" in result || result.text !== undefined || !SAID_AT_THE_END.includes(key),
      );
      ran.push({
        said: { tool, ok: true, ...Object.fromEntries(said) },
        actions: caller.actions.slice(count),
      });
    } catch (failure) {
      error = errorFor(caller, failure, count);
      error.done ??= earlier?.done;
      ran.push({ said: { tool, ok: false, done: caller.doneSince(count) }, actions: [] });
      lastTab ??= caller.actions
        .slice(count)
        .findLast(({ state }) => state && !state.timeline.isClosed)?.tabId;
      break;
    }
  }
  if (error?.code === "approval_needed" && error.done)
    await keepStoppedBatch(caller.grant, [tabId, given], {
      at: ran.length - 1,
      done: error.done,
      position: sequence.position,
    });
  else if (earlier && error?.code !== "paused") await forgetStoppedBatch(caller.grant);
  const dialog = tabStates.get(lastTab ?? -1)?.dialogs.open ?? undefined;
  /** @type {Result} */
  const shown =
    lastTab === undefined || dialog
      ? {}
      : await report(caller, lastTab, marks.get(lastTab) ?? BEGINNING, observe);
  if (!error) noteBatchReport(caller.grant, steps[steps.length - 1].tool, shown);
  const told = [];
  for (const { said, actions } of ran) {
    const refusal = said.ok && !said.doneEarlier && (await refusalOf(caller, actions));
    if (refusal) for (const action of actions) action.withhold();
    told.push(refusal ? { tool: said.tool, ok: true, withheld: true } : said);
    error ??= refusal ? errorFor(caller, refusal) : undefined;
  }
  const asked = dialog ?? shown.dialog;
  const isWhole = told.every(({ withheld }) => !withheld);
  return {
    tabId: lastTab,
    steps: told,
    error,
    ...shown,
    dialog: isWhole && asked ? shownDialog(grantIn(caller.grant, lastTab), asked) : undefined,
    ...flags,
  };
}
