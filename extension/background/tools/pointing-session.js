/** Lets the person point in one tab: turns the overlay's input into a choice among the elements of all readable frames. */

import { Failure } from "../../shared/failure.js";
import { languageFor, loadCatalogue } from "../../shared/language.js";
import { LONGEST_LOADING_MS, POINTING_REDRAWS_EVERY_MS } from "../../shared/timings.js";
import { MOST_PICKS } from "../../shared/view.js";
import { grantOn, holdings } from "../access/ownership.js";
import { Action } from "../action/action.js";
import { Caller } from "../action/caller.js";
import { DialogOpen, ignore, PageGone } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { existingTab } from "../base/tabs.js";
import { sleep } from "../base/waiting.js";
import { boxesOnTop } from "../page/boxes.js";
import { callFrame, callFrameAll, exchange, TabGone } from "../page/call-frame.js";
import { documentIn } from "../page/documents.js";
import { frameBehind } from "../page/frames.js";
import { fromFrame } from "../page/text.js";
import { track } from "../tab/registry.js";
import { describePick, picturePick } from "./pick-details.js";

/** @import { Mark, PointingInput, Step } from "../../shared/pointing.js" */
/** @import { Pointing } from "../access/pointings.js" */
/** @import { Answer } from "../page/call-frame.js" */

/** @typedef {{frameId: number, id: string, name: string, frameRef?: number}} Choice */

async function hintText() {
  const { language = "" } = await chrome.storage.local.get("language");
  return (await loadCatalogue(languageFor(String(language)))).pointHint?.message ?? "";
}

class Session {
  #pointing;
  #action;
  /** @type {Choice | undefined} The element that a click would pick. */
  #choice;
  /** @type {{serial: number, action: Action} | undefined} */
  #latestReader;

  /**
   * @param {Pointing} pointing
   * @param {Action} action It only reads, under the rules of the tab. It takes no turn, so agents can still read too.
   */
  constructor(pointing, action) {
    this.#pointing = pointing;
    this.#action = action;
  }

  /** An action looks for each frame only once, and frames come and go. */
  get #reader() {
    const { state, tab } = this.#action;
    const { serial } = state.timeline;
    if (this.#latestReader?.serial !== serial)
      this.#latestReader = { serial, action: this.#action.reader(state, tab) };
    return this.#latestReader.action;
  }

  /** @returns {Promise<{removed?: Promise<unknown>}>} */
  async cover() {
    const { later } = await exchange(this.#reader, 0, [["showOverlay", { hint: await hintText() }]], {
      followUp: [["keepOverlay", {}]],
    });
    return { removed: later };
  }

  /**
   * Goes on over reloads and dialogs, until the action is aborted.
   * @param {{removed?: Promise<unknown>} | undefined} overlay
   */
  async run(overlay) {
    const { state, signal } = this.#action;
    for (; !signal.aborted; overlay = undefined) {
      try {
        await this.#follow((overlay ?? (await this.cover())).removed);
      } catch (error) {
        if (!(error instanceof PageGone || error instanceof DialogOpen)) throw error;
      }
      await sleep(POINTING_REDRAWS_EVERY_MS);
      const isReady = () => !state.dialogs.open && state.navigation.phase !== "requested";
      await state.until(() => signal.aborted || isReady(), LONGEST_LOADING_MS);
    }
  }

  /** @param {Promise<unknown> | undefined} removed Rejects when the overlay has gone. */
  async #follow(removed) {
    /** @type {unknown} */
    let loss;
    removed?.catch((error) => (loss = error));
    while (!loss) {
      try {
        const marks = await this.#marks();
        const [, input] = await callFrameAll(
          this.#reader,
          0,
          ["drawMarks", { marks }],
          ["nextPointingInput"],
        );
        await this.#hear(input);
      } catch (error) {
        // A child frame or an element went away under the pointer. The loss of the page itself is `removed`.
        if (!(error instanceof PageGone)) throw error;
        await sleep(POINTING_REDRAWS_EVERY_MS);
      }
    }
    throw loss;
  }

  /** @param {PointingInput} input */
  async #hear(input) {
    if (input.type === "move") await this.#moveTo(input.point, input.scroll);
    else if (input.type === "step") this.#choice = (await this.#neighbour(input.step)) ?? this.#choice;
    else if (input.type === "pick" && this.#choice) await this.#pick(this.#choice);
    else if (input.type === "cancel") this.#pointing.end("declined");
  }

  /**
   * @param {number} frameId
   * @param {number | undefined} ref
   * @returns {Promise<number | null>} Null unless that element holds a frame that may be read.
   */
  async #frameIn(frameId, ref) {
    return ref === undefined ? null : fromFrame(frameBehind(this.#reader, frameId, ref));
  }

  /**
   * @param {Point} point
   * @param {Point} scroll
   */
  async #moveTo(point, scroll) {
    this.#choice = undefined;
    /** @type {Choice[]} Innermost first. */
    const chain = [];
    for (let /** @type {number | null} */ frameId = 0, at = point; frameId !== null;) {
      /** @type {Promise<Answer<"chooseAt">>} */
      const asking = callFrame(this.#reader, frameId, "chooseAt", { point: at });
      /** @type {Answer<"chooseAt"> | null} */
      const found = await (frameId ? fromFrame(asking) : asking);
      if (!found) break;
      chain.unshift({ frameId, ...found });
      [frameId, at] = [await this.#frameIn(frameId, found.frameRef), found.point];
    }
    this.#choice = chain[0];
    if (!scroll.x && !scroll.y) return;
    for (const { frameId, id } of chain)
      if (await fromFrame(callFrame(this.#reader, frameId, "scrollAround", { id, by: scroll }))) break;
    await this.#moveTo(point, { x: 0, y: 0 });
  }

  /**
   * @param {Step} step
   * @returns {Promise<Choice | null>}
   */
  async #neighbour(step) {
    const action = this.#reader;
    const from = this.#choice ?? { frameId: 0, id: undefined, frameRef: undefined };
    const inner = step === "child" ? await this.#frameIn(from.frameId, from.frameRef) : null;
    const frameId = inner ?? from.frameId;
    const found = await fromFrame(callFrame(action, frameId, "chooseNeighbour", { id: from.id, step }));
    if (found || step !== "parent" || frameId === 0) return found && { frameId, ...found };
    const parentId = (await documentIn(action, frameId))?.parentFrameId ?? 0;
    const holder = await fromFrame(callFrame(action, parentId, "chooseFrame", { frameId }));
    return holder && { frameId: parentId, ...holder };
  }

  /** @param {Choice} choice */
  async #pick({ frameId, id, name }) {
    const [pointing, action] = [this.#pointing, this.#reader];
    const { view } = pointing;
    const isNew = !pointing.details[id] && view.picks.length < MOST_PICKS;
    const details = isNew ? await describePick(action, frameId, id) : null;
    if (details) {
      pointing.details[id] = details;
      view.picks.push({ id, name, comment: "" });
    }
    view.latest = { id, at: Date.now() };
    pointing.changed();
    pointing.show();
    if (!details) return;
    // The page is pictured as the person saw it. If that fails, it is tried again when an agent takes the picks.
    await callFrameAll(action, 0, ["drawMarks", { marks: null }], ["nextFrame"]);
    await platform.attach(action.tabId, action.tab, { isQuiet: true }).catch(ignore);
    details.picture = await picturePick(action, details.ref);
  }

  /** @returns {Promise<Mark[]>} */
  async #marks() {
    const { view, details } = this.#pointing;
    const chosen = this.#choice;
    /** @type {(Omit<Mark, "box"> & {id: string, frameId: number})[]} */
    const wanted = view.picks.map(({ id, name }, at) => ({
      id,
      frameId: details[id].frameId,
      kind: "picked",
      label: id === chosen?.id ? `${at + 1} · ${name}` : `${at + 1}`,
    }));
    if (chosen && !details[chosen.id]) wanted.push({ ...chosen, kind: "chosen", label: chosen.name });
    const inFrames = [...Map.groupBy(wanted, ({ frameId }) => frameId)].map(async ([frameId, own]) => {
      const ids = own.map(({ id }) => id);
      const { found, width } = await callFrame(this.#reader, frameId, "chosenBoxes", { ids });
      const inFrame = found.map(({ box }) => box);
      const boxes = found.length ? await boxesOnTop(this.#reader, frameId, inFrame, width) : [];
      return found.map(({ id }, at) => {
        const { kind, label } = own[ids.indexOf(id)];
        return { kind, label, box: boxes[at] };
      });
    });
    return (await Promise.all(inFrames.map(fromFrame))).flatMap((marks) => marks ?? []);
  }
}

/**
 * Resolves once the person can point in the pointing's tab, and rejects if they cannot.
 * @param {Pointing} pointing
 */
export async function startSession(pointing) {
  const tabId = pointing.tabId ?? -1;
  const first = grantOn(tabId);
  if (!first) throw new TabGone();
  const tasks = { run: () => Promise.reject(new Error("Pointing gives the gateway no task.")) };
  const caller = new Caller(() => grantOn(tabId) ?? first, { timeoutMs: Infinity, tasks });
  const action = new Action(caller, { tool: "browser_ask_user", args: {} }, { tier: "read-only" });
  caller.actions.push(action);
  const stop = () => {
    caller.abort(new Failure("timeout", "The person has stopped pointing.", "Ask again."));
    caller.end();
    // No agent's call will take the debugger off the person's tab later.
    if (action.state?.isIdle && holdings.get(tabId)?.kind !== "opened") platform.detach(tabId).catch(ignore);
  };
  pointing.stopSession();
  pointing.stopSession = stop;
  /** @param {any} error */
  const fail = (error) => {
    if (caller.signal.aborted) return;
    stop();
    // The picks that were made can still be sent.
    if (!pointing.view.picks.length) pointing.end("withdrawn", "The page can no longer be pointed at.");
    if (!(error instanceof Failure)) console.error(error);
  };
  try {
    action.bindTo(tabId);
    action.enter(track(tabId), await existingTab(tabId));
    // Chromium's debugging bar moves the page, so it comes now and not with the first picture.
    await platform.attach(tabId, action.tab, { isQuiet: true });
    const session = new Session(pointing, action);
    session.run(await session.cover()).then(() => fail(action.signal.reason), fail);
  } catch (error) {
    fail(error);
    throw error;
  }
}
