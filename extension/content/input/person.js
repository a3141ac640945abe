/** Reports real presses of keys and buttons, so that what follows the person's is not put down to an agent. */

import { notify } from "../dom/notify.js";
import { currentInput } from "./action.js";

const TYPES = ["pointerdown", "keydown", "contextmenu"];

/** An action's own clicks cost no message. */
export const expected = { clicks: 0 };

/** @param {Event & {key?: string}} event */
async function hearPress({ isTrusted, type, key = "" }) {
  if (!isTrusted || /^(Shift|Control|Alt|Meta)$/.test(key)) return;
  if (type === "pointerdown" && currentInput() && expected.clicks-- > 0) return;
  if (await notify({ notice: "press", type, at: Date.now() }).catch(() => null)) return;
  for (const each of TYPES) removeEventListener(each, hearPress, true);
}

/** For as long as the background follows the tab. */
export function watchForPerson() {
  for (const type of TYPES) addEventListener(type, hearPress, true);
}
