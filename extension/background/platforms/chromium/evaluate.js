import { Failure } from "../../../shared/failure.js";
import { IDLE_PAGE_ANSWERS_WITHIN_MS, LONGEST_LOOP_MS } from "../../../shared/timings.js";
import { ignore } from "../../base/errors.js";
import { within } from "../../base/waiting.js";
import { evaluateInPage } from "../../page/evaluate-in-page.js";
import { ScriptInterrupted, scriptTimedOut } from "../../page/evaluation.js";
import { tabStates } from "../../tab/registry.js";
import { isAttached, send, whyDetached } from "./session.js";

/** @import { Platform } from "../../base/platform.js" */

/** @type {Platform["evaluate"]} */
export async function evaluate(tabId, expression, ms) {
  if (!isAttached(tabId)) {
    const reply = await evaluateInPage(tabId, expression, ms);
    if (reply !== null) return reply;
    throw new Failure(
      "unsupported",
      `The page forbids scripts from text, so only the debugger can run one. ${whyDetached(tabId)}`,
      "Reload the page, or use the other tools.",
    );
  }
  const running = send(tabId, "Runtime.evaluate", {
    expression,
    awaitPromise: true,
    returnByValue: true,
    timeout: LONGEST_LOOP_MS,
  });
  const reply = await within(running, ms, null).catch((error) => {
    throw /terminated|Internal error/.test(error.message) ? scriptTimedOut() : new ScriptInterrupted();
  });
  if (!reply) {
    // A loop that began after an await is past the reach of `timeout`.
    const answers = await within(
      send(tabId, "Runtime.evaluate", { expression: "0" }),
      IDLE_PAGE_ANSWERS_WITHIN_MS,
      null,
    );
    if (!answers && !tabStates.get(tabId)?.dialogs.open)
      send(tabId, "Runtime.terminateExecution").catch(ignore);
    throw scriptTimedOut();
  }
  const { exceptionDetails, result } = reply;
  return exceptionDetails
    ? JSON.stringify({ thrown: exceptionDetails.exception?.description ?? exceptionDetails.text })
    : result.value;
}
