import { fetchFile } from "../downloads.js";
import { badParams, Failure } from "../errors.js";
import { mayUse } from "../ownership.js";
import { act } from "../page/action.js";
import { ask } from "../page/ask.js";
import { clickOn } from "../page/input.js";
import { settle, waitFor } from "../page/settle.js";
import { withTarget } from "../page/target.js";
import { hostOf, requireTier } from "../policy.js";
import { chooseTab } from "../tabs.js";
import { since, watches } from "../watch.js";

/**
 * @typedef {import("../dispatch.js").Call} Call
 * @typedef {import("../downloads.js").Download} Download
 */

const DOWNLOAD_STARTS_WITHIN_MS = 3000;

/**
 * @param {Call} call
 * @param {{ref: string, files: object[], observe?: boolean}} args
 */
export function upload(call, args) {
  const { files } = args;
  /** @param {import("../watch.js").Mark} mark */
  const give = (mark) =>
    withTarget(call, args.ref, async (target) => {
      const { frameId, ref } = target;
      call.armed.add(frameId);
      call.synthetic = true;
      for (const way of await ask(call, frameId, "uploadWays", { ref })) {
        if (way === "chooser") await clickOn(call, target).then(() => settle(call, mark));
        call.acted = true;
        if (
          await ask(call, frameId, way === "drop" ? "dropFiles" : "setFiles", {
            ref,
            files,
            chooser: way === "chooser",
          })
        )
          return;
      }
      throw new Failure(
        "page_action_failed",
        "The element took no dropped files, and clicking it asked for none.",
        "Give the ref of the file input, its button or the drop zone.",
      );
    });
  return act(call, args, { give });
}

/** @param {string} mimeType */
function vetType(mimeType) {
  // A page's source holds what a snapshot masks or leaves out.
  if (/html/.test(mimeType)) requireTier("full", "Downloading an HTML page");
}

/**
 * @param {Download} caught
 * @param {AbortSignal} signal
 */
async function contentOf({ url, name, mimeType, method, data }, signal) {
  const bytes = (await data) ?? null;
  if (bytes !== null) {
    vetType(mimeType);
    return { name, mimeType, data: bytes };
  }
  if (method !== "GET" || !/^https?:/.test(url)) {
    throw new Failure(
      "unsupported",
      "The browser did not let the extension have this download's bytes, and asking again could repeat the action.",
      "Ask the person for the file, with browser_ask_user.",
    );
  }
  const file = await fetchFile(url, signal, vetType);
  return data ? { ...file, name } : file;
}

export const download = {
  /**
   * @param {import("../dispatch.js").Caller} caller
   * @param {{url?: string, ref?: string, tabId?: number}} args
   */
  async byUrl(caller, args) {
    const { url, ref } = args;
    if ((url === undefined) === (ref === undefined))
      throw badParams("Give either ref or url.", "ref is the link or button that starts the download.");
    if (url === undefined) return null;
    const tabId = (await chooseTab(caller.agent, args, { orActive: false })) ?? undefined;
    caller.site = hostOf(url);
    const own = [...watches.values()].filter((watch) => mayUse(caller.agent, watch.tabId));
    const notes = own
      .map((watch) => watch.downloads)
      .find((each) => each.some(({ value }) => value.url === url));
    // Bytes that were caught are given once; after that the URL is asked afresh.
    const [caught] =
      notes?.splice(
        notes.findLastIndex(({ value }) => value.url === url),
        1,
      ) ?? [];
    return {
      tabId,
      ...(await (caught ? contentOf(caught.value, caller.signal) : fetchFile(url, caller.signal, vetType))),
    };
  },

  /**
   * @param {Call} call
   * @param {{ref: string}} args
   */
  async byRef(call, args) {
    const { watch } = call;
    const mark = watch.mark();
    let link = "";
    const give = async () => {
      await withTarget(call, args.ref, async (target) => {
        link = await ask(call, target.frameId, "fileLinkOf", { ref: target.ref });
        if (!link) await clickOn(call, target);
      });
      if (link) return;
      await settle(call, mark);
      await waitFor(call, () => since(watch.downloads, mark).length, Date.now() + DOWNLOAD_STARTS_WITHIN_MS);
    };
    const result = await act(call, { observe: false }, { give, settled: true });
    if (link) return fetchFile(link, call.signal, vetType);
    const caught = since(watch.downloads, mark).at(-1);
    if (caught) return contentOf(caught, call.signal);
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
