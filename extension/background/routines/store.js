/** Each pairing's routines, in `storage.local`. Changes are made one at a time, and a failed write changes nothing. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { readRoutine, sitesOf } from "../../shared/routines/format.js";
import { isForKey } from "../access/sites.js";
import { badParams, ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";

/** @import { Owner, Routine } from "../../shared/routines/types.js" */
/** @import { Grant } from "../access/grant.js" */

/** @typedef {import("../../shared/routines/types.js").StoredRoutine} Stored */

const OWNER = /^(token$|person$|key:)/;
const MOST_OWN = 100;
const MOST_OWN_BYTES = 4 * LIMITS.ROUTINE_BYTES;

/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/** @param {string} pairing */
function storageKey(pairing) {
  return `routines:${pairing}`;
}

/**
 * An entry that is damaged, or that a later release wrote, is set apart so that the others still work.
 * @param {string} pairing
 */
async function readStore(pairing) {
  const { [storageKey(pairing)]: stored = [] } = await chrome.storage.local.get(storageKey(pairing));
  /** @type {{usable: Stored[], unreadable: any[]}} */
  const store = { usable: [], unreadable: [] };
  for (const entry of /** @type {any[]} */ ([stored].flat())) {
    try {
      if (!OWNER.test(entry.owner)) throw new TypeError("The routine has no owner.");
      store.usable.push({ ...entry, routine: readRoutine(entry.routine) });
    } catch {
      store.unreadable.push(entry);
    }
  }
  return store;
}

/** @param {string} pairing */
export async function storedRoutines(pairing) {
  return (await readStore(pairing)).usable;
}

/**
 * @param {string} pairing
 * @param {(stored: Stored[]) => Stored[]} change
 * @param {{keepsUnreadable?: boolean}} [options]
 */
function update(pairing, change, { keepsUnreadable = true } = {}) {
  const changing = lastChange.then(async () => {
    const { usable, unreadable } = await readStore(pairing);
    const changed = [...change(usable), ...(keepsUnreadable ? unreadable : [])];
    const key = storageKey(pairing);
    await (
      changed.length ? chrome.storage.local.set({ [key]: changed }) : chrome.storage.local.remove(key)
    ).catch(() => {
      const hint = "Ask the person to delete routines or to make room on the disk.";
      throw new Failure(
        "write_failed",
        "The browser could not store the routines. Nothing was changed.",
        hint,
      );
    });
    stateChanged();
  });
  lastChange = changing.catch(ignore);
  return changing;
}

/**
 * @param {string} pairing
 * @param {Owner} owner
 * @param {unknown} given
 * @param {{overwrite?: boolean}} [options]
 * @returns {Promise<Routine>} As it was stored.
 */
export async function saveRoutine(pairing, owner, given, { overwrite = false } = {}) {
  const routine = readRoutine(given);
  await update(pairing, (stored) => {
    const others = stored.filter((each) => each.owner !== owner || each.routine.name !== routine.name);
    if (others.length < stored.length && !overwrite)
      throw badParams(
        "There is a routine of that name already.",
        "Choose another name, or give overwrite: true.",
      );
    const changed = [...others, { owner, savedAt: Date.now(), routine }];
    const own = changed.filter((each) => each.owner === owner);
    if (own.length <= MOST_OWN && JSON.stringify(own).length <= MOST_OWN_BYTES) return changed;
    throw new Failure(
      "too_large",
      `An agent or the person may keep ${MOST_OWN} routines, of ${MOST_OWN_BYTES / 2 ** 20} MB in all. Nothing was saved.`,
      "Delete one that is no longer used.",
    );
  });
  return routine;
}

/**
 * Replaces a routine unless it has been changed or deleted since it was read.
 * @param {string} pairing
 * @param {Stored} old
 * @param {Routine} routine
 */
export function replaceRoutine(pairing, { owner, savedAt }, routine) {
  const isOld = (/** @type {Stored} */ each) =>
    each.owner === owner && each.savedAt === savedAt && each.routine.name === routine.name;
  return update(pairing, (stored) =>
    stored.map((each) => (isOld(each) ? { ...each, routine: readRoutine(routine) } : each)),
  );
}

/**
 * @param {string} pairing
 * @param {Owner} owner
 * @param {string} name
 */
export function deleteRoutine(pairing, owner, name) {
  return update(pairing, (stored) =>
    stored.filter((each) => each.owner !== owner || each.routine.name !== name),
  );
}

/**
 * Undoes a deletion. A routine that has been saved under the same name since is kept.
 * @param {string} pairing
 * @param {Stored[]} deleted
 */
export async function restoreRoutines(pairing, deleted) {
  let free = deleted;
  await update(pairing, (stored) => {
    free = deleted.filter(
      ({ owner, routine }) =>
        !stored.some((each) => each.owner === owner && each.routine.name === routine.name),
    );
    return [...stored, ...free];
  });
  if (free.length < deleted.length) throw badParams("Another routine has that name now.", "It was kept.");
}

/** @param {string} pairing One that is gone for good. */
export function deleteRoutinesOf(pairing) {
  return update(pairing, () => [], { keepsUnreadable: false });
}

/**
 * @param {Grant} grant
 * @returns {Owner}
 */
export function ownerOf({ key }) {
  return key ? `key:${key.name}` : "token";
}

/**
 * An agent's own routines, then the person's. A key sees only those that lie within its sites.
 * @param {Grant} grant
 */
export async function visibleRoutines(grant) {
  const stored = await storedRoutines(grant.pairing);
  const own = stored.filter(({ owner }) => owner === ownerOf(grant));
  const isForIt = (/** @type {Routine} */ routine) =>
    !grant.key?.sites.length ||
    sitesOf(routine).every((site) => isForKey(grant, site.replace(/\{\{.*?\}\}/, "any")));
  const persons = stored.filter(
    ({ owner, routine }) =>
      owner === "person" && isForIt(routine) && !own.some((each) => each.routine.name === routine.name),
  );
  return [...own, ...persons];
}

/** @param {Grant} grant Whether entries that may be its own or the person's are left out of `visibleRoutines`. */
export async function hasUnreadableRoutines(grant) {
  const { unreadable } = await readStore(grant.pairing);
  return unreadable.some(
    (each) => !OWNER.test(each?.owner) || [ownerOf(grant), "person"].includes(each.owner),
  );
}

/**
 * @param {Grant} grant
 * @param {string} name
 */
export async function routineNamed(grant, name) {
  const found = (await visibleRoutines(grant)).find(({ routine }) => routine.name === name);
  if (found) return found;
  const { unreadable } = await readStore(grant.pairing);
  const damaged = unreadable.find((each) => each?.owner === ownerOf(grant) && each.routine?.name === name);
  // This throws, and names what is wrong with it.
  if (damaged) readRoutine(damaged.routine);
  throw badParams("You have no routine of that name.", "browser_routine with action: list shows them.");
}

/**
 * The routine that another names as `signIn`, if it names one.
 * @param {Grant} grant
 * @param {Routine} routine
 */
export async function signInRoutineOf(grant, { name, signIn, params }) {
  if (signIn === undefined) return undefined;
  const found = (await visibleRoutines(grant)).find(({ routine }) => routine.name === signIn);
  if (!found || signIn === name)
    throw badParams(
      "signIn names no other routine of yours.",
      "Save the steps that sign in as a routine first.",
    );
  if (found.routine.params.every((each) => params.includes(each))) return found;
  throw badParams("The signIn routine has a parameter that this one lacks.", "Save it with no parameters.");
}
