/** What an agent is told of an element that the person has picked: its ref, its source and its picture. */

import { Failure } from "../../shared/failure.js";
import { isWeb } from "../access/sites.js";
import { pageString } from "../base/text.js";
import { callFrame } from "../page/call-frame.js";
import { documentsOf } from "../page/documents.js";
import { sourceMapper } from "../page/source-positions.js";
import { fromFrame } from "../page/text.js";
import { screenshot } from "./screenshot.js";

/** @import { PickDetails } from "../access/pointings.js" */
/** @import { Action } from "../action/action.js" */

const LIBRARY = /node_modules/;
const LONGEST_SOURCE = 500;

/**
 * The first position that is in the site's own code, and not in a library of components.
 * @param {Action} action
 * @param {string[]} positions Of the element, and then of each component around it.
 */
async function ownSource(action, positions) {
  const candidates = positions.filter((position) => !LIBRARY.test(position));
  const original = await sourceMapper(action, candidates);
  const found = candidates.map(original).find((position) => !LIBRARY.test(position));
  // The lines of a module that a bundler evaluates are not its source's, and its map cannot be fetched.
  const source = found?.replace(/^webpack(?:-internal)?:\/\/.*?\.\/(.*?)(?:\?.*)?:\d+:\d+$/, "$1");
  return source && pageString(source, LONGEST_SOURCE);
}

/**
 * @param {Action} action
 * @param {number} frameId
 * @param {string} id
 * @returns {Promise<PickDetails | null>} Null if it has left the page.
 */
export async function describePick(action, frameId, id) {
  const found = await fromFrame(callFrame(action, frameId, "describeChosen", { id }));
  if (!found) return null;
  const own = (await documentsOf(action)).filter((frame) => frame.frameId === 0 || frame.frameId === frameId);
  const addresses = own.map(({ address }) => address).filter(isWeb);
  return { frameId, addresses, ref: found.ref, source: await ownSource(action, found.sources) };
}

/**
 * @param {Action} action
 * @param {string} ref
 * @returns {Promise<PickDetails["picture"]>} Undefined if it cannot be pictured.
 */
export async function picturePick(action, ref) {
  try {
    const { image, scale } = await screenshot(action, { ref });
    const shown = (await documentsOf(action)).filter(({ forbidden }) => !forbidden);
    return { image, scale, addresses: shown.map(({ address }) => address).filter(isWeb) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return undefined;
  }
}
