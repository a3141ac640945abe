/** What the person is shown of the actions that they are asked to approve. */

import { TOOL_TIERS } from "../../shared/protocol.js";
import { ignore } from "../base/errors.js";
import { pageString } from "../base/text.js";
import { callFrame } from "../page/call-frame.js";
import { frameReceiving } from "../page/frames.js";
import { targetOf, withTarget } from "../page/target.js";
import { parseRef } from "../tab/generations.js";

/** @import { ShownStep } from "../../shared/view.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Step } from "./asking.js" */

const LONGEST_VALUE = 4000;
const NOT_SHOWN = ["ref", "tabId", "observe", "timeoutMs", "waitFor"];
const TYPED = ["value", "text"];
const AT_THE_FOCUS = ["browser_type", "browser_press"];

/**
 * @param {Action} action
 * @param {Step} step
 * @param {boolean} isNext Its target must be there. A later step's may be yet to come.
 */
async function describeTarget(action, { tool, args: { ref, x, y } }, isNext) {
  /** @param {{frameId: number, ref?: number, point?: Point}} place */
  const describe = ({ frameId, ...place }) => callFrame(action, frameId, "describeTarget", place);
  if (ref !== undefined)
    return isNext ? withTarget(action, ref, describe) : targetOf(action, ref).then(describe).catch(ignore);
  const point = x === undefined ? undefined : { x, y };
  if (isNext && (point || AT_THE_FOCUS.includes(tool))) return describe(await frameReceiving(action, point));
  return undefined;
}

/**
 * @param {string} name
 * @param {any} value
 */
function shownValue(name, value) {
  const plain = name === "files" ? value.map((/** @type {{name: string}} */ file) => file.name) : value;
  const text = typeof plain === "string" ? plain : JSON.stringify(plain);
  return text.length > LONGEST_VALUE
    ? `${text.slice(0, LONGEST_VALUE)}… (+${text.length - LONGEST_VALUE})`
    : text;
}

/**
 * @param {Action} action
 * @param {Step[]} steps The one that is held up, and the rest of its batch.
 * @returns {Promise<{url: string, page: string, steps: ShownStep[]}>}
 */
export async function describeSteps(action, steps) {
  const tiers = /** @type {Record<string, string>} */ (TOOL_TIERS);
  const shown = [];
  for (const step of steps.filter(({ tool }) => tiers[tool] !== "read-only")) {
    const isNext = step === steps[0];
    const target = await describeTarget(action, step, isNext);
    /** A later step's locator may find something else by then, so it is shown as it was given. */
    const wordsFor = async (/** @type {unknown} */ ref) =>
      typeof ref === "string" && parseRef(ref)
        ? ((await describeTarget(action, { ...step, args: { ref } }, false))?.words ?? ref)
        : ref;
    const details = Object.entries({ ...step.args, to: await wordsFor(step.args.to) })
      .filter(([name, value]) => value !== undefined && !NOT_SHOWN.includes(name))
      .map(([name, value]) => ({
        name,
        value: target?.isSecret && TYPED.includes(name) ? "••••" : shownValue(name, value),
      }));
    shown.push({
      tool: step.tool,
      target: String((isNext ? target?.words : await wordsFor(step.args.ref)) ?? ""),
      details,
    });
  }
  return { url: action.tab.url ?? "", page: pageString(action.tab.title ?? "", 100), steps: shown };
}
