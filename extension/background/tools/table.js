/** A table's rows as data. The page scrolls and gathers them; a cursor names its reader and a row. */

import { LIMITS } from "../../shared/protocol.js";
import { LONGEST_TABLE_READING_MS, REPLY_MARGIN_MS } from "../../shared/timings.js";
import { badParams } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { callFrame } from "../page/call-frame.js";
import { framesOf } from "../page/frames.js";
import { withTarget } from "../page/target.js";
import { fromFrame } from "../page/text.js";
import { frameInSlot, placeOf } from "../tab/generations.js";

/** @import { TableArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */

// The reply's other fields.
const ENVELOPE_BYTES = 130;

/**
 * The frame with the page's main table.
 * @param {Action} action
 */
async function mainFrame(action) {
  const frames = (await framesOf(action)).filter((frame) => frame.readable);
  if (frames.length < 2) return 0;
  const weights = await Promise.all(
    frames.map(async ({ frameId }) => {
      const asking = callFrame(action, frameId, "weighTable");
      return (await (frameId === 0 ? asking : fromFrame(asking))) ?? 0;
    }),
  );
  const most = Math.max(...weights);
  return most ? frames[weights.indexOf(most)].frameId : 0;
}

/**
 * @param {Action} action
 * @param {TableArgs} args
 */
async function startOfReading(action, { ref, cursor }) {
  if (cursor !== undefined) {
    const match = /^s(\d+):t(\d+)\.(\d+)\.(\d+)$/.exec(cursor.trim());
    if (!match)
      throw badParams("That is not a table's cursor.", "Pass the `cursor` of browser_table as it stands.");
    const [gen, slot, id, from] = match.slice(1).map(Number);
    return { frameId: frameInSlot(action.tabId, gen, slot), id, from };
  }
  /** @param {{frameId: number, ref?: number}} target */
  const open = async ({ frameId, ref }) => ({
    frameId,
    id: await callFrame(action, frameId, "openTable", { ref }),
    from: 0,
  });
  return ref === undefined ? open({ frameId: await mainFrame(action) }) : withTarget(action, ref, open);
}

/**
 * @param {Action} action
 * @param {TableArgs} args
 */
export async function table(action, { maxBytes = LIMITS.DEFAULT_TEXT_BYTES, ...args }) {
  const { frameId, id, from } = await startOfReading(action, args);
  const ms = Math.min(LONGEST_TABLE_READING_MS, action.deadline - now() - 2 * REPLY_MARGIN_MS);
  const reading = callFrame(action, frameId, "readTable", { id, from, bytes: maxBytes - ENVELOPE_BYTES, ms });
  const { next, ...read } = await reading.catch((error) => {
    action.state.documents.in(frameId).post({ steps: [["stopTable"]] });
    throw error;
  });
  const { gen, slot } = await placeOf(action.tabId, frameId);
  return { ...read, cursor: next === undefined ? undefined : `s${gen}:t${slot}.${id}.${next}` };
}
