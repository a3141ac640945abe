/** One pairing's keys, as its gateway and the person make, list and revoke them. */

import { Failure } from "../../shared/failure.js";
import { KeyStore } from "../access/key-store.js";
import { badParams, wireError } from "../base/errors.js";

/** @import { KeyTerms, KeyView } from "../../shared/keys.js" */
/** @import { KeptKey } from "../access/key-store.js" */
/** @import { Tasks } from "./tasks.js" */

/** @param {KeptKey} key What a gateway signs. Its clock may differ from ours, so it is told how long, not when. */
function toSign({ id, name, tier, sites, ends }) {
  return { id, name, tier, sites, seconds: Math.ceil((ends - Date.now()) / 1000) };
}

export class Keys extends KeyStore {
  #tasks;

  /**
   * @param {string} pairing
   * @param {Tasks} tasks
   * @param {() => void} onChange
   */
  constructor(pairing, tasks, onChange) {
    super(pairing, onChange);
    this.#tasks = tasks;
  }

  /** @returns {KeyView[]} */
  get view() {
    return this.standing.map(({ name, tier, sites, ends, lastUsed }) => ({
      name,
      tier,
      sites,
      ends,
      lastUsed,
    }));
  }

  /**
   * @param {KeyTerms} terms
   * @returns {Promise<string>} The key's text, which is kept nowhere.
   */
  async make(terms) {
    return String((await this.addThrough("signKey", terms, { awaitsClaim: false })).key);
  }

  /**
   * Adds a key, and keeps it only if the gateway's task for it succeeds.
   * @param {string} task
   * @param {KeyTerms} terms
   * @param {{awaitsClaim: boolean, params?: object}} options
   */
  async addThrough(task, terms, { awaitsClaim, params }) {
    const key = await this.add(terms, { awaitsClaim });
    return this.#tasks.run(task, { ...params, key: toSign(key) }).catch(async (error) => {
      await this.remove((each) => each === key);
      throw error;
    });
  }

  /**
   * @param {{id: unknown, method: string, params?: any}} request One whose method begins with `keys.`.
   * @returns {Promise<object>} The message that answers it.
   */
  serve({ id, method, params }) {
    return this.#carryOut(method, params ?? {}).then(
      (result) => ({ type: "result", id, ok: true, result }),
      (error) => ({ type: "result", id, ok: false, error: wireError(error) }),
    );
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  async #carryOut(method, params) {
    switch (method) {
      case "keys.list":
        return { keys: this.view };
      case "keys.make":
        return toSign(await this.add(params));
      case "keys.claim":
        return toSign(await this.claim(params.id));
      case "keys.refresh":
        return toSign(await this.refresh(params.id, params.number));
      case "keys.revoke":
        if ((await this.remove(({ id, name }) => id === params.id || name === params.name)) || params.id)
          return {};
        throw badParams("This browser has no key of that name.", "bbridge key --list shows the names.");
    }
    throw new Failure("method_not_found", "This extension does not know that request.", "Update it.");
  }
}
