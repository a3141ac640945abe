/** A download belongs to the tab, the site and the conversation that set it off, and is whole or an error. */

import { Failure } from "../../shared/failure.js";
import { pageText } from "../../shared/page-text.js";
import { DOWNLOAD_STARTS_WITHIN_MS } from "../../shared/timings.js";
import { fetchFile } from "../access/fetch-file.js";
import { conversationOf, hasTier, requireTier, restrictsUrls } from "../access/grant.js";
import { addressOfOrigin } from "../access/origins.js";
import { mayUse } from "../access/ownership.js";
import { allowedUrl, hostOf, isAllowed, isWeb, urlRefused } from "../access/sites.js";
import { chooseTab } from "../access/tabs.js";
import { badParams, ignore } from "../base/errors.js";
import { withoutFragment } from "../base/http.js";
import { platform } from "../base/platform.js";
import { existingTab } from "../base/tabs.js";
import { pageString } from "../base/text.js";
import { now, unlessAborted, within } from "../base/waiting.js";
import { requireNoLoginIn } from "../logins/leaks.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { clickOn } from "../page/input.js";
import { settle, waitFor } from "../page/settle.js";
import { withTarget } from "../page/target.js";
import { NotFetched, notReadable } from "../tab/attachments.js";
import { wasPosted } from "../tab/posted-pages.js";
import { tabStates } from "../tab/registry.js";
import { printPage } from "./print.js";
import { startNavigation } from "./start-navigation.js";

/** @import { Grant } from "../access/grant.js" */
/** @import { Action, Caller } from "../action/action.js" */
/** @import { WholeFile } from "../tab/attachments.js" */
/** @import { CaughtDownload } from "../tab/downloads.js" */
/** @import { Mark } from "../tab/timeline.js" */

const NAMES_A_FILE = /\.(pdf|csv|tsv|xlsx?|docx?|pptx?|od[tsp]|zip|gz|tar|json|xml|txt|png|jpe?g|gif|ics)$/i;
const MAY_BE_CUT =
  "Nothing in the server's response shows where the file ends, so it may have been cut short. Check that it ends as it should.";
const MAY_NEED_SIGN_IN =
  "The person may have to sign in first: look at that page, or ask them with browser_ask_user.";
const KEEP_WAITING = "Call browser_download with that url to go on waiting. That sends no second request.";
const FORM_WAS_SENT =
  "The form was sent, and its answer is not shown. Check on the site what it did before you send it again with browser_click.";

/**
 * @param {"navigation_failed" | "page_action_failed" | "permission_denied"} code
 * @param {string} url
 * @param {string} [hint]
 */
function pageCame(code, url, hint = MAY_NEED_SIGN_IN) {
  return new Failure(code, "A page came, not a file. It led to:", hint, { pageText: pageString(url, 500) });
}

/**
 * @param {Grant} grant
 * @param {WholeFile} file
 * @param {string} asked The address that was asked for.
 * @param {boolean} [isOffered] The site offered it as a file.
 */
function resultOf(grant, { url, name, mimeType, data, isPage, mayBeCut }, asked, isOffered = false) {
  if (isWeb(url)) allowedUrl(grant, url);
  const isUnexpected = isOffered
    ? !/\.x?html?$/i.test(name)
    : isWeb(url) && NAMES_A_FILE.test(new URL(url).pathname);
  if (isPage && (isUnexpected || withoutFragment(asked) !== url)) throw pageCame("navigation_failed", url);
  // A page's source holds what a snapshot masks or leaves out.
  if (isPage && !hasTier(grant, "full"))
    throw pageCame(
      "permission_denied",
      url,
      `Read it with browser_read; its source needs the tier full. ${MAY_NEED_SIGN_IN}`,
    );
  if (/html/.test(mimeType)) requireTier(grant, "full", "Downloading an HTML file");
  requireNoLoginIn(url, data);
  return { name, mimeType, data, ...(mayBeCut && { verified: false, note: MAY_BE_CUT }) };
}

/**
 * @param {Caller} caller
 * @param {string} url
 */
async function fetchAfresh(caller, url) {
  const file = await fetchFile(caller, url);
  return resultOf(caller.grant, file, allowedUrl(caller.grant, url));
}

function notRepeatable() {
  return new Failure(
    "page_action_failed",
    "That file answered a form or was made by the page, so its address alone does not give it again.",
    "Give the ref of the button or link that exports it.",
  );
}

/**
 * A call that runs out of time leaves the file to the next. Otherwise only the record stays, for its method and address.
 * @param {Caller} caller
 * @param {CaughtDownload} caught
 * @param {Promise<WholeFile>} file
 */
async function awaitFile(caller, caught, file) {
  const { signal, deadline } = caller;
  caught.onAwaited?.(deadline);
  const ending = unlessAborted(file.catch(ignore), signal).then(() => true);
  if (!(await within(ending, deadline - now(), false)))
    throw new Failure("timeout", "The file is still arriving. Its address is:", KEEP_WAITING, {
      pageText: caught.url,
    });
  Object.assign(caught, { file: undefined, wasGiven: true });
  return file.catch((error) =>
    error instanceof NotFetched ? fetchFile(caller, error.url, caught.name) : Promise.reject(error),
  );
}

/**
 * Bytes that were caught are given once; after that the address is asked afresh.
 * @param {Caller} caller
 * @param {CaughtDownload} caught
 */
async function contentOf(caller, caught) {
  const { url, name, method, maker, file } = caught;
  const { grant } = caller;
  const address =
    isWeb(url) || !maker ? url : isAllowed(grant, maker) ? maker : addressOfOrigin(grant, maker);
  if (restrictsUrls(grant) && !isAllowed(grant, address))
    throw urlRefused("That file is from a site that may not be read.", address);
  caller.noteRead(address);
  const isRepeatable = method === "GET" && isWeb(url);
  if (caught.wasGiven && !isRepeatable) throw notRepeatable();
  if (!file && !isRepeatable) throw notReadable();
  const whole = await (file ? awaitFile(caller, caught, file) : fetchFile(caller, url, name));
  caller.noteRead(whole.url);
  if (whole.isPage && !isRepeatable) throw pageCame("navigation_failed", whole.url, FORM_WAS_SENT);
  return resultOf(caller.grant, whole, url, true);
}

/**
 * The latest download from that address which this conversation set off. Unless the call names a tab, it may be
 * from another than the current one.
 * @param {Grant} grant
 * @param {string} url As it was reported, with its credentials masked.
 * @param {number | undefined} tabId
 * @param {boolean} isNamed
 */
function findCaught(grant, url, tabId, isNamed) {
  const isMeant = (/** @type {CaughtDownload} */ each) =>
    conversationOf(each.grant) === conversationOf(grant) && (each.url === url || pageText(each.url) === url);
  const found = [...tabStates.values()].flatMap((state) => {
    const { serial = 0, value: caught } =
      state.downloads.entries.findLast(({ value }) => isMeant(value)) ?? {};
    // With no bytes to give, it says what that address means only on the page that it came from.
    const isOver = !caught?.file && state.navigation.committedSince({ serial, page: serial });
    return caught && !isOver && mayUse(grant, state.tabId) ? [{ tabId: state.tabId, caught }] : [];
  });
  const own = found.find((each) => each.tabId === tabId);
  if (own || isNamed) return own;
  const waiting = found.filter(({ caught }) => caught.file);
  if (new Set(waiting.map(({ caught }) => caught)).size > 1)
    throw badParams(
      "Several of your tabs have a download from that address.",
      "Give the tabId of the one you mean.",
    );
  return waiting[0] ?? found[0];
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function untilDownload(action, mark) {
  const { state } = action;
  await settle(action, mark);
  const first = () => state.downloads.since(mark).at(0);
  const isOnItsWay = (/** @type {number} */ id) => tabStates.get(id)?.navigation.phase === "requested";
  do await waitFor(action, first, now() + DOWNLOAD_STARTS_WITHIN_MS);
  while (!first() && state.popups.since(mark).some(isOnItsWay) && now() < action.deadline);
  const caught = first();
  const url =
    caught?.page && (await within(unlessAborted(caught.page, action.signal), action.deadline - now(), ""));
  if (!url) return;
  // It was no download, but that page may start one by itself.
  state.downloads.remove(caught);
  const next = state.mark();
  await startNavigation(action, { url, wasCrashed: false }, next, action.deadline);
  await untilDownload(action, next);
}

export const download = {
  /**
   * @param {Caller} caller
   * @param {{url?: string, tabId?: number}} args
   */
  async byUrl(caller, args) {
    const { url } = args;
    if (url === undefined) return null;
    const chosen = (await chooseTab(caller.grant, args, { orActive: false })) ?? undefined;
    caller.site = hostOf(url);
    const { tabId = chosen, caught } = findCaught(caller.grant, url, chosen, args.tabId !== undefined) ?? {};
    if (tabId !== undefined) caller.bindTo(tabId);
    if (caught) return { tabId, ...(await contentOf(caller, caught)) };
    const { id = -1, url: shown = "" } = tabId === undefined ? {} : await existingTab(tabId);
    if (withoutFragment(shown) === withoutFragment(url) && wasPosted(id, shown)) throw notRepeatable();
    return { tabId, ...(await fetchAfresh(caller, url)) };
  },

  /**
   * @param {Action} action
   * @param {{ref?: string}} args Without `ref`, the page itself is meant.
   */
  async inTab(action, { ref }) {
    if (ref === undefined) return printPage(action);
    const { state } = action;
    const mark = state.mark();
    let link = "";
    const give = async () => {
      await withTarget(action, ref, async (target) => {
        link = await callFrame(action, target.frameId, "fileLinkOf", { ref: target.ref });
        if (link) return;
        await platform.expectDownload(state.tabId, true);
        await clickOn(action, target);
      });
      if (!link) await untilDownload(action, mark);
    };
    const result = await act(action, { observe: false }, { give, settled: true }).finally(() =>
      platform.expectDownload(state.tabId, false),
    );
    if (link) return fetchAfresh(action, link);
    const caught = state.downloads.since(mark).at(-1);
    if (caught) return { ...(await contentOf(action, caught)), otherDownloads: result.otherDownloads };
    if (result.navBlocked) throw urlRefused("The download led to a URL that is not allowed.");
    const shown = (state.navigation.committedSince(mark) && result.url) || result.openedTabs?.at(-1)?.url;
    if (shown) throw pageCame("page_action_failed", String(shown));
    const hint = result.dialog
      ? "It raised a dialog: answer it with browser_dialog."
      : "Take a browser_snapshot to see what it did instead.";
    throw new Failure("page_action_failed", "The element was clicked, but no download began.", hint);
  },
};
