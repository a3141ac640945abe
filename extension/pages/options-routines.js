/** The options page's routines: those of the chosen pairing, whoever saved them. */

import { LIMITS } from "../shared/protocol.js";
import { readRoutine, sitesOf } from "../shared/routines/format.js";
import { perform } from "./background.js";
import { decide } from "./decisions.js";
import { byId, field, make, saveFile, setText, show } from "./dom.js";
import { showProblem } from "./notice.js";
import { showRows } from "./rows.js";
import { say } from "./words.js";

/** @import { StoredRoutine } from "../shared/routines/types.js" */
/** @import { PairingView } from "../shared/view.js" */

// An exported file is indented, and so larger than its routine.
const LARGEST_FILE = 4 * LIMITS.ROUTINE_BYTES;

let pairing = "";

export function startRoutines() {
  chrome.storage.local.onChanged.addListener((changes) => `routines:${pairing}` in changes && refresh());
  byId("import-routine").onclick = () => byId("routine-file").click();
  byId("routine-file").onchange = async () => {
    const [file] = field("routine-file").files ?? [];
    if (file) await importRoutine(file);
    // The same file can then be chosen again, once it has been corrected.
    field("routine-file").value = "";
  };
}

/**
 * @param {PairingView} chosen
 * @param {boolean} isOneOfSeveral
 */
export function showRoutines({ id, name, link }, isOneOfSeveral) {
  show("routines", link !== "unpaired");
  setText("routines-heading", isOneOfSeveral ? say("routinesOf", name) : say("routines"));
  if (pairing === id) return;
  pairing = id;
  setText("routine-file-error", "");
  showRows("routine-list", []);
  void refresh();
}

async function refresh() {
  const asked = pairing;
  /** @type {StoredRoutine[]} */
  const stored = (await perform({ command: "listRoutines", pairing }).catch(showProblem)) ?? [];
  const rows = stored.toSorted((a, b) => a.routine.name.localeCompare(b.routine.name)).map(routineRow);
  if (asked === pairing) showRows("routine-list", rows, say("noRoutines"));
}

/**
 * @param {StoredRoutine} stored
 * @returns {import("./rows.js").Row}
 */
function routineRow({ owner, savedAt, routine }) {
  const { name, params, steps } = routine;
  const [own, id] = [
    { pairing, owner, name },
    `${savedAt}-${encodeURIComponent(`${pairing} ${owner} ${name}`)}`,
  ];
  const by = owner.startsWith("key:") ? say("savedByKey", owner.slice(4)) : say(`savedBy_${owner}`);
  const list = (/** @type {string[]} */ items) => items.join(say("listSeparator"));
  const exportIt = async () => {
    // A run may have mended a step since the row was drawn.
    const now = await storedAs(own);
    const text = `${JSON.stringify(now?.routine ?? routine, null, 2)}\n`;
    saveFile(`${name.replace(/[\\/:*?"<>|]/g, "-")}.json`, text, "application/json");
  };
  const button = {
    id: `export-routine-${id}`,
    ariaLabel: say("exportRoutineNamed", name),
    onclick: exportIt,
  };
  return {
    title: name,
    details: [
      [by, say("stepCount", steps.length), params.length && say("routineParams", list(params))]
        .filter(Boolean)
        .join(" · "),
      list(sitesOf(routine)),
    ],
    controls: [make("button", { type: "button", ...button }, say("exportRoutine"))],
    remove: {
      id: `delete-routine-${id}`,
      label: say("deleteRoutine"),
      name: say("deleteRoutineNamed", name),
      run: () =>
        decide(say("routineDeleted", name), async () => {
          const deleted = await storedAs(own);
          await perform({ command: "deleteRoutine", ...own });
          return (
            deleted &&
            (() => perform({ command: "restoreRoutines", pairing: own.pairing, stored: [deleted] }))
          );
        }),
    },
  };
}

/** @param {{pairing: string, owner: string, name: string}} wanted */
async function storedAs({ pairing, owner, name }) {
  /** @type {StoredRoutine[]} */
  const stored = await perform({ command: "listRoutines", pairing });
  return stored.find((each) => each.owner === owner && each.routine.name === name);
}

/** @param {File} file Throws what is wrong with it. Only the place of a mistake within a routine is in English. */
async function routineIn(file) {
  const tooLarge = say("errorRoutineSize", LIMITS.ROUTINE_BYTES / 1024);
  if (file.size > LARGEST_FILE) throw new Error(tooLarge);
  const given = await new Response(file).json().catch(({ message }) => {
    throw new Error(say("errorRoutineJson", message));
  });
  // The whole reply of `action: show` will do too.
  const routine = given?.routine ?? given;
  if (!routine?.steps) throw new Error(say("errorRoutineNone"));
  try {
    return readRoutine(routine);
  } catch (/** @type {any} */ cause) {
    const known = { too_large: tooLarge, unsupported: say("errorRoutineNewer") }[String(cause.code)];
    throw known ? new Error(known, { cause }) : cause;
  }
}

/** @param {File} file */
async function importRoutine(file) {
  setText("routine-file-error", "");
  const into = pairing;
  const routine = await routineIn(file).catch(({ message }) =>
    setText("routine-file-error", say("errorRoutineFile", file.name, message)),
  );
  if (!routine) return;
  const own = /** @type {const} */ ({ pairing: into, owner: "person", name: routine.name });
  const replaced = await storedAs(own);
  await decide(say(replaced ? "routineReplaced" : "routineImported", routine.name), async () => {
    await perform({ command: "saveRoutine", pairing: into, routine });
    return () =>
      perform(
        replaced
          ? { command: "saveRoutine", pairing: into, routine: replaced.routine }
          : { command: "deleteRoutine", ...own },
      );
  });
}
