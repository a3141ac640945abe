import { Failure } from "../errors.js";
import { chordsTyping, COMMAND_KEY } from "../keys.js";
import { act } from "../page/action.js";
import { ask, unlessFrameLost } from "../page/ask.js";
import { clickOn, giveInput } from "../page/input.js";
import { patiently, withTarget } from "../page/target.js";
import { settle } from "../page/settle.js";
import { pressChord } from "./keyboard.js";

/**
 * @typedef {import("../dispatch.js").Call} Call
 * @typedef {{frameId: number, ref: number, kind: string, value: string, needsClick: boolean}} Field
 */

const MOST_STEPS = 300;
// Chromium inserts text line by line, with a layout and an `input` event for each.
const MOST_LINES = 30;

/**
 * A list that is no `select`: open it, search it if it can be searched, and click the option.
 * @param {Call} call
 * @param {Field} field
 */
async function pick(call, field) {
  const { frameId, value } = field;
  const mark = call.watch.mark();
  if (field.needsClick) await patiently(call, () => clickOn(call, field));
  await settle(call, mark);
  const search = () => ask(call, frameId, "optionMeant", { value });
  let option = await search().catch(() => null);
  if (!option?.exact && (await ask(call, frameId, "focusTakesText"))) {
    await giveInput(call, frameId, "insert", { text: value });
    await settle(call, mark);
    option = null;
  }
  option ??= await patiently(call, search);
  await patiently(call, () => clickOn(call, { frameId, ref: option.ref }));
  return { option: option.ref, name: option.name };
}

/**
 * A slider or spin button that is no `input` moves by its arrow keys.
 * @param {Call} call
 * @param {Field} field
 */
async function step(call, { frameId, ref, value }) {
  const distance = async () => Number(value) - (await ask(call, frameId, "stepperValue", { ref }));
  for (let left = await distance(), steps = 0; left && steps < MOST_STEPS; steps++) {
    await pressChord(call, frameId, left > 0 ? "ArrowUp" : "ArrowDown");
    const now = await distance();
    if (Math.abs(now) >= Math.abs(left)) return;
    left = now;
  }
}

/**
 * @param {Call} call
 * @param {Field} field
 */
async function replaceInEditor(call, { frameId, value }) {
  await ask(call, frameId, "noteTextBefore");
  // An editor draws only part of a long text, so only its own select-all covers everything.
  await pressChord(call, frameId, `${COMMAND_KEY}+a`);
  if (!value) return ask(call, frameId, "nextFrame").then(() => pressChord(call, frameId, "Backspace"));
  await paste(call, frameId, value);
  if (!value.includes("\n\n") || !(await ask(call, frameId, "lostBlankLines", { text: value }))) return;
  await pressChord(call, frameId, `${COMMAND_KEY}+a`);
  for (const part of value.split(/(\n{2,})/).filter(Boolean)) {
    if (part.startsWith("\n\n")) await giveInput(call, frameId, "keys", { keystrokes: chordsTyping(part) });
    else await paste(call, frameId, part);
  }
}

/**
 * @param {Call} call
 * @param {number} frameId
 * @param {string} text
 */
async function paste(call, frameId, text) {
  if (await ask(call, frameId, "pasteIntoEditor", { text })) call.synthetic = true;
  else await giveInput(call, frameId, "insert", { text });
}

/**
 * @param {Call} call
 * @param {{ref: string, value: string, observe?: boolean}} args
 */
export function fill(call, args) {
  /** @type {Field} */
  let field;
  /** @type {object | undefined} */
  let picked;
  const give = async () => {
    field = await withTarget(call, args.ref, async ({ frameId, ref }) => {
      call.armed.add(frameId);
      const plan = await ask(call, frameId, "prepareFill", { ref, value: args.value }).catch((error) => {
        // Choosing an option can itself raise a dialog or leave the page.
        call.acted = error instanceof Failure && error.code === "dialog_open";
        throw error;
      });
      call.target = plan.name;
      if (plan.kind === "toggle" && plan.needsClick) await clickOn(call, { frameId, ref: plan.ref });
      return { frameId, ...plan };
    });
    const { frameId, ref, kind, value } = field;
    call.acted = true;
    if (kind === "select" || kind === "direct") call.synthetic = true;
    if (kind === "picker") picked = await pick(call, field);
    if (kind === "stepper") await step(call, field);
    if (kind === "editor") await replaceInEditor(call, field);
    if (kind !== "text") return;
    if (value.split("\n", MOST_LINES).length === MOST_LINES) {
      call.synthetic = true;
      await ask(call, frameId, "replaceAtOnce", { ref, text: value });
    } else if (value) {
      await giveInput(call, frameId, "insert", { text: value });
    } else {
      await pressChord(call, frameId, "Backspace");
    }
    call.filled = { frameId, ref, value, holds: false };
  };
  const check = async () => {
    if (call.filled?.holds) return {};
    const operation = picked ? "verifyPick" : "verifyFill";
    return ask(call, field.frameId, operation, { ...field, ...picked }).catch(unlessFrameLost);
  };
  return act(call, args, { give, check });
}
