/** The documents that a tab's frames show. */

import { PageGone } from "../base/errors.js";

/** @import { Mark, Timeline } from "./timeline.js" */

/** One document in one frame. A navigation that commits replaces it with another object. */
export class FrameDocument {
  #controller = new AbortController();

  /**
   * @param {number} [serial] Of its commit. Zero if it was there before the tab was tracked.
   * @param {number} [frameSerial] Of its frame's first commit.
   */
  constructor(serial = 0, frameSerial = serial) {
    /** @readonly */
    this.serial = serial;
    /** @readonly */
    this.frameSerial = frameSerial;
  }

  /** Aborted when the frame shows another document. */
  get signal() {
    return this.#controller.signal;
  }

  close() {
    this.#controller.abort(new PageGone());
  }
}

export class Documents {
  #timeline;
  /** @type {Map<number, FrameDocument>} */
  #byFrame = new Map();
  /** @type {Map<number, number>} The serial at which each child frame's pending load began. */
  #loading = new Map();

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  get top() {
    return this.in(0);
  }

  /** @param {number} frameId */
  in(frameId) {
    const document = this.#byFrame.get(frameId) ?? new FrameDocument();
    this.#byFrame.set(frameId, document);
    return document;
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
    this.#byFrame.set(frameId, new FrameDocument(this.#timeline.next(), previous?.frameSerial || undefined));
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
