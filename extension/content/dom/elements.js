/** The flat tree: the document as it is drawn, through shadow roots and slots. */

import { activity } from "./activity.js";
import {
  attributeOf,
  CDATA_NODE,
  cssValue,
  ELEMENT_NODE,
  firefoxShadowRootOf,
  nodeTypeOf,
  parentNodeOf,
  tagOf,
  TEXT_NODE,
} from "./natives.js";
import { askOnce } from "./reading.js";

// https://dom.spec.whatwg.org/#valid-shadow-host-name
const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

const chromiumShadowRootOf = globalThis.chrome?.dom?.openOrClosedShadowRoot;

/** @type {WeakSet<Element>} Those that the extension has put into the page. Their content is no part of it. */
export const ownElements = new WeakSet();

/** @param {Node | EventTarget | null | undefined} target */
function typeOf(target) {
  try {
    return target ? nodeTypeOf(/** @type {Node} */ (target)) : 0;
  } catch {
    // An event's target need not be a node.
    return 0;
  }
}

/**
 * @param {Node | EventTarget | null | undefined} node
 * @returns {node is HTMLElement} SVG elements too; they have all that is used here.
 */
export function isElement(node) {
  return typeOf(node) === ELEMENT_NODE;
}

/**
 * @param {Node | null} node
 * @returns {node is Text}
 */
export function isText(node) {
  const type = typeOf(node);
  return type === TEXT_NODE || type === CDATA_NODE;
}

/**
 * A quick test to make before `instanceof`.
 * @param {Node | EventTarget | null} node
 * @param {string} tag
 */
export function hasTag(node, tag) {
  return isElement(node) && tagOf(node) === tag;
}

/**
 * An SVG label is placed by itself, as a block is, but Firefox calls it inline.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function displayOf(element, style) {
  const display = cssValue(style, "display");
  const isLabel = display === "inline" && tagOf(element) === "text" && element instanceof SVGElement;
  return isLabel ? "block" : display;
}

/**
 * Open or closed. Asking the browser is slow, so only possible hosts are asked.
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
export function shadowRootOf(element) {
  const tag = tagOf(element);
  return SHADOW_HOSTS.has(tag) || tag.includes("-") ? askOnce(anyShadowRoot, element) : null;
}

/** @param {Element} element */
function anyShadowRoot(element) {
  if (ownElements.has(element)) return null;
  if (firefoxShadowRootOf) return firefoxShadowRootOf(element);
  return (
    element.shadowRoot ?? (element instanceof HTMLElement ? (chromiumShadowRootOf(element) ?? null) : null)
  );
}

/** @type {WeakMap<Node, {at: number, is: boolean}>} */
const clobberedForms = new WeakMap();

/**
 * A form's fields and images hide its properties of the same name, such as `children` or `style`. Such a form
 * cannot be handled like other elements, so the flat tree leaves it out and keeps its content.
 * @param {Node | null} node
 */
export function isClobberedForm(node) {
  if (!(hasTag(node, "form") && node instanceof HTMLFormElement)) return false;
  const known = clobberedForms.get(node);
  if (known?.at === activity.count) return known.is;
  const isUsedHere = (/** @type {string} */ name) =>
    name in HTMLElement.prototype && !/^(id|title|lang|dir|hidden|role|prefix)$/.test(name);
  const images = Element.prototype.querySelectorAll.call(node, "img[name], img[id]");
  const fields = [...Reflect.get(HTMLFormElement.prototype, "elements", node), ...images];
  const is = fields.some((field) => isUsedHere(field.id) || isUsedHere(field.getAttribute("name") ?? ""));
  clobberedForms.set(node, { at: activity.count, is });
  return is;
}

/**
 * @param {Node} node
 * @returns {HTMLElement | null}
 */
export function parentOf(node) {
  let parent = parentNodeOf(node);
  while (parent && isClobberedForm(parent)) parent = parentNodeOf(parent);
  if (!isElement(parent))
    return parent instanceof ShadowRoot ? /** @type {HTMLElement} */ (parent.host) : null;
  const shadow = shadowRootOf(parent);
  if (!shadow) return parent;
  if (shadow.mode === "open") return /** @type {Element} */ (node).assignedSlot ?? parent;
  // `assignedSlot` is null under a closed root.
  return [...shadow.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/**
 * The node, if it is an element, and each element above it.
 * @param {Node | null} node
 */
export function ancestorsOf(node) {
  return nearestAncestors(node, Infinity);
}

/**
 * @param {Node | null} node
 * @param {number} most
 * @returns {HTMLElement[]}
 */
export function nearestAncestors(node, most) {
  const chain = [];
  for (let at = node; at && chain.length < most; at = parentOf(at))
    if (isElement(at) && !isClobberedForm(at)) chain.push(at);
  return chain;
}

/**
 * @param {Node} outer
 * @param {Node | null} inner
 */
export function encloses(outer, inner) {
  return outer.contains(inner) || (isElement(outer) && ancestorsOf(inner).includes(outer));
}

/**
 * Follows `pick` from the document down through shadow roots.
 * @param {(root: Document | ShadowRoot) => Element | null} pick
 */
export function deepest(pick) {
  let found = pick(document);
  for (let shadow; found && (shadow = shadowRootOf(found));) {
    const inner = pick(shadow);
    if (!inner || inner === found) break;
    found = inner;
    if (inner.getRootNode() !== shadow) break;
  }
  return /** @type {HTMLElement | null} */ (found);
}

export function focusedElement() {
  return deepest((root) => root.activeElement);
}

/**
 * The elements that an id list such as `aria-labelledby` names.
 * @param {Element} element
 * @param {string} attribute
 */
export function referencedBy(element, attribute) {
  const ids = attributeOf(element, attribute);
  if (!ids) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
}

/**
 * @param {Node | EventTarget | null} node
 * @param {...string} types
 * @returns {node is HTMLInputElement & {isOfType: true}}
 */
export function isInputOf(node, ...types) {
  return hasTag(node, "input") && node instanceof HTMLInputElement && types.includes(node.type);
}

/**
 * @param {Node | null} node
 * @returns {node is (HTMLInputElement | HTMLTextAreaElement) & {holdsText: true}}
 */
export function isTextField(node) {
  return (
    (hasTag(node, "textarea") && node instanceof HTMLTextAreaElement) ||
    isInputOf(node, "text", "search", "email", "url", "tel", "password", "number")
  );
}

/** @param {HTMLElement} element */
export function isEditingHost(element) {
  return element.isContentEditable === true && element.parentElement?.isContentEditable !== true;
}

/** @param {Element} element */
export function isFrame(element) {
  const tag = element.localName;
  return tag === "iframe" || tag === "frame" || tag === "object" || tag === "embed";
}

export function pageRoot() {
  return document.body ?? document.documentElement;
}
