import { createVuetify } from "vuetify";
import * as components from "vuetify/components";
import "vuetify/styles";

import { ROWS } from "../scene.js";
import { showVue } from "../vue.js";

const HEADERS = ["name", "age"].map((key) => ({ key, title: key }));

showVue(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: `<v-text-field v-model="value" label="Name" clearable counter />`,
    },
    select: {
      initial: "City 1",
      fills: [["combobox", "City 150", "City 150"]],
      view: `<v-select v-model="value" :items="CITIES" label="City" />`,
    },
    autocomplete: {
      initial: "Grapefruit",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: `<v-autocomplete v-model="value" :items="FRUITS" label="Fruit" />`,
    },
    chips: {
      initial: [],
      fills: [["combobox", ["Grape", "Kiwi"], ["Grape", "Kiwi"]]],
      view: `<v-combobox v-model="value" :items="FRUITS" multiple chips label="Fruit" />`,
    },
    code: { initial: "", fills: [["textbox", "481516", "481516"]], view: `<v-otp-input v-model="value" />` },
    slider: {
      initial: 30,
      fills: [["slider", "42", 42]],
      view: `<v-slider v-model="value" :step="1" label="Volume" />`,
    },
    box: {
      initial: false,
      fills: [["checkbox", "true", true]],
      view: `<v-checkbox v-model="value" label="Alerts" />`,
    },
    panels: {
      view: `<v-expansion-panels><v-expansion-panel v-for="each in FRUITS" :title="each" :text="'Ripe ' + each.toLowerCase() + 's'" /></v-expansion-panels>`,
    },
    tabs: {
      initial: "Apple",
      view: `<v-tabs v-model="value"><v-tab v-for="each in FRUITS" :value="each">{{ each }}</v-tab></v-tabs><v-tabs-window v-model="value"><v-tabs-window-item v-for="each in FRUITS" :value="each">Ripe {{ each.toLowerCase() }}s</v-tabs-window-item></v-tabs-window>`,
    },
    menu: {
      view: `<v-btn>File<v-menu activator="parent"><v-list><v-list-item v-for="each in FRUITS" :title="each" link /></v-list></v-menu></v-btn>`,
    },
    dialog: {
      initial: false,
      view: `<v-btn @click="value = true">Delete</v-btn><v-dialog v-model="value"><v-card title="Really"><v-btn @click="value = false">Yes</v-btn></v-card></v-dialog>`,
    },
    table: {
      rows: ROWS,
      data: { HEADERS },
      view: `<v-data-table-virtual :headers="HEADERS" :items="PEOPLE" height="300" />`,
    },
  },
  createVuetify({ components }),
  (view) => `<v-app><v-main>${view}</v-main></v-app>`,
);
