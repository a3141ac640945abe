/** One tool's work: what it may do, where, and how far it has come. Every input passes through `give`. */

import { AFTERMATH_MS } from "../../shared/timings.js";
import { grantIn } from "../access/ownership.js";
import { allowedUrl, hostOf, isWeb } from "../access/sites.js";
import { PageGone } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { TabGone } from "../page/call-frame.js";
import { ActionEntry } from "./entry.js";
import { Permissions } from "./permissions.js";

/** @import { Description, Target } from "../../shared/routines/types.js" */
/** @import { Caused } from "../../shared/port-messages.js" */
/** @import { Settling } from "../page/reports.js" */
/** @import { FrameDocument } from "../tab/document.js" */
/** @import { TabState } from "../tab/state.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Tool } from "../tools/index.js" */
/** @import { Caller as RequestCaller } from "./caller.js" */

/**
 * @typedef {Pick<Action, "agent" | "grant" | "signal" | "deadline" | "maxBytes" | "tasks" | "site" | "visit" | "whenApproved" | "bindTo" | "noteRead">} Caller
 *   What a tool that needs no page may use of its action.
 * @typedef {{tool: string, args: Record<string, any>, expectedTabId?: number, targets?: Record<string, Target>}} Step
 *   `expectedTabId` is the tab that a batch's later step will go to if it names none. A routine's step has `targets`,
 *   the identities that the locators in its arguments stand for.
 * @typedef {true | "unknown" | undefined} Done Whether input has reached the page.
 * @typedef {number | {address: string} | null} Touched What an input touches: a frame's document by the frame's id,
 *   a document by its address, or with null the tab itself.
 */

export class Action {
  // These are kept by page/ and the tools.
  synthetic = false;
  /** @type {boolean | undefined} Whether anything was seen to follow the input. Not set until the page has settled. */
  hadEffect;
  /** The page cannot rule out an effect that it did not see. */
  mayHaveUnseenEffect = false;
  /** The input was meant to load a page into another frame. */
  loadsFrame = false;
  /** @type {Map<number, FrameDocument>} The document that was armed in each frame. Input goes to no other. */
  armed = new Map();
  /** @type {Caused} What the frames have traced to the input. */
  caused = { errors: [], urls: [] };
  /** Until when the page may wait for a target, on the clock of `now`. */
  readyBy = 0;
  /** @type {Settling | undefined} How the action is settled after its last input. */
  settling;
  /**
   * A text field, and whether it held its value when the page was last quiet.
   * @type {{frameId: number, ref: number, value: string, holds: boolean} | undefined}
   */
  filled;
  /** @type {Map<string, {frameId: number, ref?: number}>} Its targets that their frames are still to describe. */
  undescribed = new Map();
  /** @type {Map<string, Description>} Their descriptions, by ref or locator. A routine is saved from these. */
  descriptions = new Map();
  /** The name of the element that it is about. */
  target = "";
  /** @type {Set<string>} Sentences for the result's `note`. They hold no text from the page. */
  notes = new Set();

  /** @type {"waiting" | "armed" | "given" | "settled"} */
  stage = "waiting";
  /** @type {Done} */
  done;
  /** @type {Done} The same for the action that this one carries on. */
  doneEarlier;
  /** The host that it works on. */
  site = "";
  tabId = -1;
  /** Set once it has its turn in the tab, which is before any tool that needs a page runs. */
  state = /** @type {TabState} */ (/** @type {unknown} */ (undefined));
  /** The tab as it was then. */
  tab = /** @type {chrome.tabs.Tab} */ (/** @type {unknown} */ (undefined));
  /** @type {Mark | undefined} The moment before its tool ran. */
  mark;
  /** The tab's event serial when the action was armed. */
  serial = 0;
  /** When that was, on the clock of `Date.now`. */
  armedAt = Infinity;
  /** @type {Promise<chrome.tabs.Tab[]>} The person's active tab at that time. */
  inFront = Promise.resolve([]);
  /** @type {Promise<boolean> | undefined} The answer for a form that waits on its way to a new site. */
  heldRequest;
  /** @readonly @type {ActionEntry} */
  entry = new ActionEntry(this);
  #controller = new AbortController();
  #permissions = new Permissions(this);
  /** @type {object | undefined} The top document at its first input. */
  #document;
  /** @type {Done} */
  #doneBefore;
  #hasEnded = false;
  #hasResult = true;
  #settledAt = -Infinity;
  #stopListening = () => {};

  /**
   * @param {RequestCaller} caller
   * @param {Step} step
   * @param {Tool} tool
   */
  constructor(caller, step, tool) {
    /** @readonly */
    this.caller = caller;
    /** @readonly */
    this.step = step;
    /** @readonly */
    this.tool = tool;
    /** @readonly Its tool does more than read. */
    this.drives = tool.tier !== "read-only";
    /** @readonly */
    this.agent = caller.grant.agent ?? "";
    /** @readonly Also aborted when its tab is closed or taken back, or a rule or limit turns against it. */
    this.signal = this.#controller.signal;
    // Not `AbortSignal.any`: browsers never collect such a signal while it has a listener.
    const { signal } = caller;
    if (signal.aborted) this.#controller.abort(signal.reason);
    signal.addEventListener("abort", () => this.#controller.abort(signal.reason));
    /** @readonly */
    this.deadline = caller.deadline;
    /** @readonly */
    this.maxBytes = caller.maxBytes;
    /** @readonly */
    this.tasks = caller.tasks;
  }

  get grant() {
    return grantIn(this.caller.grant, this.tabId);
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
    return this.state.action?.caller === this.caller;
  }

  /** @param {number} tabId It works in no other. */
  bindTo(tabId) {
    this.tabId = tabId;
    this.review();
    this.signal.throwIfAborted();
  }

  /**
   * @param {TabState} state
   * @param {chrome.tabs.Tab} tab
   */
  enter(state, tab) {
    Object.assign(this, { state, tab, tabId: state.tabId });
    this.#stopListening();
    this.#stopListening = state.timeline.listen(() => state.timeline.isClosed && this.abort(new TabGone()));
    this.signal.addEventListener("abort", () => state.timeline.changed());
  }

  /**
   * A second action that only looks at a tab for this one.
   * @param {TabState} state
   * @param {chrome.tabs.Tab} tab
   * @returns {Action}
   */
  reader(state, tab) {
    const reader = new Action(this.caller, this.step, { tier: "read-only" });
    return Object.assign(reader, { state, tab, tabId: state.tabId, signal: this.signal, entry: this.entry });
  }

  /** From here until it settles, what the tab does is put down to this action. */
  arm() {
    if (this.isRunning) return;
    this.stage = "armed";
    this.state.action = this;
    this.serial = this.state.timeline.serial;
    this.armedAt = Date.now();
    this.inFront = this.tab.active
      ? Promise.resolve([this.tab])
      : chrome.tabs.query({ active: true, lastFocusedWindow: true });
  }

  settle() {
    if (!this.isRunning) return;
    this.stage = "settled";
    this.#settledAt = now();
  }

  /** @param {unknown} reason */
  abort(reason) {
    if (!this.#hasEnded) this.#controller.abort(reason);
  }

  /** @param {unknown} [error] */
  end(error) {
    this.#hasEnded = true;
    if (error !== undefined) this.withhold();
    this.#stopListening();
    this.settle();
    this.entry.end(error);
  }

  /**
   * Makes a check that has no effects. If only the person's approval of a site is missing, they are asked first.
   * @template T
   * @param {() => T | Promise<T>} check
   * @returns {Promise<T>}
   */
  whenApproved(check) {
    return this.#permissions.whenApproved(check);
  }

  /**
   * An agent's URL as the browser will read it, once it may be requested.
   * @param {string} typed
   */
  async visit(typed) {
    const url = await this.whenApproved(() => allowedUrl(this.grant, typed));
    this.site ||= hostOf(url);
    this.noteRead(url);
    return url;
  }

  /**
   * Whether a request that this action has set off may go on to a site that needs approval. A no ends the action.
   * @param {string} url
   */
  holdRequest(url) {
    const approving = this.visit(url).then(() => this.#permissions.permitForm(url));
    return (this.heldRequest = approving.catch((error) => (this.abort(error), false)));
  }

  /** @param {string} address Of a site that it may read. */
  mayActOn(address) {
    return this.#permissions.mayActOn(address);
  }

  /**
   * @param {string} address Of a document or file whose content it is given.
   * @param {number} [frameId]
   */
  noteRead(address, frameId) {
    if (!isWeb(address)) return;
    this.#permissions.noteRead(address, frameId);
    this.entry.noteRead(hostOf(address));
  }

  /**
   * Resolves once input may be given there, which can take the person's approval. Throws if it may not.
   * @param {Touched} touched
   * @returns {Promise<string>} The address that was judged.
   */
  async permit(touched) {
    this.signal.throwIfAborted();
    return touched === null || !this.drives ? "" : this.#permissions.permit(touched);
  }

  /**
   * Judges an input against the document that it touches, enters it in the journal, and then gives it.
   * @template T
   * @param {Touched} touched
   * @param {() => Promise<T>} deliver
   */
  async give(touched, deliver) {
    const { documents } = this.state;
    const document =
      typeof touched === "number" ? (this.armed.get(touched) ?? documents.in(touched)) : undefined;
    // The rest of an action's input was meant for the page that got the first.
    if (document && this.acted && this.#document && this.#document !== documents.top) throw new PageGone();
    const address = await this.permit(touched);
    if (this.drives) await this.entry.beforeInput(hostOf(address) || this.site);
    this.review();
    this.signal.throwIfAborted();
    document?.signal.throwIfAborted();
    if (document && !this.acted) this.#document = documents.top;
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

  /** Aborts it if the person no longer allows it. */
  review() {
    const refusal = this.#hasEnded || this.signal.aborted ? null : this.#permissions.workRefusal();
    if (refusal) this.abort(refusal);
  }

  /** Nothing that it found is in the reply. */
  withhold() {
    this.#hasResult = false;
  }

  /** Why what it has found may no longer leave the browser, if so. */
  async resultRefusal() {
    return this.#hasResult ? this.#permissions.resultRefusal() : null;
  }
}
