// Mounts the picker named in the query string. `window.model()` reads what is chosen.
import Choices from "choices.js";
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import TomSelect from "tom-select";

const FRUIT = ["Apple", "Grapefruit", "Grape", "Mango"];

function reactSelect(place, isSearchable) {
  let chosen = "";
  const options = FRUIT.map((label) => ({ label, value: label }));
  const onChange = (option) => (chosen = option.value);
  flushSync(() =>
    createRoot(place).render(createElement(Select, { inputId: "fruit", options, isSearchable, onChange })),
  );
  return () => chosen;
}

function overSelect(place, Widget, multiple) {
  const select = place.appendChild(
    Object.assign(document.createElement("select"), { id: "fruit", multiple }),
  );
  select.append(...(multiple ? FRUIT : ["", ...FRUIT]).map((label) => new Option(label, label)));
  new Widget(select);
  return () => select.value;
}

const pickers = {
  "react-select": (place) => reactSelect(place, true),
  "react-select-without-search": (place) => reactSelect(place, false),
  "tom-select": (place) => overSelect(place, TomSelect, false),
  choices: (place) => overSelect(place, Choices, true),
};

window.model = pickers[location.search.slice(1)](document.querySelector("#picker"));
