/** A routine that an agent gives as JSON. */

import { readRoutine } from "../../shared/routines/format.js";
import { badParams } from "../base/errors.js";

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
