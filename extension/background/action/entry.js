/** An action's record in the journal: what it did on which site, what it read, and what the person decided. */

import { Failure } from "../../shared/failure.js";
import { pageText } from "../../shared/page-text.js";
import { kindOf } from "../../shared/journal.js";
import { askerOf } from "../access/grant.js";
import { beginAttempt, record } from "../access/journal.js";
import { isBlocked } from "../access/sites.js";
import { noteTyped, withoutTyped } from "../access/typed-words.js";

/** @import { Decision, Facts } from "../../shared/journal.js" */
/** @import { Action } from "./action.js" */

/** @type {WeakMap<object, Set<string>>} For each top document, who is known to have read which host in it. */
const recordedReads = new WeakMap();

export class ActionEntry {
  #action;
  /** @type {Set<string>} */
  #inputHosts = new Set();
  /** @type {Set<string>} */
  #readHosts = new Set();
  /** @type {Pick<Facts, "decision" | "request">} */
  #answer = {};
  /** @type {ReturnType<typeof beginAttempt> | undefined} */
  #attempt;

  /** @param {Action} action */
  constructor(action) {
    this.#action = action;
  }

  /** Shows the action as under way if it takes a while. */
  begin() {
    const { grant, step } = this.#action;
    this.#attempt = beginAttempt(grant, step.tool, () => this.#facts());
  }

  /**
   * Resolves once the journal says that input is being given to that host.
   * @param {string} host
   */
  async beforeInput(host) {
    if (this.#inputHosts.has(host)) return;
    this.#inputHosts.add(host);
    await this.#attempt?.writeAhead();
  }

  /** @param {string} host */
  noteRead(host) {
    this.#readHosts.add(host);
  }

  /**
   * @param {Decision | undefined} decision Undefined while the request is still open.
   * @param {string} request
   */
  noteAnswer(decision, request) {
    this.#answer = decision ? { decision } : { request };
  }

  /** @param {unknown} [error] A refusal's `site` is the one that it refused. */
  end(error) {
    const { grant, step, done, drives, state } = this.#action;
    /** @type {{code?: string, site?: string, address?: string, decision?: Decision}} */
    const { code = "internal", site, address, decision } = error instanceof Failure ? error : {};
    const cause = decision ?? (address && isBlocked(grant, address) ? "rule" : undefined);
    const all = this.#facts().map((facts) =>
      error === undefined
        ? { ...facts, outcome: "ok" }
        : {
            ...facts,
            site: (!done && site) || facts.site,
            target:
              facts.target || (drives && kindOf({ outcome: code }) === "refused" ? this.#locatorName() : ""),
            outcome: code,
            done,
            decision: cause ?? facts.decision,
          },
    );
    this.#attempt?.end(all);
    if (done && site && !all.some((facts) => facts.site === site))
      record(grant, "page_navigation", {
        site,
        outcome: code,
        ...this.#answer,
        ...(cause && { decision: cause }),
      });
    if (done && drives && step.tool !== "browser_select_text") noteTyped(grant, step.args);
    if (error !== undefined) return;
    const page = state?.documents.top ?? this;
    const known = recordedReads.get(page) ?? new Set();
    recordedReads.set(page, known);
    for (const host of this.#readHosts) {
      const isNew =
        !known.has(askerOf(grant) + host) && !(this.#attempt && all.some((facts) => facts.site === host));
      if (isNew && host) record(grant, "page_read", { site: host, outcome: "ok" });
      known.add(askerOf(grant) + host);
    }
  }

  /** A refused action has had no look at the page, but a locator still says what was meant. */
  #locatorName() {
    const { grant, step } = this.#action;
    return withoutTyped(grant, pageText(/["“](.*?)["”]/.exec(step.args.ref ?? "")?.[1] ?? ""));
  }

  /** @returns {Facts[]} One for each site that was given input. */
  #facts() {
    const { grant, site, target } = this.#action;
    const hosts = this.#inputHosts.size ? [...this.#inputHosts] : [site];
    const common = { target: target && withoutTyped(grant, target), outcome: "running", ...this.#answer };
    return hosts.map((host) => ({ site: host || site, ...common }));
  }
}
