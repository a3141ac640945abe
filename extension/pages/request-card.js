/** A request that waits for the person, as the popup shows it. A question looks the same in its own window. */

import { send } from "./background.js";
import { make } from "./dom.js";
import { originLabel, siteLabel } from "./site-names.js";
import { agentName, say } from "./words.js";

/** @import { Approval, LoginRequest, PointingView, Question, RequestView, View } from "../shared/view.js" */

/**
 * @param {Approval | LoginRequest | PointingView | Question} request
 * @param {View} view
 */
export function askerName(request, view) {
  const { agent, pairing } = request;
  const isKey = "isKey" in request && request.isKey;
  return agentName(
    isKey ? say("approveWithKey", agent) : agent === "default" ? say("anAgent") : agent,
    pairing,
    view,
  );
}

/**
 * Approvals and sign-ins are answered in their window, which shows all that they grant.
 * @param {RequestView} request
 * @param {View} view
 */
export function requestCard(request, view) {
  if (request.kind === "question") return questionCard(request, view);
  const { id, site } = request;
  const words =
    request.kind === "signIn"
      ? say("signInWaits")
      : request.kind === "login"
        ? say("loginRequest", askerName(request, view), request.name)
        : request.kind === "pointing"
          ? say(request.agent ? "pointAsked" : "pointGoesOn", askerName(request, view))
          : say(request.steps.length ? "approveActions" : "approveVisit", askerName(request, view));
  const onclick = () => send({ command: "showRequest", id });
  return make(
    "div",
    { className: "question row" },
    make(
      "p",
      { className: "asker grow" },
      `${words} `,
      make("b", {}, (request.kind === "login" ? originLabel : siteLabel)(site)),
    ),
    make("button", { id: `show-request-${id}`, className: "primary", onclick }, say("showRequest")),
  );
}

/**
 * @param {Question} question
 * @param {View} view
 */
function questionCard(question, view) {
  const { id, message, site } = question;
  const agent = askerName(question, view);
  // No button takes the focus: the person may be typing as this appears.
  const answers = [
    answerButton(id, "declined", "decline", say("askDecline")),
    answerButton(id, "done", "done primary", say("askDone")),
  ];
  const parts = [
    make("b", { className: "asker" }, site ? say("askFromOn", agent, site) : say("askFrom", agent)),
    make("blockquote", { className: "quote", dir: "auto", tabIndex: 0 }, message),
    make("p", { className: "muted" }, say("askCaution")),
    make("div", { className: "row answers" }, ...answers),
  ];
  return make("div", { className: "question column" }, ...parts);
}

/**
 * @param {string} id
 * @param {"done" | "declined"} status
 * @param {string} className
 * @param {string} label
 */
function answerButton(id, status, className, label) {
  const onclick = () => send({ command: "answer", id, status });
  return make("button", { id: `${status}-${id}`, className, onclick }, label);
}
