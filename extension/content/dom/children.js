/** Goes down the flat tree, and has each shadow root on the way watched. */

import { displayOf, isClobberedForm, isElement, shadowRootOf } from "./elements.js";
import { watchRoot } from "./mutations.js";
import { firstChildOf, nextSiblingOf, tagOf } from "./natives.js";

/**
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  if (tagOf(element) === "slot") {
    const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes?.();
    if (assigned?.length) return assigned;
  }
  const shadow = shadowRootOf(element);
  if (shadow) watchRoot(shadow);
  return nodesFrom(firstChildOf(shadow ?? element));
}

/**
 * A node and its later siblings.
 * @param {Node | null} first
 * @returns {Node[]}
 */
export function nodesFrom(first) {
  const nodes = [];
  for (let node = first; node; node = nextSiblingOf(node)) {
    if (isClobberedForm(node)) {
      const { display, opacity } = getComputedStyle(/** @type {Element} */ (node));
      if (display !== "none" && opacity !== "0")
        for (const child of nodesFrom(firstChildOf(node))) nodes.push(child);
    } else {
      nodes.push(node);
    }
  }
  return nodes;
}

/**
 * The first `most` nodes of a subtree, in drawing order.
 * @param {Node} root
 * @param {number} most
 * @param {(element: HTMLElement) => boolean} [enters] Whether what is inside an element counts.
 */
export function firstNodesOf(root, most, enters = () => true) {
  /** @type {Node[]} */
  const nodes = [];
  /** @param {Node} node */
  const visit = (node) => {
    nodes.push(node);
    if (!isElement(node) || !enters(node)) return;
    for (const child of childrenOf(node)) {
      if (nodes.length >= most) return;
      visit(child);
    }
  };
  visit(root);
  return nodes;
}

/**
 * The text of all that is displayed in an element. Firefox's `innerText` ends a thousand levels down.
 * @param {Element} element
 */
export function plainTextIn(element) {
  let text = "";
  const stack = childrenOf(element).reverse();
  for (let node; (node = stack.pop());) {
    if (node instanceof Text) text += node.data;
    if (!isElement(node) || node.localName === "textarea") continue;
    const style = getComputedStyle(node);
    const display = displayOf(node, style);
    if (display === "none" || style.visibility !== "visible") continue;
    for (const child of childrenOf(node).reverse()) stack.push(child);
    if (display !== "inline") text += " ";
  }
  return text;
}

/**
 * `innerText`, which is empty where `content-visibility: auto` lets the browser skip what is off screen.
 * @param {HTMLElement} element
 */
export function renderedText(element) {
  const text = element.innerText ?? "";
  if (text.trim() || !element.checkVisibility()) return text;
  const pieces = firstNodesOf(element, Infinity, (each) => getComputedStyle(each).display !== "none").map(
    (node) => {
      const holder = isElement(node) ? node : node.parentElement;
      if (!holder) return "";
      const { display, visibility, whiteSpace } = getComputedStyle(holder);
      if (holder === node)
        return node.nodeName === "BR" ? "\n" : /^(inline|contents|none)/.test(display) ? "" : "\0";
      if (visibility !== "visible" || !(node instanceof Text) || holder.matches("details:not([open])"))
        return "";
      return /^(pre|break-spaces)/.test(whiteSpace) ? node.data : node.data.replace(/[ \t\n\r]+/g, " ");
    },
  );
  // Each block starts one line, however many start together.
  const lines = pieces
    .join("")
    .split("\0")
    .filter((line) => line.trim());
  return lines.length ? lines.join("\n") : text;
}
