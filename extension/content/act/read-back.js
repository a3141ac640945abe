/** Reads a field after it was filled or typed in, so that a refusal is never called a success. */

/** @param {string} text */
function essenceOf(text) {
  return text.replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, "").toLowerCase();
}

/**
 * Whether `held` is `wanted` with only punctuation, case, padding or units changed.
 * @param {string} held
 * @param {string} wanted
 */
function isReformatOf(held, wanted) {
  if (!essenceOf(wanted))
    return wanted.trim() === "" ? !/[1-9\p{L}]/u.test(held) : held.includes(wanted.trim());
  const amount = (/** @type {string} */ text) => Number(text.replace(/[^\d.-]/g, "") || NaN);
  if (/^-?\d*\.?\d+$/.test(wanted.trim())) {
    if (amount(held) === amount(wanted)) return true;
    if (/^-?\d*\.?\d+$/.test(held.trim())) return false;
  }
  return (
    essenceOf(held).includes(essenceOf(wanted)) && essenceOf(held).length <= essenceOf(wanted).length + 4
  );
}

let textBeforeInput = "";

/**
 * The text that typing goes into now, kept to compare afterwards.
 * @returns {boolean} Whether the focus is on something that takes text.
 */
function noteTextBefore() {
  const field = focusedElement();
  textBeforeInput = field ? textHeldBy(field) : "";
  return field !== null && (isTextField(field) || field.isContentEditable);
}

/** @param {HTMLElement} field */
function textHeldBy(field) {
  if (field.isContentEditable || isProxyInput(field)) return surfacesOf(field)[0].innerText;
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : "";
}

/** @param {HTMLElement} field */
function refusedValue(field) {
  return actionFailed(
    "The page cut, changed or refused the value. The field now reads:",
    "Check the format that it wants; browser_type enters text key by key.",
    showElement(field),
  );
}

/**
 * A person leaves a field, and the page hears `change`. A fill leaves the focus where it is, for
 * suggestions and Enter, so it says `change` itself.
 */
async function commitFill() {
  const field = gesture?.uncommitted;
  if (!gesture || !field) return;
  gesture.uncommitted = typedIn = null;
  if (!field.isConnected) return;
  const { value } = /** @type {HTMLInputElement} */ (field);
  // The browser's own `change` on leaving would then be a second one.
  /** @param {Event} event */
  const swallow = (event) => {
    if (!event.isTrusted || event.composedPath()[0] !== field) return;
    removeEventListener("change", swallow, true);
    if (/** @type {HTMLInputElement} */ (field).value === value) event.stopImmediatePropagation();
  };
  addEventListener("change", swallow, true);
  await asInput(() => fireChange(field));
}

/**
 * Commits as soon as the text is in, so that the frame which draws it is also the one to wait for.
 * @param {HTMLElement} field
 */
function commitOnInput(field) {
  const current = gesture;
  if (!current) return;
  current.uncommitted = field;
  const commit = async () => {
    await nextTask();
    if (current !== gesture || !current.uncommitted) return;
    await commitFill();
    flushMutations();
    current.headStart = { stirs: stir.count, frame: nextFrame() };
  };
  addEventListener("input", (event) => event.isTrusted && commit(), {
    capture: true,
    signal: current.listening.signal,
  });
}

/**
 * Some pages draw a whole form anew after each input.
 * @param {number} ref
 */
function fieldOrSuccessor(ref) {
  const entry = generation.byNumber.get(ref);
  if (!entry || entry.element.isConnected) return entry?.element;
  const { exact, items } = itemsMatching(entry);
  return exact && items.length === 1 && isNewlyAdded(items[0].element) ? items[0].element : undefined;
}

/**
 * @param {{ref: number, kind: string, value: string}} args
 * @returns {{value?: string}} The value, if the page reformatted it.
 */
function verifyFill({ ref, kind, value }) {
  const field = fieldOrSuccessor(ref);
  // A field that has left the page was taken at its word, as a one-time code is.
  if (!field) return {};
  if (kind === "toggle") {
    if (checkedState(field) === wantsChecked(value)) return {};
    throw actionFailed(
      "It was clicked, but the page did not switch it:",
      "See what the page asks for first.",
      showElement(field),
    );
  }
  if (field instanceof HTMLSelectElement) {
    const wanted = optionsMeant(field, value);
    if ([...field.options].every((option) => option.selected === wanted.includes(option))) return {};
    throw refusedValue(field);
  }
  if (kind === "editor") {
    if (!editorHolds(field, value, textBeforeInput)) throw refusedValue(field);
    return hasOtherSpacing(field, value)
      ? { value: clip(maskSecrets(editorText(field)), LONGEST_VALUE) }
      : {};
  }
  if (kind === "stepper") {
    if (Number(field.getAttribute("aria-valuenow")) === Number(value)) return {};
    throw refusedValue(field);
  }
  const held = textHeldBy(field);
  if (held === value.replace(/\r\n?/g, "\n")) return {};
  if (kind === "direct" || !isReformatOf(held, value)) throw refusedValue(field);
  return { value: isSecret(field) ? MASK : clip(held, LONGEST_VALUE) };
}

/**
 * Typing may move the focus, send a form or pick a suggestion, so only plain refusals are judged.
 * @param {{text: string}} args
 */
function verifyTyping({ text }) {
  const field = focusedElement();
  const stayed =
    field !== null && gesture !== null && gesture.focus !== null && encloses(gesture.focus, field);
  if (!stayed || isProxyInput(field) || /[\r\n\t]/.test(text) || !essenceOf(text)) return;
  const held = textHeldBy(field);
  const isUntouched = held === textBeforeInput && mutated.added.size === 0;
  if (isUntouched && isInputOf(field, ...SET_DIRECTLY) && !field.validity.badInput)
    throw actionFailed("The field took none of the keys:", "Use browser_fill.", showElement(field));
  if (isUntouched && (field.isContentEditable || isTextField(field))) throw refusedValue(field);
  if (!isTextField(field)) return;
  const wasTakenAway =
    held !== textBeforeInput && held.length < textBeforeInput.length + text.length && mutated.added.size > 0;
  if (held.length === field.maxLength && !held.endsWith(text)) {
    throw actionFailed(
      `The field's maxlength of ${field.maxLength} cut the text. It now reads:`,
      "Use browser_fill with a shorter value.",
      showElement(field),
    );
  }
  if (held && !wasTakenAway && !essenceOf(held).includes(essenceOf(text))) throw refusedValue(field);
}

/** @param {{ref: number}} args */
function stepperValue({ ref }) {
  return Number(elementOf(ref).getAttribute("aria-valuenow"));
}
