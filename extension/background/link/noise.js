/**
 * The initiator of Noise_NNpsk0_25519_AESGCM_SHA256, with the names of https://noiseprotocol.org/noise.html
 * (revision 34). bbridge/core/noise.py is the other end.
 *
 *     -> psk, e
 *     <- e, ee
 */

import { joinBytes } from "../base/bytes.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

// It has a hash's length, so it is used unhashed.
const NAME = new TextEncoder().encode("Noise_NNpsk0_25519_AESGCM_SHA256");
const KEY_BYTES = 32;
const EMPTY = new Uint8Array();
const { subtle } = crypto;

/** @param {Bytes} bytes */
export async function sha256(bytes) {
  return new Uint8Array(await subtle.digest("SHA-256", bytes));
}

/** Each call takes its nonce at once, so calls may overlap. They can finish in any order. */
export class CipherState {
  #key;
  #count = 0n;

  /** @param {CryptoKey} key */
  constructor(key) {
    this.#key = key;
  }

  /** @param {Bytes} key */
  static async from(key) {
    return new CipherState(await subtle.importKey("raw", key, "AES-GCM", false, ["encrypt", "decrypt"]));
  }

  /** @param {Bytes} plaintext */
  async encrypt(plaintext, associated = EMPTY) {
    return new Uint8Array(await subtle.encrypt(this.#next(associated), this.#key, plaintext));
  }

  /**
   * Fails if the message was made with another key, or was altered, repeated or moved.
   * @param {BufferSource} ciphertext
   */
  async decrypt(ciphertext, associated = EMPTY) {
    return new Uint8Array(await subtle.decrypt(this.#next(associated), this.#key, ciphertext));
  }

  /** @param {Bytes} additionalData */
  #next(additionalData) {
    const iv = new Uint8Array(12);
    new DataView(iv.buffer).setBigUint64(4, this.#count++);
    return { name: "AES-GCM", iv, additionalData };
  }
}

/** Made by `begin`. Then `write`, `read` and `split` follow, one after the other. */
export class Handshake {
  hash = NAME;
  #chainingKey = NAME;
  #ephemeral;

  /** @param {CryptoKeyPair} ephemeral */
  constructor(ephemeral) {
    this.#ephemeral = ephemeral;
  }

  /**
   * @param {Bytes} psk
   * @param {Bytes} prologue
   */
  static async begin(psk, prologue) {
    const ephemeral = await subtle.generateKey({ name: "X25519" }, false, ["deriveBits"]);
    const handshake = new Handshake(/** @type {CryptoKeyPair} */ (ephemeral));
    await handshake.#mixHash(prologue);
    await handshake.#mixHash(await handshake.#mixKey(psk));
    return handshake;
  }

  async write(payload = EMPTY) {
    const own = new Uint8Array(await subtle.exportKey("raw", this.#ephemeral.publicKey));
    await this.#mixHash(own);
    const cipher = await CipherState.from(await this.#mixKey(own));
    const ciphertext = await cipher.encrypt(payload, this.hash);
    await this.#mixHash(ciphertext);
    return joinBytes([own, ciphertext]);
  }

  /**
   * The payload. Fails unless the responder has the pre-shared key.
   * @param {Bytes} message
   */
  async read(message) {
    const [remote, ciphertext] = [message.subarray(0, KEY_BYTES), message.subarray(KEY_BYTES)];
    await this.#mixHash(remote);
    await this.#mixKey(remote);
    const exchange = { name: "X25519", public: await subtle.importKey("raw", remote, "X25519", true, []) };
    const shared = await subtle.deriveBits(exchange, this.#ephemeral.privateKey, 8 * KEY_BYTES);
    const cipher = await CipherState.from(await this.#mixKey(new Uint8Array(shared)));
    const payload = await cipher.decrypt(ciphertext, this.hash);
    await this.#mixHash(ciphertext);
    return payload;
  }

  async split() {
    const [sending, receiving] = await Promise.all((await this.#derive(EMPTY)).map(CipherState.from));
    return { sending, receiving };
  }

  /** @param {Bytes} data */
  async #mixHash(data) {
    this.hash = await sha256(joinBytes([this.hash, data]));
  }

  /**
   * Moves the chaining key on, and returns the second output.
   * @param {Bytes} material
   */
  async #mixKey(material) {
    const [chainingKey, second] = await this.#derive(material);
    this.#chainingKey = chainingKey;
    return second;
  }

  /**
   * The two outputs of HKDF that this pattern uses.
   * @param {Bytes} material
   */
  async #derive(material) {
    const key = await hmac(this.#chainingKey, material);
    const first = await hmac(key, Uint8Array.of(1));
    return [first, await hmac(key, Uint8Array.of(...first, 2))];
  }
}

/**
 * @param {Bytes} key
 * @param {Bytes} data
 */
export async function hmac(key, data) {
  const imported = await subtle.importKey("raw", key, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await subtle.sign("HMAC", imported, data));
}
