/** The options page's rules for single sites, which apply as soon as they are changed. */

import { onSettingsChanged, updateSettings, withSiteRule } from "../shared/settings.js";
import { readSites } from "../shared/typed-sites.js";
import { byId, field, make, setChildren, setText } from "./dom.js";
import { complain, readField, say } from "./words.js";

/** @import { Settings, SiteRule } from "../shared/settings.js" */

/** @type {SiteRule[]} */
const RULES = ["allow", "read", "ask", "never"];

/** @param {SiteRule} chosen */
function ruleOptions(chosen) {
  return RULES.map((rule) =>
    make("option", { value: rule, defaultSelected: rule === chosen }, say(`rule_${rule}`)),
  );
}

/**
 * @param {string[]} sites
 * @param {SiteRule | null} rule
 */
async function setRule(sites, rule) {
  await updateSettings((old) => sites.reduce((settings, site) => withSiteRule(settings, site, rule), old));
  const words = rule ? say("ruleSaved", sites.join(", "), say(`rule_${rule}`)) : say("ruleRemoved", sites[0]);
  setText("rules-saved", words);
}

/**
 * @param {string} site
 * @param {SiteRule} rule
 * @param {string | undefined} closedBy A blocked site that covers this one.
 */
function ruleRow(site, rule, closedBy) {
  const choice = make("select", { id: `rule-${site}` }, ...ruleOptions(rule));
  choice.onchange = () => setRule([site], /** @type {SiteRule} */ (choice.value));
  const remove = make(
    "button",
    { id: `remove-rule-${site}`, className: "quiet", type: "button" },
    say("ruleRemove"),
  );
  remove.setAttribute("aria-label", say("ruleRemoveFor", site));
  remove.onclick = () => {
    field("rule-site").focus();
    return setRule([site], null);
  };
  const name = make("label", { className: "grow", htmlFor: choice.id }, site);
  if (closedBy) name.append(make("span", { className: "error" }, say("ruleClosedBy", closedBy)));
  return make("li", { className: "row" }, name, choice, remove);
}

/** @param {Settings} settings */
function showRules({ siteRules, blockedSites, pairings: [{ unlistedSites }] }) {
  field(`unlisted-${unlistedSites}`).checked = true;
  /** @type {[string, SiteRule][]} */
  const rules = [
    ...Object.entries(siteRules),
    ...blockedSites.map((site) => /** @type {[string, SiteRule]} */ ([site, "never"])),
  ];
  const rows = [...new Map(rules)]
    .sort(([one], [other]) => one.localeCompare(other))
    .map(([site, rule]) =>
      ruleRow(
        site,
        rule,
        rule === "never" ? undefined : blockedSites.find((each) => site.endsWith(`.${each}`)),
      ),
    );
  setChildren("site-rules", rows);
}

/** @param {Settings} saved */
export function startSiteRules(saved) {
  byId("rule-choice").append(...ruleOptions("read"));
  for (const choice of /** @type {const} */ (["allow", "ask"]))
    field(`unlisted-${choice}`).onchange = () =>
      updateSettings((old) => ({
        ...old,
        pairings: old.pairings.map((each) => ({ ...each, unlistedSites: choice })),
      }));
  byId("rule-form").onsubmit = async (event) => {
    event.preventDefault();
    const sites = readField("rule-site", readSites);
    if (sites?.length === 0) complain("rule-site", say("ruleNoSite"));
    if (!sites?.length) return;
    await setRule(sites, /** @type {SiteRule} */ (field("rule-choice").value));
    field("rule-site").value = "";
  };
  showRules(saved);
  onSettingsChanged(showRules);
}
