/** The pairings that `bbridge extension --gateway` writes into pairing.json. */

import { isSameAddress, isSameSlot, NO_ADDRESS, newPairing, updateSettings } from "../../shared/settings.js";
import { browserIdIn, InputError, readGateway } from "../../shared/typed.js";

/** @import { Address, PairingSettings } from "../../shared/settings.js" */

/** Each applies once, and again when a new build changes it, so none undoes what the person has done since. */
export async function applyBuiltInPairings() {
  const [builtIn, { appliedPairing = "[]" }] = await Promise.all([
    readFile(),
    chrome.storage.local.get("appliedPairing"),
  ]);
  /** @type {Address[]} Release 1.0 stored one, not a list. */
  const applied = [JSON.parse(String(appliedPairing))].flat();
  const changed = builtIn.filter(
    (one) => !applied.some((old) => JSON.stringify(old) === JSON.stringify(one)),
  );
  if (!changed.length) return;
  const outdated = applied.filter((old) => !builtIn.some((one) => isSameSlot(old, one)));
  await updateSettings((settings) => {
    const pairings = [...settings.pairings];
    const unchanged = builtIn.filter((one) => !changed.includes(one));
    const taken = pairings.filter((each) => unchanged.some((one) => isSameAddress(each, one)));
    for (const address of changed) {
      const place = placeFor(
        address,
        pairings.filter((each) => !taken.includes(each)),
        outdated,
      );
      const pairing = { ...(place ?? newPairing(pairings)), ...address };
      pairings[place ? pairings.indexOf(place) : pairings.length] = pairing;
      taken.push(pairing);
    }
    return { ...settings, pairings };
  });
  await chrome.storage.local.set({ appliedPairing: JSON.stringify(builtIn) });
}

/**
 * The pairing that a built-in address renews, if any: one that the person made for another gateway stays.
 * @param {Address} address
 * @param {PairingSettings[]} pairings
 * @param {Address[]} outdated In the last build, but not in this one.
 */
function placeFor(address, pairings, outdated) {
  return (
    pairings.find((each) => isSameAddress(each, address)) ??
    pairings.find((each) => isSameSlot(each, address)) ??
    pairings.find((each) => !each.gateway || outdated.some((old) => isSameSlot(each, old)))
  );
}

/** @returns {Promise<(Address & {name?: string})[]>} */
async function readFile() {
  try {
    const first = await (await fetch(chrome.runtime.getURL("pairing.json"))).json();
    return [first, ...(first.more ?? [])]
      .filter(({ gateway, token }) => gateway && token)
      .map(({ gateway, token, browserId, name }) => ({
        gateway: readGateway(gateway),
        token,
        browserId: browserId || browserIdIn(gateway) || NO_ADDRESS.browserId,
        ...(name ? { name } : {}),
      }));
  } catch (error) {
    const cause = error instanceof InputError ? "a gateway in it is not an address" : "it cannot be read";
    console.warn(`Ignoring pairing.json, because ${cause}. Pair on the options page instead.`);
    return [];
  }
}
