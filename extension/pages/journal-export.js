/** Saves entries of the journal as a file. */

import { saveFile } from "./dom.js";

/**
 * @param {import("../shared/journal.js").Entry[]} entries Newest first.
 * @param {"csv" | "json"} format
 */
export function exportEntries(entries, format) {
  const records = entries
    .toReversed()
    .map(({ at, firstAt, count, gateway, agent, isKey, tool, site, target, outcome, done, decision }) => ({
      time: new Date(at).toISOString(),
      gateway,
      agent,
      key: isKey,
      tool,
      site,
      target,
      outcome,
      count,
      firstTime: new Date(firstAt).toISOString(),
      done: outcome === "ok" || (done ?? false),
      decision: decision ?? "",
    }));
  const text = format === "csv" ? asCsv(records) : JSON.stringify(records, null, 2);
  const name = `bbridge-journal-${new Date().toISOString().slice(0, 10)}.${format}`;
  saveFile(name, text, format === "csv" ? "text/csv" : "application/json");
}

/** @param {object[]} records */
function asCsv(records) {
  const rows = [Object.keys(records[0]), ...records.map(Object.values)];
  // Excel needs the byte order mark to read UTF-8.
  return `\ufeff${rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("")}`;
}

/** @param {unknown} value A page may have written it, so no spreadsheet may take it for a formula. */
function csvCell(value) {
  const text = String(value).replace(/^(?=\s*[=+\-@])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}
