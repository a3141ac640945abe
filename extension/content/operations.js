/** What the background can ask of a frame. */

import { aim, viewportHolds } from "./act/aim.js";
import { beginCellEdit, cellEditor, verifyCell } from "./act/cell.js";
import { commitLater } from "./act/commit.js";
import { syntheticDrag, verifyDrop } from "./act/drag.js";
import { dropPoint, isOnOtherSide, nextDragPoint } from "./act/drop-place.js";
import { lostSpacing, pasteIntoEditor, untilSelectionHeard } from "./act/editor.js";
import { dropFiles, fileLinkOf, setFiles, uploadWays } from "./act/files.js";
import { focusForKeys, prepareFill, replaceAtOnce } from "./act/fill.js";
import { frameBelow, throughFrame } from "./act/frames.js";
import {
  focusTakesText,
  isCollapsed,
  keepsText,
  optionMeant,
  refuseOption,
  scrollToOption,
  verifyPick,
} from "./act/pick.js";
import { noteTextBefore, stepperValue, verifyFill, verifyTyping } from "./act/read-back.js";
import { scrollPage, scrollPosition } from "./act/scroll.js";
import { clearSelection, countWords, newSelection, selectWords } from "./act/select-text.js";
import { settle } from "./act/settle.js";
import { openTable, readTable, stopTable, weighTable } from "./act/tables/read.js";
import { showsTag } from "./act/tags.js";
import { checkIn } from "./act/waiting-for.js";
import { dropTicksOfIdleAction, standBy, standDown } from "./act/watch.js";
import { frameIdOf, knock, learnFrames, learnKnock, listFrames, placeInParent } from "./dom/frame-ids.js";
import { frameBoxes } from "./dom/frames.js";
import { stopWatching } from "./dom/mutations.js";
import { nextFrame } from "./dom/timing.js";
import { isShown } from "./dom/visibility.js";
import { syntheticInsert } from "./input/editing.js";
import { armInput, endGesture, gesture, gestureNotes } from "./input/gesture.js";
import { syntheticKeys } from "./input/keyboard.js";
import { syntheticClick, syntheticHover } from "./input/pointer.js";
import { stopWatchingSecrets } from "./input/secrets.js";
import { openChanges } from "./see/changes.js";
import { describeTarget, frameSourceOf } from "./see/describe.js";
import { openFind, showsText } from "./see/find.js";
import { boxesOf, labelPlaces, measurePage } from "./see/geometry.js";
import { locate, othersWithRole } from "./see/locate.js";
import { openMarkdown } from "./see/markdown.js";
import { scrollViewportTo, untilPainted } from "./see/painting.js";
import { elementOf } from "./see/refs.js";
import { secretBoxes } from "./see/secret-boxes.js";
import { openSnapshot, pageFacts } from "./see/snapshot.js";
import { documentSource } from "./see/source.js";
import { readStream } from "./see/streams.js";

/** Each takes one object of arguments, and gives what can be sent as JSON. */
export const OPERATIONS = {
  aim,
  beginCellEdit,
  armInput,
  boxesOf,
  cellEditor,
  checkIn,
  clearSelection,
  commitLater,
  countWords,
  describeTarget,
  documentSource,
  dropFiles,
  dropPoint,
  endAction: () => {
    endGesture();
    standDown();
  },
  fileLinkOf,
  focusForKeys,
  focusTakesText,
  frameBelow,
  frameBoxes,
  frameSourceOf,
  isCollapsed,
  isOnOtherSide,
  keepsText,
  labelPlaces,
  learnFrames,
  learnKnock,
  listFrames,
  knock,
  placeInParent,
  locate,
  lostSpacing,
  measurePage,
  newSelection,
  nextDragPoint,
  nextFrame,
  noteTextBefore,
  openFind,
  openMarkdown,
  openSnapshot,
  openTable,
  optionMeant,
  othersWithRole,
  pageFacts,
  pasteIntoEditor,
  prepareFill,
  readStream,
  readTable,
  refuseOption,
  replaceAtOnce,
  scrollPage,
  scrollPosition,
  scrollToOption,
  scrollViewportTo,
  secretBoxes,
  selectWords,
  setFiles,
  settle,
  showsTag,
  showsText,
  standBy,
  stepperValue,
  stopTable,
  stopWatching: () => {
    stopWatching();
    stopWatchingSecrets();
    endGesture();
    standDown();
  },
  syntheticClick,
  syntheticDrag,
  syntheticHover,
  syntheticInsert,
  syntheticKeys,
  throughFrame,
  untilPainted,
  untilSelectionHeard,
  uploadWays,
  verifyCell,
  verifyDrop,
  verifyFill,
  verifyPick,
  verifyTyping,
  viewportHolds,
  weighTable,
  openChanges() {
    dropTicksOfIdleAction();
    return openChanges(gestureNotes);
  },
  frameIdOfRef: (/** @type {{ref: number}} */ { ref }) => frameIdOf(elementOf(ref)),
  isRefShown: (/** @type {{ref: number}} */ { ref }) => isShown(elementOf(ref)),
  linkOf: (/** @type {{ref: number}} */ { ref }) => elementOf(ref).closest("a")?.href ?? "",
  // Every message has the frame look for secrets.
  learnSecrets: () => null,
  inputArrived: () => ({
    pointer: gesture?.verdict !== "none",
    keys: gesture?.keys ?? 0,
    text: gesture?.edited,
  }),
  pointerVerdict: () => gesture?.verdict ?? null,
};
