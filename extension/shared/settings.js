/** What the person has set, kept in this profile only: a token must not sync to other machines. */

import { splitRule, withWww } from "./sites.js";
import { onStoredChange } from "./stored-changes.js";
import { wholeSite } from "./typed-sites.js";

/**
 * @typedef {object} Address
 * @property {string} gateway A ws: or wss: URL, or "" until the extension is paired.
 * @property {string} token
 * @property {string} browserId
 */

/**
 * @typedef {object} PairingChoices
 * @property {string} id
 * @property {string} name "" to go by the gateway's address.
 * @property {boolean} isOn
 * @property {import("./protocol.js").Tier} ceiling The most that agents may do, whatever the gateway allows.
 * @property {boolean} ownTabsOnly Overrules the gateway's --allow-foreign-tabs.
 * @property {"allow" | "ask"} unlistedSites Whether the person is asked before an agent first uses a site with no rule.
 * @typedef {Address & PairingChoices} PairingSettings
 */

/**
 * @typedef {object} Settings
 * @property {PairingSettings[]} pairings Never empty: an unpaired browser has one with no address.
 * @property {string[]} blockedSites Hosts with their subdomains, and networks. Their rule is "never".
 * @property {Record<string, Exclude<SiteRule, "never">>} siteRules The other rules, by the names that sites.js describes.
 */

/** @typedef {"allow" | "read" | "ask" | "never"} SiteRule */

const FORMAT = 3;

/** @type {Omit<Settings, "pairings">} */
const DEFAULTS = { blockedSites: [], siteRules: {} };

/** @type {Address} */
export const NO_ADDRESS = { gateway: "", token: "", browserId: "default" };

/** @type {PairingSettings} */
export const FIRST_PAIRING = {
  id: "default",
  name: "",
  ...NO_ADDRESS,
  ceiling: "full",
  ownTabsOnly: false,
  unlistedSites: "allow",
  isOn: true,
};

export async function loadSettings() {
  return fromStored((await chrome.storage.local.get("settings")).settings);
}

/**
 * Pages and the background all write. The lock keeps one from writing back what another has replaced.
 * @param {(settings: Settings) => Settings} change
 */
export function updateSettings(change) {
  return navigator.locks.request("settings", async () => {
    const before = await loadSettings();
    const after = change(before);
    await chrome.storage.local.set({ settings: { ...after, format: FORMAT } });
    return { before, after };
  });
}

/**
 * @param {Settings} settings
 * @param {string} id
 * @param {Partial<PairingSettings>} change
 * @returns {Settings}
 */
export function withPairing(settings, id, change) {
  return {
    ...settings,
    pairings: settings.pairings.map((each) => (each.id === id ? { ...each, ...change } : each)),
  };
}

/**
 * @param {Settings} settings
 * @param {string} site
 * @param {SiteRule | null} rule Null takes the site off the list.
 * @returns {Settings}
 */
export function withSiteRule(settings, site, rule) {
  const blockedSites = settings.blockedSites.filter((each) => each !== site);
  // An exact rule for the same host would come first, and leave a new restriction without effect.
  const restricts = rule !== null && rule !== "allow";
  const isReplaced = (/** @type {string} */ name) =>
    name === site || (restricts && splitRule(name).isExact && withWww(site).includes(splitRule(name).host));
  const siteRules = Object.fromEntries(
    Object.entries(settings.siteRules).filter(([name]) => !isReplaced(name)),
  );
  if (rule === "never") blockedSites.push(wholeSite(splitRule(site).host));
  else if (rule) siteRules[site] = rule;
  return { ...settings, blockedSites, siteRules };
}

/** @param {(settings: Settings, before: Settings) => void} listener */
export function onSettingsChanged(listener) {
  onStoredChange("settings", ({ newValue, oldValue }) =>
    listener(fromStored(newValue), fromStored(oldValue)),
  );
}

/**
 * The ids of the pairings that a change unpairs, or gives to another gateway. A gateway that has only moved, or has
 * only a new token, is the same one.
 * @param {Settings} before
 * @param {Settings} after
 */
export function endedPairings(before, after) {
  /** @param {PairingSettings} old */
  const stays = (old) =>
    after.pairings.some(
      ({ id, gateway, token }) =>
        id === old.id && gateway && (gateway === old.gateway || token === old.token),
    );
  return before.pairings.filter((old) => old.gateway && !stays(old)).map(({ id }) => id);
}

/**
 * A further pairing. It starts at the first one's limits, so that adding one never lifts a limit unseen.
 * @param {PairingSettings[]} pairings
 * @returns {PairingSettings}
 */
export function newPairing([{ ceiling, ownTabsOnly, unlistedSites }]) {
  return { ...FIRST_PAIRING, id: crypto.randomUUID().slice(0, 8), ceiling, ownTabsOnly, unlistedSites };
}

/** @param {Pick<PairingSettings, "name" | "gateway">} pairing */
export function nameOf({ name, gateway }) {
  return name || shortAddress(gateway);
}

/** @param {string} gateway */
export function shortAddress(gateway) {
  return gateway.replace(/^wss?:\/\/|\/$/g, "");
}

/**
 * Whether two addresses name the same browser at the same gateway, so that the later one renews the earlier.
 * @param {Address} one
 * @param {Address} other
 */
export function isSameSlot(one, other) {
  return one.gateway === other.gateway && one.browserId === other.browserId;
}

/**
 * @param {Address} one
 * @param {Address} other
 */
export function isSameAddress(one, other) {
  return one.gateway === other.gateway && one.token === other.token && one.browserId === other.browserId;
}

/**
 * @param {any} [stored]
 * @returns {Settings}
 */
function fromStored(stored = {}) {
  const limits = complete(DEFAULTS, stored);
  // Releases 1.0 and 1.1 kept the first pairing's fields at the top, and these two once for all pairings.
  const { ownTabsOnly, unlistedSites } = complete(FIRST_PAIRING, stored);
  const defaults = { ...FIRST_PAIRING, ownTabsOnly, unlistedSites };
  /** @type {Record<string, unknown>[]} */
  const pairings = stored.pairings ?? [stored, ...(stored.morePairings ?? [])];
  return {
    ...limits,
    blockedSites: [...new Set(limits.blockedSites.map(wholeSite))],
    pairings: pairings.map((each) => complete(defaults, each)),
  };
}

/**
 * @template {object} T
 * @param {T} defaults
 * @param {Record<string, unknown>} stored
 */
function complete(defaults, stored) {
  const fields = Object.entries(defaults).map(([name, value]) => [name, stored[name] ?? value]);
  return /** @type {T} */ (Object.fromEntries(fields));
}
