import * as all from "quasar";
import "quasar/dist/quasar.css";
import iconSet from "quasar/icon-set/svg-material-icons.js";

import { ROWS } from "../scene.js";
import { showVue } from "../vue.js";

const TREE = [{ label: "Citrus", children: [{ label: "Lime" }] }, { label: "Nut" }];
const COLUMNS = ["name", "age"].map((name) => ({ name, label: name, field: name }));
const matching = (all, text) => all.filter((each) => each.toLowerCase().includes(text.toLowerCase()));
const RIPE = "Ripe {{ each.toLowerCase() }}s";

showVue(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: `<q-input v-model="value" label="Name" clearable counter :debounce="300" />`,
    },
    mask: {
      initial: "",
      fills: [
        ["textbox", "5551234567", "(555) 123-4567"],
        ["textbox", "call me", "call me"],
      ],
      view: `<q-input v-model="value" label="Phone" mask="(###) ###-####" />`,
    },
    number: {
      initial: 3,
      fills: [["spinbutton", "7", 7]],
      view: `<q-input v-model.number="value" type="number" label="Count" :rules="[(count) => count < 5 || 'Too many']" lazy-rules />`,
    },
    select: {
      initial: "City 1",
      fills: [
        ["combobox", "City 150", "City 150"],
        ["combobox", "Paris", "Paris"],
      ],
      view: `<q-select v-model="value" :options="CITIES" label="City" />`,
    },
    search: {
      initial: { fruit: "Grapefruit", query: "" },
      told: ({ fruit }) => fruit,
      data: { matching },
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: `<q-select v-model="value.fruit" :options="matching(FRUITS, value.query)" label="Fruit" use-input @filter="(text, update) => update(() => (value.query = text))" />`,
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: `<q-select v-model="value" :options="FRUITS" label="Fruit" multiple use-chips />`,
    },
    tags: {
      initial: [],
      fills: [["combobox", ["Grape", "Kiwi"], ["Grape", "Kiwi"]]],
      view: `<q-select v-model="value" label="Tags" multiple use-chips use-input hide-dropdown-icon new-value-mode="add-unique" />`,
    },
    date: { initial: "2030/07/14", view: `<q-date v-model="value" minimal />` },
    editor: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: `<q-editor v-model="value" :toolbar="[['bold', 'italic']]" />`,
    },
    slider: { initial: 30, fills: [["slider", "42", 42]], view: `<q-slider v-model="value" label />` },
    rating: { initial: 2, view: `<q-rating v-model="value" size="2em" icon-aria-label="Stars" />` },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: `<q-toggle v-model="value" label="Alerts" />`,
    },
    radios: {
      initial: "Apple",
      fills: [["radio Mango", "true", "Mango"]],
      view: `<q-radio v-for="each in FRUITS" v-model="value" :val="each" :label="each" />`,
    },
    collapse: {
      view: `<q-expansion-item v-for="each in FRUITS" :label="each">${RIPE}</q-expansion-item>`,
    },
    tabs: {
      initial: "Apple",
      view: `<q-tabs v-model="value"><q-tab v-for="each in FRUITS" :name="each" :label="each" /></q-tabs><q-tab-panels v-model="value" animated><q-tab-panel v-for="each in FRUITS" :name="each">${RIPE}</q-tab-panel></q-tab-panels>`,
    },
    menu: {
      view: `<q-btn label="File"><q-menu><q-list><q-item clickable>Export<q-menu anchor="top end"><q-item clickable v-close-popup="2">Spreadsheet</q-item></q-menu></q-item></q-list></q-menu></q-btn>`,
    },
    dialog: {
      initial: false,
      view: `<q-btn label="Delete" @click="value = true"><q-tooltip>Cannot be undone</q-tooltip></q-btn><q-dialog v-model="value"><q-card>Think twice<q-btn v-close-popup label="Keep" /></q-card></q-dialog>`,
    },
    tree: { data: { TREE }, view: `<q-tree :nodes="TREE" node-key="label" />` },
    table: {
      rows: ROWS,
      data: { COLUMNS },
      view: `<q-table :columns="COLUMNS" :rows="PEOPLE" style="height: 250px" virtual-scroll :rows-per-page-options="[0]" />`,
    },
    pages: { rows: ROWS, data: { COLUMNS }, view: `<q-table :columns="COLUMNS" :rows="PEOPLE" />` },
  },
  (app) => app.use(all.Quasar, { components: all, directives: all, iconSet }),
);
