/** Loads the scripts that most pages never need. The build makes one for the target of each `import()`. */

import { Failure } from "../../shared/failure.js";
import { notify } from "./notify.js";

/** @type {Map<string, Promise<unknown>>} */
const injections = new Map();

/**
 * The build calls this in place of `import()`, which would need files that any page could detect.
 * @template T
 * @param {string} file
 * @param {() => T | undefined} exportsOf The module's exports, once its script has run.
 */
export async function importOnDemand(file, exportsOf) {
  if (!exportsOf()) {
    const injection = injections.get(file) ?? notify({ notice: "inject", file });
    injections.set(file, injection);
    await injection.finally(() => injections.delete(file));
  }
  const exports = exportsOf();
  if (exports) return exports;
  throw new Failure(
    "internal",
    `The extension could not load its script ${file} into the page.`,
    "If the extension's files were replaced, ask the person to reload it on the browser's extensions page.",
  );
}

/**
 * Stand-ins for a module's functions, which load the module when one of them is first called.
 * @template {Record<string, any>} M
 * @template {keyof M & string} K
 * @param {() => Promise<M>} load
 * @param {K[]} names
 * @returns {{[N in K]: (...args: Parameters<M[N]>) => Promise<Awaited<ReturnType<M[N]>>>}}
 */
export function onDemand(load, ...names) {
  /** @param {K} name */
  const standIn =
    (name) =>
    async (/** @type {unknown[]} */ ...args) =>
      (await load())[name](...args);
  return /** @type {any} */ (Object.fromEntries(names.map((name) => [name, standIn(name)])));
}
