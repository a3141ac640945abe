/**
 * The person's logins, in `storage.local`. Each password and authenticator key is encrypted, and bound to the rest of
 * its login. The key is in `storage.session`, which is memory. Changes are made one at a time, and one that cannot be
 * written changes nothing.
 */

import { readLoginName, readLoginSite } from "../../shared/logins.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { decrypt, deriveKey, encrypt, newDerivation } from "./cipher.js";

/** @import { CodeKey, LoginDraft, LoginsView, LoginView } from "../../shared/logins.js" */
/** @import { Derivation } from "./cipher.js" */

/**
 * @typedef {LoginView & {encrypted: string}} Login
 * @typedef {{password: string, codeKey?: CodeKey}} LoginSecrets
 * @typedef {Derivation & {format: number, check: string, logins: Login[]}} Store `check` tells a wrong passphrase
 *   from a damaged login.
 */

const FORMAT = 1;
const MOST_LOGINS = 200;
const MOST_ITERATIONS = 50_000_000;

/** @type {Store | null} What can be read of the stored item. */
let store = null;
/** @type {LoginsView["problem"]} */
let problem;
/** @type {{salt: string, key: string} | undefined} */
let unlocked;
/** @type {Promise<unknown>} */
let lastChange = Promise.resolve();

/** @param {any} login */
function isWhole(login) {
  return (
    ["id", "name", "site", "user", "encrypted"].every((field) => typeof login?.[field] === "string") &&
    ["hasCode", "asks", "allowsScripts"].every((field) => typeof login[field] === "boolean") &&
    Array.isArray(login.openTo)
  );
}

export async function loadLogins() {
  const stored = /** @type {any} */ ((await chrome.storage.local.get("logins")).logins);
  unlocked = /** @type {any} */ ((await chrome.storage.session.get("loginKey")).loginKey);
  const { format, salt, iterations, logins } = stored ?? {};
  const isReadable =
    format === FORMAT &&
    /^[\w+/]{22}==$/.test(salt) &&
    Number.isInteger(iterations) &&
    iterations > 0 &&
    iterations <= MOST_ITERATIONS &&
    Array.isArray(logins);
  const whole = isReadable ? logins.filter(isWhole) : [];
  store = whole.length ? { ...stored, logins: whole } : null;
  const isSound = stored === undefined || (isReadable && whole.length === logins.length);
  problem = isSound ? undefined : format > FORMAT ? "newer" : "damaged";
}

function presentKey() {
  return store && unlocked?.salt === store.salt ? unlocked.key : undefined;
}

export function isLocked() {
  return store !== null && !presentKey();
}

export function allLogins() {
  return store?.logins ?? [];
}

/**
 * @param {LoginView} login
 * @returns {LoginView} In a fixed order, as storage sorts an object's fields.
 */
function viewOf({ id, name, site, user, hasCode, openTo, asks, allowsScripts }) {
  return { id, name, site, user, hasCode, openTo, asks, allowsScripts };
}

/** @returns {LoginsView} */
export function loginsView() {
  const state = !store ? "empty" : isLocked() ? "locked" : "unlocked";
  return { state, problem, all: allLogins().map(viewOf) };
}

/**
 * @param {Login} login
 * @returns {Promise<LoginSecrets | null>} Null if it is locked or damaged.
 */
export function secretsOf(login, key = presentKey() ?? "") {
  return decrypt(key, login.encrypted, JSON.stringify(viewOf(login)));
}

/**
 * @param {LoginView} login
 * @param {LoginSecrets} secrets
 * @param {string} key
 * @returns {Promise<Login>}
 */
async function withSecrets(login, secrets, key) {
  return { ...viewOf(login), encrypted: await encrypt(key, secrets, JSON.stringify(viewOf(login))) };
}

/**
 * @template T
 * @param {() => Promise<T>} change
 */
function inOrder(change) {
  const changing = lastChange.then(change).finally(stateChanged);
  lastChange = changing.catch(ignore);
  return changing;
}

/** @param {Store} changed With its last login, the passphrase goes too. */
async function write(changed) {
  if (problem) throw new Error("Some stored logins cannot be read, so nothing is written over them.");
  const { local } = chrome.storage;
  await (changed.logins.length ? local.set({ logins: changed }) : local.remove("logins"));
  store = changed.logins.length ? changed : null;
}

/** @param {typeof unlocked} value */
function keepKey(value) {
  unlocked = value;
  const { session } = chrome.storage;
  return value ? session.set({ loginKey: value }) : session.remove("loginKey");
}

/** @param {string} [passphrase] */
async function newStore(passphrase) {
  if (!passphrase) throw new Error("The logins need a passphrase.");
  const derivation = newDerivation();
  const key = await deriveKey(passphrase, derivation);
  /** @type {Store} */
  const base = { format: FORMAT, ...derivation, check: await encrypt(key, true, "check"), logins: [] };
  return { base, key };
}

function requireUnlocked() {
  const key = presentKey();
  if (!store || !key) throw new Error("The logins are locked.");
  return { base: store, key };
}

/**
 * @param {string} passphrase
 * @returns {Promise<boolean>} False if it is wrong.
 */
export function unlock(passphrase) {
  return inOrder(async () => {
    if (!store) return true;
    const key = await deriveKey(passphrase, store);
    const opened = [decrypt(key, store.check, "check"), ...store.logins.map((each) => secretsOf(each, key))];
    if (!(await Promise.all(opened)).some(Boolean)) return false;
    await keepKey({ salt: store.salt, key });
    return true;
  });
}

export function lock() {
  return inOrder(() => keepKey(undefined));
}

/**
 * @param {LoginDraft} draft
 * @param {string} [passphrase] For the first login.
 * @returns {Promise<Store | null>} For a change, what `restoreLogin` needs to undo it.
 */
export function saveLogin(draft, passphrase) {
  return inOrder(async () => {
    const { id = crypto.randomUUID(), user, openTo, asks = false, allowsScripts = false } = draft;
    const old = allLogins().find((each) => each.id === id);
    const others = allLogins().filter((each) => each !== old);
    if (others.length >= MOST_LOGINS) throw new Error(`A browser keeps at most ${MOST_LOGINS} logins.`);
    const [name, site] = [readLoginName(draft.name, others), readLoginSite(draft.site)];
    const { base, key } = store ? requireUnlocked() : await newStore(passphrase);
    const kept = old && (await secretsOf(old));
    const password = draft.password || kept?.password;
    if (!password)
      throw new Error(old ? "This login is damaged. Enter its password again." : "It needs a password.");
    const codeKey = draft.codeKey === null ? undefined : (draft.codeKey ?? kept?.codeKey);
    const view = { id, name, site, user, hasCode: Boolean(codeKey), openTo, asks, allowsScripts };
    const login = await withSecrets(view, { password, codeKey }, key);
    await write({
      ...base,
      logins: old ? base.logins.with(base.logins.indexOf(old), login) : [...others, login],
    });
    await keepKey({ salt: base.salt, key });
    return old ? { ...base, logins: [old] } : null;
  });
}

/**
 * It needs no passphrase, so that a forgotten one is no dead end.
 * @param {string} id
 * @returns {Promise<Store | null>} What `restoreLogin` needs to undo it.
 */
export function removeLogin(id) {
  return inOrder(async () => {
    const [base, old] = [store, allLogins().find((each) => each.id === id)];
    if (!base || !old) return null;
    await write({ ...base, logins: base.logins.filter((each) => each !== old) });
    return { ...base, logins: [old] };
  });
}

/** @param {Store} earlier A store with that one login. */
export function restoreLogin(earlier) {
  return inOrder(async () => {
    const [login] = earlier.logins;
    const others = allLogins().filter(({ id }) => id !== login.id);
    if (store && store.salt !== earlier.salt) throw new Error("The passphrase has changed since.");
    try {
      readLoginName(login.name, others);
    } catch {
      throw new Error("Another login has that name now.");
    }
    await write({ ...earlier, logins: [...others, login] });
  });
}

/** @param {string} passphrase */
export function changePassphrase(passphrase) {
  return inOrder(async () => {
    requireUnlocked();
    const { base, key } = await newStore(passphrase);
    for (const login of allLogins()) {
      const secrets = await secretsOf(login);
      if (!secrets) throw new Error(`The login ${login.name} is damaged. Change or remove it first.`);
      base.logins.push(await withSecrets(login, secrets, key));
    }
    await write(base);
    await keepKey({ salt: base.salt, key });
  });
}

/** Keeps a copy of a store that cannot all be read, and goes on with the logins that can. */
export function setAsideLogins() {
  return inOrder(async () => {
    if (!problem) return;
    const { local } = chrome.storage;
    await local.set({ [`logins:set-aside:${Date.now()}`]: (await local.get("logins")).logins });
    await (store ? local.set({ logins: store }) : local.remove("logins"));
    problem = undefined;
  });
}
