/** AES-256-GCM under a key that PBKDF2 derives from a passphrase. Keys and ciphertexts are in base64. */

import { fromBase64, joinBytes, toBase64 } from "../base/bytes.js";

/** @typedef {{salt: string, iterations: number}} Derivation */

const ITERATIONS = 600_000;
const NONCE_BYTES = 12;

/** @param {string} text */
function utf8(text) {
  return new TextEncoder().encode(text);
}

/** @returns {Derivation} */
export function newDerivation() {
  return { salt: toBase64(crypto.getRandomValues(new Uint8Array(16))), iterations: ITERATIONS };
}

/**
 * @param {string} passphrase
 * @param {Derivation} derivation
 */
export async function deriveKey(passphrase, { salt, iterations }) {
  // Keyboards and input methods encode the same letters in different ways.
  const bytes = utf8(passphrase.normalize("NFKC"));
  const material = await crypto.subtle.importKey("raw", bytes, "PBKDF2", false, ["deriveBits"]);
  const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: fromBase64(salt), iterations };
  return toBase64(new Uint8Array(await crypto.subtle.deriveBits(algorithm, material, 256)));
}

/** @param {string} key */
function imported(key) {
  return crypto.subtle.importKey("raw", fromBase64(key), "AES-GCM", false, ["encrypt", "decrypt"]);
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {string} context Authenticated with the value, which decrypts with no other.
 */
export async function encrypt(key, value, context) {
  const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const algorithm = { name: "AES-GCM", iv, additionalData: utf8(context) };
  const encrypted = await crypto.subtle.encrypt(algorithm, await imported(key), utf8(JSON.stringify(value)));
  return toBase64(joinBytes([iv, new Uint8Array(encrypted)]));
}

/**
 * @param {string} key
 * @param {string} ciphertext
 * @param {string} context
 * @returns {Promise<any>} Null if the key is wrong, or the ciphertext or its context was altered.
 */
export async function decrypt(key, ciphertext, context) {
  try {
    const bytes = fromBase64(ciphertext);
    const algorithm = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES), additionalData: utf8(context) };
    const plain = await crypto.subtle.decrypt(algorithm, await imported(key), bytes.slice(NONCE_BYTES));
    return JSON.parse(new TextDecoder().decode(plain));
  } catch {
    return null;
  }
}
