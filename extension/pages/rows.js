/** Lists whose rows the person can remove, such as keys, site rules and approvals. */

import { byId, make, setChildren } from "./dom.js";

/**
 * @typedef {object} Row
 * @property {string} title
 * @property {(string | HTMLElement | undefined | false)[]} [details] A line each.
 * @property {HTMLElement[]} [controls]
 * @property {{id: string, label: string, name: string, run: () => unknown}} remove `id` is the button's, and must
 *   tell the row from every other. `name` is for screen readers.
 */

/**
 * @param {string} id Of a `<ul class="rows" tabindex="-1">`.
 * @param {Row[]} rows
 * @param {string} [whenEmpty]
 */
export function showRows(id, rows, whenEmpty) {
  const items = rows.map(({ title, details = [], controls = [], remove }) => {
    const onclick = () => {
      // The button is about to go, and the next row's must not come under the same key press.
      byId(id).focus({ preventScroll: true });
      remove.run();
    };
    const button = make(
      "button",
      { id: remove.id, type: "button", ariaLabel: remove.name, onclick },
      remove.label,
    );
    const lines = details.flatMap((line) =>
      line ? [typeof line === "string" ? make("p", { className: "muted" }, line) : line] : [],
    );
    const words = make("div", { className: "grow" }, make("b", {}, make("bdi", {}, title)), ...lines);
    return make("li", { className: "row wrap" }, words, ...controls, button);
  });
  setChildren(id, items.length || !whenEmpty ? items : [make("li", { className: "muted" }, whenEmpty)]);
}
