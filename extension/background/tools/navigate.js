import { badParams, Failure, ignore } from "../errors.js";
import { holdings, notOwned } from "../ownership.js";
import { act } from "../page/action.js";
import { ask, whileAnswering } from "../page/ask.js";
import { endGeneration } from "../page/refs.js";
import { isLoading, settle, waitFor } from "../page/settle.js";
import { platform } from "../platform.js";
import { allowedUrl, urlRefused } from "../policy.js";
import { bringForward, describeTab, existingTab } from "../tabs.js";
import { since } from "../watch.js";

/**
 * @typedef {import("../dispatch.js").Call} Call
 * @typedef {{url?: string, history?: string, waitFor?: string, timeoutMs?: number, observe?: boolean}} Args
 */

const STARTS_WITHIN_MS = 2000;

/** @param {string} direction */
function noHistory(direction) {
  return new Failure("navigation_failed", `There is no page to go ${direction} to.`, "Give a url instead.");
}

/**
 * @param {Call} call
 * @param {Args} args
 */
async function setOff({ tabId, tab, watch }, { url, history }) {
  if (url === undefined || allowedUrl(url) === "about:blank") watch.isNewborn = false;
  if (url !== undefined) return chrome.tabs.update(tabId, { url: allowedUrl(url) });
  if (history === "reload") return chrome.tabs.reload(tabId);
  const holding = holdings.get(tabId);
  if (
    holding?.kind === "shared" &&
    (history === "back" ? tab.url === holding.trail[0] : holding.trail.length < 2)
  ) {
    throw notOwned("The pages that this tab showed before it was shared are not yours.");
  }
  return platform.traverse(tabId, history === "back" ? -1 : 1).catch(() => {
    throw noHistory(history ?? "");
  });
}

/**
 * @param {Call} call
 * @param {Args} args
 */
export async function navigate(call, args) {
  const { url, history, waitFor: wanted = "load", timeoutMs = 15_000 } = args;
  if ((url === undefined) === (history === undefined))
    throw badParams("Give either url or history.", "For example, url: https://example.com or history: back.");
  const { watch } = call;
  const { navigation } = watch;
  const end = Date.now() + timeoutMs;
  let isComplete = true;
  let busy = false;
  /** @type {number | undefined} */
  let httpStatus;
  const result = await act(
    call,
    { observe: args.observe ?? wanted !== "none" },
    {
      settled: true,
      give: async (mark) => {
        call.acted = true;
        navigation.httpStatus = undefined;
        await whileAnswering(call, setOff(call, args), null);
        const hasBegun = () => navigation.starts > mark.starts || navigation.arrivals > mark.arrivals;
        const begun = await waitFor(call, hasBegun, history ? Date.now() + STARTS_WITHIN_MS : end);
        if (!begun && history && history !== "reload") throw noHistory(history);
        const isFarEnough = () =>
          !isLoading(watch, mark) || (wanted === "domcontentloaded" && navigation.phase === "parsed");
        if (wanted !== "none") isComplete = begun && (await waitFor(call, isFarEnough, end));
        const [blocked] = since(watch.blocked, mark);
        // A tab that was turned back has committed again, but to the page that it started from.
        const isTurnedBack =
          watch.turnedBack.some((at) => at >= end - timeoutMs) && blocked?.from === call.tab.url;
        if (blocked && (navigation.commits === mark.commits || isTurnedBack))
          throw urlRefused("That led to a URL that is not allowed, so the tab stays where it was.");
        if (isComplete && wanted === "load") busy = await settle(call, mark);
        if (navigation.arrivals > mark.arrivals && navigation.commits === mark.commits) {
          endGeneration(call.tabId);
          navigation.unseen = true;
        }
        if (navigation.commits > mark.commits && !navigation.error) {
          httpStatus = navigation.httpStatus ?? (await ask(call, 0, "pageFacts").catch(ignore))?.httpStatus;
        }
      },
    },
  );
  const tab = result.url === undefined && !result.closed ? describeTab(await existingTab(call.tabId)) : null;
  const place = tab ? { url: wanted === "none" && url ? allowedUrl(url) : tab.url, title: tab.title } : {};
  return {
    httpStatus: httpStatus || undefined,
    status: isComplete ? "complete" : "timeout",
    ...(busy ? { busy } : {}),
    ...result,
    ...place,
  };
}

/**
 * @param {Call} call
 * @param {Args & {active?: boolean}} args
 */
export async function openTab(call, args) {
  if (args.active) await bringForward(call.tabId);
  const isBlank = args.url === undefined || allowedUrl(args.url) === "about:blank";
  const result = isBlank
    ? { url: "about:blank", title: "", status: "complete" }
    : await navigate(call, args).catch(async (error) => {
        // The agent is told no id, so the tab would only be litter.
        await chrome.tabs.remove(call.tabId).catch(ignore);
        throw error;
      });
  const tab = await chrome.tabs.get(call.tabId).catch(ignore);
  return { tab: tab && describeTab(tab), ...result };
}
