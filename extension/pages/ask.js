/** The small window in which the person answers browser_ask_user. */

import { watchView } from "./background.js";
import { make, setChildren } from "./dom.js";
import { fitWindow } from "./fit-window.js";
import { requestCard } from "./request-card.js";
import { say, translatePage } from "./words.js";

const id = new URLSearchParams(location.search).get("id");

translatePage();
// Chromium's debugging bar comes and goes in this window too.
addEventListener("resize", fitWindow);
watchView((view) => {
  const question = view.requests.find((request) => request.id === id);
  setChildren("question", [question ? requestCard(question, view) : make("p", {}, say("askGone"))]);
  void fitWindow();
});
