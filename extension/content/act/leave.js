/**
 * A page may judge a field's text only when the field is left, and nothing tells beforehand whether it will. So a
 * fill leaves the field for a moment.
 */

import { roleOf } from "../aria/roles.js";
import { noteActivity } from "../dom/activity.js";
import { codeEditorAround } from "../dom/code-editors.js";
import { ancestorsOf, encloses, focusedElement, isElement, isTextField, pageRoot } from "../dom/elements.js";
import { seenWithoutFocus } from "../dom/focus-events.js";
import { labelsOf } from "../dom/labels.js";
import { flushMutations, mutated, mutationListeners } from "../dom/mutations.js";
import { isWorking, pageWork } from "../dom/probe.js";
import { nextTask } from "../dom/timing.js";
import { isFloating, isShown } from "../dom/visibility.js";
import { currentAction, currentInput } from "../input/action.js";
import { caretToEnd, selectAllIn } from "../input/caret.js";
import { edit, forgetTyping } from "../input/editing.js";
import { asInput } from "../input/events.js";
import { moveFocus } from "../input/focus.js";
import { releaseKey } from "../input/release.js";
import { isProxyInput } from "../see/surfaces.js";
import { isParsed, textHeldBy } from "./fields.js";
import { isSegment } from "./parts.js";
import { pendingAfterInput } from "./pending.js";
import { popupsOf, pressBeside, staysOpen } from "./popups.js";
import { isReformatOf } from "./reformat.js";
import { untilIdle } from "./settle.js";
import { fieldOrSuccessor } from "./successor.js";

/** @import { Context } from "../input/action.js" */

const MOST_NODES = 20;

/**
 * A search holds no value to lose, and a code editor is read from its model. A field that has no label, and that
 * input opened, may be an editor in place, which would close itself.
 * @param {HTMLElement} field
 */
export function mayBeLeft(field) {
  if (ancestorsOf(field).some((each) => /^search(box)?$/.test(roleOf(each)))) return false;
  if (field === pageRoot() || field.editContext || codeEditorAround(field) || isProxyInput(field))
    return false;
  const isStepper = !isTextField(field) && /^(slider|spinbutton)$/.test(roleOf(field));
  return isStepper || seenWithoutFocus.has(field) || labelsOf(field).length > 0;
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
 * @param {HTMLElement | undefined} box
 */
function leave(field, box) {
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
  const start = performance.now();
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
  // A framework draws when a message that it has posted arrives, which can take long on a busy machine.
  const hasPosted = (pageWork()?.postedAt ?? 0) >= start;
  return hasRedrawn || hasPosted || isBusy() ? untilIdle({}, context) : undefined;
}

/**
 * Some fields select their text when they get the focus, and the next key would replace it.
 * @param {HTMLElement} field
 * @returns {() => void} Puts the caret back where it is now.
 */
function keepCaret(field) {
  if (!isTextField(field)) return () => field.isContentEditable && !isSegment(field) && caretToEnd(field);
  const [text, caret] = [field.value, field.selectionEnd];
  return () => {
    const at = field.value === text ? caret : field.value.length;
    if (caret !== null && field.selectionStart !== null) field.setSelectionRange(at, at);
  };
}

/**
 * Leaves the field that has the focus, and comes back to it.
 * @template T
 * @param {() => T} read Is called while it is left.
 * @param {{comesBack?: (result: T) => boolean, context?: Context}} [options]
 */
export async function whileLeft(read, { comesBack = () => true, context } = {}) {
  const field = focusedElement();
  if (!field || field === pageRoot()) return { result: read(), pending: undefined };
  const putCaretBack = keepCaret(field);
  const [box, popups] = [ancestorsOf(field.parentNode).find(isEditorBox), popupsOf(field)];
  /** @type {(() => unknown) | undefined} */
  let tidy;
  try {
    // Transitions that leaving starts are mostly undone by coming back, so they are not awaited yet.
    let pending = await giveAndWait(() => (tidy = leave(field, box)), isWorking, context);
    if (field.isConnected && popups.some(staysOpen))
      pending = (await giveAndWait(() => pressBeside(field, box), isWorking, context)) ?? pending;
    const result = read();
    const comeBack = () => {
      moveFocus(field);
      if (focusedElement() === field) putCaretBack();
    };
    const isBusy = () => pendingAfterInput(Infinity) === "awaited";
    if (field.isConnected && comesBack(result))
      pending = (await giveAndWait(comeBack, isBusy, context)) ?? pending;
    return { result, pending };
  } finally {
    tidy?.();
  }
}

/** @param {Node} node */
function showsWords(node) {
  const element = isElement(node) ? node : node.parentElement;
  return node.isConnected && element !== null && Boolean(node.textContent?.trim()) && isShown(element);
}

/**
 * Whether a node is among the suggestions for a field.
 * @param {Node} node
 * @param {HTMLElement} field
 */
function isOffer(node, field) {
  const isList = (/** @type {HTMLElement} */ box) =>
    !encloses(box, field) && (isFloating(box) || /^(listbox|menu)$/.test(roleOf(box)));
  return !field.contains(node) && /\p{L}/u.test(node.textContent ?? "") && ancestorsOf(node).some(isList);
}

/**
 * Whether a spin button shows a new number, and still gives the earlier one as its value.
 * @param {HTMLElement} field
 * @param {string} earlier
 */
function keepsNumber(field, earlier) {
  const [now, shown] = [field.ariaValueNow ?? "", textHeldBy(field)].map(parseFloat);
  return now === Number(earlier || NaN) && shown === Number(textHeldBy(field)) && shown !== now;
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
  // A segment passes the focus on to the next.
  if (isSegment(field)) return (await whileLeft(() => null, { context })).pending;
  if (!input || input.fillOutcome === "sent" || field !== focusedElement()) return undefined;
  const [text, known] = [textHeldBy(field), new Set(mutated.added)];
  const broughtUp = [...mutated.touched, ...known].slice(-MOST_NODES).filter(showsWords);
  const isEditor = field.isContentEditable;
  // An editor's text cannot be typed again as it was, to bring its suggestions back.
  if (isEditor && broughtUp.some((node) => isOffer(node, field))) return undefined;
  const read = () => ({
    kept: textHeldBy(field),
    isUntaken: field.ariaInvalid === "true" || keepsNumber(field, earlier),
    news: [...mutated.added].filter((node) => !known.has(node)).slice(-MOST_NODES),
  });
  const { result, pending } = await whileLeft(read, { context });
  const { kept, isUntaken, news } = result;
  // A complaint that still stands is told again when the field is left for good.
  const tellAgain = () => {
    if (!currentAction()) return;
    for (const node of news.filter(showsWords)) mutated.added.add(node);
    noteActivity();
  };
  if (news.length) field.addEventListener("blur", tellAgain, { once: true });
  if (field.isConnected && field !== focusedElement() && !isShown(field)) input.fillOutcome ??= "closed";
  if (input.fillOutcome || !(isEditor || isTextField(field))) return pending;
  const showsText = (/** @type {Node} */ node) => showsWords(node) && node.textContent?.includes(text.trim());
  // The page may finish what leaving began only once the field has the focus again.
  const last = kept === text ? read() : { kept, news };
  if (text && !last.kept && last.news.some((node) => showsText(node) && !isOffer(node, field))) {
    input.fillOutcome = "moved";
  } else if (kept !== text && !isReformatOf(kept, text)) {
    // Coming back can bring the typed text back too.
    if (textHeldBy(field) === text || (kept.trim() === earlier.trim() && field.ariaInvalid !== "true"))
      input.fillOutcome = "discarded";
  } else if (isUntaken && isParsed(field, earlier)) {
    input.fillOutcome = "untaken";
  } else if (isEditor && kept !== text) {
    input.fillOutcome = "tidied";
  }
  const isDisturbed = kept === text && text !== "" && !(textHeldBy(field) && broughtUp.every(showsWords));
  const isDiscarded = input.fillOutcome === "discarded";
  const isLost = isEditor
    ? isDiscarded && !/\n./.test(text) && textHeldBy(field) !== text
    : isDisturbed || isDiscarded;
  if (field !== focusedElement() || !isLost) return pending;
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
