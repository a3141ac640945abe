/** Whether an item's steps may have changed something on the site, in which case they must not be repeated. */

import { COMMITTING_TOOLS } from "./observe.js";

/** @import { RoutineStep } from "../../shared/routines/types.js" */
/** @import { Action } from "../action/action.js" */

/** @param {RoutineStep} step Judged by what was recorded. */
export function isRepeatable({ tool, target, effect }) {
  if (effect?.sends) return false;
  return !COMMITTING_TOOLS.test(tool) || target?.role === "link";
}

/**
 * The requests from the action's start up to that for the next page. What the next page sends is its own doing.
 * @param {Action} action
 */
function requestsAfter({ state, mark }) {
  const later = state.requests.entries.filter(({ serial }) => serial > (mark?.serial ?? 0));
  const next = later.findIndex(({ type }) => type === "main_frame");
  return next < 0 ? later : later.slice(0, next + 1);
}

/** @param {Action} action Whether data went to any site, by a request other than GET or through a WebSocket. */
function hasSent(action) {
  return (
    action.caused.urls.some((url) => /^wss?:/.test(url)) ||
    requestsAfter(action).some(
      ({ method, type }) => !/^(GET|HEAD|OPTIONS)$/.test(method) && /_frame$|^xmlhttprequest$/.test(type),
    )
  );
}

/**
 * Judged by what happened this time. A click or a key counts even if nothing was seen to leave, as a worker can
 * send it, unless it only asked for another page or a file.
 * @param {RoutineStep} step
 * @param {Action} action One of that step's.
 */
export function mayHaveChangedSite({ tool, target, args, effect = {} }, action) {
  if (!action.acted || !action.drives || !action.state) return false;
  if (effect.sends) return true;
  if (action.tool.navigates) return false;
  if (hasSent(action)) return true;
  if (!COMMITTING_TOOLS.test(tool) && !(tool === "browser_type" && args?.text.includes("\n"))) return false;
  const leadsOn = effect.url || effect.opensTab || effect.download || tool === "browser_download";
  if (target?.role === "link" && leadsOn) return false;
  return !requestsAfter(action).some(({ type }) => type === "main_frame");
}
