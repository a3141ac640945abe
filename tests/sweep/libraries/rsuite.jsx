import "rsuite/dist/rsuite.min.css";

import * as R from "rsuite";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, PEOPLE, ROWS } from "../scene.js";

const item = (label, children) => ({ label, value: label, children });
const items = (labels) => labels.map((label) => item(label));
const TREE = [item("Citrus", items(["Lime"])), item("Nut")];
const PHONE = [..."(000) 000-0000"].map((sign) => (sign === "0" ? /\d/ : sign));
const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const each = (Item, props) => FRUITS.map((name) => <Item key={name} {...props(name)} />);
const written = (options) => (date) => (date?.getTime() ? date.toLocaleString("en-US", options) : "");

const field = (Widget, label, props) => (value, set) => (
  <R.Form>
    <R.Form.Stack>
      <R.Form.Group controlId="field">
        <R.Form.Label>{label}</R.Form.Label>
        <R.Form.Control
          name="field"
          accepter={Widget}
          style={{ width: 280 }}
          {...props}
          value={value}
          onChange={(next) => set(next)}
        />
      </R.Form.Group>
    </R.Form.Stack>
  </R.Form>
);
const people = (props) => (
  <R.Table {...props}>
    {["Name", "Age"].map((title) => (
      <R.Table.Column key={title} width={200} sortable={Boolean(props.onSortColumn)}>
        <R.Table.HeaderCell>{title}</R.Table.HeaderCell>
        <R.Table.Cell dataKey={title.toLowerCase()} />
      </R.Table.Column>
    ))}
  </R.Table>
);

function Save() {
  const toaster = R.useToaster();
  const notice = (
    <R.Notification type="success" header="Stored" closable>
      Nothing was lost
    </R.Notification>
  );
  return <R.Button onClick={() => toaster.push(notice, { placement: "topEnd", duration: 0 })}>Save</R.Button>;
}

showReact(
  {
    text: { initial: "old", fills: [["textbox", "Ada", "Ada"]], view: field(R.Input, "Name") },
    mask: {
      initial: "(111) 222-3333",
      fills: [["textbox", "5551234567", "(555) 123-4567"]],
      view: field(R.MaskedInput, "Phone", { mask: PHONE }),
    },
    number: {
      initial: 3,
      told: Number,
      fills: [
        ["textbox", "7", 7],
        ["textbox", "15", 15],
      ],
      view: field(R.NumberInput, "Count", { min: 0, max: 10 }),
    },
    code: {
      initial: "",
      fills: [["textbox", "4815", "4815"]],
      view: (value, set) => <R.PinInput length={4} value={value} onChange={set} />,
    },
    select: {
      initial: "City 1",
      fills: [
        ["combobox", "City 150", "City 150"],
        ["combobox", "Paris", "Paris"],
      ],
      view: field(R.SelectPicker, "City", { data: items(CITIES), virtualized: true }),
    },
    search: {
      initial: "Grapefruit",
      told: (fruit) => fruit ?? "",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: field(R.InputPicker, "Fruit", { data: items(FRUITS) }),
    },
    suggest: {
      initial: "Apple",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: field(R.AutoComplete, "Fruit", { data: FRUITS }),
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: field(R.CheckPicker, "Fruit", { data: items(FRUITS) }),
    },
    tags: {
      initial: ["Apple"],
      fills: [
        ["combobox", ["Apple", "Grape", "Mango"], ["Apple", "Grape", "Mango"]],
        ["combobox", ["Apple", "Kiwi"], ["Apple", "Kiwi"]],
      ],
      view: field(R.TagPicker, "Fruit", { data: items(FRUITS) }),
    },
    words: {
      initial: [],
      fills: [["combobox", ["red", "green"], ["red", "green"]]],
      view: field(R.TagInput, "Tags"),
    },
    branches: {
      initial: "Nut",
      fills: [
        ["combobox", "Citrus", "Citrus"],
        ["combobox", "Lime", "Lime"],
      ],
      view: field(R.TreePicker, "Food", { data: TREE }),
    },
    cascade: {
      initial: "Nut",
      fills: [["combobox", "Lime", "Lime"]],
      view: field(R.Cascader, "Food", { data: TREE }),
    },
    date: {
      initial: new Date(2030, 6, 14),
      told: written({ year: "numeric", month: "2-digit", day: "2-digit" }),
      fills: [
        ["textbox", "12/25/2031", "12/25/2031"],
        ["textbox", "soon", "soon"],
      ],
      view: field(R.DatePicker, "Arrival", { format: "MM/dd/yyyy" }),
    },
    time: {
      initial: new Date(2030, 6, 14, 9, 30),
      told: written({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" }),
      fills: [["textbox", "11:45", "11:45"]],
      view: field(R.DateInput, "Start", { format: "HH:mm" }),
    },
    slider: {
      initial: 30,
      fills: [["slider", "42", 42]],
      view: field(R.Slider, "Volume", { progress: true }),
    },
    rating: { initial: 2, view: (value, set) => <R.Rate value={value} onChange={set} /> },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: (value, set) => <R.Toggle label="Alerts" checked={value} onChange={set} />,
    },
    segments: {
      initial: "Apple",
      fills: [["radio Mango", "true", "Mango"]],
      view: (value, set) => <R.SegmentedControl data={items(FRUITS)} value={value} onChange={set} />,
    },
    accordion: {
      view: () => (
        <R.Accordion bordered>
          {each(R.Accordion.Panel, (name) => ({ header: name, children: ripe(name) }))}
        </R.Accordion>
      ),
    },
    tabs: {
      view: () => (
        <R.Tabs defaultActiveKey="Apple">
          {each(R.Tabs.Tab, (name) => ({ eventKey: name, title: name, children: ripe(name) }))}
        </R.Tabs>
      ),
    },
    carousel: {
      view: () => (
        <R.Carousel style={{ height: 200 }}>
          {each("div", (name) => ({ style: { padding: 40, color: "white" }, children: ripe(name) }))}
        </R.Carousel>
      ),
    },
    menu: {
      view: () => (
        <R.Dropdown title="File">
          <R.Dropdown.Item>Print</R.Dropdown.Item>
          <R.Dropdown.Menu title="Export">
            <R.Dropdown.Item>Spreadsheet</R.Dropdown.Item>
          </R.Dropdown.Menu>
        </R.Dropdown>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <R.Whisper placement="bottom" trigger="hover" speaker={<R.Tooltip>Cannot be undone</R.Tooltip>}>
            <R.Button onClick={() => set(true)}>Delete</R.Button>
          </R.Whisper>
          <R.Modal open={value} onClose={() => set(false)}>
            <R.Modal.Header>
              <R.Modal.Title>Really</R.Modal.Title>
            </R.Modal.Header>
            <R.Modal.Body>Think twice</R.Modal.Body>
            <R.Modal.Footer>
              <R.Button onClick={() => set(false)}>Keep</R.Button>
            </R.Modal.Footer>
          </R.Modal>
        </>
      ),
    },
    toast: { view: () => <Save /> },
    tree: { initial: [], view: (value, set) => <R.CheckTree data={TREE} value={value} onChange={set} /> },
    table: {
      rows: ROWS,
      initial: {},
      view: (sort, set) =>
        people({
          data: sort.sortType === "desc" ? PEOPLE.toReversed() : PEOPLE,
          virtualized: true,
          height: 250,
          ...sort,
          onSortColumn: (sortColumn, sortType) => set({ sortColumn, sortType }),
        }),
    },
    pages: {
      rows: ROWS,
      initial: 1,
      view: (page, set) => (
        <>
          {people({ data: PEOPLE.slice((page - 1) * 5, page * 5), autoHeight: true })}
          <R.Pagination
            prev
            next
            ellipsis
            boundaryLinks
            maxButtons={3}
            layout={["total", "-", "pager"]}
            total={PEOPLE.length}
            limit={5}
            activePage={page}
            onChangePage={set}
          />
        </>
      ),
    },
  },
  (content) => <R.CustomProvider>{content}</R.CustomProvider>,
);
