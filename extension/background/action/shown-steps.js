/** What the person is shown of the actions that they are asked to approve. */

import { TOOL_TIERS } from "../../shared/protocol.js";
import { presentId } from "../access/ownership.js";
import { hostOf } from "../access/sites.js";
import { describeTab, usableTab } from "../access/tabs.js";
import { ignore } from "../base/errors.js";
import { callFrame } from "../page/call-frame.js";
import { frameReceiving } from "../page/frames.js";
import { targetOf, withTarget } from "../page/target.js";
import { parseRef, tabOfRef } from "../tab/generations.js";
import { tabStates } from "../tab/registry.js";

/** @import { ShownStep } from "../../shared/view.js" */
/** @import { Action, Step } from "./action.js" */

const LONGEST_VALUE = 4000;
const NOT_SHOWN = ["ref", "tabId", "observe", "timeoutMs", "waitFor", "maxBytes"];
const TYPED = ["value", "text"];
const AT_THE_FOCUS = ["browser_type", "browser_press"];

/**
 * @param {Action} reader
 * @param {Step} step
 * @param {boolean} isNext Its target must be there. A later step's may be yet to come.
 */
export async function describeTarget(reader, { tool, args: { ref, x, y } }, isNext) {
  /** @param {{frameId: number, ref?: number, point?: Point}} place */
  const describe = ({ frameId, ...place }) => callFrame(reader, frameId, "describeTarget", place);
  if (ref !== undefined)
    return isNext ? withTarget(reader, ref, describe) : targetOf(reader, ref).then(describe).catch(ignore);
  const point = x === undefined ? undefined : { x, y };
  if (isNext && (point || AT_THE_FOCUS.includes(tool))) return describe(await frameReceiving(reader, point));
  return undefined;
}

/**
 * @param {string} name
 * @param {any} value
 */
function shownValue(name, value) {
  const plain = name === "files" ? value.map((/** @type {{name: string}} */ file) => file.name) : value;
  const text = [plain]
    .flat()
    .map((each) => (typeof each === "string" ? each : JSON.stringify(each)))
    .join(", ");
  return text.length > LONGEST_VALUE
    ? `${text.slice(0, LONGEST_VALUE)}… (+${text.length - LONGEST_VALUE})`
    : text;
}

/**
 * @param {Action} action
 * @param {Step} step
 * @param {number} tabId
 * @returns {Promise<ShownStep>}
 */
async function describeStep(action, step, tabId) {
  const isNext = step === action.step;
  const { tab, address } = await usableTab(action.caller.grant, tabId, isNext ? "handle" : "page");
  const state = tabStates.get(tabId);
  const reader = state && action.reader(state, tab);
  const target = reader && (await describeTarget(reader, step, isNext));
  if (isNext) action.target ||= target?.name ?? "";
  /** A later step's locator may find something else by then, so it is shown as it was given. */
  const wordsFor = async (/** @type {unknown} */ ref) =>
    reader && typeof ref === "string" && parseRef(ref)
      ? ((await describeTarget(reader, { ...step, args: { ref } }, false))?.words ?? ref)
      : ref;
  const details = Object.entries({ ...step.args, to: await wordsFor(step.args.to) })
    .filter(([name, value]) => value !== undefined && !NOT_SHOWN.includes(name))
    .map(([name, value]) => ({
      name,
      value: target?.isSecret && TYPED.includes(name) ? "••••" : shownValue(name, value),
    }));
  const dialog = step.tool === "browser_dialog" && isNext ? state?.dialogs.open?.message : undefined;
  const isCertain = isNext || parseRef(step.args.ref ?? "");
  return {
    tool: step.tool,
    page: { tabId, title: describeTab(action.caller.grant, tab).title.slice(0, 100), host: hostOf(address) },
    target: String(dialog ?? (isNext ? target?.words : await wordsFor(step.args.ref)) ?? ""),
    field: isCertain && target?.kind ? { kind: target.kind, name: target.label } : undefined,
    details,
  };
}

/** @param {Action} action Its input has been given, so its target may be gone. What it typed is in the page. */
export async function describeGiven(action) {
  const args = Object.fromEntries(Object.entries(action.step.args).filter(([name]) => !TYPED.includes(name)));
  const shown = await describeStep(action, { ...action.step, args }, action.tabId);
  return { ...shown, target: action.target || shown.target };
}

/**
 * The action and the rest of its batch, as far as each step's tab can be foreseen. Later steps are asked about
 * when their turn comes.
 * @param {Action} action
 */
export async function describeSteps(action) {
  const tiers = /** @type {Record<string, string>} */ (TOOL_TIERS);
  const described = [
    { step: action.step, tabId: action.tabId, shown: await describeStep(action, action.step, action.tabId) },
  ];
  for (const step of action.caller.laterSteps) {
    const named = step.args.tabId ?? tabOfRef(step.args.ref) ?? step.expectedTabId;
    if (tiers[step.tool] === "read-only") continue;
    const tabId = typeof named === "number" ? presentId(named) : undefined;
    const shown = tabId !== undefined && (await describeStep(action, step, tabId).catch(ignore));
    if (!shown) break;
    described.push({ step, tabId, shown });
  }
  return described;
}
