import { byteLength, pageString } from "../bytes.js";
import { badParams, Failure } from "../errors.js";
import { ask, unlessFrameLost } from "../page/ask.js";
import { patiently } from "../page/target.js";
import { DEFAULT_BYTES } from "../page/text.js";
import { platform } from "../platform.js";
import { isAllowed, requireTier } from "../policy.js";

/** @typedef {import("../dispatch.js").Call} Call */

const LEVELS = ["debug", "log", "info", "warn", "error"];
const LARGEST_BODY = 1_000_000;
const CREDENTIAL_PARAMETER =
  /([?&#;][^=&#\s]*(?:token|key|secret|pass|pwd|auth|sess|sig|cred|jwt|otp|code|ticket|card|cvv|cvc|\bsid|\bpin)[^=&#\s]*=)[^&#\s]+/gi;

/** @param {string} url */
function maskedUrl(url) {
  return url.replace(/(\/\/)[^/?#\s]*@/, "$1").replace(CREDENTIAL_PARAMETER, "$1••••");
}

/**
 * The entries after a cursor that fit the budget.
 * @template {{serial: number}} E
 * @template T
 * @param {E[]} entries
 * @param {string | undefined} cursor
 * @param {(entry: E) => T} present
 */
function pageOf(entries, cursor = "0", present) {
  if (!/^\d+$/.test(cursor))
    throw badParams("That is not a cursor.", "Pass the `cursor` of an earlier reply as it stands.");
  const shown = [];
  let last = cursor;
  let left = DEFAULT_BYTES - 200;
  for (const entry of entries.filter(({ serial }) => serial > Number(cursor))) {
    const item = present(entry);
    if ((left -= byteLength(JSON.stringify(item)) + 1) < 0) return { shown, cursor: last, truncated: true };
    shown.push(item);
    last = String(entry.serial);
  }
  return { shown, cursor: last };
}

/**
 * @param {Call} call
 * @param {string[]} texts
 * @returns {Promise<string[]>}
 */
async function withoutSecrets(call, texts) {
  return (await ask(call, 0, "maskTexts", { texts }).catch(unlessFrameLost)) ?? texts;
}

/**
 * @param {Call} call
 * @param {{level?: string, cursor?: string}} args
 */
export async function readConsole(call, { level = "debug", cursor }) {
  // A turn through the page lets its last messages arrive.
  await withoutSecrets(call, []);
  const wanted = call.watch.console.filter(
    ({ value }) => LEVELS.indexOf(value.level) >= LEVELS.indexOf(level),
  );
  const { shown, ...more } = pageOf(wanted, cursor, ({ value }) => ({
    ...value,
    source: maskedUrl(value.source),
    at: new Date(value.at || 0).toISOString(),
  }));
  const texts = await withoutSecrets(
    call,
    shown.map(({ text }) => text),
  );
  return { messages: shown.map((message, at) => ({ ...message, text: texts[at] })), ...more };
}

/** @param {{id?: string}} args */
export function vetNetwork({ id }) {
  if (id !== undefined) requireTier("full", "Reading a response's body");
}

/** @param {import("../requests.js").LoggedRequest} request */
function describeRequest({ serial, method, url, type, status, ms, error }) {
  const kind = { main_frame: "document", sub_frame: "frame", xmlhttprequest: "fetch" }[type] ?? type;
  return { id: String(serial), method, url: pageString(maskedUrl(url), 500), type: kind, status, ms, error };
}

/**
 * @param {Call} call
 * @param {{filter?: string, cursor?: string, id?: string}} args
 */
export async function readNetwork(call, { filter = "", cursor, id }) {
  // What a forbidden frame asks for is part of that frame.
  const visible = call.watch.requests.entries.filter(
    ({ from }) => !/^https?:/.test(from) || isAllowed(from) || call.tab.url?.startsWith(from),
  );
  if (id !== undefined)
    return readBody(
      call,
      visible.find(({ serial }) => String(serial) === id),
    );
  const wanted = visible.filter((entry) => {
    const { method, url, type, status } = describeRequest(entry);
    return `${method} ${url} ${type} ${status}`.toLowerCase().includes(filter.toLowerCase());
  });
  const { shown, ...more } = pageOf(wanted, cursor, describeRequest);
  const urls = await withoutSecrets(
    call,
    shown.map(({ url }) => url),
  );
  return { requests: shown.map((request, at) => ({ ...request, url: urls[at] })), ...more };
}

/**
 * @param {Call} call
 * @param {import("../requests.js").LoggedRequest | undefined} request
 */
async function readBody(call, request) {
  if (!request)
    throw badParams("This tab has no request with that id.", "List them with browser_network and no id.");
  if (!isAllowed(request.url))
    throw new Failure(
      "url_not_allowed",
      "That request's URL is not allowed.",
      "browser_status shows what is allowed.",
    );
  const bytes = await patiently(call, async () => {
    const body = await platform.responseBody(call.watch, request);
    if (body) return body;
    const hint = "Make the page ask again, or use browser_download with its URL.";
    // The body of a response that the page has not read yet comes in a moment later.
    const passing = Date.now() - request.began - (request.ms ?? Infinity) < 1000;
    throw new Failure("page_action_failed", "The browser does not have that body.", hint, { passing });
  });
  if (bytes.length > LARGEST_BODY)
    throw new Failure("too_large", "The body is larger than 1 MB.", "Use browser_download with its URL.");
  try {
    return {
      requests: [describeRequest(request)],
      body: new TextDecoder("utf-8", { fatal: true }).decode(bytes),
    };
  } catch {
    throw new Failure("unsupported", "The body is not UTF-8 text.", "Use browser_download with its URL.");
  }
}
