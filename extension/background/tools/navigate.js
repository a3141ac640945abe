import { Failure } from "../../shared/failure.js";
import { IDLE_PAGE_ANSWERS_WITHIN_MS, LONGEST_LOADING_MS } from "../../shared/timings.js";
import { undoCurrent } from "../access/current-tabs.js";
import { holdings } from "../access/ownership.js";
import { allowedUrl, urlRefused } from "../access/sites.js";
import { describeTab } from "../access/tabs.js";
import { badParams, ignore } from "../base/errors.js";
import { bringForward, closeTabs, existingTab } from "../base/tabs.js";
import { pageString } from "../base/text.js";
import { now, within } from "../base/waiting.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { settle, waitFor } from "../page/settle.js";
import { endGeneration } from "../tab/generations.js";
import { checkForCrash, noteLoss } from "../tab/navigation-events.js";
import { startNavigation } from "./start-navigation.js";

/** @import { NavigateArgs, NavigateResult, TabOpenArgs, TabOpenResult } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */

/**
 * The HTTP status of a navigation that has ended. One that was stopped has failed.
 * @param {Action} action
 * @param {Mark} mark
 */
async function statusOf(action, mark) {
  const { navigation, requests, downloads, blocked } = action.state;
  if (navigation.error) return undefined;
  if (navigation.committedSince(mark))
    return navigation.pageStatus ?? (await callFrame(action, 0, "pageFacts").catch(ignore))?.httpStatus;
  const isGivenUp = navigation.startedSince(mark) && navigation.isAbandoned;
  const isToldOtherwise =
    navigation.asksSignIn || downloads.since(mark).length + blocked.since(mark).length > 0;
  if (!isGivenUp || isToldOtherwise) return undefined;
  const request = requests.lastPage();
  if (!request?.status || !navigation.isHeadingFor(request.url))
    throw new Failure(
      "navigation_failed",
      "Loading was stopped before the page came, so the tab stays where it was.",
      "The person or the page may have stopped it. Try again.",
    );
  action.notes.add(
    "The site answered with no page, so the tab stays where it was. If it sent a file, the browser may have saved it.",
  );
  return request.status;
}

/**
 * Where the tab is, or, if its page is not waited for, where it is going.
 * @param {Action} action
 * @param {NavigateArgs} args
 */
async function placeAfter({ grant, tabId, state }, { url, waitFor: wanted }) {
  const ahead = wanted === "none" && (url ? allowedUrl(grant, url) : state.navigation.destination);
  const tab = await existingTab(tabId);
  const title = ahead && ahead !== tab.url ? "" : tab.title;
  const shown = describeTab(grant, { ...tab, url: ahead || tab.url, title });
  return { url: shown.url, title: shown.title };
}

/**
 * @param {Action} action
 * @param {NavigateArgs} args
 * @returns {Promise<NavigateResult>}
 */
export async function navigate(action, args) {
  const { url, history, waitFor: wanted = "load", timeoutMs = LONGEST_LOADING_MS } = args;
  if ((url === undefined) === (history === undefined))
    throw badParams("Give either url or history.", "For example, url: https://example.com or history: back.");
  const { state } = action;
  const { navigation } = state;
  // Firefox would reload a crashed tab as a blank page.
  if (history === "reload") await within(checkForCrash(state), IDLE_PAGE_ANSWERS_WITHIN_MS, null);
  const end = now() + timeoutMs;
  const wasCrashed = navigation.clearLoss() === "crashed";
  const mark = state.mark();
  // A dialog can end the wait at any point.
  let isComplete = wanted === "none";
  let busy = false;
  /** @type {number | undefined} */
  let httpStatus;
  const give = async () => {
    try {
      const begun = await startNavigation(action, { url, history, wasCrashed }, mark, end);
      const isFarEnough = () =>
        !state.isLoadingSince(mark) || (wanted === "domcontentloaded" && navigation.phase === "parsed");
      if (wanted !== "none") isComplete = begun && (await waitFor(action, isFarEnough, end));
    } finally {
      // A crashed tab that has been given no new page still has none.
      const hasNoPage = !navigation.committedSince(mark) && navigation.phase === "loaded";
      if (wasCrashed && hasNoPage && !navigation.error) noteLoss(state, "crashed");
    }
    const [blocked] = state.blocked.since(mark);
    // A tab that was turned back has committed again, but to the page that it started from.
    const isReverted =
      state.reverts.hasBegunSince(end - timeoutMs) && blocked?.from === pageString(action.tab.url ?? "", 500);
    if (blocked && (!navigation.committedSince(mark) || isReverted))
      throw urlRefused(
        blocked.loaded
          ? "That led to a URL that is not allowed. Its page loaded but was not read, and the tab went back."
          : "That led to a URL that is not allowed, so the tab stays where it was.",
      );
    if (isComplete && wanted === "load") busy = await settle(action, mark, action.settling);
    if (navigation.arrivedSince(mark) && !navigation.committedSince(mark)) {
      endGeneration(action.tabId);
      navigation.setSeen(false);
    }
    httpStatus = await statusOf(action, mark);
  };
  const result = await act(
    action,
    { observe: args.observe ?? wanted !== "none" },
    { give, mark, settled: true, leavesPage: url?.includes("#") === false },
  );
  const place = result.url === undefined && !result.closed ? await placeAfter(action, args) : {};
  const facts = navigation.committedSince(mark) ? action.settling?.facts : undefined;
  if (facts?.wasStopped && !facts.endedEarly)
    action.notes.add(
      "Loading was stopped, so some of the page's pictures, frames or scripts may be missing.",
    );
  return {
    httpStatus: httpStatus || undefined,
    status: !isComplete ? "timeout" : facts?.endedEarly ? "stopped" : "complete",
    ...(busy ? { busy } : {}),
    ...result,
    ...place,
  };
}

/**
 * @param {Action} action
 * @param {TabOpenArgs} args
 * @returns {Promise<TabOpenResult>}
 */
export async function openTab(action, args) {
  if (args.active) await bringForward(action.tabId);
  const isBlank = args.url === undefined || allowedUrl(action.grant, args.url) === "about:blank";
  /** @type {NavigateResult} */
  const result = isBlank
    ? { url: "about:blank", title: "", status: "complete" }
    : await navigate(action, args).catch(async (error) => {
        // The agent is told no id, so the tab would only be litter.
        undoCurrent(action.grant, action.tabId);
        // The person may have taken it back.
        if (holdings.get(action.tabId)?.kind === "opened") await closeTabs([action.tabId]).catch(ignore);
        throw error;
      });
  const tab = await chrome.tabs.get(action.tabId).catch(ignore);
  return { tab: tab && describeTab(action.grant, tab), ...result };
}
