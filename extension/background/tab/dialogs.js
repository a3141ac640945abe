/** The alert, confirm or prompt that holds a tab up. */

import { pageString } from "../base/text.js";

/** @import { PageDialog } from "../../shared/notices.js" */
/** @import { Mark, Timeline } from "./timeline.js" */

const LONGEST_TEXT = 1000;

/** @typedef {{type: string, message: string, defaultText?: string, address?: string}} Dialog `address` is for the guards, not for replies. */

/**
 * @param {PageDialog} raised As the page told it.
 * @param {{address: string, isReadable: boolean}} source The frame that raised it.
 * @returns {Dialog}
 */
export function describeDialog({ type, message, defaultText }, { address, isReadable }) {
  const kind = ["confirm", "prompt", "beforeunload"].includes(type) ? type : "alert";
  if (!isReadable) return { type: kind, message: "", address };
  return {
    type: kind,
    address,
    message: pageString(String(message), LONGEST_TEXT),
    defaultText: defaultText ? pageString(String(defaultText), LONGEST_TEXT) : undefined,
  };
}

export class Dialogs {
  #timeline;
  /** @type {Dialog | null} */
  #open = null;
  /** @type {Mark | null} */
  #interrupted = null;
  /** @type {{dialog: Dialog, cause: string} | null} */
  #dismissed = null;

  #address = "";

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  get open() {
    return this.#open;
  }

  /** Of the document that raised the latest one, open or dismissed. */
  get address() {
    return this.#address;
  }

  /** @param {Dialog | null} dialog */
  set(dialog) {
    this.#open = dialog;
    if (dialog) this.#address = dialog.address ?? "";
    this.#timeline.changed();
  }

  /**
   * The browser has closed a dialog by itself.
   * @param {Dialog} dialog
   * @param {string} cause A sentence.
   */
  dismiss(dialog, cause) {
    this.#dismissed = { dialog, cause };
    this.#address = dialog.address ?? "";
    this.set(null);
  }

  /** The last such dialog, if no reply has told of it yet. */
  takeDismissed() {
    const dismissed = this.#dismissed;
    this.#dismissed = null;
    return dismissed;
  }

  /** @param {Mark} mark The start of the action that the dialog cut short. */
  interrupt(mark) {
    this.#interrupted = mark;
  }

  takeInterrupted() {
    const mark = this.#interrupted;
    this.#interrupted = null;
    return mark;
  }
}
