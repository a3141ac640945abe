/** The options page's rules for single sites, which apply as soon as they are changed. */

import { ruleNameFor } from "../shared/settings-changes.js";
import { withSiteRule } from "../shared/settings.js";
import { isNetwork, isUnder, splitRule } from "../shared/sites.js";
import { readEntries, wholeSite } from "../shared/typed-sites.js";
import { InputError } from "../shared/typed.js";
import { changeSettings } from "./decisions.js";
import { byId, field, make, setText } from "./dom.js";
import { showRows } from "./rows.js";
import { describeRule, showCoverage } from "./site-names.js";
import { readField, say } from "./words.js";

/** @import { Settings, SiteRule } from "../shared/settings.js" */

/** @type {SiteRule[]} */
const RULES = ["allow", "read", "ask", "never"];
// Thousands of rows would freeze the page. The box of blocked sites lists them all.
const MOST_BLOCKED_ROWS = 200;

/** @type {Settings} */
let settings;

/**
 * @param {SiteRule} chosen
 * @param {SiteRule[]} rules
 */
function ruleOptions(chosen, rules = RULES) {
  return rules.map((rule) =>
    make("option", { value: rule, defaultSelected: rule === chosen }, say(`rule_${rule}`)),
  );
}

/**
 * @param {string[]} names
 * @param {SiteRule | null} rule
 */
function setRule(names, rule) {
  const sites = names.map((name) => describeRule(rule === "never" ? wholeSite(splitRule(name).host) : name));
  const listed = sites.join(say("listSeparator"));
  const done = rule ? say("ruleSaved", listed, say(`rule_${rule}`)) : say("ruleRemoved", listed);
  return changeSettings(done, (old) => names.reduce((each, name) => withSiteRule(each, name, rule), old));
}

/** @param {string} name Why its rule would have no effect, or "". */
function overruled(name) {
  const blocked = settings.blockedSites.find((site) => site !== name && isUnder(splitRule(name).host, site));
  return blocked ? say("ruleClosedBy", blocked) : "";
}

/**
 * @param {[name: string, rule: SiteRule]} entry
 * @returns {import("./rows.js").Row}
 */
function ruleRow([name, rule]) {
  const title = describeRule(name);
  const options = ruleOptions(rule, isNetwork(name) ? [rule] : RULES);
  const choice = make("select", { id: `rule-${name}`, ariaLabel: title }, ...options);
  choice.onchange = () => setRule([name], /** @type {SiteRule} */ (choice.value));
  const warning = rule !== "never" && overruled(name);
  return {
    title,
    details: [warning && make("p", { className: "error" }, warning)],
    controls: [choice],
    remove: {
      id: `remove-rule-${name}`,
      label: say("ruleRemove"),
      name: say("ruleRemoveFor", title),
      run: () => setRule([name], null),
    },
  };
}

/** @param {Settings} saved */
export function showSiteRules(saved) {
  settings = saved;
  const { siteRules, blockedSites } = saved;
  /** @type {Map<string, SiteRule>} */
  const rules = new Map(Object.entries(siteRules));
  for (const site of blockedSites.slice(-MOST_BLOCKED_ROWS)) rules.set(site, "never");
  const sorted = [...rules].sort(([one], [other]) =>
    splitRule(one).site.localeCompare(splitRule(other).site),
  );
  showRows("site-rules", sorted.map(ruleRow));
  const more = blockedSites.length - MOST_BLOCKED_ROWS;
  setText("more-rules", more > 0 ? say("moreBlocked", more) : "");
  showPreview();
}

function chosenRule() {
  return /** @type {SiteRule} */ (field("rule-choice").value);
}

/** @param {string} typed */
function readRuleNames(typed) {
  const names = readEntries(typed).map((entry) => ruleNameFor(settings, entry, chosenRule()));
  if (!names.length) throw new InputError("ruleNoSite");
  return [...new Set(names)];
}

function showPreview() {
  showCoverage("rule-coverage", () =>
    readRuleNames(field("rule-site").value).map((name) => {
      const old = settings.blockedSites.includes(name) ? "never" : settings.siteRules[name];
      const replaces = old && old !== chosenRule() && say("ruleReplaces", say(`rule_${old}`));
      const warning = replaces || (chosenRule() !== "never" && overruled(name));
      return warning ? `${describeRule(name)} — ${warning}` : describeRule(name);
    }),
  );
}

export function startSiteRules() {
  byId("rule-choice").append(...ruleOptions("read"));
  byId("rule-form").oninput = showPreview;
  byId("rule-form").onsubmit = async (event) => {
    event.preventDefault();
    const names = readField("rule-site", readRuleNames);
    if (!names || !(await setRule(names, chosenRule()))) return;
    field("rule-site").value = "";
    showPreview();
  };
}
