/**
 * A hidden page is seldom drawn, and its intersection and resize observers wait for that. Pages load and lay out
 * their content with them, so while an agent works they are told from here what the next frame would tell them.
 */

import { applyTo, attempt, newNotes, newTable, page, wrap, wrapClass } from "../builtins.js";
import { onProbeEvent } from "../channel.js";

/**
 * @typedef {object} Kind
 * @property {string} name The observers' class.
 * @property {unknown} initial The state that a new target is taken to have.
 * @property {(entry: any) => unknown} stateOf An observer is told when this changes.
 * @property {(observer: any, target: Element) => any} entryFor As it would be now.
 * @property {boolean} [isApproximate] So the browser's own entry is passed on even if it tells the same.
 * @property {(call: () => void) => void} [run] Calls the page's callback.
 *
 * @typedef {{target: Element, state: unknown, early: boolean}} Told `early`: by us, and the browser has yet to say
 *   the same.
 * @typedef {{id: number, kind: Kind, observer: any, callback: Function, targets: Record<string, Told>}} Observed
 */

/** @type {ReturnType<typeof newNotes<Observed>>} */
const observed = newNotes();
/** @type {ReturnType<typeof newNotes<number>>} */
const targetIds = newNotes();
/** @type {Record<string, Observed>} Those with a target. */
const active = newTable();
let lastId = 0;

/** @param {Element} target */
const idOf = (target) => targetIds.get(target) ?? targetIds.set(target, ++lastId);

/**
 * @param {unknown} state
 * @param {Told | undefined} told
 */
function isNews(state, told) {
  if (!told) return true;
  const isRepeat = told.early && told.state === state;
  told.state = state;
  told.early = false;
  return !isRepeat;
}

/**
 * @param {Kind} kind
 * @returns {boolean} Whether any had news.
 */
function tellObservers(kind) {
  let hadNews = false;
  for (const id in active) {
    if (active[id]?.kind !== kind) continue;
    const { observer, callback, targets } = active[id];
    /** @type {unknown[]} */
    const news = [];
    for (const key in targets) {
      const { target, state } = targets[key];
      const entry = kind.entryFor(observer, target);
      if (kind.stateOf(entry) === state) continue;
      targets[key] = { target, state: kind.stateOf(entry), early: true };
      news[news.length] = entry;
    }
    if (!news.length) continue;
    hadNews = true;
    const call = () => attempt(() => applyTo(callback, observer, [news, observer]));
    if (kind.run) kind.run(call);
    else call();
  }
  return hadNews;
}

/** @param {Record<string, Told>} targets */
function hasAny(targets) {
  for (const key in targets) return key in targets;
  return false;
}

/** @param {Kind} kind */
export function tellEarly(kind) {
  /** @type {(method: string, note: (own: Observed, target: Element) => void) => void} */
  const after = (method, note) =>
    wrap(page[kind.name]?.prototype, method, (original, observer, args) => {
      const result = applyTo(original, observer, args);
      const own = observed.get(observer);
      if (!own) return result;
      note(own, args[0]);
      if (hasAny(own.targets)) active[own.id] = own;
      else delete active[own.id];
      return result;
    });
  wrapClass(kind.name, (make, args) => {
    const callback = args[0];
    if (typeof callback !== "function") return make(args);
    /** @type {(entries: {target: Element}[], observer: unknown) => void} */
    const hear = (entries, observer) => {
      /** @type {unknown[]} */
      const news = [];
      for (let at = 0; at < entries.length; at++)
        if (isNews(kind.stateOf(entries[at]), own.targets[idOf(entries[at].target)]))
          news[news.length] = entries[at];
      if (kind.isApproximate) applyTo(callback, observer, [entries, observer]);
      else if (news.length) applyTo(callback, observer, [news, observer]);
    };
    /** @type {Observed} */
    const own = { id: ++lastId, kind, observer: make([hear, args[1]]), callback, targets: newTable() };
    observed.set(own.observer, own);
    return own.observer;
  });
  after(
    "observe",
    ({ targets }, target) => (targets[idOf(target)] ??= { target, state: kind.initial, early: false }),
  );
  after("unobserve", ({ targets }, target) => delete targets[idOf(target)]);
  after("disconnect", (own) => (own.targets = newTable()));
  onProbeEvent("pump", () => tellObservers(kind));
}
