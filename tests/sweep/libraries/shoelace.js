import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

import { FRUITS, show } from "../scene.js";

const each = (write) => FRUITS.map(write).join("");
const OPTIONS = each((name) => `<sl-option value="${name}">${name}</sl-option>`);

show(
  {
    text: {
      fills: [["textbox", "Ada", "Ada"]],
      view: `<sl-input label="Name" value="old" clearable></sl-input>`,
    },
    select: {
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: `<sl-select label="Fruit" value="Apple">${OPTIONS}</sl-select>`,
    },
    several: {
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: `<sl-select label="Fruit" value="Apple" multiple>${OPTIONS}</sl-select>`,
    },
    range: { fills: [["slider", "42", 42]], view: `<sl-range label="Volume"></sl-range>` },
    toggle: { fills: [["switch", "true", true]], view: `<sl-switch>Alerts</sl-switch>` },
    radios: {
      fills: [["radiogroup", "Grape", "Grape"]],
      view: `<sl-radio-group label="Fruit" value="Apple">${each((name) => `<sl-radio value="${name}">${name}</sl-radio>`)}</sl-radio-group>`,
    },
    details: {
      view: each((name) => `<sl-details summary="${name}">Ripe ${name.toLowerCase()}s</sl-details>`),
    },
    tabs: {
      view: `<sl-tab-group>${each((name) => `<sl-tab slot="nav" panel="${name}">${name}</sl-tab><sl-tab-panel name="${name}">Ripe ${name.toLowerCase()}s</sl-tab-panel>`)}</sl-tab-group>`,
    },
    menu: {
      view: `<sl-dropdown><sl-button slot="trigger">File</sl-button><sl-menu><sl-menu-item>Export<sl-menu slot="submenu"><sl-menu-item>Spreadsheet</sl-menu-item></sl-menu></sl-menu-item><sl-menu-item type="checkbox">Autosave</sl-menu-item></sl-menu></sl-dropdown>`,
    },
    dialog: {
      view: `<sl-tooltip content="Cannot be undone"><sl-button onclick="box.show()">Delete</sl-button></sl-tooltip><sl-dialog id="box" label="Really">Think twice</sl-dialog>`,
    },
    tree: {
      view: `<sl-tree><sl-tree-item>Citrus<sl-tree-item>Lime</sl-tree-item></sl-tree-item><sl-tree-item>Nut</sl-tree-item></sl-tree>`,
    },
    carousel: {
      view: `<sl-carousel navigation style="width: 400px">${each((name) => `<sl-carousel-item>${name}</sl-carousel-item>`)}</sl-carousel>`,
    },
  },
  ({ view }, root) => {
    root.innerHTML = view;
    const widget = root.firstElementChild;
    Object.defineProperty(window, "state", { get: () => widget.checked ?? widget.value });
  },
);
