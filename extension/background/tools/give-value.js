/** The input by which each kind of single field takes a value. */

import { COMMAND_KEY } from "../base/keys.js";
import { callFrame } from "../page/call-frame.js";
import { giveInPage, giveInput } from "../page/input.js";
import { pressChord, typeText } from "./keyboard.js";

/** @import { Action } from "../action/action.js" */
/** @import { Field } from "./fill.js" */

const MOST_STEPS = 300;
const LONGEST_SEGMENT = 6;
// Chromium inserts text line by line, with a layout and an `input` event for each.
const MOST_LINES = 30;
// A tag input makes a tag when it hears the key that ends one.
const ENDS_A_TAG = /^[^\n\t]{1,200}[,;]$/;

/**
 * A slider or spin button that is no `input` moves by its arrow keys.
 * @param {Action} action
 * @param {Field} field
 */
async function step(action, { frameId, ref, value }) {
  const distance = async () => Number(value) - (await callFrame(action, frameId, "stepperValue", { ref }));
  for (let left = await distance(), steps = 0; left && steps < MOST_STEPS; steps++) {
    await pressChord(action, frameId, left > 0 ? "ArrowUp" : "ArrowDown");
    const after = await distance();
    if (Math.abs(after) >= Math.abs(left)) return;
    left = after;
  }
}

/**
 * A segment of a date is emptied first, or it may take the keys for the rest of a number typed just before.
 * @param {Action} action
 * @param {Field} field
 */
async function typeInSegment(action, { frameId, ref, value }) {
  const state = () => callFrame(action, frameId, "segmentState", { ref });
  for (let erased = 0; erased < LONGEST_SEGMENT; erased++) {
    const { hasFocus, isEmpty } = await state();
    if (isEmpty || !hasFocus) break;
    await pressChord(action, frameId, "Backspace");
  }
  for (const character of value.trim())
    if ((await state()).hasFocus) await typeText(action, frameId, character);
}

/**
 * @param {Action} action
 * @param {Field} field
 */
async function replaceInEditor(action, field) {
  const { frameId, value: text } = field;
  // An editor draws only part of a long text, so only its own select-all covers everything.
  const selectAll = () => pressChord(action, frameId, `${COMMAND_KEY}+a`);
  await callFrame(action, frameId, "untilSelectionHeard");
  await selectAll();
  if (!text)
    return callFrame(action, frameId, "untilSelectionHeard").then(() =>
      pressChord(action, frameId, "Backspace"),
    );
  if (!(await action.give(frameId, () => callFrame(action, frameId, "pasteIntoEditor", { text }))))
    return giveInput(action, frameId, "insert", { text });
  action.synthetic = true;
  if (!(await callFrame(action, frameId, "lostSpacing", field))) return;
  await selectAll();
  await giveInPage(action, frameId, "pasteIntoEditor", { text, asHtml: true });
}

/**
 * @param {Action} action
 * @param {Field} field
 */
async function replaceText(action, { frameId, ref, value }) {
  if (value.split("\n", MOST_LINES).length === MOST_LINES) {
    await giveInPage(action, frameId, "replaceAtOnce", { ref, text: value });
  } else if (ENDS_A_TAG.test(value)) {
    await callFrame(action, frameId, "commitLater");
    await typeText(action, frameId, value);
  } else if (value) {
    await giveInput(action, frameId, "insert", { text: value });
  } else {
    await pressChord(action, frameId, "Backspace");
  }
}

/**
 * Does nothing for a picker or a toggle, which take clicks.
 * @param {Action} action
 * @param {Field} field
 */
export async function giveValue(action, field) {
  const { frameId, ref, kind, value } = field;
  if (kind === "select" || kind === "direct") await giveInPage(action, frameId, "setField", { ref, value });
  if (kind === "stepper") await step(action, field);
  if (kind === "segment") await typeInSegment(action, field);
  if (kind === "editor") await replaceInEditor(action, field);
  if (kind === "text") await replaceText(action, field);
}
