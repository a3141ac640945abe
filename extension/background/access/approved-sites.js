/** The sites that the person has let one agent use "this time". They outlast the background, not the browser. */

import { closestRule, isUnder } from "../../shared/sites.js";
import { storeAccess } from "../base/decisions.js";
import { stateChanged } from "../base/state-changes.js";
import { askerOf } from "./grant.js";

/** @import { Grant } from "./grant.js" */

/** @typedef {import("../../shared/view.js").ApprovedSite & {asker: string}} ApprovedSite */

/** @type {ApprovedSite[]} */
let approved = [];

/** @param {ApprovedSite[]} sites */
function store(sites) {
  approved = sites.filter(({ until }) => until > Date.now());
  storeAccess("approvedSites", approved);
  stateChanged();
}

export async function loadApprovedSites() {
  const { approvedSites = [] } = await chrome.storage.session.get("approvedSites");
  approved = /** @type {ApprovedSite[]} */ (approvedSites);
}

/**
 * @param {Omit<ApprovedSite, "id" | "until">} approval
 * @param {number} ms
 */
export function approveSite({ asker, pairing, agent, isKey, site }, ms) {
  const others = approved.filter((each) => each.asker !== asker || each.site !== site);
  store([...others, { id: crypto.randomUUID(), asker, pairing, agent, isKey, site, until: Date.now() + ms }]);
}

export function standingApprovals() {
  return approved.filter(({ until }) => until > Date.now());
}

/** @param {(approval: ApprovedSite) => boolean} isMeant */
export function endApprovals(isMeant) {
  if (approved.some(isMeant)) store(approved.filter((each) => !isMeant(each)));
}

/** @param {import("../../shared/settings.js").Settings} settings A later restriction ends an approval for good. */
export function endOverruledApprovals({ blockedSites, siteRules }) {
  endApprovals(({ site }) => {
    const rule = closestRule(siteRules, `https://${site}/`);
    return (
      blockedSites.some((each) => isUnder(site, each)) || (rule !== undefined && siteRules[rule] !== "allow")
    );
  });
}

/** @param {string} pairing */
export function forgetApprovedSites(pairing) {
  endApprovals((each) => each.pairing === pairing);
}

/** @param {Grant} grant */
export function sitesApprovedFor(grant) {
  const asker = askerOf(grant);
  return approved.filter((each) => each.asker === asker && each.until > Date.now()).map(({ site }) => site);
}
