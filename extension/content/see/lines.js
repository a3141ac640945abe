/** Gathers what the walk finds into lines. */

import { MASK, maskAcross, withoutInvisible } from "../../shared/page-text.js";
import { knownSecrets } from "../../shared/secrets.js";
import { NAMED_BY_CONTENT } from "../aria/roles.js";
import { shownValue } from "../aria/states.js";
import { isOutOfView, OUT_OF_VIEW } from "../dom/clipping.js";
import { writeMarked } from "../dom/marks.js";
import { textOfNode } from "../dom/secret-text.js";
import { Spacing } from "../dom/spacing.js";
import { collapseSpace, escapeRefs } from "../dom/strings.js";
import { showItem } from "./refs.js";
import { noteShown } from "./shown.js";

/** @import { Item } from "../aria/states.js" */

const MOST_PARTS_IN_LINE = 400;
const DEEPEST_INDENT = 40;

/**
 * @typedef {object} Words
 * @property {string} text
 * @property {Node | null} node The text node or element; null for our own spacing and cell bars.
 * @property {"::before" | "::after" | "formula" | "picture" | `line ${string}`} [source] How an element that is no image draws the text.
 * @property {readonly string[]} [marks]
 * @property {boolean} [isOutOfView]
 */

/**
 * @typedef {object} Line
 * @property {"text" | "code" | "editor" | "row" | "container" | "frame" | "note"} kind `editor` is the whole
 *   text of a code editor, for Markdown.
 * @property {number} depth
 * @property {string} marker A heading's hashes or a list item's bullet.
 * @property {(Item | Words)[]} parts
 * @property {HTMLElement} block The element that the line belongs to.
 * @property {boolean} [partial] A note that the page holds more here than could be read.
 * @property {Place} [place] Where it starts.
 */

/**
 * Where the walk is.
 * @typedef {object} Place
 * @property {number} depth
 * @property {HTMLElement} block
 * @property {string} cursor
 * @property {boolean} visible
 * @property {boolean} muted Text here is already given as a name, or cannot be seen.
 * @property {string | null} namedAs The name of the control around, if that is why text is muted.
 * @property {boolean} preformatted
 * @property {boolean} oneLine Inside a table row or a heading.
 * @property {boolean} inControl
 * @property {boolean} emphasised Bold, italic and code are marked here.
 * @property {readonly string[]} marks
 * @property {number} lists How many list items lie around.
 * @property {boolean} quoted
 * @property {HTMLElement | null} clipper The nearest element that limits what can be seen here.
 * @property {boolean} isCut Something here may lie beyond those limits.
 * @property {boolean} inPicture Inside one that has a name.
 */

/**
 * @param {Item | Words} part
 * @returns {part is Item}
 */
export function isItem(part) {
  return "role" in part;
}

/**
 * A secret may be spread over several nodes. Names and values come masked.
 * @param {Line} line
 */
function maskLine({ parts }) {
  // It may read as itself with the gaps that are only drawn, or without them.
  const written = parts.filter((part) => isItem(part) || part.node || part.text.length > 1);
  for (const run of written.length < parts.length ? [written, parts] : [parts]) {
    const texts = maskAcross(run.map((part) => (isItem(part) ? "\0" : withoutInvisible(part.text))));
    run.forEach((part, at) => isItem(part) || (part.text = texts[at]));
  }
}

/** @param {Item | Words} part */
function mayHoldCredential(part) {
  return !isItem(part) && /[=@]/.test(part.text);
}

/**
 * @param {Item | Words} part
 * @param {Place} place
 */
export function markIfOutOfView(part, { isCut }) {
  const node = isCut && /** @type {HTMLElement | Text | null} */ (isItem(part) ? part.element : part.node);
  if (node && isOutOfView(node)) part.isOutOfView = true;
}

/**
 * The parts, with a mark after each run of words that are out of view. An item has that among its states.
 * @param {Line["parts"]} parts
 */
export function withViewMarks(parts) {
  if (!parts.some((part) => part.isOutOfView)) return parts;
  const worded = parts.filter((part) => isItem(part) || part.text.trim());
  const isAway = (/** @type {Item | Words | undefined} */ part) => part?.isOutOfView && !isItem(part);
  const ends = new Set(worded.filter((part, at) => isAway(part) && !isAway(worded[at + 1])));
  return parts.flatMap((part) =>
    ends.has(part) ? [part, { text: ` [${OUT_OF_VIEW}] `, node: null }] : part,
  );
}

export class LineGatherer {
  constructor() {
    /** @type {Line[]} Finished, and not yet handed on. */
    this.ready = [];
    /** @type {Line[]} Containers are written only once something is inside them. */
    this.waiting = [];
    /** @type {Line | null} */
    this.open = null;
    /** @type {{marker: string, depth: number} | null} For the next line. */
    this.lead = null;
    this.spacing = new Spacing();
  }

  /**
   * @param {Place} place
   * @param {Line["kind"]} kind
   */
  start(place, kind) {
    const { marker, depth } = this.lead ?? { marker: "", depth: place.depth };
    this.lead = null;
    return (this.open = /** @type {Line} */ ({ kind, depth, marker, parts: [], block: place.block, place }));
  }

  /**
   * @param {Item | Words} part
   * @param {Place} place
   */
  add(part, place) {
    const line = this.open ?? this.start(place, place.preformatted && !place.oneLine ? "code" : "text");
    const [node, text] = isItem(part) ? [part.element, part.name || part.role] : [part.node, part.text];
    const gap = node ? this.spacing.before(node, text, line.kind === "code") : this.spacing.end();
    if (node && place.marks.length) part.marks = place.marks;
    markIfOutOfView(part, place);
    if (gap) line.parts.push({ text: gap, node: null, marks: part.marks });
    line.parts.push(part);
    if (line.parts.length > MOST_PARTS_IN_LINE && isItem(part)) this.end();
  }

  /**
   * @param {Text} node
   * @param {Place} place
   */
  addText(node, place) {
    const text = withoutInvisible(textOfNode(node));
    if (place.preformatted && !place.oneLine) {
      text.split("\n").forEach((piece, index) => {
        if (index) this.end();
        if (piece) this.add({ text: piece.replace(/[^\S\t ]|[^\P{Cc}\t]/gu, " "), node }, place);
      });
    } else if (this.open || /\S/.test(text)) {
      this.add({ text, node }, place);
    }
  }

  /**
   * Text that is drawn, and has no text node.
   * @param {HTMLElement} element
   * @param {Words["source"]} source
   * @param {string} text
   * @param {Place} place
   */
  addDrawn(element, source, text, place) {
    if (text && (this.open || text.trim()))
      this.add({ text: collapseSpace(text), node: element, source }, place);
  }

  /**
   * The edge of a block.
   * @param {Place} place
   */
  separate(place) {
    if (!place.oneLine) this.end();
    else if (this.open) this.add({ text: " ", node: null }, place);
  }

  end() {
    const line = this.open;
    this.open = null;
    const closing = this.spacing.end();
    if (closing) line?.parts.push({ text: closing, node: null });
    if (line?.parts.some((part) => isItem(part) || (part.node && /[^\s\u200b]/.test(part.text))))
      this.put(line);
  }

  /** @param {Line} line */
  put(line) {
    if (!knownSecrets.isEmpty || line.parts.some(mayHoldCredential)) maskLine(line);
    if (this.waiting.length) this.ready.push(...this.waiting.splice(0));
    this.ready.push(line);
  }

  /**
   * A line that stands by itself.
   * @param {Line["kind"]} kind
   * @param {Item | Words} part
   * @param {Place} place
   * @returns {Line}
   */
  alone(kind, part, place) {
    this.end();
    return {
      kind,
      depth: place.depth,
      marker: "",
      parts: [part],
      block: isItem(part) ? part.element : place.block,
    };
  }
}

/**
 * A line as the agent reads it, without its indentation.
 * @param {Line} line
 * @param {(item: Item) => string} write
 */
function composeLine(line, write) {
  let text = "";
  /** @type {Words[]} */
  let words = [];
  let afterItem = false;
  const flush = () => {
    const marked = writeMarked(words);
    const run = escapeRefs(line.kind === "code" ? marked : collapseSpace(marked));
    text += afterItem && /^[^\s.,;:!?)\]]/.test(run) ? ` ${run}` : run;
    words = [];
  };
  for (const part of withViewMarks(line.parts)) {
    if (!isItem(part)) {
      words.push(
        line.kind === "row" && part.node ? { ...part, text: part.text.replaceAll("|", "\\|") } : part,
      );
      continue;
    }
    flush();
    text += /[^\s([]$/.test(text.slice(-1)) ? ` ${write(part)}` : write(part);
    afterItem = true;
  }
  flush();
  text = line.kind === "code" ? text.trimEnd() : text.trim();
  if (line.kind === "note") return `~ ${text}`;
  if (line.kind === "row" && text.startsWith("|")) return `${text} |`;
  return line.marker + (/^\s*~ /.test(text) ? text.replace("~", "\\~") : text);
}

/**
 * Writes a line with refs, and remembers it as shown.
 * @param {Line} line
 */
export function showLine(line) {
  line.parts.forEach(noteShown);
  return " ".repeat(Math.min(line.depth, DEEPEST_INDENT)) + composeLine(line, showItem);
}

/** @param {Item} item */
export function searchableText({ element, role, name, holdsLines }) {
  const value = holdsLines || NAMED_BY_CONTENT.has(role) ? "" : shownValue(element, role);
  return value && value !== MASK && value !== name ? `${name} ${value}` : name;
}

/**
 * A line as a person reads it: no refs, and no spaces that the page does not have.
 * @param {Line} line
 * @param {{marked?: boolean}} [options]
 */
export function plainLine(line, { marked } = {}) {
  const pieces = line.parts.map((part) => {
    if (!isItem(part)) return part.source === "picture" ? { text: " " } : part;
    const isInline = part.role === "link" || (part.role === "clickable" && !part.holdsLines);
    return { text: isInline ? part.name : ` ${searchableText(part)} `, marks: part.marks };
  });
  return collapseSpace(marked ? writeMarked(pieces) : pieces.map(({ text }) => text).join("")).trim();
}
