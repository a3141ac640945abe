/** The options page's list of gateways, and which of them the rest of its first card is about. */

import { TIERS } from "../shared/protocol.js";
import { presetLimits } from "../shared/settings-changes.js";
import { nameOf, NO_ADDRESS, newPairing, withPairing } from "../shared/settings.js";
import { changeSettings } from "./decisions.js";
import { byId, field, make, setChildren, show } from "./dom.js";
import { lightFor } from "./status.js";
import { say } from "./words.js";

/** @import { PairingSettings, Settings } from "../shared/settings.js" */
/** @import { View } from "../shared/view.js" */

/** @type {PairingSettings[]} */
let pairings = [];
/** @type {PairingSettings | null} One that is being added, and has no address yet. */
let unsaved = null;
/** @type {Map<string, Partial<PairingSettings>>} What the person has chosen for those with no address yet. */
const choices = new Map();
let chosenId = "";
/** @type {() => void} */
let onChoice = () => {};

export function savedPairings() {
  return pairings;
}

/** @returns {PairingSettings} One with no address has the limits that it would start with. */
export function chosenPairing() {
  const chosen = [...pairings, unsaved].find((pairing) => pairing?.id === chosenId) ?? pairings[0];
  return chosen.gateway ? chosen : { ...chosen, ...presetLimits(chosen), ...choices.get(chosen.id) };
}

/** @param {Settings} settings */
export function notePairings(settings) {
  pairings = settings.pairings;
  for (const { id, gateway } of pairings) if (gateway) choices.delete(id);
  if (pairings.some(({ id }) => id === unsaved?.id)) unsaved = null;
}

/** @param {() => void} listener Called when another pairing is chosen. */
export function startPairingList(listener) {
  onChoice = listener;
  byId("add-pairing").onclick = () => {
    chooseNewPairing();
    field("pairing").focus();
  };
}

export function chooseNewPairing() {
  unsaved ??= { ...newPairing(pairings), ceiling: TIERS[1] };
  choose(unsaved.id);
}

/** @param {string} id */
export function choose(id) {
  chosenId = id;
  onChoice();
}

/**
 * @param {string} done What to tell the person, or "".
 * @param {Partial<PairingSettings>} change To the chosen pairing. A new one is stored once it has an address.
 */
export async function changeChosen(done, change) {
  const chosen = chosenPairing();
  const { id } = chosen;
  if (!chosen.gateway && !change.gateway) {
    choices.set(id, { ...choices.get(id), ...change });
    onChoice();
    if (id === unsaved?.id) return true;
  }
  const whole = !chosen.gateway && change.gateway ? { ...chosen, ...change } : change;
  return changeSettings(chosen.gateway || change.gateway ? done : "", (settings) =>
    settings.pairings.some((each) => each.id === id)
      ? withPairing(settings, id, whole)
      : { ...settings, pairings: [...settings.pairings, { ...chosen, ...change }] },
  );
}

/** The last one only loses its address, and keeps its ceiling for the next. */
export async function removeChosen() {
  const chosen = chosenPairing();
  if (chosen.id === unsaved?.id) {
    unsaved = null;
    return choose("");
  }
  await changeSettings(say("unpaired", nameOf(chosen)), (settings) => {
    const others = settings.pairings.filter(({ id }) => id !== chosen.id);
    const pairings = others.length ? others : [{ ...chosen, ...NO_ADDRESS, name: "", isOn: true }];
    return { ...settings, pairings };
  });
}

/** @param {View} view */
export function showPairingList(view) {
  const entries = [...view.pairings, ...(unsaved ? [{ id: unsaved.id, name: "", link: undefined }] : [])];
  const buttons = entries.map(({ id, name, link = "unpaired" }) => {
    const button = make(
      "button",
      {
        id: `choose-${id}`,
        type: "button",
        title: `${name} · ${say(`link_${link}`)}`,
        ariaPressed: String(id === chosenPairing().id),
        onclick: () => choose(id),
      },
      make(
        "span",
        { className: "status-title" },
        make("span", { className: "clip" }, name || say("newGateway")),
      ),
    );
    button.dataset.light = lightFor(link, false);
    return button;
  });
  setChildren("pairing-list", buttons);
  show("pairing-list", entries.length > 1);
  show("add-pairing", !unsaved && pairings.every(({ gateway }) => gateway));
  byId("unpair").dataset.subject = chosenPairing().id;
  show("unpair", chosenPairing().gateway || entries.length > 1);
}
