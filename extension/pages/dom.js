/** Building the pages. Strings only ever become text nodes, because pages and agents supply many. */

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, so that screen readers don't announce it again.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * @param {string} id
 * @param {unknown} shown
 */
export function show(id, shown) {
  byId(id).toggleAttribute("hidden", !shown);
}

/**
 * Swaps an element's children if they differ, so that an update keeps the keyboard's focus.
 * @param {string} id
 * @param {Element[]} children
 */
export function setChildren(id, children) {
  const parent = byId(id);
  const same =
    children.length === parent.children.length &&
    children.every((child, index) => child.isEqualNode(parent.children[index]));
  if (same) return;
  const focused = parent.contains(document.activeElement) && document.activeElement?.id;
  // A child that stays in place is not laid out again.
  const wanted = new Set(/** @type {Node[]} */ (children));
  for (const old of [...parent.childNodes]) if (!wanted.has(old)) old.remove();
  for (const [index, child] of children.entries()) {
    const present = parent.children.item(index);
    if (child !== present) parent.insertBefore(child, present);
  }
  if (focused) document.getElementById(focused)?.focus();
}

/**
 * Has the browser download a text.
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
export function saveFile(name, text, type) {
  make("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}

/** Puts the selects and switches of all rows back as they were built, after a choice that could not be stored. */
export function resetRows() {
  for (const control of document.querySelectorAll("li option, li input")) {
    if (control instanceof HTMLInputElement) control.checked = control.defaultChecked;
    if (control instanceof HTMLOptionElement) control.selected = control.defaultSelected;
  }
}

/**
 * A button that is moved or replaced between press and release gets no click.
 * @returns {() => Promise<unknown>} Resolves once no click is under way.
 */
export function holdWhilePressed() {
  /** @type {Promise<unknown>} */
  let released = Promise.resolve();
  addEventListener("pointerdown", ({ button }) => {
    if (button !== 0) return;
    released = new Promise((resolve) => {
      for (const type of ["pointerup", "pointercancel", "blur"])
        addEventListener(type, () => setTimeout(resolve), { once: true });
    });
  });
  return () => released;
}
