/** One item of a run: its steps, each an ordinary guarded action on the element with the recorded identity. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { READING_TOOLS } from "../../shared/routines/format.js";
import { convertArgs, strayInPath, withValues } from "../../shared/routines/parameters.js";
import { targetFor, targetWords } from "../../shared/routines/targets.js";
import { LONGEST_LOADING_MS } from "../../shared/timings.js";
import { holdings, presentId } from "../access/ownership.js";
import { badParams, ignore } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { callFrame } from "../page/call-frame.js";
import { candidatesFor, findRecorded, TargetMissing } from "../page/identity.js";
import { retrying } from "../page/target.js";
import { checkEffect } from "../routines/effect-check.js";
import { isRepeatable, mayHaveChangedSite } from "../routines/repeating.js";
import { tabStates } from "../tab/registry.js";
import { inspectTab, runStep } from "./dispatch.js";

/** @import { Values } from "../../shared/routines/parameters.js" */
/** @import { Routine, RoutineStep, Target } from "../../shared/routines/types.js" */
/** @import { Action, Step } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */
/** @import { Ran } from "../routines/effect-check.js" */
/** @import { Result } from "./dispatch.js" */
/** @import { Sequence } from "./sequence.js" */

/** @typedef {{step: number, tool: string, result: Result, actions: Action[]}} Gathered What a step read or fetched. */

export class LoginPage extends Failure {
  constructor() {
    super(
      "login_needed",
      "The site shows a login page in place of the expected one.",
      "Have the person log in, with browser_ask_user. Then call browser_run with run.",
    );
  }
}

/** @param {RoutineStep} step */
export function goesToUrl({ tool, args }) {
  return tool === "browser_tab_open" || (tool === "browser_navigate" && args?.url !== undefined);
}

export class RunItem {
  /** The index of the step that is next. */
  at = 0;
  /** @type {Map<number, number>} The tabs' ids, by their numbers in the routine. */
  tabs = new Map();
  /** @type {Gathered[]} */
  gathered = [];
  /** @type {Result} That of the step before. */
  #last = {};
  /** @type {Step[]} An approval covers the very objects that it showed. */
  #calls = [];
  /** @type {string | undefined} The address of its tab when the run stopped at the present step. */
  #stoppedAt;
  /** @type {{step: RoutineStep, action: Action}[]} Those of its steps so far, even of one that failed. */
  #actions = [];
  #isPartlyDone = false;

  /**
   * @param {Routine} routine
   * @param {number} index
   * @param {Values} values
   * @param {number | undefined} tabId
   */
  constructor(routine, index, values, tabId) {
    /** @readonly */
    this.routine = routine;
    /** @readonly */
    this.index = index;
    /** @readonly */
    this.values = values;
    if (tabId !== undefined) this.tabs.set(1, tabId);
  }

  get step() {
    return this.routine.steps[this.at];
  }

  /** The step before found its target in this very page, which is therefore not an unexpected one. */
  get isOnKnownPage() {
    const before = this.routine.steps[this.at - 1];
    return Boolean(before?.target) && before.tab === this.step.tab && this.#last.url === undefined;
  }

  /** Its input may have changed the site. A field can save itself late, so every step is judged again. */
  checkPartlyDone() {
    return (this.#isPartlyDone ||= this.#actions.some(({ step, action }) =>
      mayHaveChangedSite(step, action),
    ));
  }

  /** Whether it can be started again from its first step without doing anything twice. */
  mayRestart() {
    return !this.checkPartlyDone() && this.routine.steps.slice(0, this.at).every(isRepeatable);
  }

  /** @param {Target} target Whether it is where the present step drops what it drags. */
  isGoal(target) {
    const { args, targets } = this.#calls[this.at];
    return targets?.[args.to] === target;
  }

  async noteStop() {
    this.#stoppedAt ??= await this.#address();
  }

  /** The agent or the person may have looked at another record since the stop, whose controls read alike. */
  async hasMoved() {
    return (
      this.#stoppedAt !== undefined && !goesToUrl(this.step) && (await this.#address()) !== this.#stoppedAt
    );
  }

  async #address() {
    const tabId = this.tabs.get(this.step.tab ?? 1);
    return tabId === undefined ? undefined : (await chrome.tabs.get(presentId(tabId)).catch(ignore))?.url;
  }

  /** Makes its steps afresh, for a new request. */
  prepare() {
    this.#calls = this.routine.steps.map((step) => this.#callFor(step));
  }

  /**
   * Runs the next step and checks its effect.
   * @param {Caller} caller
   * @param {Sequence} sequence
   * @param {{ref: string, key: "target" | "to" | "focus"}} [mend] The element to use in place of the recorded one.
   */
  async advance(caller, sequence, mend) {
    const { step } = this;
    const call = this.#placed(mend);
    /** @type {Ran["inspect"]} */
    const inspect = (look) => this.#inspect(caller, look);
    if (READING_TOOLS.includes(step.tool) && (await this.showsLogin(caller))) throw new LoginPage();
    if (!mend && this.isOnKnownPage && (await this.hasMoved()))
      throw new Failure(
        "page_action_failed",
        "The tab has left the page on which this item stopped.",
        "Bring that page back as it was and call with run, or pass over the item with onError: next.",
      );
    if (step.focus && !mend) await inspect((reader) => this.#requireFocus(reader));
    const count = caller.actions.length;
    const run = () => sequence.run(call, this.#calls.slice(this.at + 1));
    let result = await this.#whenLoaded(caller, run).finally(() => {
      this.#actions.push(...caller.actions.slice(count).map((action) => ({ step, action })));
      // Now as well as after a failure, because a tab's log keeps only its latest requests.
      this.checkPartlyDone();
    });
    const actions = caller.actions.slice(count);
    if (result.tabId !== undefined) this.tabs.set(step.tab ?? 1, result.tabId);
    // The item before may have left a form half filled.
    if (this.at === 0 && goesToUrl(step) && result.dialog?.type === "beforeunload")
      result = await runStep(caller, {
        tool: "browser_dialog",
        args: { accept: true, tabId: result.tabId },
        targets: {},
      });
    const opened = result.openedTabs?.[0].id;
    if (step.effect?.opensTab && opened !== undefined) this.tabs.set(step.effect.opensTab, opened);
    if (step.tool === "browser_tab_close") this.tabs.delete(step.tab ?? 1);
    const action = actions.findLast((each) => each.step === call) ?? actions[0];
    await checkEffect({ action, result, values: this.values, inspect }, step.effect ?? {});
    const gathers = READING_TOOLS.includes(step.tool) || step.tool === "browser_download";
    if (gathers) this.gathered.push({ step: this.at + 1, tool: step.tool, result, actions });
    else for (const each of actions) each.withhold();
    this.#last = result;
    this.#stoppedAt = undefined;
    this.at++;
    return action;
  }

  /** @param {Caller} caller */
  async showsLogin(caller) {
    const tabId = this.tabs.get(this.step.tab ?? 1) ?? -1;
    if (tabStates.get(tabId)?.navigation.asksSignIn) return true;
    return this.#inspect(caller, (reader) => callFrame(reader, 0, "isLoginPage")).catch(ignore);
  }

  /**
   * @param {Caller} caller
   * @param {TargetMissing} missing
   */
  async candidates(caller, { target }) {
    return (await this.#inspect(caller, (reader) => candidatesFor(reader, target)).catch(ignore)) ?? [];
  }

  /**
   * Dismisses a dialog that it has left open, and closes the tabs that its steps opened.
   * @param {Caller} caller
   */
  async tidyUp(caller) {
    for (const [number, tabId] of this.tabs) {
      const run = (/** @type {string} */ tool, args = {}) =>
        runStep(caller, { tool, args: { tabId, ...args }, targets: {} }).catch(ignore);
      if (number > 1 && holdings.get(tabId)?.kind === "opened") await run("browser_tab_close");
      else if (tabStates.get(tabId)?.dialogs.open && this.step)
        await run("browser_dialog", { accept: false, observe: false });
    }
  }

  /**
   * @template T
   * @param {Caller} caller
   * @param {(reader: Action) => Promise<T>} look Is given the present step's tab.
   */
  async #inspect(caller, look) {
    const tabId = this.tabs.get(this.step.tab ?? 1) ?? -1;
    return (await inspectTab(caller, "browser_run", tabId, async (reader) => ({ seen: await look(reader) })))
      .seen;
  }

  /**
   * @param {RoutineStep} step
   * @returns {Step}
   */
  #callFor({ tool, tab = 1, target, to, args = {}, effect }) {
    const given = convertArgs(tool, args, (text, syntax) => withValues(text, this.values, syntax));
    /** @type {NonNullable<Step["targets"]>} */
    const targets = {};
    for (const [name, each] of Object.entries({ ref: target, to })) {
      if (!each) continue;
      const wanted = targetFor(each, this.values);
      // The two ends of a drag can read alike.
      given[name] = targetWords(wanted) + (name === "to" ? " " : "");
      targets[given[name]] = wanted;
    }
    const size = READING_TOOLS.includes(tool) ? { maxBytes: LIMITS.MAX_TEXT_BYTES } : {};
    return {
      tool,
      args: { ...given, ...size, observe: Boolean(effect?.message), tabId: this.tabs.get(tab) },
      targets,
    };
  }

  /**
   * The next step's call, in its tab.
   * @param {{ref: string, key: string}} [mend]
   */
  #placed(mend) {
    const { step } = this;
    const call = this.#calls[this.at];
    const known = this.tabs.get(step.tab ?? 1);
    const tabId = (call.args.tabId = known === undefined ? undefined : presentId(known));
    const stray = step.tool !== "browser_wait" && strayInPath(step.args?.url ?? "", this.values);
    if (stray)
      throw badParams(
        `The value of ${stray} is empty or has . or .. as a segment, so the address would be another page's.`,
        "Correct that item's value.",
      );
    if (goesToUrl(step)) {
      // The person's tab is never taken to an address.
      const isOwn = tabId !== undefined && holdings.get(tabId)?.kind === "opened";
      const usesCurrent = tabId === undefined && !step.tab && step.tool === "browser_navigate";
      call.tool = isOwn || usesCurrent ? "browser_navigate" : "browser_tab_open";
      call.args = { url: "about:blank", ...call.args, tabId: isOwn ? tabId : undefined };
    } else if (tabId === undefined && step.tab) {
      throw new Failure(
        "page_action_failed",
        "No earlier step has opened this step's tab.",
        "Save the routine anew.",
      );
    }
    if (step.tool === "browser_download" && !step.target && !step.args?.url)
      call.args.url = this.#last.download?.url;
    if (mend) call.args[mend.key === "to" ? "to" : "ref"] = mend.ref;
    return call;
  }

  /**
   * A target gets longer to appear if the step before ended while its page was still working.
   * @param {Caller} caller
   * @param {() => Promise<Result>} run
   */
  async #whenLoaded(caller, run) {
    const isUnsettled = this.#last.busy || this.#last.status === "timeout";
    const end = Math.min(now() + LONGEST_LOADING_MS, caller.deadline);
    for (;;) {
      try {
        return await run();
      } catch (error) {
        if (!(error instanceof TargetMissing && isUnsettled) || now() > end || caller.actions.at(-1)?.acted)
          throw error;
      }
    }
  }

  /** @param {Action} reader */
  #requireFocus(reader) {
    const target = targetFor(/** @type {NonNullable<RoutineStep["focus"]>} */ (this.step.focus), this.values);
    return retrying(reader, async (tries) => {
      if (!(await findRecorded(reader, target, tries > 0)).hasFocus) throw new TargetMissing(target);
    });
  }
}
