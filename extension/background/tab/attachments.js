/** Which responses are files, and what they are called. */

import { Failure } from "../../shared/failure.js";
import { headerOf } from "../base/http.js";
import { pageString } from "../base/text.js";

// Browsers save every other type.
const SHOWN_IN_TAB = [
  /^multipart\/|^text\/(?!csv|tab-separated|calendar|vcard)/,
  /^application\/(pdf|(\S+\+)?(json|xml)|(x-)?javascript)\b/,
  /^image\/(x-)?(a?png|p?jpe?g|gif|webp|avif|jxl|svg\+xml|(ms-)?bmp|(vnd\.microsoft\.)?icon)$/,
  /^(audio|video)\/(x-)?(mp[34]|mpeg|m4[av]|aac|webm|ogg|flac|wave?|matroska|quicktime)$/,
];

// https://mimesniff.spec.whatwg.org/#identifying-a-resource-with-an-unknown-mime-type
const SHOWN_SIGNATURES = /^(%PDF-|\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....WEBP|\xfe\xff|\xff\xfe)/s;
const SNIFFED_BYTES = 1024;
// How a PDF and a ZIP archive begin, and what each has near its end. Office documents are ZIP archives.
const ENCLOSED_FORMATS = [
  ["%PDF-", "%%EOF"],
  ["PK\x03\x04", "PK\x05\x06"],
];
// In Base64. An archive's comment of up to 64 KB follows its closing record.
const ENDING_LENGTH = 88_000;

/**
 * @typedef {{url: string, method: string, statusCode: number, responseHeaders?: {name: string, value?: string}[]}} Reply
 *
 * @typedef {object} WholeFile
 * @property {string} url Where it came from, after any redirects.
 * @property {string} name
 * @property {string} mimeType
 * @property {string} data Base64.
 * @property {boolean} [mayBeCut] Neither its response nor the browser has told whether all of it came.
 * @property {boolean} [isPage] HTML that its server meant to be shown, not saved.
 *
 * @typedef {object} Download
 * @property {string} url
 * @property {string} name
 * @property {string} mimeType
 * @property {string} method
 * @property {string} [maker] The address or origin of the document that made it, if it has no web address.
 * @property {Promise<WholeFile>} [file]
 * @property {(deadline: number) => void} [onAwaited] Called when a call begins to wait for the file.
 * @property {Promise<string | undefined>} [page] Where the tab would be, if a GET brought a page in place of a file.
 */

export class BrokenOff extends Failure {
  constructor() {
    super("navigation_failed", "The download broke off, so there is no file.", "Try again.");
  }
}

/** A download stopped before an address. The call that wants the file judges that address and goes on from it. */
export class NotFetched extends Error {
  /** @param {string} url */
  constructor(url) {
    super("The file has not been fetched.");
    this.url = url;
  }
}

/**
 * Throws unless a body is the whole file, as far as its response tells.
 * @param {number} status
 * @param {(name: string) => string} header
 * @param {number} size
 */
export function requireWhole(status, header, size) {
  // The length is that of the compressed body.
  const length = /^(identity)?$/i.test(header("content-encoding")) ? Number(header("content-length")) : 0;
  const isPart = status === 206 && header("content-range") !== `bytes 0-${size - 1}/${size}`;
  if (isPart || size < length) throw new BrokenOff();
}

/**
 * A response with neither a length nor chunks ends when its connection does, so no client can tell that it was cut.
 * Then only the file's own format can. HTTP/2 marks every end, and has no `Connection` header.
 * @param {WholeFile} file
 * @param {(name: string) => string} header
 * @returns {WholeFile}
 */
export function withEndChecked(file, header) {
  const isHttp1 = file.url.startsWith("http:") || header("connection") !== "";
  if (!isHttp1 || header("content-length") || header("transfer-encoding")) return file;
  const start = atob(file.data.slice(0, 8));
  const [, ending] = ENCLOSED_FORMATS.find(([first]) => start.startsWith(first)) ?? [];
  if (ending && !atob(file.data.slice(-ENDING_LENGTH)).includes(ending)) throw new BrokenOff();
  return { ...file, mayBeCut: !ending };
}

export function notReadable() {
  return new Failure(
    "unsupported",
    "The browser did not let the extension have this download's bytes, and asking again could repeat the action.",
    "Ask the person for the file, with browser_ask_user.",
  );
}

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
 * @param {string} [suggested] The page's name for it, which counts if the server gives none.
 */
export function fileName(disposition, url, suggested) {
  const [, encoded] = /filename\*\s*=\s*[\w-]*'[^']*'([^;]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]+))/i.exec(disposition) ?? [];
  const fromUrl = /^https?:/.test(url) ? new URL(url).pathname : "";
  let name = encoded ?? quoted?.replace(/\\(["\\])/g, "$1") ?? bare;
  if (name === undefined && suggested) return suggested;
  name ??= fromUrl;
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

/** @param {string} contentType */
export function essenceOf(contentType) {
  return contentType.split(";")[0].trim().toLowerCase();
}

/**
 * What the browser does with the response to a navigation. `sniffed`: it decides by the first bytes.
 * @param {Reply} response
 * @returns {"shown" | "saved" | "sniffed"}
 */
export function treatmentOf(response) {
  const { statusCode, url } = response;
  const type = essenceOf(headerOf(response, "content-type"));
  if (statusCode < 200 || statusCode >= 300 || statusCode === 204 || statusCode === 205) return "shown";
  if (/^\s*attachment/i.test(headerOf(response, "content-disposition"))) return "saved";
  if (type === "") return "sniffed";
  // Some servers call every file of an unknown kind plain text.
  const mayBeMislabelled =
    type === "text/plain" &&
    /\.(?!txt$|log$|md$)\w+$/i.test(new URL(url).pathname) &&
    headerOf(response, "content-length") !== "" &&
    !/nosniff/i.test(headerOf(response, "x-content-type-options"));
  if (mayBeMislabelled) return "sniffed";
  return SHOWN_IN_TAB.some((types) => types.test(type)) ? "shown" : "saved";
}

/**
 * Whether a browser that sniffs this file saves it.
 * @param {{data: string}} file
 */
export function sniffsAsBinary({ data }) {
  const start = atob(data.slice(0, Math.ceil(SNIFFED_BYTES / 3) * 4));
  return (
    !SHOWN_SIGNATURES.test(start) && [...start].some((byte) => byte < " " && !"\t\n\f\r\x1b".includes(byte))
  );
}

/**
 * @param {Reply} response
 * @returns {Download}
 */
export function downloadOf(response) {
  const { url, method } = response;
  const name = fileName(headerOf(response, "content-disposition"), url);
  return { url, method, name, mimeType: essenceOf(headerOf(response, "content-type")) };
}
