/** The uncaught exceptions and failed requests that an action set off, as the logs hold them. */

import { BURST_MS } from "../../shared/timings.js";
import { withoutFragment } from "../base/http.js";
import { platform } from "../base/platform.js";
import { pageString } from "../base/text.js";
import { makerTest, mayKnowRequest } from "./documents.js";
import { sourceMapper } from "./source-positions.js";

/** @import { Problem } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */
/** @import { ConsoleMessage } from "../tab/console.js" */
/** @import { LoggedRequest } from "../tab/requests.js" */
/** @import { Mark } from "../tab/timeline.js" */

const MOST_PROBLEMS = 5;
const LONGEST_TEXT = 300;
const STACK_FRAME = /\s+at \S.*:\d+:\d+|\n.*@\S+:\d+:\d+/;

/** @type {WeakSet<ConsoleMessage>} Exceptions that were put down to an action. */
const attributed = new WeakSet();

/** @param {ConsoleMessage | LoggedRequest} entry The same each time that one place in the page throws or polls. */
function kindOf(entry) {
  return ("url" in entry ? entry.url : `${entry.text} ${entry.source}`).replace(/\d+/g, "");
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
function exceptionsOf({ state: { console, documents }, caused }, mark) {
  const uncaught = console.entries.filter(({ value }) => value.isUncaught);
  const earlier = uncaught.filter(({ serial, value }) => serial <= mark.serial && !attributed.has(value));
  const recurring = new Set(earlier.map(({ value }) => kindOf(value)));
  const isNovel = (/** @type {ConsoleMessage} */ message) => !recurring.has(kindOf(message));
  const recent = uncaught.filter(({ serial }) => serial > mark.serial);
  const traced = new Set();
  for (const { at, isCertain } of caused.errors.toSorted(
    (a, b) => Number(b.isCertain) - Number(a.isCertain),
  )) {
    const near = recent
      .map(({ value }) => value)
      .filter((each) => !traced.has(each) && Math.abs(each.at - at) < BURST_MS)
      .sort((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at));
    traced.add(near.find(isNovel) ?? (isCertain && near[0]));
  }
  // Until the commit is heard, a message may be the old page's or the new one's.
  const isOfNewPage = (/** @type {(typeof recent)[number]} */ { serial, value }) =>
    documents.isNewSince(0, mark) &&
    console.earlierPageOf(value) === undefined &&
    (isNovel(value) || serial > documents.top.serial);
  return recent.filter((entry) => traced.has(entry.value) || isOfNewPage(entry)).map(({ value }) => value);
}

/** @param {LoggedRequest} request */
export function hasFailed({ url, status = 0, error }) {
  // The browser asks for this icon by itself, and tries its cache for a font before it fetches one.
  if (url.endsWith("/favicon.ico") || error?.endsWith("ERR_CACHE_MISS")) return false;
  return status >= 400 || (error !== undefined && !/abandoned|maybe moved/.test(platform.kindOfError(error)));
}

/**
 * The probe traces `fetch` and XHR to the input. Any other request counts unless the page has made it before.
 * @param {Action} action
 * @param {Mark} mark
 */
function failedRequestsOf({ state: { requests, documents }, caused }, mark) {
  const recent = requests.entries.filter(({ serial }) => serial > mark.serial);
  const failed = recent.filter(hasFailed);
  if (!failed.length) return [];
  const page = requests.lastPage()?.serial ?? 0;
  const urls = new Set(caused.urls.map((url) => withoutFragment(url)));
  // A redirect keeps the id of the request that the page made.
  const traced = new Set(recent.filter(({ url }) => urls.has(url)).map(({ browserId }) => browserId));
  const earlier = requests.entries.filter(({ serial }) => serial <= mark.serial);
  const recurring = new Set(earlier.map(kindOf));
  return failed.filter((request) => {
    if (traced.has(request.browserId) || request.type.endsWith("_frame")) return true;
    const isNovel = !recurring.has(kindOf(request));
    if (!documents.isNewSince(0, mark)) return isNovel && request.type !== "xmlhttprequest";
    return request.serial > (isNovel ? page : documents.top.serial);
  });
}

/**
 * @param {Action} action
 * @param {Mark} mark
 * @returns {Promise<Problem[]>}
 */
export async function problemsOf(action, mark) {
  const { state, caused } = action;
  // The log can hear of an exception after the page has reported on the action.
  const isLogged = () =>
    state.console.since(mark).filter((each) => each.isUncaught).length >= caused.errors.length;
  if (!isLogged()) await state.until(isLogged, BURST_MS);
  const [exceptions, requests] = [exceptionsOf(action, mark), failedRequestsOf(action, mark)];
  if (!exceptions.length && !requests.length) return [];
  for (const message of exceptions) attributed.add(message);
  const mayKnow = await makerTest(action);
  /** @type {Map<string, Problem["kind"]>} */
  const problems = new Map();
  const known = exceptions.filter(({ maker }) => mayKnow(maker));
  const toSources = await sourceMapper(
    action,
    known.slice(0, MOST_PROBLEMS).map(({ source }) => source),
  );
  for (const { text, source } of known) {
    const message = pageString(text.split(STACK_FRAME)[0], LONGEST_TEXT);
    problems.set(
      source ? `${message} (${pageString(toSources(source), LONGEST_TEXT)})` : message,
      "exception",
    );
  }
  for (const { method, url, status = 0, error } of requests.filter((each) =>
    mayKnowRequest(action, mayKnow, each),
  ))
    problems.set(`${method} ${pageString(url, LONGEST_TEXT)} ${status >= 400 ? status : error}`, "request");
  return [...problems].slice(0, MOST_PROBLEMS).map(([text, kind]) => ({ kind, text }));
}
