/** What the background can ask of a frame. */

import { aim, viewportHolds, whenReady } from "./act/aim.js";
import { beginAction, openActionChanges } from "./act/observe.js";
import { getStatus } from "./act/pending.js";
import { reportClick, settle } from "./act/settle.js";
import { isOutOfView } from "./dom/clipping.js";
import {
  frameIdOf,
  signalParent,
  learnFrames,
  learnSignal,
  listFrames,
  placeInParent,
} from "./dom/frame-ids.js";
import { stopWatching } from "./dom/mutations.js";
import { onDemand } from "./dom/on-demand.js";
import { nextFrame } from "./dom/timing.js";
import { isShown } from "./dom/visibility.js";
import { currentInput, endAction } from "./input/action.js";
import { armInput } from "./input/arm.js";
import { stopWatchingSecrets } from "./input/secrets.js";
import { elementOf } from "./see/refs.js";
import { openSnapshot, pageFacts } from "./see/snapshot.js";
import { readStream } from "./see/streams.js";

const frames = onDemand(() => import("./act/frames.js"), "frameBelow", "throughFrame");
const describe = onDemand(() => import("./identity/describe.js"), "describeIdentity");
const pointer = onDemand(() => import("./input/pointer.js"), "syntheticClick", "syntheticHover");
const fill = onDemand(
  () => import("./act/fill.js"),
  "focusForKeys",
  "prepareFill",
  "replaceAtOnce",
  "setField",
);
const login = onDemand(
  () => import("./act/login.js"),
  "describeLoginField",
  "enterLogin",
  "focusLoginField",
  "verifyLogin",
);

/** Each takes one object of arguments and the request's `Context`, and gives what can be sent as JSON. */
export const OPERATIONS = {
  aim: whenReady(aim),
  armInput,
  beginAction,
  endAction,
  /** @param {{synthetic?: Parameters<typeof pointer.syntheticClick>[0]}} args The click, unless a real one was given. */
  finishClick: ({ synthetic }) => currentInput()?.finish(synthetic && pointer.syntheticClick(synthetic)),
  getStatus,
  ...frames,
  learnFrames,
  learnSignal,
  listFrames,
  signalParent,
  placeInParent,
  nextFrame,
  openSnapshot,
  pageFacts,
  readStream,
  settle,
  reportClick,
  stopWatching: () => {
    stopWatching();
    stopWatchingSecrets();
    endAction();
  },
  throughFrame: whenReady(frames.throughFrame),
  viewportHolds,
  openChanges: openActionChanges,
  frameIdOfRef: (/** @type {{ref: number}} */ { ref }) => frameIdOf(elementOf(ref)),
  isRefShown: (/** @type {{ref: number}} */ { ref }) =>
    isShown(elementOf(ref)) && !isOutOfView(elementOf(ref)),
  linkOf: (/** @type {{ref: number}} */ { ref }) => elementOf(ref).closest("a")?.href ?? "",
  // Every message has the frame look for secrets.
  learnSecrets: () => null,
  inputArrived: () => ({
    pointer: currentInput()?.verdict !== "none",
    keys: currentInput()?.keys ?? 0,
    text: currentInput()?.edited,
  }),
  pointerVerdict: () => currentInput()?.verdict ?? null,
  // The rest is injected when a page first needs it.
  ...onDemand(() => import("./act/cell.js"), "beginCellEdit", "cellEditor", "verifyCell"),
  ...onDemand(() => import("./act/commit.js"), "commitLater", "holdSubmit"),
  ...onDemand(() => import("./act/drag.js"), "syntheticDrag", "verifyDrop"),
  ...onDemand(() => import("./act/drop-place.js"), "dropPoint", "isOnOtherSide", "nextDragPoint"),
  ...onDemand(() => import("./act/files.js"), "dropFiles", "fileLinkOf", "setFiles", "uploadWays"),
  ...onDemand(
    () => import("./act/select-text.js"),
    "clearSelection",
    "countWords",
    "newSelection",
    "selectWords",
    "usedSelection",
  ),
  ...onDemand(() => import("./act/editor.js"), "lostSpacing", "pasteIntoEditor", "untilSelectionHeard"),
  ...fill,
  focusForKeys: whenReady(fill.focusForKeys),
  prepareFill: whenReady(fill.prepareFill),
  ...onDemand(
    () => import("./act/pick.js"),
    "focusTakesText",
    "listState",
    "optionMeant",
    "refuseOption",
    "scrollToOption",
    "selectLastCharacter",
    "selectSearch",
  ),
  ...onDemand(
    () => import("./act/chosen.js"),
    "awaitsConfirming",
    "hasChoice",
    "keepsText",
    "takesSearchAsChoice",
    "verifyPick",
    "wasTakenBack",
  ),
  ...onDemand(
    () => import("./act/read-back.js"),
    "holdsEarlierValue",
    "noteTextBefore",
    "segmentState",
    "stepperDistance",
    "verifyFill",
    "verifyTyping",
  ),
  ...login,
  focusLoginField: whenReady(login.focusLoginField),
  ...onDemand(() => import("./act/scroll.js"), "scrollPage", "scrollPosition"),
  ...onDemand(() => import("./act/tables/read.js"), "openTable", "readTable", "stopTable", "weighTable"),
  ...onDemand(() => import("./act/whole-page.js"), "missingFromPicture", "prepareWholePage"),
  ...onDemand(() => import("./dom/frames.js"), "frameBoxes"),
  // An action goes on even if its target cannot be described.
  describeIdentity: (/** @type {{ref?: number}} */ args) => describe.describeIdentity(args).catch(() => null),
  ...onDemand(
    () => import("./identity/find.js"),
    "findIdentity",
    "isLoginPage",
    "likelyCandidates",
    "linesWith",
    "showsInvalidField",
  ),
  ...onDemand(() => import("./input/editing.js"), "syntheticInsert"),
  ...onDemand(() => import("./input/keyboard.js"), "syntheticKeys"),
  ...pointer,
  ...onDemand(
    () => import("./point/choose.js"),
    "chooseAt",
    "chooseFrame",
    "chooseNeighbour",
    "chosenBoxes",
    "describeChosen",
    "scrollAround",
  ),
  ...onDemand(
    () => import("./point/overlay.js"),
    "drawMarks",
    "keepOverlay",
    "nextPointingInput",
    "showOverlay",
  ),
  ...onDemand(() => import("./record/recorder.js"), "startRecorder"),
  ...onDemand(() => import("./see/describe.js"), "describeTarget", "frameSourceOf"),
  ...onDemand(() => import("./see/find.js"), "openFind", "showsText"),
  ...onDemand(() => import("./see/geometry.js"), "boxesOf", "labelPlaces", "measurePage", "measureWidth"),
  ...onDemand(() => import("./see/locate.js"), "locate", "othersWithRole"),
  ...onDemand(() => import("./see/markdown.js"), "isCodeEditor", "openMarkdown"),
  ...onDemand(() => import("./see/painting.js"), "scrollViewportTo", "untilPainted"),
  ...onDemand(() => import("./see/secret-boxes.js"), "secretBoxes"),
  ...onDemand(() => import("./see/print.js"), "beginPrint", "endPrint"),
  ...onDemand(() => import("./see/styles.js"), "stylesOf"),
  ...onDemand(() => import("./see/source.js"), "documentSource"),
};
