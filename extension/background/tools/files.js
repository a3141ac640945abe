import { Failure } from "../../shared/failure.js";
import { DOWNLOAD_STARTS_WITHIN_MS } from "../../shared/timings.js";
import { fetchFile } from "../access/fetch-file.js";
import { requireTier } from "../access/grant.js";
import { mayUse } from "../access/ownership.js";
import { hostOf } from "../access/sites.js";
import { chooseTab } from "../access/tabs.js";
import { badParams } from "../base/errors.js";
import { now } from "../base/waiting.js";
import { act } from "../page/act.js";
import { callFrame } from "../page/call-frame.js";
import { clickOn } from "../page/input.js";
import { settle, waitFor } from "../page/settle.js";
import { withTarget } from "../page/target.js";
import { tabStates } from "../tab/registry.js";

/** @import { WireFile } from "../../shared/probe-events.js" */
/** @import { Grant } from "../access/grant.js" */
/** @import { Action, Caller } from "../action/action.js" */
/** @import { Download } from "../tab/attachments.js" */
/** @import { Mark } from "../tab/timeline.js" */

/**
 * @param {Action} action
 * @param {{ref: string, files: WireFile[], observe?: boolean}} args
 */
export function upload(action, args) {
  const { files } = args;
  /** @param {Mark} mark */
  const give = (mark) =>
    withTarget(action, args.ref, async (target) => {
      const { frameId, ref } = target;
      action.synthetic = true;
      for (const way of await callFrame(action, frameId, "uploadWays", { ref })) {
        if (way === "chooser") await clickOn(action, target).then(() => settle(action, mark));
        const operation = way === "drop" ? "dropFiles" : "setFiles";
        const deliver = () =>
          callFrame(action, frameId, operation, { ref, files, chooser: way === "chooser" });
        if (await action.give(frameId, deliver)) return;
      }
      throw new Failure(
        "page_action_failed",
        "The element took no dropped files, and clicking it asked for none.",
        "Give the ref of the file input, its button or the drop zone.",
      );
    });
  return act(action, args, { give });
}

/**
 * @param {Grant} grant
 * @param {string} mimeType
 */
function vetType(grant, mimeType) {
  // A page's source holds what a snapshot masks or leaves out.
  if (/html/.test(mimeType)) requireTier(grant, "full", "Downloading an HTML page");
}

/**
 * @param {Caller | Action} caller
 * @param {string} url
 * @param {string} [suggestedName]
 */
function fetchVetted(caller, url, suggestedName) {
  return fetchFile(caller, url, (mimeType) => vetType(caller.grant, mimeType), suggestedName);
}

/**
 * Bytes that were caught are given once; after that the URL is asked afresh.
 * @param {Grant} grant
 * @param {string} url
 */
function takeCaught(grant, url) {
  for (const [tabId, { downloads }] of tabStates) {
    const caught = mayUse(grant, tabId) ? downloads.take((each) => each.url === url) : undefined;
    if (caught) return caught;
  }
  return null;
}

/**
 * @param {Caller | Action} caller
 * @param {Download} caught
 */
async function contentOf(caller, { url, name, mimeType, method, data }) {
  const bytes = (await data) ?? null;
  if (bytes !== null) {
    vetType(caller.grant, mimeType);
    return { name, mimeType, data: bytes };
  }
  if (method !== "GET" || !/^https?:/.test(url)) {
    throw new Failure(
      "unsupported",
      "The browser did not let the extension have this download's bytes, and asking again could repeat the action.",
      "Ask the person for the file, with browser_ask_user.",
    );
  }
  return fetchVetted(caller, url, data && name);
}

export const download = {
  /**
   * @param {Caller} caller
   * @param {{url?: string, ref?: string, tabId?: number}} args
   */
  async byUrl(caller, args) {
    const { url, ref } = args;
    if ((url === undefined) === (ref === undefined))
      throw badParams("Give either ref or url.", "ref is the link or button that starts the download.");
    if (url === undefined) return null;
    const tabId = (await chooseTab(caller.grant, args, { orActive: false })) ?? undefined;
    caller.site = hostOf(url);
    const caught = takeCaught(caller.grant, url);
    return {
      tabId,
      ...(await (caught ? contentOf(caller, caught) : fetchVetted(caller, url))),
    };
  },

  /**
   * @param {Action} action
   * @param {{ref: string}} args
   */
  async byRef(action, args) {
    const { state } = action;
    const mark = state.mark();
    let link = "";
    const give = async () => {
      await withTarget(action, args.ref, async (target) => {
        link = await callFrame(action, target.frameId, "fileLinkOf", { ref: target.ref });
        if (!link) await clickOn(action, target);
      });
      if (link) return;
      await settle(action, mark);
      await waitFor(action, () => state.downloads.since(mark).length, now() + DOWNLOAD_STARTS_WITHIN_MS);
    };
    const result = await act(action, { observe: false }, { give, settled: true });
    if (link) return fetchVetted(action, link);
    const caught = state.downloads.since(mark).at(-1);
    if (caught) return contentOf(action, caught);
    if (result.navBlocked)
      throw new Failure(
        "url_not_allowed",
        "The download led to a URL that is not allowed.",
        "browser_status shows what is allowed.",
      );
    const hint = result.dialog
      ? "It raised a dialog: answer it with browser_dialog."
      : "Take a browser_snapshot to see what it did instead.";
    throw new Failure("page_action_failed", "The element was clicked, but no download began.", hint);
  },
};
