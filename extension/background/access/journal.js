/** What agents did, where and with what outcome. It is kept on disk, for the person alone. */

import { ENTRY_PREFIX, storedEntries } from "../../shared/journal.js";
import {
  JOURNAL_WRITES_AFTER_MS,
  JOURNAL_WRITES_EVERY_MS,
  REPEATS_WITHIN_MS,
  SHOWN_RUNNING_AFTER_MS,
} from "../../shared/timings.js";
import { trackWrite } from "../base/decisions.js";
import { stateChanged } from "../base/state-changes.js";
import { pairingName } from "./pairing-names.js";
import { hostOf, isBlocked } from "./sites.js";

/** @import { Attempt, Decision, Entry, Facts } from "../../shared/journal.js" */
/** @import { Grant } from "./grant.js" */

export const MOST_ENTRIES = 2000;
const LONGEST_TEXT = 100;
/** A retry is often a round of several calls. */
const LONGEST_ROUND = 24;
/** The actions whose input is being given. Those that are found here on starting were cut off. */
const UNDER_WAY = "journalUnderWay";
/** The latest entries, in session storage while the disk refuses them. */
const UNSTORED = "journalUnstored";
const MOST_UNSTORED = 50;
const SAME_IN_REPEATS = /** @type {const} */ ([
  "tool",
  "site",
  "target",
  "outcome",
  "done",
  "decision",
  "request",
]);

/** @type {Entry[]} Oldest first. */
let entries = [];
let lastSerial = 0;
/** The last serial that was handed to the disk, and the last that is known to be there. */
let [lastStored, lastOnDisk] = [0, 0];
/** @type {Set<() => Attempt[]>} */
const running = new Set();
/** @type {Set<() => Attempt[]>} */
const writtenAhead = new Set();
/** @type {Map<number, Entry | null>} By serial; null for one to remove. */
const unwritten = new Map();
let isWriteDue = false;
let hasSessionCopy = false;

export async function loadJournal() {
  entries = await storedEntries();
  lastSerial = lastStored = lastOnDisk = entries.at(-1)?.serial ?? 0;
  const copy = await chrome.storage.session.get([UNDER_WAY, UNSTORED]);
  hasSessionCopy = UNDER_WAY in copy;
  const { [UNDER_WAY]: cutOff = [], [UNSTORED]: unstored = [] } = {
    ...(await chrome.storage.local.get(UNDER_WAY)),
    ...copy,
  };
  for (const entry of /** @type {Entry[]} */ (unstored)) if (entry.serial > lastStored) add(entry);
  for (const attempt of /** @type {Attempt[]} */ (cutOff))
    add({ ...attempt, outcome: "interrupted", done: "unknown" });
  for (const { request, decision } of [...entries])
    if (request && !decision) recordLateAnswer(request, "unanswered");
}

/** @param {number} count */
export function latestEntries(count) {
  return entries.slice(-count).reverse();
}

export function runningCalls() {
  return [...running].flatMap((describe) => describe()).reverse();
}

/** @returns {Entry[]} Those that it held. */
export function clearJournal() {
  const cleared = entries;
  for (const { serial } of cleared) unwritten.set(serial, null);
  entries = [];
  write();
  stateChanged();
  return cleared;
}

/** @param {Entry[]} cleared */
export function restoreJournal(cleared) {
  // A background that has started since then counts from 1 again.
  const taken = new Set(entries.map(({ serial }) => serial));
  lastSerial = Math.max(lastSerial, ...cleared.map(({ serial }) => serial));
  const restored = cleared.map((entry) =>
    taken.has(entry.serial) ? { ...entry, serial: ++lastSerial } : entry,
  );
  for (const entry of restored) unwritten.set(entry.serial, entry);
  entries = [...restored, ...entries].sort((one, other) => one.serial - other.serial);
  write();
  stateChanged();
}

/**
 * Follows an action from its start, and shows it if it takes a while.
 * @param {Grant} grant
 * @param {string} tool
 * @param {() => Facts[]} factsSoFar
 */
export function beginAttempt(grant, tool, factsSoFar) {
  const at = Date.now();
  const describe = () => factsSoFar().map((facts) => ({ ...attemptOf(grant, tool, facts), at }));
  const timer = setTimeout(() => {
    running.add(describe);
    stateChanged();
  }, SHOWN_RUNNING_AFTER_MS);
  return {
    /** Resolves once a crash of the browser can no longer hide the input that follows. */
    async writeAhead() {
      writtenAhead.add(describe);
      await trackWrite(UNDER_WAY, store);
    },
    /** @param {Facts[]} outcomes */
    end(outcomes) {
      clearTimeout(timer);
      running.delete(describe);
      writtenAhead.delete(describe);
      for (const facts of outcomes) record(grant, tool, facts);
    },
  };
}

/**
 * Enters a link, redirect or script that would have led to a closed site.
 * @param {Grant | undefined} grant The tab's.
 * @param {string} url
 */
export function recordStopped(grant, url) {
  if (!grant) return;
  const decision = isBlocked(grant, url) ? "rule" : undefined;
  record(grant, "page_navigation", { site: hostOf(url), outcome: "url_not_allowed", decision });
}

/**
 * Enters a closed site's page that loaded before it could be stopped.
 * @param {Grant | undefined} grant The tab's.
 * @param {string} url
 */
export function recordArrival(grant, url) {
  if (grant) record(grant, "page_arrival", { site: hostOf(url), outcome: "url_not_allowed", done: true });
}

/**
 * Completes the entries of calls that ended while a request for approval was still open.
 * @param {string} request
 * @param {Decision} decision
 */
export function recordLateAnswer(request, decision) {
  for (const entry of entries) if (entry.request === request) changed(Object.assign(entry, { decision }));
}

/**
 * @param {Grant} grant
 * @param {string} tool
 * @param {Facts} facts
 */
export function record(grant, tool, facts) {
  add(attemptOf(grant, tool, facts));
}

/** @param {Attempt} attempt */
function add(attempt) {
  const repeated = repeatedEntry(attempt);
  if (repeated) drop(repeated);
  const { firstAt = attempt.at, count = 0 } = repeated ?? {};
  const entry = { ...attempt, serial: ++lastSerial, firstAt, count: count + 1 };
  entries.push(entry);
  changed(entry);
}

/** @param {Entry} entry */
function changed(entry) {
  unwritten.set(entry.serial, entry);
  if (!isWriteDue) setTimeout(write, JOURNAL_WRITES_AFTER_MS);
  isWriteDue = true;
  stateChanged();
}

/**
 * @param {Grant} grant
 * @param {string} tool
 * @param {Facts} facts
 * @returns {Attempt}
 */
function attemptOf(grant, tool, { site, target = "", ...outcome }) {
  // A gateway can send anything as a name.
  const short = (/** @type {unknown} */ text) => String(text).slice(0, LONGEST_TEXT);
  return {
    at: Date.now(),
    pairing: grant.pairing,
    gateway: pairingName(grant.pairing),
    agent: short(grant.agent ?? ""),
    isKey: Boolean(grant.key),
    tool: short(tool),
    site: site.slice(-253),
    target: short(target),
    ...outcome,
  };
}

/**
 * The entry that an attempt folds into. A success that comes again after other steps folds only from its third
 * time, so that ordinary work keeps its order.
 * @param {Attempt} attempt
 */
function repeatedEntry(attempt) {
  const round = [];
  for (let at = entries.length - 1; at >= 0 && round.length < LONGEST_ROUND; at--) {
    const entry = entries[at];
    if (attempt.at - entry.at > REPEATS_WITHIN_MS) break;
    if (entry.agent === attempt.agent && entry.pairing === attempt.pairing && entry.isKey === attempt.isKey)
      round.push(entry);
  }
  const [same, earlier] = round.filter((entry) =>
    SAME_IN_REPEATS.every((name) => entry[name] === attempt[name]),
  );
  return attempt.outcome !== "ok" || same === round[0] || earlier || same?.count > 1 ? same : undefined;
}

/** @param {Entry} entry */
function drop(entry) {
  entries.splice(entries.lastIndexOf(entry), 1);
  if (entry.serial > lastStored) unwritten.delete(entry.serial);
  else unwritten.set(entry.serial, null);
}

/** The busiest agent of the busiest pairing gives way, so that none can push out another's record. */
function makeRoom() {
  while (entries.length > MOST_ENTRIES) {
    const busiest = largestGroup(largestGroup(entries, "pairing"), "agent");
    for (const entry of busiest.slice(0, Math.ceil(busiest.length / 40))) drop(entry);
  }
}

/**
 * @param {Entry[]} all
 * @param {"pairing" | "agent"} field
 */
function largestGroup(all, field) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const entry of all) sizes.set(entry[field], (sizes.get(entry[field]) ?? 0) + 1);
  const [value] = [...sizes].reduce((most, each) => (each[1] > most[1] ? each : most));
  return all.filter((entry) => entry[field] === value);
}

/** A lone call is written just after its reply, and a run of calls in batches. */
function write() {
  isWriteDue = unwritten.size > 0;
  if (!isWriteDue) return;
  trackWrite(UNDER_WAY, store);
  setTimeout(write, JOURNAL_WRITES_EVERY_MS);
}

function underWay() {
  return { [UNDER_WAY]: [...writtenAhead].flatMap((describe) => describe()) };
}

function keepInSession() {
  hasSessionCopy = true;
  const unstored = entries.slice(-MOST_UNSTORED).filter(({ serial }) => serial > lastOnDisk);
  return chrome.storage.session.set({ ...underWay(), [UNSTORED]: unstored });
}

/** One write takes an action off the list of those under way and enters it. What fails is tried with the next. */
async function store() {
  makeRoom();
  const changes = [...unwritten];
  unwritten.clear();
  const last = (lastStored = lastSerial);
  const gone = changes.flatMap(([serial, entry]) => (entry ? [] : [ENTRY_PREFIX + serial]));
  const items = Object.fromEntries(
    changes.flatMap(([serial, entry]) => (entry ? [[ENTRY_PREFIX + serial, entry]] : [])),
  );
  await Promise.all([
    chrome.storage.local.set({ ...items, ...underWay() }),
    gone.length && chrome.storage.local.remove(gone),
  ]).catch(async (error) => {
    for (const [serial, entry] of changes) if (!unwritten.has(serial)) unwritten.set(serial, entry);
    await keepInSession();
    throw error;
  });
  lastOnDisk = Math.max(lastOnDisk, last);
  if (!hasSessionCopy) return;
  hasSessionCopy = false;
  await chrome.storage.session.remove([UNDER_WAY, UNSTORED]);
}
