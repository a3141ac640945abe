/** What listeners to `webRequest` share. */

export const WEB_URLS = ["http://*/*", "https://*/*"];
/** A page asks for this path to wait for the background. The debugger answers, so its site never gets the request. */
export const LEAVING_PATH = "/.bbridge-leaving";

/**
 * @param {{responseHeaders?: {name: string, value?: string}[]}} response
 * @param {string} name
 */
export function headerOf({ responseHeaders = [] }, name) {
  return responseHeaders.find((header) => header.name.toLowerCase() === name)?.value ?? "";
}

/** @param {string} url */
export function withoutFragment(url) {
  return url.split("#")[0];
}
