/**
 * The requests that input starts, and the streams that their answers come in. The background sees requests too,
 * but cannot tell the answer to a click from a poll of the same URL.
 */

import { RESPONSE_MS } from "../shared/timings.js";
import {
  addListener,
  applyTo,
  getPrototypeOf,
  isHidden,
  isLoading,
  newNotes,
  newTable,
  now,
  page,
  wrap,
} from "./builtins.js";
import { action, causeBy, followsInput, isCaused, renewCause, runCaused } from "./causes.js";
import { onProbeEvent, sendProbeEvent } from "./channel.js";
import { requestAnimationFrame, setTimeout } from "./timers.js";

/** @typedef {"request" | "stream" | "local"} Kind */

/** @type {Record<string, {round: number, kind: Kind, began: number}>} */
const pending = newTable();
/** @type {ReturnType<typeof newNotes<number>>} The round of each counted response, and of each stream being read. */
const rounds = newNotes();
let lastId = 0;
let freshScrolls = 0;
/** The latest request that input caused. */
export const lastRequest = { round: -1, began: 0, ended: 0 };

export function requestWork() {
  const work = { isPending: false, isPaused: false };
  for (const id in pending) {
    const { round, kind, began } = pending[id];
    if (round !== action.round) continue;
    if (kind === "stream" && now() - began > RESPONSE_MS) work.isPaused = true;
    else work.isPending = true;
  }
  return work;
}

/**
 * @param {Kind} kind
 * @returns {() => void} To call at its end.
 */
export function begin(kind) {
  const id = ++lastId;
  const { round } = action;
  pending[id] = { round, kind, began: now() };
  if (kind === "request" && lastRequest.round !== round) lastRequest.began = now();
  if (kind === "request") lastRequest.round = round;
  return () => {
    delete pending[id];
    if (round !== action.round) return;
    if (kind === "stream") renewCause();
    if (kind === "request") lastRequest.ended = now();
    runCaused();
  };
}

/**
 * The page keeps its own promise, and hears of the outcome just after this does.
 * @param {Promise<unknown>} promise
 * @param {Kind} [kind]
 */
export async function follow(promise, kind = "request") {
  const end = begin(kind);
  const { round } = action;
  try {
    const value = await promise;
    if (typeof value === "object" && value && kind === "request") rounds.set(value, round);
  } catch {
    // It is the page's to handle.
  }
  end();
}

// Where the probe is there from the start, what a page fetches as it loads counts too.
const counts = () =>
  isCaused() ||
  (action.isOn && freshScrolls > 0) ||
  (action.round === 0 && (isLoading() || page.event?.type === "load"));

/** @param {any} resource An address, a `Request` or a WebSocket. */
export function tellRequest(resource) {
  try {
    if (action.isOn) sendProbeEvent("caused-request", { url: `${resource?.url ?? resource}` });
  } catch {
    // The browser cannot make an address of it either.
  }
}

/** Intersection observers hear of a scroll in a task of their own, between its frame and the next. */
function noteScroll() {
  if (!action.isOn || isHidden()) return;
  freshScrolls++;
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => freshScrolls--)));
}

/** @type {Parameters<typeof wrap>[2]} */
function readBody(original, response, args) {
  const body = applyTo(original, response, args);
  if (rounds.get(response) === action.round) follow(body);
  else if (isCaused()) follow(body, "stream");
  return body;
}

/** @type {Parameters<typeof wrap>[2]} */
function readOn(original, reader, args) {
  const chunk = applyTo(original, reader, args);
  const round = rounds.get(reader) ?? rounds.set(reader, followsInput() ? action.round : -1);
  if (round === action.round && action.isOn) follow(chunk, "stream");
  return chunk;
}

export function followRequests() {
  wrap(page, "fetch", (original, self, args) => {
    const response = applyTo(original, self, args);
    if (!counts()) return response;
    tellRequest(args[0]);
    if (!(args.length > 1 && args[1]?.keepalive)) follow(response);
    return response;
  });
  const bodies = ["json", "text", "blob", "arrayBuffer", "bytes", "formData"];
  for (let at = 0; at < bodies.length; at++) wrap(page.Response?.prototype, bodies[at], readBody);
  wrap(page.XMLHttpRequest?.prototype, "open", (original, request, args) => {
    const result = applyTo(original, request, args);
    if (counts()) tellRequest(args[1]);
    return result;
  });
  wrap(page.XMLHttpRequest?.prototype, "send", (original, request, args) => {
    const result = applyTo(original, request, args);
    if (!counts() || request.readyState !== 1) return result;
    try {
      addListener(request, "readystatechange", causeBy, true);
      addListener(request, "loadend", begin("request"), { __proto__: null, once: true });
    } catch {
      // The page has put a class of its own in the place of the browser's.
    }
    return result;
  });
  wrap(page.ReadableStreamDefaultReader?.prototype, "read", readOn);
  wrap(page.ReadableStream?.prototype, "pipeTo", readOn);
  if (page.ReadableStream?.prototype?.values)
    wrap(getPrototypeOf(new page.ReadableStream().values()), "next", readOn);
  onProbeEvent("arm", () =>
    addListener(window, "scroll", noteScroll, { __proto__: null, capture: true, passive: true }),
  );
}
