/** Checks a routine that comes from storage, a file or an agent. */

import { Failure } from "../failure.js";
import { LIMITS, STEP_ARGUMENTS } from "../protocol.js";
import { placeholdersIn } from "./parameters.js";

/** @import { Routine } from "./types.js" */

/**
 * A type by its name, a list of choices, a range, `{list}`, or `{fields}` of which those in `needs` must be there.
 * @typedef {string | readonly string[] | {least: number, most: number} | {list: Rule, most?: number}
 *   | {fields: Record<string, Rule>, needs?: readonly string[]}} Rule
 */

export const FORMAT = 1;
export const READING_TOOLS = ["browser_read", "browser_table"];

const NAME = /^[^\s@\p{C}](?:[^\p{C}]{0,62}[^\s\p{C}])?$/u;
export const PARAMETER = /^[^\s{}|=\p{C}](?:[^{}|=\p{C}]{0,62}[^\s{}|=\p{C}])?$/u;
const MOST_MESSAGE_WORDS = 100;
const TAB = { least: 1, most: 20 };

/** @type {Rule} */
const TARGET = {
  fields: {
    site: "string",
    frame: "string",
    role: "string",
    name: "string",
    within: { list: { fields: { role: "string", name: "string" }, needs: ["role"] } },
    row: { list: { fields: { text: "string", column: "string" }, needs: ["text"] } },
    rowDepth: { least: 1, most: 10 },
    heading: "string",
    attribute: "string",
  },
  needs: ["site", "role", "name"],
};
/** @type {Rule} */
const EFFECT = {
  fields: {
    url: "string",
    sends: "boolean",
    message: "string",
    dialog: "string",
    download: "boolean",
    opensTab: TAB,
    changes: "boolean",
  },
};
/** @type {Rule} */
const FILES = {
  list: {
    fields: { name: "string", mimeType: "string", base64: "string", path: "string" },
    needs: ["name", "mimeType", "base64"],
  },
};

/**
 * @param {string} path
 * @param {string} problem
 */
function malformed(path, problem) {
  return new Failure(
    "bad_params",
    `The routine is malformed: ${path} ${problem}. Nothing was changed.`,
    "Correct it. browser_routine with action: show gives a routine in the right form.",
  );
}

/**
 * A copy of the value without what is absent or empty, if it keeps to the rule.
 * @param {any} value
 * @param {Rule} rule
 * @param {string} path
 * @returns {any}
 */
function checked(value, rule, path) {
  /** @type {(isRight: unknown, expected: string) => any} */
  const must = (isRight, expected) => {
    if (isRight) return value;
    throw malformed(path, `must be ${expected}`);
  };
  if (rule === "any") return value;
  if (typeof rule === "string") return must(typeof value === rule, `a ${rule}`);
  if ("includes" in rule) return must(rule.includes(value), `one of ${rule.join(", ")}`);
  if ("least" in rule) {
    const isInRange = Number.isInteger(value) && value >= rule.least && value <= rule.most;
    return must(isInRange, `a whole number from ${rule.least} to ${rule.most}`);
  }
  if ("list" in rule) {
    const { list, most = 1000 } = rule;
    must(Array.isArray(value) && value.length <= most, `a list of at most ${most}`);
    return value.map((/** @type {unknown} */ each, /** @type {number} */ at) =>
      checked(each, list, `${path}[${at}]`),
    );
  }
  must(typeof value === "object" && value && !Array.isArray(value), "an object");
  const missing = rule.needs?.find((name) => (value[name] ?? null) === null);
  if (missing) throw malformed(path, `needs ${missing}`);
  const fields = Object.entries(value).flatMap(([name, given]) => {
    if ((given ?? null) === null) return [];
    if (!Object.hasOwn(rule.fields, name))
      throw malformed(path, `has no field ${JSON.stringify(name.slice(0, 40))}`);
    const each = checked(given, rule.fields[name], `${path}.${name}`);
    const isEmpty = typeof each === "object" && !Object.keys(each).length && !rule.needs?.includes(name);
    return isEmpty ? [] : [[name, each]];
  });
  return Object.fromEntries(fields);
}

/**
 * @param {any} given
 * @param {string} path
 */
function checkedStep(given, path) {
  const tools = /** @type {Record<string, {fields: Record<string, Rule>, needs: readonly string[]}>} */ (
    STEP_ARGUMENTS
  );
  const tool = checked(given?.tool, Object.keys(tools), `${path}.tool`);
  const { ref, to, files, ...own } = tools[tool].fields;
  const needs = tools[tool].needs.filter((name) => name !== "ref");
  const isWait = tool === "browser_wait";
  const fields = {
    tool: "string",
    tab: TAB,
    ...(ref && { target: TARGET }),
    ...(to && { to: TARGET }),
    ...(/type|press/.test(tool) && { focus: TARGET }),
    args: { fields: { ...own, ...(files && { files: FILES }), ...(isWait && { ref }) }, needs },
    effect: EFFECT,
  };
  const needsTarget = tools[tool].needs.includes("ref") || /click|hover|drag/.test(tool);
  const step = checked(
    { ...given, args: given.args ?? {} },
    { fields, needs: needsTarget ? ["target"] : [] },
    path,
  );
  const wildcards = step.effect?.message
    ?.split(/\s/)
    .map((/** @type {string} */ word) => word.split("*").length - 1);
  if (wildcards?.some((/** @type {number} */ count) => count > 2) || wildcards?.length > MOST_MESSAGE_WORDS)
    throw malformed(`${path}.effect.message`, "is too long, or has more than two * in a word");
  return step;
}

/** @param {unknown} name */
export function checkedName(name) {
  const trimmed = typeof name === "string" ? name.trim().normalize() : "";
  if (NAME.test(trimmed)) return trimmed;
  throw new Failure(
    "bad_params",
    "A routine's name has 1 to 64 printable characters, and does not start with @.",
    'For example, name: "weekly report".',
  );
}

/**
 * A clean copy of a routine. Throws a `Failure` that names the first thing wrong with it.
 * @param {any} given
 * @returns {Routine}
 */
export function readRoutine(given) {
  if (given?.format > FORMAT)
    throw new Failure(
      "unsupported",
      `The routine has format ${Number(given.format)}, and this extension knows only ${FORMAT}. Nothing was changed.`,
      "Update the bbridge extension.",
    );
  if (new TextEncoder().encode(JSON.stringify(given)).length > LIMITS.ROUTINE_BYTES)
    throw new Failure(
      "too_large",
      `A routine is limited to ${LIMITS.ROUTINE_BYTES / 1024} KB, with the files that it uploads. Nothing was changed.`,
      "Split it, or leave out its large values and files.",
    );
  const fields = {
    format: { least: FORMAT, most: FORMAT },
    name: "string",
    params: { list: "string", most: 50 },
    signIn: "string",
    secretParams: { list: "string", most: 50 },
    steps: { list: "any", most: LIMITS.ROUTINE_STEPS },
  };
  const {
    name,
    params = [],
    secretParams,
    signIn,
    steps,
  } = checked(given, { fields, needs: ["format", "name", "steps"] }, "routine");
  if (!steps.length) throw malformed("routine.steps", "is empty");
  for (const [at, each] of params.entries())
    if (!PARAMETER.test(each) || params.indexOf(each) < at)
      throw malformed(
        `routine.params[${at}]`,
        "must be a new name of 1 to 64 characters, without { } | or =",
      );
  /** @type {Routine} */
  const routine = {
    format: FORMAT,
    name: checkedName(name),
    params,
    ...(signIn && { signIn: checkedName(signIn) }),
    ...(secretParams && { secretParams }),
    steps: steps.map((/** @type {unknown} */ step, /** @type {number} */ at) =>
      checkedStep(step, `routine.steps[${at}]`),
    ),
  };
  // Braces may be meant as text, but beside a parameter that stands nowhere they are a misspelling.
  const used = placeholdersIn(routine.steps);
  const stray = used.find((each) => !params.includes(each));
  const unused = routine.params.find((each) => !used.includes(each));
  if (stray === undefined || unused === undefined) return routine;
  throw malformed(
    "routine.steps",
    `has {{${stray.slice(0, 64)}}}, which is no parameter, and no {{${unused}}}`,
  );
}

/**
 * The origins that a routine goes to or acts on. One that comes from a parameter stands as its placeholder.
 * @param {Routine} routine
 */
export function sitesOf({ steps }) {
  const addresses = steps.flatMap(({ tool, target, to, focus, args, effect }) => [
    tool === "browser_wait" ? undefined : args?.url,
    ...[target, to, focus].map((each) => each?.site),
    effect?.url,
  ]);
  const origins = addresses.map((each) => /^(?:https?:\/\/[^/?#]+|\{\{.*?\}\})/i.exec(each ?? "")?.[0] ?? []);
  return [...new Set(origins.flat())];
}
