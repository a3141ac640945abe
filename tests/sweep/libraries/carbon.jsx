import * as C from "@carbon/react";
import { Information } from "@carbon/react/icons";
import styles from "@carbon/styles/css/styles.min.css" with { type: "text" };

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, PEOPLE, ROWS } from "../scene.js";

// Carbon's fonts are on a CDN, and the sweep uses loopback only.
document.head.appendChild(document.createElement("style")).textContent = styles.replace(
  /@font-face\s*{[^}]*}/g,
  "",
);

const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const each = (Item, props) => FRUITS.map((name) => <Item key={name} {...props(name)} />);
const HEADERS = ["Name", "Age"].map((header) => ({ header, key: header.toLowerCase() }));
const RECORDS = PEOPLE.map((person) => ({ ...person, id: String(person.id) }));

const field = (Widget, props) => (value, set) => (
  <Widget
    id="field"
    labelText="Field"
    {...props}
    value={value}
    onChange={({ target }) => set(target.value)}
  />
);
const count = (props) => (value, set) => (
  <C.NumberInput id="count" label="Count" {...props} value={value} onChange={(_, data) => set(data.value)} />
);
/** `key` is the name of the choice, both as a prop and in a change. */
const list = (Widget, key, props) => (value, set) => (
  <Widget id="list" titleText="Choice" {...props} {...{ [key]: value }} onChange={(data) => set(data[key])} />
);

function People({ rows, hasToolbar }) {
  return (
    <C.DataTable rows={rows} headers={HEADERS} isSortable>
      {(table) => (
        <C.TableContainer title="People" {...table.getTableContainerProps()}>
          {hasToolbar && (
            <C.TableToolbar {...table.getToolbarProps()}>
              <C.TableBatchActions {...table.getBatchActionProps()}>
                <C.TableBatchAction>Invite</C.TableBatchAction>
              </C.TableBatchActions>
              <C.TableToolbarContent aria-hidden={table.getBatchActionProps().shouldShowBatchActions}>
                <C.TableToolbarSearch onChange={table.onInputChange} />
              </C.TableToolbarContent>
            </C.TableToolbar>
          )}
          <C.Table {...table.getTableProps()}>
            <C.TableHead>
              <C.TableRow>
                {hasToolbar && <C.TableSelectAll {...table.getSelectionProps()} />}
                {table.headers.map((header) => {
                  const { key, ...props } = table.getHeaderProps({ header });
                  return (
                    <C.TableHeader key={key} {...props}>
                      {header.header}
                    </C.TableHeader>
                  );
                })}
              </C.TableRow>
            </C.TableHead>
            <C.TableBody>
              {table.rows.map((row) => (
                <C.TableRow key={row.id} isSelected={row.isSelected}>
                  {hasToolbar && <C.TableSelectRow {...table.getSelectionProps({ row })} />}
                  {row.cells.map((cell) => (
                    <C.TableCell key={cell.id}>{cell.value}</C.TableCell>
                  ))}
                </C.TableRow>
              ))}
            </C.TableBody>
          </C.Table>
        </C.TableContainer>
      )}
    </C.DataTable>
  );
}

showReact({
  text: { initial: "old", fills: [["textbox", "Ada", "Ada"]], view: field(C.TextInput) },
  notes: {
    initial: "old",
    fills: [["textbox", "Ada King of Lovelace", "Ada King of Lovelace"]],
    view: field(C.TextArea, { enableCounter: true, maxCount: 12 }),
  },
  query: { initial: "old", fills: [["searchbox", "Ada", "Ada"]], view: field(C.Search) },
  number: {
    initial: 3,
    fills: [
      ["spinbutton", "7", 7],
      ["spinbutton", "15", 15],
    ],
    view: count({ min: 0, max: 10, invalidText: "Too many" }),
  },
  amount: {
    initial: 3,
    fills: [["textbox", "1234.5", 1234.5]],
    view: count({ type: "text", formatOptions: { style: "currency", currency: "USD" }, hideSteppers: true }),
  },
  select: {
    initial: "City 1",
    fills: [
      ["combobox", "City 150", "City 150"],
      ["combobox", "Paris", "Paris"],
    ],
    view: list(C.Dropdown, "selectedItem", { items: CITIES, label: "Choose" }),
  },
  search: {
    initial: "Grapefruit",
    told: (fruit) => fruit ?? "",
    fills: [
      ["combobox", "Grape", "Grape"],
      ["combobox", "Kiwi", "Kiwi"],
    ],
    view: list(C.ComboBox, "selectedItem", {
      items: FRUITS,
      shouldFilterItem: ({ item, inputValue }) =>
        item.toLowerCase().includes(inputValue?.toLowerCase() ?? ""),
    }),
  },
  several: {
    initial: ["Apple"],
    fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
    view: list(C.MultiSelect, "selectedItems", { items: FRUITS, label: "Choose" }),
  },
  tags: {
    initial: ["Apple"],
    fills: [
      ["combobox", ["Apple", "Grape", "Mango"], ["Apple", "Grape", "Mango"]],
      ["combobox", ["Apple", "Kiwi"], ["Apple", "Kiwi"]],
    ],
    view: list(C.FilterableMultiSelect, "selectedItems", { items: FRUITS }),
  },
  date: {
    initial: "07/14/2030",
    fills: [
      ["textbox", "12/25/2031", "12/25/2031"],
      ["textbox", "soon", "soon"],
    ],
    view: (_value, set) => {
      // Text that is not a date clears the picker, which then reports only that it has closed.
      const report = (_days, _text, picker) =>
        set(picker.selectedDates.map((day) => picker.formatDate(day, "m/d/Y")).join());
      return (
        <C.DatePicker datePickerType="single" value="07/14/2030" onChange={report} onClose={report}>
          <C.DatePickerInput id="arrival" labelText="Arrival" placeholder="mm/dd/yyyy" />
        </C.DatePicker>
      );
    },
  },
  time: {
    initial: { time: "09:30", half: "AM" },
    told: ({ time, half }) => `${time} ${half}`,
    fills: [
      ["textbox", "11:45", "11:45 AM"],
      ["combobox", "PM", "09:30 PM"],
    ],
    view: (value, set) => {
      const bound = (id) => ({
        id,
        value: value[id],
        onChange: ({ target }) => set({ ...value, [id]: target.value }),
      });
      return (
        <C.TimePicker labelText="Start" {...bound("time")}>
          <C.TimePickerSelect {...bound("half")}>
            <C.SelectItem value="AM" text="AM" />
            <C.SelectItem value="PM" text="PM" />
          </C.TimePickerSelect>
        </C.TimePicker>
      );
    },
  },
  slider: {
    initial: 30,
    fills: [
      ["slider", "42", 42],
      ["spinbutton", "64", 64],
    ],
    view: (value, set) => (
      <C.Slider labelText="Volume" min={0} max={100} value={value} onChange={(data) => set(data.value)} />
    ),
  },
  toggle: {
    initial: false,
    fills: [["switch", "true", true]],
    view: (value, set) => <C.Toggle id="alerts" labelText="Alerts" toggled={value} onToggle={set} />,
  },
  tiles: {
    initial: "Apple",
    fills: [["radio Mango", "true", "Mango"]],
    view: (value, set) => (
      <C.TileGroup name="fruit" legend="Fruit" valueSelected={value} onChange={set}>
        {each(C.RadioTile, (name) => ({ id: name, value: name, children: name }))}
      </C.TileGroup>
    ),
  },
  accordion: {
    view: () => (
      <C.Accordion>{each(C.AccordionItem, (name) => ({ title: name, children: ripe(name) }))}</C.Accordion>
    ),
  },
  fold: {
    view: () => (
      <C.ExpandableTile tileCollapsedIconText="Expand" tileExpandedIconText="Collapse">
        <C.TileAboveTheFoldContent>Harvest</C.TileAboveTheFoldContent>
        <C.TileBelowTheFoldContent>{ripe("Lime")}</C.TileBelowTheFoldContent>
      </C.ExpandableTile>
    ),
  },
  tabs: {
    view: () => (
      <C.Tabs>
        <C.TabList aria-label="Fruit">{each(C.Tab, (name) => ({ children: name }))}</C.TabList>
        <C.TabPanels>{each(C.TabPanel, (name) => ({ children: ripe(name) }))}</C.TabPanels>
      </C.Tabs>
    ),
  },
  menu: {
    view: () => (
      <C.MenuButton label="File">
        <C.MenuItem label="Export">
          <C.MenuItem label="Spreadsheet" />
        </C.MenuItem>
        <C.MenuItemSelectable label="Autosave" />
      </C.MenuButton>
    ),
  },
  hint: {
    view: () => (
      <C.Toggletip align="bottom-start">
        <C.ToggletipButton label="Show information">
          <Information />
        </C.ToggletipButton>
        <C.ToggletipContent>Prices include tax</C.ToggletipContent>
      </C.Toggletip>
    ),
  },
  dialog: {
    initial: false,
    view: (value, set) => (
      <>
        <C.Tooltip description="Cannot be undone" align="bottom">
          <C.Button onClick={() => set(true)}>Delete</C.Button>
        </C.Tooltip>
        <C.Modal
          open={value}
          modalHeading="Really"
          primaryButtonText="Proceed"
          secondaryButtonText="Keep"
          onRequestClose={() => set(false)}
          onRequestSubmit={() => set(false)}
        >
          <p>Think twice</p>
        </C.Modal>
      </>
    ),
  },
  tree: {
    view: () => (
      <C.TreeView label="Food">
        <C.TreeNode id="citrus" label="Citrus">
          <C.TreeNode id="lime" label="Lime" />
        </C.TreeNode>
        <C.TreeNode id="nut" label="Nut" />
      </C.TreeView>
    ),
  },
  batch: { view: () => <People rows={RECORDS.slice(0, 2)} hasToolbar /> },
  pages: {
    rows: ROWS,
    initial: { page: 1, pageSize: 5 },
    view: ({ page, pageSize }, set) => (
      <>
        <People rows={RECORDS.slice((page - 1) * pageSize, page * pageSize)} />
        <C.Pagination
          {...{ page, pageSize }}
          pageSizes={[5, 10]}
          totalItems={RECORDS.length}
          onChange={(data) => set({ page: data.page, pageSize: data.pageSize })}
        />
      </>
    ),
  },
});
