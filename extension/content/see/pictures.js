/** Pictures and icons that have no name. Their markup is all that says what they show. */

import { nameOf } from "../aria/names.js";
import { isClobberedForm, nearestAncestors } from "../dom/elements.js";
import { isIconFont } from "../dom/generated-text.js";
import { hasAttributes, nodeValueOf, tagOf } from "../dom/natives.js";
import { clip, collapseSpace, quote } from "../dom/strings.js";

/** @import { Place, Words } from "./lines.js" */
/** @import { Walk } from "./walk.js" */

const CELLS = "td, th, dd, [role=cell], [role=gridcell]";
export const PICTURES = "img, svg, :empty[class]";
const GLYPH = /\p{Co}/u;
const NO_WORDS = /^[\s\p{Co}]*$/u;
const MOST_COMPARED = 20;
export const SMALLEST_PX = 6;
const LARGEST_DOT_PX = 32;
const PALEST_COLOUR = 40;
const FEWEST_IN_RATING = 3;
const MOST_VARIANTS = 100;

/** @type {Map<string, string[]>} The different drawings that have had the same markup. */
const variants = new Map();

/**
 * The icon that `::before` or `::after` draws.
 * @param {Element} element
 */
function generatedIcon(element) {
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(element, pseudo);
    const { content } = style;
    if (/^(none|normal|)$/.test(content) || style.display === "none" || / \/ "[^"]/.test(content)) continue;
    const isGlyph =
      GLYPH.test(content) || content.startsWith("url") || (content !== '""' && isIconFont(style));
    const drawing = isGlyph ? content : imageIn(style);
    if (drawing) return drawing + style.color;
  }
  return "";
}

/** @param {CSSStyleDeclaration} style */
function imageIn({ backgroundImage, backgroundPosition, maskImage, backgroundColor }) {
  const images = `${backgroundImage}${maskImage}`;
  return images.includes("url(") ? images + backgroundPosition + backgroundColor : "";
}

/**
 * What the element draws, as a string that differs when the picture does; empty if it draws none.
 * @param {Element} element
 */
export function drawingOf(element) {
  if (element instanceof HTMLImageElement) return element.src || element.srcset || "img";
  const style = getComputedStyle(element);
  if (element.localName === "svg") return element.innerHTML.slice(0, 500) + style.color + style.fill;
  const text = element.textContent ?? "";
  const drawing = (GLYPH.test(text) && text + style.color) || generatedIcon(element) || imageIn(style);
  return drawing || (element.getAttribute("role") === "img" ? "img" : "");
}

/**
 * A small patch of colour, such as a status light, or an empty cell of a heat map.
 * @param {Element} element
 */
function dotOf(element) {
  const { backgroundColor } = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  if (element.matches(CELLS) && backgroundColor.startsWith("rgb(")) {
    // Stripes and selections are pale, and cover the whole row.
    const channels = backgroundColor.slice(4).split(",").map(parseFloat);
    const first = getComputedStyle(element.parentElement?.firstElementChild ?? element).backgroundColor;
    if (Math.max(...channels) - Math.min(...channels) > PALEST_COLOUR && first !== backgroundColor)
      return backgroundColor;
  }
  return Math.max(width, height) <= LARGEST_DOT_PX && !/^rgba.*, 0\)$/.test(backgroundColor)
    ? backgroundColor
    : "";
}

/** @param {string} url */
function fileNameIn(url) {
  return /^(data|blob):/.test(url) ? "" : (url.split(/[?#]/)[0].split("/").at(-1) ?? "");
}

/**
 * @param {Element} element
 * @param {string} drawing
 */
function markupOf(element, drawing) {
  const use = element.querySelector("use");
  const hint = [
    fileNameIn(element.getAttribute("src") ?? ""),
    ...["data-icon", "data-testid", "name"].map((name) => element.getAttribute(name)),
    (use?.getAttribute("href") ?? use?.getAttribute("xlink:href"))?.split("#").at(-1),
    element.getAttribute("class"),
    fileNameIn(/url\("([^"]*)/.exec(drawing)?.[1] ?? ""),
    element.getAttribute("id"),
    drawing.startsWith("rgb") ? drawing : "",
  ].find((each) => each?.trim());
  const markup = clip(collapseSpace(hint ?? element.localName).trim(), 60);
  // A tick and a cross may have the same classes, and differ only in a path or a colour.
  const known = variants.get(markup) ?? [];
  if (!known.includes(drawing) && known.length < MOST_VARIANTS) variants.set(markup, [...known, drawing]);
  const number = known.indexOf(drawing) + 1 || known.length + 1;
  return number > 1 ? `${markup} #${number}` : markup;
}

/**
 * Whether a picture that its author calls decoration says something all the same. Icon libraries call every icon so.
 * @param {HTMLElement} element
 * @param {string} drawing
 */
function tellsSomething(element, drawing) {
  const chain = nearestAncestors(element, 6);
  const holder = chain.find(
    (each) => each.matches(`${CELLS}, figure`) || /[^\s\p{Co}]/u.test(each.textContent ?? ""),
  );
  if (!holder || holder.matches("th, [role=columnheader]")) return false;
  const words = (holder.textContent ?? "").replace(GLYPH, "").trim();
  if (!words || words.endsWith(":") || holder.localName === "figure") return true;
  const isIcon = element.localName !== "img";
  const isLike = (/** @type {Element | null | undefined} */ each) =>
    each?.localName === element.localName && NO_WORDS.test(each.textContent ?? "");
  // Such as the stars of a rating.
  if (isIcon && neighboursOf(element).filter(isLike).length + 1 >= FEWEST_IN_RATING) return true;
  // It sets its row or item apart from those around.
  const cell = chain.find((each) => each.matches(CELLS));
  const item = cell?.parentElement ?? chain.find((each) => each.matches("li, [role=listitem]")) ?? holder;
  const column = cell ? [...item.children].indexOf(cell) : -1;
  const position = [...(cell ?? item).querySelectorAll(PICTURES)].indexOf(element);
  return (
    isIcon &&
    neighboursOf(item).some((peer) => {
      const other =
        peer.localName === item.localName &&
        (cell ? peer.children[column] : peer)?.querySelectorAll(PICTURES)[position];
      return other && isLike(other) && (drawingOf(other) || dotOf(other)) !== drawing;
    })
  );
}

/** @param {Element} element */
export function neighboursOf(element) {
  const found = [];
  for (const way of /** @type {const} */ (["previousElementSibling", "nextElementSibling"]))
    for (let at = element[way], n = 0; at && !isClobberedForm(at) && n < MOST_COMPARED / 2; at = at[way], n++)
      found.push(at);
  return found;
}

/**
 * An image, a drawing with no words, or an element that has nothing in it but maybe an icon font's character.
 * @param {HTMLElement} element
 * @param {Node[]} children
 */
function mayDrawPicture(element, children) {
  if (tagOf(element) === "svg") return !element.querySelector("text, foreignObject");
  if (children.length > 1) return false;
  // Highlighted code has thousands of elements that hold one space, so those are not looked into.
  const text = children.length ? (nodeValueOf(children[0]) ?? "-") : "";
  const isBare = text === " " ? tagOf(element) === "i" : NO_WORDS.test(text);
  return isBare && hasAttributes(element) && !(element instanceof SVGElement);
}

/**
 * Writes `img [markup="fa fa-check"]` if the element draws a picture that may carry meaning.
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Node[]} children
 * @param {Place} place
 * @returns {boolean} Whether it did.
 */
export function describePicture(walk, element, children, place) {
  if (!mayDrawPicture(element, children)) return false;
  const { width, height } = element.getBoundingClientRect();
  const isPending = element instanceof HTMLImageElement && !element.complete;
  if (Math.min(width, height) < SMALLEST_PX && !isPending) return false;
  const own = drawingOf(element);
  const drawing = own || dotOf(element);
  if (!drawing) return false;
  // An icon font's element has no role, and so has not been asked for its name.
  const name = element.matches(CELLS) ? "" : nameOf(element, "img");
  const isDecoration =
    (!own && !name) ||
    element.matches("[alt], [role=none], [role=presentation]") ||
    element.closest("[aria-hidden=true]") !== null;
  if (isDecoration && !tellsSomething(element, drawing)) return false;
  const part = name ? { text: ` img ${quote(name)} `, node: element } : markupPart(element, drawing);
  // An icon is often an `<i>`, which means no emphasis.
  walk.out.add(part, { ...place, marks: [] });
  return true;
}

/**
 * Writes the icon that a list item draws for itself, if its class is not that of all the others.
 * @param {Walk} walk
 * @param {HTMLElement} item
 * @param {Place} place
 */
export function describeItemIcon(walk, item, place) {
  const kind = item.getAttribute("class");
  if (!kind || place.muted || walk.options.interactive || !item.textContent?.trim()) return;
  const drawing =
    neighboursOf(item).some((each) => each.getAttribute("class") !== kind) && generatedIcon(item);
  if (drawing) walk.out.add(markupPart(item, drawing), place);
}

/**
 * @param {Element} element
 * @param {string} drawing
 * @returns {Words}
 */
export function markupPart(element, drawing) {
  return { text: ` img [markup=${quote(markupOf(element, drawing))}] `, node: element, source: "picture" };
}
