/** One pairing's keys. A key is worth what is kept here, whatever a gateway says of it. */

import { Failure } from "../../shared/failure.js";
import { LIMITS, TIERS } from "../../shared/protocol.js";
import { KEY_ENDS_CHECKED_WITHIN_MS, KEY_USE_SAVED_EVERY_MS } from "../../shared/timings.js";
import { loadDecision, storeDecision } from "../base/decisions.js";
import { badParams } from "../base/errors.js";

/** @import { KeyTerms, StoredKeys } from "../../shared/keys.js" */
/** @import { KeyLimits } from "./grant.js" */

/** @typedef {import("../../shared/keys.js").KeptKey} KeptKey */

const SITE = /^(?:(?:\*\.)?[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])(?::[1-9]\d{0,4})?$/;
const PRINTABLE_NAME = /^(?:[^\p{C}\p{Z}]| ){1,64}$/u;
const CORRECT_IT = "Correct that, and make the key again.";

export function keyEnded() {
  const failure = new Failure(
    "permission_denied",
    "This key has been revoked or has expired.",
    "Ask the person for a new key.",
  );
  return Object.assign(failure, { decision: "keyEnded" });
}

/** @param {string} outcome */
function notStored(outcome) {
  const message = `The browser could not write to its profile. ${outcome}`;
  return new Failure("internal", message, "Make room on the disk of the browser's computer.");
}

/** @param {KeptKey} key */
function endOf({ ends, claimBy = Infinity }) {
  return Math.min(ends, claimBy);
}

/** @param {Partial<KeyTerms>} terms Perhaps a gateway's. */
function checked({ name, tier, sites, seconds = 0 }) {
  if (typeof name !== "string" || !PRINTABLE_NAME.test(name.trim()))
    throw badParams("A key's name is 1 to 64 printable characters.", CORRECT_IT);
  const isSite = (/** @type {unknown} */ site) =>
    typeof site === "string" && site.length < 256 && SITE.test(site);
  if (!Array.isArray(sites) || sites.length > LIMITS.KEY_SITES || !sites.every(isSite))
    throw badParams(`A key has at most ${LIMITS.KEY_SITES} sites, each a host.`, CORRECT_IT);
  if (
    !tier ||
    !TIERS.includes(tier) ||
    !Number.isInteger(seconds) ||
    seconds < 1 ||
    seconds > LIMITS.KEY_SECONDS
  )
    throw badParams("A key needs a tier and an end.", CORRECT_IT);
  return { name: name.trim(), tier, sites, ends: Date.now() + seconds * 1000 };
}

export class KeyStore {
  #storageKey;
  #onChange;
  #holder = "";
  /** @type {KeptKey[]} */
  #keys = [];
  #savedAt = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {string} pairing
   * @param {() => void} onChange Keys have come or gone.
   */
  constructor(pairing, onChange) {
    this.#storageKey = `keys:${pairing}`;
    this.#onChange = onChange;
  }

  /** Those that open the browser now. */
  get standing() {
    return this.#keys.filter(({ ends, claimBy }) => claimBy === undefined && ends > Date.now());
  }

  /** @param {string} id */
  stands(id) {
    return this.standing.some((key) => key.id === id);
  }

  /** @param {string} holder Stands for the token and the browser id. */
  async load(holder) {
    const stored = await loadDecision(this.#storageKey);
    ({ holder: this.#holder, keys: this.#keys } = stored ?? { holder, keys: [] });
    await this.keepFor(holder);
  }

  /** @param {string} holder Another than before inherits no key. */
  keepFor(holder) {
    const keys = holder === this.#holder ? this.#keys : [];
    this.#holder = holder;
    return this.#keep(keys);
  }

  /** @param {string} name */
  isTaken(name) {
    return this.#keys.some((key) => key.name === name && endOf(key) > Date.now());
  }

  /**
   * @param {Partial<KeyTerms>} terms
   * @param {{awaitsClaim: boolean}} [options]
   */
  async add(terms, { awaitsClaim } = { awaitsClaim: false }) {
    const id = crypto.randomUUID().replaceAll("-", "").slice(-16);
    /** @type {KeptKey} */
    const key = { ...checked(terms), id, lastUsed: null };
    if (awaitsClaim) Object.assign(key, { claimBy: Date.now() + LIMITS.CODE_MS, signIn: terms.signIn });
    if (this.isTaken(key.name))
      throw badParams(
        `There is a key named ${key.name} already.`,
        "Revoke that one, or choose another name.",
      );
    if (this.#keys.length >= LIMITS.KEYS)
      throw badParams(`A browser keeps at most ${LIMITS.KEYS} keys for one gateway.`, "Revoke some of them.");
    if (await this.#keep([...this.#keys, key])) return key;
    await this.#keep(this.#keys.filter((each) => each !== key));
    throw notStored("No key was made.");
  }

  /** @returns {Omit<StoredKeys, "pairing">} */
  get stored() {
    return { holder: this.#holder, keys: this.standing };
  }

  /** @param {Omit<StoredKeys, "pairing">} stored Keys that the person has ended by mistake. */
  async restore({ holder, keys }) {
    if (holder !== this.#holder) throw badParams("The pairing's token has changed since.", "Make a new key.");
    const free = keys.filter(({ name }) => !this.isTaken(name));
    await this.#keep([...this.#keys, ...free]);
    if (free.length < keys.length) throw badParams("Another key has that name now.", "Make a new key.");
  }

  /** @param {unknown} id A code that comes twice may have been stolen, so the second time revokes its key. */
  async claim(id) {
    const key = this.#keys.find((each) => each.id === id);
    if (key?.claimBy === undefined || endOf(key) <= Date.now()) {
      await this.remove((each) => each === key);
      throw badParams("The code has been used or has expired.", "Sign in again.");
    }
    delete key.claimBy;
    await this.#keep(this.#keys);
    return key;
  }

  /**
   * A refresh token that comes twice revokes its key, as a code does.
   * @param {unknown} id
   * @param {unknown} number How many refresh tokens came before this one.
   */
  async refresh(id, number) {
    const key = this.standing.find((each) => each.id === id);
    if (!key || (key.refreshes ?? 0) !== number) {
      await this.remove((each) => each === key);
      throw badParams("The refresh token has been used, or its key has ended.", "Sign in again.");
    }
    key.refreshes = number + 1;
    await this.#save();
    return key;
  }

  /**
   * @param {(key: KeptKey) => boolean} isMeant
   * @returns {Promise<boolean>} Whether there was one.
   */
  async remove(isMeant) {
    const wasThere = this.#keys.some(isMeant);
    if (!(await this.#keep(this.#keys.filter((key) => !isMeant(key)))))
      throw notStored("The key is revoked for now, but may return when the browser restarts.");
    return wasThere;
  }

  /**
   * @param {unknown} id As a request names it.
   * @returns {KeyLimits | undefined} Undefined unless it stands.
   */
  use(id) {
    const key = this.standing.find((each) => each.id === id);
    if (!key) return undefined;
    const isFirst = key.lastUsed === null;
    key.lastUsed = Date.now();
    if (isFirst || Math.abs(key.lastUsed - this.#savedAt) > KEY_USE_SAVED_EVERY_MS) this.#save();
    return { id: key.id, name: key.name, tier: key.tier, sites: key.sites };
  }

  /** @param {KeptKey[]} keys */
  #keep(keys) {
    this.#keys = keys.filter((key) => endOf(key) > Date.now());
    clearTimeout(this.#timer);
    const waits = this.#keys.map((key) => endOf(key) - Date.now());
    if (waits.length)
      this.#timer = setTimeout(() => this.#keep(this.#keys), Math.min(...waits, KEY_ENDS_CHECKED_WITHIN_MS));
    this.#onChange();
    return this.#save();
  }

  #save() {
    this.#savedAt = Date.now();
    return storeDecision(
      this.#storageKey,
      this.#keys.length ? { holder: this.#holder, keys: this.#keys } : null,
    );
  }
}
