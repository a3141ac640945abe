/** What is going on in one tab that an agent uses. Lost with the background, and made again on demand. */

import { pageString } from "./bytes.js";
import { RequestLog } from "./requests.js";

const MOST_NOTES = 20;
const MOST_MESSAGES = 1000;
// Pages act on a click a little later too.
const AFTERMATH_MS = 1500;

/**
 * @typedef {{type: string, message: string, defaultText?: string}} Dialog
 * @typedef {{level: string, text: string, source: string, at: number}} ConsoleMessage
 * @typedef {ReturnType<Watch["mark"]>} Mark
 */

/**
 * @template T
 * @typedef {{serial: number, value: T}[]} Notes
 */

export class Watch {
  /** @param {number} tabId */
  constructor(tabId) {
    this.tabId = tabId;
    this.serial = 0;
    this.navigation = {
      /** @type {"requested" | "committed" | "parsed" | "loaded"} */
      phase: "loaded",
      starts: 0,
      commits: 0,
      /** Commits, and changes of URL within a document. */
      arrivals: 0,
      /** @type {Set<string>} The pending navigation's URL and redirects. */
      urls: new Set(),
      /** @type {string | null} Why the last one failed. */
      error: null,
      /** @type {number | undefined} */
      httpStatus: undefined,
      byAgent: false,
      blockedAt: -1,
      /** No reply has shown this document yet. */
      unseen: false,
    };
    /** @type {Map<number, {commits: number, loadingSince: number | null}>} */
    this.frames = new Map();
    this.requests = new RequestLog(this);
    /** @type {Dialog | null} */
    this.dialog = null;
    /** @type {Mark | null} The action that a dialog cut short. */
    this.interrupted = null;
    /** @type {Notes<ConsoleMessage>} */
    this.console = [];
    /** @type {Map<string, string>} What each secret field last held. */
    this.secrets = new Map();
    /** @type {Notes<number>} */
    this.opened = [];
    /** @type {Notes<import("./downloads.js").Download>} */
    this.downloads = [];
    /** @type {Notes<import("./guard.js").Blocked>} */
    this.blocked = [];
    /** @type {number | null} */
    this.openerId = null;
    /** @type {string | null} */
    this.actor = null;
    this.acting = 0;
    this.actedAt = 0;
    /** The serial at which the latest action began. */
    this.actionSerial = 0;
    /** @type {Promise<chrome.tabs.Tab[]>} The person's active tab at that time. */
    this.inFront = Promise.resolve([]);
    this.returning = 0;
    /** Tabs that the background is opening for the page. */
    this.opening = 0;
    /** @type {number[]} */
    this.turnedBack = [];
    /** The page that it was last turned back to, and whether that page then left again. */
    this.refuge = { url: "", leavesAgain: false };
    /** It was the active tab of the focused window when the latest call began. */
    this.isInView = false;
    /** The browser had given it no size when the latest call began. */
    this.isSizeless = false;
    this.closed = false;
    /** We opened the tab blank, and have not sent it anywhere yet. */
    this.isNewborn = false;
    /** We are loading a discarded tab's page again. */
    this.isWaking = false;
    /** @type {Set<() => void>} */
    this.waiters = new Set();
  }

  changed() {
    for (const waiter of [...this.waiters]) waiter();
  }

  /**
   * @param {() => unknown} condition Checked after each change.
   * @param {number} ms
   * @returns {Promise<boolean>} False if the time ran out.
   */
  until(condition, ms) {
    return new Promise((resolve) => {
      /** @param {boolean} met */
      const finish = (met) => {
        clearTimeout(timer);
        this.waiters.delete(check);
        resolve(met);
      };
      const check = () => (this.closed || condition()) && finish(true);
      const timer = setTimeout(finish, Math.max(0, ms), false);
      this.waiters.add(check);
      check();
    });
  }

  /**
   * @template T
   * @param {Notes<T>} notes
   * @param {T} value
   * @param {number} [most]
   */
  note(notes, value, most = MOST_NOTES) {
    if (notes.push({ serial: ++this.serial, value }) > most) notes.shift();
    this.changed();
  }

  /** @param {{level: string, parts: string[], source: string, at: number}} message */
  log({ level, parts, source, at }) {
    const [first = "", ...rest] = parts;
    // https://console.spec.whatwg.org/#formatter
    const head = first.replace(/%[sdifoOc]/g, (code) =>
      rest.length ? (code === "%c" ? (rest.shift(), "") : (rest.shift() ?? "")) : code,
    );
    const text = pageString([head, ...rest].join(" "), 1000);
    this.note(this.console, { level, text, source: pageString(source, 200), at }, MOST_MESSAGES);
  }

  /** @param {Dialog | null} dialog */
  setDialog(dialog) {
    this.dialog = dialog && { type: dialog.type, message: pageString(dialog.message, 1000) };
    if (this.dialog && dialog?.defaultText) this.dialog.defaultText = pageString(dialog.defaultText, 1000);
    this.changed();
  }

  /** @param {number} frameId */
  frame(frameId) {
    const frame = this.frames.get(frameId) ?? { commits: 0, loadingSince: null };
    this.frames.set(frameId, frame);
    return frame;
  }

  /** The moment before an action, to tell what it set off from what was already going on. */
  mark() {
    const { starts, commits, arrivals } = this.navigation;
    const frameCommits = new Map([...this.frames].map(([id, frame]) => [id, frame.commits]));
    return { serial: this.serial, starts, commits, arrivals, frameCommits };
  }

  /** @param {{agent: string, tab: chrome.tabs.Tab}} call */
  beginAction({ agent, tab }) {
    this.actor = agent;
    this.acting++;
    this.actionSerial = this.serial;
    this.inFront = tab.active
      ? Promise.resolve([tab])
      : chrome.tabs.query({ active: true, lastFocusedWindow: true });
  }

  endAction() {
    this.acting--;
    this.actedAt = Date.now();
  }

  /** The agent whose action is going on, or has only just ended. */
  recentActor() {
    return this.acting || Date.now() - this.actedAt < AFTERMATH_MS ? this.actor : null;
  }
}

/**
 * @template T
 * @param {Notes<T>} notes
 * @param {{serial: number}} mark
 */
export function since(notes, mark) {
  return notes.filter(({ serial }) => serial > mark.serial).map(({ value }) => value);
}

/** @type {Map<number, Watch>} */
export const watches = new Map();

/** @param {number} tabId */
export function watchOf(tabId) {
  const watch = watches.get(tabId) ?? new Watch(tabId);
  watches.set(tabId, watch);
  return watch;
}

/** @param {number} tabId */
export function dropWatch(tabId) {
  const watch = watches.get(tabId);
  if (!watch) return;
  watches.delete(tabId);
  watch.requests.stop();
  watch.closed = true;
  watch.changed();
}
