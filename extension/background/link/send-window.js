/**
 * How many bytes may be unacknowledged: enough to fill the path, and too few to build a long queue.
 * bbridge/browsers/flow.py does the same for the other direction.
 */

import { FLOW } from "../../shared/protocol.js";

export class SendWindow {
  /** @type {number} */
  #size = FLOW.FIRST_WINDOW_BYTES;
  #unacknowledged = 0;
  /** @type {{size: number, sentAt: number}[]} */
  #pieces = [];
  #quickest = Infinity;
  #lastUsed = -Infinity;

  /**
   * The most that the next piece may hold; 0 if it must wait.
   * @param {number} now
   */
  nextPiece(now) {
    if (!this.#pieces.length && now - this.#lastUsed > FLOW.WINDOW_KEPT_MS) {
      this.#size = FLOW.FIRST_WINDOW_BYTES;
      this.#quickest = Infinity;
    }
    return this.#unacknowledged < this.#size ? Math.min(this.#size >> 3, FLOW.PIECE_BYTES) : 0;
  }

  /**
   * @param {number} size
   * @param {number} now
   */
  sent(size, now) {
    this.#pieces.push({ size, sentAt: now });
    this.#unacknowledged += size;
  }

  /**
   * The oldest piece has arrived.
   * @param {number} now
   */
  acknowledged(now) {
    const piece = this.#pieces.shift();
    if (!piece) return;
    const took = now - piece.sentAt;
    this.#quickest = Math.min(this.#quickest, took);
    this.#lastUsed = now;
    if (took > this.#quickest + FLOW.QUEUE_MS)
      this.#size = Math.max(this.#size - (piece.size >> 1), FLOW.LEAST_WINDOW_BYTES);
    else if (this.#unacknowledged >= this.#size / 2)
      this.#size = Math.min(this.#size + piece.size, FLOW.MOST_WINDOW_BYTES);
    this.#unacknowledged -= piece.size;
  }
}
