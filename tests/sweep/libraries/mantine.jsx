import * as M from "@mantine/core";
import "@mantine/core/styles.css";
import * as D from "@mantine/dates";
import "@mantine/dates/styles.css";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, ROWS } from "../scene.js";

/** A widget that takes its value and its setter as they are. */
const field = (Widget, props) => (value, set) => <Widget {...props} value={value} onChange={set} />;
const fruit = { label: "Fruit", data: FRUITS };
const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const TREE = [
  { value: "citrus", label: "Citrus", children: [{ value: "lime", label: "Lime" }] },
  { value: "nut", label: "Nut" },
];

showReact(
  {
    select: {
      initial: "City 1",
      fills: [
        ["combobox", "City 150", "City 150"],
        ["combobox", "Paris", "Paris"],
      ],
      view: field(M.Select, { label: "City", data: CITIES }),
    },
    search: {
      initial: "Grape",
      fills: [
        ["combobox", "Mango", "Mango"],
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: field(M.Select, { ...fruit, searchable: true }),
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: field(M.MultiSelect, fruit),
    },
    tags: {
      initial: [],
      fills: [["combobox", ["Grape", "Kiwi"], ["Grape", "Kiwi"]]],
      view: field(M.TagsInput, fruit),
    },
    number: {
      initial: 3,
      fills: [
        ["textbox", "7", 7],
        ["textbox", "15", 15],
      ],
      view: field(M.NumberInput, { label: "Count", max: 10 }),
    },
    code: { initial: "", fills: [["textbox", "4815", "4815"]], view: field(M.PinInput) },
    date: {
      initial: "2030-07-14",
      fills: [
        ["textbox", "December 25, 2031", "2031-12-25"],
        ["textbox", "soon", "soon"],
      ],
      view: field(D.DateInput, { label: "Arrival" }),
    },
    time: {
      initial: "09:30",
      fills: [["spinbutton", "16", "16:30"]],
      view: field(D.TimePicker, { label: "Start" }),
    },
    colour: {
      initial: "#000000",
      fills: [["textbox", "#336699", "#336699"]],
      view: field(M.ColorInput, { label: "Ink" }),
    },
    slider: { initial: 30, fills: [["slider", "42", 42]], view: field(M.Slider, { thumbLabel: "Volume" }) },
    segments: {
      initial: "Apple",
      fills: [["radiogroup", "Grape", "Grape"]],
      view: field(M.SegmentedControl, { data: FRUITS }),
    },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: (value, set) => <M.Switch label="Alerts" checked={value} onChange={() => set(!value)} />,
    },
    accordion: {
      view: () => (
        <M.Accordion>
          {FRUITS.map((each) => (
            <M.Accordion.Item key={each} value={each}>
              <M.Accordion.Control>{each}</M.Accordion.Control>
              <M.Accordion.Panel>{ripe(each)}</M.Accordion.Panel>
            </M.Accordion.Item>
          ))}
        </M.Accordion>
      ),
    },
    menu: {
      view: () => (
        <M.Menu>
          <M.Menu.Target>
            <M.Button>File</M.Button>
          </M.Menu.Target>
          <M.Menu.Dropdown>
            <M.Menu.Sub>
              <M.Menu.Sub.Target>
                <M.Menu.Sub.Item>Export</M.Menu.Sub.Item>
              </M.Menu.Sub.Target>
              <M.Menu.Sub.Dropdown>
                <M.Menu.Item>Spreadsheet</M.Menu.Item>
              </M.Menu.Sub.Dropdown>
            </M.Menu.Sub>
          </M.Menu.Dropdown>
        </M.Menu>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <M.Tooltip label="Cannot be undone">
            <M.Button onClick={() => set(true)}>Delete</M.Button>
          </M.Tooltip>
          <M.Modal title="Really" opened={value} onClose={() => set(false)}>
            Think twice
          </M.Modal>
        </>
      ),
    },
    spoiler: {
      view: () => (
        <M.Spoiler maxHeight={30} showLabel="More" hideLabel="Less">
          {FRUITS.map((each) => (
            <p key={each}>{ripe(each)}</p>
          ))}
        </M.Spoiler>
      ),
    },
    tree: { view: () => <M.Tree data={TREE} /> },
    table: {
      rows: ROWS,
      view: () => (
        <M.Table.ScrollContainer minWidth={300} maxHeight={200}>
          <M.Table stickyHeader data={{ head: ["Name", "Age"], body: ROWS }} />
        </M.Table.ScrollContainer>
      ),
    },
  },
  (content) => <M.MantineProvider>{content}</M.MantineProvider>,
);
