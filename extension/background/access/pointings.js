/** What the person is pointing at, and has pointed at. Picks are kept until an agent has them, or their tab is released. */

import { AGENT_RETURNS_WITHIN_MS } from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { agentId, conversationOf } from "./grant.js";
import { newRequestId, NOT_AWAITED, OpenRequest } from "./open-requests.js";
import { grantIn, mayUse, onRelease, onReleaseOfPairing } from "./ownership.js";
import { isAllowed } from "./sites.js";

/** @import { PickedElement } from "../../shared/tools.js" */
/** @import { PointingView } from "../../shared/view.js" */
/** @import { Grant } from "./grant.js" */

/**
 * @typedef {object} PickDetails What was learned of a pick as it was made.
 * @property {number} frameId
 * @property {string[]} addresses Of its page and its frame.
 * @property {string} ref
 * @property {string} [source]
 * @property {Pick<PickedElement, "image" | "scale"> & {addresses: string[]}} [picture] With the pages that it may show.
 */

const MOST_KEPT = 20;
const LONGEST_COMMENT = 2000;

/** @type {Map<string, Pointing>} Oldest first. */
const pointings = new Map();

/** @extends {OpenRequest<PointingView>} */
export class Pointing extends OpenRequest {
  /** @type {Record<string, PickDetails>} By the pick's id. */
  details = {};
  /** @type {string[]} The conversations that have been told of the picks. */
  told = [];
  isCollected = false;
  /** Ends the session that lets the person point in its tab. */
  stopSession = () => {};

  /**
   * @param {PointingView} view Its `agent` is "" if the person began it.
   * @param {{tabId: number | null, key?: Grant["key"]}} terms With no tab, the person is offered to share one.
   */
  constructor(view, { tabId, key }) {
    const lastsMs = view.agent ? AGENT_RETURNS_WITHIN_MS : undefined;
    super(view, { tabId, key, lastsMs, onEnd: () => this.#ended() });
  }

  /**
   * @param {string} status
   * @param {string} [reason]
   */
  end(status, reason) {
    // What the person has begun does not depend on a call that waits for it.
    if (reason === NOT_AWAITED && (this.view.picks.length || !this.view.agent)) return;
    if (status === "done" && !this.view.picks.length) return;
    super.end(status === "no" ? "declined" : status, reason);
  }

  /** @param {number} width Its window stands at the right edge of the tab's, clear of most pages' content. */
  placement = async (width) => {
    const tab = await chrome.tabs.get(this.tabId ?? -1);
    const { left = 0, top = 0, width: outer = 0 } = await chrome.windows.get(tab.windowId);
    return { left: left + Math.max(0, outer - width - 24), top: top + 120 };
  };

  /** @param {Grant} grant */
  isFrom(grant) {
    const { pairing, agent } = this.view;
    return pairing === grant.pairing && agentId({ agent, key: this.key }) === agentId(grant);
  }

  /** @param {Grant} grant */
  isFor(grant) {
    if (this.view.agent) return this.isFrom(grant);
    return this.view.pairing === grant.pairing && mayUse(grant, this.tabId ?? -1);
  }

  get isReady() {
    return this.status === "done" && !this.isCollected;
  }

  /**
   * @param {string} pickId
   * @param {string} comment
   */
  comment(pickId, comment) {
    const pick = this.view.picks.find(({ id }) => id === pickId);
    if (pick && this.status === "waiting") pick.comment = comment.slice(0, LONGEST_COMMENT);
    save();
  }

  /** @param {string} pickId */
  remove(pickId) {
    this.view.picks = this.view.picks.filter(({ id }) => id !== pickId);
    delete this.details[pickId];
    this.changed();
  }

  /** An agent that asks again with the id gets new pictures. */
  noteCollected() {
    this.isCollected = true;
    for (const details of Object.values(this.details)) delete details.picture;
    save();
  }

  changed() {
    save();
    stateChanged();
  }

  #ended() {
    this.stopSession();
    if (this.status !== "done") [this.view.picks, this.details] = [[], {}];
    save();
  }
}

/** Pictures would fill the storage, and can be taken again. */
function save() {
  const stored = [...pointings.values()].map(
    ({ view, tabId, key, status, reason, details, isCollected }) => ({
      ...{ view, tabId, key, status, reason, isCollected },
      details: JSON.parse(JSON.stringify(details, (name, value) => (name === "picture" ? undefined : value))),
    }),
  );
  chrome.storage.session.set({ pointings: stored }).catch(ignore);
}

/** @param {(pointing: Pointing) => boolean} isMeant */
function discardPicks(isMeant) {
  for (const pointing of pointings.values()) {
    if (pointing.status !== "done" || !isMeant(pointing)) continue;
    Object.assign(pointing, {
      status: "withdrawn",
      reason: "Its tab was closed or taken back.",
      details: {},
    });
    pointing.view.picks = [];
    save();
  }
}

export async function loadPointings() {
  onRelease((tabId) => discardPicks((pointing) => pointing.tabId === tabId));
  onReleaseOfPairing((pairing) => discardPicks(({ view }) => view.pairing === pairing));
  const { pointings: stored = [] } = await chrome.storage.session.get("pointings");
  for (const { view, tabId, key, ...progress } of /** @type {Pointing[]} */ (stored)) {
    const pointing = Object.assign(new Pointing(view, { tabId, key }), progress);
    pointings.set(view.id, pointing.status === "waiting" ? pointing.open({ withWindow: false }) : pointing);
  }
}

/**
 * Opens one, as yet with no tab and no window.
 * @param {string} pairing
 * @param {Pick<Grant, "agent" | "key">} [asker]
 */
export function openPointing(pairing, asker) {
  const spent = [...pointings.values()].filter((each) => each.status !== "waiting" && !each.isReady);
  if (spent.length >= MOST_KEPT) pointings.delete(spent[0].view.id);
  const [id, agent] = [newRequestId(), asker?.agent ?? ""];
  /** @type {PointingView} */
  const view = { kind: "pointing", id, pairing, agent, message: "", site: "", tabId: null, picks: [] };
  const pointing = new Pointing(view, { tabId: null, key: asker?.key }).open({ withWindow: false });
  pointings.set(id, pointing);
  return pointing;
}

/** @param {string} id */
export function pointingWithId(id) {
  return pointings.get(id);
}

export function openPointings() {
  return [...pointings.values()].filter(({ status }) => status === "waiting");
}

/** @param {number} tabId */
export function pointingIn(tabId) {
  return openPointings().find((pointing) => pointing.tabId === tabId);
}

/** @param {Grant} grant Those whose picks wait for that agent. */
export function readyPointings(grant) {
  return [...pointings.values()].filter((pointing) => {
    const rules = grantIn(grant, pointing.tabId ?? undefined);
    const mayRead = (/** @type {PickDetails} */ { addresses }) =>
      addresses.every((each) => isAllowed(rules, each));
    return pointing.isReady && pointing.isFor(grant) && Object.values(pointing.details).some(mayRead);
  });
}

/** @param {Grant} grant It hears of each once. */
export function newsOfPicks(grant) {
  const untold = readyPointings(grant).filter(({ told }) => !told.includes(conversationOf(grant)));
  for (const { told } of untold) told.push(conversationOf(grant));
  const tabs = [...new Set(untold.map(({ tabId }) => tabId))].join(" and ");
  return (
    tabs && `The person has pointed at something in tab ${tabs}. browser_ask_user with pick: true returns it.`
  );
}
