/** Watches the document and its shadow roots, so that nothing has to be walked to learn what changed. */

import { noteActivity } from "./activity.js";
import { ancestorsOf, isClobberedForm, isElement, pageRoot, parentOf, shadowRootOf } from "./elements.js";
import { probeEventType } from "./probe.js";
import { stopWatchingCode, watchCode } from "./resources.js";
import { markSecret } from "./secret-values.js";

const MOST_MUTATIONS = 3000;

/** What has happened since the agent last looked. */
export const mutated = {
  /** @type {Set<Node>} Added, or shown again. */
  added: new Set(),
  /** @type {Set<Node>} Text or attributes changed. */
  touched: new Set(),
  /** @type {Map<Node, Node>} Each with the parent that it had. */
  removed: new Map(),
  overflowed: false,
  /** How often the agent has looked. */
  look: 0,
};

/** @type {Set<Document | ShadowRoot>} */
export const watchedRoots = new Set();

/** The browser looks into a shadow tree for a caret or a selection only when it is handed the tree. */
export const knownShadowRoots = () => [...watchedRoots].filter((root) => root instanceof ShadowRoot);
/** @type {Set<Node>} Subtrees that have not been searched for shadow roots. */
const unsearched = new Set([document]);

/** @type {WeakSet<Node>} */
export const onceCollapsed = new WeakSet();

/** @type {Set<(records: MutationRecord[]) => void>} */
export const mutationListeners = new Set();

export const pageObserver = new MutationObserver(noteMutations);

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!records.length) return;
  noteActivity();
  for (const listener of mutationListeners)
    listener(records.filter(({ target }) => !isClobberedForm(target)));
  for (const record of records) {
    if (record.attributeName === "type" && record.oldValue?.toLowerCase() === "password") {
      markSecret(/** @type {HTMLElement} */ (record.target));
    }
    if (record.attributeName === "aria-expanded" && record.oldValue !== "true")
      onceCollapsed.add(record.target);
    if (record.type === "attributes" && isClobberedForm(record.target)) continue;
    if (mutated.added.size + mutated.touched.size + mutated.removed.size > MOST_MUTATIONS) {
      mutated.overflowed = true;
      unsearched.add(document);
    } else if (record.type === "childList") {
      noteChildren(record);
    } else {
      (wasHiding(record) ? mutated.added : mutated.touched).add(record.target);
    }
  }
}

/** @param {MutationRecord} record */
function noteChildren(record) {
  for (const node of record.removedNodes) {
    unsearched.delete(node);
    mutated.touched.delete(node);
    if (!mutated.added.delete(node) && !isClobberedForm(node)) mutated.removed.set(node, record.target);
  }
  for (const added of record.addedNodes) {
    const node = isClobberedForm(added) ? (parentOf(added) ?? pageRoot()) : added;
    mutated.added.add(node);
    if (isElement(node) && !unsearched.has(document)) unsearched.add(node);
  }
}

/**
 * Whether the attribute hid its element and no longer does.
 * @param {MutationRecord} record
 */
function wasHiding({ attributeName, oldValue, target }) {
  if (!isElement(target)) return false;
  if (attributeName === "hidden") return oldValue !== null && !target.hasAttribute("hidden");
  if (attributeName === "open") return oldValue === null;
  return (
    attributeName === "style" && /display:\s*none/.test(oldValue ?? "") && target.style.display !== "none"
  );
}

/** @param {HTMLElement} element */
export function isNewlyAdded(element) {
  return ancestorsOf(element).some((each) => mutated.added.has(each));
}

export function flushMutations() {
  noteMutations(pageObserver.takeRecords());
}

export function forgetMutations() {
  flushMutations();
  mutated.added = new Set();
  mutated.touched = new Set();
  mutated.removed = new Map();
  mutated.overflowed = false;
  mutated.look++;
}

/** @param {Event} event The probe's, on an element that has got a shadow root. That is no mutation. */
function noteShadowRoot(event) {
  const [host] = event.composedPath();
  if (!isElement(host) || mutated.added.size > MOST_MUTATIONS) return;
  noteActivity();
  mutated.added.add(host);
  unsearched.add(host);
}

/** @param {Document | ShadowRoot} root */
export function watchRoot(root) {
  if (watchedRoots.has(root)) return;
  root.addEventListener(probeEventType("shadow-root"), noteShadowRoot, true);
  watchedRoots.add(root);
  pageObserver.observe(root, {
    subtree: true,
    childList: true,
    characterDataOldValue: true,
    attributeOldValue: true,
  });
  root.addEventListener("scroll", noteActivity, { capture: true, passive: true });
  watchCode(root);
  root.querySelectorAll("input[type=password]").forEach((field) => markSecret(field));
}

/** The tab is the person's again. */
export function stopWatching() {
  pageObserver.disconnect();
  for (const root of watchedRoots) {
    root.removeEventListener("scroll", noteActivity, true);
    root.removeEventListener(probeEventType("shadow-root"), noteShadowRoot, true);
    stopWatchingCode(root);
  }
  watchedRoots.clear();
  unsearched.add(document);
  forgetMutations();
}

/**
 * Every element that matches, shadow roots included.
 * @param {string} selector
 * @param {{afresh?: boolean}} [options] `afresh` also finds roots that were attached with no mutation.
 */
export function queryDeep(selector, { afresh = false } = {}) {
  flushMutations();
  if (afresh) unsearched.add(document);
  for (const subtree of unsearched) {
    unsearched.delete(subtree);
    const walker = document.createTreeWalker(subtree, NodeFilter.SHOW_ELEMENT);
    for (let node = /** @type {Node | null} */ (subtree); node; node = walker.nextNode()) {
      const shadow = isElement(node) && shadowRootOf(node);
      if (!shadow) continue;
      watchRoot(shadow);
      unsearched.add(shadow);
    }
  }
  for (const root of watchedRoots) if (!root.isConnected) watchedRoots.delete(root);
  return [...watchedRoots]
    .flatMap((root) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]))
    .filter((element) => !isClobberedForm(element));
}
