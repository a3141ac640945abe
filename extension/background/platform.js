/** All that differs between browsers. Each browser's main.js provides one. */

/**
 * @typedef {import("./watch.js").Watch} Watch
 *
 * @typedef {object} TrustedInput Real input, given by the browser itself.
 * @property {(click: {point: Point, button: number, count: number, modifiers: string[]}) => Promise<unknown>} click
 * @property {(move: {point: Point}) => Promise<unknown>} hover
 * @property {(drag: {path: Point[], onward: (() => Promise<Point>) | null}) => Promise<unknown>} drag
 *   `onward` scrolls once the path is done, and gives the point to go on to.
 * @property {(keys: {keystrokes: import("./keys.js").Chord[]}) => Promise<unknown>} keys
 * @property {(text: {text: string}) => Promise<unknown>} insert
 *
 * @typedef {object} Shot
 * @property {Box | null} area In page pixels; null for the viewport.
 * @property {Box} viewport
 * @property {number} scale Image pixels for each CSS pixel.
 * @property {number} pixelRatio
 * @property {number} [jpegQuality]
 *
 * @typedef {object} Platform
 * @property {string} name
 * @property {string[]} probeFiles Extra scripts for the page's own world.
 * @property {string[]} contentFiles Extra content scripts.
 * @property {boolean} compilesLate A script's resource timing is reported before it is compiled.
 * @property {(watch: Watch) => Promise<void>} engage Before each call: start hearing dialogs and the console.
 * @property {(tabId: number) => Promise<void>} disengage
 * @property {(tabId: number, url: string) => Promise<unknown>} wake Starts to load a discarded tab's page.
 * @property {(tabId: number) => TrustedInput | null} input Null when input has to be synthetic.
 * @property {(tabId: number, step: -1 | 1) => Promise<void>} traverse One history entry; rejects if there is none.
 * @property {(tabId: number, shot: Shot) => Promise<string>} capture Base64.
 * @property {(tabId: number, expression: string, ms: number) => Promise<string>} evaluate
 * @property {(tabId: number, answer: {accept: boolean, text?: string}) => Promise<void>} answerDialog
 * @property {(watch: Watch, request: import("./requests.js").LoggedRequest) => Promise<Uint8Array | null>} responseBody
 * @property {(tabIds: number[]) => Promise<string | null>} guardTabs Stops forbidden navigations of these
 *   tabs before they leave. Resolves to the reason why it cannot, if so.
 */

export const platform = /** @type {Platform} */ ({});
