/** Tells the agent and the journal of a form that has passed the guard on its way to a site where agents may not act freely. */

import { record } from "./journal.js";
import { hostOf, isAllowed, siteOf } from "./sites.js";

/** @import { Action } from "../action/action.js" */

const NOT_STOPPED =
  "A form could not be stopped, and may have reached a site on which the person limits what agents may do. Tell the person, and do not send it again.";

/**
 * @param {Action} action
 * @param {string} url Where its form has gone.
 */
export function reportUnstoppedForm(action, url) {
  const { drives, tool, grant, notes, state } = action;
  if (!drives || tool.navigates || state.hasPersonJoined) return;
  if (!isAllowed(grant, url) || action.mayActOn(url) || notes.has(NOT_STOPPED)) return;
  notes.add(NOT_STOPPED);
  record(grant, "page_form", { site: hostOf(url), outcome: "permission_denied", done: true });
}

/** @param {Action} action The guard holds no frame's request. */
export function reportFormsIntoFrames(action) {
  for (const { serial, type, method, url, from, error, status } of action.state.requests.entries) {
    const isPost = type === "sub_frame" && method !== "GET" && (!error || status);
    if (isPost && action.acted && serial > action.serial && siteOf(from) !== siteOf(url))
      reportUnstoppedForm(action, url);
  }
}
