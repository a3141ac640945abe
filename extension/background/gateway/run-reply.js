/** The items of a run that have ended, as a reply tells them. */

import { isPaused } from "../access/pause.js";

/** @import { RunItemResult } from "../../shared/tools.js" */
/** @import { Caller } from "../action/caller.js" */
/** @import { Gathered } from "./run-item.js" */

/** @typedef {Pick<RunItemResult, "index" | "status" | "partlyDone" | "error"> & {gathered: Gathered[]}} Ended */

// Nobody receives the reply of a call that ended in one of these ways.
const UNHEARD = /^(browser_disconnected|timeout)$/;

/** @param {Ended[]} items Roughly, in bytes. */
export function sizeOf(items) {
  return items
    .flatMap(({ gathered }) => gathered)
    .reduce((sum, { result }) => sum + ((result.data ?? result.text)?.length ?? 100 * result.rows.length), 0);
}

/**
 * @param {Ended} item
 * @returns {Promise<RunItemResult>}
 */
async function told({ index, status, partlyDone, error, gathered }) {
  /** @type {RunItemResult} */
  const item = { index, status, partlyDone, outputs: [], files: [], error };
  for (const { step, tool, result, actions } of gathered) {
    if ((await Promise.all(actions.map((action) => action.resultRefusal()))).some(Boolean)) {
      for (const action of actions) action.withhold();
      item.withheld = true;
    } else if (tool === "browser_download") {
      const { name, mimeType, data, note } = result;
      item.files.push({ name, mimeType, data, note });
    } else {
      const { text, columns, rows, total, complete, partial, note, cursor } = result;
      item.outputs.push({
        step,
        tool,
        text,
        columns,
        rows,
        total,
        complete,
        partial,
        note,
        truncated: cursor ? true : undefined,
      });
    }
  }
  return item;
}

/**
 * Takes the items that this reply can carry out of the list. The rest come with the run's next reply.
 * @param {Caller} caller
 * @param {Ended[]} ended
 */
export function deliver({ signal }, ended) {
  const isCarried = (/** @type {Ended} */ item) => !(isPaused() && item.gathered.length);
  const carried = ended.filter(isCarried);
  if (!UNHEARD.test(signal.reason?.code))
    ended.splice(0, ended.length, ...ended.filter((item) => !isCarried(item)));
  return Promise.all(carried.map(told));
}
