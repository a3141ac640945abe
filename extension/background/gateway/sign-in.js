/**
 * Asks the person whether an OAuth client may have a key. No gateway can start this: it begins with the page
 * that a sign-in waits on, in the tab that the person is looking at and that no agent holds.
 */

import { Failure } from "../../shared/failure.js";
import { CONSENT_PORT } from "../../shared/keys.js";
import { newRequestId, OpenRequest } from "../access/open-requests.js";
import { holdings } from "../access/ownership.js";
import { ignore } from "../base/errors.js";

/** @import { Consent, SignIn } from "../../shared/keys.js" */
/** @import { Pairing } from "./pairing.js" */

/**
 * @typedef {object} Prompt
 * @property {number} tabId
 * @property {string} url Of the page that waits.
 * @property {Pairing} pairing
 * @property {string} origin Where the person was told that the code goes.
 * @property {SignIn} shown
 * @property {OpenRequest} request
 * @property {boolean} [isAnswered]
 */

const WAITING_PAGE = "/oauth/consent?request=";
const PAGE = "pages/consent.html";

/** @type {Prompt | null} One at a time, so that no page can bury the screen in windows. */
let prompt = null;
/** @type {Promise<unknown>} */
let lastStep = Promise.resolve();

/** @param {() => Promise<unknown>} step */
function inTurn(step) {
  lastStep = lastStep.then(step).catch(console.warn);
}

function closePrompt() {
  prompt?.request.end("withdrawn");
}

/** @param {string} url */
function requestIn(url) {
  return new URL(url).searchParams.get("request");
}

/**
 * @param {readonly Pairing[]} pairings
 * @param {string} url
 */
function pairingFor(pairings, url) {
  const isAt = (/** @type {Pairing} */ { view }, /** @type {string} */ base) =>
    url.startsWith(`${base.replace(/\/$/, "")}/mcp/${view.browserId}${WAITING_PAGE}`);
  // A gateway may claim another's public address, so the address that the person paired with comes first.
  const dialled = pairings.find((each) => isAt(each, each.view.gateway.replace(/^ws/, "http")));
  return dialled ?? pairings.find((each) => each.oauthUrl && isAt(each, each.oauthUrl));
}

/** @param {Pick<Prompt, "tabId" | "url">} page */
async function isStillThePersons({ tabId, url }) {
  const tab = await chrome.tabs.get(tabId).catch(ignore);
  return tab?.url === url && !holdings.has(tabId);
}

/**
 * @param {Pairing} pairing
 * @param {string} wanted
 */
function freeName({ keys }, wanted) {
  let name = wanted;
  for (let number = 2; keys.isTaken(name); number++) name = `${wanted} ${number}`;
  return name;
}

/**
 * @param {readonly Pairing[]} pairings
 * @param {number} tabId
 */
async function lookAt(pairings, tabId) {
  const { url = "", active = false } = (await chrome.tabs.get(tabId).catch(ignore)) ?? {};
  if (prompt?.tabId === tabId && prompt.url !== url) closePrompt();
  const pairing = active && url.includes(WAITING_PAGE) && pairingFor(pairings, url);
  if (!pairing || !pairing.oauthUrl || holdings.has(tabId) || prompt?.tabId === tabId) return;
  // Not in turn: a gateway that is slow to answer must not hold up another's sign-in.
  pairing.tasks
    .run("readSignIn", { request: requestIn(url) })
    .then((asked) => inTurn(() => openPrompt({ tabId, url, pairing }, asked)), ignore);
}

/**
 * @param {Pick<Prompt, "tabId" | "url" | "pairing">} page
 * @param {Record<string, unknown>} asked
 */
async function openPrompt(page, asked) {
  const { origin, host, hostname, protocol } = new URL(String(asked.redirect));
  if (!/^https?:$/.test(protocol) || prompt?.tabId === page.tabId || !(await isStillThePersons(page))) return;
  closePrompt();
  const { pairing } = page;
  const client = [...String(asked.client).replace(/\p{C}/gu, "")].slice(0, 64).join("");
  const name = freeName(pairing, [...(client || hostname)].slice(0, 56).join("").trim());
  const isLocal = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname);
  const shown = { client, host, isLocal, gateway: pairing.view.name, tier: pairing.grant.tier, name };
  const onEnd = () => {
    prompt = null;
    // Ending it in any other way refuses, so that the client does not wait for ever.
    if (!own.isAnswered) answer(own, { terms: null }).catch(ignore);
  };
  const request = new OpenRequest(
    { kind: "signIn", id: newRequestId(), pairing: pairing.id, site: host },
    { onEnd },
  );
  /** @type {Prompt} */
  const own = (prompt = { ...page, origin, shown, request: request.open() });
}

/**
 * @param {Prompt} answered
 * @param {Consent} consent
 */
async function answer(answered, { terms }) {
  const { pairing, tabId, origin } = answered;
  if (terms && !(await isStillThePersons(answered))) return;
  const params = { request: requestIn(answered.url) };
  const { url } = await (terms
    ? pairing.keys.addThrough(
        "answerSignIn",
        { ...terms, signIn: answered.shown.host },
        { awaitsClaim: true, params },
      )
    : pairing.tasks.run("answerSignIn", params).catch(() => ({ url: null })));
  // The code goes only to the host that was shown, and only in a tab that is still the person's.
  if (!url || new URL(url).origin !== origin) return;
  if (await isStillThePersons(answered)) await chrome.tabs.update(tabId, { url });
  // With its tab gone, a refusal is delivered without one, and without the person's cookies.
  else if (!terms) await fetch(url, { credentials: "omit", redirect: "manual" });
}

/** @param {chrome.runtime.Port} port */
function servePage(port) {
  const own = prompt;
  if (!own || port.sender?.url !== own.request.url) return port.postMessage(null);
  port.postMessage(own.shown);
  port.onMessage.addListener((/** @type {Consent} */ consent) => {
    if (prompt !== own) return;
    if (consent.terms && own.pairing.keys.isTaken(consent.terms.name))
      return port.postMessage({ ...own.shown, isNameTaken: true });
    own.isAnswered = true;
    answer(own, consent).then(
      () => prompt === own && closePrompt(),
      (error) => {
        own.isAnswered = false;
        port.postMessage({ ...own.shown, problem: error instanceof Failure ? error.message : String(error) });
      },
    );
  });
}

/**
 * @param {{all: readonly Pairing[]}} pairings
 * @param {Promise<unknown>} ready
 */
export function watchSignIns(pairings, ready) {
  /** @param {number} tabId */
  const look = (tabId) => inTurn(() => ready.then(() => lookAt(pairings.all, tabId)));
  chrome.tabs.onUpdated.addListener((tabId, { url, status }, tab) => {
    if (prompt?.tabId === tabId || ((url || status) && tab.url?.includes(WAITING_PAGE))) look(tabId);
  });
  chrome.tabs.onActivated.addListener(
    ({ tabId }) => pairings.all.some(({ oauthUrl }) => oauthUrl) && look(tabId),
  );
  chrome.tabs.onRemoved.addListener((tabId) => prompt?.tabId === tabId && closePrompt());
  chrome.runtime.onConnect.addListener((port) => {
    // Content scripts can connect too, and they run in pages' processes.
    if (port.name === CONSENT_PORT && port.sender?.url?.startsWith(chrome.runtime.getURL(PAGE)))
      servePage(port);
  });
}
