/** Lists of options that are no `select`: finding the option that a value means, and seeing that it was taken. */

const OPTION_ROLES = ["option", "menuitem", "menuitemradio", "treeitem"];
const MOST_LIST_PAGES = 100;
const TALLEST_WIDGET = 120;

/** @type {Set<string>} The options seen during this fill, since a search hides those that it does not match. */
const offered = new Set();

/**
 * The boxes that a combobox's input is drawn in, with its chosen value and its arrow; innermost first.
 * @param {HTMLElement} element
 */
function boxesAround(element) {
  if (!isTextField(element) || roleOf(element) !== "combobox") return [];
  const boxes = lineage(element).slice(1, 5);
  const isRival = (/** @type {HTMLElement} */ field) => field !== element && isShown(field);
  const isWider = (/** @type {HTMLElement} */ box) =>
    box === pageRoot() ||
    box.offsetHeight > TALLEST_WIDGET ||
    [...box.querySelectorAll("input, select, textarea")].filter(isElement).some(isRival);
  const end = boxes.findIndex(isWider);
  return end < 0 ? boxes : boxes.slice(0, end);
}

/**
 * Older widgets give the role to a box around the field and its list.
 * @param {HTMLElement} field
 */
function comboboxOf(field) {
  return lineage(field)
    .slice(0, 4)
    .find((each) => each.getAttribute("role") === "combobox");
}

/**
 * Whether text in the field is likely to be no more than a way to an option. The suggestions of a
 * site's search and of a command palette, which is always open, do more than set a value.
 * @param {HTMLElement} field
 */
function searchesOptions(field) {
  const box = comboboxOf(field);
  if (!box || /dialog|grid/.test(box.getAttribute("aria-haspopup") ?? "")) return false;
  if (lineage(field).some((each) => roleOf(each) === "search")) return false;
  return box.getAttribute("aria-expanded") !== "true" || onceCollapsed.has(box);
}

/**
 * The floating layer that holds a picker's list, if the picker names its list.
 * @param {HTMLElement} picker
 */
function popupOf(picker) {
  if (roleOf(picker) === "listbox") return picker;
  const named = ["aria-controls", "aria-owns"].flatMap((name) => referencedBy(picker, name));
  const list = named[0] ?? [...(comboboxOf(picker)?.querySelectorAll("[role=listbox]") ?? [])].at(-1);
  if (!list) return null;
  return floatingAround(list, picker) ?? list;
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} picker
 */
function floatingAround(element, picker) {
  return lineage(element).find(
    (each) => !encloses(each, picker) && each.offsetHeight > 1 && isFloating(each),
  );
}

/**
 * @param {HTMLElement} picker
 * @returns {Item[]}
 */
function openOptions(picker) {
  const popup = popupOf(picker);
  const surroundings =
    lineage(picker)
      .slice(0, 3)
      .findLast((each) => each !== pageRoot() && isSmall(each)) ?? picker;
  // A list that is not named must not be mistaken for one that belongs to the rest of the page.
  const belongs = (/** @type {Item} */ { element, role }) =>
    popup
      ? encloses(popup, element)
      : isNewlyAdded(element) ||
        ((role === "option" || !isTextField(picker)) &&
          (encloses(surroundings, element) || floatingAround(element, picker)));
  const options = OPTION_ROLES.flatMap((role) => itemsMatching({ role }).items).filter(
    (item) => !(item.element instanceof HTMLOptionElement) && belongs(item),
  );
  if (options.length) return options;
  // Some lists have no roles, or give them to a hidden copy.
  return (popup ? [popup] : [...mutated.added].slice(0, 100))
    .flatMap((root) => firstNodesOf(root, 2000))
    .filter(isElement)
    .filter((each) => /^(clickable|listitem)$/.test(shownRole(each)) && isShown(each))
    .map(itemFor);
}

/**
 * The one option that has the name or, failing that, holds it as whole words: "Peru" in "Peru +51".
 * @param {Item[]} options
 * @param {string} value
 */
function optionNamed(options, value) {
  const words = (/** @type {string} */ text) => ` ${text} `.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
  const wanted = squash(value).trim();
  const drawn = (/** @type {Item} */ { element }) => squash(element.textContent ?? "").trim();
  const matches = [
    options.filter((item) => item.name === wanted),
    options.filter((item) =>
      [item.name, drawn(item)].some((text) => text.toLowerCase() === wanted.toLowerCase()),
    ),
    options.filter((item) => essenceOf(wanted) && words(item.name).includes(words(wanted))),
  ];
  const best = matches.findIndex((items) => items.length);
  return matches[best]?.length === 1 ? { item: matches[best][0], exact: best < 2 } : null;
}

/**
 * The option of the open list that a value means, and how many options there are.
 * @param {{ref: number, value: string}} args
 */
function optionMeant({ ref, value }) {
  const picker = generation.byNumber.get(ref)?.element ?? pageRoot();
  const options = openOptions(picker);
  for (const { name } of options) offered.add(name);
  const found = optionNamed(options, value);
  if (!found) return { option: null, count: options.length };
  const { element } = found.item;
  const name = found.exact ? value : found.item.name;
  const isMarked = element.matches("[aria-multiselectable=true] [aria-selected=true]");
  const option = {
    ref: refEntryFor(found.item).number,
    name,
    exact: found.exact,
    isLink: element.closest("a[href]") !== null || element.querySelector("a[href]") !== null,
    // Another click would take it back. Some lists use the same mark for the row that Enter would choose.
    isChosen: isMarked && (roleOf(picker) === "listbox" || showsChoice(picker, element, name)),
  };
  return { option, count: options.length };
}

/**
 * The same, for a list that draws only the rows in view.
 * @param {{ref: number, value: string}} args
 */
async function scrollToOption(args) {
  const [first] = openOptions(elementOf(args.ref));
  const scroller = lineage(first?.element ?? null)
    .slice(1, 6)
    .find(
      (each) => each.scrollHeight > 2 * each.clientHeight && getComputedStyle(each).overflowY !== "visible",
    );
  if (!scroller || scroller === pageRoot() || scroller === document.documentElement) return null;
  for (let page = 0; page < MOST_LIST_PAGES && page * scroller.clientHeight < scroller.scrollHeight; page++) {
    await scrolling(scroller, () =>
      scroller.scrollTo({ top: page * scroller.clientHeight, behavior: "instant" }),
    );
    await nextFrame();
    await nextTask();
    const { option } = optionMeant(args);
    if (option?.exact) return option;
  }
  return null;
}

/** @param {{value: string}} args */
function refuseOption({ value }) {
  throw noSuchOption([...offered], value);
}

/**
 * @param {string[]} labels
 * @param {string} wanted
 */
function noSuchOption(labels, wanted) {
  const isNear = (/** @type {string} */ label) =>
    label.toLowerCase().includes(wanted.toLowerCase().slice(0, 4));
  const nearestFirst =
    labels.length > 30 ? [...labels.filter(isNear), ...labels.filter((label) => !isNear(label))] : labels;
  const listed = listSome(
    nearestFirst.map((label) => quote(clip(label, 60))),
    30,
  );
  return notReady(
    "No option has that label or value. The options are:",
    "Give one of them exactly.",
    listed || "(none)",
  );
}

/** Whether an open picker has given the focus to a search field. */
function focusTakesText() {
  const field = focusedElement();
  return isTextField(field) && !isReadOnly(field);
}

/**
 * Leaves the field and comes back. Text that was only a search is thrown away by that.
 * @param {{ref: number, value: string}} args
 */
async function keepsText({ ref, value }) {
  const field = generation.byNumber.get(ref)?.element;
  if (!field?.isConnected || textHeldBy(field) !== value) return true;
  await asInput(() => moveFocus(null));
  await quieten({});
  const isKept = textHeldBy(field) === value;
  if (isKept) await asInput(() => moveFocus(field));
  return isKept;
}

/** @param {{ref: number}} args */
function isCollapsed({ ref }) {
  const picker = elementOf(ref);
  return picker.getAttribute("aria-expanded") !== "true" && roleOf(picker) !== "listbox";
}

/**
 * Whether a picker now shows the option, in itself or in the widget around it.
 * @param {{ref: number, option: {ref: number, name: string, exact: boolean}}} args
 * @returns {{value?: string}} The option's name, if it is not what was asked for.
 */
function verifyPick({ ref, option }) {
  const picker = generation.byNumber.get(ref)?.element;
  const result = option.exact ? {} : { value: option.name };
  if (!picker?.isConnected) return result;
  const chosen = generation.byNumber.get(option.ref)?.element;
  const isMarked = chosen?.isConnected && chosen.matches("[aria-selected=true], [aria-checked=true]");
  if (isMarked || showsChoice(picker, chosen, option.name)) return result;
  throw refusedValue(picker);
}

/**
 * @param {HTMLElement} picker
 * @param {HTMLElement | undefined} option
 * @param {string} name
 */
function showsChoice(picker, option, name) {
  const isOpen = option?.isConnected && isShown(option);
  const shown = [picker, ...lineage(picker).slice(1, 3).filter(isSmall), ...boxesAround(picker)]
    .filter((box) => !isOpen || !(encloses(box, option) || box.querySelector("select")))
    .map((box) => box.innerText);
  if (!isOpen) shown.push(textHeldBy(picker));
  return shown.some((text) => essenceOf(text).includes(essenceOf(name)));
}
