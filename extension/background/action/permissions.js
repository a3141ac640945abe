/** What one action may read and touch, judged anew whenever it is asked. */

import { Failure } from "../../shared/failure.js";
import { decide, takenBack } from "../access/decide.js";
import { requireTier, restrictsUrls } from "../access/grant.js";
import { addressOf } from "../access/origins.js";
import { holdings } from "../access/ownership.js";
import { actRefusal, readRefusal } from "../access/site-rules.js";
import { isUnasked, isWeb, ruleFor, siteOf } from "../access/sites.js";
import { ignore, PageGone } from "../base/errors.js";
import { existingTab } from "../base/tabs.js";
import { TabGone } from "../page/call-frame.js";
import { documentIn } from "../page/documents.js";
import { approveAction, approveForm, approveVisit } from "./approval.js";
import { describeTarget } from "./shown-steps.js";

/** @import { Action, Touched } from "./action.js" */

export class Permissions {
  #action;
  /** @type {Set<string>} */
  #read = new Set();
  /** @type {Set<string>} The addresses that it was permitted to give input to. */
  #touched = new Set();
  /** The top document's address when it was last heard of. */
  #topAddress = "";
  #isSuspended = false;

  /** @param {Action} action */
  constructor(action) {
    this.#action = action;
  }

  /**
   * @param {string} address
   * @param {number} [frameId]
   */
  noteRead(address, frameId) {
    if (frameId === 0) this.#topAddress = address;
    this.#read.add(address);
  }

  /**
   * @template T
   * @param {() => T | Promise<T>} check
   * @returns {Promise<T>}
   */
  async whenApproved(check) {
    try {
      return await check();
    } catch (/** @type {any} */ error) {
      if (!error?.address || !isUnasked(this.#action.grant, error.address)) throw error;
      await this.#suspended(approveVisit(this.#action, error.address));
      return check();
    }
  }

  /**
   * @param {NonNullable<Touched>} touched
   * @returns {Promise<string>} The address that was judged.
   */
  async permit(touched) {
    const action = this.#action;
    const { step, state } = action;
    const address = await this.#addressOf(touched);
    await this.whenApproved(() => {
      const refusal = readRefusal(action.grant, address);
      if (refusal) throw refusal;
    });
    if (this.#needsApproval(address)) await this.#suspended(approveAction(action, address));
    const refusal = readRefusal(action.grant, address) ?? actRefusal(action.grant, address);
    if (refusal) {
      // For the journal.
      if (!action.target && step.args.ref !== undefined && !state.dialogs.open)
        action.target = (await describeTarget(action.reader(state, action.tab), step, false))?.name ?? "";
      throw refusal;
    }
    if (isWeb(address)) this.#touched.add(address);
    return address;
  }

  /** @param {string} address Where a form that it has set off is going. */
  async permitForm(address) {
    if (this.#needsApproval(address)) await this.#suspended(approveForm(this.#action, address));
    return this.mayActOn(address);
  }

  /** @param {string} address */
  mayActOn(address) {
    return !this.#needsApproval(address) && !actRefusal(this.#action.grant, address);
  }

  /** @param {string} address */
  #needsApproval(address) {
    const { caller, step, grant, tabId } = this.#action;
    const isApproved = caller.approvals.get(step)?.includes(`${tabId} ${siteOf(address)}`);
    return ruleFor(grant, address) === "ask" && !isApproved;
  }

  /** Why it may not go on, if so. */
  workRefusal() {
    // While the person is being asked, their answer speaks for itself.
    return this.#grantRefusal() ?? (this.#isSuspended ? null : this.#siteRefusal([...this.#touched]));
  }

  /** Why what it has found may not leave the browser, if so. What came from a tab that has closed may. */
  async resultRefusal() {
    const refusal = this.#grantRefusal();
    if (refusal && !(refusal instanceof TabGone)) return refusal;
    if (refusal && (await chrome.tabs.get(this.#action.tabId).catch(ignore))) return takenBack();
    return this.#siteRefusal([]);
  }

  #grantRefusal() {
    const { grant, tabId, tool, step, caller, state } = this.#action;
    try {
      requireTier(grant, tool.tier, step.tool);
      tool.vet?.(step.args, grant);
    } catch (error) {
      if (error instanceof Failure) return error;
      throw error;
    }
    const isLost = caller.lostTabs.has(tabId) || (state && decide(grant, holdings.get(tabId), "", "list"));
    return isLost ? new TabGone() : null;
  }

  /** @param {string[]} touched */
  #siteRefusal(touched) {
    const { grant } = this.#action;
    if (!restrictsUrls(grant)) return null;
    const refusals = [
      ...[...this.#read, ...touched].map((address) => readRefusal(grant, address)),
      ...touched.map((address) => actRefusal(grant, address)),
    ];
    return refusals.find(Boolean) ?? null;
  }

  /** @param {Promise<void>} approving */
  async #suspended(approving) {
    this.#isSuspended = true;
    await approving.finally(() => (this.#isSuspended = false));
  }

  /** @param {NonNullable<Touched>} touched */
  async #addressOf(touched) {
    const { grant, tabId } = this.#action;
    if (typeof touched !== "number") return touched.address;
    // With no rules the address is only for the journal, which is not worth a trip to the browser.
    if (touched === 0)
      return restrictsUrls(grant) ? addressOf(grant, await existingTab(tabId)) : this.#topAddress;
    const frame = await documentIn(this.#action, touched);
    if (!frame) throw new PageGone();
    return frame.address;
  }
}
