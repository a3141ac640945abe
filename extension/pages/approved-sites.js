/** The approvals given with "This time" that still hold, as the popup and the options page both list them. */

import { perform } from "./background.js";
import { decide } from "./decisions.js";
import { show } from "./dom.js";
import { showRows } from "./rows.js";
import { describeApproval, siteLabel } from "./site-names.js";
import { agentName, language, say } from "./words.js";

const clock = new Intl.DateTimeFormat(language, { timeStyle: "short" });

/** @param {import("../shared/view.js").View} view */
export function showApprovedSites(view) {
  const rows = view.approvedSites.map(({ id, pairing, agent, isKey, site, until }) => {
    const who = agentName(isKey ? say("keyNamed", agent) : agent, pairing, view);
    const run = () =>
      decide(say("approvalEnded", siteLabel(site)), () => perform({ command: "endApproval", id }));
    return {
      title: describeApproval(site),
      details: [say("approvedUntil", who, clock.format(until))],
      remove: { id: `end-approval-${id}`, label: say("approvalEnd"), name: say("approvalEndFor", site), run },
    };
  });
  show("approved-section", rows.length);
  showRows("approved-sites", rows);
}
