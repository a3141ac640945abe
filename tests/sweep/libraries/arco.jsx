import "@arco-design/web-react/dist/css/arco.css";
import "@arco-design/web-react/es/_util/react-19-adapter";

import * as A from "@arco-design/web-react";
import english from "@arco-design/web-react/es/locale/en-US";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, PEOPLE, ROWS } from "../scene.js";

const node = (name, children) => ({ key: name, value: name, title: name, label: name, children });
const TREE = [node("Citrus", [node("Lime")]), node("Nut")];
const COLUMNS = [
  { title: "Name", dataIndex: "name" },
  { title: "Age", dataIndex: "age", sorter: (one, other) => one.age - other.age },
];
const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const each = (Item, props) => FRUITS.map((name) => <Item key={name} {...props(name)} />);

/** The form holds the value, and `key` is the prop through which the widget takes it. */
const field =
  (Widget, label, props, key = "value") =>
  (value, set) => (
    <A.Form
      layout="vertical"
      style={{ width: 320 }}
      initialValues={{ field: value }}
      onValuesChange={(changed) => set(changed.field)}
    >
      <A.Form.Item label={label} field="field" triggerPropName={key}>
        <Widget {...props} />
      </A.Form.Item>
    </A.Form>
  );
const people = (props) => () => <A.Table rowKey="id" columns={COLUMNS} data={PEOPLE} {...props} />;
const orEmpty = (value) => value ?? "";

showReact(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: field(A.Input, "Name", { allowClear: true }),
    },
    notes: {
      initial: "old",
      fills: [["textbox", "Ada King of Lovelace", "Ada King of Lovelace"]],
      view: field(A.Input.TextArea, "Notes", { maxLength: 12, showWordLimit: true }),
    },
    number: {
      initial: 3,
      fills: [
        ["spinbutton", "7", 7],
        ["spinbutton", "15", 15],
      ],
      view: field(A.InputNumber, "Count", { min: 0, max: 10, mode: "button" }),
    },
    amount: {
      initial: 3,
      fills: [["spinbutton", "1234.5", 1234.5]],
      view: field(A.InputNumber, "Price", {
        prefix: "$",
        formatter: (text) => `${text}`.replace(/\B(?=(\d{3})+(?!\d))/g, ","),
        parser: (text) => text.replaceAll(",", ""),
      }),
    },
    code: { initial: "", fills: [["textbox", "481516", "481516"]], view: field(A.VerificationCode, "Code") },
    select: {
      initial: "City 1",
      fills: [
        ["combobox", "City 150", "City 150"],
        ["combobox", "Paris", "Paris"],
      ],
      view: field(A.Select, "City", { options: CITIES }),
    },
    search: {
      initial: "Grapefruit",
      told: orEmpty,
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: field(A.Select, "Fruit", { options: FRUITS, showSearch: true, allowClear: true }),
    },
    suggest: {
      initial: "Apple",
      fills: [["textbox", "Grape", "Grape"]],
      view: field(A.AutoComplete, "Fruit", { data: FRUITS }),
    },
    several: {
      initial: ["Apple"],
      fills: [
        ["combobox", ["Apple", "Grape", "Mango"], ["Apple", "Grape", "Mango"]],
        ["combobox", ["Apple", "Kiwi"], ["Apple", "Kiwi"]],
      ],
      view: field(A.Select, "Fruit", { options: FRUITS, mode: "multiple", maxTagCount: 2 }),
    },
    tags: {
      initial: [],
      fills: [["textbox", ["red", "green"], ["red", "green"]]],
      view: field(A.InputTag, "Tags"),
    },
    branches: {
      initial: "Nut",
      fills: [["combobox", "Lime", "Lime"]],
      view: field(A.TreeSelect, "Food", { treeData: TREE }),
    },
    cascade: {
      initial: ["Nut"],
      told: (path = []) => path.join(" / "),
      fills: [["combobox", "Lime", "Citrus / Lime"]],
      view: field(A.Cascader, "Food", { options: TREE, showSearch: true }),
    },
    date: {
      initial: "2030-07-14",
      told: orEmpty,
      fills: [
        ["textbox", "2031-12-25", "2031-12-25"],
        ["textbox", "soon", "soon"],
      ],
      view: field(A.DatePicker, "Arrival"),
    },
    time: {
      initial: "09:30",
      told: orEmpty,
      fills: [["textbox", "11:45", "11:45"]],
      view: field(A.TimePicker, "Start", { format: "HH:mm" }),
    },
    slider: {
      initial: 30,
      fills: [
        ["slider", "42", 42],
        ["spinbutton", "64", 64],
      ],
      view: field(A.Slider, "Volume", { showInput: true }),
    },
    rating: { initial: 2, view: field(A.Rate, "Score") },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: field(A.Switch, "Alerts", {}, "checked"),
    },
    segments: {
      initial: "Apple",
      fills: [["radio Mango", "true", "Mango"]],
      view: field(A.Radio.Group, "Fruit", { type: "button", options: FRUITS }),
    },
    transfer: {
      initial: [],
      view: (value, set) => (
        <A.Transfer
          dataSource={[node("Apple"), node("Mango")]}
          titleTexts={["Shop", "Basket"]}
          targetKeys={value}
          onChange={set}
        />
      ),
    },
    accordion: {
      view: () => (
        <A.Collapse>
          {each(A.Collapse.Item, (name) => ({ name, header: name, children: ripe(name) }))}
        </A.Collapse>
      ),
    },
    tabs: {
      view: () => (
        <A.Tabs defaultActiveTab="Apple">
          {each(A.Tabs.TabPane, (name) => ({ title: name, children: ripe(name) }))}
        </A.Tabs>
      ),
    },
    carousel: {
      view: () => (
        <A.Carousel style={{ height: 200 }}>
          {each("div", (name) => ({
            style: { background: "#364d79", color: "white", textAlign: "center", lineHeight: "200px" },
            children: ripe(name),
          }))}
        </A.Carousel>
      ),
    },
    menu: {
      view: () => (
        <A.Dropdown
          trigger="click"
          droplist={
            <A.Menu>
              <A.Menu.Item key="print">Print</A.Menu.Item>
              <A.Menu.SubMenu key="export" title="Export">
                <A.Menu.Item key="sheet">Spreadsheet</A.Menu.Item>
              </A.Menu.SubMenu>
            </A.Menu>
          }
        >
          <A.Button>File</A.Button>
        </A.Dropdown>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <A.Tooltip content="Cannot be undone">
            <A.Button onClick={() => set(true)}>Delete</A.Button>
          </A.Tooltip>
          <A.Modal title="Really" visible={value} onOk={() => set(false)} onCancel={() => set(false)}>
            Think twice
          </A.Modal>
        </>
      ),
    },
    toast: {
      view: () => (
        <A.Popconfirm
          focusLock
          position="bl"
          title="Overwrite the draft?"
          onOk={() => {
            A.Notification.success({ title: "Stored", content: "Nothing was lost", duration: 0 });
          }}
        >
          <A.Button>Save</A.Button>
        </A.Popconfirm>
      ),
    },
    tree: {
      initial: [],
      view: (value, set) => (
        <A.Tree checkable autoExpandParent={false} treeData={TREE} checkedKeys={value} onCheck={set} />
      ),
    },
    // By default, a table of up to 100 rows renders them all.
    table: {
      rows: ROWS,
      view: people({
        virtualized: true,
        virtualListProps: { threshold: 20 },
        scroll: { y: 250 },
        pagination: false,
      }),
    },
    pages: { rows: ROWS, view: people({ pagination: { defaultPageSize: 5, showTotal: true } }) },
  },
  (content) => <A.ConfigProvider locale={english}>{content}</A.ConfigProvider>,
);
