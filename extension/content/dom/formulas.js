/** MathML as one line of text, such as `x = (−b ± √(b^2 − 4ac))/(2a)`. */

import { isElement } from "./elements.js";
import { attributeOf, tagOf } from "./natives.js";

const DEEPEST_FORMULA = 100;
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;
const SPACED_OPERATOR = /^[=≠<>≤≥≈≡→⇒⇔∈+−±×⋅-]$/;

/** @param {string} [text] */
function term(text = "") {
  const bare = text.replace(/^ ([−+±-]) /, "$1").trim();
  return /^([−-]?[\d.]+|\P{N}|\([^()]*\))?$/u.test(bare) ? bare : `(${bare})`;
}

/** @param {string} [text] A name such as "sin" or "lim" needs no brackets. */
function base(text = "") {
  return /^\p{L}+$/u.test(text.trim()) || /^\(.*\)$/.test(text) ? text.trim() : term(text);
}

/** @type {Record<string, ((parts: string[], element: Element) => string) | undefined>} */
const LAYOUTS = {
  mfrac: ([above, below], element) =>
    /^0(px|em|pt)?$/.test(element.getAttribute("linethickness") ?? "")
      ? `${term(above)} over ${term(below)}`
      : `${term(above)}/${term(below)}`,
  msup: ([body, above]) => `${base(body)}^${term(above)}`,
  msub: ([body, below]) => `${base(body)}_${term(below)}`,
  msubsup: ([body, below, above]) => `${base(body)}_${term(below)}^${term(above)}`,
  msqrt: (parts) => `√${term(row(parts))}`,
  mroot: ([body, index]) => `${term(body)}^(1/${term(index)})`,
  mtable: (rows) => `[${rows.join("; ")}]`,
  mtr: (cells) => cells.map((cell) => cell.trim()).join(", "),
  mfenced: (parts, element) =>
    (element.getAttribute("open") ?? "(") + parts.join(", ") + (element.getAttribute("close") ?? ")"),
  // The other children are annotations, such as the TeX source.
  semantics: ([drawn = ""]) => drawn,
  maction: ([drawn = ""]) => drawn,
  mphantom: () => "",
  mspace: () => " ",
};
/** @type {Record<string, string | undefined>} */
const ALIASES = { mover: "msup", munder: "msub", munderover: "msubsup", mlabeledtr: "mtr" };

/**
 * Only single letters and numbers may touch, as in "4ac".
 * @param {string[]} parts
 */
function row(parts) {
  return parts
    .map((part, at) => {
      const last = parts[at - 1] ?? "";
      const isProduct = /^(\p{L}|[\d.]+)$/u.test(last) && /^\p{L}(?!\p{L})(?!.*\/)/u.test(part);
      return !isProduct && /[\p{L}\p{N}]$/u.test(last) && /^[\p{L}\p{N}]/u.test(part) ? ` ${part}` : part;
    })
    .join("");
}

/**
 * @param {Element} element
 * @param {number} depth
 * @returns {string}
 */
function layOut(element, depth) {
  const tag = element.localName;
  if (!element.firstElementChild || depth > DEEPEST_FORMULA || /^m(i|n|o|s|text)$/.test(tag)) {
    const text = (element.textContent ?? "").replace(INVISIBLE_OPERATORS, "").trim();
    if (tag === "mtext" || tag === "mspace") return ` ${text} `;
    return tag === "mo" && SPACED_OPERATOR.test(text) ? ` ${text} ` : text;
  }
  const parts = [...element.children].map((child) => layOut(child, depth + 1));
  const layout = Object.hasOwn(LAYOUTS, ALIASES[tag] ?? tag) ? LAYOUTS[ALIASES[tag] ?? tag] : undefined;
  return layout ? layout(parts, element) : row(parts);
}

/**
 * KaTeX, MathJax and MediaWiki draw a formula from loose glyphs or a picture, hidden from screen
 * readers, and keep its MathML right beside that.
 * @param {Node[]} children
 */
function mathDrawnBy(children) {
  if (children.length !== 2) return null;
  const [first, second] = children;
  if (!isElement(first) || !isElement(second)) return null;
  const [drawing, twin] = attributeOf(first, "aria-hidden") === "true" ? [first, second] : [second, first];
  const math = attributeOf(drawing, "aria-hidden") === "true" ? twin.firstElementChild : null;
  return math?.localName === "math" ? math : null;
}

/**
 * The formula that the element is or draws, if any.
 * @param {Element} element
 * @param {Node[]} children
 */
export function formulaOf(element, children) {
  const math = tagOf(element) === "math" ? element : mathDrawnBy(children);
  if (!math) return null;
  return layOut(math, 0)
    .replace(/\s+/g, " ")
    .replace(/(^|[(=] ?) ?([−-]) /g, "$1$2")
    .trim();
}
