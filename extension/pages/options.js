/** The options page: pairing, the person's limits and the browser's permissions. */

import { loadSettings, onSettingsChanged } from "../shared/settings.js";
import { showApprovedSites } from "./approved-sites.js";
import { watchView } from "./background.js";
import { byId, field, holdWhilePressed, setText, show } from "./dom.js";
import { showKeys, startKeys } from "./options-keys.js";
import { startLimits } from "./options-limits.js";
import { showLogins, startLogins } from "./options-logins.js";
import { followLinks, showChosenPairing, startPairingForm } from "./options-pairing.js";
import { chosenPairing, notePairings, showPairingList, startPairingList } from "./options-pairings.js";
import { showRoutines, startRoutines } from "./options-routines.js";
import { showSiteRules, startSiteRules } from "./options-sites.js";
import { showStatus, UNPAIRED } from "./status.js";
import { chooseLanguage, chosenLanguage, say, translatePage } from "./words.js";

/** @type {import("../shared/view.js").View | undefined} */
let latest;
const settings = await loadSettings();

translatePage();
notePairings(settings);
startPairingList(render);
startPairingForm();
startKeys();
startLogins();
startRoutines();
void startLimits(settings);
startSiteRules();
showSiteRules(settings);
render();
onSettingsChanged((changed) => {
  notePairings(changed);
  showSiteRules(changed);
  render();
});
const released = holdWhilePressed();
watchView(async (view) => {
  followLinks(view);
  await released();
  latest = view;
  render();
});

field("language").value = chosenLanguage;
field("language").onchange = () => chooseLanguage(field("language").value);

offerPermission("hosts", { origins: ["<all_urls>"] });
/** @type {string[]} */
const optional = chrome.runtime.getManifest().optional_permissions ?? [];
if (optional.includes("userScripts")) offerPermission("user-scripts", { permissions: ["userScripts"] });

const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === "toggle-pause")?.shortcut;
setText("shortcut", shortcut ? say("shortcut", shortcut) : say("noShortcut"));

// A store keeps its own copy.
show("keep-download", (await chrome.management.getSelf()).installType === "development");

function render() {
  showChosenPairing();
  if (!latest) return;
  show("unsaved", latest.hasUnsaved);
  showApprovedSites(latest);
  showLogins(latest);
  showPairingList(latest);
  const chosen = latest.pairings.find(({ id }) => id === chosenPairing().id) ?? UNPAIRED;
  showStatus(chosen, latest.paused);
  showKeys(chosen, latest.pairings.length > 1);
  showRoutines(chosen, latest.pairings.length > 1);
}

/**
 * @param {string} id
 * @param {chrome.permissions.Permissions} permission
 */
function offerPermission(id, permission) {
  const refresh = async () => {
    const granted = await chrome.permissions.contains(permission);
    show(`allow-${id}`, !granted);
    show(`${id}-allowed`, granted);
  };
  show(id, true);
  // The request must come first in the handler: after an await, Firefox no longer counts the click.
  byId(`allow-${id}`).onclick = () => chrome.permissions.request(permission).then(refresh);
  chrome.permissions.onAdded.addListener(refresh);
  chrome.permissions.onRemoved.addListener(refresh);
  void refresh();
}
