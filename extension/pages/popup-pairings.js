/** The popup's list of gateways, for a browser with more than one. */

import { TIERS } from "../shared/protocol.js";
import { send } from "./background.js";
import { changePairing } from "./decisions.js";
import { make, setChildren, setText } from "./dom.js";
import { explain, lightFor, showCountdown, showLight } from "./status.js";
import { say } from "./words.js";

/** @import { PairingView, View } from "../shared/view.js" */

/** @param {View} view */
export function showPairings({ pairings, paused }) {
  const connected = pairings.filter(({ link }) => link === "connected").length;
  showLight(connected ? "connected" : pairings[0].link, paused);
  setText("status-title", paused ? say("paused") : say("someConnected", connected, pairings.length));
  setText("status-gateway", "");
  setText("status-help", paused ? say("pausedHelp") : "");
  setChildren("remedies", []);
  showCountdown(null);
  setChildren(
    "pairings",
    pairings.map((pairing) => pairingRow(pairing, paused)),
  );
}

/**
 * @param {PairingView} pairing
 * @param {boolean} paused
 */
function pairingRow(pairing, paused) {
  const { id, name, link, tier, ceiling } = pairing;
  const { help, remedies } = explain(pairing);
  const lowerTier = tier && tier !== ceiling && say(`tier_${tier}`);
  const state = [say(`link_${link}`), lowerTier].filter(Boolean).join(" · ");
  const title = make(
    "p",
    { className: "status-title", title: name },
    make("span", { className: "clip" }, name),
  );
  const words = make("div", { className: "grow" }, title, make("p", { className: "state muted" }, state));
  const line = make("div", { className: "row" }, words, ceilingChoice(pairing), onOffSwitch(pairing));
  const row = make("li", { id: `pairing-${id}` }, line);
  Object.assign(row.dataset, { link, light: lightFor(link, paused && link === "connected") });
  if (help && link !== "off") row.append(make("p", { className: "muted" }, help));
  if (pairing.foreignTabs) row.append(make("p", { className: "notice" }, say("foreignTabs")));
  if (link === "replaced") {
    const onclick = () => send({ command: "reconnect", pairing: id });
    remedies.push(make("button", { id: `reconnect-${id}`, onclick }, say("reconnect")));
  }
  row.append(...remedies);
  return row;
}

/** @param {PairingView} pairing */
function ceilingChoice({ id, name, ceiling }) {
  const options = TIERS.map((tier) =>
    make("option", { value: tier, defaultSelected: tier === ceiling }, say(`tier_${tier}`)),
  );
  const label = say("ceilingOf", name);
  const choice = make("select", { id: `ceiling-of-${id}`, ariaLabel: label, title: label }, ...options);
  choice.addEventListener("change", () => {
    const chosen = TIERS[choice.selectedIndex];
    void changePairing(say("ruleSaved", name, say(`tier_${chosen}`)), id, { ceiling: chosen });
  });
  return choice;
}

/** @param {PairingView} pairing */
function onOffSwitch({ id, name, link }) {
  const box = make("input", {
    id: `switch-${id}`,
    type: "checkbox",
    role: "switch",
    ariaLabel: say("switchOf", name),
    defaultChecked: link !== "off",
  });
  box.addEventListener("change", () => changePairing("", id, { isOn: box.checked }));
  return box;
}
