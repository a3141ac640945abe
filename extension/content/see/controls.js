/** How the walk tells controls, editors and things that invite a click. */

import { LONGEST_NAME, nameOf, tidyName } from "../aria/names.js";
import {
  CONTROL_ROLES,
  controlAround,
  DECLARES_HANDLER,
  invitesPointer,
  NAMED_BY_CONTENT,
  NESTED_CONTROLS,
  roleOf,
} from "../aria/roles.js";
import { LONGEST_VALUE } from "../aria/states.js";
import { firstNodesOf, renderedText } from "../dom/children.js";
import { editorModel } from "../dom/code-editors.js";
import { isElement, nearestAncestors, parentOf } from "../dom/elements.js";
import { isIconFont } from "../dom/generated-text.js";
import { EMPHASISED } from "../dom/marks.js";
import { hasAttribute, matchesSelector, tagOf } from "../dom/natives.js";
import { clip, collapseSpace } from "../dom/strings.js";
import { invitesPointerOnHover } from "../dom/style-rules.js";
import { isUsableUnseen } from "../dom/visibility.js";
import { describeCodeEditor } from "./code-editor.js";

/** @import { Item } from "../aria/states.js" */
/** @import { Place } from "./lines.js" */
/** @import { Steps, Walk } from "./walk.js" */

const LONGEST_CLICKABLE_NAME = 100;
// In a name, these stand for an element in place of its text.
const REPLACES_TEXT = "caption, legend, figcaption, [aria-label], [aria-labelledby]";
const FORMATTING = `${EMPHASISED}, a[href], s, strike, del, ins, sup, sub, img[src], li, h1, h2, h3, h4, h5, h6`;

/** @param {Text} node */
function isDrawnText(node) {
  return nearestAncestors(node, 2)
    .find((each) => each.localName !== "slot")
    ?.checkVisibility();
}

/** @param {string} words */
function bare(words) {
  return words.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/**
 * @param {Walk} walk
 * @param {Item} item
 * @param {Place} place
 * @returns {Steps}
 */
export function describeControl(walk, item, place) {
  const { element, role, name } = item;
  const model = role === "textbox" ? editorModel(element) : null;
  if (model) return describeCodeEditor(walk, item, model.text, place);
  if (tagOf(element) === "canvas" && (element.firstElementChild || element.textContent?.trim()))
    return walk.container(item, place, true);
  if (matchesSelector(element, "input, textarea, video, audio, progress, meter, canvas")) {
    walk.out.add({ ...item, whole: element === walk.root && walk.options.exhaustive }, place);
    return [];
  }
  // A tree's arrow does something else than its row.
  const inner = { ...place, inControl: role !== "treeitem" };
  const holds = (/** @type {string} */ selector) =>
    element.firstElementChild !== null && element.querySelector(selector) !== null;
  const text = collapseSpace(element.textContent ?? "").trim();
  if (!NAMED_BY_CONTENT.has(role)) {
    // An editor, or a widget whose text is its value. A value can say nothing of how it is set.
    const isEditor = role === "textbox";
    if (text.length > LONGEST_VALUE || (isEditor && holds(FORMATTING)))
      return walk.container(item, { ...inner, emphasised: isEditor || place.emphasised }, true);
    walk.out.add(item, place);
    return holds(NESTED_CONTROLS) ? walk.children(element, { ...inner, muted: true }) : [];
  }
  walk.out.add(item, place);
  const isLabelled = hasAttribute(element, "aria-label") || hasAttribute(element, "aria-labelledby");
  const saysMore =
    name.length > LONGEST_NAME ||
    (text !== name &&
      (isLabelled || !name || holds(REPLACES_TEXT)) &&
      !bare(name).includes(bare(renderedText(element))));
  if (!saysMore && !holds(`${NESTED_CONTROLS}, slot, [aria-hidden=true]`) && !tagOf(element).includes("-"))
    return [];
  const namedAs = place.muted || saysMore ? null : name;
  return walk.children(element, {
    ...inner,
    muted: place.muted || !saysMore,
    namedAs,
    depth: place.depth + 1,
  });
}

/**
 * Whether a part of a control, such as a badge, has words that are drawn but kept out of its name.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {string} name
 */
export function addsToName(element, style, name) {
  if (element.getAttribute("aria-hidden") !== "true") return false;
  return !bare(name).includes(bare(element.textContent ?? "")) && !isIconFont(style);
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {Place} place
 * @returns {Steps}
 */
export function describeClickable(walk, element, place) {
  const item = { element, role: "clickable", name: nameOf(element, "clickable") };
  const nodes = firstNodesOf(element, 60).slice(1);
  const controls = nodes.filter((node) => isElement(node) && CONTROL_ROLES.has(roleOf(node)));
  // Taking the focus alone does not make a panel or a spacer something to click.
  const onlyFocusable =
    !invitesPointer(place.cursor) && !element.matches(DECLARES_HANDLER) && !invitesPointerOnHover(element);
  if (onlyFocusable && (controls.length || !item.name)) return walk.children(element, place);
  if (!controls.length && item.name.length <= LONGEST_CLICKABLE_NAME)
    return describeControl(walk, item, place);
  // Its first words say which card it is.
  const first = nodes.find(
    (node) => node instanceof Text && node.data.trim() && isDrawnText(node) && !controlAround(node),
  );
  // A wrapper with nothing but one control inside needs no ref of its own.
  if (controls.length === 1 && !first) return walk.children(element, place);
  const name = tidyName(element.getAttribute("aria-label") ?? first?.nodeValue ?? "");
  if (first && name.length <= LONGEST_CLICKABLE_NAME && !element.hasAttribute("aria-label"))
    walk.given.add(first);
  return walk.container({ ...item, name: clip(name, LONGEST_CLICKABLE_NAME) }, place, true);
}

/**
 * Whether the element's text is shown anyway, as the name of the control or group that it labels.
 * @param {HTMLElement} element
 * @param {string} tag
 */
export function repeatsName(element, tag) {
  if (tag !== "label" && tag !== "legend" && tag !== "caption") return false;
  const named = tag === "label" ? /** @type {HTMLLabelElement} */ (element).control : parentOf(element);
  if (!named || named.matches("[aria-label], [aria-labelledby], [role=none], [role=presentation], output"))
    return false;
  if ((element.textContent ?? "").length > LONGEST_NAME || (tag !== "label" && named.childElementCount < 2))
    return false;
  return named.checkVisibility({ checkVisibilityCSS: true }) || isUsableUnseen(named);
}
