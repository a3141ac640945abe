/** Puts the content scripts and the probe into a frame that agents may read. */

import { Failure } from "../../shared/failure.js";
import { ignore, PageGone } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { documentIn, requireReadable } from "./documents.js";

/** @import { Action } from "../action/action.js" */
/** @import { TabState } from "../tab/state.js" */
/** @import { LoadFailure } from "./load-failure.js" */

// The build joins content/ into this one file.
export const CONTENT_FILES = ["/content.js"];

export class NotInjectable extends Failure {
  /**
   * @param {string} refusal The browser's words.
   * @param {LoadFailure | null} [failure]
   */
  constructor(refusal, failure) {
    super(
      "page_not_injectable",
      failure
        ? `This tab shows the browser's error page (${failure.cause}).`
        : "The browser lets no extension into this page:",
      failure?.hint ??
        "It may be blank or a page that the browser protects. Navigate, or try browser_screenshot.",
      { pageText: failure ? undefined : refusal.slice(0, 200) },
    );
  }
}

/**
 * @param {Action} action
 * @param {number} frameId
 */
export async function inject(action, frameId) {
  const { tabId } = action;
  const frame =
    (await chrome.webNavigation.getFrame({ tabId, frameId }).catch(ignore)) ??
    (await documentIn(action, frameId));
  if (!frame && frameId !== 0) throw new PageGone();
  await requireReadable(action, frameId, { href: frame?.url ?? "" });
  await injectCore(tabId, frameId);
}

/**
 * Injects while a tab's new page is still loading, when there is time to spare.
 * @param {TabState} state
 */
export function injectEarly({ tabId, documents }) {
  documents.top.earlyInjection = injectCore(tabId, 0).catch(ignore);
}

/**
 * @param {number} tabId
 * @param {number} frameId
 */
function injectCore(tabId, frameId) {
  const files = [...platform.contentFiles, ...CONTENT_FILES];
  return chrome.scripting.executeScript({
    target: { tabId, frameIds: [frameId] },
    injectImmediately: true,
    files,
  });
}

/**
 * For a frame whose core script has found no probe. Mostly one has been there since before the page's first script.
 * @param {chrome.runtime.MessageSender} sender
 */
export async function injectProbe({ tab, frameId = 0 }) {
  const where = { target: { tabId: tab?.id ?? -1, frameIds: [frameId] }, injectImmediately: true };
  const { scripting } = chrome;
  // Firefox's early hooks may have started it meanwhile.
  const [found] = await scripting.executeScript({
    ...where,
    func: () => Reflect.get(globalThis, "hasProbe"),
  });
  if (!found?.result) await scripting.executeScript({ ...where, files: [platform.probeFile], world: "MAIN" });
}
