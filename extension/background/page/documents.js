/** The documents in a tab, and which of them a call may read. Each is judged by the site that made it. */

import { restrictsUrls } from "../access/grant.js";
import { addressOf, addressOfOrigin, lookInto } from "../access/origins.js";
import { isAllowed, isWeb, refusalOf, UNKNOWN, urlRefused } from "../access/sites.js";
import { PageGone } from "../base/errors.js";
import { existingTab } from "../base/tabs.js";
import { listFrames } from "./frame-list.js";

/** @import { Action } from "../action/action.js" */
/** @import { Mark } from "../tab/timeline.js" */
/** @import { Listed } from "./frame-list.js" */

/**
 * @typedef {Listed & {address: string, forbidden: boolean}} Judged `address` is its own, or its maker's.
 */

const NAMES_NO_SITE = /^(about:|data:|blob:|javascript:|$)/;
// Stands for the address of the frame's parent.
const PARENT = "";

/** @type {WeakMap<Action, {mark: Mark, byId: Map<number, Judged>}>} The call's latest look at its tab. */
const latest = new WeakMap();

/** @param {string} url Runs in the page. */
function embeds(url) {
  const elements = [...document.querySelectorAll("iframe, frame, object, embed")];
  return elements.some((/** @type {any} */ element) => (element.src ?? element.data) === url);
}

/**
 * @param {Action} action
 * @param {Listed} frame
 * @param {string[]} pages
 */
async function creatorOf({ tabId, grant }, { frameId, parentFrameId, url }, pages) {
  if (!NAMES_NO_SITE.test(url)) return url;
  if (url.startsWith("blob:http")) return addressOfOrigin(grant, url.slice("blob:".length), pages);
  if (!restrictsUrls(grant) || url.startsWith("about:srcdoc")) return PARENT;
  // These have no origin, and another site's frame can send itself to one.
  if (/^(data|blob):/.test(url))
    return (await lookInto(tabId, parentFrameId, embeds, url)) ? PARENT : UNKNOWN;
  return addressOfOrigin(grant, (await lookInto(tabId, frameId, () => self.origin)) ?? "", pages);
}

/**
 * @param {Action} action
 * @param {boolean} [isThorough] Search for frames that the browser does not list.
 * @returns {Promise<Judged[]>} A frame inside a forbidden one is forbidden too.
 */
export async function documentsOf(action, isThorough = false) {
  const mark = action.state.mark();
  const listed = await listFrames(action.state, isThorough);
  const pages = listed.map(({ url }) => url);
  const makers = await Promise.all(
    listed.map((each) => (each.frameId ? creatorOf(action, each, pages) : each.url)),
  );
  const places = new Map(listed.map(({ frameId }, at) => [frameId, at]));
  /** @type {Judged[]} */
  const judged = [];
  /** @type {(at: number) => Judged} */
  const judge = (at) => {
    const frame = listed[at];
    if (frame.frameId === 0) return { ...frame, address: frame.url, forbidden: false };
    const above = places.get(frame.parentFrameId);
    const parent = above === undefined ? undefined : (judged[above] ??= judge(above));
    const address = makers[at] === PARENT ? (parent?.address ?? UNKNOWN) : makers[at];
    const isRefused = makers[at] !== PARENT && !isAllowed(action.grant, address);
    return { ...frame, address, forbidden: isRefused || (parent?.forbidden ?? restrictsUrls(action.grant)) };
  };
  listed.forEach((_, at) => (judged[at] ??= judge(at)));
  latest.set(action, { mark, byId: new Map(judged.map((each) => [each.frameId, each])) });
  return judged;
}

/**
 * One frame's document. The tab is looked at again only if the call's latest look may not hold for it.
 * @param {Action} action
 * @param {number} frameId
 * @param {(known: Judged) => boolean} [fits]
 */
export async function documentIn(action, frameId, fits = () => true) {
  const { mark, byId } = latest.get(action) ?? {};
  const known = byId?.get(frameId);
  const isCurrent =
    mark &&
    !action.state.navigation.committedSince(mark) &&
    !action.state.documents.isNewSince(frameId, mark);
  if (!known || !isCurrent || !fits(known)) await documentsOf(action);
  return latest.get(action)?.byId.get(frameId);
}

/**
 * @param {Action} action
 * @param {string} address
 */
function requireAllowed({ grant }, address) {
  const refusal = refusalOf(grant, address);
  if (refusal) throw urlRefused(`This page may not be read or used. ${refusal}`, address);
}

/**
 * Throws unless the call may read a frame's document.
 * @param {Action} action
 * @param {number} frameId
 * @param {{href: string, origin?: string}} seen As the browser or the document itself has just told it.
 */
export async function requireReadable(action, frameId, { href, origin = "" }) {
  const { grant, tabId } = action;
  if (isWeb(href) || (frameId === 0 && href)) requireAllowed(action, href);
  if (!restrictsUrls(grant)) return action.noteRead(href, frameId);
  if (frameId === 0) {
    action.noteRead(href, frameId);
    if (isWeb(href)) return;
    const address = isWeb(origin)
      ? addressOfOrigin(grant, origin)
      : await addressOf(grant, await existingTab(tabId));
    return requireAllowed(action, address);
  }
  const isInherited = !isWeb(href) && isWeb(origin);
  const frame = await documentIn(
    action,
    frameId,
    ({ url, address }) => url === href && (!isInherited || address.startsWith(`${origin}/`)),
  );
  if (!frame) throw new PageGone();
  if (frame.forbidden) throw urlRefused("This frame may not be read or used.", frame.address);
  action.noteRead(frame.address, frameId);
  // It may have had another document between its answer and that look.
  if (isInherited) requireAllowed(action, addressOfOrigin(grant, origin, [frame.address]));
}

/**
 * Tells whether the call may know what a maker has logged or asked for in its tab.
 * @param {Action} action
 * @returns {Promise<(maker: string) => boolean>} It takes an address or an origin.
 */
export async function makerTest(action) {
  const { grant, state } = action;
  if (!restrictsUrls(grant)) return () => true;
  const documents = await documentsOf(action);
  const loaded = state.requests.entries.filter(({ type }) => type === "sub_frame").map(({ url }) => url);
  const pages = [...documents.map(({ url }) => url), ...state.requests.entries.map(({ url }) => url)];
  // With no origin to go by, it could be any of the tab's documents.
  const areAllAllowed =
    documents.every((each) => !each.forbidden) && loaded.every((url) => isAllowed(grant, url));
  return (maker) => {
    if (!isWeb(maker)) return areAllAllowed;
    return isAllowed(grant, new URL(maker).origin === maker ? addressOfOrigin(grant, maker, pages) : maker);
  };
}

/**
 * A forbidden page's address is part of it, and so is all that it asks for.
 * @param {Action} action
 * @param {(maker: string) => boolean} mayKnow From `makerTest`.
 * @param {{type: string, url: string, from: string}} request
 */
export function mayKnowRequest({ grant }, mayKnow, { type, url, from }) {
  return type.endsWith("_frame") ? isAllowed(grant, url) && (!isWeb(from) || mayKnow(from)) : mayKnow(from);
}
