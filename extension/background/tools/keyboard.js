import { Failure } from "../../shared/failure.js";
import { requireTier } from "../access/grant.js";
import { chordsTyping, COMMAND_KEY, parseChord, usesClipboard } from "../base/keys.js";
import { platform } from "../base/platform.js";
import { act } from "../page/act.js";
import { callFrame, unlessFrameLost } from "../page/call-frame.js";
import { frameReceiving } from "../page/frames.js";
import { describeSoon } from "../page/identity.js";
import { arm, giveInput, mayHaveClosedFrames, newSelection } from "../page/input.js";
import { sentByFill } from "../page/sent-forms.js";
import { settle } from "../page/settle.js";
import { withTarget } from "../page/target.js";

/** @import { PressArgs, TypeArgs } from "../../shared/tools.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */

// Few enough that a cancel or a pause stops the rest.
const KEYS_AT_ONCE = 20;
const MOST_KEYS = 5000;
const SENT_ALREADY =
  "The page sent this form when the field was filled, so Enter was kept from sending it again. To send it once more, press Enter again.";

/**
 * @param {{key: string}} args
 * @param {Grant} grant
 */
export function vetKey({ key }, grant) {
  if (usesClipboard(parseChord(key).stroke)) requireTier(grant, "full", "A clipboard chord");
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {string} chord
 */
export function pressChord(action, frameId, chord) {
  return giveInput(action, frameId, "keys", { keystrokes: [parseChord(chord)] });
}

/**
 * Gives the focus to a target, or finds where it is.
 * @param {Action} action
 * @param {string | undefined} text
 * @param {boolean} toEnd
 */
async function focusOn(action, text, toEnd) {
  const followFocus = async () => {
    const { frameId } = await frameReceiving(action);
    if (text === undefined) describeSoon(action, "focus", frameId);
    await arm(action, frameId);
    return frameId;
  };
  if (text === undefined) return followFocus();
  return withTarget(action, text, async ({ frameId, ref }) => {
    const { name, needsEndKey, isInFrame } = await callFrame(action, frameId, "focusForKeys", { ref, toEnd });
    action.target = name;
    if (isInFrame) return followFocus();
    if (needsEndKey)
      await pressChord(action, frameId, `${COMMAND_KEY}+${COMMAND_KEY === "Meta" ? "ArrowDown" : "End"}`);
    return frameId;
  });
}

/**
 * @param {Action} action
 * @param {PressArgs} args
 */
export function press(action, args) {
  if (usesClipboard(parseChord(args.key).stroke) && !platform.input(action.tabId, action.signal)) {
    throw new Failure(
      "unsupported",
      "Synthetic keys cannot reach the clipboard.",
      "Use browser_fill to enter text, and browser_read to get it.",
    );
  }
  const { stroke } = parseChord(args.key);
  const name = stroke.key === "Enter" && !stroke.modifiers.length ? sentByFill.get(action.state) : undefined;
  const give = async () => {
    const frameId = await focusOn(action, args.ref, false);
    if (name !== undefined && (await callFrame(action, frameId, "holdSubmit", { name })))
      action.notes.add(SENT_ALREADY);
    await pressChord(action, frameId, args.key);
  };
  return act(action, args, { give, check: () => newSelection(action) });
}

/** @param {{stroke: Keystroke}} chord */
function endsValue({ stroke }) {
  return stroke.key === "Tab" || stroke.key === "Enter";
}

/**
 * Follows the focus from frame to frame, and stops when the page is left.
 * @param {Action} action
 * @param {number} firstFrame
 * @param {string} text
 * @param {() => Promise<unknown>} [catchUp] Awaited after each key that may open or close an editor.
 */
export async function typeText(action, firstFrame, text, catchUp) {
  const chords = chordsTyping(text);
  const mark = action.state.mark();
  // A page can hand the focus to a frame after any key.
  const atOnce = (await mayHaveClosedFrames(action)) ? 1 : KEYS_AT_ONCE;
  let frameId = firstFrame;
  for (let startsValue = true; chords.length;) {
    if (action.state.navigation.startedSince(mark)) {
      throw new Failure(
        "page_action_failed",
        `The page was left with ${chords.length} characters still to type.`,
        "A line break presses Enter. Look at the page before you go on.",
      );
    }
    const mayOpenEditor = startsValue && catchUp !== undefined;
    const next = chords.slice(0, mayOpenEditor ? 1 : atOnce);
    const moves = next.findIndex(endsValue);
    // A page may hold the old value until it has drawn the new one.
    if (moves === 0 && !startsValue) await callFrame(action, frameId, "nextFrame").catch(unlessFrameLost);
    await giveInput(action, frameId, "keys", {
      keystrokes: chords.splice(0, moves < 0 ? next.length : moves || 1),
    });
    startsValue = moves === 0;
    if (!chords.length || !(startsValue || mayOpenEditor)) continue;
    await catchUp?.();
    ({ frameId } = await frameReceiving(action));
  }
}

/**
 * @param {Action} action
 * @param {TypeArgs} args
 */
export function type(action, args) {
  const { text } = args;
  if (text.length > MOST_KEYS)
    throw new Failure(
      "too_large",
      `browser_type takes at most ${MOST_KEYS} characters.`,
      "Use browser_fill for long text.",
    );
  let frameId = 0;
  /** @param {Mark} mark */
  const give = async (mark) => {
    frameId = await focusOn(action, args.ref, true);
    const takes = await callFrame(action, frameId, "noteTextBefore");
    if (takes === "nothing" && args.ref === undefined) {
      throw new Failure(
        "page_action_failed",
        "Nothing that takes text has the focus, so nothing was typed.",
        "Give the field's ref; for shortcuts, use browser_press.",
      );
    }
    // A grid opens a cell's editor on the first key, and loses the keys that come before it is there.
    await typeText(action, frameId, text, takes === "keys" ? () => settle(action, mark) : undefined);
  };
  return act(action, args, {
    give,
    entersText: true,
    check: () => callFrame(action, frameId, "verifyTyping", { text }).catch(unlessFrameLost),
  });
}
