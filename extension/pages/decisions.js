/** Carries out what the person decides: it is stored first, then shown as done, and can be undone. */

import { undone } from "../shared/settings-changes.js";
import { endedPairings, loadSettings, updateSettings, withPairing } from "../shared/settings.js";
import { perform, send } from "./background.js";
import { resetRows } from "./dom.js";
import { showNotice, showProblem } from "./notice.js";
import { say } from "./words.js";

/** @import { StoredKeys } from "../shared/keys.js" */
/** @import { PairingSettings, Settings } from "../shared/settings.js" */

/** @typedef {() => Promise<unknown>} Undo */

/** @type {{done: string, undo: Undo}[]} Oldest first. They last while the page is open. */
const undoable = [];

/**
 * @param {string} done What to say once it is done, or "" for nothing.
 * @param {() => Promise<Undo | null | void>} work Resolves once it is stored: with its undoing, if it has one, or
 *   with null if there was nothing to do.
 * @returns {Promise<boolean>} False if it failed, which the person has then been told.
 */
export async function decide(done, work) {
  try {
    const undo = await work();
    if (!done || undo === null) return true;
    if (undo) undoable.push({ done, undo });
    showNotice(done, { onUndo: undo ? undoLatest : undefined });
    return true;
  } catch (error) {
    showProblem(error);
    resetRows();
    // A new view puts the other controls back to what is stored.
    send({ command: "refresh" });
    return false;
  }
}

async function undoLatest() {
  const latest = undoable.pop();
  if (!latest) return;
  if (!(await decide("", async () => void (await latest.undo())))) return;
  const earlier = undoable.at(-1);
  const words = [say("undone", latest.done), earlier && say("undoNext", earlier.done)];
  showNotice(words.filter(Boolean).join("\n"), { onUndo: earlier && undoLatest });
}

/**
 * Stores a change and waits until it is in force.
 * @param {(settings: Settings) => Settings} change
 * @returns {Promise<Undo | null>} It also brings back the keys that ended with a token, and an ended
 *   pairing's routines.
 */
async function applyChange(change) {
  /** @type {() => Promise<StoredKeys[]>} */
  const applied = () => perform({ command: "applySettings" });
  const present = await loadSettings();
  const ended = endedTokens(present, change(present));
  const keys = ended.length ? (await applied()).filter(({ pairing }) => ended.includes(pairing)) : [];
  const routines = await Promise.all(
    endedPairings(present, change(present)).map(async (pairing) => ({
      pairing,
      stored: await perform({ command: "listRoutines", pairing }),
    })),
  );
  const { before, after } = await updateSettings(change);
  if (JSON.stringify(before) === JSON.stringify(after)) return null;
  // A background that stops just now reads the settings when it starts again.
  await applied().catch(() => {});
  return async () => {
    await updateSettings((now) => undone(now, { before, after }));
    await applied();
    for (const own of routines) await perform({ command: "restoreRoutines", ...own });
    for (const stored of keys) await perform({ command: "restoreKeys", ...stored });
  };
}

/**
 * The ids of the pairings whose keys a change ends.
 * @param {Settings} before
 * @param {Settings} after
 */
function endedTokens(before, after) {
  /** @param {PairingSettings} old */
  const stays = (old) =>
    after.pairings.some(
      ({ id, token, browserId }) => id === old.id && token === old.token && browserId === old.browserId,
    );
  return before.pairings.filter((old) => old.token && !stays(old)).map(({ id }) => id);
}

/**
 * @param {string} done
 * @param {(settings: Settings) => Settings} change
 */
export function changeSettings(done, change) {
  return decide(done, () => applyChange(change));
}

/**
 * @param {string} done
 * @param {string} id
 * @param {Partial<PairingSettings>} change
 */
export function changePairing(done, id, change) {
  return changeSettings(done, (settings) => withPairing(settings, id, change));
}
