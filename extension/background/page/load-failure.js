/** Why a tab shows the browser's error page, or only a part of a page. */

import { NAVIGATION_HEARD_WITHIN_MS } from "../../shared/timings.js";
import { platform } from "../base/platform.js";

/** @import { LoggedRequest } from "../tab/requests.js" */
/** @import { TabState } from "../tab/state.js" */

export const SIGN_IN_NOTE =
  "The site asks for a user name and password in the browser's own prompt. Ask the person to sign in, with browser_ask_user.";

/** @typedef {{cause: string, hint: string}} LoadFailure `cause` is in the browser's words. */

/**
 * @param {TabState} state
 * @returns {LoadFailure | null}
 */
export function loadFailure({ navigation: { error, asksSignIn }, requests }) {
  if (asksSignIn) return { cause: "401", hint: SIGN_IN_NOTE };
  if (!error) return null;
  const named = platform.kindOfError(error) === "unnamed" ? requests.lastPage()?.error : undefined;
  const cause = (named ?? error).replace(/[^\w :.-]/g, "").slice(0, 80);
  const hint = platform.isCertificateError(error)
    ? "The browser shows a certificate warning, which only the person can pass. Ask with browser_ask_user, or go elsewhere."
    : "Check the address, or go back with browser_navigate.";
  return { cause, hint };
}

/** @type {WeakSet<LoggedRequest>} */
const waitedFor = new WeakSet();

/**
 * Whether the request for the frame's document was stopped, or broke off, part way. Undefined if none was
 * seen, as for a page that is back from history and remembers the answer itself.
 * @param {TabState} state
 * @param {number} frameId
 */
export async function wasCutOff(state, frameId) {
  const request = state.requests.shownIn(frameId);
  if (!request) return undefined;
  const isOver = frameId === 0 ? state.navigation.phase === "loaded" : !state.documents.loadingSince(frameId);
  // Firefox can say that loading is over before it says how the request ended.
  if (isOver && request.ms === undefined && !waitedFor.has(request)) {
    await state.until(() => request.ms !== undefined, NAVIGATION_HEARD_WITHIN_MS);
    waitedFor.add(request);
  }
  return Boolean(request.error);
}
