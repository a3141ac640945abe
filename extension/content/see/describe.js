/** An action's target, for the person who is asked to approve it. */

import { contentName } from "../aria/names.js";
import { elementAt } from "../dom/boxes.js";
import { ancestorsOf, focusedElement, isFrame, parentOf } from "../dom/elements.js";
import { isSecret } from "../dom/secret-fields.js";
import { clip, quote } from "../dom/strings.js";
import { elementOf, itemFor } from "./refs.js";

const LONGEST_NAME = 100;
const ROWS = "tr, li, [role=row], article";

/**
 * A row is known by its text. A form or a section is named only if it has a name, as its text says too much.
 * @param {Element} element
 * @param {string} name
 */
function placeOf(element, name) {
  const around = ancestorsOf(parentOf(element)).find((each) =>
    each.matches(`${ROWS}, fieldset, dialog, form, section, nav`),
  );
  const words = around && (around.matches(ROWS) ? contentName(around) : itemFor(around).name);
  return words && words !== name ? ` in ${quote(clip(words, 60))}` : "";
}

/** @param {{ref?: number, point?: Point}} args With neither, the element that has the focus. */
export function describeTarget({ ref, point }) {
  const element = ref !== undefined ? elementOf(ref) : point ? elementAt(point) : focusedElement();
  if (!element || element === document.body) return { words: "", name: "", label: "", isSecret: false };
  const { role, name } = itemFor(element);
  const place = placeOf(element, name);
  /** @type {"choice" | "toggle" | undefined} */
  const kind = element.matches("select, [role=listbox]")
    ? "choice"
    : /^(checkbox|switch)$/.test(role)
      ? "toggle"
      : undefined;
  const words = `${role}${name && ` ${quote(clip(name, LONGEST_NAME))}`}${place}`;
  return {
    words,
    name,
    label: name ? clip(name, LONGEST_NAME) + place : words,
    kind,
    isSecret: isSecret(element),
  };
}

/** @param {{ref: number}} args Null if the element is no frame. */
export function frameSourceOf({ ref }) {
  const element = elementOf(ref);
  return isFrame(element) ? (/** @type {HTMLIFrameElement} */ (element).src ?? "") : null;
}
