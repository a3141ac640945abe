/** The documents that a tab's frames show. */

import { PageGone } from "../base/errors.js";

/** @import { PageReply, PageRequest, RequestUpdate, WireStep } from "../../shared/port-messages.js" */
/** @import { Mark, Timeline } from "./timeline.js" */

/** @typedef {PageReply | "no script" | "disconnected"} Outcome */

const NO_LISTENER = /Receiving end does not exist/;
let lastRequestId = 0;

/** One document in one frame, with the port to its content script. A navigation that commits replaces it. */
export class FrameDocument {
  /** @type {Promise<unknown> | undefined} The injection that began as the document arrived. */
  earlyInjection;
  #tabId;
  #frameId;
  #controller = new AbortController();
  /** @type {chrome.runtime.Port | null} */
  #port = null;
  /** @type {Map<number, (outcome: Outcome) => void>} The replies that are still to come. */
  #pending = new Map();

  /**
   * @param {number} tabId
   * @param {number} frameId
   * @param {number} [serial] Of its commit. Zero if it was there before the tab was tracked.
   * @param {number} [frameSerial] Of its frame's first commit.
   */
  constructor(tabId, frameId, serial = 0, frameSerial = serial) {
    this.#tabId = tabId;
    this.#frameId = frameId;
    /** @readonly */
    this.serial = serial;
    /** @readonly */
    this.frameSerial = frameSerial;
  }

  /** Aborted when the frame shows another document, or the tab is no longer tracked. */
  get signal() {
    return this.#controller.signal;
  }

  get isConnected() {
    return this.#port !== null;
  }

  /**
   * Sends a message that gets no reply. It is lost if the document has no content script.
   * @param {PageRequest | RequestUpdate} message
   */
  post(message) {
    if (this.signal.aborted) return;
    try {
      (this.#port ??= this.#connect()).postMessage(message);
    } catch {
      // The port has closed, and its `onDisconnect` is on the way.
    }
  }

  /**
   * @param {Omit<PageRequest, "id" | "followUp">} request
   * @param {{signal: AbortSignal, followUp?: WireStep[]}} options The signal cancels what is still running.
   */
  request(request, { signal, followUp: steps }) {
    this.signal.throwIfAborted();
    const id = ++lastRequestId;
    const followUp = steps && { id: ++lastRequestId, steps };
    /** @type {(key: number) => Promise<Outcome>} */
    const expect = (key) => new Promise((resolve) => this.#pending.set(key, resolve));
    const replies = { id, reply: expect(id), laterReply: followUp && expect(followUp.id) };
    signal.addEventListener("abort", () => {
      const open = [id, followUp?.id ?? id].filter((key) => this.#pending.delete(key));
      if (open.length) this.post({ id, cancel: true });
    });
    this.post({ ...request, id, followUp });
    return replies;
  }

  close() {
    this.#controller.abort(new PageGone());
    this.#port?.disconnect();
    this.#disconnected("disconnected");
  }

  #connect() {
    const port = chrome.tabs.connect(this.#tabId, { frameId: this.#frameId });
    port.onMessage.addListener((/** @type {PageReply} */ reply) => {
      this.#pending.get(reply.id)?.(reply);
      this.#pending.delete(reply.id);
    });
    port.onDisconnect.addListener(() => {
      // Firefox gives the reason on the port.
      const error = chrome.runtime.lastError ?? /** @type {{error?: Error}} */ (port).error;
      this.#disconnected(NO_LISTENER.test(error?.message ?? "") ? "no script" : "disconnected");
    });
    return port;
  }

  /** @param {Outcome} outcome */
  #disconnected(outcome) {
    this.#port = null;
    for (const resolve of this.#pending.values()) resolve(outcome);
    this.#pending.clear();
  }
}

export class Documents {
  #tabId;
  #timeline;
  /** @type {Map<number, FrameDocument>} */
  #byFrame = new Map();
  /** @type {Map<number, number>} The serial at which each child frame's pending load began. */
  #loading = new Map();

  /**
   * @param {number} tabId
   * @param {Timeline} timeline
   */
  constructor(tabId, timeline) {
    this.#tabId = tabId;
    this.#timeline = timeline;
  }

  get top() {
    return this.in(0);
  }

  /** @param {number} frameId */
  in(frameId) {
    const document = this.#byFrame.get(frameId) ?? new FrameDocument(this.#tabId, frameId);
    this.#byFrame.set(frameId, document);
    return document;
  }

  /** Those that have a port. */
  get connected() {
    return [...this.#byFrame.values()].filter((document) => document.isConnected);
  }

  /**
   * The serial at which the frame's pending load began, or 0.
   * @param {number} frameId
   */
  loadingSince(frameId) {
    return this.#loading.get(frameId) ?? 0;
  }

  /** @param {Mark} mark */
  isAnyLoadingSince(mark) {
    return [...this.#loading.values()].some((serial) => serial > mark.serial);
  }

  /**
   * @param {number} frameId
   * @param {Mark} mark
   */
  isNewSince(frameId, mark) {
    return (this.#byFrame.get(frameId)?.serial ?? 0) > mark.page;
  }

  /** @param {Mark} mark */
  newSince(mark) {
    return [...this.#byFrame.keys()].filter((frameId) => this.isNewSince(frameId, mark));
  }

  /** @param {number} frameId */
  start(frameId) {
    this.#loading.set(frameId, this.#timeline.next());
  }

  /** @param {number} frameId A new top document takes all other frames with it. */
  commit(frameId) {
    const previous = this.#byFrame.get(frameId);
    if (frameId === 0) this.clear();
    previous?.close();
    const serial = this.#timeline.next();
    this.#byFrame.set(
      frameId,
      new FrameDocument(this.#tabId, frameId, serial, previous?.frameSerial || serial),
    );
  }

  /** @param {number} frameId */
  finish(frameId) {
    this.#loading.delete(frameId);
  }

  clear() {
    for (const document of this.#byFrame.values()) document.close();
    this.#byFrame.clear();
    this.#loading.clear();
  }
}
