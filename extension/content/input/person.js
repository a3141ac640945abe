/** Tells the background when the person uses the page, so that what follows is not put down to an agent. */

import { notify } from "../dom/notify.js";
import { currentInput } from "./action.js";

const TYPES = ["pointerdown", "keydown"];

/** @param {Event} event */
function hearInput({ isTrusted }) {
  if (!isTrusted || currentInput()) return;
  for (const type of TYPES) removeEventListener(type, hearInput, true);
  notify({ notice: "person-input" }).catch(() => null);
}

/** Until their next input: once is enough between two of an agent's requests. */
export function watchForPerson() {
  for (const type of TYPES) addEventListener(type, hearInput, true);
}
