import { Failure } from "../../shared/failure.js";
import { CAPTURED_WITHIN_MS } from "../../shared/timings.js";
import { platform } from "../base/platform.js";
import { within } from "../base/waiting.js";
import { callFrame, unlessFrameLost, whileResponsive } from "../page/call-frame.js";
import { boxesOnTop } from "../page/boxes.js";
import { cleanFrames, onPage, patchesFor, untilFramesPainted } from "../page/frame-pictures.js";
import { frameBehind, framesOf } from "../page/frames.js";
import { NotInjectable } from "../page/inject.js";
import { loadFailure } from "../page/load-failure.js";
import { finishPicture } from "../page/picture.js";
import { withTarget } from "../page/target.js";
import { fromFrame } from "../page/text.js";
import { placeOf } from "../tab/generations.js";

/** @import { ScreenshotArgs } from "../../shared/tools.js" */
/** @import { Shot } from "../base/platform.js" */
/** @import { Action } from "../action/action.js" */
/** @import { View } from "../page/frame-pictures.js" */

const LONGEST_SIDE = 2000;
// In CSS pixels. A longer area takes the browser many seconds to draw, and shrinks to a thread.
const LONGEST_AREA = 20_000;

/**
 * The top page's frames that are forbidden or hold a forbidden one.
 * @param {Action} action
 * @returns {Promise<Box[]>}
 */
async function forbiddenBoxes(action) {
  const except = await cleanFrames(action);
  return except ? callFrame(action, 0, "frameBoxes", { except }) : [];
}

/**
 * Where the frames that may be read draw a secret.
 * @param {Action} action
 * @returns {Promise<Box[]>}
 */
async function secretBoxes(action) {
  const frames = (await framesOf(action)).filter(({ readable }) => readable);
  const inFrames = frames.map(async ({ frameId }) => {
    const asking = callFrame(action, frameId, "secretBoxes");
    const found = await (frameId === 0 ? asking.catch(unlessFrameLost) : fromFrame(asking));
    return found?.boxes.length ? boxesOnTop(action, frameId, found.boxes, found.width) : [];
  });
  return (await Promise.all(inFrames)).flat();
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {boolean} everywhere
 * @returns {Promise<{label: string, line: string, box: Box}[]>}
 */
async function labelsIn(action, frameId, everywhere) {
  const asking = callFrame(action, frameId, "labelPlaces", { everywhere: everywhere && frameId === 0 });
  const found = await (frameId === 0 ? asking : fromFrame(asking));
  if (!found) return [];
  /** @type {{label: string, line: string, box: Box}[]} */
  const own = found.labels;
  const boxes = await boxesOnTop(
    action,
    frameId,
    own.map(({ box }) => box),
    found.width,
  );
  const labels = own.map((label, at) => ({ ...label, box: boxes[at] }));
  for (const ref of found.frameRefs) {
    const child = await frameBehind(action, frameId, ref);
    if (child !== null) labels.push(...(await labelsIn(action, child, everywhere)));
  }
  return labels;
}

/**
 * @param {Action} action
 * @param {ScreenshotArgs} args
 * @returns {Promise<View & {pixelRatio: number, area: Box | null}>}
 */
async function measure(action, { ref, fullPage }) {
  if (ref === undefined) {
    const { page, ...view } = await callFrame(action, 0, "measurePage", {}).catch((error) => {
      if (!(error instanceof NotInjectable)) throw error;
      return {
        viewport: { x: 0, y: 0, width: action.tab.width ?? 0, height: action.tab.height ?? 0 },
        page: null,
        pixelRatio: 1,
        foreignFrames: [],
      };
    });
    return { ...view, area: fullPage ? page : null };
  }
  return withTarget(action, ref, async (target) => {
    const own = await callFrame(action, target.frameId, "measurePage", { ref: target.ref });
    if (target.frameId !== 0) {
      await callFrame(action, 0, "nextFrame");
      await callFrame(action, target.frameId, "untilPainted", { ref: target.ref });
    }
    const [box] = await boxesOnTop(
      action,
      target.frameId,
      [/** @type {Box} */ (own.box)],
      own.viewport.width,
    );
    const { viewport, pixelRatio, foreignFrames } =
      target.frameId === 0 ? own : await callFrame(action, 0, "measurePage", {});
    const area = {
      x: Math.max(0, Math.round(box.x + viewport.x)),
      y: Math.max(0, Math.round(box.y + viewport.y)),
      width: Math.max(1, Math.round(box.width)),
      height: Math.max(1, Math.round(box.height)),
    };
    return { viewport, pixelRatio, foreignFrames, area };
  });
}

/**
 * Has the page load all of itself.
 * @param {Action} action
 * @returns {Promise<string[]>} What a picture of the whole page will still miss.
 */
async function prepareWholePage(action) {
  const onTop = await callFrame(action, 0, "prepareWholePage", { height: LONGEST_AREA }).catch((error) => {
    if (error instanceof NotInjectable) return ["Only the viewport of this page can be pictured."];
    throw error;
  });
  const frames = (await framesOf(action)).filter(({ readable, frameId }) => readable && frameId !== 0);
  const inFrames = frames.map(({ frameId }) => fromFrame(callFrame(action, frameId, "missingFromPicture")));
  return [...onTop, ...(await Promise.all(inFrames)).flatMap((notes) => notes ?? [])];
}

/**
 * A picture, with the parts of the page that must be painted over in it.
 * @param {Action} action
 * @param {Shot} shot
 */
async function capture(action, shot) {
  const boxesToHide = async () => (await Promise.all([forbiddenBoxes(action), secretBoxes(action)])).flat();
  const masks = await boxesToHide();
  const capturing = platform.capture(action.tabId, shot).catch((error) => {
    const failure = loadFailure(action.state);
    if (failure) throw new NotInjectable(error.message, failure);
    if (error instanceof Failure) throw error;
    throw new Failure(
      "screenshot_failed",
      "The browser could not picture the tab:",
      "Try again, or use browser_snapshot.",
      { pageText: String(error.message).slice(0, 200) },
    );
  });
  const data = await whileResponsive(action, within(capturing, CAPTURED_WITHIN_MS, null), 0);
  if (!data)
    throw new Failure(
      "screenshot_failed",
      "The browser did not draw the tab in time.",
      "Its window may be minimised; browser_tab_select brings it forward.",
    );
  // A frame may have moved or navigated while the picture was taken.
  masks.push(...(await boxesToHide()));
  return { data, masks: masks.map((box) => onPage(box, shot.viewport)) };
}

/**
 * @param {Action} action
 * @param {ScreenshotArgs} args
 */
export async function screenshot(action, args) {
  const missing = args.fullPage && args.ref === undefined ? await prepareWholePage(action) : [];
  const view = await measure(action, args);
  const { viewport, pixelRatio, area } = view;
  if (area && Math.max(area.width, area.height) > LONGEST_AREA) {
    missing.push(
      `Only the first ${LONGEST_AREA} px of an area of ${area.width} by ${area.height} are pictured. Scroll, and picture the viewport.`,
    );
    area.width = Math.min(area.width, LONGEST_AREA);
    area.height = Math.min(area.height, LONGEST_AREA);
  }
  const shown = area ?? viewport;
  const scale = Math.min(pixelRatio, LONGEST_SIDE / Math.max(shown.width, shown.height));
  const labels = args.labels ? await labelsIn(action, 0, area !== null) : [];
  await untilFramesPainted(action, view);
  const { data, masks } = await capture(action, {
    area,
    viewport,
    scale,
    pixelRatio,
    jpegQuality: args.jpegQuality,
  });
  const { patches, isWhole } = await patchesFor(
    action,
    shown,
    area ? view : { ...view, foreignFrames: [] },
    async (box, there) => ({
      box,
      ...(await capture(action, { area: box, viewport: there, scale, pixelRatio })),
    }),
  );
  /** @param {Box} box On the page. */
  const inPicture = (box) => ({ ...box, x: box.x - shown.x, y: box.y - shown.y });
  const picture = await finishPicture(data, {
    cssWidth: shown.width,
    jpegQuality: args.jpegQuality,
    patches: patches.map((patch) => ({ data: patch.data, box: inPicture(patch.box) })),
    masks: [...masks, ...patches.flatMap((patch) => patch.masks)].map(inPicture),
    labels: labels.map(({ label, box }) => ({ label, box: inPicture(onPage(box, viewport)) })),
  });
  if (!isWhole)
    missing.push(
      "Frames from other sites further down may be blank. Scroll to them and picture the viewport.",
    );
  for (const note of missing) action.notes.add(note);
  const result = { ...picture, partial: missing.length > 0 || undefined };
  if (!args.labels) return result;
  // The picture has only "e7"; the text says which generation and element that is.
  const legend = labels
    .map(({ line }) => line.slice(0, 100))
    .slice(0, 100)
    .join("\n");
  return { ...result, gen: (await placeOf(action.tabId, 0)).gen, text: legend };
}
