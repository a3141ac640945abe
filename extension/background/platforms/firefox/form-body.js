/** Firefox gives a form's body only as parsed fields. This restores the bytes, where that can be done exactly. */

import { joinBytes } from "../../base/bytes.js";

/**
 * @param {Record<string, string[]>} formData
 * @param {string} contentType
 */
function encodeFields(formData, contentType) {
  // The values are grouped by name, so the order of two repeated names is lost.
  if (Object.values(formData).filter((values) => values.length > 1).length > 1) return null;
  const fields = Object.entries(formData).flatMap(([name, values]) => values.map((value) => [name, value]));
  const [, boundary] = /boundary=(.+)/.exec(contentType) ?? [];
  const parts = fields.map(
    ([name, value]) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`,
  );
  return new TextEncoder().encode(
    boundary ? `${parts.join("")}--${boundary}--\r\n` : `${new URLSearchParams(fields)}`,
  );
}

/**
 * @param {{formData?: any, raw?: {bytes?: ArrayBuffer}[]} | undefined} requestBody
 * @param {(name: string) => string} header The request's.
 * @returns {Uint8Array<ArrayBuffer> | null} Null if something is missing, such as a file's content.
 */
export function formBody(requestBody, header) {
  const { formData, raw = [] } = requestBody ?? {};
  const body = formData
    ? encodeFields(formData, header("content-type"))
    : joinBytes(raw.map(({ bytes }) => new Uint8Array(bytes ?? [])));
  return body && String(body.length) === header("content-length") ? body : null;
}
