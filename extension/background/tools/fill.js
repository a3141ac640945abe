import { Failure } from "../../shared/failure.js";
import { COMMAND_KEY } from "../base/keys.js";
import { act } from "../page/act.js";
import { callFrame, callFrameAll, unlessFrameLost } from "../page/call-frame.js";
import { clickOn, giveInput } from "../page/input.js";
import { settle } from "../page/settle.js";
import { retrying, withTarget } from "../page/target.js";
import { pressChord, typeText } from "./keyboard.js";
import { pick, pickSuggestion } from "./pick.js";

/** @import { Action } from "../action/action.js" */
/** @import { Target } from "../page/target.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Picked } from "./pick.js" */

/**
 * @typedef {{frameId: number, ref: number, kind: string, value: string, searches: boolean, several: string[]}} Field
 * @typedef {() => Promise<object | null>} Check Reads the value back once the page is at rest.
 */

const MOST_STEPS = 300;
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
 * @param {Action} action
 * @param {Field} field
 */
async function replaceInEditor(action, field) {
  const { frameId, value: text } = field;
  // An editor draws only part of a long text, so only its own select-all covers everything.
  const selectAll = () => pressChord(action, frameId, `${COMMAND_KEY}+a`);
  await callFrameAll(action, frameId, ["noteTextBefore"], ["untilSelectionHeard"]);
  await selectAll();
  if (!text)
    return callFrame(action, frameId, "untilSelectionHeard").then(() =>
      pressChord(action, frameId, "Backspace"),
    );
  if (!(await callFrame(action, frameId, "pasteIntoEditor", { text })))
    return giveInput(action, frameId, "insert", { text });
  action.synthetic = true;
  if (!(await callFrame(action, frameId, "lostSpacing", field))) return;
  await selectAll();
  await callFrame(action, frameId, "pasteIntoEditor", { text, asHtml: true });
}

/**
 * @param {Action} action
 * @param {Target} target
 * @param {string} value
 * @returns {Promise<Field>}
 */
async function prepare(action, { frameId, ref }, value) {
  const plan = await action
    .give(frameId, () => callFrame(action, frameId, "prepareFill", { ref, value }))
    .catch((error) => {
      // Choosing an option can itself raise a dialog or leave the page.
      if (error instanceof Failure && ["page_action_failed", "bad_params", "stale_ref"].includes(error.code))
        action.retract();
      throw error;
    });
  if (plan.kind !== "select" && plan.kind !== "direct") action.retract();
  action.target ||= plan.name;
  if (plan.dropsFormatting)
    action.notes.add(
      "The old text had formatting or links, which the fill dropped. To keep them, undo with ControlOrMeta+z, then use browser_select_text and browser_type.",
    );
  if (plan.kind === "toggle" && plan.needsClick) await clickOn(action, { frameId, ref: plan.ref });
  return { frameId, ...plan };
}

/**
 * @param {Action} action
 * @param {Field} field
 */
async function replaceText(action, { frameId, ref, value }) {
  if (value.split("\n", MOST_LINES).length === MOST_LINES) {
    action.synthetic = true;
    await callFrame(action, frameId, "replaceAtOnce", { ref, text: value });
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
 * Gives a picker or a tag input one value after another.
 * @param {Action} action
 * @param {Field} field
 * @param {Mark} mark
 * @returns {Promise<Check>}
 */
async function enterSeveral(action, field, mark) {
  const { frameId, ref, several } = field;
  const isShown = (/** @type {string} */ value) => callFrame(action, frameId, "showsTag", { ref, value });
  for (const value of several) {
    if (await isShown(value)) continue;
    const one = await retrying(action, () => prepare(action, field, value));
    const check = await enter(action, one, mark);
    await settle(action, mark);
    delete action.filled;
    if (one.kind === "text" && !(await isShown(value)))
      await pressChord(action, frameId, "Enter").then(() => settle(action, mark));
    if (await isShown(value)) continue;
    await check();
    if (one.kind === "text")
      throw notTaken("An entry of the list did not become a choice, so the rest were left out.");
  }
  action.notes.add("Any choices that the field had before are still there.");
  return async () => {
    const stays = await Promise.all(several.map(isShown));
    if (stays.includes(true) && stays.includes(false))
      throw notTaken("The field does not hold all of the list; it may take one choice only.");
    return {};
  };
}

/** @param {string} message */
function notTaken(message) {
  return new Failure("page_action_failed", message, "Take a browser_snapshot to see what it holds.");
}

/**
 * Opens a cell's editor, fills it and confirms it.
 * @param {Action} action
 * @param {Field} cell
 * @param {Mark} mark
 * @returns {Promise<Check>}
 */
async function enterInCell(action, cell, mark) {
  const { frameId, value } = cell;
  const editor = () => settle(action, mark).then(() => callFrame(action, frameId, "cellEditor"));
  await callFrame(action, frameId, "aim", cell);
  await callFrame(action, frameId, "beginCellEdit", cell);
  await retrying(action, () => clickOn(action, cell, { count: 2 }));
  const ref = (await editor()) ?? (await pressChord(action, frameId, "F2").then(editor));
  if (ref === null) throw notTaken("The cell opened no editor on a double click or F2. It may be read-only.");
  await enter(action, await retrying(action, () => prepare(action, { frameId, ref }, value)), mark);
  delete action.filled;
  if ((await editor()) !== null) await pressChord(action, frameId, "Enter");
  return () => callFrame(action, frameId, "verifyCell", { value }).catch(unlessFrameLost);
}

/**
 * @param {Action} action
 * @param {Field} field
 * @param {Mark} mark
 * @returns {Promise<Check>}
 */
async function enter(action, field, mark) {
  const { frameId, ref, kind, value } = field;
  await action.give(frameId, async () => {});
  if (kind === "several") return enterSeveral(action, field, mark);
  if (kind === "cell") return enterInCell(action, field, mark);
  if (kind === "select" || kind === "direct") action.synthetic = true;
  if (kind === "stepper") await step(action, field);
  if (kind === "editor") await replaceInEditor(action, field);
  if (kind === "text") await replaceText(action, field);
  if (kind === "text" && !field.searches) action.filled = { frameId, ref, value, holds: false };
  /** @type {Picked} */
  const { option, note } =
    kind === "picker"
      ? await pick(action, field)
      : field.searches
        ? await pickSuggestion(action, field, mark)
        : {};
  return async () => {
    if (action.filled?.holds) return {};
    const verified = option
      ? callFrame(action, frameId, "verifyPick", { ...field, option })
      : callFrame(action, frameId, "verifyFill", field);
    return { ...(await verified.catch(unlessFrameLost)), note };
  };
}

/**
 * @param {Action} action
 * @param {{ref: string, value: string, observe?: boolean}} args
 */
export function fill(action, args) {
  /** @type {Check} */
  let check;
  /** @param {Mark} mark */
  const give = async (mark) => {
    const field = await withTarget(action, args.ref, (target) => prepare(action, target, args.value));
    check = await enter(action, field, mark);
  };
  return act(action, args, { give, check: () => check(), entersText: true });
}
