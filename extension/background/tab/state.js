/** What is going on in one tab that an agent uses. Lost with the background, and made again on demand. */

import { TAB_IDLE_MS } from "../../shared/timings.js";
import { ConsoleLog } from "./console.js";
import { Dialogs } from "./dialogs.js";
import { Documents } from "./document.js";
import { Navigation } from "./navigation.js";
import { Popups } from "./popups.js";
import { Presses } from "./presses.js";
import { RequestLog } from "./requests.js";
import { EventList, Timeline } from "./timeline.js";
import { Reverts } from "./reverts.js";

/** @import { Action } from "../action/action.js" */
/** @import { CaughtDownload } from "./downloads.js" */
/** @import { Mark } from "./timeline.js" */

const MOST_DOWNLOADS = 10;
const MOST_BLOCKED = 20;

/** @typedef {{tabId: number, url: string, from: string, code: string, at: string, key?: string, loaded?: boolean}} Blocked */

export class TabState {
  /** @readonly */ timeline = new Timeline();
  /** @readonly */ navigation = new Navigation(this.timeline);
  /** @readonly */ requests = new RequestLog(this.timeline);
  /** @readonly */ dialogs = new Dialogs(this.timeline);
  /** @readonly */ console = new ConsoleLog(this.timeline);
  /** @readonly */ popups = new Popups(this.timeline);
  /** @readonly */ presses = new Presses();
  /** @readonly */ reverts = new Reverts(this.timeline);
  /** @readonly @type {EventList<CaughtDownload>} */
  downloads = new EventList(this.timeline, MOST_DOWNLOADS);
  /** @readonly @type {EventList<Blocked>} */
  blocked = new EventList(this.timeline, MOST_BLOCKED);
  /** @readonly @type {string[]} What the page has announced, until a reply can carry it. */
  meanwhile = [];
  /** @type {Action | null} The latest one that was armed here. */
  action = null;
  /** It was opened for a file, and is removed once that has been read. */
  isOnlyForDownload = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} Runs from each call until the tab counts as idle. */
  #idleTimer;
  #onIdle = () => {};
  /** @type {TabState | null} */
  #opener = null;

  /** @param {number} tabId */
  constructor(tabId) {
    /** @readonly */
    this.tabId = tabId;
    /** @readonly */
    this.documents = new Documents(tabId, this.timeline);
  }

  /** The agent whose action is going on, or has only just ended. */
  get recentActor() {
    return this.action?.isRecent ? this.action.agent : null;
  }

  /** The same, unless it has only scrolled: that can neither open a tab nor lead to another site. */
  get recentDriver() {
    return this.action?.drives ? this.recentActor : null;
  }

  /** The person has given input since the latest action began, so what the tab does may be their doing. */
  get hasPersonJoined() {
    return this.presses.hasPersonsSince(this.action?.armedAt ?? Infinity);
  }

  /** @returns {TabState | null} The tab whose page opened this one, while agents still use it. */
  get opener() {
    return this.#opener?.timeline.isClosed ? null : this.#opener;
  }

  /** @param {TabState | null} opener */
  openedBy(opener) {
    this.#opener = opener;
    this.navigation.expect();
    opener?.popups.add(this.tabId);
  }

  /** No agent has called for a while. */
  get isIdle() {
    return this.#idleTimer === undefined;
  }

  /** @param {() => void} [onIdle] Called if no other call follows. By default, that of the last call. */
  noteCall(onIdle = this.#onIdle) {
    this.#onIdle = onIdle;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => {
      this.#idleTimer = undefined;
      if (!this.timeline.isClosed) onIdle();
    }, TAB_IDLE_MS);
  }

  /**
   * Whether a navigation that began after the mark is still on its way.
   * @param {Mark} mark
   */
  isLoadingSince(mark) {
    const { navigation } = this;
    if (this.reverts.isRunning) return true;
    if (navigation.phase === "requested" && (navigation.asksSignIn || this.downloads.since(mark).length))
      return false;
    return (
      (navigation.startedSince(mark) || navigation.committedSince(mark)) && navigation.phase !== "loaded"
    );
  }

  /** @returns {Mark} */
  mark() {
    return { serial: this.timeline.serial, page: this.timeline.serial };
  }

  /**
   * @param {() => unknown} condition Checked after each event. The tab's end meets any condition.
   * @param {number} ms
   */
  until(condition, ms) {
    return this.timeline.until(condition, ms);
  }
}
