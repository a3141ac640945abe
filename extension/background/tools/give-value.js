/** The input by which each kind of single field takes a value. */

import { COMMAND_KEY } from "../base/keys.js";
import { callFrame } from "../page/call-frame.js";
import { giveInPage, giveInput } from "../page/input.js";
import { settle } from "../page/settle.js";
import { pressChord, typeText } from "./keyboard.js";

/** @import { Action } from "../action/action.js" */
/** @import { Field } from "./enter-value.js" */

const MOST_STEPS = 300;
// The last pair is for a slider that runs from right to left.
const ARROWS = [
  ["ArrowUp", "ArrowDown"],
  ["ArrowRight", "ArrowLeft"],
  ["ArrowLeft", "ArrowRight"],
];
const LONGEST_SEGMENT = 6;
// Chromium inserts text line by line, with a layout and an `input` event for each.
const MOST_LINES = 30;
// A tag input makes a tag when it hears the key that ends one.
const ENDS_A_TAG = /^[^\n\t]{1,200}[,;]$/;

/**
 * A slider or spin button that is no `input` moves by its arrow keys. It may hear only those of one axis.
 * @param {Action} action
 * @param {Field} field
 */
async function step(action, field) {
  const { frameId } = field;
  const mark = action.state.mark();
  const distance = () => callFrame(action, frameId, "stepperDistance", field);
  let left = await distance();
  let steps = 0;
  // Left and right lead from a spin button to its neighbours.
  for (const [more, less] of field.takesDigits ? ARROWS.slice(0, 1) : ARROWS) {
    let [hasMoved, hasPassed] = [false, false];
    while (left && steps++ < MOST_STEPS) {
      const before = left;
      await pressChord(action, frameId, before > 0 ? more : less);
      left = await distance();
      // The page may draw the new value later.
      if (left === before) left = await settle(action, mark).then(distance);
      if (left === null) return;
      const passes = left * before < 0;
      // To pass it twice means that the value lies between two steps.
      if (passes && hasPassed) return;
      hasPassed ||= passes;
      // A page that limits how often it moves may have dropped one key.
      if (!passes && Math.abs(left) >= Math.abs(before) && !hasMoved) break;
      hasMoved = Math.abs(left) < Math.abs(before);
    }
  }
  if (left !== 0 && field.takesDigits) await typeInSegment(action, field);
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
