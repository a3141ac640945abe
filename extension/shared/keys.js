/** Keys, as the background and the extension's own pages speak of them. */

/** The consent page opens a port of this name, gets a SignIn or null, and posts a Consent. */
export const CONSENT_PORT = "consent";

/** @import { Tier } from "./protocol.js" */

/**
 * @typedef {object} KeyTerms
 * @property {string} name
 * @property {Tier} tier
 * @property {string[]} sites A list that grants; see sites.js. None means all that the gateway allows.
 * @property {number} seconds
 * @property {string} [signIn]
 */

/**
 * @typedef {Omit<KeyTerms, "seconds"> & {ends: number, lastUsed: number | null, signIn?: string}} KeyView
 * Times are since the epoch. `signIn` is the host that the key was sent to, if a sign-in made it.
 */

/**
 * @typedef {KeyView & {id: string, claimBy?: number, refreshes?: number}} KeptKey One with `claimBy` waits
 *   for its OAuth client to bring the code, and opens nothing yet.
 * @typedef {{pairing: string, holder: string, keys: KeptKey[]}} StoredKeys What a page needs to undo their loss.
 */

/**
 * @typedef {object} SignIn
 * @property {string} client The name that the client gave itself.
 * @property {string} host Where the code will go.
 * @property {boolean} isLocal That is this computer, where any program could be listening.
 * @property {string} gateway The pairing's name.
 * @property {Tier} tier The most that it can be given.
 * @property {string} name One that no key has yet.
 * @property {string} [problem] Why the last answer came to nothing, in English.
 * @property {boolean} [isNameTaken]
 */

/** @typedef {{terms: KeyTerms | null}} Consent Null refuses. */
