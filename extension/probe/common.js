/** The part of the probe that both browsers have. */

import { followBrowserWindows } from "./browser-windows.js";
import { serveDataEvents } from "./data-events.js";
import { followDialogs } from "./dialogs.js";
import { serveEditorModels } from "./editor-models.js";
import { serveElementSources } from "./element-sources.js";
import { standInForFilePickers } from "./file-pickers.js";
import { followLocalWork } from "./local-work.js";
import { followPrompts } from "./prompts.js";
import { followShadowRoots } from "./shadow-roots.js";
import { skipSmoothScrolling } from "./smooth-scrolling.js";
import { followWork } from "./work.js";

export function installCommon() {
  followWork();
  followLocalWork();
  followShadowRoots();
  skipSmoothScrolling();
  followBrowserWindows();
  serveDataEvents();
  serveEditorModels();
  serveElementSources();
  followDialogs();
  followPrompts();
  standInForFilePickers();
}
