/** Downloads that agents set off. They are caught on the way, so they never mix with the person's own. */

/** @import { Download } from "./attachments.js" */
/** @import { TabState } from "./state.js" */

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
  for (const { downloads, action } of awaitingDownload(state)) {
    const last = downloads.since(action ?? { serial: 0 }).at(-1);
    // The same response is seen by more than one listener; the one that has its bytes counts.
    if (last?.url === download.url) Object.assign(last, download);
    else downloads.add(download);
  }
}
