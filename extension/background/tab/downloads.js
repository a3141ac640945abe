/** Downloads that agents set off. They are caught on the way, so they never mix with the person's own. */

import { REQUEST_END_HEARD_WITHIN_MS } from "../../shared/timings.js";
import { ignore } from "../base/errors.js";
import { withoutFragment } from "../base/http.js";

/** @import { Action } from "../action/action.js" */
/** @import { Download } from "./attachments.js" */
/** @import { TabState } from "./state.js" */
/** @import { Mark } from "./timeline.js" */

/**
 * @typedef {object} Claim
 * @property {Action["grant"]} grant That of the action which set it off. Only that conversation gets the file.
 * @property {boolean} [wasGiven]
 * @property {WeakRef<Action>} [reportedBy]
 *
 * @typedef {Download & Claim} CaughtDownload
 */

const MOST_ENDINGS = 20;

/** @type {WeakMap<TabState, Map<string, string>>} The error, or "", that each address's latest request ended with. */
const endings = new WeakMap();

/**
 * The tabs in which an agent's action may have set off this tab's download. With none, it is the person's.
 * @param {TabState} state
 */
export function awaitingDownload(state) {
  const opener = state.navigation.hasCommitted ? null : state.opener;
  return (opener ? [state, opener] : [state]).filter(({ recentActor }) => recentActor !== null);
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
  const { name, url, mimeType } = fresh.at(-1) ?? {};
  return url === undefined ? {} : { download: { name, url, mimeType: mimeType || undefined } };
}

/**
 * @param {TabState} state
 * @param {string} url Of a request for a page or a frame.
 * @param {string | undefined} error Empty if it ended well, and undefined while its body is on the way.
 */
export function noteEnding(state, url, error) {
  const known = endings.get(state) ?? new Map();
  known.delete(withoutFragment(url));
  if (error !== undefined) known.set(withoutFragment(url), error);
  if (known.size > MOST_ENDINGS) known.delete([...known.keys()][0]);
  endings.set(state, known);
  state.timeline.changed();
}

/**
 * Whether the browser had the whole body of that request. Undefined if it does not say.
 * @param {TabState} state
 * @param {string} url
 */
export async function endedWell(state, url) {
  const error = () => endings.get(state)?.get(withoutFragment(url));
  await state.until(() => error() !== undefined, REQUEST_END_HEARD_WITHIN_MS);
  return error() === undefined ? undefined : error() === "";
}
