/** browser_fill with `secret`: enters a login's password or one-time code, which the agent never sees. */

import { Failure } from "../../shared/failure.js";
import { CODE_SUFFIX } from "../../shared/logins.js";
import { withoutInvisible } from "../../shared/page-text.js";
import { APPROVED_WORK_MS, CODE_SENT_WITHIN_MS } from "../../shared/timings.js";
import { FIELD_LEFT, unverified } from "../../shared/unverified.js";
import { badParams } from "../base/errors.js";
import { now, sleep, unlessAborted } from "../base/waiting.js";
import { loginNamed } from "../logins/access.js";
import { withTicket } from "../logins/handover.js";
import { requireConsent } from "../logins/requests.js";
import { reserveForLogin } from "../logins/scripts.js";
import { isLocked, secretsOf } from "../logins/store.js";
import { codeAt, endOfCode } from "../logins/totp.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { retrying, withTarget } from "../page/target.js";
import { maskStoredValue } from "../tab/secrets.js";

/** @import { CodeKey } from "../../shared/logins.js" */
/** @import { FillArgs } from "../../shared/tools.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Action } from "../action/action.js" */
/** @import { LoginPart } from "../logins/access.js" */
/** @import { Login } from "../logins/store.js" */
/** @import { Target } from "../page/target.js" */

const MASKED_CODES = 4;
const OTHER_KIND = {
  password: "A login's password goes only into a password field, with its text hidden.",
  code: "A login's code goes only into a field or boxes for a one-time code.",
};

/** @type {Map<string, number>} When the code that each login entered last is replaced, by the login's id. */
const usedCodes = new Map();

/**
 * @param {FillArgs} args
 * @param {Grant} grant
 */
export function vetFill({ value, secret }, grant) {
  if ((value === undefined) === (secret === undefined))
    throw badParams("browser_fill takes either value or secret.", "Give one of them.");
  if (secret !== undefined) loginNamed(grant, secret);
}

/**
 * How long a routine's step may wait for a code that has not been used yet.
 * @param {string} [secret] The step's.
 */
export function codeWaitMs(secret = "") {
  return CODE_SUFFIX.test(secret) ? Math.max(Date.now(), ...usedCodes.values()) - Date.now() : 0;
}

/**
 * The present code, or the next if this one is about to expire. Sites take a code only once, so a routine, which
 * cannot think of trying again, also waits if it has been used.
 * @param {Action} action
 * @param {Login} login
 * @param {CodeKey} codeKey
 */
async function freshCode({ step, deadline, signal, notes }, { id }, codeKey) {
  const isUsed = () => usedCodes.get(id) === endOfCode(codeKey, Date.now());
  const left = () => endOfCode(codeKey, Date.now()) - Date.now();
  const waits = left() < CODE_SENT_WITHIN_MS || (isUsed() && step.targets);
  // A timer can fire a moment early.
  if (waits && now() + left() + APPROVED_WORK_MS < deadline) await unlessAborted(sleep(left() + 20), signal);
  if (isUsed())
    notes.add(
      `This code has been entered before. If the site refuses it, the next comes in ${Math.ceil(left() / 1000)} s.`,
    );
  const time = Date.now();
  const ends = endOfCode(codeKey, time);
  // Expired codes make way for new ones, so that they cannot crowd a password out of what is masked.
  const slot = `${id} ${codeKey.digits} ${(ends / 1000 / codeKey.period) % MASKED_CODES}`;
  return { value: await codeAt(codeKey, time), ends, slot };
}

/**
 * @param {Action} action
 * @param {Login} login
 * @param {LoginPart} part
 * @returns {Promise<{value: string, ends?: number, slot?: string}>}
 */
async function valueOf(action, login, part) {
  await requireConsent(action, login, part);
  const secrets = await secretsOf(login);
  if (!secrets)
    throw new Failure(
      "permission_denied",
      `That login ${isLocked() ? "has been locked" : "is damaged, and cannot be decrypted"}. Nothing was typed.`,
      "Ask the person to look at it on the options page.",
    );
  const { password, codeKey } = secrets;
  return part === "code" && codeKey ? freshCode(action, login, codeKey) : { value: password };
}

/**
 * Refuses a target before the person is asked and before anything is decrypted.
 * @param {Action} action
 * @param {Target} target
 * @param {Login} login
 * @param {LoginPart} part
 * @returns {Promise<Target>}
 */
async function requireRightField(action, { frameId, ref }, login, part) {
  const { origin, name, fits } = await callFrame(action, frameId, "describeLoginField", { ref, part });
  action.target = `${name} (${login.name})`.trim();
  if (origin !== login.site)
    throw new Failure(
      "permission_denied",
      "The field is on another site than the login's. Nothing was typed.",
      "browser_status shows each login's site. The scheme, the host and the port must all match.",
    );
  if (!fits)
    throw new Failure(
      "permission_denied",
      `${OTHER_KIND[part]} Nothing was typed.`,
      "Give the ref of that field.",
    );
  return { frameId, ref };
}

/**
 * @param {Action} action
 * @param {FillArgs & {secret: string}} args
 */
export async function fillSecret(action, args) {
  const { tabId, signal } = action;
  const { login, part } = loginNamed(action.grant, args.secret);
  /** @type {(() => Promise<object>) | undefined} */
  let readBack;
  const give = async () => {
    const { frameId, ref } = await withTarget(action, args.ref, (target) =>
      requireRightField(action, target, login, part),
    );
    const page = action.state.documents.in(frameId).signal;
    const { value, ends, slot } = await valueOf(action, login, part);
    page.throwIfAborted();
    await maskStoredValue(withoutInvisible(value), slot);
    await reserveForLogin(action, frameId, login);
    await retrying(action, () => callFrame(action, frameId, "focusLoginField", { ref, part }));
    const refusal = await action.give(frameId, () => {
      // The person may have changed the login meanwhile.
      const origin = loginNamed(action.grant, args.secret).login.site === login.site ? login.site : "";
      return withTicket({ tabId, frameId, origin, value, signal }, (ticket) =>
        callFrame(action, frameId, "enterLogin", { ref, part, ticket }).catch(unlessFrameLost),
      );
    });
    if (refusal) {
      action.retract();
      throw new Failure(refusal.code, `${refusal.message} Nothing was typed.`, "Take a browser_snapshot.");
    }
    if (ends) usedCodes.set(login.id, ends);
    action.synthetic = true;
    readBack = async () =>
      (!page.aborted && (await callFrame(action, frameId, "verifyLogin").catch(unlessFrameLost))) ||
      FIELD_LEFT;
  };
  let isReadBack = false;
  const check = async () => ((isReadBack = true), readBack?.());
  const result = await act(action, args, { give, check, entersText: true });
  const doubt = unverified("the action was cut short");
  return isReadBack ? result : { ...result, ...doubt, note: result.note ?? doubt.note };
}
