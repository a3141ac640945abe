import "@cloudscape-design/global-styles/index.css";

import { useCollection } from "@cloudscape-design/collection-hooks";
import * as C from "@cloudscape-design/components";
import { I18nProvider } from "@cloudscape-design/components/i18n";
import messages from "@cloudscape-design/components/i18n/messages/all.en";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, PEOPLE, ROWS } from "../scene.js";

const option = (label) => ({ label, value: label });
const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const TREE = [{ id: "Citrus", children: [{ id: "Lime" }] }, { id: "Nut" }];
const COLUMNS = ["Name", "Age"].map((header) => {
  const id = header.toLowerCase();
  return { id, header, sortingField: id, cell: (person) => person[id] };
});

/** `held` is the name of the widget's value, both as a property and in its change event. */
const field =
  (Widget, label, props, held = "value") =>
  (value, set) => (
    <C.FormField label={label}>
      <Widget {...props} {...{ [held]: value }} onChange={({ detail }) => set(detail[held])} />
    </C.FormField>
  );
const select = (label, names, props) =>
  field(C.Select, label, { options: names.map(option), ...props }, "selectedOption");
const several = (props) =>
  field(
    C.Multiselect,
    "Fruit",
    { options: FRUITS.map(option), placeholder: "Choose", ...props },
    "selectedOptions",
  );
const chosen = ({ value }) => value;

function People() {
  const { items, collectionProps, filterProps, paginationProps } = useCollection(PEOPLE, {
    filtering: { noMatch: "No matches" },
    pagination: { pageSize: 5 },
    sorting: {},
  });
  return (
    <C.Table
      {...collectionProps}
      items={items}
      columnDefinitions={COLUMNS}
      header={<C.Header counter={`(${PEOPLE.length})`}>People</C.Header>}
      filter={<C.TextFilter {...filterProps} filteringAriaLabel="Find people" />}
      pagination={<C.Pagination {...paginationProps} />}
    />
  );
}

showReact(
  {
    text: { initial: "old", fills: [["textbox", "Ada", "Ada"]], view: field(C.Input, "Name") },
    notes: {
      initial: "old",
      fills: [["textbox", "Ada\nLovelace", "Ada\nLovelace"]],
      view: field(C.Textarea, "Notes"),
    },
    number: {
      initial: "3",
      fills: [
        ["spinbutton", "7", "7"],
        ["spinbutton", "many", "many"],
      ],
      view: field(C.Input, "Count", { type: "number", inputMode: "numeric" }),
    },
    select: {
      initial: option("City 1"),
      told: chosen,
      fills: [
        ["button City", "City 150", "City 150"],
        ["button City", "Paris", "Paris"],
      ],
      view: select("City", CITIES, { virtualScroll: true }),
    },
    search: {
      initial: option("Grapefruit"),
      told: chosen,
      fills: [
        ["button Fruit", "Grape", "Grape"],
        ["button Fruit", "Kiwi", "Kiwi"],
      ],
      view: select("Fruit", FRUITS, { filteringType: "auto", noMatch: "No matches" }),
    },
    suggest: {
      initial: "Apple",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: field(C.Autosuggest, "Fruit", { options: FRUITS.map(option) }),
    },
    several: {
      initial: [option("Apple")],
      told: (options) => options.map(chosen),
      fills: [["button Fruit", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: several(),
    },
    tags: {
      initial: [option("Apple")],
      told: (options) => options.map(chosen),
      fills: [
        ["button Fruit", ["Apple", "Grape", "Mango"], ["Apple", "Grape", "Mango"]],
        ["button Fruit", ["Apple", "Kiwi"], ["Apple", "Kiwi"]],
      ],
      view: several({ filteringType: "auto", noMatch: "No matches", tokenLimit: 2 }),
    },
    date: {
      initial: "2030-07-14",
      told: (date) => date.replaceAll("-", "/"),
      fills: [
        ["textbox", "2031/12/25", "2031/12/25"],
        ["textbox", "2031/02/31", "2031/02/31"],
        ["textbox", "soon", "soon"],
      ],
      view: field(C.DatePicker, "Arrival", {
        placeholder: "YYYY/MM/DD",
        openCalendarAriaLabel: () => "Choose date",
      }),
    },
    time: {
      initial: "09:30",
      fills: [
        ["textbox", "11:45", "11:45"],
        ["textbox", "27:00", "27:00"],
      ],
      view: field(C.TimeInput, "Start", { format: "hh:mm", placeholder: "hh:mm" }),
    },
    period: {
      initial: { type: "absolute", startDate: "2030-07-14", endDate: "2030-07-20" },
      view: field(C.DateRangePicker, "Stay", {
        dateOnly: true,
        placeholder: "Choose dates",
        relativeOptions: [{ key: "week", amount: 1, unit: "week", type: "relative" }],
        isValidRange: () => ({ valid: true }),
      }),
    },
    slider: {
      initial: 30,
      fills: [["slider", "42", 42]],
      view: field(C.Slider, "Volume", { min: 0, max: 100 }),
    },
    toggle: {
      initial: false,
      fills: [["checkbox", "true", true]],
      view: field(C.Toggle, "Mail", { children: "Alerts" }, "checked"),
    },
    tiles: {
      initial: "Apple",
      fills: [["radio Mango", "true", "Mango"]],
      view: field(C.Tiles, "Fruit", {
        items: FRUITS.map((name) => ({ ...option(name), description: ripe(name) })),
      }),
    },
    segments: {
      initial: "Apple",
      view: (value, set) => (
        <C.SegmentedControl
          label="Fruit"
          options={FRUITS.map((id) => ({ id, text: id }))}
          selectedId={value}
          onChange={({ detail }) => set(detail.selectedId)}
        />
      ),
    },
    accordion: {
      view: () =>
        FRUITS.map((name) => (
          <C.ExpandableSection key={name} headerText={name}>
            {ripe(name)}
          </C.ExpandableSection>
        )),
    },
    tabs: { view: () => <C.Tabs tabs={FRUITS.map((id) => ({ id, label: id, content: ripe(id) }))} /> },
    menu: {
      initial: "",
      view: (value, set) => (
        <C.ButtonDropdown
          expandableGroups
          items={[
            { id: "print", text: "Print" },
            { id: "export", text: "Export", items: [{ id: "sheet", text: "Spreadsheet" }] },
            { id: "share", text: "Share", disabled: true, disabledReason: "Sign in first" },
          ]}
          onItemClick={({ detail }) => set(detail.id)}
        >
          File
        </C.ButtonDropdown>
      ),
    },
    hints: {
      view: () => (
        <C.SpaceBetween size="l">
          <C.Popover header="Author" content="Writes often">
            Ada
          </C.Popover>
          <C.ButtonGroup
            variant="icon"
            ariaLabel="Actions"
            items={[
              {
                type: "icon-button",
                id: "like",
                iconName: "thumbs-up",
                text: "Helpful",
                popoverFeedback: "Thank you",
              },
            ]}
          />
        </C.SpaceBetween>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <C.Button onClick={() => set(true)}>Delete</C.Button>
          <C.Modal
            visible={value}
            header="Really"
            onDismiss={() => set(false)}
            footer={<C.Button onClick={() => set(false)}>Keep</C.Button>}
          >
            Think twice
          </C.Modal>
        </>
      ),
    },
    toast: {
      initial: false,
      view: (value, set) => {
        const notice = {
          id: "stored",
          type: "success",
          header: "Stored",
          content: "Nothing was lost",
          dismissible: true,
        };
        return (
          <C.SpaceBetween size="l">
            <C.Button onClick={() => set(true)}>Save</C.Button>
            <C.Flashbar
              items={value ? [{ ...notice, dismissLabel: "Dismiss", onDismiss: () => set(false) }] : []}
            />
          </C.SpaceBetween>
        );
      },
    },
    tree: {
      view: () => (
        <C.TreeView
          ariaLabel="Food"
          items={TREE}
          getItemId={({ id }) => id}
          getItemChildren={({ children }) => children}
          renderItem={({ id }) => ({ content: id })}
        />
      ),
    },
    table: {
      rows: ROWS,
      view: () => (
        <C.Table
          stickyHeader
          resizableColumns
          sortingDisabled
          items={PEOPLE}
          columnDefinitions={COLUMNS}
          header={<C.Header>People</C.Header>}
        />
      ),
    },
    pages: { rows: ROWS, view: () => <People /> },
  },
  (content) => (
    <I18nProvider locale="en" messages={[messages]}>
      {content}
    </I18nProvider>
  ),
);
