/** Makes a routine of recorded steps. */

import { Failure } from "../failure.js";
import { messagePattern, urlPattern } from "./effects.js";
import { FORMAT, READING_TOOLS, readRoutine } from "./format.js";
import { convertArgs, placeholdersIn, withPlaceholders } from "./parameters.js";
import { targetFrom } from "./targets.js";

/** @import { Values } from "./parameters.js" */
/** @import { Effect, RecordedStep, Routine, RoutineStep } from "./types.js" */

const PROBLEMS = {
  secret: [
    "enters a secret, and a secret is never part of a routine",
    "Make the whole value a parameter, fill the field from one of the person's logins, or leave the step out.",
  ],
  point: [
    "acts on a point, which has no lasting identity",
    "Do it again with a ref or a locator, or leave the step out.",
  ],
  unidentified: [
    "acts on an element that has no lasting identity: only its position sets it apart",
    "Use an element with a name or a row of its own, or leave the step out.",
  ],
};

/**
 * Why a step cannot be part of a routine, if so.
 * @param {RecordedStep} step
 * @returns {keyof typeof PROBLEMS | null}
 */
export function problemOf({ tool, args, target, to, isSecret, secretParam }) {
  if (isSecret && secretParam === undefined) return "secret";
  if (args.x !== undefined || args.toX !== undefined || (tool === "browser_drag" && args.path))
    return "point";
  const isLocatorWait = tool === "browser_wait" && !/^\s*@?s\d+:/.test(args.ref ?? "");
  const needed = [...(args.ref === undefined || isLocatorWait ? [] : [target]), ...(args.to ? [to] : [])];
  return [...needed, ...(target ? [target] : [])].every((each) => each && targetFrom(each, {}))
    ? null
    : "unidentified";
}

/** @param {keyof typeof PROBLEMS} problem */
export function problemWords(problem) {
  return `It ${PROBLEMS[problem][0]}.`;
}

/**
 * @param {string} message
 * @param {string} hint
 */
function refusal(message, hint) {
  return new Failure("bad_params", `${message} Nothing was saved.`, hint);
}

/** @param {Values} examples */
function requireDistinct(examples) {
  const entries = Object.entries(examples);
  for (const [name, example] of entries) {
    const [first] = entries.find(([, other]) => other === example) ?? [];
    if (!example.trim() || first !== name)
      throw refusal(
        example.trim()
          ? `The parameters ${first} and ${name} have the same example, so they cannot be told apart.`
          : `The parameter ${name} has no example.`,
        "Give each the value that it had in the recorded steps. Record them with different values.",
      );
  }
}

/**
 * @param {RecordedStep} step
 * @param {RecordedStep | undefined} next
 * @param {Values} examples
 * @returns {Effect}
 */
function effectOf({ effect }, next, examples) {
  // What a lookup shows before it is read is the item's data, not a message.
  const isData = !effect.sends && READING_TOOLS.includes(next?.tool ?? "");
  return {
    ...effect,
    url: effect.url && urlPattern(effect.url, examples),
    message: effect.message && !isData ? messagePattern(effect.message, examples) : undefined,
  };
}

/**
 * @param {RecordedStep} step
 * @param {Values} examples
 * @returns {RoutineStep}
 */
function stepFrom({ tool, args: { ref, ...args }, target, to, focus, secretParam }, examples) {
  delete args.to;
  const [own, goal, focused] = [target, to, focus].map(
    (description) => (description && targetFrom(description, examples)) ?? undefined,
  );
  // A click would switch off a box that another item has ticked already.
  if (tool === "browser_click" && target?.isChecked !== undefined && !Object.keys(args).length)
    return {
      tool: "browser_fill",
      target: own,
      args: { value: String(!target.isChecked || target.role === "radio") },
    };
  const convert = (/** @type {string} */ text, /** @type {any} */ syntax) =>
    withPlaceholders(text, examples, syntax);
  const given = convertArgs(tool, ref === undefined || own ? args : { ...args, ref }, convert);
  if (secretParam !== undefined) given[tool === "browser_fill" ? "value" : "text"] = `{{${secretParam}}}`;
  return { tool, target: own, to: goal, focus: focused, args: given };
}

/**
 * Each example becomes its parameter wherever it stands. Throws a `Failure` that says why the steps make no routine.
 * @param {string} name
 * @param {(RecordedStep & {number?: number})[]} recorded Messages call a step by its `number`, if it has one.
 * @param {Values} examples
 * @returns {Routine}
 */
export function buildRoutine(name, recorded, examples) {
  requireDistinct(examples);
  const tabs = [recorded[0]?.tabId];
  const numberOf = (/** @type {number} */ tabId) => tabs.indexOf(tabId) + 1 || tabs.push(tabId);
  const steps = recorded.map((each, at) => {
    const label = `Step ${each.number ?? at + 1}`;
    const problem = problemOf(each);
    if (problem) throw refusal(`${label} ${PROBLEMS[problem][0]}.`, PROBLEMS[problem][1]);
    if (!tabs.includes(each.tabId) && each.tool !== "browser_tab_open" && each.args.url === undefined)
      throw refusal(
        `${label} is in a tab that no earlier step opened.`,
        "Include the step that opened it, or one that goes to its address.",
      );
    const tab = numberOf(each.tabId);
    const step = stepFrom(each, examples);
    const effect = step.tool === each.tool ? effectOf(each, recorded[at + 1], examples) : {};
    const opensTab = each.effect.opensTab && numberOf(each.effect.opensTab);
    return { ...step, tab: tab > 1 ? tab : undefined, effect: { ...effect, opensTab } };
  });
  const used = placeholdersIn(steps.map((step) => ({ ...step, effect: undefined })));
  const unused = Object.keys(examples).find((each) => !used.includes(each));
  const secretParams = [...new Set(recorded.flatMap(({ secretParam }) => secretParam ?? []))];
  const routine = readRoutine({ format: FORMAT, name, params: Object.keys(examples), secretParams, steps });
  if (unused === undefined) return routine;
  throw refusal(
    `The example of the parameter ${unused} is in none of the steps.`,
    "Give it exactly as it stood in a value, an address or a target, as whole words.",
  );
}
