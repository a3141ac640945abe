/** Every tool that the browser carries out, with the tier that it needs whatever a gateway says. */

import { Failure } from "../../shared/failure.js";
import { TOOL_TIERS } from "../../shared/protocol.js";
import { download } from "./download.js";
import { drag, vetDrag } from "./drag.js";
import { evaluate } from "./evaluate.js";
import { fillSecret, vetFill } from "./fill-secret.js";
import { fill } from "./fill.js";
import { press, type, vetKey } from "./keyboard.js";
import { readConsole, readNetwork, vetNetwork } from "./logs.js";
import { navigate, openTab } from "./navigate.js";
import { answerDialog, askUser } from "./person.js";
import { click, hover, vetClick } from "./pointer.js";
import { collectPicks } from "./pointing.js";
import { find, read, snapshot } from "./read.js";
import { manageRoutines, vetRoutine } from "./routine.js";
import { screenshot } from "./screenshot.js";
import { scroll } from "./scroll.js";
import { selectText } from "./select-text.js";
import { table } from "./table.js";
import { closeTab, listTabs, selectTab } from "./tabs.js";
import { upload } from "./upload.js";
import { viewport } from "./viewport.js";
import { wait } from "./wait.js";

/** @import { WireFile } from "../../shared/probe-events.js" */
/** @import { Tier, ToolName } from "../../shared/protocol.js" */
/** @import { Tools } from "../../shared/tools.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Action, Caller } from "../action/action.js" */

/**
 * @template [Args=any]
 * @template [Result=object]
 * @typedef {object} Tool
 * @property {Tier} tier
 * @property {(args: Args, grant: Grant) => void} [vet] Refuses arguments that need a higher tier.
 * @property {"page" | "dialog" | "tab"} [needs] "dialog": works while one is open. "tab": never touches the page.
 * @property {"new tab" | "this tab"} [navigates] Its tab becomes the current one.
 * @property {boolean} [closes]
 * @property {(args: Args) => boolean} [onlyReads] Despite its tier, so the page is not told that it is visible.
 * @property {(action: Action, args: Args) => Promise<Result>} [run]
 * @property {(caller: Caller, args: Args) => Promise<Result | null>} [runAlone] With
 *   no tab. Null hands the call on to `run`.
 */

/**
 * @template {ToolName} Name
 * @typedef {Tools[Name]["args"] & (Name extends keyof Narrowed ? Narrowed[Name] : {})} ArgsOf
 */
/**
 * The gateway reads an upload's files.
 * @typedef {{browser_upload: {files: WireFile[]}}} Narrowed
 */

/** @type {{[Name in Exclude<ToolName, "browser_batch">]: Omit<Tool<ArgsOf<Name>, Tools[Name]["result"]>, "tier">}} */
const TOOLS = {
  // The gateway answers this one; it comes here only as a batch's step.
  browser_status: { runAlone: async () => ({}) },
  browser_tab_list: { runAlone: listTabs },
  browser_snapshot: { run: snapshot },
  browser_screenshot: { run: screenshot },
  browser_scroll: { run: scroll },
  browser_find: { run: find },
  browser_read: { run: read },
  browser_table: { run: table },
  browser_wait: { run: wait },
  browser_console: { run: readConsole },
  browser_network: { vet: vetNetwork, run: readNetwork },
  browser_ask_user: { runAlone: askUser, run: collectPicks },
  browser_tab_open: { navigates: "new tab", run: openTab },
  browser_tab_close: { needs: "tab", closes: true, run: closeTab },
  browser_tab_select: { needs: "tab", run: selectTab },
  browser_navigate: { navigates: "this tab", run: navigate },
  browser_click: { vet: vetClick, run: click },
  browser_fill: {
    vet: vetFill,
    run: (action, { value = "", secret, ...args }) =>
      secret === undefined ? fill(action, { ...args, value }) : fillSecret(action, { ...args, secret }),
  },
  browser_type: { run: type },
  browser_press: { vet: vetKey, run: press },
  browser_hover: { run: hover },
  browser_drag: { vet: vetDrag, run: drag },
  browser_select_text: { run: selectText },
  browser_viewport: { run: viewport },
  browser_dialog: { needs: "dialog", run: answerDialog },
  browser_upload: { run: upload },
  browser_download: {
    runAlone: download.byUrl,
    run: download.inTab,
    onlyReads: ({ ref }) => ref === undefined,
  },
  browser_evaluate: { run: evaluate },
  browser_routine: { vet: vetRoutine, runAlone: manageRoutines },
  // gateway/run.js runs it, and each of its steps comes here.
  browser_run: {},
};

/**
 * @param {string} name
 * @returns {Tool}
 */
export function toolNamed(name) {
  if (!Object.hasOwn(TOOLS, name))
    throw new Failure(
      "method_not_found",
      "This extension does not know that tool.",
      "Update the bbridge extension.",
    );
  const known = /** @type {keyof typeof TOOLS} */ (name);
  return { ...TOOLS[known], tier: TOOL_TIERS[known] };
}
