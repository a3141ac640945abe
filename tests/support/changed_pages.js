/**
 * Records the identity of a page's controls, changes the page at random, and looks for them again. It is bundled and
 * run in the page itself. Every change is undone before the next.
 */

import "./changed_pages_stub.js";

import { flushMutations, queryDeep, watchRoot } from "../../extension/content/dom/mutations.js";
import { describeElement } from "../../extension/content/identity/describe.js";
import { findIdentity } from "../../extension/content/identity/find.js";
import { isUsable } from "../../extension/content/identity/traits.js";
import { elementOf } from "../../extension/content/see/refs.js";
import { targetFor, targetFrom } from "../../extension/shared/routines/targets.js";

const ROLES = "button checkbox combobox menuitem option radio slider spinbutton switch tab treeitem";
const WIDGETS = ROLES.split(" ").map((role) => `[role=${role}]`);
const CONTROLS = `a[href], button, input:not([type=hidden]), select, textarea, ${WIDGETS}`;
const RECORDS = "tr:has(td), li, .card";
const OPEN_BOXES = "div, form, main, section, li, td, p";

let state = 0;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const pick = (list) => list[Math.floor(random() * list.length)];
const make = (html) =>
  Object.assign(document.createElement("template"), { innerHTML: html }).content.firstChild;
const inBody = (selector) => [...document.body.querySelectorAll(selector)];

let undo = [];

function insert(node, parent, before = null) {
  const [oldParent, oldNext] = [node.parentNode, node.nextSibling];
  parent.insertBefore(node, before);
  // A new web component of Lit's would draw itself only after the search.
  if (!oldParent) for (const each of [node, ...node.querySelectorAll("*")]) each.performUpdate?.();
  undo.push(() => (oldParent ? oldParent.insertBefore(node, oldNext) : node.remove()));
}

function setAttribute(element, name, value) {
  const old = element.getAttribute(name);
  element.setAttribute(name, value);
  undo.push(() => (old === null ? element.removeAttribute(name) : element.setAttribute(name, old)));
}

/** A page's author changes a web component as a whole. */
function outermostHost(element) {
  const { host } = element.getRootNode();
  return host ? outermostHost(host) : element;
}

function around(element) {
  const found = [];
  for (let each = element; each !== document.body; each = each.parentElement) found.push(each);
  return found;
}

/** A copy of the element's row, for another record. */
function addRecord(element) {
  const record = element.closest(RECORDS);
  // A copy with no words of its own would be the same record.
  const own =
    record &&
    [...record.querySelectorAll("button")].reduce(
      (text, each) => text.replace(each.textContent, ""),
      record.textContent,
    );
  if (!/[\p{L}\p{N}]/u.test(own ?? "")) return;
  const copy = record.cloneNode(true);
  const texts = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
  while (texts.nextNode())
    if (!texts.currentNode.parentElement.closest("button"))
      texts.currentNode.data = texts.currentNode.data.replace(/[\p{L}\p{N}]+/gu, "$&ford");
  for (const each of copy.querySelectorAll("*")) {
    for (const name of ["id", "for", "checked"]) each.removeAttribute(name);
    for (const name of ["aria-label", "href"])
      if (each.hasAttribute(name)) each.setAttribute(name, `${each.getAttribute(name)}ford`);
  }
  insert(copy, record.parentNode, record);
}

const CHANGES = {
  restyled(element) {
    const rules = ["text-transform: uppercase", "font: italic 19px serif", "padding: 7px", "color: teal"];
    insert(make(`<style>a, button, label, th, h2 { ${pick(rules)} !important }</style>`), document.head);
    for (const each of around(element))
      setAttribute(each, "class", `x${Math.floor(random() * 1e6)} ${each.className}`);
  },
  wrapped(element) {
    const inner = pick(
      around(element).filter((each) => !each.matches("tr, td, th, tbody, thead, li, caption, legend")),
    );
    const wrapper = make(pick(["<div></div>", "<span></span>", '<div class="wrapper"></div>']));
    insert(wrapper, inner.parentNode, inner);
    insert(inner, wrapper);
  },
  reordered(element) {
    const movable = around(element).filter(
      (each) => !each.matches("td, th, thead, tbody") && each.parentNode.children.length > 1,
    );
    const { parentNode } = element.closest(RECORDS) ?? pick(movable);
    for (const child of [...parentNode.children].filter(
      (each) => !each.matches("h2, h3, legend, tr:not(:has(td))"),
    ))
      if (random() < 0.5) insert(child, parentNode);
  },
  extended(element) {
    addRecord(element);
    const additions = [
      "<button>Share</button>",
      "<p>New this week</p>",
      '<a href="/news">News</a>',
      "<input aria-label=Coupon>",
    ];
    // Words inside the target or its label would rename it.
    const isOpen = (each) => each.matches(OPEN_BOXES) && !element.contains(each) && !each.closest("label");
    for (const box of [
      pick(inBody(OPEN_BOXES).filter(isOpen)) ?? document.body,
      pick([...around(element).filter(isOpen), document.body]),
    ])
      insert(make(pick(additions)), box, box.firstChild);
  },
  removed(element) {
    addRecord(element);
    insert(random() < 0.5 ? element : (element.closest(RECORDS) ?? element), document.createElement("div"));
  },
  doubled(element) {
    const own = element.closest("label") ?? element;
    const original = random() < 0.5 ? own : (element.closest(RECORDS) ?? own);
    const copy = original.cloneNode(true);
    // With its id, the copy would take the original's label away.
    for (const each of [copy, ...copy.querySelectorAll("[id]")]) each.removeAttribute("id");
    insert(copy, original.parentNode, random() < 0.5 ? original : original.nextSibling);
  },
  renamed(element, control) {
    addRecord(element);
    setAttribute(control, "aria-labelledby", "");
    setAttribute(control, "aria-label", `${control.ariaLabel ?? element.textContent.trim()} all`);
  },
};

/** For up to `rounds` controls and each kind of change, what was found: the `same` element, `none`, or an `other`. */
globalThis.tryChanges = (seed, rounds, eachOnce = false) => {
  state = seed;
  watchRoot(document);
  const controls = queryDeep(CONTROLS).filter(isUsable);
  const outcomes = [];
  for (let round = 0; round < rounds && controls.length; round++) {
    const element = pick(controls);
    if (eachOnce) controls.splice(controls.indexOf(element), 1);
    const target = targetFrom(describeElement(element), {});
    if (!target)
      outcomes.push({ change: "none", found: "no identity", target: element.outerHTML.slice(0, 200) });
    for (const [change, apply] of target ? Object.entries(CHANGES) : []) {
      apply(outermostHost(element), element);
      flushMutations();
      const { ref } = findIdentity({ target: targetFor(target, {}), afresh: true });
      outcomes.push({
        change,
        found: ref === null ? "none" : elementOf(ref) === element ? "same" : "other",
        target,
      });
      for (const step of undo.reverse()) step();
      undo = [];
      flushMutations();
    }
  }
  return outcomes;
};
