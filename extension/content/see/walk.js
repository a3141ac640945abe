/** Walks the flat tree lazily, so that work stops when the reader does. */

import { LONGEST_NAME, nameOf } from "../aria/names.js";
import {
  actsClickable,
  CELL_ROLES,
  clickableRole,
  CONTAINER_ROLES,
  CONTROL_ROLES,
  roleOf,
} from "../aria/roles.js";
import { childrenOf } from "../dom/children.js";
import { fieldDrawnBy } from "../dom/code-editors.js";
import { clipsPainting, isLimited, reachesOutside, viewInside } from "../dom/clipping.js";
import { displayOf, parentOf } from "../dom/elements.js";
import { formulaOf } from "../dom/formulas.js";
import { drawnPseudoText } from "../dom/generated-text.js";
import { mayGenerateText } from "../dom/generating-rules.js";
import { editMark, emphasisMark, STRUCK, withMark } from "../dom/marks.js";
import {
  cssValue,
  ELEMENT_NODE,
  hasAttribute,
  nodeTypeOf,
  styleOf,
  tagOf,
  TEXT_NODE,
} from "../dom/natives.js";
import { isUnseenBox } from "../dom/unseen-boxes.js";
import {
  hidesSubtree,
  isFadedOut,
  isPutAway,
  isUsableUnseen,
  isWidgetInternal,
  NEVER_DRAWN,
  scrollAxes,
} from "../dom/visibility.js";
import { noteConcealed } from "./concealed.js";
import { addsToName, describeClickable, describeControl, repeatsName } from "./controls.js";
import { LineGatherer, markIfOutOfView } from "./lines.js";
import { notePartial } from "./partial.js";
import { describePicture } from "./pictures.js";
import { itemFor } from "./refs.js";
import {
  describeFrame,
  describeHeading,
  describeImage,
  describeListItem,
  describeSelect,
} from "./structure.js";
import { describeCell, describeRow } from "./tables/describe.js";

/** @import { Item } from "../aria/states.js" */
/** @import { Line, Place } from "./lines.js" */

/**
 * A part of the walk. It writes to `walk.out`, and yields each part that is to be walked before it goes
 * on. `Walk.lines` keeps those on a stack of its own, which no nesting can overflow.
 * @typedef {{[Symbol.iterator](): Iterator<Steps>}} Steps
 */

/**
 * @typedef {object} WalkOptions
 * @property {boolean} [interactive] Leave out plain text.
 * @property {boolean} [keepsText] A container's name is not written, so its text must be.
 * @property {boolean} [emphasised] Mark bold, italic and code everywhere, and not in editors alone.
 * @property {boolean} [exhaustive] Summarise nothing.
 * @property {boolean} [asData] For a cell's text: no notes, and no ref in place of the cell.
 * @property {(element: HTMLElement, role: string) => boolean} [skip]
 */

// Reading two more properties of every paragraph and cell would slow a long page.
const TEXT_BOXES = new Set("p li dt dd tr td th pre a span".split(" "));

/** @type {Steps} */
const DONE = [];

export class Walk {
  /**
   * @param {HTMLElement} root
   * @param {WalkOptions} options
   */
  constructor(root, options) {
    this.root = root;
    this.options = options;
    this.out = new LineGatherer();
    /** @type {Set<Node>} Text that has been given as a name. */
    this.given = new Set();
  }

  /** @returns {Generator<Line>} */
  *lines() {
    const parent = parentOf(this.root);
    const style = getComputedStyle(parent ?? this.root);
    const clipper = !this.options.asData && isLimited(viewInside(parent)) ? parent : null;
    const first = this.element(this.root, {
      depth: 0,
      block: this.root,
      cursor: parent ? style.cursor : "",
      visible: true,
      muted: false,
      namedAs: null,
      preformatted: style.whiteSpace.startsWith("pre"),
      oneLine: false,
      inControl: false,
      emphasised: this.options.emphasised === true,
      marks: parent && editMark(parent.localName, style) === STRUCK ? [STRUCK] : [],
      lists: 0,
      quoted: false,
      clipper,
      isCut: clipper !== null,
      inPicture: false,
    });
    const { out } = this;
    const stack = [first[Symbol.iterator]()];
    while (stack.length) {
      const step = stack[stack.length - 1].next();
      if (step.done) stack.pop();
      else stack.push(step.value[Symbol.iterator]());
      if (!stack.length) out.end();
      if (out.ready.length) yield* out.ready.splice(0);
    }
  }

  /**
   * Begins to write at once, so its steps must be the next to be taken.
   * @param {HTMLElement} element
   * @param {Place} place
   * @returns {Steps}
   */
  children(element, place) {
    const { out } = this;
    const tag = tagOf(element);
    const wantsText = place.visible && !place.muted && !this.options.interactive;
    const children = childrenOf(element);
    const formula = wantsText ? formulaOf(element, children) : null;
    if (formula !== null) {
      out.addDrawn(element, "formula", ` ${formula} `, place);
      return DONE;
    }
    const mayBePicture = wantsText && !place.inControl && !place.inPicture;
    const isPicture = mayBePicture && describePicture(this, element, children, place);
    // All that is left of an icon is its glyph.
    if (isPicture && tag !== "svg") return DONE;
    const generates = wantsText && mayGenerateText(element);
    if (generates) out.addDrawn(element, "::before", drawnPseudoText(element, "::before"), place);
    const isFolded = tag === "details" && !hasAttribute(element, "open");
    const shown = isFolded ? children.filter(({ nodeName }) => nodeName === "SUMMARY") : children;
    // Most elements hold one text, which needs no generator.
    if (generates || shown.length > 1 || (shown.length && nodeTypeOf(shown[0]) !== TEXT_NODE))
      return this.nodes(shown, place, wantsText, generates ? element : null);
    if (wantsText && shown.length) this.text(shown[0], place);
    return DONE;
  }

  /**
   * @param {Node[]} nodes
   * @param {Place} place
   * @param {boolean} wantsText
   * @param {HTMLElement | null} generating Their parent, if it may generate text after them.
   * @returns {Steps}
   */
  *nodes(nodes, place, wantsText, generating) {
    const { out } = this;
    for (let at = 0; at < nodes.length; at++) {
      const type = nodeTypeOf(nodes[at]);
      if (type === TEXT_NODE) {
        if (wantsText) this.text(nodes[at], place);
      } else if (type === ELEMENT_NODE) {
        const steps = this.element(/** @type {HTMLElement} */ (nodes[at]), place);
        if (steps !== DONE || out.ready.length) yield steps;
      }
    }
    if (generating) out.addDrawn(generating, "::after", drawnPseudoText(generating, "::after"), place);
  }

  /**
   * @param {Node} node
   * @param {Place} place
   */
  text(node, place) {
    // A card's first words are its name, which has no marks.
    if (this.options.keepsText || !this.given.has(node) || place.marks.length)
      this.out.addText(/** @type {Text} */ (node), place);
  }

  /**
   * @param {HTMLElement} element
   * @param {Place} outer
   * @returns {Steps}
   */
  element(element, outer) {
    const tag = tagOf(element);
    if (NEVER_DRAWN.has(tag)) return [];
    if (tag === "br") {
      this.out.separate(outer);
      return [];
    }
    if ((tag === "div" || tag === "canvas" || tag === "textarea") && fieldDrawnBy(element)) return [];
    const style = styleOf(element);
    const given = displayOf(element, style);
    const display = tag === "area" || given === "math" ? "inline" : given;
    const isField = tag === "input" || tag === "select" || tag === "textarea";
    const faded = !isField && isFadedOut(element, style);
    const visible = cssValue(style, "visibility") === "visible";
    const hasBox = display !== "inline" && display !== "contents";
    const overflow = hasBox ? cssValue(style, "overflow") : "visible";
    const position = hasBox ? cssValue(style, "position") : "";
    const hidden =
      hidesSubtree(element, style, display, overflow, position) || (faded && isPutAway(element, style));
    if (hidden || faded || (outer.visible && !visible)) noteConcealed(element);
    if (hidden || (!visible && isField)) {
      if (tag === "input" && isUsableUnseen(element)) this.out.add(itemFor(element), outer);
      return [];
    }
    if ((tag === "canvas" || isField) && isWidgetInternal(element)) return [];
    let role = visible ? roleOf(element) : "";
    if (element !== this.root && this.options.skip?.(element, role)) return [];

    const cursor = cssValue(style, "cursor");
    const place = { ...outer, cursor, visible, muted: outer.muted || faded || repeatsName(element, tag) };
    const isBlock = hasBox && !display.startsWith("inline") && !display.startsWith("ruby");
    if (faded) place.namedAs = null;
    if (place.namedAs !== null && addsToName(element, style, place.namedAs))
      Object.assign(place, { muted: false, namedAs: null });
    place.marks = withMark(place.marks, editMark(tag, style));
    if (place.emphasised && !isBlock) place.marks = withMark(place.marks, emphasisMark(element));
    const clips = overflow !== "visible";
    if (isBlock) {
      if (tag === "li") place.lists++;
      else if (tag === "blockquote") place.quoted = true;
      else if (tag === "pre" || role === "heading") place.emphasised = false;
      place.block = element;
      place.preformatted = /^(pre|break-spaces)/.test(cssValue(style, "white-space"));
      if (clips && !CONTROL_ROLES.has(role) && !CONTAINER_ROLES.has(role) && isScrollRegion(element, style))
        role = "scrollable";
    }
    if (hasBox && !this.options.asData) {
      const changesView =
        clips ||
        position === "fixed" ||
        (place.clipper !== null && /table|grid$/.test(role)) ||
        isUnseenBox(element, style, position) ||
        (!TEXT_BOXES.has(tag) && clipsPainting(style));
      noteClipping(element, place, changesView);
    }
    const isPassive =
      !CONTROL_ROLES.has(role) && !CONTAINER_ROLES.has(role) && role !== "iframe" && role !== "scrollable";
    const clickable =
      isPassive && visible && !outer.inControl && actsClickable(element, cursor, outer.cursor);
    if (clickable) role = clickableRole(role);

    if (hasBox) this.edge(isBlock, outer);
    if (visible) notePartial(this, element, role, place);
    const content = role ? this.byRole(element, role, place, clickable) : this.children(element, place);
    if (hasBox && content !== DONE) return this.untilEdge(content, isBlock, outer);
    if (hasBox) this.edge(isBlock, outer);
    return content;
  }

  /**
   * @param {boolean} isBlock
   * @param {Place} outer
   */
  edge(isBlock, outer) {
    if (isBlock) this.out.separate(outer);
    else this.out.spacing.box();
  }

  /**
   * @param {Steps} content
   * @param {boolean} isBlock
   * @param {Place} outer
   * @returns {Steps}
   */
  *untilEdge(content, isBlock, outer) {
    yield content;
    this.edge(isBlock, outer);
  }

  /**
   * @param {HTMLElement} element
   * @param {string} role
   * @param {Place} place
   * @param {boolean} clickable
   * @returns {Steps}
   */
  byRole(element, role, place, clickable) {
    if (tagOf(element) === "select" && element instanceof HTMLSelectElement)
      return describeSelect(this, element, role, place);
    if (role === "clickable") return describeClickable(this, element, place);
    if (CONTROL_ROLES.has(role))
      return describeControl(this, { element, role, name: nameOf(element, role) }, place);
    if (role === "iframe") return describeFrame(this, element, place);
    if (role === "img") return describeImage(this, element, place);
    if (role === "row") return describeRow(this, element, place, clickable);
    if (CELL_ROLES.has(role)) return describeCell(this, element, role, place, clickable);
    if (role === "heading") return describeHeading(this, element, place);
    if (role === "listitem") return describeListItem(this, element, place);
    const isContainer = CONTAINER_ROLES.has(role) || role === "scrollable";
    const name = isContainer || role === "group" || role === "region" ? nameOf(element, role) : "";
    if (!isContainer && !name) return this.children(element, place);
    const muted = place.inControl ? false : place.muted;
    return this.container({ element, role, name }, { ...place, muted, inControl: false });
  }

  /**
   * @param {Item} item
   * @param {Place} place
   * @param {boolean} [evenIfEmpty]
   * @returns {Steps}
   */
  *container(item, place, evenIfEmpty = false) {
    const { out } = this;
    if (place.oneLine) {
      if (evenIfEmpty) out.add({ ...item, holdsLines: true }, place);
      return yield* this.children(item.element, place);
    }
    const header = out.alone("container", { ...item, holdsLines: true }, place);
    if (item.role === "clickable") markIfOutOfView(header.parts[0], place);
    out.lead = null;
    if (evenIfEmpty) out.put(header);
    else out.waiting.push(header);
    // A tooltip is named by its content.
    const muted = place.muted || (item.role === "tooltip" && item.name.length <= LONGEST_NAME);
    if (item.role === "tooltip" && out.waiting.at(-1) === header)
      out.put(/** @type {Line} */ (out.waiting.pop()));
    yield* this.children(item.element, { ...place, muted, depth: place.depth + 1 });
    out.end();
    if (out.waiting.at(-1) === header) out.waiting.pop();
  }
}

/**
 * Boxes are measured only below an element that clips, and words only in a box that is cut.
 * @param {HTMLElement} element
 * @param {Place} place Its own.
 * @param {boolean} changesView
 */
function noteClipping(element, place, changesView) {
  if (changesView) place.clipper = isLimited(viewInside(element)) ? element : null;
  place.isCut =
    place.clipper !== null && reachesOutside(element, viewInside(place.clipper), changesView || place.isCut);
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
function isScrollRegion(element, style) {
  if (element === document.body || element === document.documentElement) return false;
  const axes = scrollAxes(element, style);
  return axes.y || (axes.x && element.localName !== "pre");
}

/**
 * @param {HTMLElement} root
 * @param {WalkOptions} [options]
 */
export function linesOf(root, options = {}) {
  return new Walk(root, options).lines();
}
