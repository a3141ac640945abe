/** The two ways in which pointing begins, and the way in which an agent gets the picks. */

import { Failure } from "../../shared/failure.js";
import { LONGEST_QUESTION_WAIT_MS, STEP_RESERVE_MS } from "../../shared/timings.js";
import { takenBack } from "../access/decide.js";
import { agentId } from "../access/grant.js";
import { holdings, noteReader } from "../access/ownership.js";
import {
  openPointing,
  openPointings,
  pointingIn,
  pointingWithId,
  readyPointings,
} from "../access/pointings.js";
import { withdrawQuestionsOf } from "../access/questions.js";
import { share } from "../access/sharing.js";
import { hostOf, isAllowed, urlRefused } from "../access/sites.js";
import { chooseTab, usableTab } from "../access/tabs.js";
import { ignore } from "../base/errors.js";
import { bringForward, existingTab } from "../base/tabs.js";
import { now } from "../base/waiting.js";
import { describePick, picturePick } from "./pick-details.js";
import { startSession } from "./pointing-session.js";

/** @import { AskUserArgs, AskUserResult, PickedElement } from "../../shared/tools.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Pointing } from "../access/pointings.js" */
/** @import { Action, Caller } from "../action/action.js" */

/**
 * @param {Pointing} pointing
 * @param {number} tabId
 */
async function pointIn(pointing, tabId) {
  const { url } = await existingTab(tabId);
  pointing.tabId = tabId;
  Object.assign(pointing.view, { tabId, site: hostOf(url ?? "") });
  pointing.changed();
  await bringForward(tabId);
  await startSession(pointing);
}

/**
 * The person's own start, which shares the tab if need be. It answers an agent that has had no pick yet.
 * @param {number} tabId
 * @param {Grant} grant Of the pairing that has the tab, or is to have it.
 */
export async function startPointing(tabId, grant) {
  if (pointingIn(tabId)) return bringForward(tabId);
  if ((holdings.get(tabId)?.kind ?? "borrowed") === "borrowed") await share(tabId, grant);
  const held = holdings.get(tabId);
  if (!held) throw new Error("Only web pages can be shared.");
  const asked = openPointings().find(
    ({ view: { pairing, agent, picks }, key }) =>
      pairing === held.grant.pairing &&
      !picks.length &&
      (held.kind === "shared" || agentId({ agent, key }) === agentId(held.grant)),
  );
  await pointIn(asked ?? openPointing(held.grant.pairing), tabId);
}

/** After the background has been stopped. */
export function resumePointings() {
  for (const pointing of openPointings()) if (pointing.tabId !== null) startSession(pointing).catch(ignore);
}

/**
 * @param {Caller} caller
 * @param {AskUserArgs} args
 */
async function askAnew(caller, args) {
  const { grant } = caller;
  const begun = openPointings().find((each) => each.isFor(grant));
  const isKept = begun && (args.tabId === undefined || begun.view.picks.length || !begun.view.agent);
  const tabId = isKept ? begun.tabId : await chooseTab(grant, args, { orActive: false });
  const moves = tabId !== null && tabId !== begun?.tabId;
  if (moves) {
    caller.site = hostOf((await caller.whenApproved(() => usableTab(caller.grant, tabId, "page"))).address);
    if (pointingIn(tabId))
      throw new Failure("busy", "The person is pointing in that tab for another agent.", "Try again later.");
    if (!holdings.has(tabId)) noteReader(tabId, caller.grant);
  }
  caller.signal.throwIfAborted();
  withdrawQuestionsOf(grant);
  const pointing = begun ?? openPointing(grant.pairing, grant);
  // What the person began by themselves is not interrupted.
  if (!pointing.view.agent) return pointing;
  pointing.view.message = args.message?.trim().slice(0, 2000) ?? pointing.view.message;
  pointing.changed();
  if (moves) await pointIn(pointing, tabId);
  if (pointing.status === "waiting" && (moves || !begun)) pointing.show();
  return pointing;
}

/**
 * @param {Caller} caller
 * @param {AskUserArgs} args
 * @param {Pointing} [known] The one whose id was given.
 * @returns Null once there are picks. The arguments then name them and their tab, for `collectPicks`.
 */
export async function askToPoint(caller, args, known) {
  const pointing = known ?? readyPointings(caller.grant).at(0) ?? (await askAnew(caller, args));
  const ms = Math.min(LONGEST_QUESTION_WAIT_MS, caller.deadline - now() - STEP_RESERVE_MS);
  await pointing.wait({ signal: caller.signal, ms, outlastsLink: known !== undefined });
  const { tabId, status, view, reason } = pointing;
  if (status !== "done")
    return {
      tabId: tabId ?? undefined,
      status: /** @type {AskUserResult["status"]} */ (status),
      id: view.id,
      note: reason && `The person did not answer. ${reason}`,
    };
  Object.assign(args, { tabId, id: view.id });
  return null;
}

/**
 * The picks were made under the rules of the tab, and this agent's may be narrower.
 * @param {Action} action
 * @param {AskUserArgs} args
 */
export async function collectPicks(action, { id = "" }) {
  const pointing = pointingWithId(id);
  if (pointing?.status !== "done") throw takenBack();
  const mayRead = (/** @type {string} */ address) => isAllowed(action.grant, address);
  /** @type {PickedElement[]} */
  const picked = [];
  for (const { id: pickId, name, comment } of pointing.view.picks) {
    const then = pointing.details[pickId];
    if (!then.addresses.every(mayRead)) {
      action.notes.add("What the person picked on pages that you may not read is left out.");
      continue;
    }
    const present = await describePick(action, then.frameId, pickId);
    const picture = then.picture?.addresses.every(mayRead)
      ? then.picture
      : present && (await picturePick(action, present.ref));
    for (const address of [...then.addresses, ...(picture?.addresses ?? [])]) action.noteRead(address);
    const { ref, source = then.source } = present ?? then;
    const { image, scale } = picture ?? {};
    picked.push({ ref, comment, element: name, source, image, scale });
    if (!present) action.notes.add(`${ref} has left the page since it was picked, so that ref is stale.`);
    if (!picture) action.notes.add(`${ref} could not be pictured.`);
  }
  if (!picked.length) throw urlRefused("What the person picked is on a page that you may not read.");
  action.signal.throwIfAborted();
  pointing.noteCollected();
  return { status: /** @type {const} */ ("done"), id, picked };
}
