/** Runs a request: may it, which tab, in its turn, within its time. */

import { recordActivity } from "./activity.js";
import { DialogOpen, Failure, ignore, wireError } from "./errors.js";
import { updateGuard } from "./guard.js";
import { hold, holdings, makeCurrent, mayUse, notOwned, owns } from "./ownership.js";
import { TabGone } from "./page/ask.js";
import { pause, pausedFailure } from "./pause.js";
import { platform } from "./platform.js";
import { allowedUrl, hostOf, isBlocked, refusalOf, requireTier, urlRefused } from "./policy.js";
import { withSecretsMasked } from "./secrets.js";
import { chooseTab, existingTab, focus, hostAccess, noHostAccess, openBlankTab } from "./tabs.js";
import { runBatch } from "./tools/batch.js";
import { TOOLS } from "./tools/index.js";
import { unlessAborted } from "./waiting.js";
import { watchOf } from "./watch.js";

/**
 * @typedef {object} Caller
 * @property {string} agent
 * @property {AbortSignal} signal Aborted on cancel, timeout, pause and a lost link.
 * @property {number} deadline
 * @property {string} site The host last worked on, for the audit log.
 *
 * @typedef {object} Call
 * @property {string} agent
 * @property {AbortSignal} signal
 * @property {number} deadline
 * @property {number} tabId
 * @property {chrome.tabs.Tab} tab
 * @property {import("./watch.js").Watch} watch
 * @property {string} target The name of the element that it is about.
 * @property {boolean} acted Input may have reached the page.
 * @property {boolean} synthetic
 * @property {Set<number>} armed The frames that stand by for input.
 * @property {{frameId: number, ref: number, value: string, holds: boolean}} [filled] A text field, and whether
 *   it held its value when the page was last quiet.
 */

/** @type {Map<unknown, AbortController>} */
const inFlight = new Map();
/** @type {Map<number, Promise<unknown>>} The last call in each tab's line. */
const lines = new Map();

/** @param {Failure} reason */
export function abortAll(reason) {
  for (const controller of inFlight.values()) controller.abort(reason);
}

/** @param {unknown} id */
export function cancel(id) {
  inFlight
    .get(id)
    ?.abort(new Failure("timeout", "The call was cancelled.", "Look at the page before you repeat it."));
}

/**
 * @param {{id: unknown, method: string, params?: object, agent?: string, timeoutMs?: number}} request
 * @returns {Promise<object>} The message that answers it.
 */
export async function serve({ id, method, params = {}, agent = "default", timeoutMs = 45_000 }) {
  const controller = new AbortController();
  inFlight.set(id, controller);
  const late = new Failure(
    "timeout",
    "The page did not answer in time. If this was an action, its outcome is unknown.",
    "Look at the page before you repeat it.",
  );
  const timer = setTimeout(() => controller.abort(late), timeoutMs);
  const caller = {
    agent: String(agent),
    signal: controller.signal,
    deadline: Date.now() + timeoutMs - 1500,
    site: "",
  };
  try {
    const result =
      method === "browser_batch" ? await runBatch(caller, params) : await runTool(caller, method, params);
    return { type: "result", id, ok: true, result: { ...withSecretsMasked(result), site: caller.site } };
  } catch (error) {
    return {
      type: "result",
      id,
      ok: false,
      error: { ...withSecretsMasked(wireError(error)), site: caller.site },
    };
  } finally {
    clearTimeout(timer);
    if (inFlight.get(id) === controller) inFlight.delete(id);
  }
}

/**
 * The tool, if the person and the gateway allow this use of it.
 * @param {string} name
 * @param {any} args
 */
export function authorise(name, args) {
  const tool = TOOLS.get(name);
  if (!tool)
    throw new Failure(
      "method_not_found",
      "This extension does not know that tool.",
      "Update the bbridge extension.",
    );
  if (pause.isOn) throw pausedFailure();
  requireTier(tool.tier, name);
  tool.vet?.(args);
  return tool;
}

/**
 * @param {Caller} caller
 * @param {string} name
 * @param {any} args
 * @returns {Promise<Record<string, any>>}
 */
export async function runTool(caller, name, args) {
  const entry = { at: Date.now(), agent: caller.agent, tool: name, site: "", target: "", outcome: "ok" };
  try {
    const tool = authorise(name, args);
    if (tool.runAlone) {
      const result = await unlessAborted(tool.runAlone(caller, args), caller.signal);
      if (result) return result;
    }
    const { goes, run } = tool;
    if (goes && args.url !== undefined) caller.site = hostOf(allowedUrl(args.url));
    const mayOpen = goes === "new tab" || (goes && args.url !== undefined);
    const chosen = goes === "new tab" ? null : await chooseTab(caller.agent, args, { orActive: !mayOpen });
    if (chosen === null && !mayOpen) throw notOwned("You have no tab.");
    const tabId = chosen ?? (await openBlankTab(caller.agent));
    return await inTab(caller, tabId, tool, async (call) => {
      if (goes) makeCurrent(caller.agent, tabId);
      try {
        return { tabId, ...(await run?.(call, args)) };
      } catch (error) {
        const isTakenBack = error instanceof TabGone && (await chrome.tabs.get(tabId).catch(ignore));
        throw isTakenBack ? notOwned("The person took the tab back during the call.") : error;
      } finally {
        entry.target = call.target;
      }
    });
  } catch (error) {
    entry.outcome = error instanceof Failure ? error.code : "internal";
    throw error;
  } finally {
    recordActivity({ ...entry, site: caller.site });
  }
}

/**
 * Calls on one tab run in order. One that is given up while it waits never starts.
 * @template T
 * @param {Caller} caller
 * @param {number} tabId
 * @param {Pick<import("./tools/index.js").Tool, "tier" | "needs" | "goes">} tool
 * @param {(call: Call) => Promise<T>} work
 */
export function inTab(caller, tabId, tool, work) {
  const before = lines.get(tabId) ?? Promise.resolve();
  const start = async () => work(await prepare(caller, tabId, tool));
  if (tool.needs === "tab") return unlessAborted(start(), caller.signal);
  const result = unlessAborted(before.then(start), caller.signal);
  /** @type {Promise<unknown>} */
  const last = Promise.all([before, result.catch(ignore)]).then(
    () => lines.get(tabId) === last && lines.delete(tabId),
  );
  lines.set(tabId, last);
  return result;
}

/**
 * @param {Caller} caller
 * @param {number} tabId
 * @param {Pick<import("./tools/index.js").Tool, "tier" | "needs" | "goes">} tool
 * @returns {Promise<Call>}
 */
async function prepare(caller, tabId, { tier, needs = "page", goes }) {
  const { agent, signal, deadline } = caller;
  signal.throwIfAborted();
  let tab = await existingTab(tabId);
  if (!mayUse(agent, tabId)) throw notOwned("That tab is no longer yours.");
  const url = tab.url || "about:blank";
  const refusal = refusalOf(url);
  if (!goes || !caller.site) caller.site = refusal ? "" : hostOf(url);
  // Not even to close or leave: these are the person's blocked sites, and their controls over agents.
  const isUntouchable = isBlocked(url) || url.startsWith(chrome.runtime.getURL(""));
  if (refusal && isUntouchable && !owns(agent, tabId))
    throw urlRefused(`This tab may not be used. ${refusal}`);
  if (refusal && needs !== "tab" && !goes) {
    if (/^https?:/.test(url)) throw urlRefused(`This tab's page may not be read or used. ${refusal}`);
    throw new Failure(
      "page_not_injectable",
      `This tab shows one of the browser's own pages. ${refusal}`,
      "Navigate it to a website.",
    );
  }
  if (tier !== "read-only" && !holdings.has(tabId)) {
    hold(tabId, "borrowed", null, refusal ? "about:blank" : url);
    await updateGuard();
  }
  const watch = watchOf(tabId);
  if (needs !== "tab") {
    if (!hostAccess.granted) throw noHostAccess();
    if (watch.dialog && needs === "page") throw new DialogOpen(watch.dialog);
    watch.isInView = tab.active && tab.windowId === focus.windowId;
    watch.isSizeless = !tab.active && !tab.width;
    await platform.engage(watch);
    if (tab.discarded) tab = await wake(watch, url);
  }
  signal.throwIfAborted();
  return {
    agent,
    signal,
    deadline,
    tabId,
    tab,
    watch,
    target: "",
    acted: false,
    synthetic: false,
    armed: new Set(),
  };
}

/**
 * @param {import("./watch.js").Watch} watch
 * @param {string} url
 */
async function wake(watch, url) {
  const { navigation } = watch;
  const { commits, starts } = navigation;
  const isOver = () => navigation.commits > commits || (navigation.starts > starts && navigation.error);
  watch.isWaking = url !== "about:blank";
  try {
    await platform.wake(watch.tabId, url);
    await watch.until(() => watch.dialog || (isOver() && navigation.phase === "loaded"), 15_000);
  } finally {
    watch.isWaking = false;
  }
  return existingTab(watch.tabId);
}
