/** Finds out why a link is down, where the browser's WebSocket does not tell. */

import { loadSettings } from "../shared/settings.js";
import { DIAGNOSE_EVERY_MS, HEALTH_ANSWERS_WITHIN_MS } from "../shared/timings.js";
import { InputError, readGateway, splitPairing, tokenReadings } from "../shared/typed.js";

/** @import { Address } from "../shared/settings.js" */
/** @import { PairingView } from "../shared/view.js" */

/**
 * @typedef {object} Finding
 * @property {string[]} causes Names of messages.
 * @property {{label: string, change: Partial<Address>}} [mend]
 */

/** @type {Map<string, {subject: string, at: number, finding: Finding | null}>} By the pairing's id. */
const examinations = new Map();

/**
 * What is known so far.
 * @param {PairingView} pairing
 * @param {() => void} onFound Called when more is.
 */
export function diagnose({ id, link, gateway }, onFound) {
  // A plain port leaves a TLS handshake unanswered, so that link is "connecting" for long.
  const isUnanswered = link === "unreachable" || (link === "connecting" && gateway.startsWith("wss:"));
  if (!isUnanswered && link !== "refused") {
    examinations.delete(id);
    return null;
  }
  const subject = `${isUnanswered} ${gateway}`;
  const known = examinations.get(id);
  const last = known?.subject === subject ? known : undefined;
  let finding = last?.finding ?? null;
  if (!last || performance.now() - last.at > DIAGNOSE_EVERY_MS) {
    const examination = { subject, at: performance.now(), finding };
    examinations.set(id, examination);
    void (isUnanswered ? examineAddress(gateway) : examineToken(id)).then((found) => {
      examination.finding = found;
      onFound();
    });
  }
  // While the first attempt runs, only a mistake that is certain is worth telling.
  if (link === "connecting" && !finding?.mend) finding = null;
  return finding;
}

/**
 * @param {string} gateway
 * @returns {Promise<Finding | null>}
 */
async function examineAddress(gateway) {
  const isSecure = gateway.startsWith("wss:");
  const other = new URL(gateway.replace(/^wss?:/, isSecure ? "ws:" : "wss:"));
  if (isSecure) other.port = new URL(gateway).port || "443";
  const asTyped = whoAnswers(gateway);
  const withOtherScheme = whoAnswers(other.href);
  const isRightAsTyped = await Promise.race([
    asTyped.then((who) => who === "gateway"),
    withOtherScheme.then(async (who) => who !== "gateway" && (await asTyped) === "gateway"),
  ]);
  if (isRightAsTyped) return { causes: ["causeNoUpgrade"] };
  if ((await withOtherScheme) === "gateway") {
    const causes = [isSecure ? "causePlain" : "causeSecure"];
    return {
      causes,
      mend: { label: isSecure ? "mendPlain" : "mendSecure", change: { gateway: other.href } },
    };
  }
  return (await asTyped) === "other" ? { causes: ["causeOtherProgram"] } : null;
}

/** @param {string} gateway */
async function whoAnswers(gateway) {
  try {
    const response = await fetch(`${gateway.replace(/^ws/, "http")}healthz`, {
      credentials: "omit",
      cache: "no-store",
      redirect: "manual",
      signal: AbortSignal.timeout(HEALTH_ANSWERS_WITHIN_MS),
    });
    return /^\{"ok": ?true\}/.test(await response.text()) ? "gateway" : "other";
  } catch {
    return "nobody";
  }
}

/**
 * @param {string} id
 * @returns {Promise<Finding | null>}
 */
async function examineToken(id) {
  const { token = "" } = (await loadSettings()).pairings.find((pairing) => pairing.id === id) ?? {};
  const whole = splitPairing(token);
  const [likeliest] = tokenReadings(whole?.token ?? token);
  if (!whole) {
    const mend = { label: "mendToken", change: { token: likeliest } };
    return likeliest === token ? null : { causes: ["causePunctuation"], mend };
  }
  try {
    const change = { ...whole, gateway: readGateway(whole.gateway), token: likeliest };
    return { causes: ["causePairingAsToken"], mend: { label: "mendToken", change } };
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
