// React Aria implements the patterns of the ARIA Authoring Practices.
import { parseDate } from "@internationalized/date";
import * as A from "react-aria-components";

import { showReact } from "../react.jsx";
import { FRUITS, PEOPLE, ROWS } from "../scene.js";

const layer = { style: { background: "white", border: "1px solid" } };
const items = FRUITS.map((each) => (
  <A.ListBoxItem key={each} id={each}>
    {each}
  </A.ListBoxItem>
));
const list = (
  <A.Popover {...layer}>
    <A.ListBox>{items}</A.ListBox>
  </A.Popover>
);
const node = (name, ...children) => (
  <A.TreeItem key={name} id={name} textValue={name}>
    <A.TreeItemContent>
      {children.length > 0 && <A.Button slot="chevron">+</A.Button>}
      {name}
    </A.TreeItemContent>
    {children}
  </A.TreeItem>
);

showReact({
  select: {
    initial: "Apple",
    fills: [["button", "Grape", "Grape"]],
    view: (value, set) => (
      <A.Select value={value} onChange={set}>
        <A.Label>Fruit</A.Label>
        <A.Button>
          <A.SelectValue />
        </A.Button>
        {list}
      </A.Select>
    ),
  },
  combobox: {
    initial: "Grapefruit",
    fills: [
      ["combobox", "Grape", "Grape"],
      ["combobox", "Kiwi", "Kiwi"],
    ],
    view: (value, set) => (
      <A.ComboBox selectedKey={value} onSelectionChange={set}>
        <A.Label>Fruit</A.Label>
        <A.Input />
        <A.Button>Open</A.Button>
        {list}
      </A.ComboBox>
    ),
  },
  listbox: {
    initial: new Set(["Apple"]),
    told: (value) => [...value],
    fills: [["listbox", ["Apple", "Grape"], ["Apple", "Grape"]]],
    view: (value, set) => (
      <A.ListBox aria-label="Fruit" selectionMode="multiple" selectedKeys={value} onSelectionChange={set}>
        {items}
      </A.ListBox>
    ),
  },
  date: {
    initial: parseDate("2030-07-14"),
    told: String,
    fills: [
      ["spinbutton", "3", "2030-03-14"],
      ["group", "2031-12-25", "2031-12-25"],
    ],
    view: (value, set) => (
      <A.DateField value={value} onChange={set}>
        <A.Label>Arrival</A.Label>
        <A.DateInput>{(segment) => <A.DateSegment segment={segment} />}</A.DateInput>
      </A.DateField>
    ),
  },
  number: {
    initial: 3,
    fills: [
      ["textbox", "7", 7],
      ["textbox", "99", 99],
    ],
    view: (value, set) => (
      <A.NumberField value={value} onChange={set} maxValue={10}>
        <A.Label>Count</A.Label>
        <A.Input />
        <A.Button slot="increment">+</A.Button>
      </A.NumberField>
    ),
  },
  box: {
    initial: false,
    fills: [["checkbox", "true", true]],
    view: (value, set) => (
      <A.Checkbox isSelected={value} onChange={set}>
        Alerts
      </A.Checkbox>
    ),
  },
  tabs: {
    view: () => (
      <A.Tabs>
        <A.TabList aria-label="Fruit">
          {FRUITS.map((each) => (
            <A.Tab key={each} id={each}>
              {each}
            </A.Tab>
          ))}
        </A.TabList>
        {FRUITS.map((each) => (
          <A.TabPanel key={each} id={each}>
            Ripe {each.toLowerCase()}s
          </A.TabPanel>
        ))}
      </A.Tabs>
    ),
  },
  menu: {
    view: () => (
      <A.MenuTrigger>
        <A.Button>File</A.Button>
        <A.Popover {...layer}>
          <A.Menu>
            <A.SubmenuTrigger>
              <A.MenuItem>Export</A.MenuItem>
              <A.Popover {...layer}>
                <A.Menu>
                  <A.MenuItem>Spreadsheet</A.MenuItem>
                </A.Menu>
              </A.Popover>
            </A.SubmenuTrigger>
          </A.Menu>
        </A.Popover>
      </A.MenuTrigger>
    ),
  },
  disclosure: {
    view: () => (
      <A.Disclosure>
        <A.Button slot="trigger">Terms</A.Button>
        <A.DisclosurePanel>Small print</A.DisclosurePanel>
      </A.Disclosure>
    ),
  },
  tree: { view: () => <A.Tree aria-label="Food">{[node("Citrus", node("Lime")), node("Nut")]}</A.Tree> },
  table: {
    rows: ROWS,
    view: () => (
      <A.Virtualizer layout={A.TableLayout} layoutOptions={{ rowHeight: 30 }}>
        <A.Table aria-label="People" style={{ height: 200, width: 400, overflow: "auto" }}>
          <A.TableHeader>
            <A.Column isRowHeader>Name</A.Column>
            <A.Column>Age</A.Column>
          </A.TableHeader>
          <A.TableBody items={PEOPLE}>
            {({ name, age }) => (
              <A.Row>
                <A.Cell>{name}</A.Cell>
                <A.Cell>{age}</A.Cell>
              </A.Row>
            )}
          </A.TableBody>
        </A.Table>
      </A.Virtualizer>
    ),
  },
});
