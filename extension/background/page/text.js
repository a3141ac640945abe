/** Fills a budget from the frames' streams. A cursor is the list of places at which to go on. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { FRAME_ANSWERS_WITHIN_MS } from "../../shared/timings.js";
import { restrictsUrls } from "../access/grant.js";
import { byteLength } from "../base/bytes.js";
import { badParams, DialogOpen, PageLost } from "../base/errors.js";
import { within } from "../base/waiting.js";
import { frameInSlot, placeOf } from "../tab/generations.js";
import { callFrameAll } from "./call-frame.js";
import { frameBehind } from "./frames.js";

/** @import { Answer, Step } from "./call-frame.js" */
/** @import { Action } from "../action/action.js" */

/**
 * @typedef {"snapshot" | "interactive" | "markdown"} Style How the frames met on the way are told.
 * @typedef {Extract<Step, ["openSnapshot" | "openMarkdown" | "openChanges", ...any[]]>} Opener An operation that opens a stream.
 * @typedef {{frameId: number, stream?: number, index: number, offset: number, indent: number, open?: Opener,
 *   sent?: Answer<"readStream">}} Place `sent` is what the page has already read there, unasked.
 */

/** @type {Record<Style, Opener>} */
const OPENERS = {
  snapshot: ["openSnapshot", { fresh: true }],
  interactive: ["openSnapshot", { interactive: true, fresh: true }],
  markdown: ["openMarkdown", {}],
};
const STYLES = /** @type {Style[]} */ (Object.keys(OPENERS));

/**
 * @param {number} frameId
 * @param {number | Opener} source An open stream, or the operation that opens one.
 * @param {number} [indent]
 * @returns {Place}
 */
export function startOf(frameId, source, indent = 0) {
  return {
    frameId,
    index: 0,
    offset: 0,
    indent,
    ...(typeof source === "number" ? { stream: source } : { open: source }),
  };
}

/**
 * The bytes that lines may take. The gateway's boundary counts too, and the last line needs no line break.
 * @param {number} maxBytes
 */
export function roomIn(maxBytes) {
  return Math.max(maxBytes - LIMITS.BOUNDARY_BYTES, 41);
}

/**
 * A frame is given a moment to answer, never waited for.
 * @template T
 * @param {Promise<T>} asking
 */
export function fromFrame(asking) {
  const answer = asking.catch((error) => {
    if (error instanceof DialogOpen || error instanceof PageLost || !(error instanceof Failure)) throw error;
    return null;
  });
  return within(answer, FRAME_ANSWERS_WITHIN_MS, null);
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {Opener} opener
 */
async function openStream(action, frameId, opener) {
  return (await callFrameAll(action, frameId, opener))[0];
}

/**
 * One message opens the stream, if need be, and reads it.
 * @param {Action} action
 * @param {Place} place
 * @param {number} bytes
 * @param {boolean} first
 */
async function readAt(action, { frameId, open, sent, ...position }, bytes, first) {
  if (sent) return { frameFacts: undefined, read: sent };
  const reading = { ...position, bytes, first };
  if (open) {
    const [, frameFacts, read] = await callFrameAll(
      action,
      frameId,
      open,
      ["pageFacts"],
      ["readStream", reading],
    );
    return { frameFacts, read };
  }
  const [frameFacts, read] = await callFrameAll(action, frameId, ["pageFacts"], ["readStream", reading]);
  return { frameFacts, read };
}

/**
 * @param {Action} action
 * @param {Place[]} start
 * @param {{maxBytes: number, style?: Style, partial?: boolean}} options `partial`: an earlier page said so.
 * @returns {Promise<{text: string, cursor?: string, partial?: true, facts?: {url: string, title: string, httpStatus?: number}}>}
 */
export async function readText(action, start, { maxBytes, style = "snapshot", partial = false }) {
  const places = [...start];
  /** @type {string[]} */
  const lines = [];
  let left = roomIn(maxBytes);
  let facts;
  for (let place; (place = places.shift());) {
    const { frameFacts, read } = await readAt(action, place, left, !lines.length);
    if (place.frameId === 0) facts = frameFacts;
    for (const line of read.lines) lines.push(line);
    left = read.left;
    partial ||= read.partial;
    if (read.next)
      places.unshift({ ...place, ...read.next, stream: read.stream, open: undefined, sent: undefined });
    if (read.full) break;
    if (!read.frame) continue;
    const indent = place.indent + read.frame.depth;
    const frameId = await frameBehind(action, place.frameId, read.frame.frameRef).catch(() => null);
    const stream = frameId === null ? null : await fromFrame(openStream(action, frameId, OPENERS[style]));
    if (frameId !== null && stream !== null) {
      // It is told here, where it stands, and so not again by itself.
      const again = places.findIndex((each) => each.frameId === frameId);
      if (again >= 0) places.splice(again, 1);
      places.unshift(startOf(frameId, stream, indent));
      continue;
    }
    partial = true;
    const note = " ".repeat(Math.min(indent, 4)) + unreadFrameNote(action);
    if (byteLength(note) >= left) {
      places[0].index--;
      break;
    }
    lines.push(note);
    left -= byteLength(note) + 1;
  }
  return {
    text: lines.join("\n"),
    cursor: places.length ? await cursorFor(action, places, style, partial) : undefined,
    partial: partial || undefined,
    facts,
  };
}

/** @param {Action} action */
export function unreadFrameNote(action) {
  return `~ frame ${restrictsUrls(action.grant) ? "not allowed or " : ""}not loaded`;
}

/**
 * @param {Action} action
 * @param {Place[]} places
 * @param {Style} style
 * @param {boolean} partial
 */
async function cursorFor(action, places, style, partial) {
  const parts = [];
  for (const { frameId, stream, open, index, offset, indent } of places) {
    const { slot } = await placeOf(action.tabId, frameId);
    parts.push(
      [slot, open ? await openStream(action, frameId, open) : stream, index, offset, indent].join("."),
    );
  }
  return `s${(await placeOf(action.tabId, 0)).gen}:c${STYLES.indexOf(style)}${partial ? "p" : ""}-${parts.join("-")}`;
}

/**
 * @param {Action} action
 * @param {string} cursor
 * @param {number} maxBytes
 */
export function readOn(action, cursor, maxBytes) {
  const match = /^s(\d+):c([0-2])(p?)((?:-\d+(?:\.\d+){4})+)$/.exec(cursor.trim());
  if (!match) throw badParams("That is not a cursor.", "Pass the `cursor` of an earlier reply as it stands.");
  const places = match[4]
    .slice(1)
    .split("-")
    .map((part) => {
      const [slot, stream, index, offset, indent] = part.split(".").map(Number);
      return {
        frameId: frameInSlot(action.tabId, Number(match[1]), slot),
        stream,
        index,
        offset,
        indent: Math.min(indent, 200),
      };
    });
  return readText(action, places, { maxBytes, style: STYLES[Number(match[2])], partial: match[3] !== "" });
}
