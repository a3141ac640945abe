/** A pairing through a relay, as `--via` makes it. Its token holds the gateway's and the relay's. */

import { fromBase64 } from "../base/bytes.js";

/**
 * @param {string} token `bbv_`, the gateway's token in base64url, a dot, and the relay's token. Any other
 *   token is the gateway's.
 * @returns {{gatewayToken: string, relayToken: string | null} | null} Null for one that is cut or garbled.
 */
export function splitToken(token) {
  if (!token.startsWith("bbv_")) return { gatewayToken: token, relayToken: null };
  const [, encoded, relayToken] = /^bbv_([\w-]+)\.(.+)$/.exec(token) ?? [];
  if (!encoded || encoded.length % 4 === 1) return null;
  const bytes = fromBase64(encoded.replaceAll("-", "+").replaceAll("_", "/"));
  return { gatewayToken: new TextDecoder().decode(bytes), relayToken };
}
