/** A link's state with its reason and its fix, as the popup and the options page both show it. */

import { DEFAULT_PORT } from "../shared/protocol.js";
import { FIRST_PAIRING, shortAddress } from "../shared/settings.js";
import { send } from "./background.js";
import { changePairing } from "./decisions.js";
import { diagnose } from "./diagnosis.js";
import { byId, make, setChildren, setText } from "./dom.js";
import { say } from "./words.js";

/** @import { PairingView } from "../shared/view.js" */

/** @type {PairingView} */
export const UNPAIRED = {
  ...FIRST_PAIRING,
  id: "",
  link: "unpaired",
  retryAt: null,
  offeredTier: null,
  tier: null,
  foreignTabs: false,
  keys: [],
  laterVersion: null,
  closedTabs: {},
};

let countdown = 0;

/**
 * @param {PairingView} pairing
 * @param {boolean} paused
 */
export function showStatus(pairing, paused) {
  const { link, gateway, browserId, retryAt } = pairing;
  const { help, remedies } = explain(pairing);
  showLight(link, paused);
  setText("status-title", say(link === "connected" && paused ? "paused" : `link_${link}`));
  setText("status-gateway", gateway && say("gatewayAs", shortAddress(gateway), browserId));
  setText("status-help", [help, paused && say("pausedHelp")].filter(Boolean).join(" "));
  setChildren("remedies", remedies);
  showCountdown(link === "connected" ? null : retryAt);
}

/**
 * @param {PairingView["link"]} link
 * @param {boolean} paused
 */
export function showLight(link, paused) {
  const light = lightFor(link, paused);
  const { dataset } = byId("status");
  // Setting the same address would load the picture again.
  if (dataset.light !== light) byId("logo").setAttribute("src", `../icons/${light}-128.png`);
  Object.assign(dataset, { link, light });
}

/**
 * @param {PairingView["link"]} link
 * @param {boolean} paused
 */
export function lightFor(link, paused) {
  return paused ? "paused" : link === "connected" ? "on" : "off";
}

/**
 * Why a link is down, and the buttons and notices that help.
 * @param {PairingView} pairing
 */
export function explain(pairing) {
  const { id, gateway, laterVersion } = pairing;
  const { causes, mend } = diagnose(pairing, () => send({ command: "refresh" })) ?? {};
  /** @type {HTMLElement[]} */
  const remedies = [];
  if (mend) {
    const onclick = () => changePairing(say("saved"), id, mend.change);
    const button = { id: `mend-${id}`, className: "mend primary", name: gateway, onclick };
    remedies.push(make("button", { ...button, type: "button" }, say(mend.label)));
  }
  if (laterVersion) {
    const setUpPage = make("a", { href: gateway.replace(/^ws/, "http"), target: "_blank" }, say("getNewer"));
    remedies.push(
      make("p", { className: "newer notice" }, say("newerExtension", laterVersion), " ", setUpPage),
    );
  }
  return { help: (causes?.map((name) => say(name)) ?? likelyCauses(pairing)).join(" "), remedies };
}

/** @param {PairingView} pairing */
function likelyCauses({ link, gateway }) {
  const sentences = [say(`link_${link}_help`)];
  if (link === "unreachable") {
    const { protocol, port } = new URL(gateway);
    if (protocol === "wss:") sentences.push(say("helpCertificate"));
    else if (!port) sentences.push(say("helpNoPort", DEFAULT_PORT));
  }
  return sentences;
}

/** @param {number | null} retryAt */
export function showCountdown(retryAt) {
  clearTimeout(countdown);
  const seconds = retryAt ? Math.ceil((retryAt - Date.now()) / 1000) : 0;
  setText("status-retry", seconds > 0 ? say("retryIn", seconds) : "");
  if (seconds > 0) countdown = setTimeout(showCountdown, 1000, retryAt);
}
