/**
 * A message with its files taken out of the JSON. They travel as bytes, which take a quarter less than their
 * base64, and are converted a little at a time, so that other calls are not held up.
 */

import { Base64Writer, fromBase64, joinBytes } from "../base/bytes.js";

const SMALLEST_FILE_DIGITS = 4100; // At least 3 KiB, whatever the padding.
const DIGITS_AT_A_TIME = 2 ** 17;

/** @typedef {{mark: string, text: string, files: string[]}} Packed The files are in base64. */

/**
 * @param {object} message
 * @returns {Packed}
 */
export function pack(message) {
  const mark = crypto.randomUUID();
  /** @type {string[]} */
  const files = [];
  const text = JSON.stringify(message, (key, value) =>
    key === "data" && isLongBase64(value) ? `${mark}${files.push(value) - 1}` : value,
  );
  return { mark, text, files };
}

/**
 * The sizes of the JSON and of each file, and all their bytes in order.
 * @param {Packed} packed
 */
export function bytesOf({ text, files }) {
  const json = new TextEncoder().encode(text);
  function* chunks() {
    yield json;
    for (const file of files) {
      for (let at = 0; at < file.length; at += DIGITS_AT_A_TIME)
        yield fromBase64(file.slice(at, at + DIGITS_AT_A_TIME));
    }
  }
  const fileSizes = files.map((file) => (file.length / 4 - 1) * 3 + atob(file.slice(-4)).length);
  return { sizes: [json.length, ...fileSizes], chunks: chunks() };
}

/** Puts a message together from its bytes as they arrive. */
export class Unpacker {
  #mark;
  #left;
  #part = 0;
  /** @type {Uint8Array[]} */
  #json = [];
  #files;

  /**
   * @param {number[]} sizes
   * @param {string} mark
   */
  constructor(sizes, mark) {
    this.#mark = mark;
    this.#left = [...sizes];
    this.#files = sizes.slice(1).map(() => new Base64Writer());
  }

  get isWhole() {
    return this.#part === this.#left.length;
  }

  /** @param {Uint8Array} bytes */
  add(bytes) {
    for (let at = 0; at < bytes.length && !this.isWhole;) {
      const own = bytes.subarray(at, at + this.#left[this.#part]);
      if (this.#part) this.#files[this.#part - 1].write(own);
      else this.#json.push(own);
      at += own.length;
      if (!own.length || !(this.#left[this.#part] -= own.length)) this.#part++;
    }
  }

  message() {
    const marked = new Map(this.#files.map((file, index) => [`${this.#mark}${index}`, file.end()]));
    return JSON.parse(
      new TextDecoder().decode(joinBytes(this.#json)),
      (_, value) => marked.get(value) ?? value,
    );
  }
}

/**
 * Only what encodes back to the same digits, as a page's own value may be under that key too.
 * @param {unknown} value
 */
function isLongBase64(value) {
  if (typeof value !== "string" || value.length < SMALLEST_FILE_DIGITS || value.length % 4) return false;
  try {
    // Spaces or early padding would make it shorter.
    const isDense = atob(value.slice(0, -4)).length === (value.length / 4 - 1) * 3;
    return isDense && btoa(atob(value.slice(-4))) === value.slice(-4);
  } catch {
    return false;
  }
}
