/** One request from an agent: its grant, its time, and the actions that are carried out for it. */

import { REPLY_MARGIN_MS } from "../../shared/timings.js";
import { onRelease } from "../access/ownership.js";
import { onStateChange } from "../base/state-changes.js";
import { now } from "../base/waiting.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { Action, Done, Step } from "./action.js" */

/** @typedef {{run(method: string, params: object): Promise<Record<string, any>>}} GatewayTasks */

/** @type {Set<Caller>} */
const inFlight = new Set();

export class Caller {
  /** @type {Action[]} Oldest first. Only the last can be under way. */
  actions = [];
  /** @type {Set<number>} The tabs that were closed or taken back since it arrived. */
  lostTabs = new Set();
  /** @type {WeakMap<Step, string[]>} Where the person has approved each step, as "TAB SITE". */
  approvals = new WeakMap();
  /** @type {Step[]} In a batch, those after the present one. */
  laterSteps = [];
  #isReplying = false;
  #grant;
  #controller = new AbortController();

  /**
   * @param {() => Grant} grant
   * @param {{timeoutMs: number, maxBytes?: number, tasks: GatewayTasks}} terms `maxBytes` is the call's budget, or
   *   else the agent's, if either gave one.
   */
  constructor(grant, { timeoutMs, maxBytes, tasks }) {
    this.#grant = grant;
    /** @readonly On the clock of `now`. */
    this.deadline = now() + timeoutMs - REPLY_MARGIN_MS;
    /** @readonly */
    this.maxBytes = maxBytes;
    /** @readonly */
    this.tasks = tasks;
    inFlight.add(this);
  }

  /** As it stands now: the person can narrow it during the call. */
  get grant() {
    return this.#grant();
  }

  /** Aborted on cancel, timeout, pause, revocation and a lost link. */
  get signal() {
    return this.#controller.signal;
  }

  /** The host last worked on, for the audit log. */
  get site() {
    return this.actions.findLast(({ site }) => site)?.site ?? "";
  }

  /**
   * Whether input has reached a page.
   * @param {number} [first] Counting from this one of its actions.
   * @returns {Done}
   */
  doneSince(first = 0) {
    return this.actions
      .slice(first)
      .map(({ done, doneEarlier }) => doneEarlier ?? done)
      .findLast(Boolean);
  }

  /** @param {unknown} reason */
  abort(reason) {
    this.#controller.abort(reason);
  }

  /** @returns {AbortSignal} Stops the reply, which says itself whether the work was stopped. */
  beginReply() {
    this.#isReplying = true;
    this.#controller = new AbortController();
    return this.signal;
  }

  end() {
    inFlight.delete(this);
  }

  /** Stops what the person no longer allows: the action under way, or a reply that has not all left. */
  review() {
    if (!this.#isReplying) return this.actions.at(-1)?.review();
    for (const action of this.actions)
      action.resultRefusal().then((refusal) => refusal && this.abort(refusal));
  }
}

/** Has every change of a rule, a limit or a tab's holder reach the calls in flight. */
export function watchCallers() {
  onRelease((tabId, { formerIds = [] }) => {
    for (const { lostTabs } of inFlight) for (const id of [tabId, ...formerIds]) lostTabs.add(id);
  });
  onStateChange(() => inFlight.forEach((caller) => caller.review()));
}
