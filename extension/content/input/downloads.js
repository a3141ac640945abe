/** Downloads that input has set off. */

import { notify } from "../dom/notify.js";

const LARGEST_DOWNLOAD = 25 * 1024 * 1024;

/**
 * Hands a download to the background instead of the person's disk. A page may revoke a blob's URL
 * right after the click, so reading starts at once.
 * @param {string} url
 * @param {string} name
 */
export async function offerDownload(url, name) {
  /** @type {{mimeType?: string, data?: string, size?: number, failed?: boolean}} */
  let content = {};
  if (!/^https?:/.test(url)) {
    content = await fetch(url)
      .then((response) => response.blob())
      .then(blobContent, () => ({ failed: true }));
  }
  return notify({
    notice: "download",
    url: url.startsWith("data:") ? "" : url,
    name,
    ...content,
  });
}

/**
 * @param {Blob} blob
 * @returns {Promise<{mimeType: string, size: number, data?: string}>}
 */
export function blobContent(blob) {
  const facts = { mimeType: blob.type, size: blob.size };
  if (blob.size > LARGEST_DOWNLOAD) return Promise.resolve(facts);
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ ...facts, data: String(reader.result).replace(/^.*,/, "") });
    reader.readAsDataURL(blob);
  });
}
