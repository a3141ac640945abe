/**
 * Stores what the person has decided. A decision is in force in memory at once; one that cannot be written is
 * tried again, and the pages and the icon say so meanwhile.
 */

import { STORE_AGAIN_AFTER_MS } from "../../shared/timings.js";
import { ignore } from "./errors.js";
import { stateChanged } from "./state-changes.js";

/** @type {Map<string, Promise<boolean>>} Each item's latest write. */
const writes = new Map();
/** @type {Set<string>} */
const unsaved = new Set();

export function hasUnsavedDecisions() {
  return unsaved.size > 0;
}

/** Resolves once the writes under way have ended, in either way. */
export function decisionsWritten() {
  return Promise.all(writes.values());
}

/**
 * Repeats a write until it succeeds or another of that name takes its place.
 * @param {string} name
 * @param {() => Promise<unknown>} write
 * @returns {Promise<boolean>} Whether it succeeded.
 */
export function trackWrite(name, write) {
  const attempt = write().then(
    () => true,
    () => false,
  );
  const ended = attempt.then((isSaved) => {
    if (writes.get(name) !== ended) return isSaved;
    if (isSaved === unsaved.has(name)) stateChanged();
    if (isSaved) unsaved.delete(name);
    else unsaved.add(name);
    if (!isSaved)
      setTimeout(() => writes.get(name) === ended && trackWrite(name, write), STORE_AGAIN_AFTER_MS);
    return isSaved;
  });
  writes.set(name, ended);
  return ended;
}

/**
 * Writes an item to disk. If that fails, a copy in session storage outlives the background.
 * @param {string} name
 * @param {unknown} value Null removes it.
 */
export function storeDecision(name, value) {
  const { local, session } = chrome.storage;
  return trackWrite(name, async () => {
    try {
      await (value === null ? local.remove(name) : local.set({ [name]: value }));
    } catch (error) {
      await session.set({ [`unsaved:${name}`]: { value } });
      throw error;
    }
    await session.remove(`unsaved:${name}`);
  });
}

/**
 * @param {string} name
 * @returns {Promise<any>} Null if there is none.
 */
export async function loadDecision(name) {
  const copy = /** @type {any} */ ((await chrome.storage.session.get(`unsaved:${name}`))[`unsaved:${name}`]);
  if (!copy) return (await chrome.storage.local.get(name))[name] ?? null;
  storeDecision(name, copy.value).catch(ignore);
  return copy.value;
}

/**
 * Writes an item that gives access until the browser quits. If that fails, the older value is removed, so that
 * nothing that was withdrawn can return.
 * @param {string} name
 * @param {unknown} value
 */
export function storeAccess(name, value) {
  const { session } = chrome.storage;
  return trackWrite(name, () =>
    session.set({ [name]: value }).catch(async (error) => {
      await session.remove(name);
      throw error;
    }),
  );
}
