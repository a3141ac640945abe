/** Computed styles, for browser_find. */

import { Failure } from "../../shared/failure.js";
import { clip } from "../dom/strings.js";
import { elementOf } from "./refs.js";

const LONGEST_VALUE = 300;

/** @param {string} property As CSS or as a script names it. */
function cssName(property) {
  const given = property.trim();
  const name = given.startsWith("--") ? given : given.replace(/(?<=[a-z])[A-Z]/g, "-$&").toLowerCase();
  if (CSS.supports(name, "initial")) return name;
  throw new Failure(
    "bad_params",
    `This browser has no CSS property ${JSON.stringify(given.slice(0, 60))}.`,
    'Name properties as CSS does, such as "background-color".',
  );
}

/** @param {{refs: number[], properties: string[]}} args */
export function stylesOf({ refs, properties }) {
  const names = properties.map(cssName);
  return refs.map((ref) => {
    const style = getComputedStyle(elementOf(ref));
    return Object.fromEntries(
      properties.map((property, at) => [property, clip(style.getPropertyValue(names[at]), LONGEST_VALUE)]),
    );
  });
}
