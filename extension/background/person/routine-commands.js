/** What the extension's pages can do with routines and the recording. */

import { endedPairings, onSettingsChanged } from "../../shared/settings.js";
import { startRecording } from "../routines/recording-tabs.js";
import {
  discardRecording,
  recordedSteps,
  recordedTabs,
  restoreRecording,
  showReview,
  stopRecording,
} from "../routines/recording.js";
import {
  deleteRoutine,
  deleteRoutinesOf,
  restoreRoutines,
  saveRoutine,
  storedRoutines,
} from "../routines/store.js";

/** @import { RoutineCommand } from "../../shared/routines/recording.js" */

/** @type {{[Name in RoutineCommand["command"]]: (order: RoutineCommand & {command: Name}) => unknown}} */
const COMMANDS = {
  startRecording: ({ tabId }) => startRecording(tabId),
  reviewRecording: () => (recordedTabs().length ? stopRecording() : showReview()),
  recordedSteps,
  discardRecording,
  restoreRecording: ({ recording }) => restoreRecording(recording),
  listRoutines: ({ pairing }) => storedRoutines(pairing),
  saveRoutine: ({ pairing, routine }) => saveRoutine(pairing, "person", routine, { overwrite: true }),
  deleteRoutine: ({ pairing, owner, name }) => deleteRoutine(pairing, owner, name),
  restoreRoutines: ({ pairing, stored }) => restoreRoutines(pairing, stored),
};

/**
 * @param {{command: string}} order
 * @returns {order is RoutineCommand}
 */
export function isRoutineCommand(order) {
  return Object.hasOwn(COMMANDS, order.command);
}

/** @param {RoutineCommand} order */
export function runRoutineCommand(order) {
  return /** @type {(order: RoutineCommand) => unknown} */ (COMMANDS[order.command])(order);
}

/** The next gateway in a pairing's place must not get what was saved for the last. */
export function deleteRoutinesOnUnpair() {
  onSettingsChanged((after, before) => {
    for (const id of endedPairings(before, after)) deleteRoutinesOf(id).catch(console.error);
  });
}
