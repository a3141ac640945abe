/** The pairings and keys that a login can be opened to: their checkboxes in the form, and their names in its row. */

import { keySubject, pairingSubject } from "../shared/logins.js";
import { byId, make, setChildren } from "./dom.js";
import { say } from "./words.js";

/** @import { View } from "../shared/view.js" */

/** @typedef {{subject: string, label: string, pairing?: string}} Agents A key has the subject of its `pairing`. */

/** @type {Agents[]} */
let agents = [];
/** @type {Map<string, boolean>} The ticks that the person has set, or that the login being changed has. */
let ticks = new Map();
let isNew = true;

/** @param {View} view */
export function noteAgents({ pairings }) {
  agents = pairings
    .filter(({ gateway }) => gateway)
    .flatMap((pairing) => [
      { subject: pairingSubject(pairing), label: say("loginAllAgents", pairing.name) },
      ...pairing.keys.map((key) => ({
        subject: keySubject(key),
        label: say("approveWithKey", key.name),
        pairing: pairingSubject(pairing),
      })),
    ]);
  showChoices();
}

/** @param {string[]} [openTo] A login's. A new one starts open to every pairing. */
export function resetAgents(openTo) {
  isNew = !openTo;
  ticks = new Map(openTo?.map((subject) => [subject, true]));
  showChoices();
}

export function chosenAgents() {
  return agents
    .filter(({ subject, pairing }) => ticks.get(subject) ?? (isNew && !pairing))
    .map(({ subject }) => subject);
}

/** @param {string[]} openTo */
export function agentNames(openTo) {
  return agents.filter(({ subject }) => openTo.includes(subject)).map(({ label }) => label);
}

function showChoices() {
  const chosen = chosenAgents();
  const choices = agents.map(({ subject, label, pairing }) => {
    // A pairing's agents include its keys.
    const disabled = pairing !== undefined && chosen.includes(pairing);
    const box = make("input", {
      id: `login-agent-${subject.replace(/\W+/g, "-")}`,
      type: "checkbox",
      defaultChecked: disabled || chosen.includes(subject),
      disabled,
      onchange: () => {
        ticks.set(subject, box.checked);
        showChoices();
      },
    });
    return make("label", { className: pairing ? "choice nested" : "choice" }, box, make("bdi", {}, label));
  });
  setChildren("login-agents", choices);
  byId("login-no-agents").hidden = choices.length > 0;
}
