/** The window in which the person comments on what they point at. No page can read it, or hear its keys. */

import { MOST_PICKS } from "../shared/view.js";
import { send, watchView } from "./background.js";
import { byId, make, setText, show } from "./dom.js";
import { fitWindow } from "./fit-window.js";
import { obstacleTo } from "./popup-tab.js";
import { askerName } from "./request-card.js";
import { siteLabel } from "./site-names.js";
import { say, translatePage } from "./words.js";

/** @import { PointingView, View } from "../shared/view.js" */

const id = new URLSearchParams(location.search).get("id") ?? "";
/** @type {Map<string, HTMLLIElement>} Rows are kept, so that an update disturbs no typing. */
const rows = new Map();
let latestAt = 0;

translatePage();
addEventListener("resize", fitWindow);
byId("done").onclick = () => send({ command: "answer", id, status: "done" });
byId("decline").onclick = () => send({ command: "answer", id, status: "declined" });
addEventListener("keydown", (event) => {
  const { key, shiftKey, isComposing, repeat, target } = event;
  const sends = key === "Enter" && !shiftKey && target instanceof HTMLTextAreaElement;
  if (isComposing || repeat || !(sends || key === "Escape")) return;
  event.preventDefault();
  // The window stays until the key is up again, or the page would get that half.
  addEventListener("keyup", () => byId(sends ? "done" : "decline").click(), { once: true });
});
for (const event of [chrome.tabs.onActivated, chrome.tabs.onUpdated])
  event.addListener(() => byId("offer").hidden || send({ command: "refresh" }));
watchView(async (view) => {
  const pointing = view.requests.find((request) => request.id === id);
  show("gone", !pointing);
  show("pointing", pointing);
  if (pointing?.kind !== "pointing") return;
  render(pointing, view);
  if (pointing.tabId === null) await showOffer(pointing, view);
  void fitWindow();
});

/**
 * @param {PointingView} pointing
 * @param {View} view
 */
function render(pointing, view) {
  const { agent, message, site, tabId, picks, latest } = pointing;
  const asker = askerName(pointing, view);
  setText("asker", !agent ? siteLabel(site) : site ? say("askFromOn", asker, site) : say("askFrom", asker));
  show("message", message);
  setText("message", message);
  show("offer", tabId === null);
  for (const each of ["help", "to-page", "done"]) show(each, tabId !== null);
  byId("to-page").onclick = () => send({ command: "showTab", tabId: tabId ?? -1 });
  byId("done").toggleAttribute("disabled", !picks.length);
  const help = !picks.length ? "pointFirst" : picks.length < MOST_PICKS ? "pointMore" : "pointFull";
  setText("help", say(help, MOST_PICKS));

  for (const [pickId, row] of rows)
    if (!picks.some((pick) => pick.id === pickId)) rows.delete(pickId) && row.remove();
  picks.forEach((pick, at) => {
    if (!rows.has(pick.id)) rows.set(pick.id, byId("picks").appendChild(rowFor(pick)));
    rows
      .get(pick.id)
      ?.querySelector(".number")
      ?.replaceChildren(`${at + 1}`);
  });
  if (latest && latest.at !== latestAt) rows.get(latest.id)?.querySelector("textarea")?.focus();
  latestAt = latest?.at ?? 0;
}

/** @param {PointingView["picks"][number]} pick */
function rowFor({ id: pick, name, comment }) {
  const box = make("textarea", { value: comment, rows: 2, maxLength: 2000, dir: "auto" });
  Object.assign(box, { placeholder: say("pointComment"), ariaLabel: say("pointCommentOn", name) });
  box.oninput = () => send({ command: "commentOnPick", id, pick, comment: box.value });
  const onclick = () => {
    byId("picks").focus({ preventScroll: true });
    send({ command: "removePick", id, pick });
  };
  const heading = make(
    "div",
    { className: "row" },
    make("b", { className: "number" }),
    make("bdi", { className: "name code grow clip", title: name }, name),
    make("button", { id: `remove-${pick}`, className: "remove quiet", onclick }, say("pointRemove")),
  );
  return make("li", {}, heading, box);
}

/**
 * The agent has no tab, so the person is offered the one that they looked at last.
 * @param {PointingView} pointing
 * @param {View} view
 */
async function showOffer({ pairing }, view) {
  const inFront = await chrome.tabs.query({ active: true, windowType: "normal" });
  const [tab] = inFront.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const receiver = view.pairings.find((each) => each.id === pairing);
  const isTaken = view.tabs.some((held) => held.id === tab?.id && held.pairing !== null);
  const obstacle = tab && receiver && !isTaken ? obstacleTo(tab, receiver) : "pointOtherTab";
  const title = `${siteLabel(URL.parse(tab?.url ?? "")?.hostname ?? "")} (${tab?.title?.slice(0, 80)})`;
  setText("offer-text", obstacle ? say("pointOtherTab") : say("pointOfferTab", title));
  byId("offer").dataset.subject = String(tab?.id);
  show("share-and-point", !obstacle);
  byId("share-and-point").onclick = () => send({ command: "point", tabId: tab.id ?? -1, pairing });
}
