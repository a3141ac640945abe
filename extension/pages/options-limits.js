/** The options page's box of blocked sites, which hold for every gateway. */

import { readableHost } from "../shared/punycode.js";
import { loadSettings, onSettingsChanged } from "../shared/settings.js";
import { readSites, sortSites, writeSite } from "../shared/typed-sites.js";
import { changeSettings } from "./decisions.js";
import { byId, field } from "./dom.js";
import { showProblem } from "./notice.js";
import { siteLabel } from "./site-names.js";
import { readField, say } from "./words.js";

/** @import { Settings } from "../shared/settings.js" */

/** @type {string[]} The blocked sites that the box was last filled with. */
let listed = [];
let listedText = "";

/** @param {Settings} saved */
export async function startLimits(saved) {
  const sites = field("blocked-sites");
  // A closing tab gets no change event, so the background finishes the draft.
  sites.oninput = () =>
    chrome.storage.local.set({ sitesDraft: sites.value, isDraftBlocked: false }).catch(showProblem);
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
  // Shows how each entry was understood.
  const text = (field("blocked-sites").value = boxText(typed));
  const [before, kept] = [new Set(listed), new Set(typed)];
  const opened = listed.filter((site) => !kept.has(site)).map(siteLabel);
  const done = opened.length
    ? say("sitesOpened", opened.slice(0, 5).join(", "), opened.length)
    : say("saved");
  // A site that was blocked elsewhere while this list was being edited stays so.
  const isSaved = await changeSettings(done, (old) => ({
    ...old,
    blockedSites: [...new Set([...typed, ...old.blockedSites.filter((site) => !before.has(site))])],
  }));
  if (!isSaved || field("blocked-sites").value !== text) return;
  await chrome.storage.local.remove("sitesDraft");
  fillBox((await loadSettings()).blockedSites);
}

/** @param {string[]} sites */
function fillBox(sites) {
  listed = sites;
  field("blocked-sites").value = listedText = boxText(sites);
}

/** @param {string[]} sites */
function boxText(sites) {
  return sites.map(writeSite).map(readableHost).join("\n");
}

/** @param {Settings} settings */
function showLimits({ blockedSites }) {
  if (field("blocked-sites").value === listedText) fillBox(blockedSites);
}
