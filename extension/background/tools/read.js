import { Pattern } from "../../shared/pattern.js";
import { LIMITS } from "../../shared/protocol.js";
import { STARTUP_MS } from "../../shared/timings.js";
import { badParams } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { tabFacts } from "../page/act.js";
import { callFrame, readLatest } from "../page/call-frame.js";
import { boxesOfRefs, refsIn } from "../page/boxes.js";
import { frameBehind } from "../page/frames.js";
import { NotInjectable } from "../page/inject.js";
import { waitFor } from "../page/settle.js";
import { withTarget } from "../page/target.js";
import { fromFrame, readOn, readText, startOf, unreadFrameNote } from "../page/text.js";
import { textDocumentIn } from "../page/text-documents/load.js";
import { keepView, readDocument } from "../page/text-documents/reading.js";
import { patternMatcher, searchSections, wordsMatcher } from "../page/text-documents/search.js";
import { placeOf, startGeneration } from "../tab/generations.js";

/** @import { FindArgs, ReadArgs, SnapshotArgs } from "../../shared/tools.js" */
/** @import { Action } from "../action/action.js" */
/** @import { Place, Style } from "../page/text.js" */

// A file is of little use in pages, so a code editor's text has a larger default budget.
const EDITOR_TEXT_BYTES = 250_000;

/**
 * @typedef {{ref?: string, cursor?: string, maxBytes?: number}} Paging
 */

/**
 * @param {Action} action
 * @param {Paging} args
 * @param {(maxBytes: number) => ReturnType<typeof readText>} begin
 * @param {typeof readDocument} [fromDocument] In place of `begin`, if the tab shows no web page.
 */
async function readPage(
  action,
  { cursor, ref, maxBytes = LIMITS.DEFAULT_TEXT_BYTES },
  begin,
  fromDocument = readDocument,
) {
  const { navigation } = action.state;
  const read = async () => {
    const loaded = ref === undefined && (await textDocumentIn(action));
    if (loaded) return fromDocument(action, loaded, { cursor, maxBytes });
    const page = await (cursor === undefined ? begin(maxBytes) : readOn(action, cursor, maxBytes));
    const { url, title } = page.facts ?? (await callFrame(action, 0, "pageFacts"));
    const { text, partial } = page;
    return { url, title, text, truncated: page.cursor !== undefined, cursor: page.cursor, partial };
  };
  const untilParsed = () => waitFor(action, () => navigation.isParsed, now() + STARTUP_MS);
  try {
    // A ref or a cursor belongs to one document.
    return await ((ref ?? cursor) === undefined ? readLatest(read, untilParsed) : read());
  } catch (error) {
    if (!(error instanceof NotInjectable) || action.tab.url !== "about:blank" || navigation.error)
      throw error;
    return { ...(await tabFacts(action)), text: "", truncated: false, cursor: undefined, partial: undefined };
  }
}

/**
 * @param {Action} action
 * @param {SnapshotArgs} args
 */
export async function snapshot(action, args) {
  const { interactive } = args;
  const page = await readPage(action, args, async (maxBytes) => {
    const options = {
      maxBytes,
      style: /** @type {Style} */ (interactive ? "interactive" : "snapshot"),
    };
    if (args.ref !== undefined) {
      return withTarget(action, args.ref, ({ frameId, ref }) =>
        readText(action, [startOf(frameId, ["openSnapshot", { ref, interactive }])], options),
      );
    }
    await startGeneration(action.tabId);
    action.state.navigation.setSeen(true);
    return readText(action, [startOf(0, ["openSnapshot", { interactive, fresh: true }])], options);
  });
  return { gen: (await placeOf(action.tabId, 0)).gen, ...page };
}

/**
 * @param {Action} action
 * @param {ReadArgs} args
 */
export function read(action, args) {
  return readPage(action, args, (maxBytes) => {
    /** @param {{frameId: number, ref?: number}} target */
    const from = async ({ frameId, ref }) => {
      const isFile =
        ref !== undefined &&
        args.maxBytes === undefined &&
        (await callFrame(action, frameId, "isCodeEditor", { ref }));
      return readText(action, [startOf(frameId, ["openMarkdown", { ref }])], {
        maxBytes: isFile ? EDITOR_TEXT_BYTES : maxBytes,
        style: "markdown",
      });
    };
    return args.ref === undefined ? from({ frameId: 0 }) : withTarget(action, args.ref, from);
  });
}

/**
 * @param {Action} action
 * @param {string} text
 * @param {string[]} properties
 */
async function stylesOfRefs(action, text, properties) {
  const found = [];
  for (const [frameId, own] of refsIn(action, text)) {
    const all = await callFrame(action, frameId, "stylesOf", {
      refs: own.map(({ number }) => number),
      properties,
    });
    found.push(...own.map(({ ref }, at) => ({ ref, values: all[at] })));
  }
  return found;
}

/** @param {string} source */
export function compiled(source) {
  try {
    return new Pattern(source.replace(/^\(\?i\)/, ""), source.startsWith("(?i)") ? "i" : "");
  } catch (error) {
    throw badParams(
      /** @type {Error} */ (error).message,
      "Give a JavaScript regular expression, without slashes.",
    );
  }
}

/**
 * @param {Action} action
 * @param {FindArgs} args
 */
export async function find(action, args) {
  const { text, role, cursor } = args;
  if (!text && args.regex === undefined && !role && cursor === undefined)
    throw badParams("Give text, regex or role.", 'For example, text: "invoice".');
  const pattern = args.regex === undefined ? undefined : compiled(args.regex);
  const query = { text, regex: pattern?.source, flags: pattern?.flags, role: role?.trim().toLowerCase() };
  /** @type {number | undefined} */
  let total;
  let missesFrame = false;
  let missesMore = false;
  /**
   * @param {number} frameId
   * @returns {Promise<Place[]>}
   */
  const search = async (frameId) => {
    const asking = callFrame(action, frameId, "openFind", query);
    const found = await (frameId === 0 ? asking : fromFrame(asking));
    missesFrame ||= !found;
    if (!found) return [];
    missesMore ||= found.partial;
    total = (frameId === 0 ? 0 : (total ?? 0)) + found.total;
    const places = found.total || found.partial ? [startOf(frameId, found.stream)] : [];
    for (const ref of found.frameRefs) {
      const child = await frameBehind(action, frameId, ref);
      if (child === null) missesFrame = true;
      else places.push(...(await search(child)));
    }
    return places;
  };
  /** @type {typeof readDocument} */
  const searchDocument = async (_, loaded, paging) => {
    if (cursor !== undefined) return readDocument(action, loaded, paging);
    const sections = role && query.role !== "text" ? [] : loaded.views[0];
    const matches = await searchSections(
      sections,
      pattern ? patternMatcher(pattern, action.signal) : wordsMatcher(text ?? ""),
    );
    total = matches.total;
    return readDocument(action, loaded, { ...paging, view: keepView(loaded, matches.found) });
  };
  /** @param {number} maxBytes */
  const searchPage = async (maxBytes) => {
    const places = await search(0);
    const note = missesFrame ? `${unreadFrameNote(action)}\n` : "";
    const matches = await readText(action, places, { maxBytes: maxBytes - note.length });
    return { ...matches, text: (note + matches.text).trimEnd() };
  };
  const page = await readPage(action, args, searchPage, searchDocument);
  return {
    total,
    text: page.text,
    boxes: args.boxes ? await boxesOfRefs(action, page.text, text) : undefined,
    styles: args.styles?.length ? await stylesOfRefs(action, page.text, args.styles) : undefined,
    partial: missesFrame || missesMore || page.partial,
    ...(page.truncated ? { truncated: true, cursor: page.cursor } : {}),
  };
}
