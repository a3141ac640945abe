/**
 * Large messages in pieces, so that small ones pass between them. docs/protocol.md has the format, and
 * bbridge/browsers/pieces.py is the other end.
 */

import { now } from "../base/waiting.js";
import { bytesOf, Unpacker } from "./packing.js";
import { SendWindow } from "./send-window.js";

/** @import { Packed } from "./packing.js" */

const HEADER_BYTES = 4;
const ACK = JSON.stringify({ type: "ack" });

/**
 * @typedef {{transfer: number, left: number, chunk: Uint8Array, chunks: Iterator<Uint8Array>,
 *   end: (isWhole: boolean) => void}} Outgoing
 * @typedef {{unpacker: Unpacker, began: number}} Incoming
 */

/** One connection's transfers, both ways. */
export class Pieces {
  #send;
  #now;
  #window = new SendWindow();
  #lastNumber = -1;
  /** @type {Map<number, Outgoing>} */
  #outgoing = new Map();
  /** @type {Map<number, Incoming>} */
  #incoming = new Map();

  /**
   * @param {(data: string | Uint8Array<ArrayBuffer>) => void} send
   * @param {() => number} clock
   */
  constructor(send, clock = now) {
    this.#send = send;
    this.#now = clock;
  }

  /**
   * @param {{type?: string, id?: unknown}} message
   * @param {Packed} packed The same message.
   * @param {AbortSignal} [signal] Stops it.
   * @returns {Promise<boolean>} Whether all of it left.
   */
  send({ type: of, id }, packed, signal) {
    if (signal?.aborted) return Promise.resolve(false);
    const { sizes, chunks } = bytesOf(packed);
    const transfer = (this.#lastNumber += 2); // The gateway's are even.
    this.#send(JSON.stringify({ type: "begin", transfer, of, id, sizes, mark: packed.mark }));
    const left = sizes.reduce((total, size) => total + size);
    return new Promise((resolve) => {
      const stop = () => {
        this.#send(JSON.stringify({ type: "abort", transfer }));
        end(false);
      };
      const end = (/** @type {boolean} */ isWhole) => {
        signal?.removeEventListener("abort", stop);
        this.#outgoing.delete(transfer);
        resolve(isWhole);
      };
      signal?.addEventListener("abort", stop);
      this.#outgoing.set(transfer, { transfer, left, chunk: new Uint8Array(), chunks, end });
      this.#fillWindow();
    });
  }

  close() {
    for (const { end } of this.#outgoing.values()) end(false);
  }

  /**
   * Takes a begin, an ack or an abort; false for any other message.
   * @param {{type?: string, transfer: number, sizes: number[], mark: string}} message
   */
  control({ type, transfer, sizes, mark }) {
    if (type === "begin") {
      this.#incoming.set(transfer, { unpacker: new Unpacker(sizes, mark), began: this.#now() });
    } else if (type === "ack") {
      this.#window.acknowledged(this.#now());
      this.#fillWindow();
    } else if (type === "abort") {
      this.#incoming.delete(transfer);
      this.#outgoing.get(transfer)?.end(false);
    } else return false;
    return true;
  }

  /**
   * The message, if this piece completes it. Pieces of a transfer that has ended are dropped.
   * @param {ArrayBuffer} piece
   */
  receive(piece) {
    if (piece.byteLength < HEADER_BYTES) return undefined;
    this.#send(ACK);
    const transfer = new DataView(piece).getUint32(0);
    const incoming = this.#incoming.get(transfer);
    if (!incoming) return undefined;
    incoming.unpacker.add(new Uint8Array(piece, HEADER_BYTES));
    if (!incoming.unpacker.isWhole) return undefined;
    this.#incoming.delete(transfer);
    const message = incoming.unpacker.message();
    // The gateway's clock for the call has run since the begin.
    if (message.timeoutMs) message.timeoutMs -= this.#now() - incoming.began;
    return message;
  }

  #fillWindow() {
    for (let size; this.#outgoing.size && (size = this.#window.nextPiece(this.#now()));) {
      // The one nearest its end goes first, so that a screenshot does not wait for a film.
      const next = [...this.#outgoing.values()].reduce((one, other) => (other.left < one.left ? other : one));
      const piece = takePiece(next, size);
      if (!next.left) next.end(true);
      this.#window.sent(piece.length - HEADER_BYTES, this.#now());
      this.#send(piece);
    }
  }
}

/**
 * @param {Outgoing} outgoing
 * @param {number} most
 */
function takePiece(outgoing, most) {
  const size = Math.min(most, outgoing.left);
  const piece = new Uint8Array(HEADER_BYTES + size);
  new DataView(piece.buffer).setUint32(0, outgoing.transfer);
  for (let at = HEADER_BYTES; at < piece.length;) {
    if (!outgoing.chunk.length) outgoing.chunk = outgoing.chunks.next().value;
    const taken = outgoing.chunk.subarray(0, piece.length - at);
    outgoing.chunk = outgoing.chunk.subarray(taken.length);
    piece.set(taken, at);
    at += taken.length;
  }
  outgoing.left -= size;
  return piece;
}
