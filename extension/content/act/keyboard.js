/** Synthetic keys: the events that a keyboard sends, and what the browser would do for each. */

/** @type {{field: HTMLInputElement | HTMLTextAreaElement, before: string} | null} Typed in, with no `change` yet. */
let typedIn = null;

/** Sends the `change` that leaving a field would, unless the browser is about to. */
function commitTyping() {
  const typed = typedIn;
  typedIn = null;
  if (typed && typed.field.value !== typed.before && !document.hasFocus()) fireChange(typed.field);
}

/** @param {HTMLElement} field */
function fireChange(field) {
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** @param {HTMLElement} element */
function caretToEnd(element) {
  if (isTextField(element) && element.selectionStart !== null) {
    element.setSelectionRange(element.value.length, element.value.length);
  } else if (element instanceof HTMLInputElement) {
    // Email and number fields have no selection API; setting a value leaves the caret at its end.
    const { value } = element;
    element.value = "";
    element.value = value;
  } else if (element.isContentEditable) {
    let last = /** @type {Node} */ (element);
    while (last.lastChild && last.lastChild.nodeName !== "BR" && last.lastChild.nodeName !== "IMG")
      last = last.lastChild;
    getSelection()?.collapse(
      last,
      last instanceof Text ? last.length : Math.max(0, last.childNodes.length - 1),
    );
  }
}

/**
 * Edits at the caret. Editors rely on `beforeinput`, which `execCommand` sends in Firefox alone.
 * @param {string} inputType
 * @param {string} command
 * @param {string} [data]
 */
function edit(inputType, command, data) {
  const target = focusedElement();
  if (!target || !(isTextField(target) || target.isContentEditable) || isReadOnly(target)) return;
  if (isTextField(target) && typedIn?.field !== target) typedIn = { field: target, before: target.value };
  const init = { inputType, data, bubbles: true, cancelable: true, composed: true };
  if (!chrome.dom || target.dispatchEvent(new InputEvent("beforeinput", init)))
    document.execCommand(command, false, data);
}

/** @param {{text: string}} args */
function syntheticInsert({ text }) {
  return asInput(() =>
    text ? edit("insertText", "insertText", text) : edit("deleteContentBackward", "delete"),
  );
}

/**
 * @param {string} type
 * @param {{key: string, code: string, keyCode: number}} key
 * @param {string[]} modifiers
 */
function fireKey(type, { key, code, keyCode }, modifiers) {
  const legacy = type === "keypress" && key.length === 1 ? key.charCodeAt(0) : keyCode;
  const init = { key, code, keyCode: legacy, which: legacy, charCode: type === "keypress" ? legacy : 0 };
  const flags = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    ...modifierFlags(modifiers),
  };
  return (focusedElement() ?? pageRoot()).dispatchEvent(new KeyboardEvent(type, { ...init, ...flags }));
}

/** @param {{keystrokes: {stroke: Keystroke, held: Keystroke[]}[]}} args */
async function syntheticKeys({ keystrokes }) {
  for (const { stroke, held } of keystrokes) {
    for (const modifier of held) fireKey("keydown", modifier, modifier.modifiers);
    const proceeds = await asInput(
      () =>
        fireKey("keydown", stroke, stroke.modifiers) &&
        (!stroke.text || fireKey("keypress", stroke, stroke.modifiers)),
    );
    const target = focusedElement() ?? pageRoot();
    if (proceeds) await asInput(() => keyDefault(target, stroke));
    const isReleased = await asInput(() => fireKey("keyup", stroke, stroke.modifiers));
    const isPressable =
      target.matches("button, summary") ||
      isInputOf(target, "checkbox", "radio", "button", "submit", "reset", "file");
    if (proceeds && isReleased && stroke.key === " " && isPressable) await asInput(() => target.click());
    for (const modifier of held.toReversed()) fireKey("keyup", modifier, modifier.modifiers.slice(0, -1));
  }
}
