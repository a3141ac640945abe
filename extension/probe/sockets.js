/**
 * What input sends over a socket or to a worker, and the answers. Nothing marks an answer's end, so it is
 * over once the sender has been quiet for a while.
 */

import { BURST_MS, QUIET_MS, RESPONSE_MS, STARTUP_MS } from "../shared/timings.js";
import {
  addListener,
  applyTo,
  getPrototypeOf,
  newNotes,
  newTable,
  now,
  page,
  phaseOf,
  wrap,
  wrapClass,
} from "./builtins.js";
import { action, causeBy, isCaused, renewCause } from "./causes.js";
import { lastRequest, tellRequest } from "./requests.js";

/**
 * @typedef {object} Peer
 * @property {"socket" | "events" | "worker"} kind
 * @property {number} id
 * @property {number} round That of the last action to ask it something, or to be answered by it.
 * @property {number} askedAt
 * @property {boolean} isAsked False if it answers a request that went another way.
 * @property {boolean} wasPushing It was sending by itself at that time.
 * @property {number} openedAt
 * @property {boolean} hasSent
 * @property {number} heard How many messages it has sent.
 * @property {number} heardAt
 * @property {number} gap Between its last two messages.
 * @property {number} longestGap In the answer so far.
 * @property {Event | null} message The latest.
 * @property {(message: Event) => void} listener
 */

/** @type {Record<string, Peer>} Those that are open. */
const peers = newTable();
/** @type {ReturnType<typeof newNotes<Peer>>} */
const peerNotes = newNotes();
let lastId = 0;

/** @param {Peer} peer */
const isPushing = ({ heard, heardAt, gap }) =>
  heard > 2 && now() - heardAt < 1.5 * gap + BURST_MS && gap < STARTUP_MS;

/**
 * @param {Peer} peer
 * @param {boolean} isAsked
 */
function involve(peer, isAsked) {
  if (peer.round !== action.round) {
    peer.wasPushing = isPushing(peer);
    peer.longestGap = 0;
  }
  peer.round = action.round;
  peer.askedAt = now();
  peer.isAsked = isAsked;
  peers[peer.id] = peer;
}

/**
 * @param {Peer} peer
 * @param {Event} message
 */
function hear(peer, message) {
  const mayAnswerRequest = action.isOn && lastRequest.round === action.round && peer.kind !== "worker";
  if (mayAnswerRequest && peer.round !== action.round && !isPushing(peer)) involve(peer, false);
  peer.gap = now() - peer.heardAt;
  if (peer.heardAt >= peer.askedAt && peer.gap > peer.longestGap) peer.longestGap = peer.gap;
  peer.heard++;
  peer.heardAt = now();
  peer.message = message;
  if (peer.round !== action.round || peer.wasPushing) return;
  causeBy(message);
  renewCause();
}

/**
 * @param {object} target
 * @param {Peer["kind"]} kind
 */
function peerOf(target, kind) {
  const known = peerNotes.get(target);
  if (known) return known;
  /** @type {Peer} */
  const peer = {
    kind,
    id: ++lastId,
    round: -1,
    askedAt: -Infinity,
    isAsked: false,
    wasPushing: false,
    openedAt: now(),
    hasSent: false,
    heard: 0,
    heardAt: -Infinity,
    gap: Infinity,
    longestGap: 0,
    message: null,
    listener: (message) => hear(peer, message),
  };
  try {
    addListener(target, "message", peer.listener, true);
    addListener(
      target,
      "open",
      (/** @type {Event} */ event) => peer.round === action.round && causeBy(event),
      true,
    );
    addListener(target, kind === "socket" ? "close" : "error", () => delete peers[peer.id], true);
    if (kind !== "worker") peers[peer.id] = peer;
  } catch {
    // The page has put a class of its own in the place of the browser's.
    return null;
  }
  return peerNotes.set(target, peer);
}

/**
 * @param {Peer} peer
 * @returns {"awaited" | "unfinished" | "over"} The second, if it is no longer waited for.
 */
function standingOf({ kind, askedAt, heardAt, isAsked, wasPushing, longestGap }) {
  const isEarly = now() - askedAt < RESPONSE_MS;
  if (heardAt < askedAt || (wasPushing && isEarly)) return isEarly ? "awaited" : "unfinished";
  const silence = now() - heardAt;
  // A stream that input opened is over only when it is closed.
  if (kind === "events" && isAsked) return silence < RESPONSE_MS ? "awaited" : "unfinished";
  const quiet = kind === "worker" ? BURST_MS : QUIET_MS;
  if (silence > RESPONSE_MS || (silence > quiet && silence > 2 * longestGap)) return "over";
  return isEarly || (isAsked && !wasPushing) ? "awaited" : "unfinished";
}

/** @param {boolean} loaded */
export function socketWork(loaded) {
  const work = {
    awaited: false,
    unfinished: false,
    over: false,
    mayPush: false,
    isOpen: false,
    isSilent: false,
  };
  for (const id in peers) {
    const peer = peers[id];
    if (peer.round === action.round) work[standingOf(peer)] = true;
    else if (peer.kind === "worker") delete peers[id];
    if (peer.kind === "worker") continue;
    work.isOpen = true;
    if (loaded) {
      const isNew = peer.heard === 0 && now() - peer.openedAt < RESPONSE_MS;
      work.awaited ||= isNew && peer.hasSent;
      work.isSilent ||= isNew;
      work.mayPush ||= now() - peer.heardAt < QUIET_MS;
    } else if (lastRequest.round === action.round && peer.round !== action.round && !isPushing(peer)) {
      work.mayPush ||= now() - lastRequest.ended < RESPONSE_MS;
    }
  }
  return work;
}

/** @param {Peer["kind"]} kind */
function sending(kind) {
  return /** @type {Parameters<typeof wrap>[2]} */ (original, target, args) => {
    const result = applyTo(original, target, args);
    const peer = kind === "worker" && !action.isOn ? null : peerOf(target, kind);
    if (!peer) return result;
    if (!peer.hasSent) peer.openedAt = now();
    peer.hasSent = true;
    // What is sent on hearing a message is mostly a receipt, which nothing answers.
    if (!isCaused() || (peer.message && phaseOf(peer.message))) return result;
    involve(peer, true);
    if (kind === "socket") tellRequest(target);
    return result;
  };
}

/** @param {Peer["kind"]} kind */
function opening(kind) {
  return /** @type {Parameters<typeof wrapClass>[1]} */ (make, args) => {
    const target = make(args);
    const peer = peerOf(target, kind);
    if (peer && isCaused()) involve(peer, true);
    return target;
  };
}

/** @type {Parameters<typeof wrap>[2]} */
function closing(original, target, args) {
  delete peers[peerNotes.get(target)?.id ?? 0];
  return applyTo(original, target, args);
}

export function followSockets() {
  const events = page.EventSource?.prototype;
  wrap(page.WebSocket?.prototype, "send", sending("socket"));
  wrap(page.Worker?.prototype, "postMessage", sending("worker"));
  wrap(page.Worker?.prototype, "terminate", closing);
  wrap(events, "close", closing);
  // A stream names its own kinds of event, and only the page's listeners tell them.
  wrap(events, "addEventListener", (_, stream, args) => {
    const peer = peerNotes.get(stream);
    if (peer && args[0] !== "open" && args[0] !== "error") addListener(stream, args[0], peer.listener, true);
    // Frameworks patch the inherited one later, and must still be called.
    return applyTo(getPrototypeOf(events).addEventListener, stream, args);
  });
  wrapClass("WebSocket", opening("socket"));
  wrapClass("EventSource", opening("events"));
}
