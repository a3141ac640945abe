import { Failure } from "../../shared/failure.js";
import { maskAcross, pageText } from "../../shared/page-text.js";
import { LIMITS } from "../../shared/protocol.js";
import { BODY_ARRIVES_WITHIN_MS } from "../../shared/timings.js";
import { requireTier } from "../access/grant.js";
import { isAllowed } from "../access/sites.js";
import { byteLength, startWithin } from "../base/bytes.js";
import { decodeText, withoutWrongGuess } from "../base/charsets.js";
import { badParams } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { pageString } from "../base/text.js";
import { within } from "../base/waiting.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { makerTest, mayKnowRequest } from "../page/documents.js";
import { hasFailed } from "../page/problems.js";
import { sourceMapper } from "../page/source-positions.js";
import { retrying } from "../page/target.js";

/** @import { ConsoleArgs, NetworkArgs } from "../../shared/tools.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Action } from "../action/action.js" */
/** @import { LoggedRequest } from "../tab/requests.js" */

/** @typedef {{level: string, text: string, source: string, at: string, page?: string, count?: number}} ShownMessage */

const LEVELS = ["debug", "log", "info", "warn", "error"];
const DESCRIBED_WITHIN_MS = 500;
const LARGEST_BODY = 1_000_000;
// The reply's other fields, and the counts of repeats.
const ENVELOPE_BYTES = 260;
const SHORTEST_CUT_BYTES = 60;

/** @param {string} [cursor] */
function numberIn(cursor = "0") {
  if (/^\d+$/.test(cursor)) return Number(cursor);
  throw badParams("That is not a cursor.", "Pass the `cursor` of an earlier reply as it stands.");
}

/**
 * The entries that fit the budget: the newest, or those next after a cursor. One is given in any case, with its long
 * field cut.
 * @template {{serial: number}} E
 * @template {Record<string, any>} T
 * @param {E[]} entries
 * @param {{cursor?: string, maxBytes?: number, longField: keyof T}} paging
 * @param {(entry: E, shown: T[]) => T | null} present Null if it is told by one that is shown.
 */
function pageOf(entries, { cursor, maxBytes = LIMITS.DEFAULT_TEXT_BYTES, longField }, present) {
  const after = numberIn(cursor);
  const newer = entries.filter(({ serial }) => serial > after);
  /** @type {{item: T, serial: number}[]} */
  const items = [];
  /** @type {T[]} */
  const presented = [];
  for (const entry of newer) {
    const item = present(entry, presented);
    if (!item) continue;
    presented.push(item);
    items.push({ item, serial: entry.serial });
  }
  /** @type {T[]} */
  const shown = [];
  let left = maxBytes - ENVELOPE_BYTES;
  for (const { item } of cursor === undefined ? items.toReversed() : items) {
    left -= byteLength(JSON.stringify(item)) + 1;
    if (left < 0 && shown.length) break;
    const long = item[longField];
    const room = Math.max(byteLength(long) + left - 3, SHORTEST_CUT_BYTES);
    shown.push(room < byteLength(long) - 3 ? { ...item, [longField]: `${startWithin(long, room)}…` } : item);
  }
  const truncated = shown.length < items.length || undefined;
  const last = String(newer.at(-1)?.serial ?? after);
  if (cursor !== undefined)
    return { shown, cursor: truncated ? String(items[shown.length].serial - 1) : last, truncated };
  const note =
    truncated && `${items.length - shown.length} older entries are left out. cursor "0" gives them.`;
  return { shown: shown.reverse(), cursor: last, truncated, note };
}

/**
 * A turn through the page lets its last messages arrive, and its secrets be known.
 * @param {Action} action
 */
function catchUp(action) {
  return callFrame(action, 0, "learnSecrets").catch(unlessFrameLost);
}

/**
 * @param {Action} action
 * @param {ConsoleArgs} args
 */
export async function readConsole(action, { level = "debug", cursor, all }) {
  await catchUp(action);
  const mayKnow = await makerTest(action);
  const { console: log } = action.state;
  const wanted = log.entries.filter(
    ({ value }) =>
      mayKnow(value.maker) &&
      LEVELS.indexOf(value.level) >= LEVELS.indexOf(level) &&
      (all || !log.earlierPageOf(value)),
  );
  const newestFirst = wanted.map(({ value }) => value).reverse();
  await within(Promise.all(newestFirst.map(({ described }) => described)), DESCRIBED_WITHIN_MS, null);
  // An earlier page's scripts may have changed since.
  const onPage = newestFirst.filter((message) => !log.earlierPageOf(message));
  const toSources = await sourceMapper(action, [
    ...onPage.map(({ source }) => source),
    ...onPage.map(({ text }) => text),
  ]);
  /**
   * A repeat is counted on the line before it or, once its page is left, on any line of that page.
   * @param {(typeof wanted)[number]} entry
   * @param {ShownMessage[]} before
   * @returns {ShownMessage | null}
   */
  const present = ({ value }, before) => {
    const left = log.earlierPageOf(value);
    const page = left && (isAllowed(action.grant, left) ? pageString(left, 200) : "an earlier page");
    const mapped = (/** @type {string} */ text) => pageText(left ? text : toSources(text));
    const message = {
      level: value.level,
      text: mapped(value.text),
      source: mapped(value.source).replace(/(:\d+):\d+$/, "$1"),
      page,
    };
    const same = (page ? before : before.slice(-1)).find((each) =>
      Object.entries(message).every(
        ([field, own]) => each[/** @type {keyof typeof message} */ (field)] === own,
      ),
    );
    if (same) same.count = (same.count ?? 1) + 1;
    return same ? null : { ...message, at: new Date(value.at || 0).toISOString() };
  };
  const { shown, ...more } = pageOf(
    wanted,
    { cursor, maxBytes: action.maxBytes, longField: "text" },
    present,
  );
  return { messages: shown, ...more };
}

/**
 * @param {{id?: string}} args
 * @param {Grant} grant
 */
export function vetNetwork({ id }, grant) {
  if (id !== undefined) requireTier(grant, "full", "Reading a response's body");
}

/** @param {LoggedRequest} request */
function describeRequest({ serial, method, url, type, status, ms, error }) {
  const kind = { main_frame: "document", sub_frame: "frame", xmlhttprequest: "fetch" }[type] ?? type;
  return { id: String(serial), method, url: pageString(url, 500), type: kind, status, ms, error };
}

/**
 * @param {Action} action
 * @param {NetworkArgs} args
 */
export async function readNetwork(action, { filter = "", cursor, id, all, failed }) {
  await catchUp(action);
  const mayKnow = await makerTest(action);
  const visible = action.state.requests.entries.filter((each) => mayKnowRequest(action, mayKnow, each));
  if (id !== undefined)
    return readBody(
      action,
      visible.find(({ serial }) => String(serial) === id),
      cursor,
    );
  const wanted = visible.filter((entry) => {
    if ((!all && entry.serial < action.state.requests.pageStart) || (failed && !hasFailed(entry)))
      return false;
    const { method, url, type, status } = describeRequest(entry);
    return `${method} ${url} ${type} ${status}`.toLowerCase().includes(filter.toLowerCase());
  });
  const { shown, ...more } = pageOf(
    wanted,
    { cursor, maxBytes: action.maxBytes, longField: "url" },
    describeRequest,
  );
  return { requests: shown, ...more };
}

/**
 * @param {Action} action
 * @param {LoggedRequest | undefined} request
 * @param {string} [cursor]
 */
async function readBody(action, request, cursor) {
  if (!request)
    throw badParams("This tab has no request with that id.", "List them with browser_network and no id.");
  if (!isAllowed(action.grant, request.url))
    throw new Failure(
      "url_not_allowed",
      "That request's URL is not allowed.",
      "browser_status shows what is allowed.",
    );
  const bytes = await retrying(action, async () => {
    const body = await platform.responseBody(action.tabId, request);
    if (body !== null) return body;
    const hint = "Make the page ask again, or use browser_download with its URL.";
    // The body of a response that the page has not read yet comes in a moment later.
    const transient = Date.now() - request.began - (request.ms ?? Infinity) < BODY_ARRIVES_WITHIN_MS;
    throw new Failure("page_action_failed", "The browser does not have that body.", hint, { transient });
  });
  if (bytes.length > LARGEST_BODY)
    throw new Failure("too_large", "The body is larger than 1 MB.", "Use browser_download with its URL.");
  const { contentType = "" } = request;
  const text =
    typeof bytes === "string" ? withoutWrongGuess(bytes, contentType) : decodeText(bytes, contentType);
  if (text === null) {
    const message = "The body is not UTF-8 text, and declares no other character set.";
    throw new Failure("unsupported", message, "Use browser_download with its URL.");
  }
  const requests = [describeRequest(request)];
  if (action.maxBytes === undefined) return { requests, body: text };
  const from = numberIn(cursor);
  const rest = maskAcross([text])[0].slice(from);
  const room = action.maxBytes - ENVELOPE_BYTES - byteLength(JSON.stringify(requests));
  const body = startWithin(rest, Math.max(room, SHORTEST_CUT_BYTES));
  return {
    requests,
    body,
    ...(body === rest ? {} : { truncated: true, cursor: String(from + body.length) }),
  };
}
