/** Keeps the toolbar icon true. */

import { languageFor, loadCatalogue } from "../../shared/language.js";
import { onStoredChange } from "../../shared/stored-changes.js";
import { openRequests } from "../access/open-requests.js";
import { isPaused } from "../access/pause.js";
import { hasUnsavedDecisions } from "../base/decisions.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { recordedTabs } from "../routines/recording.js";

/** @import { PairingView } from "../../shared/view.js" */

let shown = { look: "", title: "", badge: /** @type {string | null} */ (null) };
/** @type {Awaited<ReturnType<typeof loadCatalogue>>} */
let catalogue = {};

/** Keeps the tooltip in the language of the extension's pages. */
export function followLanguage() {
  const load = async () => {
    const { language = "" } = await chrome.storage.local.get("language");
    catalogue = await loadCatalogue(languageFor(String(language)));
    stateChanged();
  };
  onStoredChange("language", load);
  void load();
}

/** @param {PairingView["link"][]} links */
export function showIcon(links) {
  const link = links.includes("connected") ? "connected" : (links.find((each) => each !== "off") ?? "off");
  const look = isPaused() ? "paused" : link === "connected" ? "on" : "off";
  const isRecording = recordedTabs().length > 0;
  const badge = hasUnsavedDecisions() ? "!" : isRecording ? "REC" : openRequests().length ? "?" : "";
  const state = isRecording ? "recording" : isPaused() ? "paused" : `link_${link}`;
  const title = `bbridge: ${catalogue[state]?.message ?? chrome.i18n.getMessage(state)}`;
  const path = { 16: `/icons/${look}-16.png`, 32: `/icons/${look}-32.png` };
  if (shown.title !== title) chrome.action.setTitle({ title });
  if (shown.look !== look) chrome.action.setIcon({ path }).catch(ignore);
  if (shown.badge !== badge) chrome.action.setBadgeText({ text: badge });
  shown = { look, title, badge };
}
