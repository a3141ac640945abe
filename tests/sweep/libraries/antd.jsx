import * as A from "antd";
import dayjs from "dayjs";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, PEOPLE, ROWS } from "../scene.js";

const options = (names) => names.map((value) => ({ value, label: value }));
const wide = { style: { width: 300 }, "aria-label": "Field" };
const panes = FRUITS.map((key) => ({ key, label: key, children: `Ripe ${key.toLowerCase()}s` }));
const TREE = [
  { key: "Citrus", title: "Citrus", children: [{ key: "Lime", title: "Lime" }] },
  { key: "Nut", title: "Nut" },
];
const COLUMNS = [
  { title: "Name", dataIndex: "name" },
  { title: "Age", dataIndex: "age" },
];
const MENU = [
  { key: "new", label: "New" },
  { key: "export", label: "Export", children: [{ key: "csv", label: "Spreadsheet" }] },
];

showReact({
  select: {
    initial: "City 1",
    fills: [
      ["combobox", "City 150", "City 150"],
      ["combobox", "Paris", "Paris"],
    ],
    view: (value, set) => <A.Select {...wide} options={options(CITIES)} value={value} onChange={set} />,
  },
  search: {
    initial: "Grapefruit",
    fills: [["combobox", "Grape", "Grape"]],
    view: (value, set) => (
      <A.Select {...wide} showSearch options={options(FRUITS)} value={value} onChange={set} />
    ),
  },
  several: {
    initial: ["Apple"],
    fills: [["combobox", ["Apple", "Grape", "Mango"], ["Apple", "Grape", "Mango"]]],
    view: (value, set) => (
      <A.Select {...wide} mode="multiple" options={options(FRUITS)} value={value} onChange={set} />
    ),
  },
  number: {
    initial: 3,
    fills: [
      ["spinbutton", "7", 7],
      ["spinbutton", "99", 99],
    ],
    view: (value, set) => <A.InputNumber {...wide} max={10} value={value} onChange={set} />,
  },
  date: {
    initial: dayjs("2030-07-14"),
    told: (value) => value?.format("YYYY-MM-DD"),
    fills: [
      ["textbox", "2031-12-25", "2031-12-25"],
      ["textbox", "soon", "soon"],
    ],
    view: (value, set) => <A.DatePicker {...wide} value={value} onChange={set} />,
  },
  code: {
    initial: "",
    fills: [["textbox", "481516", "481516"]],
    view: (value, set) => <A.Input.OTP value={value} onChange={set} />,
  },
  slider: {
    initial: 30,
    fills: [["slider", "42", 42]],
    view: (value, set) => <A.Slider value={value} onChange={set} />,
  },
  toggle: {
    initial: false,
    fills: [["switch", "true", true]],
    view: (value, set) => <A.Switch aria-label="Alerts" checked={value} onChange={set} />,
  },
  radios: {
    initial: "Apple",
    fills: [["radiogroup", "Grape", "Grape"]],
    view: (value, set) => (
      <A.Radio.Group
        optionType="button"
        options={FRUITS}
        value={value}
        onChange={(event) => set(event.target.value)}
      />
    ),
  },
  form: {
    view: () => (
      <A.Form>
        <A.Form.Item label="Mail" name="mail" rules={[{ required: true }]}>
          <A.Input />
        </A.Form.Item>
        <A.Button htmlType="submit">Send</A.Button>
      </A.Form>
    ),
  },
  tabs: { view: () => <A.Tabs items={panes} /> },
  collapse: { view: () => <A.Collapse items={panes} /> },
  tree: { view: () => <A.Tree checkable treeData={TREE} /> },
  dropdown: {
    view: () => (
      <A.Dropdown menu={{ items: MENU }}>
        <A.Button>File</A.Button>
      </A.Dropdown>
    ),
  },
  confirm: {
    initial: "Kept",
    view: (value, set) => (
      <>
        <A.Popconfirm title="Really" onConfirm={() => set("Removed")}>
          <A.Button>Delete</A.Button>
        </A.Popconfirm>
        <p>{value}</p>
      </>
    ),
  },
  drawer: {
    initial: false,
    view: (value, set) => (
      <>
        <A.Button onClick={() => set(true)}>Help</A.Button>
        <A.Drawer title="Manual" open={value} onClose={() => set(false)}>
          Read this
        </A.Drawer>
      </>
    ),
  },
  carousel: {
    view: () => (
      <A.Carousel arrows>
        {FRUITS.map((each) => (
          <p key={each}>
            <a href={`#${each}`}>{each}</a>
          </p>
        ))}
      </A.Carousel>
    ),
  },
  table: {
    rows: ROWS,
    view: () => (
      <A.Table
        virtual
        scroll={{ x: 400, y: 200 }}
        pagination={false}
        rowKey="id"
        columns={COLUMNS}
        dataSource={PEOPLE}
      />
    ),
  },
});
