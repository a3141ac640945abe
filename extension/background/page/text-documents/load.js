/** Gets the text of a tab that shows a PDF, JSON, XML or plain text. */

import { Failure } from "../../../shared/failure.js";
import { fetchResponse, readBody } from "../../access/fetch-file.js";
import { allowedUrl } from "../../access/sites.js";
import { fromBase64 } from "../../base/bytes.js";
import { decodeText, withoutWrongGuess } from "../../base/charsets.js";
import { withoutFragment } from "../../base/http.js";
import { unlessAborted } from "../../base/waiting.js";
import { wasPosted } from "../../tab/posted-pages.js";
import { callFrame } from "../call-frame.js";
import { NotInjectable } from "../inject.js";
import { pdfSections } from "./sections.js";

/** @import { LoggedRequest } from "../../tab/requests.js" */
/** @import { FrameDocument } from "../../tab/document.js" */
/** @import { Action } from "../../action/action.js" */
/** @import { Section } from "./sections.js" */

/**
 * @typedef {object} TextDocument
 * @property {string} title
 * @property {string} [unread] What could not be read, if anything.
 * @property {Section[][]} views The document itself, then the results of searches in it.
 */

const PDF = /^application\/(x-)?pdf\b/i;
const JSON_TYPE = /^[^;]*[/+]json\b/i;

/** @type {WeakMap<FrameDocument, TextDocument | null>} */
const known = new WeakMap();

/** The tab is in order, but its file cannot be had or parsed. */
export class UnreadableDocument extends Failure {}

/**
 * @param {Action} action
 * @returns {(error: unknown) => never}
 */
function unreadable({ signal }) {
  return (error) => {
    const isOfFile = error instanceof Failure && !signal.aborted;
    throw isOfFile ? new UnreadableDocument(error.code, error.message, error.hint) : error;
  };
}

/** @param {string} text */
function plainDocument(text) {
  return { title: "", views: [[{ text: text.replace(/\r\n?/g, "\n") }]] };
}

/**
 * No extension is let into the browsers' viewers, so their file is asked for again.
 * @param {Action} action
 * @param {string} url
 * @param {LoggedRequest | undefined} request
 */
async function fetchAgain(action, url, request) {
  if (request ? request.method !== "GET" : wasPosted(action.tabId, url)) {
    throw new Failure(
      "unsupported",
      "This document is the answer to a form, and reading it would send the form again.",
      "Use browser_screenshot, or ask the person to save it.",
    );
  }
  return fetchResponse(action, url);
}

/**
 * @param {Action} action
 * @param {() => Promise<Response>} respond
 * @returns {Promise<TextDocument>}
 */
async function readPdf({ tasks, signal }, respond) {
  const response = await respond();
  const data = await readBody(response, () => {
    if (response.ok && !/html/i.test(response.headers.get("content-type") ?? "")) return;
    throw new Failure(
      "navigation_failed",
      `Asked for this PDF again, its server gave something else (status ${response.status}).`,
      "Its link or the login may have expired. Open it anew, or use browser_screenshot.",
    );
  });
  const { title, pageCount, pages } = await unlessAborted(tasks.run("readPdf", { data }), signal);
  const { sections, unread } = pdfSections(pages, pageCount);
  return { title, unread, views: [sections] };
}

/**
 * @param {Action} action
 * @param {string} url
 * @param {LoggedRequest | undefined} request Unknown if the tab was the person's when it loaded.
 * @returns {Promise<TextDocument | null>}
 */
async function load(action, url, request) {
  const respond = () => fetchAgain(action, url, request);
  const type = request?.contentType;
  if (PDF.test(type ?? "")) return readPdf(action, respond).catch(unreadable(action));
  try {
    const source = await callFrame(action, 0, "documentSource");
    if (source?.text === null) return await readPdf(action, respond).catch(unreadable(action));
    return source && { ...plainDocument(withoutWrongGuess(source.text, type ?? "")), unread: source.unread };
  } catch (error) {
    if (!(error instanceof NotInjectable)) throw error;
    if (action.state.navigation.error || !url.startsWith("http") || (type && /html/i.test(type))) return null;
    // The page may have failed before we followed the tab.
    if ((await chrome.webNavigation.getFrame({ tabId: action.tabId, frameId: 0 }))?.errorOccurred)
      return null;
  }
  const response = await respond().catch(unreadable(action));
  const given = response.headers.get("content-type") ?? "";
  if (JSON_TYPE.test(given))
    return plainDocument(
      decodeText(fromBase64(await readBody(response).catch(unreadable(action))), given) ?? "",
    );
  // Browsers also tell a PDF by its first bytes.
  if (PDF.test(given) || /octet-stream|^$/.test(given))
    return readPdf(action, async () => response).catch(unreadable(action));
  await response.body?.cancel();
  return null;
}

/**
 * @param {Action} action
 * @returns {Promise<TextDocument | null>} Null for a web page.
 */
export async function textDocumentIn(action) {
  const { state } = action;
  const { top } = state.documents;
  const last = known.get(top);
  if (last === null) return null;
  const url = withoutFragment((await chrome.tabs.get(action.tabId)).url ?? "");
  const latest = state.requests.lastPage();
  const request = latest && withoutFragment(latest.url) === url.slice(0, 2000) ? latest : undefined;
  const isPage = /^text\/html/i.test(request?.contentType ?? "") || url.startsWith("about:");
  if (!isPage) allowedUrl(action.grant, url);
  if (last) return last;
  const loaded = isPage ? null : await load(action, url, request);
  // Text that is still arriving is read anew next time.
  const isArriving = loaded?.unread && !loaded.views[0][0]?.heading;
  if (!isArriving) known.set(top, loaded);
  return loaded;
}
