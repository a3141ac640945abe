/**
 * The one way to ask the person. Approvals, questions, pointing, sign-ins and logins wait in one list, which the
 * popup and the badge show, and are answered in a window of the extension's own.
 */

import { Failure } from "../../shared/failure.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { Waiters } from "../base/waiting.js";

/** @import { RequestView } from "../../shared/view.js" */
/** @import { Grant } from "./grant.js" */

// Of one kind for one pairing, so that none can bury the screen in windows or crowd out another.
const MOST_OPEN = 8;
export const NOT_AWAITED = "You stopped waiting for the answer.";
/** Approvals share one window, which shows the oldest. A question outlasts its window; the others are refused by closing it. */
const WINDOWS = {
  approval: { page: "pages/approve.html", width: 520, height: 340 },
  question: { page: "pages/ask.html", width: 480, height: 400 },
  login: { page: "pages/login.html", width: 480, height: 340 },
  pointing: { page: "pages/point.html", width: 400, height: 380 },
  signIn: { page: "pages/consent.html", width: 520, height: 720 },
};

/** @type {Set<OpenRequest<any>>} Oldest first. */
const open = new Set();
/** @type {Map<string, Promise<number | undefined>>} Each window's id, by its address. */
const windows = new Map();

/** @template {RequestView} [V=RequestView] */
export class OpenRequest {
  /** "waiting", "withdrawn", or the person's answer. Closing the window answers "no". */
  status = "waiting";
  /** @type {string | undefined} Why it was withdrawn, for the agent. */
  reason;
  /** @type {((width: number) => Promise<{left: number, top: number}>) | undefined} Where its window opens. */
  placement;
  #onEnd;
  #lastsMs;
  #waiters = new Waiters();
  #waitingCalls = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {V} view
   * @param {object} terms
   * @param {number | null} [terms.tabId] It is withdrawn when that tab is closed or taken back.
   * @param {Grant["key"]} [terms.key] It is withdrawn when that key ends.
   * @param {number} [terms.lastsMs] How long it stays open while no call waits for it.
   * @param {(status: string) => void} terms.onEnd
   */
  constructor(view, { tabId = null, key, lastsMs, onEnd }) {
    /** @readonly */
    this.view = view;
    this.tabId = tabId;
    /** @readonly */
    this.key = key;
    this.#lastsMs = lastsMs;
    this.#onEnd = onEnd;
  }

  /** The address of its window. */
  get url() {
    const { kind, id } = this.view;
    return chrome.runtime.getURL(WINDOWS[kind].page) + (kind === "approval" ? "" : `?id=${id}`);
  }

  /** @param {{withWindow?: boolean}} [options] */
  open({ withWindow = true } = {}) {
    const { kind, pairing } = this.view;
    if (
      openRequests().filter(({ view }) => view.kind === kind && view.pairing === pairing).length >= MOST_OPEN
    )
      throw new Failure("busy", `${MOST_OPEN} ${kind}s already wait for the person.`, "Try again later.");
    open.add(this);
    this.#startTimer();
    if (withWindow && !windows.has(this.url)) this.show();
    stateChanged();
    return this;
  }

  /** Brings its window to the front, or opens one. Without a window it is still in the popup. */
  show() {
    const { url } = this;
    const { width, height } = WINDOWS[this.view.kind];
    const shown = windows.get(url);
    if (shown) shown.then((id = -1) => chrome.windows.update(id, { focused: true })).catch(ignore);
    else {
      const create = (place = {}) => chrome.windows.create({ url, type: "popup", width, height, ...place });
      // Chromium refuses a place that is mostly off the screen.
      const made = this.placement
        ? this.placement(width)
            .then(create)
            .catch(() => create())
        : create();
      windows.set(
        url,
        made.then((window) => window?.id, ignore),
      );
    }
  }

  /**
   * @param {string} status
   * @param {string} [reason]
   */
  end(status, reason) {
    if (!open.delete(this)) return;
    Object.assign(this, { status, reason });
    clearTimeout(this.#timer);
    if (!openRequests().some(({ url }) => url === this.url)) closeWindow(this.url);
    this.#onEnd(status);
    this.#waiters.changed();
    stateChanged();
  }

  /**
   * Resolves when it ends, the time is up or the call is given up. The last call to give up withdraws it.
   * @param {{signal: AbortSignal, ms: number, outlastsLink?: boolean}} call `outlastsLink`: the agent can come
   *   back for the answer once a lost link has.
   */
  async wait({ signal, ms, outlastsLink }) {
    const wake = () => this.#waiters.changed();
    signal.addEventListener("abort", wake);
    clearTimeout(this.#timer);
    this.#waitingCalls++;
    await this.#waiters.until(() => this.status !== "waiting" || signal.aborted, ms);
    signal.removeEventListener("abort", wake);
    if (--this.#waitingCalls > 0 || this.status !== "waiting") return;
    const mayReturn = outlastsLink && signal.reason?.code === "browser_disconnected";
    if (signal.aborted && !mayReturn) this.end("withdrawn", NOT_AWAITED);
    else this.#startTimer();
  }

  #startTimer() {
    if (this.#lastsMs) this.#timer = setTimeout(() => this.end("withdrawn", NOT_AWAITED), this.#lastsMs);
  }
}

/** @param {string} url */
function closeWindow(url) {
  windows
    .get(url)
    ?.then((id = -1) => chrome.windows.remove(id))
    .catch(ignore);
  windows.delete(url);
}

/** @returns {OpenRequest[]} Oldest first. */
export function openRequests() {
  return [...open];
}

export function newRequestId() {
  return crypto.randomUUID().slice(0, 8);
}

/**
 * @param {(request: OpenRequest) => boolean} isMeant
 * @param {string} reason For the agent.
 */
export function withdrawRequests(isMeant, reason) {
  for (const request of openRequests().filter(isMeant)) request.end("withdrawn", reason);
}

/** Takes over the windows from before the background stopped, and closes those whose request went with it. */
export async function adoptWindows() {
  const pages = Object.values(WINDOWS).map(({ page }) => chrome.runtime.getURL(page));
  for (const { url = "", windowId } of await chrome.tabs.query({ windowType: "popup" })) {
    if (!pages.includes(url.split("?")[0])) continue;
    windows.set(url, Promise.resolve(windowId));
    if (!openRequests().some((request) => request.url === url)) closeWindow(url);
  }
}

export function watchWindows() {
  chrome.windows.onRemoved.addListener(async (closedId) => {
    for (const [url, shown] of [...windows]) {
      if ((await shown) !== closedId || windows.get(url) !== shown) continue;
      windows.delete(url);
      for (const request of openRequests())
        if (request.url === url && request.view.kind !== "question") request.end("no");
    }
  });
}
