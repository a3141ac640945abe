/** The headers of a navigation that the background sends in Firefox's place. */

import { WEB_URLS, withoutFragment } from "../base/http.js";

/**
 * @typedef {object} PageRequest A navigation that Firefox was kept from sending, to be sent in its place.
 * @property {string} method
 * @property {{name: string, value?: string}[]} headers
 * @property {Uint8Array<ArrayBuffer>} [body]
 * @property {boolean} [hasLeftOrigin] A redirect has led to another origin.
 * @property {boolean} [usesStoredCookies] The browser adds the credentials that it has for the address now.
 * @property {(status: number) => void} onStatus
 * @property {(next: {url: string, method: string}) => Promise<void>} checkRedirect Rejects to stop.
 */

/**
 * `fetch` may not set Cookie, Origin or Referer, so the page's headers are put in on the wire.
 * @param {string} url
 * @param {PageRequest} request
 * @returns {() => void} Stops.
 */
export function replaceHeaders(url, { headers, usesStoredCookies }) {
  const kept = usesStoredCookies ? /^(host|cookie|authorization)$/i : /^host$/i;
  const isKept = (/** @type {{name: string}} */ { name }) => kept.test(name);
  /** @param {browser.webRequest._OnBeforeSendHeadersDetails} details */
  const listener = ({ url: sent, originUrl, requestHeaders = [] }) =>
    withoutFragment(sent) === withoutFragment(url) && originUrl?.startsWith(location.origin)
      ? { requestHeaders: [...requestHeaders.filter(isKept), ...headers.filter((each) => !isKept(each))] }
      : {};
  const { onBeforeSendHeaders } = browser.webRequest;
  onBeforeSendHeaders.addListener(listener, { urls: WEB_URLS, tabId: -1 }, ["blocking", "requestHeaders"]);
  return () => onBeforeSendHeaders.removeListener(listener);
}

/**
 * What a browser sends on after a redirect. Another origin learns no more of the page than its origin, and gets a
 * form with no cookies, as a form from another site would come.
 * @param {PageRequest} request
 * @param {number} status
 * @param {URL} from
 * @param {URL} to
 * @returns {PageRequest}
 */
export function afterRedirect(request, status, from, to) {
  const body = status >= 307 ? request.body : undefined;
  const hasLeftOrigin = request.hasLeftOrigin || from.origin !== to.origin;
  const headers = request.headers.flatMap(({ name, value = "" }) => {
    const key = name.toLowerCase();
    if (/^(cookie|authorization)$/.test(key) || (!body && /^(origin|content-.*)$/.test(key))) return [];
    if (key === "referer" && value.startsWith("https:") && to.protocol !== "https:") return [];
    const foreign = {
      referer: `${URL.parse(value)?.origin}/`,
      origin: "null",
      "sec-fetch-site": "cross-site",
    }[key];
    return [{ name, value: (hasLeftOrigin && foreign) || value }];
  });
  const method = body ? request.method : "GET";
  return { ...request, method, body, headers, hasLeftOrigin, usesStoredCookies: !(body && hasLeftOrigin) };
}
