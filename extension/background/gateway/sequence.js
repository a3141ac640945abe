/** Runs steps one after another for one request, each in the tab and on the page that it was meant for. */

import { Failure } from "../../shared/failure.js";
import { LONGEST_LOADING_MS } from "../../shared/timings.js";
import { holdings } from "../access/ownership.js";
import { chooseTab } from "../access/tabs.js";
import { unlessAborted } from "../base/waiting.js";
import { tabOfRef } from "../tab/generations.js";
import { tabStates } from "../tab/registry.js";
import { toolNamed } from "../tools/index.js";
import { runStep } from "./dispatch.js";

/** @import { Action, Step } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */

/** @typedef {{tabId?: number, isNamed: boolean}} Position Where the next step goes if it names no tab. */

const USE_NO_TAB = ["browser_status", "browser_tab_list", "browser_tab_open"];

/** @param {Step} step */
function tabNamedBy({ args }) {
  return args.tabId ?? tabOfRef(args.ref) ?? tabOfRef(args.cursor) ?? undefined;
}

/** @param {Step} step */
function goesToUrl({ tool, args }) {
  return Boolean(toolNamed(tool).navigates) && args.url !== undefined;
}

export class Sequence {
  #caller;
  /** @type {number | undefined} Where a step goes that names no tab. Only a step moves it. */
  #tabId;
  /** The request has named that tab. */
  #isNamed;
  /** @type {Map<number, Action>} The latest action in each tab that gave input. */
  #lastInput = new Map();

  /**
   * @param {Caller} caller
   * @param {number} [tabId]
   */
  constructor(caller, tabId) {
    this.#caller = caller;
    this.#tabId = tabId;
    this.#isNamed = tabId !== undefined;
  }

  /** @type {Position} */
  get position() {
    return { tabId: this.#tabId, isNamed: this.#isNamed };
  }

  set position({ tabId, isNamed }) {
    [this.#tabId, this.#isNamed] = [tabId, isNamed];
  }

  /**
   * Binds the steps to the agent's current tab, if any of them needs it.
   * @param {Step[]} steps
   */
  async bind(steps) {
    const first = steps.find(
      (step) =>
        /tab_(open|select)/.test(step.tool) ||
        goesToUrl(step) ||
        (!USE_NO_TAB.includes(step.tool) && tabNamedBy(step) === undefined),
    );
    if (this.#isNamed || !first || USE_NO_TAB.includes(first.tool) || tabNamedBy(first) !== undefined) return;
    const leaves = goesToUrl(first);
    const orActive = !leaves && first.tool !== "browser_ask_user" && first.args.url === undefined;
    this.#tabId = (await chooseTab(this.#caller.grant, {}, { orActive, leaves })) ?? undefined;
  }

  /**
   * @param {Step} step Its arguments are given the tab.
   * @param {Step[]} laterSteps An approval shows them too.
   */
  async run(step, laterSteps) {
    const caller = this.#caller;
    const isOwnTab = tabNamedBy(step) !== undefined;
    const leavesPersonsTab =
      goesToUrl(step) && !this.#isNamed && holdings.get(this.#tabId ?? -1)?.kind !== "opened";
    // A ref that no longer names a tab is stale, and must say so.
    if (!isOwnTab && !leavesPersonsTab && step.tool !== "browser_tab_open") step.args.tabId = this.#tabId;
    this.#foresee([step, ...laterSteps]);
    caller.laterSteps = laterSteps;
    await this.#requireNextPage(step);
    const count = caller.actions.length;
    const result = await runStep(caller, step);
    for (const action of caller.actions.slice(count))
      if (action.acted && action.drives) this.#lastInput.set(action.tabId, action);
    const moves =
      /tab_(open|select)/.test(step.tool) ||
      (step.tool === "browser_navigate" && !(isOwnTab && this.#isNamed));
    if (moves || (this.#tabId === undefined && !isOwnTab)) {
      this.#isNamed &&= result.tabId === this.#tabId;
      this.#tabId = result.tabId;
    }
    if (step.tool === "browser_tab_close" && result.tabId === this.#tabId)
      [this.#tabId, this.#isNamed] = [undefined, false];
    return result;
  }

  /** @param {Step[]} steps */
  #foresee(steps) {
    let tabId = this.#tabId;
    for (const step of steps) {
      const isElsewhere = goesToUrl(step) && !this.#isNamed && holdings.get(tabId ?? -1)?.kind !== "opened";
      if (step.tool === "browser_tab_open" || isElsewhere) tabId = undefined;
      if (/navigate|tab_select/.test(step.tool)) tabId = tabNamedBy(step) ?? tabId;
      step.expectedTabId = tabId;
    }
  }

  /**
   * A step that follows a navigation is meant for the next page, so it must not land on the one that was to be left.
   * @param {Step} step
   */
  async #requireNextPage(step) {
    const { tier, needs = "page", navigates, run } = toolNamed(step.tool);
    const earlier = this.#lastInput.get(tabNamedBy(step) ?? -1);
    const state = tabStates.get(earlier?.tabId ?? -1);
    const { mark, tool } = earlier ?? {};
    if (!state || !mark || state !== earlier?.state || needs !== "page" || navigates || !run) return;
    const { navigation, dialogs, downloads } = state;
    const isPending = () => navigation.phase === "requested" && state.isLoadingSince(mark);
    if (tier !== "read-only")
      await unlessAborted(
        state.until(() => dialogs.open || !isPending(), LONGEST_LOADING_MS),
        this.#caller.signal,
      );
    // A look after a click is how an agent learns what came of it, and a wait is for a page that is yet to come.
    else if (!tool?.navigates || isPending() || /console|network/.test(step.tool)) return;
    const hasCome = !navigation.startedSince(mark) || navigation.arrivedSince(mark);
    if (hasCome && !isPending()) return;
    if (dialogs.open || state.timeline.isClosed || (downloads.since(mark).length && !isPending())) return;
    throw new Failure(
      "navigation_failed",
      "The page that an earlier step asked for has not come, so this step was not carried out.",
      "Take a browser_snapshot to see where the tab is.",
    );
  }
}
