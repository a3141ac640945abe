/** Keeps out of a PDF what a screenshot paints over. Printing lays the page out anew, so elements are hidden instead. */

import { pageText } from "../../shared/page-text.js";
import { isElement } from "../dom/elements.js";
import { framesExcept } from "../dom/frames.js";
import { queryDeep, watchedRoots } from "../dom/mutations.js";
import { secretPlaces } from "./secret-boxes.js";

// In case the background stops while the page is printed.
const LONGEST_PRINT_MS = 60_000;

/** @type {AbortController | undefined} */
let printing;

/** @param {Range} range */
function holdersOf(range) {
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  walker.currentNode = range.startContainer;
  const nodes = [walker.currentNode];
  while (walker.currentNode !== range.endContainer && walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.map((node) => node.parentElement ?? /** @type {ShadowRoot} */ (node.parentNode).host);
}

/**
 * Hides until `endPrint`, also what the page draws anew for printing.
 * @param {{cleanFrames: number[] | null}} args Null if no frame is forbidden.
 * @returns {{hidesAny: boolean, hasSecretTitle: boolean}}
 */
export function beginPrint({ cleanFrames }) {
  printing?.abort();
  printing = new AbortController();
  const signal = AbortSignal.any([printing.signal, AbortSignal.timeout(LONGEST_PRINT_MS)]);
  /** @type {(element: Element, name: string) => void} */
  const restoreLater = (element, name) => {
    const before = element.getAttribute(name);
    const restore = () => {
      // A page's policy may forbid setting the attribute, but not the property.
      if (name === "style") /** @type {HTMLElement} */ (element).style.cssText = before ?? "";
      else if (before !== null) element.setAttribute(name, before);
      if (before === null && element.hasAttribute(name)) element.removeAttribute(name);
    };
    signal.addEventListener("abort", restore);
  };
  const hide = () => {
    const { fields, ranges } = secretPlaces();
    const hidden = [
      ...fields,
      ...ranges.flatMap(holdersOf),
      ...(cleanFrames ? framesExcept(cleanFrames) : []),
    ];
    for (const element of hidden.filter(isElement)) {
      if (element.style.visibility === "hidden" && element.style.getPropertyPriority("visibility")) continue;
      restoreLater(element, "style");
      element.style.setProperty("transition", "none", "important");
      element.style.setProperty("visibility", "hidden", "important");
    }
    // A PDF keeps the address of each link.
    for (const link of queryDeep("a[href], area[href]", { afresh: true })) {
      const address = String(/** @type {HTMLAnchorElement} */ (link).href);
      if (pageText(address) === address) continue;
      restoreLater(link, "href");
      link.removeAttribute("href");
    }
    return hidden.some((element) => element.checkVisibility());
  };
  const hidesAny = hide();
  const observer = new MutationObserver(hide);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const root of watchedRoots)
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  addEventListener("beforeprint", hide, { signal });
  return { hidesAny, hasSecretTitle: pageText(document.title, "\0").includes("\0") };
}

export function endPrint() {
  printing?.abort();
}
