/**
 * A page may judge a field's text only when the field is left, and nothing tells beforehand whether it will. So a
 * fill leaves the field for a moment.
 */

import { roleOf } from "../aria/roles.js";
import { noteActivity } from "../dom/activity.js";
import { ancestorsOf, encloses, focusedElement, isElement, isTextField, pageRoot } from "../dom/elements.js";
import { seenWithoutFocus } from "../dom/focus-events.js";
import { labelsOf } from "../dom/labels.js";
import { flushMutations, mutated, mutationListeners } from "../dom/mutations.js";
import { isWorking } from "../dom/probe.js";
import { nextTask } from "../dom/timing.js";
import { isFloating, isShown } from "../dom/visibility.js";
import { currentAction, currentInput } from "../input/action.js";
import { caretToEnd, selectAllIn } from "../input/caret.js";
import { edit, forgetTyping } from "../input/editing.js";
import { asInput } from "../input/events.js";
import { moveFocus } from "../input/focus.js";
import { releaseKey } from "../input/release.js";
import { generation } from "../see/refs.js";
import { textHeldBy } from "./fields.js";
import { pendingAfterInput } from "./pending.js";
import { isReformatOf } from "./reformat.js";
import { untilIdle } from "./settle.js";
import { fieldOrSuccessor } from "./successor.js";

/** @import { Context } from "../input/action.js" */

const MOST_NODES = 20;

/**
 * A search holds no value to lose. A field that has no label and came with the focus may be an editor in place,
 * which would close itself.
 * @param {HTMLElement} field
 */
export function mayBeLeft(field) {
  if (ancestorsOf(field).some((each) => /^search(box)?$/.test(roleOf(each)))) return false;
  return seenWithoutFocus.has(field) || labelsOf(field).length > 0;
}

/**
 * Whether a box may close when the focus leaves it: a form or a pop-up with more controls, or a field with its Save.
 * @param {HTMLElement} box
 * @param {number} level How far above the field it is.
 */
function isEditorBox(box, level) {
  if (box.matches("form, [role=dialog]") || isFloating(box))
    return box.querySelectorAll("input, textarea, select, button").length > 1;
  const buttons = level < 3 && box !== pageRoot() ? [...box.querySelectorAll("button")] : [];
  return buttons.some((button) => button.tabIndex >= 0 && /\p{L}/u.test(button.textContent ?? ""));
}

/**
 * Takes the focus out of a field, but keeps it in the box around that, as Tab would.
 * @param {HTMLElement} field
 */
function leave(field) {
  const box = ancestorsOf(field.parentNode).find(isEditorBox);
  const needsIndex = box && !box.hasAttribute("tabindex");
  if (needsIndex) box.setAttribute("tabindex", "-1");
  moveFocus(box ?? null);
  if (focusedElement() === field) moveFocus(null);
  return () => needsIndex && box.removeAttribute("tabindex");
}

/**
 * Gives input, and waits only if the page has begun work or changed more than attributes.
 * @param {() => unknown} give
 * @param {() => boolean} isBusy
 * @param {Context} [context]
 */
async function giveAndWait(give, isBusy, context) {
  let hasRedrawn = false;
  /** @param {MutationRecord[]} records */
  const hear = (records) => (hasRedrawn ||= records.some(({ type }) => type !== "attributes"));
  mutationListeners.add(hear);
  try {
    await asInput(give);
    await nextTask();
    flushMutations();
  } finally {
    mutationListeners.delete(hear);
  }
  return hasRedrawn || isBusy() ? untilIdle({}, context) : undefined;
}

/**
 * Leaves the field that has the focus, and comes back to it.
 * @template T
 * @param {() => T} read Is called while it is left.
 * @param {{comesBack?: (result: T) => boolean, context?: Context}} [options]
 */
export async function whileLeft(read, { comesBack = () => true, context } = {}) {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement))
    return { result: read(), pending: undefined };
  const [text, caret] = [field.value, field.selectionEnd];
  /** @type {(() => unknown) | undefined} */
  let tidy;
  try {
    // Transitions that leaving starts are mostly undone by coming back, so they are not awaited yet.
    let pending = await giveAndWait(() => (tidy = leave(field)), isWorking, context);
    const result = read();
    const comeBack = () => {
      moveFocus(field);
      // Some fields select their text when they get the focus, and the next key would replace it.
      const at = field.value === text ? caret : field.value.length;
      if (caret !== null && field.selectionStart !== null) field.setSelectionRange(at, at);
    };
    const isBusy = () => pendingAfterInput(Infinity) === "awaited";
    if (field.isConnected && comesBack(result))
      pending = (await giveAndWait(comeBack, isBusy, context)) ?? pending;
    return { result, pending };
  } finally {
    tidy?.();
  }
}

/**
 * Whether a combobox still has its text after it was left. Text that was only a search is thrown away by that.
 * @param {{ref: number, value: string}} args
 */
export async function keepsText({ ref, value }) {
  const field = generation.byNumber.get(ref)?.element;
  if (!field?.isConnected || field !== focusedElement() || textHeldBy(field) !== value) return true;
  // A list is opened anew, by a click, to show all of its options.
  return (await whileLeft(() => textHeldBy(field) === value, { comesBack: (isKept) => isKept })).result;
}

/** @param {Node} node */
function showsWords(node) {
  const element = isElement(node) ? node : node.parentElement;
  return node.isConnected && element !== null && Boolean(node.textContent?.trim()) && isShown(element);
}

/**
 * Types over a field's text, or over its last character if it has that text: pages ignore an edit that changes nothing.
 * @param {HTMLElement} field
 * @param {string} text
 */
async function typeAgain(field, text) {
  if (textHeldBy(field) === text) await asInput(() => edit("deleteContentBackward", "delete"));
  await asInput(() => {
    selectAllIn(field);
    edit(text ? "insertText" : "deleteContentBackward", text ? "insertText" : "delete", text);
    forgetTyping();
    releaseKey(field);
  });
}

/**
 * Leaves a field that has just been filled, so that it is read back as the page will keep it. If that closes its
 * suggestions or discards its text, the text is typed again, as a click on a suggestion or Enter may be to follow.
 * @param {HTMLElement} field
 * @param {string} earlier What it held before the fill.
 * @param {Context} context
 * @returns What is still pending, if the page had to be waited for.
 */
async function leaveAndReturn(field, earlier, context) {
  const input = currentInput();
  if (!input || field !== focusedElement()) return undefined;
  const [text, known] = [textHeldBy(field), new Set(mutated.added)];
  const broughtUp = [...mutated.touched, ...known].slice(-MOST_NODES).filter(showsWords);
  const read = () => ({
    kept: textHeldBy(field),
    news: [...mutated.added].filter((node) => !known.has(node)).slice(-MOST_NODES),
  });
  const { result, pending } = await whileLeft(read, { context });
  const { kept, news } = result;
  // A complaint that still stands is told again when the field is left for good.
  const tellAgain = () => {
    if (!currentAction()) return;
    for (const node of news.filter(showsWords)) mutated.added.add(node);
    noteActivity();
  };
  if (news.length) field.addEventListener("blur", tellAgain, { once: true });
  if (field.isConnected && field !== focusedElement() && !isShown(field)) input.lostText = "closed";
  if (input.lostText || !isTextField(field)) return pending;
  if (kept !== text && !isReformatOf(kept, text)) {
    const showsText = (/** @type {Node} */ node) =>
      showsWords(node) && node.textContent?.includes(text.trim());
    if (!kept && news.some(showsText)) input.lostText = "moved";
    // Coming back can bring the typed text back too.
    else if (field.value === text || (kept === earlier && field.ariaInvalid !== "true"))
      input.lostText = "discarded";
  }
  const isDisturbed = kept === text && text !== "" && !(textHeldBy(field) && broughtUp.every(showsWords));
  if (field !== focusedElement() || !(isDisturbed || input.lostText === "discarded")) return pending;
  await typeAgain(field, text);
  return untilIdle({}, context);
}

/**
 * The same for a page that may draw the field anew, which drops the focus that a following key needs.
 * @param {HTMLElement} field
 * @param {{ref: number, earlier: string}} plan
 * @param {Context} context
 */
export async function tryLeaving(field, { ref, earlier }, context) {
  const pending = await leaveAndReturn(field, earlier, context);
  const successor = field.isConnected ? undefined : fieldOrSuccessor(ref);
  if (!successor || !encloses(focusedElement() ?? pageRoot(), successor)) return pending;
  const takeOver = () => {
    moveFocus(successor);
    caretToEnd(successor);
  };
  return (await giveAndWait(takeOver, isWorking, context)) ?? pending;
}
