/** Keeps the toolbar icon true. */

import { languageFor, loadCatalogue } from "../../shared/language.js";
import { openRequests } from "../access/open-requests.js";
import { isPaused } from "../access/pause.js";
import { hasUnsavedDecisions } from "../base/decisions.js";
import { ignore } from "../base/errors.js";
import { stateChanged } from "../base/state-changes.js";
import { recordedTabs } from "../routines/recording.js";

/** @import { PairingView } from "../../shared/view.js" */

let shownIcon = "";
/** @type {Awaited<ReturnType<typeof loadCatalogue>>} */
let catalogue = {};

/** Keeps the tooltip in the language of the extension's pages. */
export function followLanguage() {
  const load = async () => {
    const { language = "" } = await chrome.storage.local.get("language");
    catalogue = await loadCatalogue(languageFor(String(language)));
    stateChanged();
  };
  chrome.storage.local.onChanged.addListener(({ language }) => language && load());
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
  if (shownIcon === look + title + badge) return;
  shownIcon = look + title + badge;
  chrome.action.setTitle({ title });
  chrome.action.setIcon({ path: { 16: `/icons/${look}-16.png`, 32: `/icons/${look}-32.png` } }).catch(ignore);
  chrome.action.setBadgeText({ text: badge });
}
