/** The options page's form for the chosen pairing. */

import { TIERS } from "../shared/protocol.js";
import { isSameAddress, isSameSlot, nameOf } from "../shared/settings.js";
import {
  browserIdIn,
  InputError,
  readBrowserId,
  readGateway,
  readName,
  readToken,
  splitPairing,
  tokenReadings,
} from "../shared/typed.js";
import { send } from "./background.js";
import { changePairing } from "./decisions.js";
import { byId, field, setText, show } from "./dom.js";
import {
  changeChosen,
  choose,
  chooseNewPairing,
  chosenPairing,
  removeChosen,
  savedPairings,
} from "./options-pairings.js";
import { complain, readField, say } from "./words.js";

/** @import { Address, PairingSettings } from "../shared/settings.js" */
/** @import { View } from "../shared/view.js" */

const PARTS = ["gateway", "token", "browser-id"];

/** @type {PairingSettings | undefined} What the form was last filled from. */
let shown;
/** @type {Map<string, Address>} What was typed for a pairing before another was chosen. */
const drafts = new Map();
/** @type {{id: string, tried: string, token: string} | null} The token as typed, to try if need be. */
let otherReading = null;
/** @type {Set<number>} The refusals seen so far, each known by the time of its retry. */
const refusals = new Set();
/** @type {string[]} The ids of the pairings whose tokens are known to work. */
let connected = [];

export function startPairingForm() {
  if (!chosenPairing().gateway && document.activeElement === document.body) field("pairing").focus();
  byId("pairing-form").onsubmit = (event) => {
    event.preventDefault();
    void submit();
  };
  for (const id of ["pairing", "pairing-name", ...PARTS]) field(id).onpaste = takePaste;
  for (const id of PARTS) field(id).addEventListener("input", showWarnings);
  field("pairing-name").oninput = () => changeChosen("", { name: readName(field("pairing-name").value) });
  for (const ceiling of TIERS) field(`ceiling-${ceiling}`).onchange = () => changeLimit({ ceiling });
  for (const unlistedSites of /** @type {const} */ (["allow", "ask"]))
    field(`unlisted-${unlistedSites}`).onchange = () => changeLimit({ unlistedSites });
  field("own-tabs-only").onchange = () => changeLimit({ ownTabsOnly: field("own-tabs-only").checked });
  field("is-on").onchange = () => changeChosen("", { isOn: field("is-on").checked });
  byId("unpair").onclick = () => removeChosen().then(() => field("pairing").focus());
  byId("save-as-new").onclick = () => {
    const typed = typedAddress();
    fill(chosenPairing());
    chooseNewPairing();
    fill(typed);
    byId("save").focus();
    void submit();
  };
  byId("show-token").onclick = () => {
    const reveal = field("token").type === "password";
    field("token").type = reveal ? "text" : "password";
    setText("show-token", say(reveal ? "hideToken" : "showToken"));
  };
}

/** @param {PairingSettings} pairing */
function describeLimits({ ceiling, ownTabsOnly, unlistedSites }) {
  const tabs = ownTabsOnly ? "ownTabsOnly" : "otherTabsToo";
  const sites = unlistedSites === "ask" ? "unlistedAsk" : "unlistedAllowed";
  return [`tier_${ceiling}`, tabs, sites].map((name) => say(name)).join(" · ");
}

/** @param {Partial<PairingSettings>} change */
function changeLimit(change) {
  const changed = { ...chosenPairing(), ...change };
  return changeChosen(say("ruleSaved", nameOf(changed), describeLimits(changed)), change);
}

/** Follows the settings and the choice of pairing, and leaves alone what is being typed. */
export function showChosenPairing() {
  const chosen = chosenPairing();
  const isAnother = shown !== undefined && shown.id !== chosen.id;
  if (shown && isAnother) drafts.set(shown.id, typedAddress());
  if (isAnother) fill(drafts.get(chosen.id) ?? chosen);
  else if (shown ? !isSameAddress(shown, chosen) : PARTS.every((id) => !field(id).value)) fill(chosen);
  shown = { ...chosen };
  if (isAnother || document.activeElement !== field("pairing-name"))
    field("pairing-name").value = chosen.name;
  field(`ceiling-${chosen.ceiling}`).checked = true;
  field(`unlisted-${chosen.unlistedSites}`).checked = true;
  field("own-tabs-only").checked = chosen.ownTabsOnly;
  setText("starts-with", chosen.gateway ? "" : say("startsWith", describeLimits(chosen)));
  field("is-on").checked = chosen.isOn;
  show("switch", chosen.gateway);
  showWarnings();
}

/**
 * Notes which tokens work. One that seemed to end in punctuation, and is refused, may really do so.
 * @param {View} view
 */
export function followLinks({ pairings }) {
  connected = pairings.filter(({ link }) => link === "connected").map(({ id }) => id);
  for (const { id, link, retryAt } of pairings) {
    if (link === "connected" && otherReading?.id === id) otherReading = null;
    if (link !== "refused" || retryAt === null || refusals.has(retryAt)) continue;
    refusals.add(retryAt);
    if (otherReading?.id !== id) continue;
    const { tried, token } = otherReading;
    otherReading = null;
    if (savedPairings().some((saved) => saved.id === id && saved.token === tried))
      void changePairing("", id, { token });
  }
}

/** @param {ClipboardEvent} event */
function takePaste(event) {
  const address = splitPairing(event.clipboardData?.getData("text") ?? "");
  if (!address) return;
  event.preventDefault();
  if (takeWhole(address)) void submit();
}

/**
 * Fills the form from a pairing string.
 * @param {Address} address
 * @returns {boolean} Whether it can be saved with no warning for the person to read first.
 */
function takeWhole(address) {
  chooseOwnerOf(address);
  fill(address);
  if (!showWarnings().replaces) return true;
  byId("save-as-new").focus();
  return false;
}

/**
 * Turns to the pairing that an address belongs to, so that it is renewed with its limits and not copied without.
 * @param {Address} address
 */
function chooseOwnerOf(address) {
  const chosen = chosenPairing();
  const slot = { ...address, gateway: gatewayIn(address.gateway) };
  const owners = savedPairings().filter((each) => each.gateway && isSameSlot(each, slot));
  const own =
    owners.find(({ token }) => token === address.token) ??
    owners.find(({ id }) => !connected.includes(id)) ??
    // One that works is not renewed from the form for a new one: a gateway can have several tokens.
    (chosen.gateway ? owners.at(0) : undefined);
  if (own && own.id !== chosen.id) {
    fill(chosen);
    choose(own.id);
  }
}

async function submit() {
  const whole = ["pairing", ...PARTS].map((id) => splitPairing(field(id).value)).find(Boolean);
  if (whole && !takeWhole(whole)) return;
  if (field("pairing").value.trim()) {
    complain("pairing", say("errorPairing"));
    field("pairing").focus();
    return;
  }

  const gateway = readField("gateway", readGateway);
  const token = readField("token", readToken);
  const browserId = readField("browser-id", readOwnId);
  if (gateway && token && browserId) await store({ gateway, token, browserId });
  PARTS.map(field)
    .find((part) => part.getAttribute("aria-invalid") === "true")
    ?.focus();
}

/** @param {string} typed An MCP URL in the address field names the browser too. */
function readOwnId(typed) {
  const inAddress = browserIdIn(field("gateway").value);
  const id = readBrowserId(typed.trim() || inAddress);
  if (inAddress && inAddress !== id) throw new InputError("errorTwoIds", inAddress);
  return id;
}

/** @param {Address} typed */
async function store(typed) {
  chooseOwnerOf(typed);
  const before = chosenPairing();
  const [token, asTyped] = typed.token === before.token ? [typed.token] : tokenReadings(typed.token);
  const address = { ...typed, token };
  // The two would throw each other off the gateway.
  const twin = savedPairings().find((other) => other.id !== before.id && isSameAddress(other, address));
  if (twin) return complain("gateway", say("errorPairedAlready", nameOf(twin)));
  fill(address);
  otherReading = asTyped ? { id: before.id, tried: token, token: asTyped } : null;
  // A change reconnects by itself. Asking too could dial the old pairing first, and replace another browser.
  if (isSameAddress(before, address) && before.isOn)
    return send({ command: "reconnect", pairing: before.id });
  const done = isSameSlot(before, address) ? "pairingRenewed" : "pairingReplaced";
  await changeChosen(before.gateway && say(done, nameOf(before)), { ...address, isOn: true });
}

function typedAddress() {
  const [gateway, token, browserId] = PARTS.map((id) => field(id).value);
  return { gateway, token, browserId };
}

/** @param {Address} address */
function fill({ gateway, token, browserId }) {
  field("pairing").value = "";
  field("gateway").value = gateway;
  field("token").value = token;
  field("browser-id").value = browserId === "default" ? "" : browserId;
  for (const id of ["pairing", ...PARTS]) complain(id, "");
  showWarnings();
}

/** @param {string} typed Half an address gives "": it needs no warning, and saving it says what is wrong. */
function gatewayIn(typed) {
  try {
    return readGateway(typed);
  } catch {
    return "";
  }
}

function showWarnings() {
  const chosen = chosenPairing();
  const typed = typedAddress();
  const gateway = gatewayIn(typed.gateway);
  const browserId = typed.browserId.trim() || browserIdIn(typed.gateway) || "default";
  const dropsWorkingToken =
    connected.includes(chosen.id) && !tokenReadings(typed.token).includes(chosen.token);
  const replaces =
    gateway !== "" &&
    chosen.gateway !== "" &&
    (dropsWorkingToken || !isSameSlot(chosen, { ...typed, gateway, browserId }));
  show("replacing", replaces);
  show("save-as-new", replaces);
  setText("replacing", say("replacing", nameOf(chosen)));
  return { replaces };
}
