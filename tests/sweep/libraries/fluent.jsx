import * as F from "@fluentui/react-components";
import { DatePicker } from "@fluentui/react-datepicker-compat";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, ROWS } from "../scene.js";

const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const options = (names) => names.map((name) => <F.Option key={name}>{name}</F.Option>);
/** A labelled widget that reports its new value in an object. */
const field = (Widget, props) => (value, set) => (
  <F.Field label="Field">
    <Widget {...props} value={value} onChange={(_, data) => set(data.value)} />
  </F.Field>
);
const list = (Widget, names, props) => (value, set) => (
  <F.Field label="Field">
    <Widget
      {...props}
      defaultValue={props?.multiselect ? undefined : value[0]}
      selectedOptions={value}
      onOptionSelect={(_, data) => set(data.selectedOptions)}
    >
      {options(names)}
    </Widget>
  </F.Field>
);

showReact(
  {
    text: { initial: "old", fills: [["textbox", "Ada", "Ada"]], view: field(F.Input) },
    query: { initial: "", fills: [["searchbox", "Ada", "Ada"]], view: field(F.SearchBox) },
    number: {
      initial: 3,
      fills: [
        ["spinbutton", "7", 7],
        ["spinbutton", "15", 15],
      ],
      view: (value, set) => (
        <F.SpinButton
          aria-label="Count"
          max={10}
          value={value}
          onChange={(_, data) => set(data.value ?? Number(data.displayValue))}
        />
      ),
    },
    select: {
      initial: ["City 1"],
      fills: [
        ["combobox", "City 150", ["City 150"]],
        ["combobox", "Paris", ["Paris"]],
      ],
      view: list(F.Dropdown, CITIES),
    },
    search: {
      initial: ["Grapefruit"],
      fills: [
        ["combobox", "Grape", ["Grape"]],
        ["combobox", "Kiwi", ["Kiwi"]],
      ],
      view: list(F.Combobox, FRUITS),
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: list(F.Dropdown, FRUITS, { multiselect: true }),
    },
    tags: {
      initial: ["Apple"],
      fills: [["combobox", ["Grape", "Mango"], ["Apple", "Grape", "Mango"]]],
      view: (value, set) => (
        <F.TagPicker selectedOptions={value} onOptionSelect={(_, data) => set(data.selectedOptions)}>
          <F.TagPickerControl>
            <F.TagPickerGroup aria-label="Chosen">
              {value.map((each) => (
                <F.Tag key={each} value={each}>
                  {each}
                </F.Tag>
              ))}
            </F.TagPickerGroup>
            <F.TagPickerInput aria-label="Fruit" />
          </F.TagPickerControl>
          <F.TagPickerList>
            {FRUITS.filter((each) => !value.includes(each)).map((each) => (
              <F.TagPickerOption key={each} value={each}>
                {each}
              </F.TagPickerOption>
            ))}
          </F.TagPickerList>
        </F.TagPicker>
      ),
    },
    date: {
      initial: new Date(2030, 6, 14),
      told: (date) => date?.toDateString() ?? null,
      fills: [
        ["combobox", "Thu Dec 25 2031", "Thu Dec 25 2031"],
        ["combobox", "soon", "soon"],
      ],
      view: (value, set) => (
        <DatePicker aria-label="Arrival" allowTextInput value={value} onSelectDate={set} />
      ),
    },
    slider: { initial: 30, fills: [["slider", "42", 42]], view: field(F.Slider) },
    rating: { initial: 2, view: field(F.Rating) },
    radios: {
      initial: "Apple",
      fills: [["radiogroup", "Grape", "Grape"]],
      view: field(F.RadioGroup, {
        children: FRUITS.map((each) => <F.Radio key={each} value={each} label={each} />),
      }),
    },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: (value, set) => <F.Switch label="Alerts" checked={value} onChange={() => set(!value)} />,
    },
    accordion: {
      view: () => (
        <F.Accordion collapsible>
          {FRUITS.map((each) => (
            <F.AccordionItem key={each} value={each}>
              <F.AccordionHeader>{each}</F.AccordionHeader>
              <F.AccordionPanel>{ripe(each)}</F.AccordionPanel>
            </F.AccordionItem>
          ))}
        </F.Accordion>
      ),
    },
    tabs: {
      initial: "Apple",
      view: (value, set) => (
        <>
          <F.TabList selectedValue={value} onTabSelect={(_, data) => set(data.value)}>
            {FRUITS.map((each) => (
              <F.Tab key={each} value={each}>
                {each}
              </F.Tab>
            ))}
          </F.TabList>
          <p>{ripe(value)}</p>
        </>
      ),
    },
    menu: {
      view: () => (
        <F.Menu>
          <F.MenuTrigger>
            <F.Button>File</F.Button>
          </F.MenuTrigger>
          <F.MenuPopover>
            <F.MenuList>
              <F.Menu>
                <F.MenuTrigger>
                  <F.MenuItem>Export</F.MenuItem>
                </F.MenuTrigger>
                <F.MenuPopover>
                  <F.MenuList>
                    <F.MenuItem>Spreadsheet</F.MenuItem>
                  </F.MenuList>
                </F.MenuPopover>
              </F.Menu>
            </F.MenuList>
          </F.MenuPopover>
        </F.Menu>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <F.Tooltip content="Cannot be undone" relationship="description">
            <F.Button onClick={() => set(true)}>Delete</F.Button>
          </F.Tooltip>
          <F.Dialog open={value} onOpenChange={(_, data) => set(data.open)}>
            <F.DialogSurface>
              <F.DialogTitle>Really</F.DialogTitle>
              <F.DialogContent>Think twice</F.DialogContent>
              <F.DialogTrigger>
                <F.Button>Keep</F.Button>
              </F.DialogTrigger>
            </F.DialogSurface>
          </F.Dialog>
        </>
      ),
    },
    tree: {
      view: () => (
        <F.Tree aria-label="Food">
          <F.TreeItem itemType="branch">
            <F.TreeItemLayout>Citrus</F.TreeItemLayout>
            <F.Tree>
              <F.TreeItem itemType="leaf">
                <F.TreeItemLayout>Lime</F.TreeItemLayout>
              </F.TreeItem>
            </F.Tree>
          </F.TreeItem>
        </F.Tree>
      ),
    },
    table: {
      rows: ROWS,
      view: () => (
        <F.DataGrid
          items={ROWS}
          columns={["Name", "Age"].map((columnId, at) =>
            F.createTableColumn({ columnId, renderHeaderCell: () => columnId, renderCell: (row) => row[at] }),
          )}
        >
          <F.DataGridHeader>
            <F.DataGridRow>
              {({ renderHeaderCell }) => <F.DataGridHeaderCell>{renderHeaderCell()}</F.DataGridHeaderCell>}
            </F.DataGridRow>
          </F.DataGridHeader>
          <F.DataGridBody>
            {({ item, rowId }) => (
              <F.DataGridRow key={rowId}>
                {({ renderCell }) => <F.DataGridCell>{renderCell(item)}</F.DataGridCell>}
              </F.DataGridRow>
            )}
          </F.DataGridBody>
        </F.DataGrid>
      ),
    },
  },
  (content) => <F.FluentProvider theme={F.webLightTheme}>{content}</F.FluentProvider>,
);
