/** Runs a script in the page's own world, which needs no debugger. */

import { within } from "../base/waiting.js";
import { track } from "../tab/registry.js";
import { ScriptInterrupted, scriptTimedOut } from "./evaluation.js";
import { NotInjectable } from "./inject.js";
import { loadFailure } from "./load-failure.js";

/**
 * @param {number} tabId
 * @param {string} expression
 * @param {number} ms
 * @returns {Promise<string | null>} Null if the page's content security policy forbids it.
 */
export async function evaluateInPage(tabId, expression, ms) {
  const running = chrome.scripting.executeScript({
    target: { tabId },
    world: "MAIN",
    injectImmediately: true,
    args: [expression],
    func: (source) => {
      // A page can replace `eval` and `Function`, but not what a function is made by.
      const run = (/** @type {string} */ text) => (() => {}).constructor(`return ${text}`)();
      try {
        run("0");
      } catch {
        return "forbidden";
      }
      try {
        return run(source);
      } catch (error) {
        return { thrown: `${error}` };
      }
    },
  });
  const results = await within(running, ms, null).catch((error) => {
    throw /unloaded|removed|destroyed/.test(error.message)
      ? new ScriptInterrupted()
      : new NotInjectable(error.message, loadFailure(track(tabId)));
  });
  if (!results) throw scriptTimedOut();
  const result = results[0]?.result;
  if (result?.thrown) return JSON.stringify(result);
  if (typeof result !== "string") throw new ScriptInterrupted();
  return result === "forbidden" ? null : result;
}
