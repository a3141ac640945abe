/** Downloads that agents set off. They are caught on the way, so they never mix with the person's own. */

import { joinBytes, pageString, toBase64 } from "./bytes.js";
import { Failure } from "./errors.js";
import { allowedUrl } from "./policy.js";
import { headerOf } from "./requests.js";
import { watches } from "./watch.js";
import { within } from "./waiting.js";

export const LARGEST_DOWNLOAD = 25 * 1024 * 1024;
const MOST_KEPT = 3;
const SHOWN_IN_TAB =
  /^(text\/(?!csv|tab-separated|calendar|vcard)|image\/|video\/|audio\/|multipart\/|application\/(pdf|(\S+\+)?(json|xml)|(x-)?javascript)\b|$)/;

/**
 * @typedef {object} Download
 * @property {string} url
 * @property {string} name
 * @property {string} mimeType
 * @property {string} method
 * @property {Promise<string | null>} [data] Base64, if the bytes were caught.
 */

export function tooLarge() {
  return new Failure(
    "too_large",
    "The file is larger than 25 MB.",
    "Ask the person to download it, or export less at a time.",
  );
}

/**
 * The last part of a site's name for a file: it is never a path.
 * @param {string} disposition
 * @param {string} url
 */
export function fileName(disposition, url) {
  const [, encoded] = /filename\*\s*=\s*[\w-]*'[^']*'([^;]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(disposition) ?? [];
  const fromUrl = /^https?:/.test(url) ? new URL(url).pathname : "";
  let name = encoded ?? quoted?.replace(/\\(["\\])/g, "$1") ?? bare ?? fromUrl;
  try {
    name = decodeURIComponent(name);
  } catch {
    // A lone percent sign stays as it is.
  }
  return baseName(name);
}

/** @param {string} name */
export function baseName(name) {
  return (
    pageString(
      name
        .replace(/^.*[/\\]/s, "")
        .replace(/\p{Cc}/gu, "")
        .trim()
        .replace(/^\.+$/, ""),
      200,
    ) || "download"
  );
}

/**
 * The download that a response to a navigation would start, if any.
 * @param {{url: string, method: string, statusCode: number, responseHeaders?: {name: string, value?: string}[]}} response
 * @returns {Download | null}
 */
export function attachmentOf(response) {
  const disposition = headerOf(response, "content-disposition");
  const mimeType = headerOf(response, "content-type").split(";")[0].trim().toLowerCase();
  const hasBody = response.statusCode >= 200 && response.statusCode < 300 && response.statusCode !== 204;
  if (!hasBody || (!/^\s*attachment/i.test(disposition) && SHOWN_IN_TAB.test(mimeType))) return null;
  return { url: response.url, method: response.method, name: fileName(disposition, response.url), mimeType };
}

/**
 * The tabs in which an agent's action may have set off this tab's download. With none, it is the person's.
 * @param {import("./watch.js").Watch} watch
 */
export function awaitingDownload(watch) {
  const opener = watch.navigation.commits === 0 ? watches.get(watch.openerId ?? -1) : undefined;
  return (opener ? [watch, opener] : [watch]).filter((each) => each.recentActor() !== null);
}

/**
 * @param {import("./watch.js").Watch} watch
 * @param {Download} download
 */
export function noteDownload(watch, download) {
  for (const each of awaitingDownload(watch)) {
    const last = each.downloads.at(-1);
    // The same response is seen by more than one listener; the one that has its bytes counts.
    if (last?.value.url === download.url && last.serial > each.actionSerial)
      Object.assign(last.value, download);
    else each.note(each.downloads, download, MOST_KEPT);
  }
}

/**
 * @param {import("./watch.js").Watch} watch
 * @param {Parameters<typeof attachmentOf>[0]} response
 */
export function noticeAttachment(watch, response) {
  const download = attachmentOf(response);
  if (download) noteDownload(watch, download);
}

/**
 * One request with the person's cookies. A redirect is not followed; its target is read off the wire.
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function fetchOnce(url, signal) {
  /** @type {(location: string) => void} */
  let found = () => {};
  /** @type {Promise<string>} */
  const location = new Promise((resolve) => (found = resolve));
  /** @param {chrome.webRequest.OnHeadersReceivedDetails} details */
  const listener = (details) => {
    if (details.url.split("#")[0] === url.split("#")[0]) found(headerOf(details, "location"));
    return undefined;
  };
  const filter = { urls: ["http://*/*", "https://*/*"], tabId: -1 };
  chrome.webRequest.onHeadersReceived.addListener(listener, filter, ["responseHeaders"]);
  try {
    // Adding a listener takes effect only after a turn through the browser.
    await chrome.runtime.getPlatformInfo();
    const response = await fetch(url, {
      credentials: "include",
      redirect: "manual",
      cache: "no-store",
      signal,
    });
    return {
      response,
      location: response.type === "opaqueredirect" ? await within(location, 2000, "") : null,
    };
  } catch {
    signal.throwIfAborted();
    throw new Failure("navigation_failed", "The file's server could not be reached.", "Check the URL.");
  } finally {
    chrome.webRequest.onHeadersReceived.removeListener(listener);
  }
}

/**
 * @param {string} start
 * @param {AbortSignal} signal
 * @param {(mimeType: string) => void} vet Throws to refuse the file.
 */
export async function fetchFile(start, signal, vet) {
  for (let url = allowedUrl(start), hops = 0; hops <= 20; hops++) {
    const { response, location } = await fetchOnce(url, signal);
    if (location) {
      url = allowedUrl(new URL(location, url).href);
      continue;
    }
    if (!response.ok) {
      throw new Failure(
        "navigation_failed",
        `The server answered ${response.status || "with a redirect to nowhere"}.`,
        "Check the URL, and that the person is logged in.",
      );
    }
    const mimeType = (response.headers.get("content-type") ?? "").split(";")[0].trim().toLowerCase();
    const data = await readBody(response, () => vet(mimeType));
    return { name: fileName(response.headers.get("content-disposition") ?? "", url), mimeType, data };
  }
  throw new Failure("navigation_failed", "The server redirects without end.", "Check the URL.");
}

/**
 * @param {Response} response
 * @param {() => void} vet
 */
async function readBody(response, vet) {
  const reader = response.body?.getReader();
  const chunks = [];
  try {
    vet();
    if (Number(response.headers.get("content-length")) > LARGEST_DOWNLOAD) throw tooLarge();
    for (let size = 0, read; reader && !(read = await reader.read()).done;) {
      if ((size += read.value.length) > LARGEST_DOWNLOAD) throw tooLarge();
      chunks.push(read.value);
    }
  } catch (error) {
    reader?.cancel().catch(() => {});
    if (error instanceof Failure) throw error;
    throw new Failure("navigation_failed", "The download broke off.", "Try again.");
  }
  return toBase64(joinBytes(chunks));
}
