/** Names what the agent was shown and is no longer there. */

import { CONTROL_ROLES } from "../aria/roles.js";
import { firstNodesOf } from "../dom/children.js";
import { ancestorsOf, isElement } from "../dom/elements.js";
import { drawnPseudoText } from "../dom/generated-text.js";
import { clip, collapseSpace, listSome, quote } from "../dom/strings.js";
import { isConcealed, isFadedOut, isShown, isUsableUnseen } from "../dom/visibility.js";
import { newlyConcealed, noteConcealed } from "./concealed.js";
import { generation } from "./refs.js";
import { standInFor } from "./shown.js";

/**
 * @typedef {object} Loss
 * @property {string} role Empty for plain text.
 * @property {string} name
 * @property {boolean} [isReplaced] Something else was put in its place.
 */

const MOST_REFS_CHECKED = 1500;
const MOST_ROOTS = 200;
const MOST_NODES_IN_ROOT = 200;
const MOST_NAMED = 8;

export function recentRefs() {
  return [...generation.byElement.values()].slice(-MOST_REFS_CHECKED);
}

/** @param {HTMLElement} element */
export function isLost(element) {
  return !isShown(element) && !isUsableUnseen(element);
}

/**
 * Whether a snapshot would still hold the node. It lists a transparent control, which may show on hover, but no
 * transparent words; and a child can undo the `visibility` that hides its parent.
 * @param {Node} node
 * @returns {boolean}
 */
function isStillShown(node) {
  const chain = node.isConnected ? ancestorsOf(node) : [];
  if (!chain.length || isLost(chain[0]) || chain[0].matches("details:not([open])")) return false;
  if (!chain.some((each) => isFadedOut(each, getComputedStyle(each)))) return true;
  const isControl = (/** @type {Node} */ each) =>
    isElement(each) && CONTROL_ROLES.has(generation.byElement.get(each)?.role ?? "") && !isLost(each);
  return isControl(node) || (chain[0] === node && firstNodesOf(node, MOST_NODES_IN_ROOT).some(isControl));
}

/**
 * A named container stands for all that it held. Replaced text is left out: its replacement says enough.
 * @param {Node} root
 * @param {boolean} [isReplaced]
 * @returns {Loss[]}
 */
function lossesIn(root, isReplaced) {
  const shown = firstNodesOf(root, MOST_NODES_IN_ROOT).filter(
    (node) => generation.shownAs.has(node) && !isStillShown(node) && generation.shownAs.delete(node),
  );
  const entries = shown.flatMap((node) => (isElement(node) && generation.byElement.get(node)) || []);
  const [first] = entries;
  const leads = first !== undefined && first.element === shown[0];
  const controls = entries.filter(({ role }) => CONTROL_ROLES.has(role));
  const isWhole = leads && !CONTROL_ROLES.has(first.role) && (first.name !== "" || !controls.length);
  const losses = (isWhole ? [first] : controls).map(({ role, name }) => ({ role, name, isReplaced }));
  const words = collapseSpace(shown.map((node) => node.nodeValue ?? "").join(" ")).trim();
  if (isWhole && first.name) return losses;
  return words && !isReplaced ? [{ role: "", name: words }, ...(isWhole ? [] : losses)] : losses;
}

/**
 * What the page has taken out.
 * @param {Map<Node, Node>} removed Each with the parent that it had.
 * @param {Set<Node>} appeared
 */
export function removedLosses(removed, appeared) {
  /** @type {Set<Node | null>} */
  const refilled = new Set([...appeared].map((node) => node.parentNode));
  const roots = [...removed]
    .filter(([node]) => !node.isConnected && (isElement(node) || generation.shownAs.has(node)))
    .slice(0, MOST_ROOTS);
  /** @type {Map<Node, Loss>} A framework writes one sentence as several text nodes. */
  const sentences = new Map();
  return roots
    .flatMap(([node, parent]) => {
      const losses = lossesIn(node, refilled.has(parent));
      if (isElement(node) || !losses.length) return losses;
      const begun = sentences.get(parent);
      const sentence = begun ?? { role: "", name: "" };
      sentence.name = collapseSpace(sentence.name + node.nodeValue).trimStart();
      sentences.set(parent, sentence);
      return begun ? [] : [sentence];
    })
    .map((loss) => ({ ...loss, name: loss.name.trimEnd() }));
}

/** What has been found hidden, and still is. */
export function hiddenLosses() {
  const roots = [...newlyConcealed].filter((each) => each.isConnected).slice(-MOST_ROOTS);
  newlyConcealed.clear();
  return roots.filter(isConcealed).flatMap((root) => lossesIn(root));
}

/** Elements with refs that are no longer drawn, for whatever reason. */
export function undrawnLosses() {
  /** @type {Loss[]} */
  const losses = [];
  for (const entry of recentRefs()) {
    const { element } = entry;
    if (entry.gone || (element.isConnected && (element.checkVisibility() || !isLost(element)))) continue;
    entry.gone = true;
    if (!element.isConnected || !generation.shownAs.has(element)) continue;
    const hiding = ancestorsOf(element).findLast((each) => getComputedStyle(each).display === "none");
    noteConcealed(hiding ?? element);
    losses.push(...lossesIn(element));
  }
  return losses;
}

/**
 * Generated text that a change of class has taken away.
 * @param {Set<Node>} touched
 * @returns {Loss[]}
 */
export function generatedLosses(touched) {
  return [...touched].filter(isElement).flatMap((element) =>
    /** @type {const} */ (["::before", "::after"]).flatMap((pseudo) => {
      const standIn = standInFor(element, pseudo);
      const name = standIn && generation.shownAs.get(standIn)?.trim();
      if (!name || drawnPseudoText(element, pseudo).trim()) return [];
      generation.shownAs.delete(standIn);
      return { role: "", name };
    }),
  );
}

/**
 * @param {Loss[]} losses
 * @param {{role: string, name: string}[]} arrivals What is new. A page that draws a thing anew has not lost it.
 */
export function goneNote(losses, arrivals) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @param {Loss} loss @param {number} step */
  const count = ({ role, name }, step) => {
    const label = [role, name && quote(clip(name, 40))].filter(Boolean).join(" ");
    counts.set(label, (counts.get(label) ?? 0) + step);
  };
  // A list's new options or links say enough of the old ones.
  const renewed = new Set(arrivals.map(({ role }) => role).filter((role) => role !== "button"));
  const lines = arrivals.flatMap(({ role, name }) => (role || !name ? [] : `${name} `));
  for (const loss of losses) {
    // A card that has moved comes back as several lines.
    let rest = `${loss.name} `;
    for (const line of lines) if (rest.startsWith(line)) rest = rest.slice(line.length);
    const hasMoved = !loss.role && !rest && !lines.includes(`${loss.name} `);
    if (!hasMoved && (!loss.isReplaced || !renewed.has(loss.role))) count(loss, 1);
  }
  if (counts.size) for (const arrival of arrivals) count(arrival, -1);
  const names = [...counts].flatMap(([label, times]) =>
    times > 1 ? `${times} × ${label}` : times > 0 ? label : [],
  );
  return names.length ? [`~ gone: ${listSome(names, MOST_NAMED)}`] : [];
}
