/** What every action has in common: act, wait for what it set off, and say what came of it. */

import { Failure } from "../../shared/failure.js";
import { LIMITS } from "../../shared/protocol.js";
import { holdings } from "../access/ownership.js";
import { describeTab } from "../access/tabs.js";
import { DialogOpen, ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { reportDownload } from "../tab/downloads.js";
import { framesInGeneration, hasGeneration } from "../tab/generations.js";
import { tabStates } from "../tab/registry.js";
import { secretsSerial } from "../tab/secrets.js";
import { callFrame, readLatest, TabGone, unlessFrameLost } from "./call-frame.js";
import { loadFailure } from "./load-failure.js";
import { problemsOf } from "./problems.js";
import { sentByFill } from "./sent-forms.js";
import { settle } from "./settle.js";
import { textDocumentIn, UnreadableDocument } from "./text-documents/load.js";
import { readDocument } from "./text-documents/reading.js";
import { fromFrame, readText, roomIn, startOf } from "./text.js";

/** @import { ActionResult } from "../../shared/tools.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Action } from "../action/action.js" */
/** @import { LoadFailure } from "./load-failure.js" */

/**
 * @typedef {object} Plan
 * @property {(mark: Mark) => Promise<unknown>} give Does the action.
 * @property {() => Promise<object | null | void>} [check] After settling: throws if it did not take, or adds to the result.
 * @property {Mark} [mark] To carry on an earlier action.
 * @property {boolean} [settled] `give` does its own waiting.
 * @property {boolean} [entersText] In steps, which a dialog can cut short.
 * @property {boolean} [leavesPage] It loads another page, so the present one need not be observed.
 * @property {boolean} [passive] It gives no input, so what the tab does meanwhile is not the agent's doing.
 */

// A page that closes itself on a click looks the same as the person closing it just before the click.
const CLOSED = { closed: true, note: "The tab closed during the action, so its outcome is unknown." };
const PERSONS_TAB =
  "A new tab opened while the person was using this one, so it is theirs. If you need it, ask them to share it.";
const CUT_SHORT = "A dialog opened part way, so the value may not be in. Check the field after answering it.";

/**
 * @param {Action} action
 * @param {{observe?: boolean}} args
 * @param {Plan} plan
 * @returns {Promise<ActionResult>}
 */
export async function act(
  action,
  { observe = true },
  { give, check, mark = action.state.mark(), settled, passive, entersText, leavesPage },
) {
  const { state } = action;
  // The answer to a dialog carries on the action that the page is in.
  if (!passive && !leavesPage && !state.dialogs.open) {
    const args = { keepsChanges: action.followsStep };
    for (const document of documentsInUse(action))
      document.post({ steps: [["beginAction", args]], secrets: secretsSerial() });
  }
  if (!passive) action.arm();
  if (!passive) sentByFill.delete(state);
  const changeBytes = observe ? roomIn(textBudget(action)) : undefined;
  const settling = (action.settling = { mark, changeBytes, hasCheck: check !== undefined });
  /** @type {ActionResult} */
  const result = {};
  let isGiven = false;
  try {
    await give(mark);
    isGiven = true;
    if (!settled && (await settle(action, mark, settling))) result.busy = true;
    if (result.busy) delete action.filled;
    // The check comes first, as it needs the record of changes that reading them clears.
    Object.assign(result, await check?.(), await outcome(action, mark, observe));
    const hadNoEffect = action.hadEffect === false && !action.mayHaveUnseenEffect;
    if (observe && hadNoEffect && saysNothing(action, result)) result.changed = false;
    const problems = passive ? [] : await problemsOf(action, mark);
    if (problems.length) result.problems = problems;
  } catch (error) {
    if (!action.acted || !(error instanceof DialogOpen || error instanceof TabGone)) throw error;
    if (error instanceof TabGone && (await chrome.tabs.get(action.tabId).catch(ignore))) throw error;
    state.dialogs.interrupt(mark);
    Object.assign(
      result,
      error instanceof TabGone
        ? CLOSED
        : { dialog: state.dialogs.open, note: entersText && !isGiven ? CUT_SHORT : undefined },
      await sideEffects(action, mark),
    );
  } finally {
    action.settle();
    if (!passive && !state.dialogs.open)
      for (const document of state.documents.connected) document.post({ steps: [["endAction"]] });
  }
  return action.synthetic ? { ...result, trusted: false } : result;
}

/**
 * Those that have a port, and those that the agent has refs in from before the background was restarted.
 * @param {Action} action
 */
function documentsInUse({ tabId, state: { documents } }) {
  const seen = hasGeneration(tabId) ? framesInGeneration(tabId) : [];
  return new Set([...documents.connected, ...seen.map((frameId) => documents.in(frameId))]);
}

/** @param {Action} action */
function textBudget({ maxBytes = Infinity }) {
  return Math.min(maxBytes, LIMITS.ACTION_TEXT_BYTES);
}

/**
 * @param {Action} action
 * @param {ActionResult} result
 */
function saysNothing({ notes, loadsFrame }, result) {
  return (
    !notes.size && !loadsFrame && Object.values(result).every((value) => value === undefined || value === "")
  );
}

/**
 * What a reply says of a dialog that the browser closed by itself, during the call or before it.
 * @param {Action} action
 */
export function dismissedDialog({ state, notes }) {
  const dismissed = !state.dialogs.open && state.dialogs.takeDismissed();
  if (!dismissed) return {};
  const { dialog, cause } = dismissed;
  const way =
    dialog.type === "alert"
      ? ""
      : " To answer it, call browser_dialog and then repeat the action that raised it.";
  notes.add(`The browser dismissed the page's dialog. ${cause}${way}`);
  return { dialog: { ...dialog, dismissed: true } };
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function sideEffects(action, mark) {
  const { state, grant } = action;
  const opened = await Promise.all(
    state.popups
      .since(mark)
      .filter((tabId) => !tabStates.get(tabId)?.isOnlyForDownload)
      .map((tabId) => chrome.tabs.get(tabId).catch(ignore)),
  );
  const isHeld = (/** @type {chrome.tabs.Tab} */ { id = -1 }) => holdings.has(id);
  const openedTabs = opened.flatMap((tab) => (tab && isHeld(tab) ? [describeTab(grant, tab)] : []));
  if (opened.some((tab) => tab && !isHeld(tab))) action.notes.add(PERSONS_TAB);
  const navBlocked = state.blocked.since(mark);
  return {
    ...dismissedDialog(action),
    ...(openedTabs.length ? { openedTabs } : {}),
    ...reportDownload(action, mark),
    ...(navBlocked.length ? { navBlocked } : {}),
  };
}

/**
 * What the tab shows now, against the mark: the start of a new page, or what changed in the old one.
 * @param {Action} action
 * @param {Mark} mark
 * @param {boolean} observe
 * @returns {Promise<ActionResult>}
 */
export async function outcome(action, mark, observe) {
  const { navigation } = action.state;
  const effects = await sideEffects(action, mark);
  if (navigation.error && navigation.startedSince(mark) && !effects.download && !effects.navBlocked) {
    const kind = platform.kindOfError(navigation.error);
    if (kind === "http status" || navigation.asksSignIn)
      return { ...effects, ...(await tabFacts(action)), httpStatus: navigation.httpStatus };
    const { cause, hint } = /** @type {LoadFailure} */ (loadFailure(action.state));
    const what = action.target ? "The action was done, but the page that it led to" : "The page";
    throw new Failure("navigation_failed", `${what} could not be loaded (${cause}).`, hint);
  }
  const seen = await readLatest(
    () => look(action, mark, observe),
    () => settle(action, mark),
  ).catch(unlessFrameLost);
  return { ...(seen ?? { ...(await tabFacts(action)), text: observe ? "" : undefined }), ...effects };
}

/** @param {Action} action */
export async function tabFacts(action) {
  const { url, title } = describeTab(action.grant, await chrome.tabs.get(action.tabId));
  return { url, title };
}

/**
 * @param {Action} action
 * @param {Mark} mark
 * @param {boolean} observe
 */
async function look(action, mark, observe) {
  const { navigation } = action.state;
  const hasMoved = navigation.arrivedSince(mark);
  const maxBytes = textBudget(action);
  if (!observe) {
    const facts = hasMoved ? (action.settling?.facts ?? (await callFrame(action, 0, "pageFacts"))) : null;
    if (facts?.endedEarly) action.notes.add(`On this page, ${facts.endedEarly}.`);
    return { url: facts?.url, title: facts?.title };
  }
  const isNewPage = hasMoved && navigation.isUnseen;
  const start = isNewPage && (await startOfDocument(action, maxBytes));
  if (start) return start;
  const places = isNewPage
    ? [startOf(0, ["openSnapshot", { fresh: true, mainFirst: true }])]
    : await changedPlaces(action, mark);
  const { text, cursor, partial, facts } = await readText(action, places, { maxBytes });
  if (isNewPage) navigation.setSeen(true);
  const { url, title } = hasMoved
    ? (facts ?? action.settling?.facts ?? (await callFrame(action, 0, "pageFacts")))
    : { url: undefined, title: undefined };
  return { url, title, text, partial, ...(cursor ? { truncated: true, cursor } : {}) };
}

/**
 * A PDF that cannot be read has still been opened.
 * @param {Action} action
 * @param {number} maxBytes
 */
async function startOfDocument(action, maxBytes) {
  try {
    const loaded = await textDocumentIn(action);
    if (!loaded) return null;
    action.state.navigation.setSeen(true);
    const { truncated, ...start } = await readDocument(action, loaded, { maxBytes });
    return { ...start, truncated: truncated || undefined };
  } catch (error) {
    if (!(error instanceof UnreadableDocument)) throw error;
    return { ...(await tabFacts(action)), text: "", partial: true, note: `${error.message} ${error.hint}` };
  }
}

/**
 * @param {Action} action
 * @param {Mark} mark
 */
async function changedPlaces(action, mark) {
  // A frame that has just been added is told by its parent, but one that got another page is not.
  const replaced = action.state.documents
    .newSince(mark)
    .filter((id) => action.loadsFrame || action.state.documents.in(id).frameSerial <= mark.page);
  const frames = [
    ...new Set([...action.armed.keys(), ...framesInGeneration(action.tabId), ...replaced]),
  ].filter((frameId) => frameId !== 0);
  /** @param {number} frameId */
  const isNew = (frameId) => action.state.documents.isNewSince(frameId, mark);
  const inFrames = await Promise.all(
    frames.map(async (frameId) => {
      const stream = await fromFrame(
        isNew(frameId)
          ? callFrame(action, frameId, "openSnapshot", { fresh: true })
          : callFrame(action, frameId, "openChanges"),
      );
      return stream === null ? [] : [startOf(frameId, stream)];
    }),
  );
  // Where the input went comes first. A new frame follows the one that holds it, which may tell it.
  /** @param {{frameId: number}} place */
  const rank = ({ frameId }) => (action.armed.has(frameId) ? -1 : isNew(frameId) ? frameId : 0);
  const { changes } = action.settling ?? {};
  const sent = changes && !changes.document.signal.aborted ? changes : undefined;
  const top = sent?.isAll ? [] : [startOf(0, ["openChanges"])];
  const places = [...inFrames.flat(), ...top].sort((a, b) => rank(a) - rank(b));
  return sent ? [{ ...startOf(0, sent.read.stream), sent: sent.read }, ...places] : places;
}
