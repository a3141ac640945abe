/** The options page's keys, for the chosen pairing: the list, revoking and making one. */

import { LIMITS, TIERS } from "../shared/protocol.js";
import { readGrantedSites } from "../shared/typed-sites.js";
import { InputError, readName } from "../shared/typed.js";
import { perform } from "./background.js";
import { decide } from "./decisions.js";
import { byId, field, make, setChildren, setText, show } from "./dom.js";
import { durationChoices } from "./key-durations.js";
import { showRows } from "./rows.js";
import { describeSite, showCoverage, siteLabel } from "./site-names.js";
import { language, readField, say } from "./words.js";

/** @import { KeyView } from "../shared/keys.js" */
/** @import { Tier } from "../shared/protocol.js" */
/** @import { PairingView } from "../shared/view.js" */

const moment = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/** @type {PairingView | undefined} */
let shown;
/** The name of the key whose text is on show. */
let madeName = "";
let isMaking = false;

export function startKeys() {
  setChildren("key-duration", durationChoices());
  byId("key-form").onsubmit = (event) => {
    event.preventDefault();
    if (shown && !isMaking) void makeKey(shown);
  };
  byId("key-form").oninput = () => {
    setText("key-problem", "");
    showPreview();
  };
  byId("copy-key").onclick = async () => {
    field("new-key").select();
    await navigator.clipboard.writeText(field("new-key").value);
    setText("copy-key", say("copied"));
  };
}

/**
 * @param {PairingView} pairing
 * @param {boolean} hasOthers
 */
export function showKeys(pairing, hasOthers) {
  const { id, name, gateway, link, keys, offeredTier } = pairing;
  const isRevoked = shown?.keys.some(isMade) && !keys.some(isMade);
  if (id !== shown?.id || isRevoked) showMade("", "");
  shown = pairing;
  show("keys", gateway);
  setText("keys-heading", hasOthers ? say("keysOf", name) : say("keys"));
  showRows(
    "key-list",
    keys.map((key) => keyRow(key, pairing)),
    say("noKeys"),
  );
  show("key-form", link === "connected");
  setText("no-new-keys", link === "connected" ? "" : say("keysNeedLink"));
  if (!offeredTier) return;
  const chosen = field("key-tier").value;
  const tiers = TIERS.slice(0, TIERS.indexOf(offeredTier) + 1);
  setChildren(
    "key-tier",
    tiers.map((tier) => make("option", { value: tier }, say(`tier_${tier}`))),
  );
  field("key-tier").value = tiers.find((tier) => tier === chosen) ?? tiers[0];
  showPreview();
}

/** @param {KeyView} key */
function isMade({ name }) {
  return name === madeName;
}

/**
 * @param {Tier} tier
 * @param {PairingView} pairing
 */
function ceilingWarning(tier, { ceiling }) {
  return TIERS.indexOf(tier) > TIERS.indexOf(ceiling) ? say("keyAboveCeiling", say(`tier_${ceiling}`)) : "";
}

function chosenTier() {
  return TIERS.find((each) => each === field("key-tier").value) ?? TIERS[0];
}

function showPreview() {
  showCoverage("key-coverage", () => readKeySites(field("key-sites").value).map(describeSite));
  setText("key-above-ceiling", shown ? ceilingWarning(chosenTier(), shown) : "");
}

/**
 * @param {KeyView} key
 * @param {PairingView} pairing
 * @returns {import("./rows.js").Row}
 */
function keyRow({ name, tier, sites, ends, lastUsed, signIn }, pairing) {
  const limits = [say(`tier_${tier}`), sites.map(siteLabel).join(", ") || say("keyAnySite")];
  const times = [
    say(ends > Date.now() ? "keyEnds" : "keyEnded", moment.format(ends)),
    lastUsed === null ? say("keyUnused") : say("keyLastUsed", moment.format(lastUsed)),
  ];
  const warning = ceilingWarning(tier, pairing);
  const revoke = async () => {
    const stored = await perform({ command: "revokeKey", pairing: pairing.id, name });
    return stored && (() => perform({ command: "restoreKeys", ...stored }));
  };
  return {
    title: name,
    details: [
      signIn && say("keyFromSignIn", siteLabel(signIn)),
      limits.join(" · "),
      times.join(" · "),
      warning && make("p", { className: "error" }, warning),
    ],
    remove: {
      id: `revoke-${pairing.id}-${name}`,
      label: say("revoke"),
      name: say("revokeNamed", name),
      run: () => decide(say("keyRevoked", name), revoke),
    },
  };
}

/** @param {PairingView} pairing */
async function makeKey({ id, keys }) {
  const name = readField("key-name", (typed) => readKeyName(typed, keys));
  const sites = readField("key-sites", readKeySites);
  if (!name || !sites) return field(name ? "key-sites" : "key-name").focus();
  const terms = { name, tier: chosenTier(), sites, seconds: Number(field("key-duration").value) };
  isMaking = true;
  setText("key-problem", "");
  const value = await perform({ command: "makeKey", pairing: id, terms }).catch(({ message }) =>
    setText("key-problem", say("keyProblem", message)),
  );
  isMaking = false;
  if (!value) return;
  field("key-name").value = field("key-sites").value = "";
  showPreview();
  showMade(name, value);
  byId("copy-key").focus();
}

/**
 * @param {string} name
 * @param {string} text
 */
function showMade(name, text) {
  madeName = name;
  field("new-key").value = text;
  show("made-key", text);
  setText("copy-key", say("copy"));
  if (!text || !shown) return;
  const { gateway, browserId } = shown;
  const route = browserId === "default" ? "mcp" : `mcp/${browserId}`;
  setText("new-key-help", say("keyMade", name, gateway.replace(/^ws/, "http") + route));
}

/**
 * @param {string} typed
 * @param {KeyView[]} keys
 */
function readKeyName(typed, keys) {
  const name = readName(typed).replace(/\s+/g, " ");
  if (!name) throw new InputError("errorKeyName");
  if (keys.some((key) => key.name === name)) throw new InputError("errorKeyTaken", name);
  return name;
}

/** @param {string} typed */
function readKeySites(typed) {
  const sites = readGrantedSites(typed);
  if (sites.length > LIMITS.KEY_SITES) throw new InputError("errorKeySites", String(LIMITS.KEY_SITES));
  return sites;
}
