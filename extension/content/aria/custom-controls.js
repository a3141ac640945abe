/**
 * Custom elements that take part in forms. What they tell the browser through `ElementInternals` is
 * closed to every other script, so their role and state are read from what shows outside.
 */

import { shadowRootOf } from "../dom/elements.js";
import { matchesSelector, tagOf } from "../dom/natives.js";

const CHECKED = ":is(:state(checked), :state(on), [checked]:not([checked=false]))";
const HOLDS_CONTROL = "input:not([type=hidden]), select, textarea, button, [role], [contenteditable]";
const LARGEST_BOX_PX = 48;

/** @type {WeakSet<Element>} */
const seenChecked = new WeakSet();

/**
 * Only a form's controls are ever enabled or disabled.
 * @param {Element} element
 */
export function isCustomControl(element) {
  return tagOf(element).includes("-") && matchesSelector(element, ":enabled, :disabled");
}

/**
 * No role, if it only wraps a control that can speak for itself.
 * @param {HTMLElement} element
 */
export function customRole(element) {
  if (element.querySelector(HOLDS_CONTROL) || shadowRootOf(element)?.querySelector(HOLDS_CONTROL)) return "";
  const tag = element.localName;
  if (/radio(?!-?group)/.test(tag)) return "radio";
  if (/switch|toggle/.test(tag)) return "switch";
  if (/button|btn/.test(tag)) return "button";
  const { width, height } = element.getBoundingClientRect();
  const isBox = Math.max(width, height) <= LARGEST_BOX_PX;
  return /check|tick/.test(tag) || isBox || showsChecked(element) ? "checkbox" : "clickable";
}

/**
 * Whether the element is known to say so by a custom state or an attribute when it is checked.
 * @param {HTMLElement} element
 */
function showsChecked(element) {
  if (element.matches(CHECKED)) seenChecked.add(element);
  const styles = shadowRootOf(element)?.querySelector("style")?.textContent ?? "";
  return seenChecked.has(element) || /:state\((checked|on)\)|\[checked\]/.test(styles);
}

/**
 * @param {HTMLElement} element
 * @returns {boolean | null} Null if nothing tells.
 */
export function customChecked(element) {
  if (showsChecked(element)) return element.matches(CHECKED);
  const name = element.getAttribute("name");
  const form = element.closest("form");
  if (!name || !form || element.matches(":disabled")) return null;
  // Gathering a form's values fires an event, which is none of the page's business.
  const gathering = new AbortController();
  const root = element.getRootNode();
  (root === document ? window : root).addEventListener(
    "formdata",
    (event) => event.stopImmediatePropagation(),
    {
      capture: true,
      signal: gathering.signal,
    },
  );
  const values = new FormData(form).getAll(name);
  gathering.abort();
  const isShared = Element.prototype.querySelectorAll.call(form, `[name="${CSS.escape(name)}"]`).length > 1;
  if (!isShared) return values.some((value) => !/^(false|off|no|0|)$/.test(String(value)));
  return element.hasAttribute("value") ? values.includes(element.getAttribute("value") ?? "") : null;
}
