/** The options page's limits for every gateway, which apply as soon as they are changed. */

import { onSettingsChanged, updateSettings } from "../shared/settings.js";
import { SAVED_NOTE_MS } from "../shared/timings.js";
import { readSites, sortSites, writeSite } from "../shared/typed-sites.js";
import { byId, field, setText } from "./dom.js";
import { readField, say } from "./words.js";

/** @import { Settings } from "../shared/settings.js" */

let noteTimer = 0;
/** @type {string[]} The blocked sites that the box was last filled with. */
let listed = [];

/** @param {Settings} saved */
export async function startLimits(saved) {
  const sites = field("blocked-sites");
  field("own-tabs-only").onchange = () =>
    save((old) => ({
      ...old,
      pairings: old.pairings.map((each) => ({ ...each, ownTabsOnly: field("own-tabs-only").checked })),
    }));
  // A closing tab gets no change event, so the background finishes the draft.
  sites.oninput = () => chrome.storage.local.set({ sitesDraft: sites.value, isDraftBlocked: false });
  sites.onchange = byId("save-sites").onclick = saveSites;
  showLimits(saved);
  onSettingsChanged(showLimits);

  const { sitesDraft } = await chrome.storage.local.get("sitesDraft");
  if (typeof sitesDraft !== "string") return;
  const drafted = sortSites(sitesDraft).sites;
  sites.value = [...listed.filter((site) => !drafted.includes(site)).map(writeSite), sitesDraft].join("\n");
  readField("blocked-sites", readSites);
}

async function saveSites() {
  const typed = readField("blocked-sites", readSites);
  if (!typed) return;
  const before = listed;
  listed = typed;
  // Shows how each entry was understood.
  field("blocked-sites").value = typed.map(writeSite).join("\n");
  await chrome.storage.local.remove("sitesDraft");
  // A site that was blocked elsewhere while this list was being edited stays so.
  await save((old) => ({
    ...old,
    blockedSites: [...new Set([...typed, ...old.blockedSites.filter((site) => !before.includes(site))])],
  }));
}

/** @param {Settings} settings */
function showLimits({ pairings: [{ ownTabsOnly }], blockedSites }) {
  field("own-tabs-only").checked = ownTabsOnly;
  const sites = field("blocked-sites");
  const isEdited = sites.value !== listed.map(writeSite).join("\n");
  if (isEdited) return;
  listed = blockedSites;
  sites.value = listed.map(writeSite).join("\n");
}

/** @param {(settings: Settings) => Settings} change */
async function save(change) {
  await updateSettings(change);
  setText("limits-saved", say("saved"));
  clearTimeout(noteTimer);
  noteTimer = setTimeout(setText, SAVED_NOTE_MS, "limits-saved", "");
}
