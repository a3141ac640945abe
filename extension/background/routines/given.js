/** A routine and a run's items, as an agent gives them. */

import { LIMITS } from "../../shared/protocol.js";
import { readRoutine } from "../../shared/routines/format.js";
import { badParams } from "../base/errors.js";

/** @import { RunArgs } from "../../shared/tools.js" */

/**
 * Refuses one in which `show` has masked a value, as its steps would enter the mask.
 * @param {unknown} given
 */
export function readGivenRoutine(given) {
  const routine = readRoutine(given);
  const at = routine.steps.findIndex(({ tool, args: { url, value, text } = {} }) =>
    [url, value, tool === "browser_type" || tool === "browser_dialog" ? text : ""].join().includes("••"),
  );
  if (at < 0) return routine;
  throw badParams(
    `Step ${at + 1} holds the mask of a secret or a credential in place of its value. Nothing was changed.`,
    "Put a parameter there, as {{name}}.",
  );
}

/**
 * Each item's values.
 * @param {string[]} names
 * @param {RunArgs} args
 */
export function itemsFrom(names, { params = {}, each = [{}] }) {
  if (!each.length || each.length > LIMITS.RUN_ITEMS)
    throw badParams(`each has 1 to ${LIMITS.RUN_ITEMS} items.`, "Split the list, or use `bbridge run`.");
  const hint = names.length
    ? `The routine's parameters are: ${names.join(", ")}.`
    : "The routine has no parameters.";
  return each.map((own, at) => {
    const values = { ...params, ...own };
    const missing = names.find((name) => !Object.hasOwn(values, name));
    const unknown = Object.keys(values).find((name) => !names.includes(name));
    if (missing === undefined && unknown === undefined) return values;
    const problem =
      missing === undefined ? `has the unknown parameter ${unknown?.slice(0, 64)}` : `lacks ${missing}`;
    throw badParams(`Item ${at} ${problem}. Nothing was run.`, hint);
  });
}
