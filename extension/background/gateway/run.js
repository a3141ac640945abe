/** browser_run: takes a routine through its items while a call waits, and keeps its place between calls. */

import { Failure } from "../../shared/failure.js";
import { checkedName, readRoutine } from "../../shared/routines/format.js";
import { mendedTarget, targetWords } from "../../shared/routines/targets.js";
import { STEP_RESERVE_MS } from "../../shared/timings.js";
import { currentTabOf } from "../access/current-tabs.js";
import { askerOf } from "../access/grant.js";
import { holdings } from "../access/ownership.js";
import { isPaused, pausedFailure } from "../access/pause.js";
import { chooseTab } from "../access/tabs.js";
import { badParams, ignore, wireError } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { TargetMissing } from "../page/identity.js";
import { itemsFrom, readGivenRoutine } from "../routines/given.js";
import { COMMITTING_TOOLS } from "../routines/observe.js";
import { isRepeatable, mayHaveChangedSite } from "../routines/repeating.js";
import { ownerOf, replaceRoutine, routineNamed } from "../routines/store.js";
import { codeWaitMs } from "../tools/fill-secret.js";
import { authorise, beforeAnyStep } from "./dispatch.js";
import { deliver, sizeOf } from "./run-reply.js";
import { goesToUrl, LoginPage, RunItem } from "./run-item.js";
import { RunSignIn } from "./run-sign-in.js";
import { Sequence } from "./sequence.js";

/** @import { Values } from "../../shared/routines/parameters.js" */
/** @import { RunArgs, RunResult } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */
/** @import { Stored } from "../routines/store.js" */
/** @import { Ended } from "./run-reply.js" */

const MOST_RUNS = 50;
const REPLY_BYTES = 4 * 2 ** 20;
// No later item would fare better.
const ENDS_RUN = /^(login_needed|paused|permission_denied|tab_not_found|tab_not_owned)$/;
const APPROVAL_NOTE = "A request waits for the person in their browser. Tell them, then call again with run.";

/** @type {Map<string, Run>} The least recently used first. */
const runs = new Map();
/** @type {number | undefined} The tab that a run opened last, which the next may use if it is still current. */
let lastOpened;

class Run {
  id = `r${crypto.randomUUID().slice(0, 8)}`;
  isBusy = false;
  /** @type {Ended[]} Those that no reply has carried yet. */
  ended = [];
  /** @type {{key: "target" | "to" | "focus"} | undefined} Set while it is stopped at a step that `ref` can mend. */
  mendable;
  /** @type {RunSignIn | undefined} */
  signIn;
  #next = 0;
  /** The longest that a step has taken. */
  #slowestMs = 0;
  /** @type {RunItem | undefined} */
  #item;
  /** @type {number | undefined} */
  #tabId;
  /** @type {Set<number>} The steps that have worked for an item. */
  #proven = new Set();

  /**
   * @param {string} asker
   * @param {Stored} stored
   * @param {Values[]} items
   * @param {boolean} stopsOnError
   */
  constructor(asker, stored, items, stopsOnError) {
    /** @readonly */
    this.asker = asker;
    /** @readonly */
    this.stored = stored;
    /** @readonly */
    this.routine = readRoutine(stored.routine);
    /** @readonly */
    this.items = items;
    this.stopsOnError = stopsOnError;
  }

  /**
   * @param {Caller} caller
   * @param {string} [ref]
   * @returns {Promise<Pick<RunResult, "status" | "note">>}
   */
  async proceed(caller, ref) {
    const sequence = new Sequence(caller);
    let mend = ref === undefined || !this.mendable ? undefined : { ref, ...this.mendable };
    const held = this.signIn && this.#item && this.signIn.owns(this.#item) ? undefined : this.#item;
    if (held && !mend && goesToUrl(this.routine.steps[0]) && held.mayRestart() && (await held.hasMoved()))
      [this.#item, this.#next] = [undefined, held.index];
    this.#item?.prepare();
    for (let isFirst = true; this.#item || this.#next < this.items.length; isFirst = false) {
      if (caller.signal.aborted) return { status: "stopped", note: wireError(caller.signal.reason).message };
      const waitMs = codeWaitMs(this.#item?.step.args?.secret);
      const isLate = now() + Math.max(STEP_RESERVE_MS, 1.5 * this.#slowestMs, waitMs) > caller.deadline;
      if (!isFirst && (isLate || sizeOf(this.ended) > REPLY_BYTES)) return { status: "running" };
      const item = (this.#item ??= await this.#begin(caller));
      const [count, began] = [caller.actions.length, now()];
      const isWait = item.step.tool === "browser_wait";
      this.mendable = undefined;
      try {
        const action = await item.advance(caller, sequence, mend);
        if (mend) await this.#keepRepair(item, action, mend);
        if (!isWait) this.#slowestMs = Math.max(this.#slowestMs, now() - began - waitMs);
        if (!this.signIn?.owns(item)) this.#noteProgress(item);
        if (item.step) continue;
        await this.#finish(caller, item);
      } catch (/** @type {any} */ error) {
        if (error.code === "approval_needed") return { status: "running", note: APPROVAL_NOTE };
        // The call's end has cut the wait short, so the next call gives it its whole time.
        if (isWait && !isFirst && error.code === "timeout" && now() >= caller.deadline)
          return { status: "running" };
        if (await this.#fail(caller, item, error, count)) return { status: "stopped" };
      } finally {
        mend = undefined;
      }
    }
    return { status: "done" };
  }

  noteStop() {
    return this.#item?.noteStop();
  }

  /** @param {RunItem} item One of its steps has worked. */
  #noteProgress(item) {
    this.#proven.add(item.at - 1);
    if (item.step) return;
    this.ended.push({ index: item.index, status: "done", gathered: item.gathered });
    if (this.signIn) this.signIn.isTried = false;
  }

  /** @param {Caller} caller */
  async #begin({ grant }) {
    const [first] = this.routine.steps;
    if (!holdings.has(this.#tabId ?? -1)) this.#tabId = undefined;
    if (first.tool === "browser_tab_open" && currentTabOf(grant) === lastOpened) this.#tabId ??= lastOpened;
    if (!goesToUrl(first))
      this.#tabId ??= (await chooseTab(grant, {}, { orActive: true }).catch(ignore)) ?? undefined;
    const item = new RunItem(this.routine, this.#next, this.items[this.#next++], this.#tabId);
    item.prepare();
    return item;
  }

  /**
   * @param {Caller} caller
   * @param {RunItem} item
   */
  async #finish(caller, item) {
    this.#item = undefined;
    const [first] = this.routine.steps;
    if (goesToUrl(first)) this.#tabId = item.tabs.get(1);
    if (first.tool === "browser_tab_open") lastOpened = this.#tabId;
    await item.tidyUp(caller);
  }

  /**
   * Ends an item that has failed, or holds it at its step.
   * @param {Caller} caller
   * @param {RunItem} item
   * @param {unknown} thrown
   * @param {number} count How many actions the caller had before the step.
   * @returns {Promise<boolean>} Whether the run stops.
   */
  async #fail(caller, item, thrown, count) {
    const { step, at } = item;
    const done = caller.doneSince(count);
    const actions = caller.actions.slice(count);
    const used = actions.find(({ state }) => state);
    if (used && holdings.has(used.tabId)) item.tabs.set(step.tab ?? 1, used.tabId);
    if (this.signIn?.owns(item)) {
      this.#item = undefined;
      if (await this.signIn.hasEndedEarly(caller, item, thrown)) return false;
      const error = this.signIn.errorFor(item, thrown);
      this.ended.push({ index: item.index, status: "failed", gathered: [], error });
      return true;
    }
    const failure =
      (done || !item.isOnKnownPage) && (await item.showsLogin(caller)) ? new LoginPage() : thrown;
    const hasCommitted =
      COMMITTING_TOOLS.test(step.tool) && actions.some((action) => mayHaveChangedSite(step, action));
    // Typing appends, so a second try in the same field would double the text.
    const isUnknown =
      done !== undefined && (!isRepeatable(step) || hasCommitted || step.tool === "browser_type");
    const signIn = failure instanceof LoginPage && !this.signIn?.isTried ? this.signIn : undefined;
    if (signIn && !isUnknown && item.mayRestart()) {
      [this.#item, this.#next] = [signIn.begin(item), item.index];
      return false;
    }
    const partlyDone = (!isUnknown && item.checkPartlyDone()) || undefined;
    const error = { ...wireError(failure), done: done ?? partlyDone, step: at + 1 };
    if (partlyDone) error.hint += " This item may have changed the site already, so do not start it again.";
    const what = step.tool.slice("browser_".length);
    error.message = `Step ${at + 1} (${what}): ${error.message}`;
    if (failure instanceof TargetMissing) {
      const candidates = await item.candidates(caller, failure);
      error.pageText = [
        `Recorded: ${targetWords(failure.target)} on ${failure.target.site}`,
        ...(candidates.length ? ["Candidates:", ...candidates] : []),
      ].join("\n");
    }
    this.ended.push({
      index: item.index,
      status: isUnknown ? "unknown" : "failed",
      partlyDone,
      gathered: [...item.gathered],
      error,
    });
    // If the item goes on, a file that was handed over is not given again.
    item.gathered = item.gathered.filter(({ tool }) => tool !== "browser_download");
    const stops = this.stopsOnError || (ENDS_RUN.test(error.code) && !signIn) || caller.signal.aborted;
    if (!stops) await this.#finish(caller, item);
    // The agent is to see the page as it is.
    else if (isUnknown) this.#item = undefined;
    else this.#hold(item, failure, done !== undefined);
    if (goesToUrl(this.routine.steps[0])) this.#tabId = item.tabs.get(1);
    return stops;
  }

  /**
   * Decides where an item goes on. After a login or the loss of its tab it starts again, if that is harmless.
   * @param {RunItem} item
   * @param {any} failure
   * @param {boolean} hasActed
   */
  #hold(item, failure, hasActed) {
    const { step } = item;
    const hasLeftPage =
      /^(login_needed|tab_not_)/.test(failure.code) || (hasActed && step.target?.role === "link");
    if (hasLeftPage && item.mayRestart()) {
      [this.#item, this.#next] = [undefined, item.index];
      return;
    }
    const isGoal = failure instanceof TargetMissing && item.isGoal(failure.target);
    if (step.target || step.focus) this.mendable = { key: isGoal ? "to" : step.target ? "target" : "focus" };
  }

  /**
   * The mended step has had its recorded effect. A key's repair of the person's routine lasts only for this run.
   * @param {RunItem} item
   * @param {Action} action
   * @param {{ref: string, key: "target" | "to" | "focus"}} mend
   */
  async #keepRepair(item, { descriptions, grant }, { ref, key }) {
    const step = this.routine.steps[item.at - 1];
    const [old, description] = [step[key], descriptions.get(ref)];
    const fresh =
      old && description && mendedTarget(old, description, item.values, this.#proven.has(item.at - 1));
    if (!fresh) return;
    step[key] = fresh;
    if (!grant.key || this.stored.owner === ownerOf(grant))
      await replaceRoutine(grant.pairing, this.stored, this.routine).catch(ignore);
  }
}

/**
 * @param {Caller} caller
 * @param {RunArgs} args
 */
async function runFor({ grant }, args) {
  if (isPaused()) throw pausedFailure();
  if (args.run === undefined) {
    if (args.ref !== undefined)
      throw badParams("ref goes with run.", "It mends the step at which a run stopped.");
    /** @type {Stored} One that came with the call is not in the store, so no repair is kept. */
    const stored = args.routine
      ? { owner: ownerOf(grant), savedAt: 0, routine: readGivenRoutine(args.routine) }
      : await routineNamed(grant, checkedName(args.name));
    const items = itemsFrom(readRoutine(stored.routine).params, args);
    const run = new Run(askerOf(grant), stored, items, args.onError !== "next");
    run.signIn = await RunSignIn.of(grant, run.routine);
    return run;
  }
  const run = runs.get(args.run);
  if (run?.asker !== askerOf(grant))
    throw badParams(
      "You have no such run. It may have been lost when the browser or the extension was restarted.",
      "Check which items were done, then start a run for the others.",
    );
  if (run.isBusy) throw new Failure("busy", "Another call is waiting on that run.", "Wait for its reply.");
  if (args.ref !== undefined && !run.mendable)
    throw badParams(
      "The run is not stopped at a step that ref can mend.",
      "Call again with run alone to go on.",
    );
  if (args.onError) run.stopsOnError = args.onError === "stop";
  run.isBusy = true;
  return run;
}

/**
 * @param {Caller} caller
 * @param {RunArgs} args
 * @returns {Promise<RunResult>}
 */
export async function runRoutine(caller, args) {
  const run = await beforeAnyStep(caller, { tool: "browser_run", args: {} }, () => runFor(caller, args));
  run.isBusy = true;
  try {
    for (const { tool, args: stored, to } of run.routine.steps) {
      // A drag's goal is stored beside its arguments.
      const step = { tool, args: { ...stored, ...(to && { to: targetWords(to) }) } };
      await beforeAnyStep(caller, step, () => authorise(caller.grant, step));
    }
    runs.delete(run.id);
    runs.set(run.id, run);
    const idle = [...runs.values()].find(({ isBusy }) => !isBusy);
    if (runs.size > MOST_RUNS && idle) runs.delete(idle.id);
    const progress = await run.proceed(caller, args.ref);
    if (progress.status === "stopped") await run.noteStop();
    const items = await deliver(caller, run.ended);
    return {
      run: run.id,
      ...progress,
      ...(run.ended.length && progress.status === "done" ? { status: "stopped" } : {}),
      items,
    };
  } finally {
    run.isBusy = false;
  }
}
