import naive from "naive-ui";

import { CITIES, FRUITS, ROWS } from "../scene.js";
import { showVue } from "../vue.js";

const options = (labels) => labels.map((label) => ({ label, value: label }));
const data = { cities: options(CITIES), fruits: options(FRUITS) };
const TREE = [
  { key: "citrus", label: "Citrus", children: [{ key: "lime", label: "Lime" }] },
  { key: "nut", label: "Nut" },
];
const COLUMNS = ["name", "age"].map((key) => ({ key, title: key }));

showVue(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: `<n-input v-model:value="value" placeholder="Name" clearable show-count />`,
    },
    search: {
      initial: "Grapefruit",
      data,
      fills: [
        ["textbox", "Grape", "Grape"],
        ["textbox", "Kiwi", "Kiwi"],
      ],
      view: `<n-select v-model:value="value" :options="fruits" filterable />`,
    },
    several: {
      initial: ["Apple"],
      data,
      view: `<n-select v-model:value="value" :options="fruits" filterable multiple />`,
    },
    select: { initial: "City 1", data, view: `<n-select v-model:value="value" :options="cities" />` },
    number: {
      initial: 3,
      fills: [
        ["textbox", "7", 7],
        ["textbox", "15", 15],
      ],
      view: `<n-input-number v-model:value="value" :max="10" placeholder="Count" />`,
    },
    code: {
      initial: [],
      told: (digits) => digits.join(""),
      fills: [["textbox", "481516", "481516"]],
      view: `<n-input-otp v-model:value="value" />`,
    },
    date: {
      initial: "2030-07-14",
      fills: [
        ["textbox", "2031-12-25", "2031-12-25"],
        ["textbox", "soon", "soon"],
      ],
      view: `<n-date-picker v-model:formatted-value="value" value-format="yyyy-MM-dd" />`,
    },
    slider: { initial: 30, fills: [["slider", "42", 42]], view: `<n-slider v-model:value="value" />` },
    toggle: { initial: false, fills: [["switch", "true", true]], view: `<n-switch v-model:value="value" />` },
    box: {
      initial: false,
      fills: [["checkbox", "true", true]],
      view: `<n-checkbox v-model:checked="value">Alerts</n-checkbox>`,
    },
    collapse: {
      view: `<n-collapse><n-collapse-item v-for="each in FRUITS" :title="each" :name="each">Ripe {{ each.toLowerCase() }}s</n-collapse-item></n-collapse>`,
    },
    tabs: {
      view: `<n-tabs animated><n-tab-pane v-for="each in FRUITS" :name="each">Ripe {{ each.toLowerCase() }}s</n-tab-pane></n-tabs>`,
    },
    menu: {
      data: { TREE },
      view: `<n-dropdown :options="TREE"><n-button>File</n-button></n-dropdown>`,
    },
    dialog: {
      initial: false,
      view: `<n-button @click="value = true">Delete</n-button><n-modal v-model:show="value" preset="dialog" title="Really" content="Think twice" negative-text="Keep" />`,
    },
    tree: { data: { TREE }, view: `<n-tree :data="TREE" expand-on-click />` },
    table: {
      rows: ROWS,
      data: { COLUMNS },
      view: `<n-data-table :columns="COLUMNS" :data="PEOPLE" :row-key="(row) => row.id" :max-height="250" virtual-scroll />`,
    },
  },
  naive,
);
