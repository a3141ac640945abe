/** The options page: pairing, the person's limits and the browser's permissions. */

import { loadSettings } from "../shared/settings.js";
import { watchView } from "./background.js";
import { byId, field, setText, show } from "./dom.js";
import { startLimits } from "./options-limits.js";
import { startPairingForm } from "./options-pairing.js";
import { showStatus } from "./status.js";
import { chooseLanguage, chosenLanguage, say, translatePage } from "./words.js";

const settings = await loadSettings();

translatePage();
startPairingForm(settings);
startLimits(settings);
watchView((view) => {
  showStatus(view);
  show("unpair", view.link !== "unpaired");
});

field("language").value = chosenLanguage;
field("language").onchange = () => chooseLanguage(field("language").value);

offerPermission("hosts", { origins: ["<all_urls>"] });
/** @type {string[]} */
const optional = chrome.runtime.getManifest().optional_permissions ?? [];
if (optional.includes("userScripts")) offerPermission("user-scripts", { permissions: ["userScripts"] });

const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === "toggle-pause")?.shortcut;
setText("shortcut", shortcut ? say("shortcut", shortcut) : say("noShortcut"));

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
