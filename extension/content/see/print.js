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
 * @param {HTMLElement} element
 * @returns {() => void} Shows it again, and keeps whatever else the page has changed in its style meanwhile.
 */
function hideElement(element) {
  const { style } = element;
  const hadStyle = element.hasAttribute("style");
  const [value, priority] = [style.visibility, style.getPropertyPriority("visibility")];
  style.setProperty("visibility", "hidden", "important");
  // A transition would keep it visible for a while. One that ends can start another in a child.
  const transitions = () =>
    element
      .getAnimations({ subtree: true })
      .filter((each) => each instanceof CSSTransition && each.transitionProperty === "visibility");
  for (let running; (running = transitions()).length;) for (const each of running) each.cancel();
  return () => {
    if (style.getPropertyPriority("visibility")) style.setProperty("visibility", value, priority);
    if (!hadStyle && element.getAttribute("style") === "") element.removeAttribute("style");
  };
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
  const hide = () => {
    const { fields, ranges } = secretPlaces();
    const hidden = [
      ...fields,
      ...ranges.flatMap(holdersOf),
      ...(cleanFrames ? framesExcept(cleanFrames) : []),
    ];
    for (const element of hidden.filter(isElement)) {
      if (element.style.visibility === "hidden" && element.style.getPropertyPriority("visibility")) continue;
      signal.addEventListener("abort", hideElement(element));
    }
    // A PDF keeps the address of each link.
    for (const link of queryDeep("a[*|href], area[href]", { afresh: true }))
      for (const href of [...link.attributes].filter(({ localName }) => localName === "href")) {
        const address = URL.canParse(href.value, link.baseURI)
          ? new URL(href.value, link.baseURI).href
          : href.value;
        if (pageText(address) === address) continue;
        link.removeAttributeNode(href);
        signal.addEventListener("abort", () => link.setAttributeNodeNS(href));
      }
    return hidden.some((element) => element.checkVisibility());
  };
  const hidesAny = hide();
  const observer = new MutationObserver(hide);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const root of watchedRoots)
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  addEventListener("beforeprint", hide, { signal });
  // A PDF keeps the page's title, or its address if it has none.
  const title = window === top ? document.title || location.href : "";
  return { hidesAny, hasSecretTitle: pageText(title, "\0").includes("\0") };
}

export function endPrint() {
  printing?.abort();
}
