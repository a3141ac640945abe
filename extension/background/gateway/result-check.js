/** What a tool has found in a tab leaves only if the tab, and the page now in it, are still the caller's. */

import { Failure } from "../../shared/failure.js";
import { decide, takenBack } from "../access/decide.js";
import { restrictsUrls } from "../access/grant.js";
import { addressOf } from "../access/origins.js";
import { holdings } from "../access/ownership.js";
import { newsOfPicks } from "../access/pointings.js";
import { newsOfShares } from "../access/sharing.js";
import { isAllowed, isWeb } from "../access/sites.js";
import { ignore } from "../base/errors.js";

/** @import { Use } from "../access/decide.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Dialog } from "../tab/dialogs.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Caller } from "../action/caller.js" */

/**
 * @param {Action} action
 * @param {Use} use
 */
async function refusalNow({ grant, tabId, state, acted }, use) {
  const held = holdings.get(tabId);
  if (held?.kind === "opened" && !restrictsUrls(grant)) return decide(grant, held, "", "list");
  const tab = await chrome.tabs.get(tabId).catch(ignore);
  if (!tab || (state.timeline.isClosed && use === "handle")) return null;
  // A page with an open dialog cannot say who made it, and is the one that the call began on.
  const address = state.dialogs.open ? "" : await addressOf(grant, tab);
  const refusal = decide(grant, holdings.get(tabId), address, address ? use : "list");
  if (refusal?.code === "tab_not_owned") return takenBack();
  // An action may end on an error page or a file, of which its result holds nothing.
  return acted && refusal?.code === "page_not_injectable" ? null : refusal;
}

/**
 * @template {Record<string, any>} T
 * @param {Action} action
 * @param {Use} use
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
export async function checkedResult(action, use, work) {
  const result = await work.catch(async (error) => {
    const quotesPage = !(error instanceof Failure) || error.pageText !== undefined;
    throw (quotesPage && (await refusalNow(action, use))) || error;
  });
  const refusal = await refusalNow(action, use);
  if (refusal) throw refusal;
  const { url = "" } = result.download ?? {};
  return isWeb(url) && !isAllowed(action.grant, url) ? { ...result, download: undefined } : result;
}

/**
 * A dialog as a reply shows it. Its site may have been closed since it opened.
 * @param {Grant} grant
 * @param {Dialog} dialog
 */
export function shownDialog(grant, { address = "", ...dialog }) {
  return isWeb(address) && !isAllowed(grant, address)
    ? { ...dialog, message: "", defaultText: undefined }
    : dialog;
}

/**
 * @param {Caller} caller
 * @param {Promise<Record<string, any>>} work
 */
export async function withNews(caller, work) {
  const result = await work;
  const news = [newsOfShares(caller.grant, result.tabId), newsOfPicks(caller.grant)]
    .filter(Boolean)
    .join(" ");
  return news ? { ...result, note: [result.note, news].filter(Boolean).join(" ") } : result;
}
