/** A recorded step in plain words, in the person's language. */

import { MASK } from "../shared/page-text.js";
import { problemOf } from "../shared/routines/build.js";
import { withPlaceholders } from "../shared/routines/parameters.js";
import { targetFrom } from "../shared/routines/targets.js";
import { make } from "./dom.js";
import { say } from "./words.js";

/** @import { Values } from "../shared/routines/parameters.js" */
/** @import { PersonStep } from "../shared/routines/recording.js" */
/** @import { Description } from "../shared/routines/types.js" */

const LONGEST_SHOWN = 160;
/** @type {Record<string, string | undefined>} */
const KINDS = {
  button: "button",
  link: "link",
  textbox: "field",
  searchbox: "field",
  spinbutton: "field",
  combobox: "field",
  listbox: "field",
  option: "option",
  menuitem: "menuitem",
  tab: "tab",
};

/** @param {string} text */
export function shortened(text) {
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/**
 * @param {Description | undefined} description
 * @param {Values} examples
 */
function elementWords(description, examples) {
  if (!description) return say("thePage");
  const { role, name, row, heading, within = [] } = targetFrom(description, examples) ?? { ...description };
  const kind = say(`kind_${KINDS[role] ?? "other"}`);
  const own = !name ? say("unnamedElement", kind) : say(KINDS[role] ? "namedElement" : "quoted", name, kind);
  const place = heading ?? within.find((each) => each.name && each.role === "dialog")?.name;
  if (row) return say("inRowOf", own, row[0].text);
  return place ? say("inPlace", own, place) : own;
}

/**
 * @param {PersonStep} step
 * @param {Values} examples
 */
function sentenceFor({ tool, args, target, to, isSecret, isTooLarge }, examples) {
  const element = elementWords(target, examples);
  const value = shortened(withPlaceholders(args.value ?? args.text ?? "", examples));
  switch (tool) {
    case "browser_navigate":
      return say("step_go", shortened(withPlaceholders(args.url, examples, "url")));
    case "browser_fill":
    case "browser_type":
      if (args.secret) return say(`step_${args.secret.endsWith(":code") ? "code" : "password"}`, element);
      if (isSecret || isTooLarge) return say("step_fill_in", element);
      return value ? say("step_enter", value, element) : say("step_clear", element);
    case "browser_press":
      return say("step_press", args.key.replace("ControlOrMeta", "Ctrl"), element);
    case "browser_dialog":
      return args.text === undefined
        ? say(args.accept ? "step_ok" : "step_cancel")
        : say("step_answer", value);
    case "browser_upload":
      return say("step_upload", args.files.map((/** @type {File} */ { name }) => name).join(", "), element);
    case "browser_download":
      return target ? say("step_download", element) : say("step_keep_file");
    case "browser_drag":
      return to ? say("step_drag_to", element, elementWords(to, examples)) : say("step_drag", element);
    case "browser_hover":
      return say("step_hover", element);
  }
  if (target?.isChecked !== undefined)
    return say(
      target.role === "radio" ? "step_choose" : target.isChecked ? "step_untick" : "step_tick",
      element,
    );
  return say(
    args.count ? "step_double_click" : args.button === "right" ? "step_right_click" : "step_click",
    element,
  );
}

/**
 * Each parameter stands out by its name.
 * @param {PersonStep} step
 * @param {Values} examples
 */
export function stepWords(step, examples) {
  return sentenceFor(step, examples)
    .split(/\{\{([^{}|]+)(?:\|path)?\}\}/)
    .map((part, at) => (at % 2 ? make("mark", {}, part) : part));
}

/** @param {PersonStep} step What a run will check. */
export function effectWords({ effect: { url, sends, dialog, message, opensTab, download } }) {
  const seen = [
    sends && say("effectSends"),
    url && say("effectUrl", shortened(url.replace(/^https?:\/\//, ""))),
    dialog ? say("effectDialog", message ?? "") : message && say("effectMessage", message),
    opensTab && say("effectTab"),
    download && say("effectDownload"),
  ].filter(Boolean);
  return seen.length ? say("effects", seen.join(say("listSeparator"))) : "";
}

/** @param {PersonStep} step Why it cannot be kept, or "". */
export function problemWith(step) {
  if (step.isTooLarge) return say("problem_large");
  // The background has masked it.
  if (step.args.url?.includes(MASK)) return say("problem_address");
  const problem = problemOf(step);
  return problem ? say(`problem_${problem === "secret" && step.loginPart ? "login" : problem}`) : "";
}
