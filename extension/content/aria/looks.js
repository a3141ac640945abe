/** States that a page shows only by styling, guessed from the names that it gives them. */

import { attributeOf } from "../dom/natives.js";

const STATE = "selected|active|checked|current|chosen|pressed|disabled";
// The state ends a class, or comes before the hash that a bundler adds: `label_selected`, `Tab_active__x1Y`.
const STATE_CLASS = new RegExp(
  `(?<!(?:not?|non|un|has|can|focus)[-_])(?<=^|[-_])(${STATE})(?:$|_|--|-\\w*\\d)`,
);
const ANY_STATE = new RegExp(STATE, "i");
const STATE_VALUE = new RegExp(`^(${STATE}|on)$`);
const STATE_ATTRIBUTES = ["selected", "active", "checked"];

/** @param {Element} element */
function namedState(element) {
  const classes = attributeOf(element, "class") ?? "";
  for (const name of ANY_STATE.test(classes) ? classes.split(/\s+/) : []) {
    // A class such as `aria-selected:bg-blue` is there in every state.
    const words = name.includes(":") ? "" : name.replace(/(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();
    const state = STATE_CLASS.exec(words)?.[1];
    if (state) return state;
  }
  const declared = attributeOf(element, "data-state") ?? "";
  if (STATE_VALUE.test(declared)) return declared;
  return STATE_ATTRIBUTES.find((state) => /^(true|)$/.test(attributeOf(element, `data-${state}`) ?? "false"));
}

/**
 * Such as "looks selected", or nothing.
 * @param {HTMLElement} element
 */
export function stateByLooks(element) {
  const parent = element.parentElement;
  const isWrapped = parent?.childElementCount === 1 && parent.localName === "li";
  const state = namedState(element) ?? (isWrapped ? namedState(parent) : undefined);
  return state ? `looks ${state}` : "";
}
