/** Roles, after https://www.w3.org/TR/html-aam-1.0/ and https://www.w3.org/TR/wai-aria-1.2/. */

import { ancestorsOf, isEditingHost, isTextField, parentOf } from "../dom/elements.js";
import { attributeOf, hasAttribute, hasAttributes, matchesSelector, tagOf } from "../dom/natives.js";
import { invitesPointerOnHover } from "../dom/style-rules.js";
import { scrollAxes } from "../dom/visibility.js";
import { customRole, isCustomControl } from "./custom-controls.js";

export const NESTED_CONTROLS =
  "a[href], button, input, select, textarea, summary, iframe, [role], [onclick], [tabindex='0'], [contenteditable]";

const HAS_EDIT_CONTEXT = "EditContext" in globalThis;

/** @param {string} words */
function setOf(words) {
  return new Set(words.trim().split(/\s+/));
}

export const CONTROL_ROLES = setOf(`
  button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider
  spinbutton switch tab textbox treeitem clickable video audio canvas progressbar meter`);

export const CONTAINER_ROLES = setOf(`
  alert alertdialog application banner complementary contentinfo dialog form grid listbox log main menu
  menubar navigation radiogroup search status table tablist tabpanel toolbar tooltip tree treegrid`);

export const PAGE_FURNITURE = setOf("navigation banner complementary contentinfo");
export const CELL_ROLES = setOf("cell gridcell columnheader rowheader");

// https://www.w3.org/TR/wai-aria-1.2/#namefromcontent
export const NAMED_BY_CONTENT = setOf(`
  button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option
  radio row rowheader switch tab tooltip treeitem clickable`);

const KNOWN_ROLES = new Set([
  ...CONTROL_ROLES,
  ...CONTAINER_ROLES,
  ...NAMED_BY_CONTENT,
  ...setOf(
    "article figure group img list listitem note paragraph region rowgroup separator none presentation",
  ),
]);

/** @type {Map<string, string>} */
export const TAG_ROLES = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    audio: "audio",
    button: "button",
    canvas: "canvas",
    dialog: "dialog",
    fieldset: "group",
    figure: "figure",
    form: "form",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    iframe: "iframe",
    frame: "iframe",
    img: "img",
    li: "listitem",
    main: "main",
    menu: "list",
    meter: "meter",
    nav: "navigation",
    ol: "list",
    optgroup: "group",
    option: "option",
    output: "status",
    p: "paragraph",
    progress: "progressbar",
    search: "search",
    section: "region",
    summary: "button",
    svg: "img",
    table: "table",
    td: "cell",
    textarea: "textbox",
    th: "columnheader",
    tr: "row",
    ul: "list",
    video: "video",
  }),
);

/** @type {Map<string, string>} */
const INPUT_ROLES = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "button",
    hidden: "",
    image: "button",
    number: "spinbutton",
    radio: "radio",
    range: "slider",
    reset: "button",
    search: "searchbox",
    submit: "button",
  }),
);

/** @param {HTMLElement} element */
function implicitRole(element) {
  const tag = tagOf(element);
  switch (tag) {
    case "a":
    case "area":
      return hasAttribute(element, "href") || hasAttribute(element, "xlink:href") ? "link" : "";
    case "input": {
      const input = /** @type {HTMLInputElement} */ (element);
      return input.list && isTextField(input) ? "combobox" : (INPUT_ROLES.get(input.type) ?? "textbox");
    }
    case "select": {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? "listbox" : "combobox";
    }
    case "header":
    case "footer":
      if (element.closest("article, aside, main, nav, section, dialog, [role=main]")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "object":
    case "embed":
      return "iframe";
    default:
      if (hasAttribute(element, "contenteditable") && isEditingHost(element)) return "textbox";
      if (HAS_EDIT_CONTEXT && element.editContext) return "textbox";
      if (isCustomControl(element)) return customRole(element);
      return tag === "body" && document.designMode === "on" ? "textbox" : (TAG_ROLES.get(tag) ?? "");
  }
}

/**
 * The element's role, or "" if it has none worth saying.
 * @param {HTMLElement} element
 */
export function roleOf(element) {
  const implicit = implicitRole(element);
  const declared = attributeOf(element, "role");
  if (!declared || implicit === "iframe") return implicit;
  const words = declared
    .toLowerCase()
    .replace(/\bimage\b/, "img")
    .split(/\s+/);
  const role = words.find((word) => KNOWN_ROLES.has(word));
  if (!role) return implicit;
  // https://www.w3.org/TR/wai-aria-1.2/#conflict_resolution_presentation_none
  if (role === "none" || role === "presentation") return CONTROL_ROLES.has(implicit) ? implicit : "";
  // A control under a passive role can still be used.
  const isPassive = !CONTROL_ROLES.has(role) && !CONTAINER_ROLES.has(role);
  return isPassive && CONTROL_ROLES.has(implicit) ? implicit : role;
}

export const DECLARES_HANDLER = "[onclick], [ondblclick], [onmousedown], [draggable=true], [aria-haspopup]";
const TAKES_INPUT = `${DECLARES_HANDLER}, [tabindex='0']`;

/** @param {string} cursor */
export function invitesPointer(cursor) {
  return cursor === "pointer" || cursor === "grab" || cursor === "move" || cursor.endsWith("-resize");
}

/**
 * Whether an element that is no control by role is made to be clicked or dragged.
 * @param {HTMLElement} element
 * @param {string} cursor
 * @param {string} parentCursor Cursors are inherited, and only the element that sets one counts.
 */
export function actsClickable(element, cursor, parentCursor) {
  const tag = tagOf(element);
  if (tag === "body" || tag === "html") return false;
  if (tag === "label" && /** @type {HTMLLabelElement} */ (element).control) return false;
  if (cursor !== parentCursor && invitesPointer(cursor)) return true;
  if (invitesPointerOnHover(element)) return true;
  return hasAttributes(element) && matchesSelector(element, TAKES_INPUT);
}

/**
 * The role under which an element is shown and located.
 * @param {HTMLElement} element
 */
export function shownRole(element) {
  const role = roleOf(element);
  if (CONTROL_ROLES.has(role) || CONTAINER_ROLES.has(role) || role === "iframe") return role;
  const parent = parentOf(element);
  const style = getComputedStyle(element);
  const clickable = actsClickable(element, style.cursor, parent ? getComputedStyle(parent).cursor : "");
  if (clickable) return clickableRole(role);
  const { x, y } = scrollAxes(element, style);
  return role || (x || y ? "scrollable" : "text");
}

/**
 * Rows and cells keep their role when they can be clicked.
 * @param {string} role
 */
export function clickableRole(role) {
  return role === "row" || CELL_ROLES.has(role) ? role : "clickable";
}

/**
 * The nearest control that holds the node.
 * @param {Node | null} node
 */
export function controlAround(node) {
  return ancestorsOf(node).find((element) => CONTROL_ROLES.has(roleOf(element))) ?? null;
}
