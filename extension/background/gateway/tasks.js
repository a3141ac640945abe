/** Work that the extension asks of one gateway, such as signing a key. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";

const TRY_AGAIN = "Try again once the extension is connected.";

export class Tasks {
  #send;
  #lastId = 0;
  /** @type {Map<unknown, (outcome: Record<string, any> | Failure) => void>} */
  #waiting = new Map();
  #isUp = false;

  /** @param {(message: object) => boolean} send False if the message is too large. */
  constructor(send) {
    this.#send = send;
  }

  linkUp() {
    this.#isUp = true;
  }

  linkLost() {
    this.#isUp = false;
    for (const finish of [...this.#waiting.values()])
      finish(new Failure("browser_disconnected", "The link to the gateway was lost.", TRY_AGAIN));
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<Record<string, any>>} Fails with a Failure.
   */
  run(method, params) {
    return new Promise((resolve, reject) => {
      if (!this.#isUp) throw new Failure("browser_disconnected", "The gateway is not connected.", TRY_AGAIN);
      const id = ++this.#lastId;
      /** @param {Record<string, any> | Failure} outcome */
      const finish = (outcome) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        (outcome instanceof Failure ? reject : resolve)(outcome);
      };
      const timer = setTimeout(
        () => finish(new Failure("timeout", "The gateway did not answer in time.", "Try again.")),
        LIMITS.CALL_MS,
      );
      this.#waiting.set(id, finish);
      if (!this.#send({ type: "task", id, method, params }))
        finish(new Failure("too_large", "That is too large to send to the gateway.", "Send less at a time."));
    });
  }

  /** @param {{id: unknown, ok: unknown, result?: object, error?: Record<string, unknown>}} message A `taskResult`. */
  receive({ id, ok, result, error }) {
    const [code, message, hint] = [error?.code ?? "internal", error?.message ?? "", error?.hint ?? ""].map(
      String,
    );
    this.#waiting.get(id)?.(ok === true ? Object(result) : new Failure(code, message, hint));
  }
}
