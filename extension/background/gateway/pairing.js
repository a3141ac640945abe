/** One gateway that this browser is paired with: its link, its offer and its calls in flight. */

import { isSameAddress, nameOf, NO_ADDRESS } from "../../shared/settings.js";
import { laterVersion } from "../../shared/versions.js";
import { forgetApprovals } from "../access/approvals.js";
import { blockedFor, forgetBlocked } from "../access/blocked.js";
import { makeGrant, readOffer, restrictsUrls } from "../access/grant.js";
import { guardShortfall, updateGuard } from "../access/guard.js";
import { hasHostAccess } from "../access/host-access.js";
import { forgetEndedKeys, grantOn, regrant, releaseAllOf } from "../access/ownership.js";
import { isPaused, pausedFailure } from "../access/pause.js";
import { withdrawRequests } from "../access/open-requests.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { stateChanged } from "../base/state-changes.js";
import { Link } from "../link/link.js";
import { splitToken } from "../link/via.js";
import { listedLogins } from "../logins/access.js";
import { forgetLoginAnswers } from "../logins/requests.js";
import { tabStates } from "../tab/registry.js";
import { Calls } from "./calls.js";
import { Keys } from "./keys.js";
import { Tasks } from "./tasks.js";

/** @import { PairingSettings } from "../../shared/settings.js" */
/** @import { Limits, Offer } from "../access/grant.js" */
/** @import { LinkView } from "../person/view.js" */

/** @typedef {Omit<Limits, "ceiling">} BrowserLimits Those that hold for every pairing. */

export class Pairing {
  #id;
  /** @type {Offer | null} Null while the link is down. */
  #offer = null;
  /** @type {Limits} */
  #limits = { ceiling: "read-only", ownTabsOnly: true, blockedSites: [] };
  #grant;
  /** @type {string | null} Why the browser's rules cannot hold the offer's patterns. */
  #shortfall = null;
  /** @type {string | undefined} */
  #browserName = platform.name;
  #lastReport = "";
  #calls;
  #link;
  #settings;
  /** @type {string | null} */
  #laterVersion = null;
  /** @type {string | null} The gateway's public address, while it is connected and takes OAuth sign-ins. */
  oauthUrl = null;
  /** @readonly */
  tasks = new Tasks((message) => this.#link.send(message));

  /** @param {PairingSettings} settings */
  constructor(settings) {
    const id = (this.#id = settings.id);
    this.#settings = settings;
    /** @readonly */
    this.keys = new Keys(id, this.tasks, () => this.#keysChanged());
    this.#calls = new Calls(() => this.#grant, this.keys, this.tasks);
    this.#link = new Link(id, {
      login: () => ({
        client: {
          name: "bbridge",
          version: chrome.runtime.getManifest().version,
          browser: this.#browserName,
        },
        // A login must be small. The whole state follows the welcome.
        state: { ...this.#state(), navBlocked: [], logins: undefined },
      }),
      up: (welcome) => this.#connected(welcome),
      down: () => this.#disconnected(),
      message: (message) => this.#receive(message),
    });
    this.#grant = makeGrant(id, this.#offer, this.#limits);
  }

  get id() {
    return this.#id;
  }

  /** For all of its agents. */
  get grant() {
    return this.#grant;
  }

  /** @returns {LinkView} */
  get view() {
    const { id, gateway, browserId, ceiling, isOn } = this.#settings;
    const link = isOn || !gateway ? this.#link.state : "off";
    const isUp = link === "connected";
    return {
      id,
      name: nameOf(this.#settings),
      link,
      retryAt: this.#link.retryAt,
      gateway,
      browserId,
      ceiling,
      offeredTier: isUp ? (this.#offer?.permission ?? null) : null,
      laterVersion: isUp ? this.#laterVersion : null,
    };
  }

  /**
   * Takes up where the background left off.
   * @param {BrowserLimits} limits
   */
  async resume(limits) {
    const { token, ceiling } = this.#settings;
    this.#limits = { ...limits, ceiling };
    const { [this.#holderKey]: holder } = await chrome.storage.session.get(this.#holderKey);
    if (holder !== token) this.#changeHolder(token);
    await this.#regrant();
    await this.keys.load(this.#keysHolder);
    if (await platform.withholdsName?.()) this.#browserName = undefined;
    await this.#link.resume(this.#address);
  }

  /**
   * @param {PairingSettings} settings
   * @param {BrowserLimits} limits
   */
  apply(settings, limits) {
    const before = this.#settings;
    this.#settings = settings;
    this.#limits = { ...limits, ceiling: settings.ceiling };
    this.#regrant();
    if (isSameAddress(before, settings) && before.isOn === settings.isOn) return;
    this.#withdrawQuestions("They switched this gateway off, or changed its pairing.");
    if (settings.token !== before.token) this.#changeHolder(settings.token);
    this.keys.keepFor(this.#keysHolder);
    forgetBlocked(this.#id);
    if (!isSameAddress(before, settings)) this.#link.forgetProof();
    this.reconnect();
  }

  /** Leaves nothing of it behind. Its tabs stay open, and are the person's. */
  remove() {
    this.apply({ ...this.#settings, ...NO_ADDRESS }, this.#limits);
  }

  reconnect() {
    this.#link.reconnect(this.#address);
  }

  pause() {
    this.#withdrawQuestions("They paused all agents.");
    this.#calls.abortAll(pausedFailure());
  }

  get #address() {
    const { gateway, token, browserId } = this.#settings.isOn ? this.#settings : NO_ADDRESS;
    return { gateway, token: token.trim(), browserId };
  }

  get #holderKey() {
    return `holder:${this.#id}`;
  }

  get #keysHolder() {
    const { browserId, token } = this.#settings;
    return `${browserId} ${splitToken(token)?.gatewayToken}`; // Keys outlast a change of relay.
  }

  #keysChanged() {
    const stands = (/** @type {string} */ id) => this.keys.stands(id);
    this.#calls.stopEndedKeys();
    withdrawRequests(
      ({ view, key }) => view.pairing === this.#id && key !== undefined && !stands(key.id),
      "Your key has ended.",
    );
    if (forgetEndedKeys(this.#grant, stands)) updateGuard();
    stateChanged();
  }

  /** @param {string} reason */
  #withdrawQuestions(reason) {
    withdrawRequests(({ view }) => view.pairing === this.#id, reason);
    forgetApprovals(this.#id);
    forgetLoginAnswers(this.#id);
  }

  /** @param {string} token Tabs belong to a token: another inherits none. */
  #changeHolder(token) {
    releaseAllOf(this.#id);
    chrome.storage.session.set({ [this.#holderKey]: token });
  }

  async #regrant() {
    const grant = (this.#grant = makeGrant(this.#id, this.#offer, this.#limits));
    regrant(grant);
    const [shortfall] = await Promise.all([platform.patternShortfall(grant), updateGuard()]);
    if (grant === this.#grant) this.#shortfall = shortfall;
    stateChanged();
  }

  /** @param {any} welcome */
  #connected(welcome) {
    this.#lastReport = "";
    this.tasks.linkUp();
    this.oauthUrl = typeof welcome.oauth === "string" ? welcome.oauth : null;
    this.#offer = readOffer(welcome.policy ?? {});
    // The notice leads to the pairing's address, and a relay's page is not the gateway's.
    const offered = splitToken(this.#settings.token)?.relayToken ? null : welcome.gatewayVersion;
    this.#laterVersion = laterVersion(offered, chrome.runtime.getManifest().version);
    this.#regrant();
  }

  #disconnected() {
    this.#calls.linkLost();
    this.tasks.linkLost();
    this.oauthUrl = null;
    this.#offer = null;
    this.#regrant();
    for (const [tabId, { dialogs }] of tabStates) {
      // An open dialog can be answered only by the debugger that saw it open.
      if (grantOn(tabId)?.pairing === this.#id && !dialogs.open) platform.detach(tabId).catch(ignore);
    }
  }

  /** @param {any} message */
  async #receive(message) {
    if (message.type === "cancel") this.#calls.cancel(message.id);
    if (message.type === "taskResult") this.tasks.receive(message);
    if (message.type !== "request") return;
    const { socket } = this.#link;
    /** @type {Parameters<Calls["serve"]>[1]} A request's id means nothing on a later link. */
    const send = async (reply, signal) => this.#link.socket !== socket || this.#link.transfer(reply, signal);
    if (String(message.method).startsWith("keys."))
      await send(await this.keys.serve(message), new AbortController().signal);
    else await this.#calls.serve(message, send);
  }

  #state() {
    const shortfall = guardShortfall() ?? this.#shortfall;
    return {
      paused: isPaused(),
      ceiling: this.#limits.ceiling,
      ownTabsOnly: this.#limits.ownTabsOnly,
      hostAccess: hasHostAccess(),
      urlGuard: restrictsUrls(this.#grant) ? (shortfall ? "after-load" : "before-request") : "off",
      urlGuardNote: shortfall ?? undefined,
      navBlocked: blockedFor(this.#id),
      keys: this.keys.standing.map(({ id }) => id),
      logins: listedLogins(this.#grant, this.keys.standing),
    };
  }

  /** Tells the gateway what has changed. */
  report() {
    const state = this.#state();
    const report = JSON.stringify(state);
    if (report !== this.#lastReport) this.#link.send({ type: "event", event: "state", state });
    this.#lastReport = report;
  }
}
