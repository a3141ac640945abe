/** Where secrets and the credentials in addresses are drawn, for a screenshot to paint over. */

import { credentialsIn } from "../../shared/address-credentials.js";
import { maskedSpans } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { isTextField } from "../dom/elements.js";
import { queryDeep, watchedRoots } from "../dom/mutations.js";
import { dataOf } from "../dom/natives.js";
import { isSecret } from "../dom/secret-fields.js";
import { NEVER_DRAWN } from "../dom/visibility.js";

const MOST_BOXES = 2000;

/**
 * @param {Text[]} nodes
 * @param {string} between
 * @param {(text: string) => {start: number, end: number}[]} spansIn
 */
function rangesIn(nodes, between, spansIn) {
  let [index, offset] = [0, 0];
  /** @type {(at: number, character: number) => [Text, number]} In the node that holds that character. */
  const place = (at, character) => {
    while (character >= offset + nodes[index].length + between.length)
      offset += nodes[index++].length + between.length;
    return [nodes[index], Math.min(at - offset, nodes[index].length)];
  };
  return spansIn(nodes.map((node) => node.data).join(between)).map(({ start, end }) => {
    const range = document.createRange();
    range.setStart(...place(start, start));
    range.setEnd(...place(end, end - 1));
    return range;
  });
}

/** @param {Node} node */
function isInline(node) {
  if (!(node instanceof Element)) return true;
  return node.localName !== "br" && /^(inline|contents)$/.test(getComputedStyle(node).display);
}

/**
 * The text that runs on from a node in one direction, until a block or a line break.
 * @param {Node} node
 * @param {"previousSibling" | "nextSibling"} side
 * @returns {Generator<Text>}
 */
function* textBeside(node, side) {
  const inward = side === "nextSibling" ? "firstChild" : "lastChild";
  for (let at = node; ;) {
    while (!at[side]) {
      if (!at.parentElement || !isInline(at.parentElement)) return;
      at = at.parentElement;
    }
    at = /** @type {Node} */ (at[side]);
    while (isInline(at) && at[inward]) at = /** @type {Node} */ (at[inward]);
    if (!isInline(at)) return;
    if (at instanceof Text) yield at;
  }
}

/**
 * An address can be spread over inline elements, so each candidate is read with the rest of its line.
 * @param {Text[]} nodes
 */
function credentialRanges(nodes) {
  const read = new Set();
  return nodes.flatMap((node) => {
    if (!/[=@]/.test(dataOf(node)) || read.has(node) || NEVER_DRAWN.has(node.parentElement?.localName ?? ""))
      return [];
    const line = [
      ...[...textBeside(node, "previousSibling")].reverse(),
      node,
      ...textBeside(node, "nextSibling"),
    ];
    for (const each of line) read.add(each);
    return rangesIn(line, "", credentialsIn);
  });
}

/** @param {Node} root */
function secretRanges(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  /** @type {Text[]} */
  const nodes = [];
  for (let node; (node = walker.nextNode());) nodes.push(/** @type {Text} */ (node));
  // Only the layout says whether two nodes read as one word, so both readings count.
  const secrets = (knownSecrets.isEmpty ? [] : ["", " "]).flatMap((between) =>
    rangesIn(nodes, between, (text) => knownSecrets.spansIn(text)),
  );
  return [...secrets, ...credentialRanges(nodes)];
}

/** @param {Element} control Its text is drawn where no range can be measured. */
function showsSecret(control) {
  if (control instanceof HTMLSelectElement) {
    const shown = control.multiple || control.size > 1 ? control.options : control.selectedOptions;
    return [...shown].some(({ label }) => maskedSpans(label).length > 0);
  }
  const { value, placeholder, type } = /** @type {HTMLInputElement} */ (control);
  if (/^(hidden|checkbox|radio)$/.test(type)) return false;
  return (
    (value && isTextField(control) && isSecret(control)) || maskedSpans(value || placeholder || "").length > 0
  );
}

export function secretPlaces() {
  const fields = queryDeep("input, textarea, select").filter(showsSecret);
  return { fields, ranges: [...watchedRoots].flatMap(secretRanges) };
}

/**
 * @param {DOMRect[]} rects
 * @returns {Box}
 */
function boxAround(rects) {
  const [x, y] = [Math.min(...rects.map(({ left }) => left)), Math.min(...rects.map(({ top }) => top))];
  const right = Math.max(...rects.map((each) => each.right));
  return { x, y, width: right - x, height: Math.max(...rects.map(({ bottom }) => bottom)) - y };
}

/** @returns {{boxes: Box[], width: number}} Past the limit, neighbours share a box. */
export function secretBoxes() {
  const { fields, ranges } = secretPlaces();
  const rects = [...fields, ...ranges]
    .flatMap((each) => [...each.getClientRects()])
    .filter(({ width, height }) => width && height)
    .sort((one, other) => one.y - other.y);
  const boxes = [];
  for (const each = Math.ceil(rects.length / MOST_BOXES); rects.length;)
    boxes.push(boxAround(rects.splice(0, each)));
  return { boxes, width: innerWidth };
}
