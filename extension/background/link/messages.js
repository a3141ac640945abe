/** One connection's messages: each travels whole, or in pieces if it is large. */

import { FLOW, LIMITS } from "../../shared/protocol.js";
import { byteLength } from "../base/bytes.js";
import { pack } from "./packing.js";
import { Pieces } from "./pieces.js";

const TRANSFERRED = ["result", "task"];

export class Messages {
  #send;
  #pieces;

  /** @param {(data: string | Uint8Array<ArrayBuffer>) => void} send */
  constructor(send) {
    this.#send = send;
    this.#pieces = new Pieces(send);
  }

  /**
   * @param {{type?: string}} message
   * @param {AbortSignal} [signal] Stops a transfer.
   * @returns {Promise<boolean> | null} Null if it is past the limit of a message, and so was not sent. Otherwise
   *   whether all of it left.
   */
  send(message, signal) {
    const packed = pack(message);
    const size = packed.files.reduce((total, file) => total + file.length, byteLength(packed.text));
    if (size > LIMITS.MESSAGE_BYTES) return null;
    if (size > FLOW.WHOLE_BYTES && TRANSFERRED.includes(message.type ?? ""))
      return this.#pieces.send(message, packed, signal);
    this.#send(packed.files.length ? JSON.stringify(message) : packed.text);
    return Promise.resolve(true);
  }

  /**
   * The message, if this is one or completes one.
   * @param {string | ArrayBuffer} data
   */
  receive(data) {
    if (typeof data !== "string") return this.#pieces.receive(data);
    const message = parse(data);
    return message && this.#pieces.control(message) ? undefined : message;
  }

  close() {
    this.#pieces.close();
  }
}

/**
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    console.warn("Ignoring a message from the gateway that is not JSON.");
    return undefined;
  }
}
