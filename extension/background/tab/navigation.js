/**
 * The navigation of one tab's top frame. Every transition is here, and none does IO.
 *
 *   loaded ─start→ requested ─commit→ committed ─reach→ parsed ─reach→ loaded
 *                      └─ fail, abandon, or a move within the document → loaded
 */

/** @import { Mark, Timeline } from "./timeline.js" */

/** @typedef {"requested" | "committed" | "parsed" | "loaded"} Phase */
/** @typedef {"crashed" | "discarded"} Loss */

export class Navigation {
  /** @type {Phase} */
  #phase = "loaded";
  #timeline;
  // The serial of the latest event of each kind.
  #started = 0;
  #committed = 0;
  #arrived = 0;
  #departed = 0;
  /** @type {Set<string>} The pending navigation's URL and redirects. */
  #urls = new Set();
  /** @type {Set<string>} Those of the navigation that it has overtaken, if any. */
  #overtakenUrls = new Set();
  /** @type {string | null} */
  #error = null;
  /** @type {number | undefined} */
  #httpStatus;
  #byAgent = false;
  #isUnseen = false;
  #blockedStart = -1;
  #isNewTab = false;
  #isWaking = false;
  /** @type {Loss | null} */
  #loss = null;
  #asksSignIn = false;
  #isUncommitted = false;
  #isAbandoned = false;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  get phase() {
    return this.#phase;
  }

  get isParsed() {
    return this.#phase === "parsed" || this.#phase === "loaded";
  }

  /** Whether any page has come since the tab was first tracked. */
  get hasCommitted() {
    return this.#committed > 0;
  }

  /** @param {Mark} mark */
  startedSince(mark) {
    return this.#started > mark.page;
  }

  /** @param {Mark} mark */
  committedSince(mark) {
    return this.#committed > mark.page;
  }

  /**
   * A commit, a change of URL within the document, or a frame's step through history.
   * @param {Mark} mark
   */
  arrivedSince(mark) {
    return this.#arrived > mark.page;
  }

  /**
   * Whether we have sent the tab somewhere.
   * @param {Mark} mark
   */
  departedSince(mark) {
    return this.#departed > mark.page;
  }

  /** The serial just before the latest arrival. */
  get beforeArrival() {
    return this.#arrived - 1;
  }

  /** Where the pending navigation leads, as far as is known. */
  get destination() {
    return this.#phase === "requested" ? [...this.#urls].at(-1) : undefined;
  }

  /** Why the last navigation failed. */
  get error() {
    return this.#error;
  }

  get httpStatus() {
    return this.#httpStatus;
  }

  /** The status of the page that is shown, unless a later navigation has begun. */
  get pageStatus() {
    return this.#isUncommitted ? undefined : this.#httpStatus;
  }

  /** The latest navigation was given up before its page came. */
  get isAbandoned() {
    return this.#isAbandoned;
  }

  get byAgent() {
    return this.#byAgent;
  }

  /** The site has answered the latest navigation by asking for a user name and password. */
  get asksSignIn() {
    return this.#asksSignIn;
  }

  /** The browser's prompt for them lies over the old page, which may not run meanwhile. */
  get isHeldForSignIn() {
    return this.#asksSignIn && this.#phase === "requested";
  }

  /** Why the tab has no page any more, if it has none. */
  get loss() {
    return this.#loss;
  }

  /** No reply has shown this page yet. */
  get isUnseen() {
    return this.#isUnseen;
  }

  /** @param {string} url */
  isHeadingFor(url) {
    return this.#urls.has(url);
  }

  /**
   * Whether an event is about an earlier navigation than the pending one.
   * @param {string} url
   */
  supersedes(url) {
    return this.#phase === "requested" && this.#urls.size > 0 && !this.#urls.has(url);
  }

  /**
   * The same, if that navigation is known to have been on its way.
   * @param {string} url
   */
  hasOvertaken(url) {
    return this.supersedes(url) && this.#overtakenUrls.has(url);
  }

  /**
   * A browser can report the blank page of a new or woken tab late, when it would pass for a real navigation.
   * @param {string | undefined} url
   */
  isInitialBlank(url) {
    return url === "about:blank" && (this.#isNewTab || this.#isWaking);
  }

  /** @param {boolean} isNewTab We opened the tab blank, and have not sent it anywhere yet. */
  setNewTab(isNewTab) {
    this.#isNewTab = isNewTab;
  }

  /** @param {boolean} isWaking We are loading a discarded tab's page again, or passing through a blank page. */
  setWaking(isWaking) {
    this.#isWaking = isWaking;
  }

  /** A page has opened this tab, so a navigation is on its way. */
  expect() {
    this.#phase = "requested";
  }

  /**
   * @param {string} url
   * @param {boolean} duringAction
   */
  start(url, duringAction) {
    // A page that sends the tab on while it loads is still following the agent.
    this.#byAgent = duringAction || (this.#byAgent && this.#phase !== "loaded");
    this.#overtakenUrls = this.supersedes(url) ? this.#urls : new Set();
    this.#phase = "requested";
    this.#error = null;
    this.#asksSignIn = false;
    this.#isUncommitted = true;
    this.#isAbandoned = false;
    this.#urls = new Set([url]);
    this.#started = this.#timeline.next();
  }

  /** @param {string} url The first request, or a redirect. */
  request(url) {
    this.#urls.add(url);
  }

  /**
   * @param {number | undefined} httpStatus Undefined forgets the last page's.
   * @param {boolean} [asksSignIn]
   */
  respond(httpStatus, asksSignIn = false) {
    this.#asksSignIn = asksSignIn;
    this.#httpStatus = httpStatus;
  }

  commit() {
    this.#phase = "committed";
    this.#isUncommitted = false;
    this.#isAbandoned = false;
    this.#isUnseen = true;
    this.#isNewTab = false;
    this.#loss = null;
    this.#committed = this.#arrived = this.#timeline.next();
  }

  /**
   * @param {string} url
   * @param {boolean} duringAction
   */
  moveWithin(url, duringAction) {
    this.#arrived = this.#timeline.next();
    this.#byAgent ||= duringAction;
    if (this.#phase === "requested" && this.#urls.has(url)) this.#phase = "loaded";
  }

  /** Back or Forward has moved a frame. That is the whole step if the top page stays. */
  traverseFrame() {
    if (this.#phase === "loaded") this.#arrived = this.#timeline.next();
  }

  /** @param {"parsed" | "loaded"} phase */
  reach(phase) {
    // The old page can finish loading after the next has been asked for.
    if (this.#phase === "committed" || this.#phase === "parsed") this.#phase = phase;
  }

  /** The navigation was given up, and the page is as it was. */
  abandon() {
    this.#isAbandoned ||= this.#phase === "requested";
    this.#phase = "loaded";
  }

  /** @param {string} error */
  fail(error) {
    this.#phase = "loaded";
    this.#error = error;
  }

  /** @param {Loss} loss */
  lose(loss) {
    this.#phase = "loaded";
    this.#loss = loss;
  }

  /**
   * We are sending the tab somewhere.
   * @returns {Loss | null} What had become of its page.
   */
  clearLoss() {
    const loss = this.#loss;
    this.#departed = this.#timeline.next();
    this.#loss = null;
    return loss;
  }

  /** @returns {boolean} Whether this navigation had been reported as blocked already. */
  block() {
    const wasBlocked = this.#blockedStart === this.#started;
    this.#blockedStart = this.#started;
    return wasBlocked;
  }

  /** @param {boolean} isSeen */
  setSeen(isSeen) {
    this.#isUnseen = !isSeen;
  }
}
