/**
 * Covers the top page while the person points. Their input goes to an empty frame, because no event leaves a frame,
 * whereas a page can always be the first to hear one in its own document. A closed shadow root keeps the page out of it.
 */

import { Failure } from "../../shared/failure.js";
import { focusedElement, ownElements } from "../dom/elements.js";
import { queryDeep } from "../dom/mutations.js";
import { openModal } from "../dom/visibility.js";
import { InputQueue } from "./input-queue.js";

/** @import { Mark, PointingInput } from "../../shared/pointing.js" */
/** @import { Context } from "../input/action.js" */

// Styles are set on each element, as a page's policy may forbid style sheets.
const FILLS = "position: absolute; inset: 0; width: 100%; height: 100%; border: 0;";
const LAYER = `${FILLS} position: fixed; margin: 0; padding: 0; overflow: hidden; background: none; pointer-events: none;`;
const LABEL = `position: absolute; max-width: 90%; padding: 2px 7px; border-radius: 4px; overflow: hidden;
  color: #fff; font: 12px/18px system-ui, sans-serif; white-space: nowrap; text-overflow: ellipsis;`;
const HINT = `${LABEL} left: 50%; translate: -50%; width: max-content; padding: 7px 14px; border-radius: 8px;
  background: #1c2127; outline: 1px solid #fff6; font-size: 13px; white-space: normal; text-align: center;`;
const COLOURS = { picked: "#117a4a", chosen: "#1a66d6" };
const LABEL_HEIGHT = 24;
const HINT_ZONE = 90;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} style
 */
function styled(tag, style, text = "") {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

class Overlay {
  inputs = new InputQueue((point) => this.#inPage(point));
  #host = styled("div", "all: initial !important; display: contents !important;");
  #layer = styled("div", LAYER);
  // A frame whose colour scheme is not its element's is opaque.
  #frame = styled("iframe", `${FILLS} color-scheme: only light; pointer-events: auto;`);
  #drawing = styled("div", FILLS);
  #hint;
  #signal;
  /** @type {HTMLElement[]} The page's own, when the overlay was last raised. */
  #popovers = [];

  /**
   * @param {string} hint
   * @param {AbortSignal} signal Removes it.
   */
  constructor(hint, signal) {
    this.#hint = this.#frame.title = hint;
    this.#signal = signal;
    this.#layer.popover = "manual";
    // A label can name an element of another site's frame, and `window.find` passes over inert text.
    this.#drawing.inert = true;
    this.#layer.append(this.#frame, this.#drawing);
    this.#host.attachShadow({ mode: "closed" }).append(this.#layer);
    ownElements.add(this.#host);
  }

  async show() {
    const [frame, signal, focused] = [this.#frame, this.#signal, focusedElement()];
    signal.addEventListener("abort", () => {
      this.#host.remove();
      focused?.focus({ preventScroll: true });
    });
    this.inputs.guardPage(signal);
    // The frame loads anew whenever it is moved.
    await new Promise((resolve) => {
      frame.addEventListener("load", () => resolve(this.#listenInFrame()));
      this.keepOnTop();
    });
    if (!frame.contentDocument)
      throw new Failure(
        "unsupported",
        "The page is sandboxed, so the person's clicks cannot be kept from it.",
        "Ask them to describe the element.",
      );
  }

  /** The page may have removed it, or opened a modal dialog or a popover above it. */
  keepOnTop() {
    if (this.#signal.aborted) return;
    // All that is outside a modal dialog is inert.
    const parent = this.below(openModal)?.closest("dialog:modal") ?? document.documentElement;
    if (this.#host.parentNode !== parent) parent.append(this.#host);
    const popovers = queryDeep(":popover-open");
    if (popovers.some((popover) => !this.#popovers.includes(popover))) this.#layer.togglePopover(false);
    this.#popovers = popovers;
    if (this.#layer.matches(":popover-open")) return;
    this.#layer.showPopover();
    this.#frame.contentWindow?.focus();
  }

  /**
   * @template T
   * @param {() => T} look Its hit tests find the page's elements.
   */
  below(look) {
    this.#frame.style.pointerEvents = "none";
    try {
      return look();
    } finally {
      this.#frame.style.pointerEvents = "auto";
    }
  }

  /** @param {Mark[] | null} marks Null clears the hint too, for a picture. */
  draw(marks) {
    const isHintInTheWay = this.inputs.pointer.y > innerHeight - HINT_ZONE;
    const hint = styled("div", `${HINT} ${isHintInTheWay ? "top" : "bottom"}: 16px;`, this.#hint);
    this.#drawing.replaceChildren(...(marks ? [...marks.flatMap((mark) => this.#shapesOf(mark)), hint] : []));
  }

  /** @param {Mark} mark */
  #shapesOf({ box, label, kind }) {
    const zoom = this.#frame.getBoundingClientRect().width / this.#frame.offsetWidth || 1;
    const [x, y, width, height] = [box.x, box.y, box.width, box.height].map((length) => length / zoom);
    const colour = COLOURS[kind];
    const outline = styled(
      "div",
      `position: absolute; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px;
      background: ${colour}1f; outline: 2px solid ${colour}; box-shadow: 0 0 0 3px #fff;`,
    );
    if (box.y > innerHeight || y + height < 0) return [outline];
    const fitsBelow = y + height + LABEL_HEIGHT < innerHeight;
    const top = y >= LABEL_HEIGHT ? y - LABEL_HEIGHT : fitsBelow ? y + height + 2 : 0;
    const side =
      box.x > innerWidth / 2 ? `right: max(0px, 100% - ${x + width + 2}px)` : `left: max(0px, ${x - 2}px)`;
    return [outline, styled("div", `${LABEL} top: ${top}px; ${side}; background: ${colour};`, label)];
  }

  #listenInFrame() {
    const { contentDocument, contentWindow } = this.#frame;
    if (!contentDocument || !contentWindow) return;
    contentDocument.documentElement.style.cssText =
      "height: 100%; color-scheme: only light; cursor: crosshair;";
    this.inputs.listenIn(contentWindow, this.#signal);
    contentWindow.focus();
  }

  /**
   * The page's CSS zoom may give the frame other pixels than its own.
   * @param {Point} point
   */
  #inPage({ x, y }) {
    const box = this.#frame.getBoundingClientRect();
    const zoom = box.width / (this.#frame.contentWindow?.innerWidth ?? box.width) || 1;
    return { x: box.x + x * zoom, y: box.y + y * zoom };
  }
}

/** @type {Overlay | undefined} */
let overlay;

/**
 * The overlay lasts as long as this request, so none outlives the background. Follow it with `keepOverlay`.
 * @param {{hint: string}} args
 * @param {Context} context
 */
export function showOverlay({ hint }, { signal }) {
  overlay = new Overlay(hint, signal);
  return overlay.show();
}

/**
 * @param {object} _args
 * @param {Context} context
 * @returns {Promise<void>}
 */
export function keepOverlay(_args, { signal }) {
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve()));
}

/** @param {{marks: Mark[] | null}} args */
export function drawMarks({ marks }) {
  overlay?.keepOnTop();
  overlay?.draw(marks);
}

/** @returns {Promise<PointingInput>} */
export async function nextPointingInput() {
  return (await overlay?.inputs.next()) ?? { type: "redraw" };
}

/**
 * @template T
 * @param {() => T} look
 */
export function belowOverlay(look) {
  return overlay ? overlay.below(look) : look();
}
