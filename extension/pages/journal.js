/** The journal page: what agents did, with filters, export and clearing. */

import { ENTRY_PREFIX, kindOf, storedEntries } from "../shared/journal.js";
import { readableHost } from "../shared/punycode.js";
import { isUnder } from "../shared/sites.js";
import { sortSites } from "../shared/typed-sites.js";
import { perform, watchView } from "./background.js";
import { decide } from "./decisions.js";
import { outcomeLabel, outcomeOf, timeLabel, whatOf } from "./journal-words.js";
import { byId, field, make, setChildren, setText, show } from "./dom.js";
import { exportEntries } from "./journal-export.js";
import { language, say, translatePage } from "./words.js";

/** @import { Attempt, Entry } from "../shared/journal.js" */

const PAGE_ROWS = 100;
const clock = new Intl.DateTimeFormat(language, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(language, { dateStyle: "full" });

/** @type {Map<string, Entry>} */
const stored = new Map();
/** @type {Attempt[]} */
let running = [];
let shownRows = PAGE_ROWS;

translatePage();
const loaded = storedEntries().then((entries) => {
  for (const entry of entries) stored.set(ENTRY_PREFIX + entry.serial, entry);
});
chrome.storage.local.onChanged.addListener(async (changes) => {
  // Word of a removal can overtake the reading that still has the entry.
  await loaded;
  const names = Object.keys(changes).filter((name) => name.startsWith(ENTRY_PREFIX));
  for (const name of names) {
    const entry = /** @type {Entry | undefined} */ (changes[name].newValue);
    if (entry) stored.set(name, entry);
    else stored.delete(name);
  }
  if (names.length) render();
});
await loaded;
render();
watchView((view) => {
  if (JSON.stringify(view.running) === JSON.stringify(running)) return;
  running = view.running;
  render();
});

byId("filters").oninput = () => {
  shownRows = PAGE_ROWS;
  render();
};
byId("more").onclick = () => {
  shownRows += PAGE_ROWS;
  render();
};
byId("export-csv").onclick = () => exportEntries(matching(allEntries()), "csv");
byId("export-json").onclick = () => exportEntries(matching(allEntries()), "json");
byId("clear").onclick = () => /** @type {HTMLDialogElement} */ (byId("clearing")).showModal();
byId("clear-all").onclick = () =>
  decide(say("journalCleared"), async () => {
    const entries = await perform({ command: "clearJournal" });
    return () => perform({ command: "restoreJournal", entries });
  });

/** Newest first. */
function allEntries() {
  return [...stored.values()].sort((one, other) => other.serial - one.serial);
}

/** @param {Attempt} attempt */
function whoOf({ agent, isKey }) {
  return isKey ? say("keyNamed", agent) : agent || say("aSharedTab");
}

/** @param {Attempt} attempt */
function agentAndGateway(attempt) {
  return say("agentOf", whoOf(attempt), attempt.gateway);
}

/**
 * @template {Attempt} T
 * @param {T[]} attempts
 */
function matching(attempts) {
  const [who, kind] = [field("agent-filter").value, field("outcome-filter").value];
  const words = field("search").value.normalize("NFKC").toLowerCase().split(/\s+/).filter(Boolean);
  // A word that is an address, in any form, also stands for its site.
  const sought = words.map((word) => [word, ...sortSites(word).sites]);
  return attempts.filter((attempt) => {
    if ((who && agentAndGateway(attempt) !== who) || (kind && kindOf(attempt) !== kind)) return false;
    const texts = [
      agentAndGateway(attempt),
      whatOf(attempt),
      attempt.site,
      readableHost(attempt.site),
      outcomeOf(attempt),
      attempt.tool,
      attempt.outcome,
    ];
    const text = texts.join("\n").normalize("NFKC").toLowerCase();
    return sought.every((forms) => forms.some((form) => text.includes(form) || isUnder(attempt.site, form)));
  });
}

function render() {
  const all = allEntries();
  showAgents([...running, ...all]);
  const found = matching(all);
  const rows = matching(running).map(rowFor);
  let day = "";
  for (const entry of found.slice(0, shownRows)) {
    if (calendar.format(entry.at) !== day) {
      day = calendar.format(entry.at);
      rows.push(make("tr", { className: "day" }, make("th", { colSpan: 5, scope: "colgroup" }, day)));
    }
    rows.push(rowFor(entry));
  }
  setChildren("entries", rows);
  show("table", rows.length);
  show("more", found.length > shownRows);
  setText("count", all.length ? say("journalCount", found.length, all.length) : say("noActivity"));
  for (const id of ["export-csv", "export-json"]) field(id).disabled = !found.length;
}

/** @param {Attempt[]} attempts */
function showAgents(attempts) {
  const chosen = field("agent-filter").value;
  const names = [...new Set([chosen, ...attempts.map(agentAndGateway)])].filter(Boolean).sort();
  const options = names.map((name) => make("option", { value: name }, name));
  setChildren("agent-filter", [make("option", { value: "" }, say("allAgents")), ...options]);
  field("agent-filter").value = chosen;
}

/** @param {Attempt & Partial<Entry>} attempt */
function rowFor(attempt) {
  const { at, firstAt = at, count = 1, gateway, site, outcome } = attempt;
  const repeats = count > 1 ? say("repeatedSince", count, clock.format(firstAt)) : "";
  const code = kindOf(attempt) === "failed" ? outcome : "";
  /** @param {string} text */
  const aside = (text) => make("small", { className: "muted" }, text);
  const cells = [
    [timeLabel(at, clock)],
    [make("bdi", {}, whoOf(attempt)), aside(gateway)],
    [whatOf(attempt), aside(repeats)],
    [readableHost(site), aside(readableHost(site) === site ? "" : site)],
    [outcomeLabel(attempt), aside(code)],
  ];
  return make("tr", { className: kindOf(attempt) }, ...cells.map((parts) => make("td", {}, ...parts)));
}
