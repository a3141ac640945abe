/** The small window in which the person approves a site or an action. It shows the oldest request. */

import { APPROVAL_ARMED_AFTER_MS } from "../shared/timings.js";
import { send, watchView } from "./background.js";
import { byId, make, setChildren, setText, show } from "./dom.js";
import { fitWindow } from "./fit-window.js";
import { askerName } from "./request-card.js";
import { describeApproval, siteLabel } from "./site-names.js";
import { say, translatePage } from "./words.js";

/** @import { Approval, ApprovalAnswer, ShownStep, View } from "../shared/view.js" */

/** @type {ApprovalAnswer[]} */
const ANSWERS = ["never", "no", "always", "once"];

/** @type {Approval | undefined} */
let shown;
let isArmed = false;
let timer = 0;

/** @param {boolean} isOn */
function setArmed(isOn) {
  isArmed = isOn;
  for (const answer of ANSWERS) byId(answer).setAttribute("aria-disabled", String(!isOn));
}

/** A click or a key that was meant for something else, or for the request before, must answer nothing. */
function armShortly() {
  setArmed(false);
  clearTimeout(timer);
  timer = setTimeout(setArmed, APPROVAL_ARMED_AFTER_MS, true);
}

/** @param {ApprovalAnswer} answer */
function give(answer) {
  if (shown && isArmed) send({ command: "approve", id: shown.id, answer });
}

/**
 * What a step would do, in words, and the arguments that those words leave out.
 * @param {ShownStep} step
 */
function wordsFor({ tool, target, field, details }) {
  const name = tool.replace("browser_", "");
  const valueOf = (/** @type {string} */ wanted) => details.find((each) => each.name === wanted)?.value;
  const without = (/** @type {string} */ said) => details.filter((each) => each.name !== said);
  const value = name === "fill" ? valueOf("value") : undefined;
  if (field?.kind === "choice" && value !== undefined)
    return {
      verb: say("willChoose"),
      object: say("willChooseIn", value, field.name),
      rest: without("value"),
    };
  if (field?.kind === "toggle" && (value === "true" || value === "false"))
    return {
      verb: say(value === "true" ? "willTick" : "willUntick"),
      object: field.name,
      rest: without("value"),
    };
  if (name === "dialog")
    return {
      verb: say(valueOf("accept") === "true" ? "willAccept" : "willDismiss"),
      object: target,
      rest: without("accept"),
    };
  return {
    verb: say(name === "evaluate" ? "willRunScript" : `will_${name}`) || name,
    object: target,
    rest: details,
  };
}

/** @param {ShownStep["page"]} page */
function pageLabel({ title, host }) {
  return [title, siteLabel(host)].filter(Boolean).join(" · ");
}

/**
 * @param {ShownStep} step
 * @param {boolean} namesPage
 */
function stepItem(step, namesPage) {
  const { verb, object, rest } = wordsFor(step);
  const page = namesPage
    ? [make("p", { className: "muted" }, make("bdi", {}, say("approveOnPage", pageLabel(step.page))))]
    : [];
  const quotes = rest.map(({ name, value }) =>
    make(
      "blockquote",
      { className: "quote" },
      make("span", { className: "muted" }, `${name}: `),
      make("bdi", {}, value),
    ),
  );
  return make("li", {}, make("b", {}, verb), " ", make("bdi", {}, object), ...page, ...quotes);
}

/**
 * @param {Approval} approval
 * @param {View} view
 */
function render(approval, view) {
  const { site, host, steps } = approval;
  const hasSeveralTabs = steps.some(({ page }) => page.tabId !== steps[0].page.tabId);
  setText("asker", say(steps.length ? "approveActions" : "approveVisit", askerName(approval, view)));
  setText("site", siteLabel(host));
  setText("page", hasSeveralTabs ? "" : (steps[0]?.page.title ?? ""));
  setChildren(
    "steps",
    steps.map((step) => stepItem(step, hasSeveralTabs)),
  );
  setText(
    "meaning",
    `${say(steps.length ? "approveActionsMeaning" : "approveVisitMeaning")} ${say("approveCovers", describeApproval(site))}`,
  );
  void fitWindow();
}

translatePage();
for (const answer of ANSWERS) byId(answer).onclick = () => give(answer);
addEventListener("resize", fitWindow);
addEventListener("keydown", ({ key }) => key === "Escape" && give("no"));
watchView((view) => {
  const [first, ...others] = view.requests.filter((request) => request.kind === "approval");
  if (first?.id !== shown?.id) armShortly();
  shown = first;
  show("answers", first);
  setText("more", others.length ? say("approveMore", others.length) : "");
  if (first) return render(first, view);
  setText("asker", say("approveGone"));
  for (const id of ["site", "page", "steps", "meaning"]) setText(id, "");
});
