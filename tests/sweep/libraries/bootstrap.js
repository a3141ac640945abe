import { Popover, Tooltip } from "bootstrap";
import "bootstrap/dist/css/bootstrap.css";

import { FRUITS, ROWS, show } from "../scene.js";

const each = (write) => FRUITS.map(write).join("");
const opener = (kind, id, name) =>
  `<button class="btn" data-bs-toggle="${kind}" data-bs-target="#${id}">${name}</button>`;
const rows = (count) =>
  ROWS.slice(0, count)
    .map((row) => `<tr><td>${row.join("<td>")}`)
    .join("");
const photo = (colour, at) =>
  `<div class="carousel-item ${at ? "" : "active"}"><img width="400" height="200" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' style='background: ${colour}'/>"></div>`;

show(
  {
    dropdown: {
      view: `<button class="btn" data-bs-toggle="dropdown">Fruit</button><div class="dropdown-menu">${each((name) => `<a class="dropdown-item" href="#">${name}</a>`)}</div>`,
    },
    collapse: {
      view: each(
        (name) =>
          `${opener("collapse", name, name)}<p class="collapse" id="${name}">Ripe ${name.toLowerCase()}s</p>`,
      ),
    },
    tabs: {
      view: `<nav class="nav nav-tabs" role="tablist">${each((name) => opener("tab", name, name))}</nav><div class="tab-content">${each((name) => `<p class="tab-pane fade" id="${name}">Ripe ${name.toLowerCase()}s</p>`)}</div>`,
    },
    modal: {
      view: `${opener("modal", "box", "Delete")}<div class="modal fade" id="box" tabindex="-1"><div class="modal-dialog"><div class="modal-content">Really<button data-bs-dismiss="modal">Yes</button></div></div></div>`,
    },
    offcanvas: {
      view: `${opener("offcanvas", "side", "Help")}<div class="offcanvas offcanvas-end" id="side" tabindex="-1">Manual<button class="btn-close" data-bs-dismiss="offcanvas"></button></div>`,
    },
    carousel: {
      view: `<div class="carousel slide" id="slides"><div class="carousel-inner">${each((name, at) => `<p class="carousel-item ${at ? "" : "active"}">${name}</p>`)}</div></div><button data-bs-target="#slides" data-bs-slide="next">Next</button>`,
    },
    photos: {
      view: `<div class="carousel slide" id="slides"><div class="carousel-inner">${["navy", "gold", "teal"].map(photo).join("")}</div></div><button data-bs-target="#slides" data-bs-slide="next">Next</button>`,
    },
    delayed: {
      view: `<button class="btn" onmousemove="setTimeout(() => menu.classList.add('show'), 300)">File</button><div class="dropdown-menu" id="menu"><a class="dropdown-item" href="#">Export</a></div>`,
    },
    more: {
      rows: ROWS,
      view: `<table class="table"><tr><th>Name<th>Age${rows(10)}<tr><td colspan="2"><button class="btn">Show all 60</button></table>`,
    },
    captioned: {
      view: `<div class="table-responsive" tabindex="0"><table class="table"><caption>People</caption>${rows(3)}</table></div>`,
    },
    icons: {
      view: ["Poor", "Fair", "Good"]
        .map(
          (name) =>
            `<label title="${name}"><input class="form-check-input" type="radio" name="rating"></label>`,
        )
        .join(""),
    },
    deferred: {
      view: `<p style="height: 5000px">Top</p><div style="content-visibility: auto">${each((name) => `<button class="btn">${name}</button>`)}</div>`,
    },
    tips: {
      view: `<button id="tip" title="Keeps a copy">Save</button> <button id="pop" data-bs-content="Writes often">Author</button>`,
    },
    alert: {
      view: `<p class="alert alert-dismissible fade show" role="alert">Saved<button class="btn-close" data-bs-dismiss="alert" aria-label="Close"></button></p>`,
    },
  },
  ({ view }, root) => {
    root.innerHTML = view;
    if (root.querySelector("#tip")) window.tips = [new Tooltip("#tip"), new Popover("#pop")];
  },
);
