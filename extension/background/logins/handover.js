/**
 * Gives a login's value to one frame. The frame fetches it with a ticket, so the browser itself says which origin is
 * asking at that moment, and a document that has taken the frame's place gets nothing.
 */

/** @typedef {{tabId: number, frameId: number, origin: string, value: string, signal: AbortSignal}} Offer */

/** @type {Map<string, Offer>} */
const offers = new Map();

/**
 * @template T
 * @param {Offer} offer
 * @param {(ticket: string) => Promise<T>} use The ticket is good once, until this has ended.
 */
export function withTicket(offer, use) {
  const ticket = crypto.randomUUID();
  offers.set(ticket, offer);
  return use(ticket).finally(() => offers.delete(ticket));
}

/**
 * @param {string} ticket
 * @param {chrome.runtime.MessageSender} sender
 */
export function redeemTicket(ticket, { tab, frameId, origin }) {
  const offer = offers.get(ticket);
  offers.delete(ticket);
  const isMeant = offer && offer.tabId === tab?.id && offer.frameId === frameId && offer.origin === origin;
  return isMeant && !offer.signal.aborted ? offer.value : null;
}
