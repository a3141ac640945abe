/** Rewrites positions in a page's scripts as positions in their sources. A map that is missing or broken changes none. */

import { fetchResponse } from "../access/fetch-file.js";
import { isAllowed } from "../access/sites.js";
import { withoutFragment } from "../base/http.js";
import { originalPosition } from "../base/source-map.js";

/** @import { Action } from "../action/action.js" */

/** @typedef {{map: any, url: string} | undefined} LoadedMap */

const POSITION = /(https?:\/\/[^\s()]+?):(\d+):(\d+)(?![\d…])/g;
const MAP_COMMENT = /^\s*\/[/*][#@] ?sourceMappingURL=([^\s*]+)/gm;
const SCRIPT_FILE = /^[^?#]*\.([cm]?[jt]sx?|vue|svelte)([?#]|$)/i;
const LARGEST_FILE_BYTES = 20_000_000;
const LOADED_WITHIN_MS = 2000;
const MOST_SCRIPTS = 20;

/** @type {WeakMap<object, Map<string, Promise<LoadedMap>>>} For each top document, by the script's address. */
const loadedMaps = new WeakMap();

/**
 * @param {Response} response
 * @returns {Promise<string>}
 */
function textOf(response) {
  if (!response.ok) throw new Error(`status ${response.status}`);
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      if ((size += chunk.length) > LARGEST_FILE_BYTES) throw new Error("too large");
      output.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(limit)).text();
}

/**
 * An inline script has its page's address, and a message can name any. Asking for one again could repeat an action.
 * @param {Action} action
 * @param {string} url
 */
function isScript({ state, tab }, url) {
  const types = state.requests.entries.filter((each) => each.url === url).map(({ type }) => type);
  if (types.includes("script")) return true;
  // The log lacks what came from the browser's memory, or before the tab was shared.
  const isPage = withoutFragment(tab.url ?? "") === url || types.some((type) => type.endsWith("_frame"));
  return !isPage && SCRIPT_FILE.test(url);
}

/**
 * A page can write any address into a stack, so only its own origin is asked with the person's cookies.
 * @param {Action} action
 * @param {string} script
 * @returns {Promise<LoadedMap>}
 */
async function loadMap(action, script) {
  const signal = AbortSignal.any([action.signal, AbortSignal.timeout(LOADED_WITHIN_MS)]);
  const caller = { grant: action.grant, signal, cookiesFor: new URL(action.tab.url ?? "").origin };
  const response = await fetchResponse(caller, script);
  const code = await textOf(response);
  const named = response.headers.get("sourcemap") ?? [...code.matchAll(MAP_COMMENT)].at(-1)?.[1];
  if (!named) return undefined;
  const url = new URL(named, script).href;
  const isInline = url.startsWith("data:");
  const text = await textOf(await (isInline ? fetch(url) : fetchResponse(caller, url)));
  const map = JSON.parse(text.replace(/^\)\]\}'.*/, ""), (key, value) =>
    key === "sourcesContent" ? undefined : value,
  );
  return { map, url: isInline ? script : url };
}

/**
 * @param {Action} action
 * @param {string} script
 */
function mapOf(action, script) {
  const { top } = action.state.documents;
  const maps = loadedMaps.get(top) ?? new Map();
  loadedMaps.set(top, maps);
  if (!maps.has(script)) {
    const forgetIfCancelled = () => void (action.signal.aborted && maps.delete(script));
    maps.set(script, loadMap(action, script).catch(forgetIfCancelled));
    if (maps.size > MOST_SCRIPTS) maps.delete([...maps.keys()][0]);
  }
  return maps.get(script);
}

/**
 * @param {Action} action
 * @param {string[]} texts Such as stacks, with positions as `URL:line:column`. The first are the last to go unmapped.
 * @returns {Promise<(text: string) => string>} Rewrites any of them.
 */
export async function sourceMapper(action, texts) {
  const named = texts.flatMap((text) => [...text.matchAll(POSITION)].map((match) => match[1]));
  const scripts = [...new Set(named)]
    .filter((script) => isAllowed(action.grant, script) && isScript(action, script))
    .slice(0, MOST_SCRIPTS);
  const maps = await Promise.all(scripts.map((script) => mapOf(action, script)));
  /** @type {(script: string, line: string, column: string) => string | undefined} */
  const original = (script, line, column) => {
    const loaded = maps[scripts.indexOf(script)];
    // An agent with a wider grant may have loaded it.
    if (!loaded || !isAllowed(action.grant, loaded.url)) return undefined;
    const found = originalPosition(loaded.map, Number(line) - 1, Math.max(Number(column) - 1, 0));
    return found
      ? `${new URL(found.source, loaded.url).href}:${found.line + 1}:${found.column + 1}`
      : undefined;
  };
  /** @type {Map<string, string>} A lookup is slow, and a log repeats its positions. */
  const known = new Map();
  return (text) =>
    text.replace(POSITION, (position, script, line, column) => {
      try {
        if (!known.has(position)) known.set(position, original(script, line, column) ?? position);
      } catch {
        known.set(position, position);
      }
      return known.get(position) ?? position;
    });
}
