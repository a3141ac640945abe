/** All that differs between browsers. Each folder in platforms/ provides one. */

/** @import { TabState } from "../tab/state.js" */
/** @import { Chord } from "./keys.js" */

/**
 * @typedef {object} TrustedInput Real input, given by the browser itself.
 * @property {(click: {point: Point, button: number, count: number, modifiers: string[], holdMs: number}) =>
 *   Promise<unknown>} click
 * @property {(move: {point: Point}) => Promise<unknown>} hover
 * @property {(drag: {path: Point[], onward: (() => Promise<Point | null>)[]}) => Promise<unknown>} drag
 *   Once the path is done, each of `onward` may give a point to go on to.
 * @property {(keys: {keystrokes: Chord[]}) => Promise<unknown>} keys
 * @property {(text: {text: string}) => Promise<unknown>} insert
 *
 * @typedef {object} Shot
 * @property {Box | null} area In page pixels; null for the viewport.
 * @property {Box} viewport
 * @property {number} scale Image pixels for each CSS pixel.
 * @property {number} pixelRatio
 * @property {number} [jpegQuality]
 *
 * @typedef {{width?: number, height?: number, mobile?: boolean, colorScheme?: string, media?: string}} Viewport
 *
 * @typedef {"abandoned" | "maybe moved" | "http status" | "unnamed" | "failed"} ErrorKind Of a navigation.
 *   `abandoned` leaves the page as it was. `maybe moved` is that, or a move to another process, where it starts
 *   again. `http status` is an HTTP error with no body. An `unnamed` one has its name on its request.
 *
 * @typedef {object} Platform
 * @property {(ready: Promise<unknown>) => void} listen Adds the listeners that this browser alone needs.
 * @property {(isPaired: boolean) => void} [setPaired] Removes or restores the listeners that block requests.
 * @property {string} name
 * @property {() => Promise<boolean>} [withholdsName] Whether the person has declined to tell gateways the name.
 * @property {string} probeFile The script for the page's own world.
 * @property {string[]} contentFiles Extra content scripts.
 * @property {boolean} compilesLate A script's resource timing is reported before it is compiled.
 * @property {(tabId: number, tab?: chrome.tabs.Tab, options?: {isQuiet?: boolean}) => Promise<void>} attach Before
 *   each call, and for a new pop-up: start hearing dialogs and the console. `isQuiet`: the call only reads.
 * @property {(tabId: number) => Promise<void>} [prepareLoad] Before the tab is sent to another page.
 * @property {(state: TabState) => Promise<void>} [guardSandboxedOpener] Input is about to go to a document with no
 *   origin of its own, which may then open a tab.
 * @property {(tabId: number) => Promise<unknown>} [drawFrame] Has a hidden page draw once, and stay hidden.
 * @property {(tabId: number, isOn: boolean) => Promise<void>} expectDownload Prepares to catch the file of the next
 *   click, in this tab or in one that it opens.
 * @property {(tabId: number) => Promise<void>} detach
 * @property {(tabId: number, url: string) => Promise<unknown>} wake Starts to load a discarded or crashed tab's page.
 * @property {(tabId: number) => Promise<void>} thaw Lets a page that the browser has frozen run again.
 * @property {(tabId: number) => Promise<boolean>} hasCrashed
 * @property {(tabId: number) => void} requireEmulation Throws unless `attach` can apply the tab's `Viewport`.
 * @property {boolean} paintsOnlyInView A frame from another site is blank in a picture unless it is in view.
 * @property {(tabId: number, signal: AbortSignal) => TrustedInput | null} input Null when input has to be synthetic.
 * @property {(tabId: number, step: -1 | 1) => Promise<void>} traverse One history entry; rejects if there is none.
 * @property {boolean} marksFrameTraversal A frame's commit says that it is a step through history.
 * @property {(tabId: number, shot: Shot) => Promise<string>} capture Base64.
 * @property {(tabId: number) => Promise<string>} [print] A PDF, as base64.
 * @property {(tabId: number, expression: string, ms: number) => Promise<string>} evaluate
 * @property {(tabId: number, answer: {accept: boolean, text?: string}) => Promise<void>} answerDialog
 *   Does nothing if there is no dialog to answer.
 * @property {(tabId: number, request: {browserId: string, method: string, url: string, began: number}) =>
 *   Promise<Uint8Array | string | null>} responseBody
 * @property {(tabId: number) => Promise<{frameId: number, parentFrameId: number}[]>} [findAllFrames] Where
 *   `webNavigation` leaves some out. A parent that cannot be told is -1.
 * @property {() => Promise<string | null | void>} guardTabs Stops guarded tabs' forbidden navigations before they
 *   leave. It says why, if it cannot stop them all.
 * @property {(list: {allowUrls: string[], allowSites: string[]}) => Promise<string | null>} patternShortfall
 *   Why it cannot do that for this allowlist, if so.
 * @property {(error: string) => ErrorKind} kindOfError
 * @property {(error: string) => boolean} isCertificateError
 * @property {(url: string) => string | undefined} errorShownBy An error that only the error page's address tells.
 */

export const platform = /** @type {Platform} */ ({});
