/** The action that is running in this document: the input that it has armed, and what has followed. */

import { LONGEST_ARMED_MS } from "../../shared/timings.js";
import { isChanging } from "../dom/activity.js";
import { focusedElement, isElement, isTextField } from "../dom/elements.js";
import { stopFollowingFocus } from "../dom/focus-events.js";
import { onProbeEvent, sendProbeEvent } from "../dom/probe.js";
import { resourcesHeard } from "../dom/resources.js";
import { allAnimations, headStart } from "../dom/timing.js";

/** @import { Pending } from "../act/pending.js" */
/** @import { HeadStart } from "../dom/timing.js" */
/** @import { Caused, Network } from "../../shared/port-messages.js" */

/**
 * @typedef {object} Context An operation's second argument, which describes the request that it is part of.
 * @property {AbortSignal} signal Aborted when the background stops waiting for the reply.
 * @property {number} readyBy Until when it may wait for its target, on the clock of `performance.now`.
 * @property {() => Promise<void>} beforeReading Brings changes and secrets up to date. Await it again after a wait.
 * @property {Network} [network] The background keeps it up to date.
 */

const MOST_CAUSED = 200;
const EFFECTS = ["input", "change", "toggle", "close", "submit", "invalid", "play", "pause", "copy", "drop"];

/** One click, drag or run of keys, from the moment it is armed. */
export class Input {
  /** @type {"none" | "hit" | "missed"} Whether the pointer has arrived, and on its target. */
  verdict = "none";
  /** A real press and release gave no `click`, so one was dispatched. */
  isSynthetic = false;
  /** How many keys have arrived. */
  keys = 0;
  /** Text has arrived. */
  edited = false;
  /** @type {Promise<unknown> | null} A wait for the frame that draws a real click. */
  clickFrame = null;
  /** @type {HTMLElement | null} The field of a fill that has yet to fire `change`. */
  uncommitted = null;
  /** @type {((context: Context) => Promise<Pending | undefined>) | null} Leaves a fill's field for a moment. */
  tryLeaving = null;
  /** @type {"discarded" | "moved" | "tidied" | "untaken" | "closed" | "sent" | null} What the page did with a fill. */
  fillOutcome = null;
  /** @type {HeadStart | null} A wait for a frame that began with the input itself. */
  headStart = null;
  /** The animations that were already running. */
  animations = new Set(allAnimations().filter((each) => each.playState === "running"));
  /** One that the input started was running at the last frame. */
  wasTransitioning = false;
  /** @type {Set<HTMLElement>} Fields that kept a form from being sent. */
  refused = new Set();
  /** @type {HTMLInputElement | null} The file input whose chooser the page tried to open. */
  chooser = null;
  /** @type {"refused" | "dropped" | null} How the browser's own drag and drop ended. */
  drag = null;
  /** The page tried to open the print window. */
  prints = false;
  /** The page has begun to navigate. */
  leaving = false;
  /** The page posted to, or wrote in, a new tab, which the pop-up blocker may drop. */
  needsPopup = false;
  /** @type {(delivery?: unknown) => void} Resolves `finished`, with the promise of synthetic input if there is one. */
  finish = () => {};
  finished = new Promise((resolve) => (this.finish = resolve));
  #controller = new AbortController();
  /** Aborted when other input is armed or the action ends. A dialog that nobody answers can put that off for good. */
  signal = this.#controller.signal;
  #timer = setTimeout(() => this.#controller.abort(), LONGEST_ARMED_MS);

  /**
   * @param {HTMLElement | null} element
   * @param {boolean} guardsPointer A click may land on the element alone, or with no element nowhere.
   */
  constructor(element, guardsPointer) {
    /** @type {HTMLElement | "anywhere" | "nowhere"} */
    this.target = guardsPointer ? (element ?? "nowhere") : "anywhere";
    this.focus = element ?? focusedElement();
  }

  /** Makes the frame that draws the input the first one that settling waits for. */
  startSettling() {
    this.headStart = headStart();
  }

  disarm() {
    clearTimeout(this.#timer);
    this.#controller.abort();
    this.finish();
  }
}

export class PageAction {
  /** @type {Input | null} Null in a frame that only observes, as input in one frame can change another. */
  input = null;
  /** Something has followed from the action, or may have where nothing can be seen. */
  hasEffect = false;
  /** The page was changing by itself before. */
  wasChanging = isChanging();
  /** This frame has begun to load another page. */
  isLeaving = false;
  /** @type {Event | null} A click or a submission that is meant for another frame. */
  aimedElsewhere = null;
  /** @type {Promise<unknown>[]} Downloads and new tabs that are being handed to the background. */
  transfers = [];
  /** @type {Caused} */
  #caused = { errors: [], urls: [] };
  #hasDeferredWork = false;
  #controller = new AbortController();

  constructor() {
    const options = { capture: true, passive: true, signal: this.#controller.signal };
    /** @type {(type: string, counts: (target: EventTarget) => unknown) => void} */
    const listen = (type, counts) =>
      addEventListener(type, (event) => counts(event.composedPath()[0]) && (this.hasEffect = true), options);
    for (const type of EFFECTS) listen(type, () => true);
    // Before the input, a scroll only brings its target into view.
    listen("scroll", () => this.input);
    listen(
      "focusin",
      (target) =>
        this.input?.keys || (isElement(target) && (target.isContentEditable || isTextField(target))),
    );
    listen(
      "selectionchange",
      (target) => this.input?.keys || target !== document || !getSelection()?.isCollapsed,
    );
    // A canvas in a shadow root gives no other sign, nor does a caret's move in every browser.
    listen("pointerdown", (target) => target instanceof HTMLCanvasElement);
    listen(
      "keydown",
      (target) => isElement(target) && (target instanceof HTMLCanvasElement || isTextField(target)),
    );
    for (const type of ["click", "submit"])
      addEventListener(type, (event) => targetsOtherFrame(event) && (this.aimedElsewhere = event), options);
    addEventListener("beforeunload", () => (this.isLeaving = true), options);
    onProbeEvent("deferred", () => (this.#hasDeferredWork = true), options);
    onProbeEvent(
      "caused-error",
      ({ isCertain }) => this.#caused.errors.push({ at: Date.now(), isCertain }),
      options,
    );
    onProbeEvent(
      "caused-request",
      ({ url }) => this.#caused.urls.push(URL.parse(url, document.baseURI)?.href ?? ""),
      options,
    );
  }

  /** No effect was seen, but one may be yet to come, or drawn on a canvas, which leaves no record. */
  get mayHaveUnseenEffect() {
    if (this.hasEffect) return false;
    return (
      this.#hasDeferredWork || [...document.querySelectorAll("canvas")].some((each) => each.checkVisibility())
    );
  }

  /** What the probe has traced to the input since this was last called. */
  takeCaused() {
    const { errors, urls } = this.#caused;
    return { errors: errors.splice(0).slice(0, MOST_CAUSED), urls: urls.splice(0).slice(0, MOST_CAUSED) };
  }

  end() {
    this.#controller.abort();
    this.input?.disarm();
    if (this.input) resourcesHeard.clear();
    stopFollowingFocus();
    sendProbeEvent("disarm");
  }
}

/** @param {Event} event A click or a submission. */
function targetsOtherFrame(event) {
  const sender = /** @type {SubmitEvent} */ (event).submitter;
  const isLink = (/** @type {EventTarget} */ node) =>
    node instanceof HTMLAnchorElement || node instanceof HTMLAreaElement;
  const source = event.type === "submit" ? event.target : event.composedPath().find(isLink);
  if (!(source instanceof Element)) return false;
  const name =
    sender?.getAttribute("formtarget") ??
    Element.prototype.getAttribute.call(source, "target") ??
    document.querySelector("base[target]")?.getAttribute("target");
  return (
    name &&
    !/^_(self|blank)$/i.test(name) &&
    name !== window.name &&
    (window !== top || !name.startsWith("_"))
  );
}

/** @type {PageAction | null} */
let current = null;

export function currentAction() {
  return current;
}

export function currentInput() {
  return current?.input ?? null;
}

/** The running action, or else a new one. */
export function requireAction() {
  return (current ??= new PageAction());
}

export function endAction() {
  current?.end();
  current = null;
}
