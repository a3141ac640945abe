/** Asks the person before a login is used: to unlock the logins, or to approve a sign-in with one that asks. */

import { Failure } from "../../shared/failure.js";
import { APPROVAL_LASTS_MS, APPROVED_WORK_MS, REFUSAL_LASTS_MS } from "../../shared/timings.js";
import { askerOf } from "../access/grant.js";
import { recordLateAnswer } from "../access/journal.js";
import { newRequestId, OpenRequest } from "../access/open-requests.js";
import { now } from "../base/waiting.js";
import { isLocked, unlock } from "./store.js";

/** @import { LoginView } from "../../shared/logins.js" */
/** @import { LoginRequest } from "../../shared/view.js" */
/** @import { Action } from "../action/action.js" */
/** @import { LoginPart } from "./access.js" */

/** @type {Map<string, OpenRequest<LoginRequest>>} By subject: who asks for which login, and in which tab. */
const pending = new Map();
/** @type {Map<string, {pairing: string, parts: Set<LoginPart> | null, until: number}>} A refusal has no parts. */
const answers = new Map();

/**
 * @param {Action} action
 * @param {LoginView} login
 * @param {string} subject
 */
function openRequest({ grant: { pairing, key }, agent, tabId }, { name, site, asks }, subject) {
  /** @type {LoginRequest} */
  const view = { kind: "login", id: newRequestId(), pairing, agent, isKey: Boolean(key), name, site, asks };
  /** @param {string} status */
  const onEnd = (status) => {
    pending.delete(subject);
    // One approval covers one sign-in: the password once, and a code once.
    if (status === "once" && asks)
      answers.set(subject, {
        pairing,
        parts: new Set(["password", "code"]),
        until: now() + APPROVAL_LASTS_MS,
      });
    if (status === "no") answers.set(subject, { pairing, parts: null, until: now() + REFUSAL_LASTS_MS });
    recordLateAnswer(view.id, status === "once" || status === "no" ? status : "unanswered");
  };
  const request = new OpenRequest(view, { tabId, key, lastsMs: APPROVAL_LASTS_MS, onEnd }).open();
  pending.set(subject, request);
  return request;
}

/**
 * Resolves once the logins are unlocked and, if this one asks, the person has approved its use.
 * @param {Action} action
 * @param {LoginView} login
 * @param {LoginPart} part
 */
export async function requireConsent(action, login, part) {
  const { grant, tabId, signal, deadline, entry } = action;
  const subject = JSON.stringify([askerOf(grant), login.id, login.site, tabId]);
  for (const [each, { until }] of answers) if (until < now()) answers.delete(each);
  const isMet = () => !isLocked() && (!login.asks || answers.get(subject)?.parts?.delete(part));
  const isRefused = () => answers.get(subject)?.parts === null;
  if (isMet()) return;
  if (!isRefused()) {
    const request = pending.get(subject) ?? openRequest(action, login, subject);
    await request.wait({ signal, ms: deadline - now() - APPROVED_WORK_MS });
    signal.throwIfAborted();
    const { status, view } = request;
    entry.noteAnswer(status === "once" || status === "no" ? status : undefined, view.id);
    if (isMet()) return;
  }
  if (isRefused())
    throw new Failure(
      "permission_denied",
      "The person has refused the use of that login.",
      "Do not try another way.",
    );
  throw new Failure(
    "approval_needed",
    `The person has yet to ${isLocked() ? "unlock their logins" : "approve the use of that login"}.`,
    "Tell the person, then repeat the call: it goes on once they have.",
  );
}

/**
 * @param {string} id
 * @param {"once" | "no"} answer
 */
export function answerLoginRequest(id, answer) {
  [...pending.values()].find(({ view }) => view.id === id)?.end(answer);
}

/**
 * Unlocks the logins, which answers each request that waits only for that.
 * @param {string} passphrase
 * @returns {Promise<boolean>} False if the passphrase is wrong.
 */
export async function unlockLogins(passphrase) {
  if (!(await unlock(passphrase))) return false;
  for (const request of [...pending.values()]) if (!request.view.asks) request.end("once");
  return true;
}

/** @param {string} pairing Its agents are paused or gone. */
export function forgetLoginAnswers(pairing) {
  for (const [subject, answer] of answers) if (answer.pairing === pairing) answers.delete(subject);
}
