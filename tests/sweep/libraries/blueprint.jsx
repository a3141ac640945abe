import * as B from "@blueprintjs/core";
import "@blueprintjs/core/lib/css/blueprint.css";
import { DateInput, TimePicker } from "@blueprintjs/datetime";
import "@blueprintjs/datetime/lib/css/blueprint-datetime.css";
import { MultiSelect, Select, Suggest } from "@blueprintjs/select";
import "@blueprintjs/select/lib/css/blueprint-select.css";
import { Cell, Column, Table } from "@blueprintjs/table";
import "@blueprintjs/table/lib/css/table.css";
import { enUS } from "date-fns/locale/en-US";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, ROWS } from "../scene.js";

const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
/** What the three kinds of select share. */
const listOf = (items, isChosen) => ({
  items,
  itemPredicate: (query, item) => item.toLowerCase().includes(query.toLowerCase()),
  itemRenderer: (item, { handleClick, handleFocus, modifiers, ref, id }) => (
    <B.MenuItem
      key={item}
      {...{ ref, id }}
      text={item}
      roleStructure="listoption"
      active={modifiers.active}
      selected={isChosen(item)}
      onClick={handleClick}
      onFocus={handleFocus}
    />
  ),
  noResults: <B.MenuItem disabled text="No results" roleStructure="listoption" />,
});

showReact(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: (value, set) => <B.InputGroup placeholder="Name" value={value} onValueChange={set} />,
    },
    editable: {
      initial: "Draft",
      view: (value, set) => <B.EditableText defaultValue={value} onConfirm={set} />,
    },
    title: {
      initial: "Draft",
      fills: [["textbox", "Report", "Report"]],
      view: (value, set) => <B.EditableText alwaysRenderInput defaultValue={value} onConfirm={set} />,
    },
    number: {
      initial: "3",
      fills: [
        ["spinbutton", "7", "7"],
        ["spinbutton", "15", "15"],
      ],
      view: (value, set) => (
        <B.NumericInput max={10} clampValueOnBlur value={value} onValueChange={(_, text) => set(text)} />
      ),
    },
    select: {
      initial: "City 1",
      fills: [
        ["button", "City 150", "City 150"],
        ["button", "Paris", "Paris"],
      ],
      view: (value, set) => (
        <Select {...listOf(CITIES, (item) => item === value)} onItemSelect={set}>
          <B.Button text={value} />
        </Select>
      ),
    },
    search: {
      initial: "Grapefruit",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: (value, set) => (
        <Suggest
          {...listOf(FRUITS, (item) => item === value)}
          inputValueRenderer={String}
          selectedItem={value}
          onItemSelect={set}
        />
      ),
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: (value, set) => {
        const toggle = (item) =>
          set(value.includes(item) ? value.filter((each) => each !== item) : [...value, item]);
        return (
          <MultiSelect
            {...listOf(FRUITS, (item) => value.includes(item))}
            resetOnSelect
            selectedItems={value}
            tagRenderer={String}
            onItemSelect={toggle}
            onRemove={toggle}
          />
        );
      },
    },
    tags: {
      initial: ["Apple"],
      fills: [
        ["textbox", ["Grape", "Kiwi"], ["Apple", "Grape", "Kiwi"]],
        ["textbox", "Lime", ["Apple", "Lime"]],
      ],
      view: (value, set) => <B.TagInput addOnBlur values={value} onChange={set} />,
    },
    date: {
      initial: "2030-07-14",
      fills: [
        ["combobox", "2031-12-25", "2031-12-25"],
        ["combobox", "soon", "soon"],
      ],
      view: (value, set) => (
        <DateInput
          locale={enUS}
          maxDate={new Date(2040, 0)}
          dateFnsFormat="yyyy-MM-dd"
          value={value}
          onChange={set}
        />
      ),
    },
    time: {
      initial: new Date(2030, 0, 1, 9, 30),
      told: (time) => time.toTimeString().slice(0, 5),
      fills: [
        ["spinbutton hours", "16", "16:30"],
        ["spinbutton minutes", "75", "09:75"],
      ],
      view: (value, set) => <TimePicker value={value} onChange={set} />,
    },
    slider: {
      initial: 30,
      fills: [["slider", "42", 42]],
      view: (value, set) => <B.Slider max={100} labelStepSize={50} value={value} onChange={set} />,
    },
    segments: {
      initial: "Apple",
      fills: [["radiogroup", "Grape", "Grape"]],
      view: (value, set) => (
        <B.SegmentedControl
          options={FRUITS.map((each) => ({ label: each, value: each }))}
          value={value}
          onValueChange={set}
        />
      ),
    },
    toggle: {
      initial: false,
      fills: [["checkbox", "true", true]],
      view: (value, set) => <B.Switch label="Alerts" checked={value} onChange={() => set(!value)} />,
    },
    collapse: {
      view: () =>
        FRUITS.map((each) => (
          <B.Section key={each} title={each} collapsible collapseProps={{ defaultIsOpen: false }}>
            <B.SectionCard>{ripe(each)}</B.SectionCard>
          </B.Section>
        )),
    },
    tabs: {
      view: () => (
        <B.Tabs id="fruits">
          {FRUITS.map((each) => (
            <B.Tab key={each} id={each} title={each} panel={<p>{ripe(each)}</p>} />
          ))}
        </B.Tabs>
      ),
    },
    menu: {
      view: () => (
        <B.PopoverNext
          content={
            <B.Menu>
              <B.MenuItem text="Export">
                <B.MenuItem text="Spreadsheet" />
              </B.MenuItem>
            </B.Menu>
          }
        >
          <B.Button text="File" />
        </B.PopoverNext>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <B.Tooltip content="Cannot be undone">
            <B.Button text="Delete" onClick={() => set(true)} />
          </B.Tooltip>
          <B.Dialog title="Really" isOpen={value} onClose={() => set(false)}>
            <B.DialogBody>Think twice</B.DialogBody>
          </B.Dialog>
        </>
      ),
    },
    tree: {
      initial: false,
      view: (value, set) => (
        <B.Tree
          contents={[
            { id: 0, label: "Citrus", isExpanded: value, childNodes: [{ id: 1, label: "Lime" }] },
            { id: 2, label: "Nut" },
          ]}
          onNodeExpand={() => set(true)}
          onNodeCollapse={() => set(false)}
        />
      ),
    },
    table: {
      rows: ROWS,
      view: () => (
        <div style={{ height: 250 }}>
          <Table numRows={ROWS.length} enableRowHeader={false}>
            {["Name", "Age"].map((name, column) => (
              <Column key={name} name={name} cellRenderer={(row) => <Cell>{ROWS[row][column]}</Cell>} />
            ))}
          </Table>
        </div>
      ),
    },
  },
  (content) => <B.BlueprintProvider>{content}</B.BlueprintProvider>,
);
