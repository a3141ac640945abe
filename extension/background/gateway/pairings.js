/** All of this browser's pairings, kept in step with the settings. */

import { endOverruledApprovals } from "../access/approved-sites.js";
import { retitleGroups } from "../access/groups.js";
import { holdings, release } from "../access/ownership.js";
import { notePairingNames } from "../access/pairing-names.js";
import { onPause } from "../access/pause.js";
import { onStateChange, stateChanged } from "../base/state-changes.js";
import { notePairingSubjects } from "../logins/access.js";
import { Pairing } from "./pairing.js";

/** @import { Settings } from "../../shared/settings.js" */

export class Pairings {
  /** @type {Pairing[]} In the order of the settings. */
  #all = [];

  constructor() {
    onPause(() => this.#all.forEach((pairing) => pairing.pause()));
    onStateChange(() => this.#all.forEach((pairing) => pairing.report()));
  }

  /** @returns {readonly Pairing[]} */
  get all() {
    return this.#all;
  }

  /**
   * One call must end before the next begins.
   * @param {Settings} settings
   */
  async apply({ pairings, ...limits }) {
    const ids = new Set(pairings.map(({ id }) => id));
    const before = this.#all;
    endOverruledApprovals({ pairings, ...limits });
    for (const pairing of before) if (!ids.has(pairing.id)) pairing.remove();
    // A pairing can also be removed while the background is stopped.
    for (const [tabId, { grant }] of [...holdings]) if (!ids.has(grant.pairing)) release(tabId);
    notePairingSubjects(pairings);
    retitleGroups(() => notePairingNames(pairings));
    this.#all = pairings.map((own) => before.find(({ id }) => id === own.id) ?? new Pairing(own));
    await Promise.all(
      this.#all.map((pairing, at) => {
        const { ownTabsOnly, unlistedSites } = pairings[at];
        const own = { ...limits, ownTabsOnly, unlistedSites };
        return before.includes(pairing) ? pairing.apply(pairings[at], own) : pairing.resume(own);
      }),
    );
    stateChanged();
  }
}
