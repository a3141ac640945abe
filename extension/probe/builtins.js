/**
 * The probe shares its world with the page, which may declare its own `Map`, patch a prototype or name an
 * element "hidden". So it takes what it needs here, once, and from syntax or live objects where it can.
 */

/** @type {any} */
export const page = window;

const { apply, call: invoke } = /** @type {Function} */ (function () {});
/** @type {(method: Function, self: unknown, args: ArrayLike<unknown>) => any} */
export const applyTo = invoke.bind(apply);
const NativeObject = /** @type {ObjectConstructor} */ ({}.constructor);
const { getOwnPropertyDescriptor } = NativeObject;
export const defineProperty = NativeObject.defineProperty;
export const getPrototypeOf = NativeObject.getPrototypeOf;

/**
 * The property as its furthest prototype defines it, under whatever hides it further down.
 * @param {object} object
 * @param {string} name
 */
function inherited(object, name) {
  let found;
  for (let at = getPrototypeOf(object); at; at = getPrototypeOf(at))
    found = getOwnPropertyDescriptor(at, name) ?? found;
  return found;
}

/**
 * A method or a getter of objects like `example`, as a function that takes the object first.
 * @param {object} example
 * @param {string} name
 * @returns {(self: unknown, ...args: unknown[]) => any}
 */
export function builtin(example, name) {
  const property = inherited(example, name);
  return invoke.bind(property?.get ?? property?.value);
}

const createEvent = builtin(document, "createEvent");
/** @param {string} name */
export const eventClass = (name) => getPrototypeOf(createEvent(document, name)).constructor;
export const NativeEvent = eventClass("Event");
const anEvent = new NativeEvent("");

export const addListener = builtin(document, "addEventListener");
export const removeListener = builtin(document, "removeEventListener");
export const dispatch = builtin(document, "dispatchEvent");
export const preventDefault = builtin(anEvent, "preventDefault");
export const stopEvent = builtin(anEvent, "stopImmediatePropagation");
export const pathOf = builtin(anEvent, "composedPath");
export const phaseOf = builtin(anEvent, "eventPhase");
export const createElement = builtin(document, "createElement");
export const isConnected = builtin(document, "isConnected");
const timeOf = builtin(anEvent, "timeStamp");
const hiddenOf = builtin(document, "hidden");
const readyStateOf = builtin(document, "readyState");

/** @returns {number} On the clock of `performance.now`. */
export const now = () => timeOf(new NativeEvent(""));
/** @returns {boolean} */
export const isHidden = () => hiddenOf(document);
export const isLoading = () => readyStateOf(document) !== "complete";

/** @returns {Record<string | number, any>} In place of a Map. */
export const newTable = () => ({ __proto__: null });

/**
 * In place of a Set.
 * @param {string} words Separated by white space.
 */
export function tableOf(words) {
  const table = newTable();
  for (let at = 0, word = ""; at <= words.length; at++) {
    if (at < words.length && words[at] > " ") word += words[at];
    else if (word) ((table[word] = true), (word = ""));
  }
  return table;
}

/**
 * In place of a WeakMap: a private field on the object itself, which nothing else can see.
 * @template T
 * @returns {{get: (object: any) => T | undefined, set: (object: object, value: T) => T}}
 */
export function newNotes() {
  class Given {
    /** @param {object} object */
    constructor(object) {
      return object;
    }
  }
  return class Notes extends Given {
    /** @type {T | undefined} */
    #value;
    /** @param {object} object */
    constructor(object) {
      super(object);
    }
    /** @param {any} object */
    static get(object) {
      return typeof object === "object" && object && #value in object ? object.#value : undefined;
    }
    /** @type {(object: object, value: T) => T} */
    static set(object, value) {
      return ((#value in object ? object : new Notes(object)).#value = value);
    }
  };
}

const NativeProxy = page.Proxy?.revocable ? page.Proxy : null;

/**
 * Stands in for a function, if the page has left it one. A proxy keeps its name, length and native look.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} instead
 */
export function wrap(owner, name, instead) {
  const original = owner?.[name];
  if (typeof original !== "function") return;
  const plain = {
    /** @param {unknown[]} args */
    method(...args) {
      return instead(original, this, args);
    },
  };
  replace(
    owner,
    name,
    NativeProxy ? new NativeProxy(original, { __proto__: null, apply: instead }) : plain.method,
  );
}

/**
 * The same for a property's getter or setter.
 * @param {any} owner
 * @param {string} name
 * @param {"get" | "set"} kind
 * @param {Parameters<typeof wrap>[2]} instead
 */
export function wrapAccessor(owner, name, kind, instead) {
  const property = owner && getOwnPropertyDescriptor(owner, name);
  if (!property?.configurable) return;
  wrap(property, kind, instead);
  defineProperty(owner, name, { __proto__: null, ...property });
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {unknown} value
 */
function replace(owner, name, value) {
  try {
    owner[name] = value;
  } catch {
    // The page has frozen it.
  }
}

/**
 * Stands in for one of the window's classes.
 * @param {string} name
 * @param {(make: (args: any[]) => any, args: any[]) => object} instead
 */
export function wrapClass(name, instead) {
  const construct = page.Reflect?.construct;
  const Original = page[name];
  if (!NativeProxy || !construct || typeof Original !== "function") return;
  const standIn = new NativeProxy(Original, {
    __proto__: null,
    /** @type {(_: unknown, args: any[], subclass: Function) => object} */
    construct: (_, args, subclass) => instead((given) => construct(Original, given, subclass), args),
  });
  replace(page, name, standIn);
  if (Original.prototype?.constructor === Original) replace(Original.prototype, "constructor", standIn);
}

const { reportError } = page;

/**
 * Runs a callback of the page's as the browser would: what it throws stops nothing else.
 * @param {() => void} callback
 */
export function attempt(callback) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}
