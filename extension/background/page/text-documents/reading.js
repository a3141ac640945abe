/** A text document's answers to snapshot, read and find. A cursor names a view, a section and a place in it. */

import { Failure } from "../../../shared/failure.js";
import { LIMITS } from "../../../shared/protocol.js";
import { describeTab } from "../../access/tabs.js";
import { badParams } from "../../base/errors.js";
import { pageString } from "../../base/text.js";
import { frameInSlot, placeOf } from "../../tab/generations.js";
import { readSections } from "./sections.js";

/** @import { Action } from "../../action/action.js" */
/** @import { TextDocument } from "./load.js" */

const MOST_SEARCHES = 20;
const LONGEST_TITLE = 300;

/**
 * @param {Action} action
 * @param {string} cursor
 */
function placeIn(action, cursor) {
  const match = /^s(\d+):d(\d+)\.(\d+)\.(\d+)$/.exec(cursor.trim());
  if (!match) throw badParams("That is not a cursor.", "Pass the `cursor` of an earlier reply as it stands.");
  const [gen, view, section, offset] = match.slice(1).map(Number);
  frameInSlot(action.tabId, gen, 0);
  return { view, section, offset };
}

/**
 * @param {Action} action
 * @param {TextDocument} loaded
 * @param {{cursor?: string, maxBytes?: number, view?: number}} args
 */
export async function readDocument(
  action,
  loaded,
  { cursor, maxBytes = LIMITS.DEFAULT_TEXT_BYTES, view = 0 },
) {
  const from = cursor === undefined ? { view, section: 0, offset: 0 } : placeIn(action, cursor);
  const sections = loaded.views[from.view];
  if (!sections) throw new Failure("stale_ref", "That cursor has expired.", "Start again without a cursor.");
  const note = loaded.unread ? [{ heading: `~ ${loaded.unread}`, text: "" }] : [];
  const { text, next } = readSections([...note, ...sections], from, maxBytes - LIMITS.BOUNDARY_BYTES);
  const { gen } = await placeOf(action.tabId, 0);
  const { url, title } = describeTab(action.grant, await chrome.tabs.get(action.tabId));
  return {
    url,
    title: pageString(loaded.title, LONGEST_TITLE) || title,
    text,
    truncated: next !== undefined,
    cursor: next && `s${gen}:d${from.view}.${next.section}.${next.offset}`,
    partial: note.length > 0 || undefined,
  };
}

/**
 * Keeps a search's result for its cursors, and gives its number.
 * @param {TextDocument} loaded
 * @param {TextDocument["views"][number]} sections
 */
export function keepView({ views }, sections) {
  const view = views.push(sections) - 1;
  if (view > MOST_SEARCHES) delete views[view - MOST_SEARCHES];
  return view;
}
