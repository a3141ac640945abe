/** Reports real presses of keys and buttons, so that what follows the person's is not put down to an agent. */

import { notify } from "../dom/notify.js";

const TYPES = ["pointerdown", "keydown", "contextmenu"];

/** @param {Event} event */
async function hearPress({ isTrusted, type }) {
  if (!isTrusted || (await notify({ notice: "press", type, at: Date.now() }).catch(() => null))) return;
  for (const each of TYPES) removeEventListener(each, hearPress, true);
}

/** For as long as the background follows the tab. */
export function watchForPerson() {
  for (const type of TYPES) addEventListener(type, hearPress, true);
}
