import Aura from "@primeuix/themes/aura";
import * as all from "primevue";
import PrimeVue from "primevue/config";

import { ROWS } from "../scene.js";
import { showVue } from "../vue.js";

const TREE = [
  { key: "Citrus", label: "Citrus", children: [{ key: "Lime", label: "Lime" }] },
  { key: "Nut", label: "Nut" },
];
const MENU = [{ label: "File", items: [{ label: "Export", items: [{ label: "Spreadsheet" }] }] }];
const COLUMNS = `<Column field="name" header="Name" sortable style="height: 44px" /><Column field="age" header="Age" />`;
const RIPE = "Ripe {{ each.toLowerCase() }}s";
const matching = (all, text) => all.filter((each) => each.toLowerCase().includes(text.toLowerCase()));
const inAmerican = (date) =>
  date?.toLocaleDateString("en-US", { year: "numeric", month: "2-digit", day: "2-digit" }) ?? "";

showVue(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: `<FloatLabel><InputText id="name" v-model="value" /><label for="name">Name</label></FloatLabel>`,
    },
    mask: {
      initial: "(111) 222-3333",
      fills: [
        ["textbox", "5551234567", "(555) 123-4567"],
        ["textbox", "555", "555"],
      ],
      view: `<InputMask v-model="value" mask="(999) 999-9999" aria-label="Phone" />`,
    },
    number: {
      initial: 3,
      fills: [
        ["spinbutton", "7", 7],
        ["spinbutton", "15", 15],
      ],
      view: `<InputNumber v-model="value" :max="10" show-buttons aria-label="Count" />`,
    },
    amount: {
      initial: 3,
      fills: [["spinbutton", "1234.5", 1234.5]],
      view: `<InputNumber v-model="value" mode="currency" currency="USD" locale="en-US" aria-label="Price" />`,
    },
    code: {
      initial: "",
      fills: [["textbox", "4815", "4815"]],
      view: `<InputOtp v-model="value" integer-only />`,
    },
    select: {
      initial: "City 1",
      fills: [
        ["combobox", "City 150", "City 150"],
        ["combobox", "Paris", "Paris"],
      ],
      view: `<Select v-model="value" :options="CITIES" :virtual-scroller-options="{ itemSize: 38 }" aria-label="City" style="width: 14rem" />`,
    },
    filter: {
      initial: "Grapefruit",
      fills: [["combobox", "Grape", "Grape"]],
      view: `<Select v-model="value" :options="FRUITS" filter show-clear placeholder="Choose" aria-label="Fruit" />`,
    },
    search: {
      initial: { fruit: "Grapefruit", found: [] },
      told: ({ fruit }) => fruit ?? "",
      data: { matching },
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: `<AutoComplete v-model="value.fruit" :suggestions="value.found" dropdown force-selection aria-label="Fruit" @complete="value.found = matching(FRUITS, $event.query)" />`,
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: `<MultiSelect v-model="value" :options="FRUITS" display="chip" filter placeholder="Choose" aria-label="Fruit" />`,
    },
    tags: {
      initial: [],
      fills: [["combobox", ["Grape", "Kiwi"], ["Grape", "Kiwi"]]],
      view: `<AutoComplete v-model="value" multiple fluid :typeahead="false" aria-label="Tags" />`,
    },
    branches: {
      initial: { Nut: true },
      told: (keys) => Object.keys(keys).join(),
      data: { TREE },
      fills: [
        ["combobox", "Citrus", "Citrus"],
        ["combobox", "Lime", "Lime"],
      ],
      view: `<TreeSelect v-model="value" :options="TREE" aria-label="Food" />`,
    },
    date: {
      initial: new Date(2030, 6, 14),
      told: inAmerican,
      fills: [
        ["combobox", "12/25/2031", "12/25/2031"],
        ["combobox", "soon", "soon"],
      ],
      view: `<DatePicker v-model="value" show-icon aria-label="Arrival" />`,
    },
    slider: {
      initial: 30,
      fills: [["slider", "42", 42]],
      view: `<Slider v-model="value" aria-label="Volume" />`,
    },
    knob: { initial: 30, fills: [["slider", "42", 42]], view: `<Knob v-model="value" aria-label="Gain" />` },
    rating: { initial: 2, view: `<Rating v-model="value" />` },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: `<ToggleSwitch v-model="value" aria-label="Alerts" />`,
    },
    accordion: {
      view: `<Accordion><AccordionPanel v-for="each in FRUITS" :value="each"><AccordionHeader>{{ each }}</AccordionHeader><AccordionContent>${RIPE}</AccordionContent></AccordionPanel></Accordion>`,
    },
    tabs: {
      view: `<Tabs value="Apple"><TabList><Tab v-for="each in FRUITS" :value="each">{{ each }}</Tab></TabList><TabPanels><TabPanel v-for="each in FRUITS" :value="each">${RIPE}</TabPanel></TabPanels></Tabs>`,
    },
    carousel: {
      view: `<Carousel :value="FRUITS" circular><template #item="{ data: each }">${RIPE}</template></Carousel>`,
    },
    menu: {
      data: { MENU },
      view: `<Button label="Actions" aria-haspopup="true" aria-controls="actions" @click="$refs.menu.toggle($event)" /><TieredMenu id="actions" ref="menu" :model="MENU" popup />`,
    },
    dialog: {
      initial: false,
      view: `<Button v-tooltip="'Cannot be undone'" label="Delete" @click="value = true" /><Dialog v-model:visible="value" modal header="Really" style="width: 25rem">Think twice<template #footer><Button label="Keep" @click="value = false" /></template></Dialog>`,
    },
    toast: {
      view: `<Toast /><Button label="Save" @click="$toast.add({ severity: 'success', summary: 'Stored', detail: 'Nothing was lost' })" />`,
    },
    tree: {
      initial: {},
      data: { TREE },
      view: `<Tree v-model:selection-keys="value" :value="TREE" selection-mode="checkbox" />`,
    },
    table: {
      rows: ROWS,
      view: `<DataTable :value="PEOPLE" scrollable scroll-height="250px" :virtual-scroller-options="{ itemSize: 44 }">${COLUMNS}</DataTable>`,
    },
    pages: { rows: ROWS, view: `<DataTable :value="PEOPLE" paginator :rows="5">${COLUMNS}</DataTable>` },
  },
  (app) => {
    app.use(PrimeVue, { theme: { preset: Aura } }).use(all.ToastService);
    app.directive("tooltip", all.Tooltip);
    for (const [name, each] of Object.entries(all)) if (each?.extends) app.component(name, each);
  },
);
