/** Accessible names, after https://www.w3.org/TR/accname-1.2/. */

import { childrenOf, plainTextIn } from "../dom/children.js";
import { displayOf, isElement, isInputOf, isText, referencedBy } from "../dom/elements.js";
import { formulaOf } from "../dom/formulas.js";
import { PRIVATE_USE, spokenPseudoText } from "../dom/generated-text.js";
import { mayGenerateText } from "../dom/generating-rules.js";
import { labelsOf } from "../dom/labels.js";
import { editMark, writeMarked } from "../dom/marks.js";
import {
  attributeOf,
  cssValue,
  dataOf,
  hasAttribute,
  matchesSelector,
  styleOf,
  tagOf,
} from "../dom/natives.js";
import { textOfNode } from "../dom/secret-text.js";
import { Spacing } from "../dom/spacing.js";
import { clip, collapseSpace } from "../dom/strings.js";
import { NEVER_DRAWN } from "../dom/visibility.js";
import { isCustomControl } from "./custom-controls.js";
import { NAMED_BY_CONTENT, roleOf } from "./roles.js";
import { shownValue } from "./states.js";

export const LONGEST_NAME = 300;
// Below this only plain text is taken, so that no nesting can overflow the stack.
const DEEPEST_NAME = 100;
const HOLDS_VALUE = /^(textbox|searchbox|combobox|listbox|slider|spinbutton|progressbar|meter)$/;

/**
 * @typedef {object} Naming
 * @property {HTMLElement} subject The element being named, which its own label may hold.
 * @property {boolean} referenced Reached through aria-labelledby, which is followed only once.
 * @property {boolean} inLabel Reached through a label or a reference, not as the subject's own content.
 * @property {boolean} withHidden
 * @property {boolean} withValues Those of the fields in it.
 * @property {Set<Element>} used Those that have given their text through a reference.
 * @property {Spacing} spacing
 * @property {string[]} marks
 * @property {number} depth
 * @property {number} room Characters still wanted; a huge subtree is not read to its end.
 */

/**
 * @param {HTMLElement} element
 * @param {Naming} naming
 * @param {boolean} [isVisible] If not, only a child that undoes that is read.
 * @returns {string}
 */
function textOfContent(element, naming, isVisible = true) {
  if (naming.depth > DEEPEST_NAME) return plainTextIn(element);
  const children = childrenOf(element);
  const formula = formulaOf(element, children);
  if (formula !== null) return ` ${formula} `;
  const generates = mayGenerateText(element);
  let text = generates ? spokenPseudoText(element, "::before") : "";
  const owned = referencedBy(element, "aria-owns").filter(
    (each) => !each.contains(element) && each.checkVisibility(),
  );
  naming.depth++;
  for (const child of owned.length ? new Set([...children, ...owned]) : children) {
    if (naming.room < 0) break;
    if (isText(child) && isVisible) {
      text += naming.spacing.before(child, dataOf(child)) + asDrawn(textOfNode(child), element);
      naming.room -= dataOf(child).trim().length;
    } else if (isElement(child)) {
      text += textOfChild(child, naming);
    }
  }
  naming.depth--;
  return text + (generates ? spokenPseudoText(element, "::after") : "");
}

/**
 * Browsers name a control by its text as it is drawn.
 * @param {string} text
 * @param {Element} holder
 */
function asDrawn(text, holder) {
  const transform = /\S/.test(text) ? cssValue(styleOf(holder), "text-transform") : "none";
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize"
    ? text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase())
    : text;
}

/**
 * @param {string} text
 * @param {Naming} naming
 */
function setApart(text, naming) {
  return ` ${text}${naming.spacing.end()} `;
}

/**
 * @param {HTMLElement} child
 * @param {Naming} naming
 */
function textOfChild(child, naming) {
  const tag = tagOf(child);
  if (NEVER_DRAWN.has(tag) || naming.used.has(child)) return "";
  if (child === naming.subject || tag === "br") return naming.spacing.end() + " ";
  const style = styleOf(child);
  const display = displayOf(child, style);
  if (!naming.withHidden && (display === "none" || attributeOf(child, "aria-hidden") === "true")) return "";
  const role = roleOf(child);
  // A submenu or a tree's branch is no part of its parent's name.
  const isPopup = /^(group|menu|tree|dialog|iframe)$/.test(role) || (role === "listbox" && !naming.inLabel);
  if (isPopup && !naming.referenced) return " ";
  const isInline = (display === "inline" || display === "contents") && role !== "img";
  const closing = isInline ? "" : naming.spacing.end();
  const mark = editMark(tag, style);
  const marks = mark && !naming.marks.includes(mark) ? [mark] : [];
  naming.marks.push(...marks);
  const isVisible = naming.withHidden || cssValue(style, "visibility") === "visible";
  // A slot is not in the accessibility tree, so its own attributes name nothing.
  const bare =
    isVisible && tag !== "slot"
      ? textAlternative(child, role, naming)
      : textOfContent(child, naming, isVisible);
  if (marks.length) naming.marks.pop();
  const text = writeMarked([{ text: bare, marks }]);
  return isInline ? text : closing + setApart(text, naming);
}

/**
 * What a control stands for inside another's name, or null if that is its own name.
 * @param {HTMLElement} element
 * @param {string} role
 * @param {Naming} naming
 */
function embeddedValue(element, role, naming) {
  if (!HOLDS_VALUE.test(role) || element === naming.subject) return null;
  if (!naming.withValues) return "";
  const declared = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (declared !== null) return declared;
  if (element.matches("input, select, textarea")) return shownValue(element, role) ?? "";
  if (!naming.inLabel) return null;
  if (role !== "listbox" && role !== "combobox") return shownValue(element, role);
  const chosen = [...element.querySelectorAll("[role=option][aria-selected=true]")].filter(isElement);
  if (!chosen.length && role === "combobox") return textOfContent(element, naming);
  return chosen.map((option) => textAlternative(option, "option", naming)).join(" ");
}

/**
 * What an element gives to another's name.
 * @param {HTMLElement} element
 * @param {string} role
 * @param {Naming} naming
 * @returns {string}
 */
function textAlternative(element, role, naming) {
  const given = embeddedValue(element, role, naming) ?? (givenName(element, naming) || null);
  if (given !== null) return setApart(given, naming);
  const text = matchesSelector(element, "textarea, select") ? "" : textOfContent(element, naming);
  const isDecoration = tagOf(element) === "img" && hasAttribute(element, "alt");
  return text.trim() || isDecoration ? text : (attributeOf(element, "title") ?? text);
}

/**
 * A name that the author gave by ARIA or by the element's own markup.
 * @param {HTMLElement} element
 * @param {Naming} naming
 * @returns {string}
 */
function givenName(element, naming) {
  if (!naming.referenced && hasAttribute(element, "aria-labelledby")) {
    const byId = referencedBy(element, "aria-labelledby");
    const sources = byId.length ? byId : [...(element.ariaLabelledByElements ?? [])].filter(isElement);
    const texts = sources.map((source) => {
      const withHidden = isHiddenSource(source);
      const own = {
        ...startNaming(naming.subject, naming.withValues),
        referenced: true,
        inLabel: true,
        withHidden,
      };
      naming.used.add(source);
      return textAlternative(source, roleOf(source), own) + own.spacing.end();
    });
    if (texts.some((text) => text.trim())) return texts.join(" ");
  }
  return attributeOf(element, "aria-label")?.trim() || nativeName(element, naming).trim();
}

/**
 * What is hidden names by all that is in it, and what is shown only by its shown parts.
 * @param {HTMLElement} source
 */
function isHiddenSource(source) {
  if (source.closest("[aria-hidden=true]")) return true;
  return (
    !source.checkVisibility({ checkVisibilityCSS: true }) && getComputedStyle(source).display !== "contents"
  );
}

/**
 * @param {HTMLElement} label
 * @param {Naming} naming
 */
function textOfLabel(label, naming) {
  const own = { ...naming, inLabel: true, spacing: new Spacing() };
  const text = givenName(label, own) || textOfContent(label, own) + own.spacing.end();
  return tidyName(text) ? text : (label.getAttribute("title") ?? text);
}

/**
 * @param {HTMLElement} element
 * @param {Naming} naming
 * @returns {string}
 */
function nativeName(element, naming) {
  /** @param {string} selector */
  const childText = (selector) => {
    const child = element.querySelector(`:scope > ${selector}`);
    return isElement(child) ? textOfLabel(child, naming) : "";
  };
  const tag = tagOf(element);
  if (tag === "img" || tag === "area") return attributeOf(element, "alt") ?? "";
  if (tag === "option" || tag === "optgroup") return /** @type {HTMLOptionElement} */ (element).label;
  if (tag === "fieldset") return childText("legend");
  if (tag === "table") return childText("caption");
  if (/^(input|select|textarea|button|meter|progress|output)$/.test(tag) || isCustomControl(element)) {
    const isAsked = element === naming.subject || (naming.referenced && naming.depth === 0);
    const texts = (isAsked ? labelsOf(element) : []).map((label) =>
      textOfLabel(label, { ...naming, subject: element, depth: naming.depth + 1 }),
    );
    return texts.join(" ").trim() || buttonCaption(element);
  }
  if (!(element instanceof SVGElement)) return "";
  return element.querySelector(":scope > title")?.textContent ?? attributeOf(element, "xlink:title") ?? "";
}

/** @param {HTMLElement} element */
function buttonCaption(element) {
  if (isInputOf(element, "image")) return element.alt || element.value || element.title || "Submit";
  if (isInputOf(element, "file")) return element.title || "Choose File";
  if (!isInputOf(element, "button", "submit", "reset")) return "";
  return element.getAttribute("value") ?? { submit: "Submit", reset: "Reset" }[element.type] ?? "";
}

/** @param {string} text */
export function tidyName(text) {
  return clip(collapseSpace(text.replace(PRIVATE_USE, "")).trim(), LONGEST_NAME);
}

/**
 * @param {HTMLElement} subject
 * @param {boolean} withValues
 * @returns {Naming}
 */
function startNaming(subject, withValues) {
  return {
    subject,
    referenced: false,
    inLabel: false,
    withHidden: false,
    withValues,
    used: new Set(),
    spacing: new Spacing(),
    marks: [],
    depth: 0,
    room: LONGEST_NAME,
  };
}

/**
 * The start of the element's own text, whatever its role.
 * @param {HTMLElement} element
 */
export function contentName(element, { withValues = true } = {}) {
  const naming = startNaming(element, withValues);
  return tidyName(textOfContent(element, naming) + naming.spacing.end());
}

/**
 * A field's tooltip that repeats its value is no name.
 * @param {HTMLElement} element
 * @param {string} role
 */
function titleOf(element, role) {
  const title = attributeOf(element, "title");
  return title && role === "textbox" && title === element.textContent?.trim() ? "" : title;
}

/**
 * @param {HTMLElement} element
 * @param {string} role
 */
export function nameOf(element, role, { withValues = true } = {}) {
  const byContent =
    NAMED_BY_CONTENT.has(role) || role === "text" || role === "listitem" || role === "paragraph";
  const name =
    tidyName(givenName(element, startNaming(element, withValues))) ||
    (byContent ? contentName(element, { withValues }) : "") ||
    tidyName(
      titleOf(element, role) ||
        attributeOf(element, "placeholder") ||
        attributeOf(element, "aria-placeholder") ||
        "",
    );
  // A task that is struck out as it is ticked keeps its name, and so its ref.
  return role === "checkbox" ? name.replace(/^~~([^~]*)~~$/, "$1") : name;
}
