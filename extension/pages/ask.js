/** The small window in which the person answers browser_ask_user. */

import { watchView } from "./background.js";
import { make, setChildren } from "./dom.js";
import { questionCard } from "./question.js";
import { say, translatePage } from "./words.js";

const id = new URLSearchParams(location.search).get("id");

translatePage();
watchView((view) => {
  const question = view.questions.find((candidate) => candidate.id === id);
  setChildren("question", [question ? questionCard(question) : make("p", {}, say("askGone"))]);
});
