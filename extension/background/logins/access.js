/** Which agent may use which login. */

import { Failure } from "../../shared/failure.js";
import { CODE_SUFFIX, isSameName, keySubject, pairingSubject } from "../../shared/logins.js";
import { hasTier, withKey } from "../access/grant.js";
import { isAllowed, isBlocked, isForKey, isUnasked } from "../access/sites.js";
import { badParams } from "../base/errors.js";
import { allLogins } from "./store.js";

/** @import { LoginView } from "../../shared/logins.js" */
/** @import { Grant, KeyLimits } from "../access/grant.js" */

/** @typedef {"password" | "code"} LoginPart */

/** @type {Map<string, string>} By the pairing's id. */
let subjects = new Map();

/** @param {import("../../shared/settings.js").PairingSettings[]} pairings */
export function notePairingSubjects(pairings) {
  subjects = new Map(pairings.map((pairing) => [pairing.id, pairingSubject(pairing)]));
}

/**
 * @param {Grant} grant
 * @param {LoginView} login
 */
function isOpenTo({ pairing, key }, { openTo }) {
  return openTo.some((each) => each === subjects.get(pairing) || (key && each === keySubject(key)));
}

/**
 * @param {Grant} grant
 * @param {LoginView} login
 */
export function mayUse(grant, login) {
  return isOpenTo(grant, login) && (login.allowsScripts || !hasTier(grant, "full"));
}

/**
 * The login that `secret` names. One that is not open to the agent is unknown to it.
 * @param {Grant} grant
 * @param {string} secret
 */
export function loginNamed(grant, secret) {
  /** @type {LoginPart} */
  const part = CODE_SUFFIX.test(secret) ? "code" : "password";
  const name = secret.replace(CODE_SUFFIX, "");
  const login = allLogins().find((each) => isSameName(each.name, name) && isOpenTo(grant, each));
  if (!login)
    throw badParams(
      "You have no login of that name.",
      "secret takes a name from logins in browser_status, or NAME:code. The person adds logins on the options page.",
    );
  if (!mayUse(grant, login))
    throw new Failure(
      "permission_denied",
      "An agent that may run scripts could read the password, so it may not use this login.",
      "Work at navigate-allowlist, as with a key of that tier, or ask the person to allow scripts for this login.",
    );
  if (part === "code" && !login.hasCode)
    throw badParams(
      "That login has no authenticator key.",
      "Have the person enter the code, with browser_ask_user.",
    );
  return { login, part };
}

/**
 * @param {Grant} grant
 * @param {LoginView} login
 */
function isListed(grant, login) {
  const root = `${login.site}/`;
  // A pattern can allow the login page and not the site's root.
  const mayReach = grant.allowUrls.length
    ? isForKey(grant, root) && !isBlocked(grant, root)
    : isAllowed(grant, root) || isUnasked(grant, root);
  return mayUse(grant, login) && hasTier(grant, "navigate-allowlist") && mayReach;
}

/**
 * What a gateway needs for browser_status.
 * @param {Grant} grant A pairing's.
 * @param {KeyLimits[]} keys
 * @returns Each with `agents`: the ids of the keys that may use it, and null for the agents that have the token.
 */
export function listedLogins(grant, keys) {
  return allLogins().flatMap((login) => {
    const { name, site, user, hasCode } = login;
    const able = [undefined, ...keys].filter((key) => isListed(withKey(grant, key), login));
    return able.length ? [{ name, site, user, hasCode, agents: able.map((key) => key?.id ?? null) }] : [];
  });
}
