/** Keeps held tabs on allowed pages. The browser's rules stop what they can; the rest is undone after the fact. */

import { pageString } from "./bytes.js";
import { ignore } from "./errors.js";
import { holdings, release, saveHoldings } from "./ownership.js";
import { platform } from "./platform.js";
import { isAllowed, policy, restrictsUrls } from "./policy.js";
import { withSecretsMasked } from "./secrets.js";
import { stateChanged } from "./signal.js";
import { watches, watchOf } from "./watch.js";

/** @typedef {{tabId: number, url: string, from: string, code: string, at: string}} Blocked */

export const guard = {
  /** @type {Blocked[]} */
  blocked: [],
  /** @type {string | null} Why forbidden navigations can only be undone. */
  shortfall: null,
};

let lastUpdate = Promise.resolve();

export async function loadGuard() {
  guard.blocked = /** @type {Blocked[]} */ (
    (await chrome.storage.session.get("navBlocked")).navBlocked ?? []
  );
}

/** One pairing's addresses are not for the next to see. */
export function forgetBlocked() {
  guard.blocked = [];
  chrome.storage.session.remove("navBlocked");
}

/** @param {number} tabId */
export function isGuarded(tabId) {
  const holding = holdings.get(tabId);
  return restrictsUrls() && holding !== undefined;
}

/** Resolves once the browser's rules match the tabs and the policy. */
export function updateGuard() {
  lastUpdate = lastUpdate
    .then(() => platform.guardTabs(restrictsUrls() ? [...holdings.keys()] : []))
    .catch((error) => `The browser refused the rules: ${error}`)
    .then((shortfall) => {
      if (shortfall !== guard.shortfall) stateChanged();
      guard.shortfall = shortfall;
    });
  return lastUpdate;
}

/**
 * Whether the person, not the page or an agent, is steering one of their own tabs. Then it is theirs again.
 * @param {number} tabId
 * @param {boolean} byPage
 */
export function releaseIfPersonSteers(tabId, byPage) {
  if (byPage || holdings.get(tabId)?.kind === "opened" || watches.get(tabId)?.navigation.byAgent)
    return false;
  release(tabId);
  return true;
}

/**
 * @param {number} tabId
 * @param {string} url
 */
export function recordBlocked(tabId, url) {
  const watch = watchOf(tabId);
  const opener = watches.get(watch.openerId ?? -1);
  const own = holdings.get(tabId)?.lastAllowed ?? "";
  const isStillborn = opener !== undefined && own === "about:blank";
  const from = isStillborn ? (holdings.get(opener.tabId)?.lastAllowed ?? "") : own;
  const record = {
    tabId,
    url: pageString(url, 500),
    from: pageString(from, 500),
    code: "url_not_allowed",
    at: new Date().toISOString(),
  };
  // The list outlives the tab, and with it the knowledge of what is secret.
  const kept = withSecretsMasked(record);
  const last = guard.blocked.at(-1);
  // One navigation can be reported by more than one event.
  const isEcho =
    last?.tabId === tabId && last.url === kept.url && watch.navigation.blockedAt === watch.navigation.starts;
  watch.navigation.blockedAt = watch.navigation.starts;
  if (isEcho) return;
  guard.blocked = [...guard.blocked, kept].slice(-20);
  chrome.storage.session.set({ navBlocked: guard.blocked });
  stateChanged();
  for (const each of isStillborn ? [watch, opener] : [watch]) each.note(each.blocked, record);
  if (isStillborn) chrome.tabs.remove(tabId).catch(ignore);
}

/**
 * Brings a tab back from a forbidden page, or from the error page of a blocked one.
 * @param {number} tabId
 */
export async function turnBack(tabId) {
  const watch = watchOf(tabId);
  const url = holdings.get(tabId)?.lastAllowed ?? "about:blank";
  const now = Date.now();
  // A page that leaves again each time it loads would go round for ever.
  watch.turnedBack = [...watch.turnedBack.filter((at) => now - at < 3000), now];
  const target = watch.turnedBack.length > 3 || !isAllowed(url) ? "about:blank" : url;
  const { arrivals } = watch.navigation;
  watch.returning++;
  watch.changed();
  watch.refuge = { url, leavesAgain: watch.refuge.url === url };
  try {
    if (watch.refuge.leavesAgain) await updateGuard();
    // Going back keeps what was typed, but the entry before may be any page, or gone.
    const isSafe = watch.turnedBack.length === 1 && holdings.get(tabId)?.kind === "opened";
    const wentBack = isSafe && (await platform.traverse(tabId, -1).then(() => true, ignore));
    if (wentBack) await watch.until(() => watch.navigation.arrivals > arrivals, 2000);
    if (!wentBack || (await chrome.tabs.get(tabId)).url !== target) {
      const before = watch.navigation.arrivals;
      await chrome.tabs.update(tabId, { url: target });
      await watch.until(() => watch.navigation.arrivals > before, 5000);
    }
  } catch {
    // The tab has closed.
  } finally {
    watch.returning--;
    watch.changed();
  }
}

/**
 * Checks where a held tab has ended up.
 * @param {{tabId: number, url: string, transitionType?: string, transitionQualifiers?: string[]}} arrival
 */
export function reviewArrival({ tabId, url, transitionType = "link", transitionQualifiers = [] }) {
  const holding = holdings.get(tabId);
  if (!holding) return;
  if (isAllowed(url)) {
    if (!watches.get(tabId)?.returning) holding.lastAllowed = url;
    saveHoldings();
    return;
  }
  // Error pages and the like cannot be read, and are left alone.
  if (!policy.offer || !/^https?:/.test(url)) return;
  const byPage =
    /link|form_submit/.test(transitionType) &&
    !transitionQualifiers.some((each) => /address_bar|forward_back/.test(each));
  if (releaseIfPersonSteers(tabId, byPage)) return;
  recordBlocked(tabId, url);
  turnBack(tabId);
}
