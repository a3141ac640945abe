import * as C from "@chakra-ui/react";
import { useState } from "react";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS, ROWS } from "../scene.js";

const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const bound = (value, set) => ({ value, onValueChange: (details) => set(details.value) });
const [cities, fruits] = [CITIES, FRUITS].map((items) => C.createListCollection({ items }));
const tree = C.createTreeCollection({
  rootNode: {
    value: "Food",
    children: [{ value: "Citrus", children: [{ value: "Lime" }] }, { value: "Nut" }],
  },
});

/** The list of a select or a combobox. */
const options = (Kind, { items }) => (
  <C.Portal>
    <Kind.Positioner>
      <Kind.Content>
        {items.map((item) => (
          <Kind.Item key={item} item={item}>
            {item}
            <Kind.ItemIndicator />
          </Kind.Item>
        ))}
      </Kind.Content>
    </Kind.Positioner>
  </C.Portal>
);
const select = (collection, multiple) => (value, set) => (
  <C.Select.Root {...{ collection, multiple }} {...bound(value, set)}>
    <C.Select.Label>Choice</C.Select.Label>
    <C.Select.Control>
      <C.Select.Trigger>
        <C.Select.ValueText />
      </C.Select.Trigger>
    </C.Select.Control>
    {options(C.Select, collection)}
  </C.Select.Root>
);

function Search(props) {
  const [collection, setCollection] = useState(fruits);
  const filter = ({ inputValue }) => setCollection(fruits.filter((name) => name.includes(inputValue)));
  return (
    <C.Combobox.Root {...props} collection={collection} onInputValueChange={filter}>
      <C.Combobox.Label>Fruit</C.Combobox.Label>
      <C.Combobox.Control>
        <C.Combobox.Input />
        <C.Combobox.IndicatorGroup>
          <C.Combobox.Trigger />
        </C.Combobox.IndicatorGroup>
      </C.Combobox.Control>
      {options(C.Combobox, collection)}
    </C.Combobox.Root>
  );
}

showReact(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: (value, set) => (
        <C.Input placeholder="Name" value={value} onChange={({ target }) => set(target.value)} />
      ),
    },
    editable: {
      initial: "Draft",
      view: (value, set) => (
        <C.Editable.Root defaultValue={value} onValueCommit={(details) => set(details.value)}>
          <C.Editable.Preview />
          <C.Editable.Input />
        </C.Editable.Root>
      ),
    },
    number: {
      initial: "3",
      fills: [
        ["spinbutton", "7", "7"],
        ["spinbutton", "15", "15"],
      ],
      view: (value, set) => (
        <C.NumberInput.Root max={10} {...bound(value, set)}>
          <C.NumberInput.Control />
          <C.NumberInput.Input aria-label="Count" />
        </C.NumberInput.Root>
      ),
    },
    select: {
      initial: ["City 1"],
      fills: [
        ["combobox", "City 150", ["City 150"]],
        ["combobox", "Paris", ["Paris"]],
      ],
      view: select(cities),
    },
    search: {
      initial: ["Grapefruit"],
      fills: [
        ["combobox", "Grape", ["Grape"]],
        ["combobox", "Kiwi", ["Kiwi"]],
      ],
      view: (value, set) => <Search {...bound(value, set)} />,
    },
    several: {
      initial: ["Apple"],
      fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
      view: select(fruits, true),
    },
    tags: {
      initial: ["Apple"],
      fills: [
        ["textbox", ["Grape", "Kiwi"], ["Apple", "Grape", "Kiwi"]],
        ["textbox", "Lime,", ["Apple", "Lime"]],
      ],
      view: (value, set) => (
        <C.TagsInput.Root {...bound(value, set)}>
          <C.TagsInput.Label>Tags</C.TagsInput.Label>
          <C.TagsInput.Control>
            <C.TagsInput.Items />
            <C.TagsInput.Input />
          </C.TagsInput.Control>
        </C.TagsInput.Root>
      ),
    },
    code: {
      initial: ["", "", "", ""],
      told: (digits) => digits.join(""),
      fills: [["textbox", "4815", "4815"]],
      view: (value, set) => (
        <C.PinInput.Root {...bound(value, set)}>
          <C.PinInput.Control>
            {[0, 1, 2, 3].map((index) => (
              <C.PinInput.Input key={index} index={index} />
            ))}
          </C.PinInput.Control>
        </C.PinInput.Root>
      ),
    },
    colour: {
      initial: C.parseColor("#000000"),
      told: (colour) => colour.toString("hex"),
      fills: [
        ["textbox", "#336699", "#336699"],
        ["textbox", "dull", "dull"],
      ],
      view: (value, set) => (
        <C.ColorPicker.Root {...bound(value, set)}>
          <C.ColorPicker.Label>Ink</C.ColorPicker.Label>
          <C.ColorPicker.Control>
            <C.ColorPicker.Input />
          </C.ColorPicker.Control>
        </C.ColorPicker.Root>
      ),
    },
    slider: {
      initial: [30],
      fills: [["slider", "42", [42]]],
      view: (value, set) => (
        <C.Slider.Root {...bound(value, set)}>
          <C.Slider.Label>Volume</C.Slider.Label>
          <C.Slider.Control>
            <C.Slider.Track>
              <C.Slider.Range />
            </C.Slider.Track>
            <C.Slider.Thumbs />
          </C.Slider.Control>
        </C.Slider.Root>
      ),
    },
    segments: {
      initial: "Apple",
      fills: [["radiogroup", "Grape", "Grape"]],
      view: (value, set) => (
        <C.SegmentGroup.Root {...bound(value, set)}>
          <C.SegmentGroup.Indicator />
          <C.SegmentGroup.Items items={FRUITS} />
        </C.SegmentGroup.Root>
      ),
    },
    toggle: {
      initial: false,
      fills: [["checkbox", "true", true]],
      view: (value, set) => (
        <C.Switch.Root checked={value} onCheckedChange={({ checked }) => set(checked)}>
          <C.Switch.HiddenInput />
          <C.Switch.Control />
          <C.Switch.Label>Alerts</C.Switch.Label>
        </C.Switch.Root>
      ),
    },
    accordion: {
      view: () => (
        <C.Accordion.Root collapsible>
          {FRUITS.map((each) => (
            <C.Accordion.Item key={each} value={each}>
              <C.Accordion.ItemTrigger>{each}</C.Accordion.ItemTrigger>
              <C.Accordion.ItemContent>{ripe(each)}</C.Accordion.ItemContent>
            </C.Accordion.Item>
          ))}
        </C.Accordion.Root>
      ),
    },
    tabs: {
      view: () => (
        <C.Tabs.Root defaultValue="Apple">
          <C.Tabs.List>
            {FRUITS.map((each) => (
              <C.Tabs.Trigger key={each} value={each}>
                {each}
              </C.Tabs.Trigger>
            ))}
          </C.Tabs.List>
          {FRUITS.map((each) => (
            <C.Tabs.Content key={each} value={each}>
              {ripe(each)}
            </C.Tabs.Content>
          ))}
        </C.Tabs.Root>
      ),
    },
    menu: {
      view: () => (
        <C.Menu.Root>
          <C.Menu.Trigger>File</C.Menu.Trigger>
          <C.Menu.Positioner>
            <C.Menu.Content>
              <C.Menu.Root>
                <C.Menu.TriggerItem>Export</C.Menu.TriggerItem>
                <C.Portal>
                  <C.Menu.Positioner>
                    <C.Menu.Content>
                      <C.Menu.Item value="sheet">Spreadsheet</C.Menu.Item>
                    </C.Menu.Content>
                  </C.Menu.Positioner>
                </C.Portal>
              </C.Menu.Root>
            </C.Menu.Content>
          </C.Menu.Positioner>
        </C.Menu.Root>
      ),
    },
    dialog: {
      initial: false,
      view: (value, set) => (
        <>
          <C.Tooltip.Root>
            <C.Tooltip.Trigger onClick={() => set(true)}>Delete</C.Tooltip.Trigger>
            <C.Tooltip.Positioner>
              <C.Tooltip.Content>Cannot be undone</C.Tooltip.Content>
            </C.Tooltip.Positioner>
          </C.Tooltip.Root>
          <C.Dialog.Root open={value} onOpenChange={({ open }) => set(open)}>
            <C.Dialog.Backdrop />
            <C.Dialog.Positioner>
              <C.Dialog.Content>
                <C.Dialog.Title>Really</C.Dialog.Title>
                <C.Dialog.Body>Think twice</C.Dialog.Body>
                <C.Dialog.CloseTrigger>Keep</C.Dialog.CloseTrigger>
              </C.Dialog.Content>
            </C.Dialog.Positioner>
          </C.Dialog.Root>
        </>
      ),
    },
    tree: {
      view: () => (
        <C.TreeView.Root collection={tree}>
          <C.TreeView.Tree>
            <C.TreeView.Node
              render={({ node, nodeState }) =>
                nodeState.isBranch ? (
                  <C.TreeView.BranchControl>{node.value}</C.TreeView.BranchControl>
                ) : (
                  <C.TreeView.Item>{node.value}</C.TreeView.Item>
                )
              }
            />
          </C.TreeView.Tree>
        </C.TreeView.Root>
      ),
    },
    table: {
      rows: ROWS,
      view: () => (
        <C.Table.ScrollArea height="200px">
          <C.Table.Root stickyHeader>
            <C.Table.Header>
              <C.Table.Row>
                <C.Table.ColumnHeader>Name</C.Table.ColumnHeader>
                <C.Table.ColumnHeader>Age</C.Table.ColumnHeader>
              </C.Table.Row>
            </C.Table.Header>
            <C.Table.Body>
              {ROWS.map(([name, age]) => (
                <C.Table.Row key={name}>
                  <C.Table.Cell>{name}</C.Table.Cell>
                  <C.Table.Cell>{age}</C.Table.Cell>
                </C.Table.Row>
              ))}
            </C.Table.Body>
          </C.Table.Root>
        </C.Table.ScrollArea>
      ),
    },
  },
  (content) => <C.ChakraProvider value={C.defaultSystem}>{content}</C.ChakraProvider>,
);
