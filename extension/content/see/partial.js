/** Notes, in place, where the page shows or holds more than the walk can read. */

import { roleOf, shownRole } from "../aria/roles.js";
import { codeEditorAround, editorModel } from "../dom/code-editors.js";
import { ancestorsOf, parentOf } from "../dom/elements.js";
import { attributeOf, hasAttribute } from "../dom/natives.js";
import { hasText, isList, MOST_VIRTUAL_ROWS, stackIn, TABLE_ROLES, tableAround } from "./tables/markup.js";
import { Table } from "./tables/model.js";
import { pageScroller, roomAround } from "./tables/scrolling.js";

/** @import { Place } from "./lines.js" */
/** @import { Walk } from "./walk.js" */

// A thousand pixels or more, written by a script.
const KEEPS_ROOM = /(height|padding|margin)[^;]*(\b(?<!\.)\d{4,}[.\d]*|e\+\d+)px/;
// A smaller canvas is an icon.
const SMALLEST_CANVAS_PX = 40;

/** @type {WeakMap<Walk, Set<HTMLElement>>} What each walk has already judged. */
const judged = new WeakMap();

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 */
function isFirstLook(walk, element) {
  const known = judged.get(walk) ?? new Set();
  judged.set(walk, known);
  return known.size < known.add(element).size;
}

/**
 * Called for every element, so most leave at the first test.
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {string} role
 * @param {Place} place
 */
export function notePartial(walk, element, role, place) {
  const style = attributeOf(element, "style");
  const keepsRoom = role === "scrollable" || (style !== null && KEEPS_ROOM.test(style));
  if (!keepsRoom && !role && !hasAttribute(element, "role")) return;
  if (walk.options.asData) return;
  const unread = unreadIn(walk, element, role, keepsRoom);
  if (!unread) return;
  const { about, text } = unread;
  const item = { element: about, role: roleOf(about) || shownRole(about), name: "", holdsLines: true };
  const parts = [{ text, node: null }, item];
  // Inside a row or a heading, the note goes before that line.
  if (!place.oneLine) walk.out.end();
  walk.out.put({ kind: "note", partial: true, depth: place.depth, marker: "", parts, block: about });
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} element
 * @param {string} role
 * @param {boolean} keepsRoom
 * @returns {{about: HTMLElement, text: string} | null}
 */
function unreadIn(walk, element, role, keepsRoom) {
  if (role === "canvas") return unreadCanvas(walk, element);
  const editor = keepsRoom || role === "textbox" ? codeEditorAround(element) : null;
  if (editor)
    return editor.field === element && !editorModel(element)
      ? { about: editor.root, text: "only the lines in view can be read; browser_scroll shows others in" }
      : null;
  const root = declaredRegion(element, role) ?? (keepsRoom ? regionWithRoom(element) : null);
  const table = root && isFirstLook(walk, root) ? new Table(root) : null;
  const text = table && whatIsLacking(table);
  // A scroller and the box in it both lead to the same rows.
  if (!table || !text || (table.sample && !isFirstLook(walk, table.sample.element))) return null;
  const way = canScroll(table) ? "browser_table scrolls for more of" : "nothing scrolls to the rest of";
  return { about: table.root, text: `${text} are in the page; ${way}` };
}

/**
 * A table that declares more rows than it has may keep them on other pages.
 * @param {Table} table
 */
function canScroll(table) {
  return (
    table.roomForRows() !== null ||
    [table.scroller("x"), table.scroller("y")].some((each) => each !== pageScroller())
  );
}

/**
 * @param {Walk} walk
 * @param {HTMLElement} canvas
 */
function unreadCanvas(walk, canvas) {
  const isIcon = Math.min(canvas.clientWidth, canvas.clientHeight) < SMALLEST_CANVAS_PX;
  if (isIcon || canvas.querySelector("table, [role=grid], [role=table]") || codeEditorAround(canvas))
    return null;
  // Charts draw in several layers.
  if (!isFirstLook(walk, parentOf(canvas) ?? canvas) && getComputedStyle(canvas).position === "absolute")
    return null;
  return { about: canvas, text: "what is drawn here cannot be read; browser_screenshot shows" };
}

/**
 * A table or list that is worth measuring.
 * @param {HTMLElement} element
 * @param {string} role
 */
function declaredRegion(element, role) {
  if (TABLE_ROLES.has(role)) {
    const isPlain =
      element instanceof HTMLTableElement && !element.matches("[aria-rowcount], [aria-colcount]");
    return isPlain && element.rows.length > MOST_VIRTUAL_ROWS ? null : tableAround(element);
  }
  return isList(element, role) && element.querySelector("[aria-setsize]") ? element : null;
}

/**
 * The table, list or bare region whose rows have empty room around them.
 * @param {HTMLElement} element It scrolls, or is sized by a script.
 */
export function regionWithRoom(element) {
  const region = hasText(element) ? element : parentOf(element);
  const stack = region ? stackIn(region) : [];
  if (!roomAround(stack)) return null;
  const holders = ancestorsOf(stack[stack.length >> 1]).slice(1, 4);
  return tableAround(holders[0]) ?? holders.find((each) => isList(each)) ?? region;
}

/** @param {Table} table */
function whatIsLacking(table) {
  const { declaredColumns = -1, sample } = table;
  const lacking = [];
  if (table.lacksRows()) {
    const unit = isList(table.root) ? "items" : "rows";
    const room = table.total === undefined && table.roomForRows();
    const total = table.total ?? (room ? `about ${Number(room.extent.toPrecision(2))}` : "its");
    lacking.push(`${table.body.length} of ${total} ${unit}`);
  }
  if (sample && table.lacksColumns())
    lacking.push(`${sample.cells.length} of ${declaredColumns > 0 ? declaredColumns : "its"} columns`);
  return lacking.length ? `only ${lacking.join(" and ")}` : "";
}
