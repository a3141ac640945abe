import { Failure } from "../../../shared/failure.js";
import { within } from "../../base/waiting.js";
import { evaluateInPage } from "../../page/evaluate-in-page.js";
import { ScriptInterrupted, scriptTimedOut } from "../../page/evaluation.js";

/** @import { Platform } from "../../base/platform.js" */

/** @type {Platform["evaluate"]} */
export async function evaluate(tabId, expression, ms) {
  const reply = await evaluateInPage(tabId, expression, ms);
  if (reply !== null) return reply;
  const userScripts = /** @type {any} */ (browser).userScripts;
  if (!userScripts?.execute) {
    throw new Failure(
      "unsupported",
      "This page's content security policy forbids scripts from text, and the extension lacks the user scripts permission.",
      'Ask the person to press Allow beside "Scripts on strict sites" on the bbridge options page.',
    );
  }
  const running = userScripts.execute({
    target: { tabId },
    world: "MAIN",
    injectImmediately: true,
    js: [{ code: expression }],
  });
  const results = await within(running, ms, null).catch((error) => [{ error }]);
  if (!results) throw scriptTimedOut();
  const [{ result, error }] = results;
  if (error) return JSON.stringify({ thrown: String(error.message ?? error) });
  if (typeof result !== "string") throw new ScriptInterrupted();
  return result;
}
