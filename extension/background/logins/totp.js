/** Time-based one-time codes (RFC 6238). */

/** @import { CodeKey } from "../../shared/logins.js" */

const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** @param {string} text */
function fromBase32(text) {
  const bits = [...text].map((digit) => BASE32.indexOf(digit).toString(2).padStart(5, "0")).join("");
  return Uint8Array.from(bits.match(/.{8}/g) ?? [], (byte) => parseInt(byte, 2));
}

/**
 * @param {CodeKey} codeKey
 * @param {number} time In milliseconds since the epoch.
 */
export async function codeAt({ secret, hash, digits, period }, time) {
  const key = await crypto.subtle.importKey("raw", fromBase32(secret), { name: "HMAC", hash }, false, [
    "sign",
  ]);
  const counter = new DataView(new ArrayBuffer(8));
  counter.setBigUint64(0, BigInt(Math.floor(time / 1000 / period)));
  const mac = new DataView(await crypto.subtle.sign("HMAC", key, counter));
  const number = mac.getUint32(mac.getUint8(mac.byteLength - 1) & 0xf) & 0x7fffffff;
  return String(number % 10 ** digits).padStart(digits, "0");
}

/**
 * When the code of that time is replaced by the next.
 * @param {CodeKey} codeKey
 * @param {number} time
 */
export function endOfCode({ period }, time) {
  return (Math.floor(time / 1000 / period) + 1) * period * 1000;
}
