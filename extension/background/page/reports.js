/** The request that has one frame settle, and what is kept of its report. */

import { platform } from "../base/platform.js";
import { framesInGeneration } from "../tab/generations.js";
import { codeAmong } from "../tab/requests.js";
import { exchange, unlessFrameLost } from "./call-frame.js";

/** @import { Caused, Network } from "../../shared/port-messages.js" */
/** @import { Action } from "../action/action.js" */
/** @import { FrameDocument } from "../tab/document.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Answer } from "./call-frame.js" */

/**
 * @typedef {Answer<"settle">} Report
 *
 * @typedef {object} Settling How an action is settled after its last input, and what the page has sent of its result.
 * @property {Mark} mark
 * @property {number} [changeBytes] The budget for the changes, if they are wanted.
 * @property {boolean} hasCheck The tool looks at the page first, so the changes must stay unread.
 * @property {{frameId: number, report: Report}} [early] The report that the page sent by itself.
 * @property {{document: FrameDocument, read: NonNullable<Report["changes"]>, isAll: boolean}} [changes] The top
 *   frame's. They are not all if the page had to be waited for again.
 * @property {Report["facts"]} [facts] The top frame's, at its last report.
 */

/**
 * @param {Action} action
 * @param {Mark} mark
 * @param {number} frameId
 * @returns {Network}
 */
export function networkOf({ state }, mark, frameId) {
  const hasArrived = state.navigation.committedSince(mark);
  const requests = state.requests.awaitedSince(
    hasArrived ? (state.requests.lastPage()?.serial ?? 0) : mark.serial,
  );
  const open = requests.filter(({ ms }) => ms === undefined);
  const loads = state.popups.pending + Number(!hasArrived && state.documents.isAnyLoadingSince(mark));
  return {
    open: open.length + loads,
    isOnlyData: !loads && open.every(({ type }) => type === "xmlhttprequest"),
    hasFetched: requests.some(({ type }) => type === "xmlhttprequest"),
    ended: requests.length - open.length,
    files: codeAmong(requests, frameId),
    compilesLate: platform.compilesLate,
    isNavigating: state.isLoadingSince(mark),
  };
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {Settling} [settling]
 */
export function settleArgs(action, frameId, settling) {
  const filled = action.filled?.frameId === frameId ? action.filled : undefined;
  // With more frames, one may still set another going.
  const isAlone = frameId === 0 && framesInGeneration(action.tabId).length < 2;
  const reads = isAlone && settling && !settling.changes && (!settling.hasCheck || filled);
  return { filled, changeBytes: reads ? settling.changeBytes : undefined };
}

/**
 * @param {Action} action
 * @param {Mark} mark
 * @param {number} frameId
 * @param {{ms: number, settling?: Settling}} options
 */
export async function settleFrame(action, mark, frameId, { ms, settling }) {
  const loaded = action.state.navigation.committedSince(mark);
  const args = loaded ? { loaded, ms } : { ...settleArgs(action, frameId, settling), ms };
  const network = () => networkOf(action, mark, frameId);
  const answer = await exchange(action, frameId, [["settle", args]], { network }).catch(unlessFrameLost);
  const report = answer?.values[0] ?? null;
  if (action.filled?.frameId === frameId) action.filled.holds = Boolean(report?.holds);
  keepCaused(action, report);
  if (settling) keepResult(action, settling, report);
  return report;
}

/**
 * @param {Action} action
 * @param {{caused?: Caused} | null} [report]
 */
export function keepCaused({ caused }, report) {
  caused.errors.push(...(report?.caused?.errors ?? []));
  caused.urls.push(...(report?.caused?.urls ?? []));
}

/**
 * @param {Action} action
 * @param {Settling} settling
 * @param {Report | null} report
 */
export function keepResult({ state }, settling, report) {
  if (settling.changes) settling.changes.isAll = false;
  else if (report?.changes)
    settling.changes = { document: state.documents.top, read: report.changes, isAll: true };
  settling.facts = report?.facts;
}
