/** Every tool that the browser carries out, with the tier that it needs whatever a gateway says. */

import { download, upload } from "./files.js";
import { evaluate } from "./evaluate.js";
import { fill } from "./fill.js";
import { press, type, vetKey } from "./keyboard.js";
import { readConsole, readNetwork, vetNetwork } from "./logs.js";
import { navigate, openTab } from "./navigate.js";
import { answerDialog, askUser } from "./person.js";
import { click, drag, hover, scroll, vetClick } from "./pointer.js";
import { find, read, snapshot } from "./read.js";
import { screenshot } from "./screenshot.js";
import { closeTab, listTabs, selectTab } from "./tabs.js";
import { wait } from "./wait.js";

/**
 * @typedef {object} Tool
 * @property {import("../policy.js").Tier} tier
 * @property {(args: any) => void} [vet] Refuses arguments that need a higher tier.
 * @property {"page" | "dialog" | "tab"} [needs] "dialog": works while one is open. "tab": never touches the page.
 * @property {"new tab" | "this tab"} [goes] It navigates, and makes its tab the current one.
 * @property {(call: import("../dispatch.js").Call, args: any) => Promise<object>} [run]
 * @property {(caller: import("../dispatch.js").Caller, args: any) => Promise<object | null>} [runAlone] With
 *   no tab. Null hands the call on to `run`.
 */

const READ = "read-only";
const NAVIGATE = "navigate-allowlist";

/** @type {Map<string, Tool>} */
export const TOOLS = new Map(
  Object.entries(
    /** @type {Record<string, Tool>} */ ({
      // The gateway answers this one; it comes here only as a batch's step.
      browser_status: { tier: READ, runAlone: async () => ({}) },
      browser_tab_list: { tier: READ, runAlone: listTabs },
      browser_snapshot: { tier: READ, run: snapshot },
      browser_screenshot: { tier: READ, run: screenshot },
      browser_scroll: { tier: READ, run: scroll },
      browser_find: { tier: READ, run: find },
      browser_read: { tier: READ, run: read },
      browser_wait: { tier: READ, run: wait },
      browser_console: { tier: READ, run: readConsole },
      browser_network: { tier: READ, vet: vetNetwork, run: readNetwork },
      browser_ask_user: { tier: READ, runAlone: askUser },
      browser_tab_open: { tier: NAVIGATE, goes: "new tab", run: openTab },
      browser_tab_close: { tier: NAVIGATE, needs: "tab", run: closeTab },
      browser_tab_select: { tier: NAVIGATE, needs: "tab", run: selectTab },
      browser_navigate: { tier: NAVIGATE, goes: "this tab", run: navigate },
      browser_click: { tier: NAVIGATE, vet: vetClick, run: click },
      browser_fill: { tier: NAVIGATE, run: fill },
      browser_type: { tier: NAVIGATE, run: type },
      browser_press: { tier: NAVIGATE, vet: vetKey, run: press },
      browser_hover: { tier: NAVIGATE, run: hover },
      browser_drag: { tier: NAVIGATE, run: drag },
      browser_dialog: { tier: NAVIGATE, needs: "dialog", run: answerDialog },
      browser_upload: { tier: NAVIGATE, run: upload },
      browser_download: { tier: NAVIGATE, runAlone: download.byUrl, run: download.byRef },
      browser_evaluate: { tier: "full", run: evaluate },
    }),
  ),
);
