/** The window in which the person allows or refuses an OAuth client, and chooses what its key may do. */

import { CONSENT_PORT } from "../shared/keys.js";
import { TIERS } from "../shared/protocol.js";
import { CONSENT_SEEN_AFTER_MS } from "../shared/timings.js";
import { readGrantedSites } from "../shared/typed-sites.js";
import { InputError } from "../shared/typed.js";
import { byId, field, make, setChildren, setText } from "./dom.js";
import { fitWindow } from "./fit-window.js";
import { durationChoices } from "./key-durations.js";
import { describeSite, showCoverage, siteLabel } from "./site-names.js";
import { complain, readField, say, translatePage } from "./words.js";

/** @import { Consent, SignIn } from "../shared/keys.js" */
/** @import { Tier } from "../shared/protocol.js" */

const port = chrome.runtime.connect({ name: CONSENT_PORT });
/** @type {Tier} */
let tier = TIERS[0];
let hasChosenSites = false;
let isAnswering = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let arming;

/** A page can bring this window up just as the person clicks, so Allow wakes only once it can have been seen. */
function arm() {
  clearTimeout(arming);
  field("allow").disabled = true;
  arming = setTimeout(() => (field("allow").disabled = false), CONSENT_SEEN_AFTER_MS);
}

/** @param {Tier} chosen One that can open pages starts with no site. */
function chooseTier(chosen) {
  tier = chosen;
  const onlyReads = tier === TIERS[0];
  setText("any-site-label", say(onlyReads ? "consentSharedTabs" : "consentAnySite"));
  if (!hasChosenSites) field(onlyReads ? "any-site" : "some-sites").checked = true;
}

/** @param {Tier} each */
function tierChoice(each) {
  const input = make("input", { id: `tier-${each}`, type: "radio", name: "tier", checked: each === tier });
  input.addEventListener("change", () => chooseTier(each));
  const help = make("span", { className: "muted" }, say(`consent_${each}`));
  return make("label", { className: "choice" }, input, make("span", {}, `${say(`tier_${each}`)} `, help));
}

/** @param {SignIn} signIn */
function fillIn({ client, host, isLocal, gateway, tier: most, name }) {
  setText("client", client || say("consentNoName"));
  setText("host", siteLabel(host));
  setText("gateway", gateway);
  setText("caution", say(isLocal ? "consentCautionLocal" : "consentCaution"));
  setChildren("tiers", TIERS.slice(0, TIERS.indexOf(most) + 1).map(tierChoice));
  setChildren("duration", durationChoices());
  field("name").value = name;
  chooseTier(tier);
  arm();
}

/** @param {SignIn | null} signIn */
function show(signIn) {
  if (signIn && byId("consent").hidden) fillIn(signIn);
  byId("consent").hidden = !signIn;
  byId("gone").hidden = Boolean(signIn);
  complain("name", signIn?.isNameTaken ? say("consentNameTaken") : "");
  setText("problem", signIn?.problem ? say("consentProblem", signIn.problem) : "");
  isAnswering = false;
  void fitWindow();
}

/** @param {string} typed */
function readChosenSites(typed) {
  if (field("any-site").checked) return [];
  const sites = readGrantedSites(typed);
  if (!sites.length) throw new InputError("consentNeedsSite");
  return sites;
}

/** @param {string} typed */
function readName(typed) {
  if (!typed.trim()) throw new InputError("consentNeedsName");
  return typed.trim().replace(/\s+/g, " ");
}

/** @param {Consent} consent */
function send(consent) {
  if (!isAnswering) port.postMessage(consent);
  isAnswering = true;
}

translatePage();
port.onMessage.addListener(show);
port.onDisconnect.addListener(() => show(null));
addEventListener("resize", fitWindow);
for (const id of ["any-site", "some-sites"])
  byId(id).addEventListener("change", () => (hasChosenSites = true));
byId("sites").addEventListener("input", () => (hasChosenSites = field("some-sites").checked = true));
byId("consent").addEventListener("input", () => {
  setText("problem", "");
  showCoverage("coverage", () => readChosenSites(field("sites").value).map(describeSite));
  void fitWindow();
});
byId("deny").addEventListener("click", () => send({ terms: null }));
byId("consent").addEventListener("submit", (event) => {
  event.preventDefault();
  const [sites, name] = [readField("sites", readChosenSites), readField("name", readName)];
  if (sites && name) send({ terms: { name, tier, sites, seconds: Number(field("duration").value) } });
  else field(sites ? "name" : "sites").focus();
});
