/**
 * Firefox opens one WebSocket to a host at a time, whatever the port. A gateway that never answers would keep
 * another on its host waiting, so the earlier attempt gives way.
 */

import { DIAL_WAITS_ITS_TURN_MS } from "../../shared/timings.js";

/** @type {Set<{socket: WebSocket, host: string, giveWay: () => void}>} Oldest first. */
const attempts = new Set();

/** One link's place among the others. */
export class DialTurns {
  // The link that keeps giving way is the silent one, and waits ever longer before it pushes in.
  #timesGivenWay = 0;

  /**
   * @param {WebSocket} socket One that has just been made.
   * @param {() => void} giveUp Closes it, to try again later.
   */
  join(socket, giveUp) {
    const host = new URL(socket.url).hostname.replace(/^localhost$/, "127.0.0.1");
    const ahead = [...attempts].filter((other) => other.host === host);
    const giveWay = () => {
      this.#timesGivenWay = Math.min(this.#timesGivenWay + 1, 4);
      giveUp();
    };
    const attempt = { socket, host, giveWay };
    attempts.add(attempt);
    socket.addEventListener("close", () => attempts.delete(attempt));
    socket.addEventListener("open", () => {
      attempts.delete(attempt);
      this.#timesGivenWay = 0;
    });
    if (!ahead.length) return;
    const pushIn = () => {
      if (socket.readyState !== WebSocket.CONNECTING) return;
      for (const other of ahead) if (other.socket.readyState === WebSocket.CONNECTING) other.giveWay();
    };
    setTimeout(pushIn, DIAL_WAITS_ITS_TURN_MS * 2 ** this.#timesGivenWay);
  }
}
