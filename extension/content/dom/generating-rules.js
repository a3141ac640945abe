/** Which elements may have generated text. Asking each one for its pseudo-elements would double a walk's time. */

import { DOCUMENT_NODE, matchesSelector, nodeTypeOf, rootNodeOf, tagOf } from "./natives.js";
import { styleRulesOf } from "./style-rules.js";

// After this many elements, one search of the whole page costs less than testing each.
const MOST_TESTED = 1000;
const PSEUDO = /(^|[\s,>+~])?::(?:before|after)/g;
const SAYS_NOTHING = /^(none|normal|"[\s\ue000-\uf8ff]*"|)$/;

/** @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[]}>} */
const scanned = new WeakMap();
/**
 * Kept only while our script runs, as style sheets change with no mutation.
 * @type {{selector: string, asked: number, elements?: Set<Element>} | null}
 */
let generating = null;

/** @param {CSSStyleRule} rule */
function selectorsOf(rule) {
  const { selectorText } = rule;
  if (!/::(before|after)/.test(selectorText)) return [];
  const { style } = rule;
  const counts = style.counterIncrement || style.counterReset || style.counterSet;
  const holdsRules = rule.cssRules?.length > 0;
  if (SAYS_NOTHING.test(style.content) && !counts && !holdsRules) return [];
  if (/(?<!\\)(&|:scope)|\|/.test(selectorText)) return ["*"];
  return [selectorText.replace(PSEUDO, (_, before) => (before === undefined ? "" : `${before}*`))];
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {string[]}
 * @throws For a sheet from another origin.
 */
function selectorsIn(sheet) {
  const { cssRules } = sheet;
  let known = scanned.get(sheet);
  if (known?.rules !== cssRules.length) {
    known = { rules: cssRules.length, selectors: [...styleRulesOf(sheet)].flatMap(selectorsOf) };
    scanned.set(sheet, known);
  }
  const selectors = [...known.selectors];
  for (const rule of cssRules) {
    if (rule instanceof CSSImportRule && rule.styleSheet) selectors.push(...selectorsIn(rule.styleSheet));
    else if (rule instanceof CSSStyleRule) break;
  }
  return selectors;
}

function generatingSelector() {
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    return `:is(${["q", ...new Set(sheets.flatMap(selectorsIn))].join()})`;
  } catch {
    return "*";
  }
}

/** @param {Element} element */
export function mayGenerateText(element) {
  if (generating === null) {
    generating = { selector: generatingSelector(), asked: 0 };
    queueMicrotask(() => (generating = null));
  }
  const { selector } = generating;
  if (selector === "*") return true;
  if (++generating.asked === MOST_TESTED) generating.elements = new Set(document.querySelectorAll(selector));
  if (generating.elements?.has(element) ?? matchesSelector(element, selector)) return true;
  // Shadow trees have style sheets of their own, which reach their hosts too.
  return tagOf(element).includes("-") || nodeTypeOf(rootNodeOf(element)) !== DOCUMENT_NODE;
}
