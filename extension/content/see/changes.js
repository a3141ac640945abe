/** What changed since the agent last looked, found without walking the whole page. */

import { stateByLooks } from "../aria/looks.js";
import { CONTROL_ROLES, controlAround, roleOf } from "../aria/roles.js";
import { firstNodesOf, nodesFrom } from "../dom/children.js";
import { fieldDrawnBy } from "../dom/code-editors.js";
import { isOutOfView } from "../dom/clipping.js";
import {
  ancestorsOf,
  displayOf,
  encloses,
  isElement,
  nearestAncestors,
  pageRoot,
  parentOf,
  referencedBy,
} from "../dom/elements.js";
import { flushMutations, forgetMutations, mutated } from "../dom/mutations.js";
import { clip, escapeRefs, listSome, quote } from "../dom/strings.js";
import { isConcealed, NEVER_DRAWN, openModal } from "../dom/visibility.js";
import { concealed, newlyConcealed, noteConcealed, outOfView, revealed } from "./concealed.js";
import { contextNote, renewedCards } from "./context.js";
import {
  generatedLosses,
  goneNote,
  hiddenLosses,
  isLost,
  recentRefs,
  removedLosses,
  undrawnLosses,
} from "./gone.js";
import { isItem, plainLine, showLine } from "./lines.js";
import { takeBriefMessages } from "./brief-messages.js";
import { byProminence, isSmall, layersInside } from "./prominence.js";
import { generation, liveReading, showElement } from "./refs.js";
import { compareWithShown } from "./shown.js";
import { openStream, shownLines } from "./streams.js";
import { linesOf } from "./walk.js";

/** @import { Item } from "../aria/states.js" */
/** @import { Line, Words } from "./lines.js" */

const OVERFLOW = "~ more changed than is listed; a snapshot has it all";
const MOST_SURVEYED = 600;
const LONGEST_MEANWHILE = 1000;
/** @type {HTMLElement | null} */
let lastModal = null;

export function forgetChanges() {
  forgetMutations();
  concealed.clear();
  revealed.clear();
  outOfView.clear();
  newlyConcealed.clear();
  lastModal = openModal();
}

/**
 * Notes what is hidden near a target before acting on it, as no snapshot may have come this far.
 * @param {HTMLElement} target
 */
export function surveyAround(target) {
  const area = nearestAncestors(target, 5).findLast(isSmall);
  const nearby = area ? firstNodesOf(area, MOST_SURVEYED) : [];
  const topLevel = nodesFrom(pageRoot().firstChild).filter(isElement).slice(-40);
  for (const node of new Set([...nearby, ...topLevel, ...referencedBy(target, "aria-controls")])) {
    if (!isElement(node) || NEVER_DRAWN.has(node.localName) || !isConcealed(node)) continue;
    const parent = parentOf(node);
    if (!parent || !isConcealed(parent)) noteConcealed(node);
  }
}

/**
 * The element whose walk gives the whole line that a node stands in.
 * @param {Node} node
 */
function lineHolder(node) {
  const chain = ancestorsOf(node);
  const field = chain.length ? fieldDrawnBy(chain[0], { orInside: true }) : null;
  if (field) return field;
  const whole = chain.findLast((element) => {
    const role = roleOf(element);
    const isUnit = role === "row" || role === "heading" || element.matches("label, select");
    return (
      (isUnit || (CONTROL_ROLES.has(role) && role !== "treeitem")) && (role === "textbox" || isSmall(element))
    );
  });
  if (whole) return whole;
  const block = chain.find(
    (element) => !/^(inline|contents)/.test(displayOf(element, getComputedStyle(element))),
  );
  return block && (block === node || isSmall(block)) ? block : chain[0];
}

/** Sorts the page's news into what has appeared and what may read differently. */
function gatherChanges() {
  flushMutations();
  const appeared = new Set([...mutated.added].filter((node) => node.isConnected));
  const suspects = new Set([...mutated.touched].filter((node) => node.isConnected));
  for (const element of concealed) {
    if (element.isConnected && isConcealed(element)) continue;
    concealed.delete(element);
    if (element.isConnected) appeared.add(element);
  }
  for (const element of [...revealed, ...suspects]) {
    if (!element.isConnected) revealed.delete(/** @type {HTMLElement} */ (element));
    else if (isElement(element) && isConcealed(element)) noteConcealed(element);
  }
  for (const node of appeared) if (isElement(node) && revealed.size < 200) revealed.add(node);
  for (const parent of new Set(mutated.removed.values())) {
    const control = parent.isConnected ? controlAround(parent) : null;
    if (control) suspects.add(control);
  }
  for (const entry of recentRefs()) {
    if (entry.reading !== liveReading(entry.element) && entry.element.isConnected)
      suspects.add(entry.element);
  }
  for (const node of outOfView) {
    if (node.isConnected && isOutOfView(node)) continue;
    outOfView.delete(node);
    if (node.isConnected) suspects.add(node);
  }
  for (const card of renewedCards([...appeared, ...suspects])) appeared.add(card);
  // The mutations that were not noted may have been the ones that matter most.
  for (const layer of mutated.overflowed ? layersInside([pageRoot()]) : [])
    if (!firstNodesOf(layer, 60).some((node) => generation.shownAs.has(node))) appeared.add(layer);
  const modal = openModal();
  if (modal && modal !== lastModal && !generation.shownAs.has(modal)) appeared.add(modal);
  lastModal = modal;
  return { appeared, suspects, modal };
}

/**
 * Tells whether a node or any element above it passes a test, asking of each element once.
 * @param {(node: Node) => boolean} test
 */
function atOrAbove(test) {
  /** @type {Map<Node, boolean>} */
  const known = new Map();
  return (/** @type {Node} */ node) => {
    const path = [];
    /** @type {Node | null} */
    let at = node;
    for (; at && !known.has(at) && !test(at); at = parentOf(at)) path.push(at);
    const answer = at !== null && (known.get(at) ?? true);
    for (const each of path) known.set(each, answer);
    return answer;
  };
}

/** @param {ReturnType<typeof gatherChanges>} changes */
function newsIn(changes) {
  const { appeared, suspects, modal } = changes;
  const isNew = atOrAbove((node) => appeared.has(node));
  const isTouched = atOrAbove((node) => suspects.has(node) && (!isElement(node) || isSmall(node)));
  /** @type {Set<Node>} */
  const holdsChange = new Set();
  for (const node of [...appeared, ...suspects])
    for (let at = /** @type {Node | null} */ (node); at && !holdsChange.has(at); at = parentOf(at))
      holdsChange.add(at);
  /** @type {Set<Node>} A text node of several lines counts as shown once its first line has been. */
  const told = new Set();
  /** @param {Item | Words} part */
  const isNews = (part) => {
    const node = isItem(part) ? part.element : part.node;
    if (!node || (!isItem(part) && !part.text.trim())) return false;
    if (!told.has(node) && !differs(part, node)) return false;
    if (!isElement(node)) told.add(node);
    return true;
  };
  /** @type {(part: Item | Words, node: Node) => boolean | undefined} */
  const differs = (part, node) => {
    const standing = compareWithShown(part);
    if (standing !== "never shown") return standing === "differs" || (standing === "same" && isNew(node));
    // Never shown: news only if the change was in it or close above it.
    const standsForAll = isItem(part) ? !part.holdsLines : part.source?.startsWith("line ");
    return isNew(node) || isTouched(node) || (standsForAll && holdsChange.has(node));
  };
  return { isNew, isNews, order: byProminence(changedRoots(changes), { modal, isNew, lineOf: lineHolder }) };
}

/**
 * The elements whose walks give all the changed lines, in the page's order.
 * @param {ReturnType<typeof gatherChanges>} changes
 */
function changedRoots({ appeared, suspects }) {
  const walkable = [...suspects].filter(
    (node) => !isElement(node) || isSmall(node) || CONTROL_ROLES.has(roleOf(node)),
  );
  const page = pageRoot();
  const isInAppeared = atOrAbove((node) => appeared.has(node));
  const holders = new Set(
    [...appeared, ...walkable]
      .filter((node) => !isInAppeared(parentOf(node) ?? document))
      .map((node) => (node.contains(page) ? page : lineHolder(node)))
      .filter((holder) => holder && encloses(page, holder)),
  );
  const isHeld = atOrAbove((node) => isElement(node) && holders.has(node));
  return [...holders]
    .filter((holder) => !isHeld(parentOf(holder) ?? document))
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
}

/**
 * @param {ReturnType<typeof gatherChanges>} changes
 * @param {{role: string, name: string}[]} arrivals Is given what is new, as it is told.
 */
function* changedLines(changes, arrivals) {
  const { isNew, isNews, order } = newsIn(changes);
  /** @type {Set<Node>} */
  const walked = new Set();
  /** @type {Set<HTMLElement>} */
  const toldBlocks = new Set();
  const isTold = (/** @type {Line} */ line) => toldBlocks.has(line.block) || line.parts.some(isNews);
  let lastNote = "";
  for (const { root, floats } of order) {
    if (!root.isConnected || isLost(root) || ancestorsOf(root).some((each) => walked.has(each))) continue;
    /** @type {number | null} */
    let margin = null;
    let followsNews = false;
    for (const line of linesOf(root, { skip: (element) => walked.has(element) })) {
      const news = line.parts.filter(isNews);
      const isFirst = !followsNews;
      followsNews = news.length > 0;
      if (!followsNews) continue;
      // The agent knows where an element is that it has a ref for.
      const unknown = news.filter((part) => !isItem(part) || !generation.shownAs.has(part.element));
      const hasLabel = line.parts.some(
        (part) => !isItem(part) && /\p{L}{2}/u.test(part.text) && !news.includes(part),
      );
      const needsContext = isFirst && unknown.length > 0 && !(floats && isNew(root));
      const note = needsContext ? contextNote(line, isTold, hasLabel) : lastNote;
      if (note && note !== lastNote) yield note;
      lastNote = note;
      const words = plainLine({ ...line, parts: line.parts.filter((part) => !isItem(part)) });
      arrivals.push(...unknown.filter(isItem), { role: "", name: words || plainLine(line) });
      toldBlocks.add(line.block);
      margin = Math.min(margin ?? line.depth, line.depth);
      yield* shownLines([{ ...line, depth: line.depth - margin }]);
    }
    walked.add(root);
  }
}

/**
 * Plain text has a ref only if it was looked for, and no line shows how it is styled.
 * @param {Set<Node>} suspects
 */
function restyledText(suspects) {
  return [...suspects]
    .filter(isElement)
    .filter((element) => {
      const before = generation.byElement.has(element) ? generation.shownAs.get(element) : undefined;
      if (!before || !/^(text|listitem|paragraph|cell|row)\b/.test(before) || isLost(element)) return false;
      return (/looks \w+(?=[^"]*$)/.exec(before)?.[0] ?? "") !== stateByLooks(element);
    })
    .map(showElement);
}

function briefMessagesNote() {
  const passed = takeBriefMessages({ isCaused: true });
  return passed.length ? [`~ shown for a moment: ${listSome(passed.map(quote), 3)}`] : [];
}

/**
 * Takes what has changed by itself out of the record, as lines. One with a ref that the agent holds is given
 * without refs, since showing it would bind the ref to whatever its row says now.
 * @param {boolean} followsInput An action's changes were not reported. Those need not be mutations.
 */
export function takeEarlierChanges(followsInput) {
  if (!followsInput && !mutated.added.size && !mutated.touched.size && !mutated.removed.size) return [];
  const changes = gatherChanges();
  const { isNews, order } = newsIn(changes);
  const removed = followsInput ? removedLosses(mutated.removed, changes.appeared) : [];
  const losses = [...removed, ...hiddenLosses(), ...undrawnLosses()];
  forgetMutations();
  for (const entry of recentRefs()) entry.reading = liveReading(entry.element);
  /** @type {Set<string>} What has gone by itself announces nothing. */
  const lines = new Set(followsInput ? goneNote(losses, []) : []);
  let room = LONGEST_MEANWHILE;
  for (const { root } of order) {
    for (const line of root.isConnected && !isLost(root) ? linesOf(root) : []) {
      if (line.kind === "note" || !line.parts.some(isNews)) continue;
      const isBound = line.parts.some((part) => isItem(part) && generation.byElement.has(part.element));
      const text = isBound
        ? escapeRefs(plainLine(line)).replace(/^~/, "\\~")
        : showLine({ ...line, depth: 0 });
      lines.add(clip(text, room));
      if ((room -= text.length) <= 0) return [...lines, OVERFLOW];
    }
  }
  return [...lines];
}

/**
 * Opens a stream of what changed.
 * @param {() => string[]} inputNotes What the last input did that no mutation shows.
 */
export function openChanges(inputNotes) {
  const changes = gatherChanges();
  const { overflowed, removed } = mutated;
  const notes = [...inputNotes(), ...briefMessagesNote()];
  const losses = [
    ...removedLosses(removed, changes.appeared),
    ...hiddenLosses(),
    ...undrawnLosses(),
    ...generatedLosses(changes.suspects),
  ];
  forgetMutations();
  return openStream(
    (function* () {
      /** @type {{role: string, name: string}[]} */
      const arrivals = [];
      if (overflowed) yield OVERFLOW;
      yield* notes;
      yield* changedLines(changes, arrivals);
      yield* restyledText(changes.suspects);
      // The walk may have found more that is hidden now.
      yield* goneNote([...losses, ...hiddenLosses()], arrivals);
    })(),
  );
}
