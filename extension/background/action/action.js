/** One tool's work in one tab: what it may do, what it is about, and how far it has come. */

import { AFTERMATH_MS } from "../../shared/timings.js";
import { grantIn } from "../access/ownership.js";
import { requireMayAct } from "../access/site-rules.js";
import { PageGone } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { documentIn } from "../page/documents.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { Settling } from "../page/settle.js" */
/** @import { FrameDocument } from "../tab/document.js" */
/** @import { TabState } from "../tab/state.js" */

/**
 * @typedef {object} Caller One request from an agent.
 * @property {string} agent
 * @property {Grant} grant As it stands now: the person can narrow it during the call.
 * @property {AbortSignal} signal Aborted on cancel, timeout, pause and a lost link.
 * @property {number} deadline On the clock of `now`.
 * @property {number} [maxBytes] The call's budget, or else the agent's, if either gave one.
 * @property {{run(method: string, params: object): Promise<Record<string, any>>}} tasks
 *   Work that its gateway does.
 * @property {string} site The host last worked on, for the audit log.
 * @property {Set<string>} approvedActions The sites on which the person has approved what this request does.
 * @property {{tool: string, args: Record<string, any>}[]} laterSteps In a batch, those after the present one.
 */

/**
 * What an input touches: a frame's document by the frame's id, a document by its address, or with null the tab itself.
 * @typedef {number | {address: string} | null} Touched
 */

export class Action {
  // Kept by page/ and the tools.
  synthetic = false;
  /** @type {boolean | undefined} Whether anything was seen to follow the input. Not set until the page has settled. */
  hadEffect;
  /** The input was meant to load a page into another frame. */
  loadsFrame = false;
  /** @type {Map<number, FrameDocument>} The document that was armed in each frame. Input goes to no other. */
  armed = new Map();
  /** Until when the page may wait for a target, on the clock of `now`. */
  readyBy = 0;
  /** @type {Settling | undefined} How the action is settled after its last input. */
  settling;
  /**
   * A text field, and whether it held its value when the page was last quiet.
   * @type {{frameId: number, ref: number, value: string, holds: boolean} | undefined}
   */
  filled;
  /** The name of the element that it is about. */
  target = "";
  /** @type {Set<string>} Sentences for the result's `note`. They hold no text from the page. */
  notes = new Set();

  /** Its tool does more than read. */
  drives = true;
  /** @type {"waiting" | "armed" | "given" | "settled"} */
  stage = "waiting";
  /** @type {true | "unknown" | undefined} Whether input has reached the page. */
  done;
  /** The tab's event serial when the action was armed. */
  serial = 0;
  /** @type {Promise<chrome.tabs.Tab[]>} The person's active tab at that time. */
  inFront = Promise.resolve([]);
  #caller;
  #controller = new AbortController();
  /** @type {true | "unknown" | undefined} */
  #doneBefore;
  #settledAt = -Infinity;

  /**
   * @param {Caller} caller
   * @param {TabState} state
   * @param {chrome.tabs.Tab} tab As it was when the call began.
   */
  constructor(caller, state, tab) {
    this.#caller = caller;
    /** @readonly */
    this.agent = caller.agent;
    /** @readonly */
    this.signal = AbortSignal.any([caller.signal, this.#controller.signal]);
    /** @readonly */
    this.deadline = caller.deadline;
    /** @readonly */
    this.maxBytes = caller.maxBytes;
    /** @readonly */
    this.tasks = caller.tasks;
    /** @readonly */
    this.tabId = state.tabId;
    /** @readonly */
    this.state = state;
    /** @readonly */
    this.tab = tab;
  }

  get grant() {
    return grantIn(this.#caller.grant, this.tabId);
  }

  get approvedActions() {
    return this.#caller.approvedActions;
  }

  /** Input may have reached the page. */
  get acted() {
    return this.done !== undefined;
  }

  get isRunning() {
    return this.stage === "armed" || this.stage === "given";
  }

  /** It is running or has only just ended, so what the tab does now is its doing. */
  get isRecent() {
    return this.isRunning || now() - this.#settledAt < AFTERMATH_MS;
  }

  /** An earlier step of the same batch has acted in this tab. Read it before `arm`. */
  get followsStep() {
    const earlier = this.state.action;
    return earlier !== null && earlier.#caller === this.#caller;
  }

  /** @param {Error} reason */
  abort(reason) {
    this.#controller.abort(reason);
  }

  /** From here until it settles, what the tab does is put down to this action. */
  arm() {
    if (this.isRunning) return;
    this.stage = "armed";
    this.state.action = this;
    this.serial = this.state.timeline.serial;
    this.inFront = this.tab.active
      ? Promise.resolve([this.tab])
      : chrome.tabs.query({ active: true, lastFocusedWindow: true });
  }

  settle() {
    if (!this.isRunning) return;
    this.stage = "settled";
    this.#settledAt = now();
  }

  /**
   * Resolves once input may be given there, which can take the person's approval. Throws if it may not.
   * @param {Touched} touched
   */
  async permit(touched) {
    this.signal.throwIfAborted();
    if (touched === null || !this.drives || !Object.keys(this.grant.siteRules).length) return;
    const place = typeof touched === "number" ? await documentIn(this, touched) : touched;
    if (!place) throw new PageGone();
    requireMayAct(this, place.address);
  }

  /**
   * Every input passes through here just before it is given.
   * @template T
   * @param {Touched} touched
   * @param {() => Promise<T>} deliver
   */
  async give(touched, deliver) {
    await this.permit(touched);
    this.signal.throwIfAborted();
    if (typeof touched === "number") this.armed.get(touched)?.signal.throwIfAborted();
    this.arm();
    this.stage = "given";
    this.#doneBefore = this.done;
    this.done ??= "unknown";
    const result = await deliver();
    if (this.done) this.done = true;
    return result;
  }

  /** The page has shown that the latest input did nothing. */
  retract() {
    this.done = this.#doneBefore;
    if (!this.done && this.stage === "given") this.stage = "armed";
  }
}
