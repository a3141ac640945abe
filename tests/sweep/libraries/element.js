import ElementPlus from "element-plus";
import "element-plus/dist/index.css";

import { ROWS } from "../scene.js";
import { showVue } from "../vue.js";

const OPTIONS = `<el-option v-for="each in FRUITS" :value="each" :label="each" />`;
const TREE = [
  { label: "Citrus", value: "Citrus", children: [{ label: "Lime", value: "Lime" }] },
  { label: "Nut", value: "Nut" },
];
const COLUMNS = ["name", "age"].map((key) => ({ key, dataKey: key, title: key, width: 150 }));

showVue(
  {
    select: {
      initial: "Apple",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: `<el-select v-model="value" aria-label="Fruit">${OPTIONS}</el-select>`,
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: `<el-select v-model="value" multiple filterable aria-label="Fruit">${OPTIONS}</el-select>`,
    },
    tags: {
      initial: [],
      fills: [["textbox", ["red", "green"], ["red", "green"]]],
      view: `<el-input-tag v-model="value" aria-label="Tags" />`,
    },
    number: {
      initial: 3,
      fills: [
        ["spinbutton", "7", 7],
        ["spinbutton", "99", 99],
      ],
      view: `<el-input-number v-model="value" :max="10" aria-label="Count" />`,
    },
    date: {
      initial: "2030-07-14",
      fills: [
        ["combobox", "2031-12-25", "2031-12-25"],
        ["combobox", "soon", "soon"],
      ],
      view: `<el-date-picker v-model="value" value-format="YYYY-MM-DD" aria-label="Arrival" />`,
    },
    slider: { initial: 30, fills: [["slider", "42", 42]], view: `<el-slider v-model="value" />` },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: `<el-switch v-model="value" aria-label="Alerts" />`,
    },
    boxes: {
      initial: [],
      fills: [["checkbox", "true", ["Apple"]]],
      view: `<el-checkbox-group v-model="value"><el-checkbox v-for="each in FRUITS" :value="each" :label="each" /></el-checkbox-group>`,
    },
    cascader: { data: { TREE }, view: `<el-cascader v-model="value" :options="TREE" />` },
    tree: { data: { TREE }, view: `<el-tree :data="TREE" show-checkbox />` },
    tabs: {
      initial: "Apple",
      view: `<el-tabs v-model="value"><el-tab-pane v-for="each in FRUITS" :label="each" :name="each">Ripe {{ each.toLowerCase() }}s</el-tab-pane></el-tabs>`,
    },
    menu: {
      view: `<el-menu mode="horizontal"><el-sub-menu index="file"><template #title>File</template><el-menu-item index="new">New</el-menu-item></el-sub-menu><el-menu-item index="help">Help</el-menu-item></el-menu>`,
    },
    dialog: {
      initial: false,
      view: `<el-tooltip content="Cannot be undone"><el-button @click="value = true">Delete</el-button></el-tooltip><el-dialog v-model="value" title="Really"><el-button @click="value = false">Yes</el-button></el-dialog>`,
    },
    table: {
      rows: ROWS,
      data: { COLUMNS },
      view: `<el-table-v2 :columns="COLUMNS" :data="PEOPLE" :width="400" :height="300" />`,
    },
  },
  ElementPlus,
);
