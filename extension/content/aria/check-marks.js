/** How a control that can be checked is written in Markdown and in a table's cells. */

import { checkedState, hidesCheckedState } from "./states.js";

export const CHECKABLE_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);

/**
 * The state as a task list writes it.
 * @param {HTMLElement} element
 */
export function checkMark(element) {
  const checked = checkedState(element);
  return checked === "mixed"
    ? "[mixed]"
    : checked
      ? "[x]"
      : hidesCheckedState(element)
        ? "[state unknown]"
        : "[ ]";
}
