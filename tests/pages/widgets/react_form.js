// Controlled React fields, which ignore a value that is set behind React's back.
import { createElement as h, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const START = { guest: "old", day: "", room: "single", breakfast: false, nights: "1" };

function Booking() {
  const [state, setState] = useState(START);
  window.state = state;
  const bind = (name, property = "value") => ({
    [property]: state[name],
    onChange: ({ target }) => setState({ ...state, [name]: target[property] }),
  });
  const rooms = ["single", "double"].map((room) => h("option", { key: room, value: room }, `A ${room} room`));
  return h(
    "form",
    null,
    h("label", null, "Guest", h("input", bind("guest"))),
    h("label", null, "Day", h("input", { type: "date", ...bind("day") })),
    h("label", null, "Room", h("select", bind("room"), rooms)),
    h("label", null, "Breakfast", h("input", { type: "checkbox", ...bind("breakfast", "checked") })),
    h("label", null, "Nights", h("input", { type: "range", min: 1, max: 14, ...bind("nights") })),
    h("label", null, "Frozen", h("input", { value: "fixed", onChange() {} })),
    h("div", { style: { cursor: "pointer" }, onClick: () => setState(START) }, "Start over"),
  );
}

flushSync(() => createRoot(document.querySelector("#app")).render(h(Booking)));
