/**
 * The encrypted channel of a link: the handshake, the gateway's proof, and records. It knows no socket.
 * docs/protocol.md has the format, and bbridge/core/channel.py is the other end.
 */

import { LIMITS, PROTOCOL } from "../../shared/protocol.js";
import { fromBase64, joinBytes, toBase64 } from "../base/bytes.js";
import { Handshake, hmac, sha256 } from "./noise.js";

/** @import { Bytes, CipherState } from "./noise.js" */

/** A record's first byte. */
const KIND = { JSON: 0, PIECE: 1, CONTINUED: 2 };
const CONTENT_BYTES = LIMITS.RECORD_BYTES - 17; // Less the kind and the tag.
const [ENCODER, DECODER] = [new TextEncoder(), new TextDecoder()];

/**
 * @typedef {object} ChannelHandlers
 * @property {(isProven: boolean) => void} open The other end has the token's fingerprint, which an agent key
 *   gives too. If `isProven`, it has also shown the proof key, which only the token gives.
 * @property {(data: string | ArrayBuffer) => void} message JSON, or a piece of a transfer.
 * @property {(cause: "refused" | "unproven" | "altered") => void} fail Nothing follows it.
 */

/** @param {string} text */
export async function hexDigest(text) {
  return toHex(await sha256(ENCODER.encode(text)));
}

/**
 * Whether its check digits say that it was made for a server that has the proof key.
 * @param {string} token
 */
async function isStrict(token) {
  const start = token.slice(0, 40);
  return token === start + (await hexDigest(`bbridge-strict:${start}`)).slice(0, 8);
}

/** @param {Bytes} bytes */
function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Channel {
  #token;
  #browserId;
  #sendFrame;
  #handlers;
  #isClosed = false;
  /** @type {Handshake | null} Null again once the proof has been read. */
  #handshake = null;
  /** @type {{sending: CipherState, receiving: CipherState} | null} */
  #ciphers = null;
  /** @type {Bytes[]} The earlier records of a message. */
  #partial = [];
  // WebCrypto finishes its work in any order, so each direction has a queue.
  #sent = Promise.resolve();
  #received = Promise.resolve();

  /**
   * @param {{token: string, browserId: string}} identity
   * @param {(frame: string | Bytes) => void} sendFrame
   * @param {ChannelHandlers} handlers
   */
  constructor({ token, browserId }, sendFrame, handlers) {
    this.#token = token;
    this.#browserId = browserId;
    this.#sendFrame = sendFrame;
    this.#handlers = handlers;
  }

  /** Sends the hello. */
  start() {
    this.#inTurn(async () => {
      const fingerprint = await hexDigest(`bba_${await hexDigest(`bbridge-agent:${this.#token}`)}`);
      const psk = await sha256(ENCODER.encode(`bbridge-handshake:${fingerprint}`));
      this.#handshake = await Handshake.begin(psk, ENCODER.encode(`bbridge ${PROTOCOL} ${this.#browserId}`));
      const noise = toBase64(await this.#handshake.write());
      this.#transmit(JSON.stringify({ type: "hello", proto: PROTOCOL, browserId: this.#browserId, noise }));
    });
  }

  /** @param {string | ArrayBuffer} frame */
  receive(frame) {
    this.#inTurn(() => (this.#ciphers ? this.#readRecord(this.#ciphers, frame) : this.#readReply(frame)));
  }

  /** @param {string | Bytes} data JSON, or a piece of a transfer. Dropped unless the channel is open. */
  send(data) {
    if (!this.#ciphers || this.#handshake) return;
    const [kind, bytes] = typeof data === "string" ? [KIND.JSON, ENCODER.encode(data)] : [KIND.PIECE, data];
    for (let at = 0; at < bytes.length; at += CONTENT_BYTES) {
      const head = Uint8Array.of(at + CONTENT_BYTES < bytes.length ? KIND.CONTINUED : kind);
      const record = this.#ciphers.sending.encrypt(joinBytes([head, bytes.subarray(at, at + CONTENT_BYTES)]));
      this.#sent = this.#sent.then(async () => this.#transmit(await record));
    }
  }

  /**
   * Runs `then` once all frames so far have been read, unless the channel has closed by then.
   * @param {() => void} then
   */
  afterReceived(then) {
    this.#inTurn(async () => then());
  }

  close() {
    this.#isClosed = true;
  }

  /** @param {string | Bytes} frame */
  #transmit(frame) {
    if (!this.#isClosed) this.#sendFrame(frame);
  }

  /** @param {() => Promise<void>} step */
  #inTurn(step) {
    this.#received = this.#received.then(() => (this.#isClosed ? undefined : step())).catch(console.error);
  }

  /** @param {Parameters<ChannelHandlers["fail"]>[0]} cause */
  #fail(cause) {
    if (this.#isClosed) return;
    this.close();
    this.#handlers.fail(cause);
  }

  /** @param {string | ArrayBuffer} frame */
  async #readReply(frame) {
    const handshake = /** @type {Handshake} */ (this.#handshake);
    try {
      const { type, noise } = JSON.parse(typeof frame === "string" ? frame : DECODER.decode(frame));
      if (type === "refused") return this.#fail("refused");
      await handshake.read(fromBase64(noise));
    } catch {
      return this.#fail("unproven");
    }
    this.#ciphers = await handshake.split();
  }

  /**
   * @param {{receiving: CipherState}} ciphers
   * @param {string | ArrayBuffer} record
   */
  async #readRecord({ receiving }, record) {
    const plaintext = typeof record === "string" ? null : await receiving.decrypt(record).catch(() => null);
    if (!plaintext || !Object.values(KIND).includes(plaintext[0])) return this.#fail("altered");
    this.#partial.push(plaintext.subarray(1));
    if (this.#partial.length * CONTENT_BYTES > LIMITS.MESSAGE_BYTES) return this.#fail("altered");
    if (plaintext[0] === KIND.CONTINUED || this.#isClosed) return;
    const content = joinBytes(this.#partial.splice(0));
    if (this.#handshake) return this.#readProof(this.#handshake, DECODER.decode(content));
    this.#handlers.message(plaintext[0] === KIND.PIECE ? content.buffer : DECODER.decode(content));
  }

  /**
   * @param {Handshake} handshake
   * @param {string} text
   */
  async #readProof({ hash }, text) {
    const expected = toHex(await hmac(await sha256(ENCODER.encode(`bbridge-proof:${this.#token}`)), hash));
    let proof;
    try {
      ({ proof } = JSON.parse(text));
    } catch {
      return this.#fail("unproven");
    }
    if (proof === null ? await isStrict(this.#token) : proof !== expected) return this.#fail("unproven");
    this.#handshake = null;
    if (!this.#isClosed) this.#handlers.open(proof !== null);
  }
}
