import * as R from "radix-ui";

import { showReact } from "../react.jsx";
import { FRUITS } from "../scene.js";

const layer = { style: { background: "white", border: "1px solid", padding: 8 } };
const knob = { style: { display: "block", width: 20, height: 20, background: "grey" } };
const Code = R.unstable_OneTimePasswordField;

showReact({
  select: {
    initial: "Apple",
    fills: [
      ["combobox", "Grape", "Grape"],
      ["combobox", "Kiwi", "Kiwi"],
    ],
    view: (value, set) => (
      <R.Select.Root value={value} onValueChange={set}>
        <R.Select.Trigger aria-label="Fruit">
          <R.Select.Value />
        </R.Select.Trigger>
        <R.Select.Portal>
          <R.Select.Content {...layer}>
            <R.Select.Viewport>
              {FRUITS.map((each) => (
                <R.Select.Item key={each} value={each}>
                  <R.Select.ItemText>{each}</R.Select.ItemText>
                </R.Select.Item>
              ))}
            </R.Select.Viewport>
          </R.Select.Content>
        </R.Select.Portal>
      </R.Select.Root>
    ),
  },
  slider: {
    initial: [30],
    fills: [["slider", "42", [42]]],
    view: (value, set) => (
      <R.Slider.Root
        value={value}
        onValueChange={set}
        style={{ position: "relative", display: "flex", width: 200, height: 20 }}
      >
        <R.Slider.Thumb aria-label="Volume" {...knob} />
      </R.Slider.Root>
    ),
  },
  toggle: {
    initial: false,
    fills: [["switch", "true", true]],
    view: (value, set) => (
      <R.Switch.Root checked={value} onCheckedChange={set}>
        Alerts
      </R.Switch.Root>
    ),
  },
  radios: {
    initial: "Apple",
    fills: [["radiogroup", "Grape", "Grape"]],
    view: (value, set) => (
      <R.RadioGroup.Root value={value} onValueChange={set}>
        {FRUITS.map((each) => (
          <R.RadioGroup.Item key={each} value={each}>
            {each}
          </R.RadioGroup.Item>
        ))}
      </R.RadioGroup.Root>
    ),
  },
  code: {
    initial: "",
    fills: [["textbox", "4815", "4815"]],
    view: (value, set) => (
      <Code.Root value={value} onValueChange={set}>
        {FRUITS.map((each) => (
          <Code.Input key={each} style={{ width: 30 }} />
        ))}
      </Code.Root>
    ),
  },
  menu: {
    initial: false,
    view: (value, set) => (
      <R.DropdownMenu.Root>
        <R.DropdownMenu.Trigger>File</R.DropdownMenu.Trigger>
        <R.DropdownMenu.Portal>
          <R.DropdownMenu.Content {...layer}>
            <R.DropdownMenu.Sub>
              <R.DropdownMenu.SubTrigger>Export</R.DropdownMenu.SubTrigger>
              <R.DropdownMenu.SubContent {...layer}>
                <R.DropdownMenu.Item>Spreadsheet</R.DropdownMenu.Item>
              </R.DropdownMenu.SubContent>
            </R.DropdownMenu.Sub>
            <R.DropdownMenu.CheckboxItem checked={value} onCheckedChange={set}>
              Autosave
            </R.DropdownMenu.CheckboxItem>
          </R.DropdownMenu.Content>
        </R.DropdownMenu.Portal>
      </R.DropdownMenu.Root>
    ),
  },
  tooltip: {
    view: () => (
      <R.Tooltip.Provider>
        <R.Tooltip.Root>
          <R.Tooltip.Trigger>Save</R.Tooltip.Trigger>
          <R.Tooltip.Content {...layer}>Keeps a copy</R.Tooltip.Content>
        </R.Tooltip.Root>
      </R.Tooltip.Provider>
    ),
  },
  card: {
    view: () => (
      <R.HoverCard.Root>
        <R.HoverCard.Trigger href="#">Author</R.HoverCard.Trigger>
        <R.HoverCard.Content {...layer}>Writes often</R.HoverCard.Content>
      </R.HoverCard.Root>
    ),
  },
  dialog: {
    view: () => (
      <R.Dialog.Root>
        <R.Dialog.Trigger>Delete</R.Dialog.Trigger>
        <R.Dialog.Portal>
          <R.Dialog.Content {...layer}>
            <R.Dialog.Title>Really</R.Dialog.Title>
            <R.Dialog.Close>Yes</R.Dialog.Close>
          </R.Dialog.Content>
        </R.Dialog.Portal>
      </R.Dialog.Root>
    ),
  },
  accordion: {
    view: () => (
      <R.Accordion.Root type="single" collapsible>
        {FRUITS.map((each) => (
          <R.Accordion.Item key={each} value={each}>
            <R.Accordion.Trigger>{each}</R.Accordion.Trigger>
            <R.Accordion.Content>Ripe {each.toLowerCase()}s</R.Accordion.Content>
          </R.Accordion.Item>
        ))}
      </R.Accordion.Root>
    ),
  },
});
