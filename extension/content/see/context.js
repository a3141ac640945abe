/** What a changed line stands beside, since "42" alone says nothing. */

import { firstNodesOf } from "../dom/children.js";
import { isElement, nearestAncestors, pageRoot, parentOf } from "../dom/elements.js";
import { clip, quote } from "../dom/strings.js";
import { plainLine } from "./lines.js";
import { holdsAtMost } from "./prominence.js";
import { generation } from "./refs.js";
import { isRowOrCard } from "./row-identity.js";
import { linesOf } from "./walk.js";

/** @import { Line } from "./lines.js" */

// A longer line explains itself.
const LONGEST_UNCLEAR_LINE = 60;
const LARGEST_CARD = 80;
const CARDS = "li, article, fieldset, [role=listitem], [role=article], [role=group]";
const TITLES = "h1, h2, h3, h4, h5, h6, [role=heading], a[href]";
const MOST_CHANGES = 200;
const LABELS = /^(dt|h[1-6]|label)$/;

/** @param {Line} line */
function labelOf(line) {
  return quote(clip(plainLine(line, { marked: true }), 50));
}

/**
 * @param {Line} row
 * @param {(line: Line) => boolean} isNews
 */
function columnsOver(row, isNews) {
  const table = row.block.closest("table, [role=table], [role=grid], [role=treegrid]");
  const head = table?.querySelector("th, [role=columnheader]")?.closest("tr, [role=row]");
  if (!isElement(head) || head === row.block) return "";
  if ([...head.querySelectorAll("td")].some((cell) => cell.textContent?.trim())) return "";
  const [line] = linesOf(head);
  return line && !isNews(line) ? `~ columns: ${quote(clip(plainLine(line).replace(/^\| /, ""), 300))}` : "";
}

/**
 * The lines of a holder that come before and after one of them.
 * @param {HTMLElement} holder
 * @param {Line} line
 */
function linesAround(holder, line) {
  const nodeOf = (/** @type {Line["parts"][number]} */ part) => ("role" in part ? part.element : part.node);
  const own = new Set(line.parts.map(nodeOf).filter(Boolean));
  const lines = [...linesOf(holder)].filter((each) => each.kind !== "note" && plainLine(each));
  const at = lines.findIndex((each) => each.parts.some((part) => own.has(nodeOf(part))));
  return at < 0 ? { before: [], after: [] } : { before: lines.slice(0, at), after: lines.slice(at + 1) };
}

/**
 * A note with the title of the line's card and the label next to it, unless those are told anyway.
 * @param {Line} line
 * @param {(line: Line) => boolean} isNews
 * @param {boolean} hasLabel Some of its words are not new.
 */
export function contextNote(line, isNews, hasLabel) {
  if (line.kind === "row") return columnsOver(line, isNews);
  if (line.kind !== "text" || line.marker || plainLine(line).length > LONGEST_UNCLEAR_LINE) return "";
  /** @type {Line | undefined} */
  let neighbour;
  /** @type {Line | undefined} */
  let title;
  for (const holder of nearestAncestors(line.block, 5)) {
    if (
      holder === pageRoot() ||
      holder.matches("html, main, [role=main]") ||
      !holdsAtMost(holder, LARGEST_CARD)
    )
      break;
    const { before, after } = linesAround(holder, line);
    const isCard = holder.matches(CARDS);
    // Some figures stand over their captions.
    neighbour ??= before.at(-1) ?? (after.length === 1 ? after[0] : undefined);
    title = before.findLast((each) => each.marker.startsWith("#")) ?? (isCard ? before[0] : undefined);
    if (!title && hasLabel && before.length <= 3) title = before[0];
    if (title || isCard) break;
  }
  const sibling = line.block.previousElementSibling;
  if (!neighbour && sibling && LABELS.test(sibling.localName) && parentOf(line.block) !== pageRoot())
    [neighbour] = linesOf(/** @type {HTMLElement} */ (sibling));
  const labels = [title, hasLabel ? undefined : neighbour].flatMap((each) =>
    each && !isNews(each) ? labelOf(each) : [],
  );
  return labels.length ? `~ near ${[...new Set(labels)].join(", ")}:` : "";
}

/**
 * The cards that now show another record. All their lines are news, such as a "Sponsored" that both records have.
 * @param {Node[]} changed
 */
export function renewedCards(changed) {
  const isCard = (/** @type {HTMLElement} */ box) => isRowOrCard(box) && holdsAtMost(box, LARGEST_CARD);
  const added = new Set(changed);
  const holders = new Set(changed.slice(0, MOST_CHANGES).flatMap((node) => nearestAncestors(node, 4)));
  return [...holders].filter(isCard).filter((card) => {
    const words = firstNodesOf(card, 2 * LARGEST_CARD).filter(
      (node) => node instanceof Text && node.data.trim(),
    );
    const isNew = (/** @type {Node} */ node) => {
      const before = generation.shownAs.get(node);
      return before === undefined
        ? nearestAncestors(node, 2).some((each) => added.has(each) && each !== card) || added.has(node)
        : !before.includes(node.nodeValue ?? "");
    };
    const news = words.filter(isNew);
    const hasNewTitle = news.some(
      (node) => node.parentElement?.closest(TITLES) && /\p{L}{2}/u.test(node.nodeValue ?? ""),
    );
    const isPartlyKnown = words.some((node) => generation.shownAs.has(node));
    return isPartlyKnown && news.length > 1 && (hasNewTitle || 2 * news.length >= words.length);
  });
}
