/** A WebSocket whose far end is a gateway, written from docs/protocol.md on Node's own cryptography. */

import { Buffer } from "node:buffer";
import nodeCrypto from "node:crypto";
import process from "node:process";
import { setImmediate } from "node:timers";

const hash = (...parts) => nodeCrypto.createHash("sha256").update(concat(parts)).digest();
const hex = (text) => hash(text).toString("hex");
const concat = (parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

function seal(key, iv, associated, plaintext) {
  const cipher = nodeCrypto.createCipheriv("aes-256-gcm", key, iv).setAAD(associated);
  return concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
}

function unseal(key, iv, associated, ciphertext) {
  const cipher = nodeCrypto.createDecipheriv("aes-256-gcm", key, iv).setAAD(associated);
  cipher.setAuthTag(ciphertext.subarray(-16));
  return concat([cipher.update(ciphertext.subarray(0, -16)), cipher.final()]);
}

function nonce(count) {
  const iv = Buffer.alloc(12);
  iv.writeUInt32BE(count, 8);
  return iv;
}

/** Takes records off Node's thread pool, so that a test on a fake clock gives the same result each time. */
export function encryptWithoutThreads() {
  for (const [name, work] of Object.entries({ encrypt: seal, decrypt: unseal })) {
    crypto.subtle[name] = async ({ iv, additionalData }, key, data) =>
      work(nodeCrypto.KeyObject.from(key), iv, additionalData, Buffer.from(data));
  }
}

/** Lets all that needs no timer happen. */
export const idle = () => new Promise(setImmediate);

export async function until(condition) {
  const deadline = process.uptime() + 20;
  while (!condition()) {
    if (process.uptime() > deadline) throw new Error(`Still false: ${condition}`);
    await idle();
  }
}

export class GatewaySocket extends EventTarget {
  static CONNECTING = 0;
  /** Frames as they were sent, and the messages in them. */
  frames = [];
  messages = [];
  isClosed = false;
  #keys;
  #counts = [0, 0];

  constructor(url) {
    super();
    this.url = String(url);
  }

  send(frame) {
    this.frames.push(frame);
    if (!this.#keys) return;
    const plaintext = unseal(this.#keys[0], nonce(this.#counts[0]++), Buffer.alloc(0), Buffer.from(frame));
    if (plaintext[0] === 0) this.heard(JSON.parse(plaintext.subarray(1)));
  }

  heard(message) {
    this.messages.push(message);
  }

  close() {
    this.isClosed = true;
    this.dispatchEvent(new Event("close"));
  }

  deliver(data) {
    this.onmessage?.({ data });
  }

  /** The next record. */
  record(kind, content) {
    const sealed = seal(this.#keys[1], nonce(this.#counts[1]++), Buffer.alloc(0), concat([[kind], content]));
    return new Uint8Array(sealed).buffer;
  }

  say(message) {
    this.deliver(this.record(0, JSON.stringify(message)));
  }

  /** Opens, and answers the hello. `provenToken` is null for a gateway that has only the fingerprint. */
  async shakeHands(token, provenToken = token) {
    this.onopen();
    await until(() => this.frames.length);
    const { browserId, noise } = JSON.parse(this.frames[0]);
    const theirs = Buffer.from(noise, "base64");
    let chain = Buffer.from("Noise_NNpsk0_25519_AESGCM_SHA256");
    let h = hash(chain, `bbridge 5 ${browserId}`);
    const derive = (material) => {
      const keys = Buffer.from(nodeCrypto.hkdfSync("sha256", material, chain, "", 64));
      chain = keys.subarray(0, 32);
      return keys.subarray(32);
    };
    h = hash(h, derive(hash(`bbridge-handshake:${hex(`bba_${hex(`bbridge-agent:${token}`)}`)}`)));
    derive(theirs.subarray(0, 32));
    h = hash(hash(h, theirs.subarray(0, 32)), theirs.subarray(32));

    const own = nodeCrypto.createPrivateKey({ key: OWN_KEY, format: "jwk" });
    const ours = Buffer.from(OWN_KEY.x, "base64url");
    const remote = { kty: "OKP", crv: "X25519", x: theirs.subarray(0, 32).toString("base64url") };
    const publicKey = nodeCrypto.createPublicKey({ key: remote, format: "jwk" });
    derive(ours);
    h = hash(h, ours);
    const key = derive(nodeCrypto.diffieHellman({ privateKey: own, publicKey }));
    const tag = seal(key, nonce(0), h, Buffer.alloc(0));
    h = hash(h, tag);
    const second = derive(Buffer.alloc(0));
    this.#keys = [chain, second];
    this.deliver(JSON.stringify({ type: "handshake", noise: concat([ours, tag]).toString("base64") }));
    const proofKey = hash(`bbridge-proof:${provenToken}`);
    const proof = provenToken && nodeCrypto.createHmac("sha256", proofKey).update(h).digest("hex");
    this.say({ type: "proof", proof });
  }

  async welcome(token, fields = {}, provenToken = token) {
    await this.shakeHands(token, provenToken);
    await until(() => this.messages.length);
    this.say({ type: "welcome", ...fields });
    await idle();
  }
}

const OWN_KEY = nodeCrypto.generateKeyPairSync("x25519", {
  publicKeyEncoding: { format: "jwk" },
  privateKeyEncoding: { format: "jwk" },
}).privateKey;
