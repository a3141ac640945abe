/** A page that is not in front gets no focus events from the browser, so they are sent here. */

import { focusedElement, pageRoot } from "./elements.js";

/** @type {HTMLElement | null} Where the page last heard that the focus is. */
let knownFocus = null;
let isFollowing = false;

/** @type {WeakSet<HTMLElement>} Fields that no input opened: they had no focus when aimed at, or came with their page or dialog. */
export const seenWithoutFocus = new WeakSet();

/** @returns {HTMLElement | null} The focus, which the page is taken to know of from now on. */
export function noteFocus() {
  return (knownFocus = focusedElement());
}

export function startFollowingFocus() {
  isFollowing = true;
  noteFocus();
}

export function stopFollowingFocus() {
  isFollowing = false;
}

/** For a focus that the page's own script has moved. */
export function announceMovedFocus() {
  const previous = knownFocus;
  if (noteFocus() === previous || !isFollowing || document.hasFocus()) return;
  announceFocus(previous?.isConnected ? previous : null, knownFocus === pageRoot() ? null : knownFocus);
}

/**
 * @param {HTMLElement | null} previous
 * @param {HTMLElement | null} element
 */
export function announceFocus(previous, element) {
  /** @type {[HTMLElement | null, HTMLElement | null, string[]][]} */
  const steps = [
    [previous === pageRoot() ? null : previous, element, ["blur", "focusout"]],
    [element, previous, ["focus", "focusin"]],
  ];
  for (const [target, relatedTarget, types] of steps) {
    for (const type of types) {
      target?.dispatchEvent(
        new FocusEvent(type, { bubbles: type.length > 5, composed: true, relatedTarget }),
      );
    }
  }
}
