/** No synthetic event sets `:hover`, so the page's hover rules are copied to follow an attribute. */

const HOVER_ATTRIBUTE = "data-bbridge-hover";
const SHOWS_OR_HIDES = /\b(display|visibility|opacity|max-height|height|transform|left|top|pointer-events):/;

/** @type {HTMLElement[]} */
let markedHovered = [];
/** @type {WeakMap<Node, {sheets: number, selectors: string[]}>} */
const hoverRules = new WeakMap();
/** @type {WeakSet<CSSRule>} */
const widenedRules = new WeakSet();

/**
 * @param {CSSRuleList} rules
 * @param {string[]} selectors Gets the selector of what is hovered in each rule that can reveal something.
 */
function widenHoverRules(rules, selectors) {
  for (const rule of rules) {
    if (rule instanceof CSSImportRule && rule.styleSheet) widenSheet(rule.styleSheet, selectors);
    if ("cssRules" in rule) widenHoverRules(/** @type {CSSGroupingRule} */ (rule).cssRules, selectors);
    if (!(rule instanceof CSSStyleRule) || !rule.selectorText.includes(":hover")) continue;
    if (!SHOWS_OR_HIDES.test(rule.cssText)) continue;
    selectors.push(rule.selectorText);
    if (widenedRules.has(rule)) continue;
    widenedRules.add(rule);
    rule.selectorText = rule.selectorText.replace(/(?<!\\):hover/g, `:is(:hover, [${HOVER_ATTRIBUTE}])`);
  }
}

/**
 * @param {CSSStyleSheet} sheet
 * @param {string[]} selectors
 */
function widenSheet(sheet, selectors) {
  try {
    widenHoverRules(sheet.cssRules, selectors);
  } catch {
    // A sheet from another origin may be closed to us.
  }
}

/** @param {Document | ShadowRoot} root */
function hasHoverRules(root) {
  let known = hoverRules.get(root);
  if (known?.sheets !== root.styleSheets.length) {
    hoverRules.set(root, (known = { sheets: root.styleSheets.length, selectors: [] }));
    for (const sheet of root.styleSheets) widenSheet(sheet, known.selectors);
  }
  return known.selectors.length > 0;
}

/** @param {HTMLElement | null} target */
function imitateHover(target) {
  const marked = lineage(target).filter((each) =>
    hasHoverRules(/** @type {Document} */ (each.getRootNode())),
  );
  flushMutations();
  for (const element of markedHovered)
    if (!marked.includes(element)) element.removeAttribute(HOVER_ATTRIBUTE);
  for (const element of marked) element.toggleAttribute(HOVER_ATTRIBUTE, true);
  pageObserver.takeRecords();
  markedHovered = marked;
  // The person's own mouse takes over as soon as it moves.
  if (marked.length) addEventListener("mousemove", yieldHover, true);
}

/** @param {Event} event */
function yieldHover(event) {
  if (!event.isTrusted) return;
  removeEventListener("mousemove", yieldHover, true);
  imitateHover(null);
}
