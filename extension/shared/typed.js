/** Reads what people type or paste into settings, and says what is wrong with it otherwise. */

import { DEFAULT_PORT } from "./protocol.js";
import { unwrapPairing } from "./wrapped.js";

/** `message` is the name of a message in _locales, and `detail` fills its one blank. */
export class InputError extends Error {
  /** @param {string} messageName */
  constructor(messageName, detail = "") {
    super(messageName);
    this.detail = detail;
  }
}

/** @type {Record<string, string | undefined>} */
const SOCKET_SCHEMES = { ws: "ws", wss: "wss", http: "ws", https: "wss" };
// It ends at a space, a quote, or typographic or Chinese punctuation.
const PAIRING = /([^\s"'`<>#]+)#((?:\S*&)?token=[^\s"'`<>\u2010-\u2027\u3000-\u303f\uff00-\uffef]*)/;
const CLOSING_PUNCTUATION = /[.,;:!?)\]}*"'`>”’。，；！？）]+$/;
// Its text may be the string again, cut short or escaped, so only its target counts.
const MARKDOWN_LINK = /\[[^\]]*\]\s*\(<?(?=(?:wss?|https?):\/\/)([^)>]*)>?\)/gi;
const HOST = /^(?:\[[\da-f:.]+\]|[\w-]+(?:\.[\w-]+)*\.?)$/;

/**
 * The socket address in a gateway's address, its set-up page's, its MCP URL or a pairing string.
 * @param {string} typed
 */
export function readGateway(typed) {
  const text = tidy(typed)
    .replace(/\s*([:/])\s*/g, "$1")
    .replace(/(?:[?#]|%23token).*$/s, "")
    .replace(/(?<=:\d+|\/|\/mcp(?:\/[\w-]+)?)[.,;。]$/, "")
    .replace(/^(wss?|https?)(?::\/(?!\/)|;?\/\/)/i, "$1://");
  if (!text) throw new InputError("errorAddressEmpty");
  const [, written, rest] = /^(?:([a-z][a-z\d+.-]*):\/\/)?(.*)$/is.exec(text) ?? [];
  const port = /:(\d+)$/.exec(rest.split("/")[0])?.[1];
  const scheme = written ? SOCKET_SCHEMES[written.toLowerCase()] : Number(port) === 443 ? "wss" : "ws";
  if (!scheme) throw new InputError("errorAddressScheme", written);
  if (port && !(Number(port) >= 1 && Number(port) <= 65535)) throw new InputError("errorAddressPort", port);

  const url = parseUrl(`${scheme}://${rest}`);
  // The URL parser takes a port alone for an IP address.
  if (!url || /\s|^\d+\/?$/.test(rest)) throw new InputError("errorAddressShape");
  if (url.username || url.password) throw new InputError("errorAddressUser");
  if (url.hostname === "0.0.0.0" || url.hostname === "[::]") {
    throw new InputError("errorAddressAny", url.hostname);
  }
  // With a scheme, a missing port means the scheme's own, as behind a proxy.
  if (!written && !port) url.port = String(DEFAULT_PORT);
  url.pathname = url.pathname.replace(/\/mcp(?:\/[\w-]+)?\/*$/, "").replace(/\/*$/, "/");
  return url.href;
}

/**
 * Splits `ws://host:17833/#token=…&id=…`, also amid the rest of a copied line. Null for other text.
 * @param {string} typed
 */
export function splitPairing(typed) {
  const text = typed
    .replace(/\p{Cf}/gu, "")
    .replaceAll("&amp;", "&")
    .replaceAll("%23token=", "#token=")
    .replace(/\\(?=[_&#])/g, "")
    .replace(MARKDOWN_LINK, (_, target) => ` ${target.replace(/\s+"[^"]*"$|\s/g, "")} `);
  const [, address, fragment] = PAIRING.exec(unwrapPairing(text)) ?? [];
  if (!address) return null;
  // Unlike in a form's query, "+" stands for itself here: base64 tokens contain it.
  const fields = new URLSearchParams(fragment.replaceAll("+", "%2B"));
  return {
    gateway: /(?:wss?|https?):\/\/(?!.*:\/\/).*/i.exec(address)?.[0] ?? address,
    token: fields.get("token") ?? "",
    browserId: fields.get("id")?.replace(CLOSING_PUNCTUATION, "") || browserIdIn(address) || "default",
  };
}

/**
 * The browser that an MCP URL names, such as `laptop` in `https://host/mcp/laptop`, or "".
 * @param {string} typed
 */
export function browserIdIn(typed) {
  return /\/mcp\/([\w-]+)\/*(?:[?#].*|[.,;。])?$/s.exec(tidy(typed))?.[1] ?? "";
}

/**
 * A token without the quotes or the full stop of a sentence around it, and then as typed if that differs.
 * Only the gateway can tell which is meant, as a token may hold any character.
 * @param {string} typed
 * @returns {[likeliest: string, asTyped?: string]}
 */
export function tokenReadings(typed) {
  const bare = typed
    .replace(/\p{Cf}/gu, "")
    .replace(/^(?:--)?token[=:\s]\s*/i, "")
    .replace(/^["'`<(“‘]+/, "")
    .replace(CLOSING_PUNCTUATION, "");
  return bare && bare !== typed ? [bare, typed] : [typed];
}

/** @param {string} typed */
export function readToken(typed) {
  const trimmed = typed.trim().replace(/^Bearer\s+/i, "");
  // A text field turns the line break in a wrapped token into a space.
  const token = /^(?:[\da-f]\s*){48}$/.test(trimmed) ? trimmed.replace(/\s/g, "") : trimmed;
  if (!token) throw new InputError("errorTokenEmpty");
  if (/^bba_[\da-f]{64}$/.test(token)) throw new InputError("errorTokenAgentKey");
  return token;
}

/** @param {string} typed */
export function readBrowserId(typed) {
  const id = tidy(typed) || "default";
  if (!/^[\w-]{1,64}$/.test(id)) throw new InputError("errorBrowserId");
  return id;
}

/** @param {string} typed */
export function readName(typed) {
  return [...typed.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "").trim()].slice(0, 64).join("");
}

/**
 * Undoes what chat programs and input methods add: quotes, invisible characters, full-width punctuation.
 * @param {string} typed
 */
export function tidy(typed) {
  return typed
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/^[\s"'`<“‘]+|[\s"'`>”’]+$/g, "");
}

/** @param {string} text */
export function parseUrl(text) {
  try {
    const url = new URL(text);
    // Chromium escapes characters that no host can have where Firefox refuses them.
    return HOST.test(url.hostname) ? url : null;
  } catch {
    return null;
  }
}
