/** Downloads that agents set off. They are caught on the way, so they never mix with the person's own. */

import { REQUEST_END_HEARD_WITHIN_MS } from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { BrokenOff } from "./attachments.js";

/** @import { Action } from "../action/action.js" */
/** @import { Download } from "./attachments.js" */
/** @import { LoggedRequest } from "./requests.js" */
/** @import { TabState } from "./state.js" */
/** @import { Mark } from "./timeline.js" */

const SAVED_BY_BROWSER =
  "The file could not be caught, so the browser has put it in the person's own downloads. browser_download catches more when it is given the ref in place of a click.";

/**
 * @typedef {object} Claim
 * @property {Action["grant"]} grant That of the action which set it off. Only that conversation gets the file.
 * @property {boolean} [wasGiven]
 * @property {WeakRef<Action>} [reportedBy]
 *
 * @typedef {Download & Claim} CaughtDownload
 */

/**
 * The tabs in which an agent's action may have set off this tab's download. With none, it is the person's.
 * @param {TabState} state
 */
export function awaitingDownload(state) {
  const { opener } = state;
  const tabs = opener && (isUnusedPopup(state) || followsOpener(state)) ? [state, opener] : [state];
  return tabs.filter(({ recentActor }) => recentActor !== null);
}

/** @param {TabState} state Whether a page has opened it, and it has shown nothing yet. */
export function isUnusedPopup({ opener, navigation }) {
  return opener !== null && !navigation.hasCommitted;
}

/** @param {TabState} state Whether its opener's latest action opened it, and nobody has given input in it since. */
function followsOpener({ tabId, opener, action, presses }) {
  if (action || !opener?.action) return false;
  return (
    opener.popups.since(opener.action).includes(tabId) && !presses.hasPersonsSince(opener.action.armedAt)
  );
}

/**
 * @param {TabState} state
 * @param {Download} download
 */
export function noteDownload(state, download) {
  download.file?.catch(ignore);
  /** @type {CaughtDownload | undefined} A new tab and its opener hold one record between them. */
  let caught;
  for (const { downloads, action } of awaitingDownload(state)) {
    if (!action) continue;
    const last = downloads.since(action).at(-1);
    // The same response is seen by more than one listener; the one that has its bytes counts.
    if (last?.url === download.url) Object.assign(last, download);
    else downloads.add((caught ??= { ...download, grant: action.grant }));
  }
}

/** @param {TabState} state The browser too closes a tab that was opened only for a download. */
export function closeIfOnlyForDownload(state) {
  if (isUnusedPopup(state)) chrome.tabs.remove(state.tabId).catch(ignore);
}

/**
 * Throws unless the browser reports that a download's request has ended without an error.
 * @param {TabState} state
 * @param {LoggedRequest | undefined} request
 */
export async function requireCleanEnd(state, request) {
  await state.until(() => request?.ms !== undefined, REQUEST_END_HEARD_WITHIN_MS);
  if (request?.ms === undefined || request.error) throw new BrokenOff();
}

/**
 * What an action's result says of its download. A batch's closing report does not repeat a step's.
 * @param {Action} action
 * @param {Mark} mark
 */
export function reportDownload(action, mark) {
  const fresh = action.state.downloads
    .since(mark)
    .filter(({ reportedBy }) => !reportedBy || reportedBy.deref() === action);
  for (const download of fresh) download.reportedBy = new WeakRef(action);
  if (fresh.some(({ file, wasGiven }) => !file && !wasGiven)) action.notes.add(SAVED_BY_BROWSER);
  const told = fresh.map(({ name, url, mimeType }) => ({ name, url, mimeType: mimeType || undefined }));
  const download = told.pop();
  return { download, otherDownloads: told.length ? told : undefined };
}
