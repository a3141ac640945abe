/**
 * The reads that are made of every node, as direct calls of the browser's own functions. Firefox looks a property
 * of a page's object up anew through its Xray wrapper at each use, which takes five times as long. `instanceof` and
 * globals such as `Node` are slower still.
 */

export const ELEMENT_NODE = 1;
export const TEXT_NODE = 3;
export const CDATA_NODE = 4;
export const DOCUMENT_NODE = 9;

/**
 * @param {Function | undefined} method
 * @returns {any} A function that takes the method's `this` as its first argument.
 */
function unbound(method) {
  return method && Function.prototype.call.bind(method);
}

/**
 * @param {object} prototype
 * @param {string} name
 */
function getter(prototype, name) {
  return unbound(Object.getOwnPropertyDescriptor(prototype, name)?.get);
}

const [NODE, ELEMENT] = [Node.prototype, Element.prototype];

/** @type {(node: Node) => number} */
export const nodeTypeOf = getter(NODE, "nodeType");
/** @type {(node: Node) => string | null} */
export const nodeValueOf = getter(NODE, "nodeValue");
/** @type {(node: Node) => Node | null} */
export const parentNodeOf = getter(NODE, "parentNode");
/** @type {(node: Node) => Node | null} */
export const firstChildOf = getter(NODE, "firstChild");
/** @type {(node: Node) => Node | null} */
export const nextSiblingOf = getter(NODE, "nextSibling");
/** @type {(node: Node) => Node} */
export const rootNodeOf = unbound(NODE.getRootNode);
/** @type {(node: Text) => string} */
export const dataOf = getter(CharacterData.prototype, "data");

/** @type {(element: Element) => string} */
export const tagOf = getter(ELEMENT, "localName");
/** @type {(element: Element, name: string) => string | null} */
export const attributeOf = unbound(ELEMENT.getAttribute);
/** @type {(element: Element, name: string) => boolean} */
export const hasAttribute = unbound(ELEMENT.hasAttribute);
/** @type {(element: Element) => boolean} */
export const hasAttributes = unbound(ELEMENT.hasAttributes);
/** @type {(element: Element, selector: string) => boolean} */
export const matchesSelector = unbound(ELEMENT.matches);
/** @type {((element: Element) => ShadowRoot | null) | undefined} Firefox only. */
export const firefoxShadowRootOf = getter(ELEMENT, "openOrClosedShadowRoot");

/** @type {(element: Element) => CSSStyleDeclaration} */
export const styleOf = window.getComputedStyle.bind(window);
/** @type {(style: CSSStyleDeclaration, property: string) => string} */
export const cssValue = unbound(CSSStyleDeclaration.prototype.getPropertyValue);
