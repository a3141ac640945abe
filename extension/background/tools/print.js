/** The page as a PDF. */

import { Failure } from "../../shared/failure.js";
import { pageText } from "../../shared/page-text.js";
import { LIMITS } from "../../shared/protocol.js";
import { ignore } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { pageString } from "../base/text.js";
import { callFrame, whileResponsive } from "../page/call-frame.js";
import { cleanFrames } from "../page/frame-pictures.js";
import { framesOf } from "../page/frames.js";
import { tooLarge } from "../tab/attachments.js";

/** @import { Action } from "../action/action.js" */

/** @param {string} cause */
function notPrinted(cause) {
  return new Failure(
    "page_action_failed",
    `No PDF was made: ${cause}.`,
    "Use browser_screenshot with fullPage.",
  );
}

/** @param {Action} action */
export async function printPage(action) {
  if (!platform.print)
    throw new Failure(
      "unsupported",
      "Firefox lets an extension save a PDF only through a dialog for the person.",
      "Use browser_screenshot with fullPage, or a Chromium browser.",
    );
  const clean = await cleanFrames(action);
  const frames = (await framesOf(action)).filter(({ readable, frameId }) => readable || frameId === 0);
  const documents = frames.map(({ frameId }) => action.state.documents.in(frameId));
  try {
    const prepared = await Promise.all(
      frames.map(({ frameId }) =>
        callFrame(action, frameId, "beginPrint", { cleanFrames: frameId ? null : clean }),
      ),
    );
    // An untitled tab keeps the address that it loaded, even if the page has since taken a token out of it.
    const isTitleMasked = pageText(action.tab.title ?? "", "\0").includes("\0");
    if (isTitleMasked || prepared.some(({ hasSecretTitle }) => hasSecretTitle))
      throw notPrinted("a PDF keeps the page's title, or else its address, and that holds a secret");
    const data = await whileResponsive(action, platform.print(action.tabId), 0);
    const isSame = String(await cleanFrames(action)) === String(clean);
    if (!data || !isSame || documents.some(({ signal }) => signal.aborted))
      throw notPrinted("the page or one of its frames was replaced meanwhile");
    if (data.length * 0.75 > LIMITS.FILE_BYTES) throw tooLarge();
    if (prepared.some(({ hidesAny }) => hidesAny))
      action.notes.add(
        "Text and fields that hold a secret, and frames that are not allowed, are left blank.",
      );
    const title = pageString(action.tab.title ?? "", 80)
      .replace(/[/\\]/g, " ")
      .trim();
    return { name: `${title || "page"}.pdf`, mimeType: "application/pdf", data };
  } finally {
    await Promise.all(frames.map(({ frameId }) => callFrame(action, frameId, "endPrint").catch(ignore)));
  }
}
