/** Where secrets are drawn, for a screenshot to paint over. */

import { knownSecrets } from "../../shared/secrets.js";
import { isTextField } from "../dom/elements.js";
import { queryDeep, watchedRoots } from "../dom/mutations.js";
import { isSecret } from "../dom/secret-fields.js";

const MOST_BOXES = 2000;

/** @param {Node} root */
function secretRanges(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  /** @type {Text[]} */
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  // Only the layout says whether two nodes read as one word, so both readings count.
  return ["", " "].flatMap((between) => {
    const spans = knownSecrets.spansIn(nodes.map((node) => node.data).join(between));
    let [index, offset] = [0, 0];
    /** @type {(at: number, character: number) => [Text, number]} In the node that holds that character. */
    const place = (at, character) => {
      while (character >= offset + nodes[index].length + between.length)
        offset += nodes[index++].length + between.length;
      return [nodes[index], Math.min(at - offset, nodes[index].length)];
    };
    return spans.map(({ start, end }) => {
      const range = document.createRange();
      range.setStart(...place(start, start));
      range.setEnd(...place(end, end - 1));
      return range;
    });
  });
}

export function secretPlaces() {
  const fields = queryDeep("input, textarea").filter(
    (field) =>
      isTextField(field) && field.value && (isSecret(field) || knownSecrets.spansIn(field.value).length),
  );
  const ranges = knownSecrets.isEmpty ? [] : [...watchedRoots].flatMap(secretRanges);
  return { fields, ranges };
}

/** @returns {{boxes: Box[], width: number}} */
export function secretBoxes() {
  const { fields, ranges } = secretPlaces();
  const boxes = [...fields, ...ranges]
    .flatMap((each) => [...each.getClientRects()])
    .filter(({ width, height }) => width && height)
    .map(({ x, y, width, height }) => ({ x, y, width, height }));
  return { boxes: boxes.slice(0, MOST_BOXES), width: innerWidth };
}
