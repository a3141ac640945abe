/** Waits for what an action set off: the page's own work, then requests and navigations, until all are quiet. */

import { DialogOpen, Failure } from "../errors.js";
import { platform } from "../platform.js";
import { codeAmong } from "../requests.js";
import { since, watches } from "../watch.js";
import { ask, TabGone, unlessFrameLost } from "./ask.js";

/**
 * @typedef {import("../dispatch.js").Call} Call
 * @typedef {import("../watch.js").Mark} Mark
 */

const LONGEST_SETTLING_MS = 5000;
const LONGEST_LOADING_MS = 15_000;
// A parsed page can be used; its last image or advert is not worth more than this.
const AFTER_PARSING_MS = 3000;
// A page that has just loaded often opens a request that it means to keep open.
const AFTER_LOADING_MS = 1500;

/**
 * Like `Watch.until`, but gives way to a dialog and to the call's end.
 * @param {Call} call
 * @param {() => unknown} condition
 * @param {number} end
 */
export async function waitFor({ watch, signal, deadline }, condition, end) {
  const met = await watch.until(() => watch.dialog || condition(), Math.min(end, deadline) - Date.now());
  signal.throwIfAborted();
  if (watch.closed) throw new TabGone();
  if (watch.dialog) throw new DialogOpen(watch.dialog);
  return met;
}

/**
 * @param {import("../watch.js").Watch} watch
 * @param {Mark} mark
 */
export function isLoading(watch, mark) {
  const { starts, commits, phase } = watch.navigation;
  if (watch.returning) return true;
  if (phase === "requested" && since(watch.downloads, mark).length) return false;
  return (starts > mark.starts || commits > mark.commits) && phase !== "loaded";
}

/**
 * @param {Call} call
 * @param {Mark} mark
 */
async function finishLoading(call, mark) {
  const { watch } = call;
  const parsed = await waitFor(
    call,
    () => !isLoading(watch, mark) || (watch.navigation.phase === "parsed" && !watch.returning),
    Date.now() + LONGEST_LOADING_MS,
  );
  return (
    parsed &&
    waitFor(
      call,
      () => !isLoading(watch, mark) || watch.navigation.phase === "requested",
      Date.now() + AFTER_PARSING_MS,
    )
  );
}

/**
 * @param {Call} call
 * @param {Mark} mark
 * @returns {Promise<boolean>} Whether the page was still busy when the time was up.
 */
export async function settle(call, mark) {
  const { watch } = call;
  const hasArrived = () => watch.navigation.commits > mark.commits;
  const requests = () =>
    watch.requests.awaitedSince(hasArrived() ? (watch.requests.lastPage()?.serial ?? 0) : mark.serial);
  const answered = () => requests().filter(({ ms }) => ms !== undefined).length;
  const isFetching = () =>
    watch.opening > 0 ||
    answered() < requests().length ||
    (!hasArrived() &&
      [...watch.frames.values()].some(({ loadingSince }) => (loadingSince ?? 0) > mark.serial));
  let end = Date.now() + LONGEST_SETTLING_MS;
  for (let loads = 0; ;) {
    if (isLoading(watch, mark)) {
      if (++loads > 10 || !(await finishLoading(call, mark))) return true;
      end = Date.now() + LONGEST_SETTLING_MS;
      continue;
    }
    if (watch.navigation.error && watch.navigation.starts > mark.starts) return false;
    const { starts, commits } = watch.navigation;
    const answeredBefore = answered();
    const frames = hasArrived() || !call.armed.size ? [0] : [...call.armed];
    const states = await Promise.all(
      frames.map((frameId) => quieten(call, frameId, hasArrived(), codeAmong(requests(), frameId))),
    );
    if (
      states.some((state, at) => frames[at] === 0 && (state?.leaving ?? !hasArrived())) &&
      starts === mark.starts
    ) {
      await waitFor(
        call,
        () => watch.navigation.starts > starts || since(watch.downloads, mark).length,
        Date.now() + 300,
      );
    }
    for (const [at, frameId] of frames.entries())
      if (frameId !== 0 && states[at]?.leaving) await untilFrameLeaves(call, mark, frameId);
    if (states.some((state) => state?.needsPopup)) await requireNewTab(call, mark);
    if (isLoading(watch, mark) || watch.navigation.commits !== commits) continue;
    if (states.some((state) => state?.busy)) return true;
    // An answer that came meanwhile has yet to be drawn.
    if (!isFetching() && answered() === answeredBefore) break;
    const hasOnlyData = requests().every(({ type, ms }) => ms !== undefined || type === "xmlhttprequest");
    const patience = hasArrived() && hasOnlyData ? Math.min(end, Date.now() + AFTER_LOADING_MS) : end;
    if (!(await waitFor(call, () => !isFetching() || isLoading(watch, mark), patience)) || Date.now() > end)
      return true;
  }
  await Promise.all(since(watch.opened, mark).map(untilUnderWay));
  return false;
}

/**
 * @param {Call} call
 * @param {number} frameId
 * @param {boolean} loaded
 * @param {ReturnType<typeof codeAmong>} files
 */
async function quieten(call, frameId, loaded, files) {
  const code = { files, compilesLate: platform.compilesLate };
  const filled = call.filled?.frameId === frameId ? call.filled : undefined;
  const state = await ask(call, frameId, "quieten", { loaded, filled, code }).catch(unlessFrameLost);
  if (filled) filled.holds = Boolean(state?.holds);
  return state;
}

/**
 * The browser's word of a navigation can come after the page's own.
 * @param {Call} call
 * @param {Mark} mark
 * @param {number} frameId
 */
function untilFrameLeaves(call, mark, frameId) {
  const frame = call.watch.frame(frameId);
  const hasLeft = () =>
    (frame.loadingSince ?? 0) > mark.serial || frame.commits > (mark.frameCommits.get(frameId) ?? 0);
  return waitFor(call, hasLeft, Date.now() + 300);
}

/**
 * @param {Call} call
 * @param {Mark} mark
 */
async function requireNewTab(call, mark) {
  if (await waitFor(call, () => since(call.watch.opened, mark).length, Date.now() + 1000)) return;
  throw new Failure(
    "unsupported",
    "Nothing was opened or sent: the page needs a new tab that the pop-up blocker allows only after real input.",
    "Ask the person, with browser_ask_user, to do it or to allow pop-ups for this site.",
  );
}

/** @param {number} tabId A tab that the action opened: its address and title are worth a short wait. */
function untilUnderWay(tabId) {
  const watch = watches.get(tabId);
  const isThere = () => watch?.navigation.phase === "loaded" && watch.navigation.starts > 0;
  return watch
    ?.until(() => watch.navigation.starts, 300)
    .then((goes) => goes && watch.until(() => watch.dialog || isThere(), 2000));
}
