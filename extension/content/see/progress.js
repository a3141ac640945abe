/** How a page says that it is not done yet. */

import { PAGE_FURNITURE } from "../aria/roles.js";
import { isElement, pageRoot, parentOf } from "../dom/elements.js";
import { mutated } from "../dom/mutations.js";
import { isShown } from "../dom/visibility.js";
import { isItem, plainLine } from "./lines.js";
import { linesOf } from "./walk.js";

export const DECLARES_PROGRESS =
  "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate";
const SAYS_PROGRESS = new RegExp(
  "^(?:(?:loading|connecting|please wait)|(?:loading|saving|sending|submitting|connecting|starting|processing|" +
    "working|searching|uploading|generating|thinking|running|please wait|正在|加载中)[^.…]{0,30}(?:…|\\.\\.\\.))$",
  "i",
);
const MOST_NODES_EXAMINED = 50;
// A page with more is worth showing, whatever else it still loads.
const MOST_LINES_OF_A_SHELL = 12;

/** @param {string} words */
export function saysProgress(words) {
  return words.length < 60 && SAYS_PROGRESS.test(words.trim());
}

/** Whether a sign of progress has appeared since the agent last looked, and still shows. */
export function showsNewProgress() {
  const nodes = [...mutated.added, ...mutated.touched].slice(-MOST_NODES_EXAMINED);
  return nodes.some((node) => {
    const element = isElement(node) ? node : parentOf(node);
    if (!element?.isConnected) return false;
    const isNew = mutated.added.has(node);
    const sign = element.matches(DECLARES_PROGRESS)
      ? element
      : isNew && element.querySelector(DECLARES_PROGRESS);
    if (isElement(sign || null)) return isShown(/** @type {HTMLElement} */ (sign));
    const isFewWords = (isNew || node !== element) && element.childElementCount < 4;
    return isFewWords && saysProgress(element.textContent ?? "") && isShown(element);
  });
}

/**
 * Such as a link that skips to the content, which is there before the application is.
 * @param {HTMLElement} block
 */
function isOutOfSight(block) {
  const { right, bottom, width, height } = block.getBoundingClientRect();
  return width > 0 && (Math.max(width, height) <= 1 || right + scrollX <= 0 || bottom + scrollY <= 0);
}

/** @returns {"blank" | "waiting" | "sparse" | "full"} How much a page that has just arrived shows. */
export function buildingStage() {
  let [count, isWaiting] = [0, false];
  for (const line of linesOf(pageRoot())) {
    if (isOutOfSight(line.block)) continue;
    if (++count > MOST_LINES_OF_A_SHELL) break;
    const isShort =
      line.parts.length < 6 && line.parts.every((part) => !isItem(part) && part.text.length < 200);
    isWaiting ||= isShort && saysProgress(plainLine(line));
  }
  const isSparse = count <= MOST_LINES_OF_A_SHELL;
  const sign = document.querySelector(
    isSparse ? DECLARES_PROGRESS : ":is(body, main, [role=main])[aria-busy=true]",
  );
  if ((isSparse && isWaiting) || (isElement(sign) && isShown(sign))) return "waiting";
  const main = document.querySelector("main, [role=main]");
  const isShell = isElement(main) && isShown(main) && linesOf(main).next().done;
  return count === 0 || isShell ? "blank" : isSparse ? "sparse" : "full";
}

/** Whether the page has only what surrounds its content: a header, menus, a footer and headings. */
export function showsOnlyFurniture() {
  const lines = linesOf(pageRoot(), { skip: (_, role) => role === "heading" || PAGE_FURNITURE.has(role) });
  for (const line of lines) if (!isOutOfSight(line.block)) return false;
  return true;
}
