/** The options page's limits, which apply as soon as they are changed. */

import { loadSettings, onSettingsChanged, saveSettings } from "../shared/settings.js";
import { readSites } from "../shared/typed.js";
import { byId, field, setText } from "./dom.js";
import { readField, say } from "./words.js";

/** @typedef {import("../shared/settings.js").Settings} Settings */

const SAVED_NOTE_MS = 3000;

let saving = Promise.resolve();
let noteTimer = 0;

/** @param {Settings} saved */
export function startLimits(saved) {
  showLimits(saved);
  onSettingsChanged(showLimits);
  byId("ceiling").onchange = ({ target }) => {
    save({ ceiling: /** @type {Settings["ceiling"]} */ (/** @type {HTMLInputElement} */ (target).value) });
  };
  field("own-tabs-only").onchange = () => save({ ownTabsOnly: field("own-tabs-only").checked });
  field("blocked-sites").onchange = byId("save-sites").onclick = () => {
    const blockedSites = readField("blocked-sites", readSites);
    if (blockedSites) save({ blockedSites });
  };
}

/** @param {Settings} settings */
function showLimits({ ceiling, ownTabsOnly, blockedSites }) {
  field(`ceiling-${ceiling}`).checked = true;
  field("own-tabs-only").checked = ownTabsOnly;
  const sites = field("blocked-sites");
  const beingEdited = sites === document.activeElement || sites.getAttribute("aria-invalid") === "true";
  if (!beingEdited) sites.value = blockedSites.join("\n");
}

/**
 * Saves one change at a time, so that a quick second one does not write back what the first replaced.
 * @param {Partial<Settings>} change
 */
function save(change) {
  saving = saving
    .then(async () => {
      await saveSettings({ ...(await loadSettings()), ...change });
      setText("limits-saved", say("saved"));
      clearTimeout(noteTimer);
      noteTimer = setTimeout(setText, SAVED_NOTE_MS, "limits-saved", "");
    })
    .catch(reportError);
}
