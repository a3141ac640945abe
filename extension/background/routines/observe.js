/** What followed a step, as far as a routine can check it. Recording and running read it with the same functions. */

import { originAndPath } from "../../shared/routines/effects.js";
import { hostOf, isWeb } from "../access/sites.js";

/** @import { Effect } from "../../shared/routines/types.js" */
/** @import { Action } from "../action/action.js" */

/** The tools whose input can make a site do something that must not be done twice. */
export const COMMITTING_TOOLS = /^browser_(click|press|dialog|drag|upload|download)$/;

const LIVE_REGION = /^(\s*)(?:@\S+ )?(?:alert|status)\b(?: ("(?:[^"\\]|\\.)*"))?/;
const LONGEST_MESSAGE = 120;

/**
 * The forms and other requests than GET that the page has sent to its own site since the action began.
 * @param {Action} action
 */
export function sentBy({ state, mark }) {
  return state.requests.entries.filter(
    (request) => request.serial > (mark?.serial ?? 0) && isSending(request),
  );
}

/** @param {{method: string, type: string, url: string, from: string}} request */
export function isSending({ method, type, url, from }) {
  return (
    !/^(GET|HEAD|OPTIONS)$/.test(method) &&
    (type.endsWith("_frame") || (type === "xmlhttprequest" && siteName(url) === siteName(from)))
  );
}

/** @param {string} url An API often has a subdomain of its own, and a tracker has another site. */
function siteName(url) {
  return hostOf(url).split(".").slice(-2).join(".");
}

/** @param {{status?: number}} request */
export function hasSucceeded({ status }) {
  return status !== undefined && status < 400;
}

/**
 * The lines of a reply's text that are plain words, with those of alerts and status messages apart.
 * @param {string} text
 */
export function messagesIn(text) {
  const lines = text.split("\n").filter((line) => line.trim() && !/^\s*~ /.test(line));
  /** @type {{plain: string[], live: string[], count: number}} */
  const found = { plain: [], live: [], count: lines.length };
  let liveIndent = Infinity;
  for (const line of lines) {
    const region = LIVE_REGION.exec(line);
    const isLive = Boolean(region) || line.search(/\S/) > liveIndent;
    liveIndent = region ? region[1].length : isLive ? liveIndent : Infinity;
    const words = region ? JSON.parse(region[2] ?? '""') : line.trim().replace(/^(?:#+|-) /, "");
    if (words && words.length <= LONGEST_MESSAGE && !/@s\d+:e\d|^\|/.test(words))
      found[isLive ? "live" : "plain"].push(words);
  }
  return found;
}

/**
 * The message in what changed: that of an alert or a status, or the only line.
 * @param {Record<string, any>} result
 */
export function messageOf({ text = "", url }) {
  const { plain, live, count } = messagesIn(text);
  return live[0] ?? (count === 1 && url === undefined ? plain[0] : undefined);
}

/**
 * @param {Action[]} actions Those of one step.
 * @param {Record<string, any>} result
 * @returns {Effect}
 */
export function effectOf(actions, result) {
  const [action] = actions;
  const { tool, args } = action.step;
  if (!action.state) return {};
  // A typed line break is Enter, which may send a form.
  const submits = tool === "browser_type" && args.text.includes("\n") && sentBy(action).some(hasSucceeded);
  const commits = submits || (COMMITTING_TOOLS.test(tool) && tool !== "browser_download");
  if (!(commits || action.tool.navigates || result.dialog)) return {};
  const hasMoved =
    isWeb(result.url ?? "") && originAndPath(result.url) !== originAndPath(action.tab.url ?? "");
  const effect = {
    url: hasMoved || (action.tool.navigates && isWeb(result.url ?? "")) ? result.url : undefined,
    sends: (commits && sentBy(action).some(hasSucceeded)) || undefined,
    dialog: result.dialog?.type,
    message: result.dialog?.message.slice(0, LONGEST_MESSAGE) ?? (commits ? messageOf(result) : undefined),
    download: result.download ? true : undefined,
    opensTab: result.openedTabs?.[0].id,
  };
  return commits && action.hadEffect && !Object.values(effect).some(Boolean) ? { changes: true } : effect;
}
