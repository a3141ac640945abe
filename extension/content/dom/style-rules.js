/** What only the page's style sheets can tell. */

import { activity } from "./activity.js";
import { matchesSelector } from "./natives.js";

export const HOVER = /(?<!\\):hover/g;

/**
 * Every style rule that can be read, nested and imported ones too.
 * @param {CSSStyleSheet | CSSGroupingRule} holder
 * @returns {Generator<CSSStyleRule>}
 */
export function* styleRulesOf(holder) {
  let rules;
  try {
    rules = holder.cssRules;
  } catch {
    // A sheet from another origin may be closed to us.
    return;
  }
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) yield rule;
    if (rule instanceof CSSImportRule && rule.styleSheet) yield* styleRulesOf(rule.styleSheet);
    else if (/** @type {CSSGroupingRule} */ (rule).cssRules?.length)
      yield* styleRulesOf(/** @type {CSSGroupingRule} */ (rule));
  }
}

let pointerOnHover = { sheets: 0, at: -1, selector: "" };

/**
 * Whether the element gets a pointer cursor only once the pointer is on it.
 * @param {HTMLElement} element
 */
export function invitesPointerOnHover(element) {
  if (pointerOnHover.at !== activity.count) {
    const sheets = document.styleSheets.length;
    const selector = sheets === pointerOnHover.sheets ? pointerOnHover.selector : pointerOnHoverSelector();
    pointerOnHover = { sheets, at: activity.count, selector };
  }
  return pointerOnHover.selector !== "" && matchesSelector(element, pointerOnHover.selector);
}

function pointerOnHoverSelector() {
  const selectors = [...document.styleSheets]
    .flatMap((sheet) => [...styleRulesOf(sheet)])
    .filter((rule) => rule.selectorText.includes(":hover") && rule.style.cursor === "pointer")
    .flatMap((rule) => rule.selectorText.split(/,(?![^(]*\))/))
    .filter((selector) => /[^\s*>&]:hover$/.test(selector) && !selector.includes("&"));
  return selectors.length ? `:is(${selectors.join().replace(HOVER, "")})` : "";
}
