/** One pairing's calls in flight. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { withKey } from "../access/grant.js";
import { keyEnded } from "../access/key-store.js";
import { grantIn } from "../access/ownership.js";
import { Caller } from "../action/caller.js";
import { runBatch } from "./batch.js";
import { runStep } from "./dispatch.js";
import { replyTo, tooLargeResult } from "./reply.js";
import { withNews } from "./result-check.js";
import { runRoutine } from "./run.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { KeyStore } from "../access/key-store.js" */
/** @import { Tasks } from "./tasks.js" */

/** @typedef {{id: unknown, method: string, params?: Record<string, any>, agent?: string, session?: string, key?: unknown, timeoutMs?: number}} Request */

const LOOK_FIRST = "Look at the page before you repeat it.";

export class Calls {
  #grant;
  #keys;
  #tasks;
  /** @type {Map<Caller, unknown>} Each with its request's id. */
  #inFlight = new Map();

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
    for (const caller of this.#inFlight.keys()) {
      const { key } = caller.grant;
      if (key && !this.#keys.stands(key.id)) caller.abort(keyEnded());
    }
  }

  /** @param {Failure} reason */
  abortAll(reason) {
    for (const caller of this.#inFlight.keys()) caller.abort(reason);
  }

  linkLost() {
    this.abortAll(new Failure("browser_disconnected", "The link was lost.", LOOK_FIRST));
  }

  /** @param {unknown} id */
  cancel(id) {
    for (const [caller, own] of this.#inFlight)
      if (own === id) caller.abort(new Failure("timeout", "The call was cancelled.", LOOK_FIRST));
  }

  /**
   * @param {Request} request
   * @param {(reply: object, signal: AbortSignal) => Promise<boolean>} send False if no message can hold the reply.
   */
  async serve(request, send) {
    const { id, method, params = {}, agent = "default", session, timeoutMs = LIMITS.CALL_MS } = request;
    const key = request.key === undefined ? undefined : this.#keys.use(request.key);
    const grant = () =>
      grantIn(withKey({ ...this.#grant(), agent: key?.name ?? String(agent), session }, key));
    const caller = new Caller(grant, { timeoutMs, maxBytes: params.maxBytes, tasks: this.#tasks });
    this.#inFlight.set(caller, id);
    const late = () => caller.abort(new Failure("timeout", "The page did not answer in time.", LOOK_FIRST));
    const timer = setTimeout(late, timeoutMs);
    const run = async () => {
      if (request.key !== undefined && !key) throw keyEnded();
      if (method === "browser_run") return runRoutine(caller, params);
      return method === "browser_batch"
        ? runBatch(caller, params)
        : runStep(caller, { tool: method, args: params });
    };
    try {
      const reply = await replyTo(id, caller, withNews(caller, run()));
      clearTimeout(timer);
      if (!(await send(reply, caller.beginReply()))) throw tooLargeResult();
    } catch (failure) {
      await send(await replyTo(id, caller, Promise.reject(failure)), new AbortController().signal);
    } finally {
      clearTimeout(timer);
      this.#inFlight.delete(caller);
      caller.end();
    }
  }
}
