/** What every action has in common: act, wait for what it set off, and say what came of it. */

import { DialogOpen, Failure, ignore, PageGone } from "../errors.js";
import { describeTab } from "../tabs.js";
import { since } from "../watch.js";
import { ask, NotInjectable, TabGone, tell } from "./ask.js";
import { framesInGeneration } from "./refs.js";
import { settle } from "./settle.js";
import { ACTION_BYTES, fromFrame, readText, startOf } from "./text.js";

/**
 * @typedef {import("../dispatch.js").Call} Call
 * @typedef {import("../watch.js").Mark} Mark
 * @typedef {object} Plan
 * @property {(mark: Mark) => Promise<unknown>} give Does the action.
 * @property {() => Promise<object | void>} [check] After settling: throws if it did not take, or adds to the result.
 * @property {Mark} [mark] To carry on an earlier action.
 * @property {boolean} [settled] `give` does its own waiting.
 * @property {boolean} [entersText] In steps, which a dialog can cut short.
 * @property {boolean} [passive] It gives no input, so what the tab does meanwhile is not the agent's doing.
 */

// A page that closes itself on a click looks the same as the person closing it just before the click.
const CLOSED = { closed: true, note: "The tab closed during the action, so its outcome is unknown." };
const CUT_SHORT = "A dialog opened part way, so the value may not be in. Check the field after answering it.";

/**
 * @param {Call} call
 * @param {{observe?: boolean}} args
 * @param {Plan} plan
 */
export async function act(
  call,
  { observe = true },
  { give, check, mark = call.watch.mark(), settled, passive, entersText },
) {
  const { watch } = call;
  if (!passive) watch.beginAction(call);
  /** @type {Record<string, unknown>} */
  const result = {};
  let isGiven = false;
  try {
    await give(mark);
    isGiven = true;
    if (!settled && (await settle(call, mark))) result.busy = true;
    if (result.busy) delete call.filled;
    Object.assign(result, ...(await Promise.all([check?.(), outcome(call, mark, observe)])));
  } catch (error) {
    if (!call.acted || !(error instanceof DialogOpen || error instanceof TabGone)) throw error;
    if (error instanceof TabGone && (await chrome.tabs.get(call.tabId).catch(ignore))) throw error;
    watch.interrupted = mark;
    Object.assign(
      result,
      error instanceof TabGone
        ? CLOSED
        : { dialog: watch.dialog, note: entersText && !isGiven ? CUT_SHORT : undefined },
      await sideEffects(call, mark),
    );
  } finally {
    if (!passive) watch.endAction();
    if (!watch.dialog) for (const frameId of call.armed) tell(call.tabId, "endGesture", frameId);
  }
  return call.synthetic ? { ...result, trusted: false } : result;
}

/**
 * @param {Call} call
 * @param {Mark} mark
 */
async function sideEffects({ watch }, mark) {
  const opened = await Promise.all(
    since(watch.opened, mark).map((tabId) => chrome.tabs.get(tabId).catch(ignore)),
  );
  const openedTabs = opened.flatMap((tab) => (tab ? [describeTab(tab)] : []));
  const download = since(watch.downloads, mark).at(-1);
  const navBlocked = since(watch.blocked, mark);
  return {
    ...(openedTabs.length ? { openedTabs } : {}),
    ...(download
      ? { download: { name: download.name, url: download.url, mimeType: download.mimeType || undefined } }
      : {}),
    ...(navBlocked.length ? { navBlocked } : {}),
  };
}

/**
 * @param {string} cause The browser's word for it.
 * @param {string} [when]
 */
export function navigationFailed(cause, when = "The page") {
  const hint = "Check the address, or go back with browser_navigate.";
  return new Failure(
    "navigation_failed",
    `${when} could not be loaded (${cause.replace(/[^\w :.-]/g, "").slice(0, 80)}).`,
    hint,
  );
}

/**
 * What the tab shows now, against the mark: the start of a new page, or what changed in the old one.
 * @param {Call} call
 * @param {Mark} mark
 * @param {boolean} observe
 * @returns {Promise<Record<string, unknown>>}
 */
export async function outcome(call, mark, observe) {
  const { navigation } = call.watch;
  const effects = await sideEffects(call, mark);
  if (navigation.error && navigation.starts > mark.starts && !effects.download && !effects.navBlocked) {
    // Chromium shows its own error page for an HTTP error with no body.
    if (/HTTP_RESPONSE_CODE_FAILURE|Error code 2152398927/.test(navigation.error))
      return { ...effects, ...(await tabFacts(call)), httpStatus: navigation.httpStatus };
    // Firefox gives the navigation a number, and its request the name.
    const named = navigation.error.startsWith("Error code")
      ? call.watch.requests.lastPage()?.error
      : undefined;
    throw navigationFailed(
      named ?? navigation.error,
      call.target ? "The action was done, but the page that it led to" : undefined,
    );
  }
  for (let tries = 0; ; tries++) {
    try {
      return { ...(await look(call, mark, observe)), ...effects };
    } catch (error) {
      if (!(error instanceof NotInjectable || error instanceof PageGone)) throw error;
      if (error instanceof NotInjectable || tries > 2)
        return { ...(await tabFacts(call)), ...(observe ? { text: "" } : {}), ...effects };
      await settle(call, mark);
    }
  }
}

/** @param {Call} call */
export async function tabFacts(call) {
  const { url, title } = describeTab(await chrome.tabs.get(call.tabId));
  return { url, title };
}

/**
 * @param {Call} call
 * @param {Mark} mark
 * @param {boolean} observe
 */
async function look(call, mark, observe) {
  const { navigation } = call.watch;
  const hasMoved = navigation.arrivals > mark.arrivals;
  if (!observe) {
    const { url, title } = hasMoved ? await ask(call, 0, "pageFacts") : { url: undefined, title: undefined };
    return { url, title };
  }
  const isNewPage = hasMoved && navigation.unseen;
  const places = isNewPage
    ? [startOf(0, ["openSnapshot", { fresh: true, mainFirst: true }])]
    : await changedPlaces(call, mark);
  const { text, cursor, facts } = await readText(call, places, { maxBytes: ACTION_BYTES });
  if (isNewPage) navigation.unseen = false;
  const { url, title } = hasMoved
    ? (facts ?? (await ask(call, 0, "pageFacts")))
    : { url: undefined, title: undefined };
  return { url, title, text, ...(cursor ? { truncated: true, cursor } : {}) };
}

/**
 * @param {Call} call
 * @param {Mark} mark
 */
async function changedPlaces(call, mark) {
  const frames = [...new Set([...call.armed, ...framesInGeneration(call.tabId)])].filter(
    (frameId) => frameId !== 0,
  );
  const inFrames = await Promise.all(
    frames.map(async (frameId) => {
      const isNew = call.watch.frame(frameId).commits > (mark.frameCommits.get(frameId) ?? 0);
      const stream = await fromFrame(
        isNew ? ask(call, frameId, "openSnapshot", { fresh: true }) : ask(call, frameId, "openChanges"),
      );
      return stream === null ? [] : [startOf(frameId, stream)];
    }),
  );
  return [...inFrames.flat(), startOf(0, ["openChanges"])];
}
