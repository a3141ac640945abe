/** One pairing's calls in flight. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { REPLY_MARGIN_MS } from "../../shared/timings.js";
import { withKey } from "../access/grant.js";
import { keyEnded } from "../access/key-store.js";
import { grantIn } from "../access/ownership.js";
import { now } from "../base/waiting.js";
import { runBatch } from "./batch.js";
import { runTool } from "./dispatch.js";
import { replyTo } from "./reply.js";
import { withNewsOfShares } from "./result-check.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { KeyStore } from "../access/key-store.js" */
/** @import { Caller } from "../action/action.js" */
/** @import { Tasks } from "./tasks.js" */

/** @typedef {{id: unknown, method: string, params?: Record<string, any>, agent?: string, session?: string, key?: unknown, timeoutMs?: number}} Request */

const LOOK_FIRST = "Look at the page before you repeat it.";

export class Calls {
  #grant;
  #tasks;
  /** @type {Map<unknown, AbortController>} */
  #inFlight = new Map();

  #keys;
  /** @type {Map<AbortController, string>} The id of the key that each call came with, if any. */
  #keyed = new Map();

  /**
   * @param {() => Grant} grant The pairing's, as it stands.
   * @param {KeyStore} keys
   * @param {Tasks} tasks
   */
  constructor(grant, keys, tasks) {
    this.#grant = grant;
    this.#keys = keys;
    this.#tasks = tasks;
  }

  stopEndedKeys() {
    for (const [controller, id] of this.#keyed) if (!this.#keys.stands(id)) controller.abort(keyEnded(true));
  }

  /** @param {Failure} reason */
  abortAll(reason) {
    for (const controller of this.#inFlight.values()) controller.abort(reason);
  }

  linkLost() {
    this.abortAll(new Failure("browser_disconnected", "The link was lost.", LOOK_FIRST));
  }

  /** @param {unknown} id */
  cancel(id) {
    this.#inFlight.get(id)?.abort(new Failure("timeout", "The call was cancelled.", LOOK_FIRST));
  }

  /**
   * @param {Request} request
   * @returns {Promise<object>} The message that answers it.
   */
  async serve({
    id,
    method,
    params = {},
    agent = "default",
    session,
    key: keyId,
    timeoutMs = LIMITS.CALL_MS,
  }) {
    const controller = new AbortController();
    this.#inFlight.set(id, controller);
    const late = "The page did not answer in time. If this was an action, its outcome is unknown.";
    const timer = setTimeout(() => controller.abort(new Failure("timeout", late, LOOK_FIRST)), timeoutMs);
    const grant = this.#grant;
    const key = keyId === undefined ? undefined : this.#keys.use(keyId);
    if (key) this.#keyed.set(controller, key.id);
    /** @type {Caller} */
    const caller = {
      agent: key?.name ?? String(agent),
      get grant() {
        return grantIn(withKey({ ...grant(), agent: this.agent, session }, key));
      },
      signal: controller.signal,
      deadline: now() + timeoutMs - REPLY_MARGIN_MS,
      maxBytes: params.maxBytes,
      tasks: this.#tasks,
      site: "",
      approvedActions: new Set(),
      laterSteps: [],
    };
    try {
      if (keyId !== undefined && !key) return await replyTo(id, caller, Promise.reject(keyEnded(false)));
      const work = method === "browser_batch" ? runBatch(caller, params) : runTool(caller, method, params);
      return await replyTo(id, caller, withNewsOfShares(caller, work));
    } finally {
      clearTimeout(timer);
      this.#keyed.delete(controller);
      if (this.#inFlight.get(id) === controller) this.#inFlight.delete(id);
    }
  }
}
