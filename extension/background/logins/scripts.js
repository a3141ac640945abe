/**
 * Keeps agents' scripts and logins out of each other's documents. A document carries its own marks, in the isolated
 * world, so they outlast the background and return with it from the back/forward cache.
 */

import { Failure } from "../../shared/failure.js";
import { FRAME_ANSWERS_WITHIN_MS } from "../../shared/timings.js";
import { hasTier } from "../access/grant.js";
import { lookInto } from "../access/origins.js";
import { ignore } from "../base/errors.js";
import { within } from "../base/waiting.js";
import { mayUse } from "./access.js";
import { loginSpansIn } from "./leaks.js";
import { allLogins } from "./store.js";

/** @import { LoginView } from "../../shared/logins.js" */
/** @import { Action } from "../action/action.js" */

const MOST_TABS = 500;

/** @type {[tabId: number, loginId: string][]} The tabs that logins were entered in, oldest first. */
let entered = [];

export async function loadLoginTabs() {
  entered = /** @type {typeof entered} */ ((await chrome.storage.session.get("loginTabs")).loginTabs ?? []);
}

/**
 * Call it before an agent's script runs in a tab's top document.
 * @param {number} tabId
 */
export async function noteScript(tabId) {
  if (allLogins().length)
    await lookInto(tabId, 0, () => void Object.assign(globalThis, { bbridgeRanScript: true }));
}

/**
 * Call it before a login's value goes into a frame. A script that ran there earlier could be listening.
 * @param {Action} action
 * @param {number} frameId
 * @param {LoginView} login
 */
export async function reserveForLogin({ tabId }, frameId, { id, allowsScripts }) {
  const ranNoScript = () => !("bbridgeRanScript" in globalThis);
  if (!allowsScripts && !(await lookInto(tabId, 0, ranNoScript)))
    throw new Failure(
      "permission_denied",
      "A script that an agent ran may be in this page, and could read the login. Nothing was typed.",
      "Reload the page, then fill the field again.",
    );
  entered = [
    ...entered.filter(([tab, login]) => tab !== tabId || login !== id).slice(-MOST_TABS),
    [tabId, id],
  ];
  await chrome.storage.session.set({ loginTabs: entered });
  await lookInto(tabId, frameId, () => void Object.assign(globalThis, { bbridgeHoldsLogin: true }));
}

/** Runs in each frame. A site can put the password into its next page, as after a failed sign-in. */
function contentOfDocument() {
  const values = [...document.querySelectorAll("input")].map(({ value }) => value);
  return {
    isMarked: "bbridgeHoldsLogin" in globalThis,
    text: [location.href, ...values, document.documentElement?.textContent].join("\n"),
  };
}

/**
 * Throws if an agent that may run scripts is about to act in a tab whose page holds a login that it may not use.
 * It can still read, as all that it reads is masked, and it can leave.
 * @param {Action} action
 */
export async function requireNoLoginHeld({ grant, tabId, tool, drives }) {
  if (!drives || tool.navigates || tool.needs || !hasTier(grant, "full")) return;
  const isUsable = (/** @type {string} */ id) =>
    allLogins().some((each) => each.id === id && mayUse(grant, each));
  if (entered.every(([tab, id]) => tab !== tabId || isUsable(id))) return;
  const target = { tabId, allFrames: true };
  const looking = chrome.scripting.executeScript({
    target,
    func: contentOfDocument,
    injectImmediately: true,
  });
  // A page that is too busy to answer may hold it. One that the browser closes to extensions does not.
  const frames = await within(looking.catch(ignore), FRAME_ANSWERS_WITHIN_MS, null);
  const holds = frames?.some(({ result }) => result?.isMarked || loginSpansIn(result?.text ?? "").length);
  if (holds || frames === null)
    throw new Failure(
      "permission_denied",
      "This page holds one of the person's logins, so an agent that may run scripts cannot act in it.",
      "Reload it, or go to another page, with browser_navigate.",
    );
}
