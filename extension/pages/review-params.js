/** The review page's values, which the person can mark as parameters. */

import { PARAMETER } from "../shared/routines/format.js";
import { convertArgs, placeholdersIn, withPlaceholders } from "../shared/routines/parameters.js";
import { targetFrom } from "../shared/routines/targets.js";
import { InputError } from "../shared/typed.js";
import { byId, field, make, show } from "./dom.js";
import { shortened } from "./review-words.js";
import { readField, say } from "./words.js";

/** @import { Values } from "../shared/routines/parameters.js" */
/** @import { PersonStep } from "../shared/routines/recording.js" */

/** @type {string[]} The place of each is the number in its controls' ids. */
let values = [];
/** @type {PersonStep[]} Those that are kept. */
let steps = [];

/**
 * What a step enters or chooses, each with a name to propose for it.
 * @param {PersonStep} step
 * @returns {[value: string | undefined, name: string | undefined][]}
 */
function valuesIn({ tool, args, target }) {
  if (tool === "browser_navigate")
    return [...(URL.parse(args.url)?.searchParams ?? [])].map(([name, value]) => [value, name]);
  const isChoice =
    target?.role === "option" || (target?.role === "link" && target.isInRecord && !target.hasNamesakes);
  const key = target && targetFrom(target, {})?.row?.[0];
  return [[args.value ?? args.text, target?.name], isChoice ? [target.name, ""] : [key?.text, key?.column]];
}

/** @param {string} value */
function isInSteps(value) {
  const examples = { value };
  const marked = steps.map(({ tool, args, target, to }) => [
    convertArgs(tool, args, (text, syntax) => withPlaceholders(text, examples, syntax)),
    [target, to].map((each) => each && targetFrom(each, examples)),
  ]);
  return placeholdersIn(marked).includes("value");
}

/** @param {number} at */
function nameAt(at) {
  return field(`param-name-${at}`).value.trim().normalize();
}

/**
 * @param {string} value
 * @param {string} label
 */
function addValue(value, label) {
  if (values.includes(value)) return values.indexOf(value);
  const words =
    label
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 3)
      .join("_") ?? "value";
  const taken = values.map((_, at) => nameAt(at));
  const at = values.push(value) - 1;
  const name = make("input", {
    id: `param-name-${at}`,
    type: "text",
    maxLength: 64,
    ariaLabel: say("paramNameFor", shortened(value)),
    value: taken.includes(words) ? `${words}_${at + 1}` : words,
  });
  name.setAttribute("aria-describedby", `${name.id}-error`);
  const box = make("input", { id: `param-${at}`, type: "checkbox" });
  const error = make("p", { id: `${name.id}-error`, className: "error", role: "alert" });
  byId("params").append(
    make(
      "li",
      { id: `param-row-${at}`, className: "row wrap" },
      make("label", { className: "choice grow" }, box, make("bdi", { className: "value" }, shortened(value))),
      make("div", { id: `param-field-${at}`, className: "field" }, name, error),
    ),
  );
  return at;
}

/** @param {() => void} onChange */
export function startParams(onChange) {
  byId("add-value").onclick = () => {
    const value = readField("other-value", (typed) => {
      if (typed.trim() && isInSteps(typed.trim())) return typed.trim();
      throw new InputError("errorValueUnused");
    });
    if (value === null) return;
    const at = addValue(value, "");
    field(`param-${at}`).checked = true;
    field("other-value").value = "";
    onChange();
    field(`param-name-${at}`).select();
  };
  byId("other-value").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    byId("add-value").click();
  };
}

/** @param {PersonStep[]} recorded */
export function resetParams(recorded) {
  values = [];
  byId("params").replaceChildren();
  for (const [value, label] of recorded.flatMap(valuesIn)) if (value?.trim()) addValue(value, label ?? "");
}

/** @param {PersonStep[]} kept Only the values that stand in these are offered. */
export function showParams(kept) {
  steps = kept;
  for (const [at, value] of values.entries()) {
    show(`param-row-${at}`, isInSteps(value));
    show(`param-field-${at}`, field(`param-${at}`).checked);
  }
}

function marked() {
  return [...values.keys()].filter((at) => field(`param-${at}`).checked && !byId(`param-row-${at}`).hidden);
}

/** @returns {Values} Without those whose name is not valid yet. */
export function examples() {
  const valid = marked().filter((at) => PARAMETER.test(nameAt(at)));
  return Object.fromEntries(valid.map((at) => [nameAt(at), values[at]]));
}

/** @returns {Values | null} Null after complaining about a name. */
export function readExamples() {
  const names = marked().map((at) =>
    readField(`param-name-${at}`, () => {
      if (!PARAMETER.test(nameAt(at))) throw new InputError("errorParamName");
      if (marked().some((other) => other < at && nameAt(other) === nameAt(at)))
        throw new InputError("errorParamTaken");
      return nameAt(at);
    }),
  );
  return names.includes(null) ? null : examples();
}
