import * as B from "@base-ui/react";

import { showReact } from "../react.jsx";
import { CITIES, FRUITS } from "../scene.js";

// Base UI has no styles. These hide, clip and animate its parts as the examples in its documentation do.
document.head.appendChild(document.createElement("style")).textContent = `
  body { font: 16px/1.5 sans-serif }
  #root { isolation: isolate; width: 320px }
  button, input { font: inherit }
  h2, h3, p { margin: 0 }
  .row { display: flex; flex-wrap: wrap; align-items: center; gap: 4px }
  .popup { background: white; border: 1px solid; padding: 4px; box-sizing: border-box; overflow-y: auto;
    min-width: var(--anchor-width); max-height: var(--available-height); transform-origin: var(--transform-origin);
    transition: opacity 150ms, scale 150ms;
    &[data-starting-style], &[data-ending-style] { opacity: 0; scale: 0.9 } }
  .list { overflow-y: auto; max-height: min(22rem, var(--available-height) - 48px) }
  .options { overflow-y: auto; max-height: var(--available-height) }
  .backdrop { position: fixed; inset: 0; background: black; opacity: 0.2; transition: opacity 150ms;
    &[data-starting-style], &[data-ending-style] { opacity: 0 } }
  .dialog { position: fixed; top: 40%; left: 30%; padding: 24px }
  .drawer { position: fixed; inset: 0 0 0 auto; width: 280px; padding: 24px; background: white;
    transition: translate 450ms; &[data-starting-style], &[data-ending-style] { translate: 100% } }
  .toasts { position: fixed; right: 16px; bottom: 16px; width: 260px }
  .toast { position: absolute; bottom: 0; width: 100%; z-index: calc(1000 - var(--toast-index));
    translate: 0 calc(var(--toast-index) * -12px); transition: translate 500ms, opacity 500ms;
    &[data-expanded] { translate: 0 calc(-1 * var(--toast-offset-y)) }
    &[data-starting-style], &[data-ending-style] { translate: 0 150% }
    &[data-limited], & [data-behind]:not([data-expanded]) { opacity: 0 } }
  .panel { height: var(--accordion-panel-height); overflow: hidden; transition: height 150ms;
    &[data-starting-style], &[data-ending-style] { height: 0 } }
  .box { display: inline-block; width: 18px; height: 18px; line-height: 1; border: 1px solid }
  .knob { display: block; width: 18px; height: 18px; background: grey; transition: translate 150ms }
  [role=switch] { width: 36px; & [data-checked] { translate: 18px } }
  [data-highlighted], [data-pressed], [data-active], .chip { background: lightgrey }
`;

const { Accordion, Autocomplete, Combobox, Drawer, Field, Menu, NumberField, Select, Slider, Toast } = B;
const ripe = (name) => `Ripe ${name.toLowerCase()}s`;
const each = (Item, props) => FRUITS.map((name) => <Item key={name} {...props(name)} />);
const icon = (path) => (
  <svg width="14" height="14" viewBox="0 0 14 14" fill="none" stroke="currentColor">
    <path d={path} />
  </svg>
);
const [CHECK, CROSS, DOWN] = ["M2 8l3 3 7-8", "M3 3l8 8m0-8l-8 8", "M3 5l4 4 4-4"].map(icon);

const popup = (Parts, content, placement) => (
  <Parts.Portal>
    <Parts.Positioner sideOffset={4} {...placement}>
      <Parts.Popup className="popup">{content}</Parts.Popup>
    </Parts.Positioner>
  </Parts.Portal>
);
const field = (label, control) => (
  <Field.Root>
    <Field.Label className="row">{label}</Field.Label>
    {control}
  </Field.Root>
);
const matches = (Parts) => (
  <>
    <Parts.Empty>Nothing found</Parts.Empty>
    <Parts.List className="list">
      {(name) => (
        <Parts.Item key={name} value={name}>
          {name} {Parts.ItemIndicator && <Parts.ItemIndicator>{CHECK}</Parts.ItemIndicator>}
        </Parts.Item>
      )}
    </Parts.List>
  </>
);
const number = (label, props) => (value, set) =>
  field(
    label,
    <NumberField.Root value={value} onValueChange={set} {...props}>
      <NumberField.Group className="row">
        <NumberField.Decrement>−</NumberField.Decrement>
        <NumberField.Input size={10} />
        <NumberField.Increment>+</NumberField.Increment>
      </NumberField.Group>
    </NumberField.Root>,
  );
const select = (label, names, multiple) => (value, set) => (
  <Select.Root multiple={multiple} value={value} onValueChange={set}>
    <Select.Label>{label}</Select.Label>
    <Select.Trigger>
      <Select.Value /> <Select.Icon>{DOWN}</Select.Icon>
    </Select.Trigger>
    {popup(
      Select,
      <Select.List className="options">
        {names.map((name) => (
          <Select.Item key={name} value={name} className="row">
            <Select.ItemText>{name}</Select.ItemText>
            <Select.ItemIndicator>{CHECK}</Select.ItemIndicator>
          </Select.Item>
        ))}
      </Select.List>,
      { alignItemWithTrigger: !multiple },
    )}
  </Select.Root>
);
const slider = (labels, props) => (value, set) => (
  <Slider.Root value={value} onValueChange={set} {...props}>
    <Slider.Value />
    <Slider.Control style={{ padding: "12px 0" }}>
      <Slider.Track style={{ height: 4, background: "lightgrey" }}>
        <Slider.Indicator style={{ background: "black" }} />
        {labels.map((label, index) => (
          <Slider.Thumb key={label} index={index} aria-label={label} className="knob" />
        ))}
      </Slider.Track>
    </Slider.Control>
  </Slider.Root>
);
const choices = (Parts) =>
  FRUITS.map((name) => (
    <label key={name} className="row">
      <Parts.Root value={name} className="box">
        <Parts.Indicator>{CHECK}</Parts.Indicator>
      </Parts.Root>
      {name}
    </label>
  ));

function Save() {
  const { add, toasts } = Toast.useToastManager();
  return (
    <>
      <B.Button onClick={() => add({ title: "Stored", description: "Nothing was lost" })}>Save</B.Button>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          {toasts.map((toast) => (
            <Toast.Root key={toast.id} toast={toast} className="popup toast">
              <Toast.Content>
                <Toast.Title />
                <Toast.Description />
                <Toast.Close>Dismiss</Toast.Close>
              </Toast.Content>
            </Toast.Root>
          ))}
        </Toast.Viewport>
      </Toast.Portal>
    </>
  );
}

showReact({
  text: {
    initial: "old",
    fills: [
      ["textbox", "Ada", "Ada"],
      ["textbox", "A", "A"],
    ],
    view: (value, set) => (
      <Field.Root validationMode="onBlur" validate={(name) => (name.length < 2 ? "Too short" : null)}>
        <Field.Label className="row">Name</Field.Label>
        <Field.Control value={value} onValueChange={set} />
        <Field.Error />
      </Field.Root>
    ),
  },
  number: {
    initial: 3,
    fills: [
      ["textbox", "7", 7],
      ["textbox", "15", 15],
    ],
    view: number("Count", { min: 0, max: 10 }),
  },
  amount: {
    initial: 20,
    fills: [["textbox", "1234.5", 1234.5]],
    view: number("Price", { locale: "en-US", format: { style: "currency", currency: "USD" } }),
  },
  code: {
    initial: "",
    fills: [["textbox", "4815", "4815"]],
    view: (value, set) =>
      field(
        "Code",
        <B.OTPField.Root length={4} value={value} onValueChange={set} className="row">
          {[1, 2, 3, 4].map((at) => (
            <B.OTPField.Input
              key={at}
              aria-label={at > 1 ? `Character ${at} of 4` : undefined}
              style={{ width: 30 }}
            />
          ))}
        </B.OTPField.Root>,
      ),
  },
  select: {
    initial: "City 1",
    fills: [
      ["combobox", "City 150", "City 150"],
      ["combobox", "Paris", "Paris"],
    ],
    view: select("City", CITIES, false),
  },
  several: {
    initial: ["Apple"],
    fills: [["combobox", ["Apple", "Grape"], ["Apple", "Grape"]]],
    view: select("Fruit", FRUITS, true),
  },
  search: {
    initial: "Grapefruit",
    told: (fruit) => fruit ?? "",
    fills: [
      ["combobox", "Grape", "Grape"],
      ["combobox", "Kiwi", "Kiwi"],
    ],
    view: (value, set) =>
      field(
        "Fruit",
        <Combobox.Root items={FRUITS} value={value} onValueChange={set}>
          <Combobox.InputGroup className="row">
            <Combobox.Input size={16} />
            <Combobox.Clear aria-label="Clear selection">{CROSS}</Combobox.Clear>
            <Combobox.Trigger aria-label="Open popup">{DOWN}</Combobox.Trigger>
          </Combobox.InputGroup>
          {popup(Combobox, matches(Combobox))}
        </Combobox.Root>,
      ),
  },
  filter: {
    initial: "City 1",
    told: (city) => city ?? "",
    fills: [
      ["combobox", "City 150", "City 150"],
      ["combobox", "Paris", "Paris"],
    ],
    view: (value, set) => (
      <Combobox.Root items={CITIES} value={value} onValueChange={set}>
        <Combobox.Label>City</Combobox.Label>
        <Combobox.Trigger>
          <Combobox.Value /> <Combobox.Icon>{DOWN}</Combobox.Icon>
        </Combobox.Trigger>
        {popup(
          Combobox,
          <>
            <Combobox.Input placeholder="Find a city" />
            {matches(Combobox)}
          </>,
          { align: "start" },
        )}
      </Combobox.Root>
    ),
  },
  suggest: {
    initial: "Apple",
    fills: [
      ["combobox", "Grape", "Grape"],
      ["combobox", "Kiwi", "Kiwi"],
    ],
    view: (value, set) =>
      field(
        "Fruit",
        <Autocomplete.Root items={FRUITS} value={value} onValueChange={set}>
          <Autocomplete.Input />
          {popup(Autocomplete, matches(Autocomplete))}
        </Autocomplete.Root>,
      ),
  },
  tags: {
    initial: ["Apple"],
    fills: [
      ["combobox", ["Apple", "Grape", "Mango"], ["Apple", "Grape", "Mango"]],
      ["combobox", ["Apple", "Kiwi"], ["Apple", "Kiwi"]],
    ],
    view: (value, set) =>
      field(
        "Fruit",
        <Combobox.Root multiple items={FRUITS} value={value} onValueChange={set}>
          <Combobox.InputGroup style={{ border: "1px solid", padding: 4 }}>
            <Combobox.Chips className="row" aria-label="Selected fruit">
              {value.map((name) => (
                <Combobox.Chip key={name} aria-label={name} className="chip">
                  {name} <Combobox.ChipRemove aria-label={`Remove ${name}`}>{CROSS}</Combobox.ChipRemove>
                </Combobox.Chip>
              ))}
              <Combobox.Input size={6} />
            </Combobox.Chips>
          </Combobox.InputGroup>
          {popup(Combobox, matches(Combobox))}
        </Combobox.Root>,
      ),
  },
  slider: { initial: 30, fills: [["slider", "42", 42]], view: slider(["Volume"]) },
  range: {
    initial: [20, 60],
    told: ([, highest]) => highest,
    fills: [
      ["slider Highest", "75", 75],
      ["slider Highest", "72", 72],
    ],
    view: slider(["Lowest", "Highest"], { step: 5 }),
  },
  toggle: {
    initial: false,
    fills: [["switch", "true", true]],
    view: (value, set) => (
      <label className="row">
        <B.Switch.Root checked={value} onCheckedChange={set} className="box">
          <B.Switch.Thumb className="knob" />
        </B.Switch.Root>
        Alerts
      </label>
    ),
  },
  radios: {
    initial: "Apple",
    fills: [["radio Mango", "true", "Mango"]],
    view: (value, set) => (
      <B.RadioGroup aria-label="Fruit" value={value} onValueChange={set}>
        {choices(B.Radio)}
      </B.RadioGroup>
    ),
  },
  checks: {
    initial: ["Apple"],
    fills: [
      ["checkbox Mango", "true", ["Apple", "Mango"]],
      ["checkbox All", "true", FRUITS],
    ],
    view: (value, set) => (
      <B.CheckboxGroup aria-label="Fruit" allValues={FRUITS} value={value} onValueChange={set}>
        <label className="row">
          <B.Checkbox.Root parent className="box">
            <B.Checkbox.Indicator>
              {value.length < FRUITS.length ? icon("M2 7h10") : CHECK}
            </B.Checkbox.Indicator>
          </B.Checkbox.Root>
          All
        </label>
        {choices(B.Checkbox)}
      </B.CheckboxGroup>
    ),
  },
  segments: {
    initial: ["Apple"],
    view: (value, set) => (
      <B.ToggleGroup aria-label="Fruit" value={value} onValueChange={set}>
        {each(B.Toggle, (name) => ({ value: name, children: name }))}
      </B.ToggleGroup>
    ),
  },
  accordion: {
    view: () => (
      <Accordion.Root>
        {FRUITS.map((name) => (
          <Accordion.Item key={name}>
            <Accordion.Header>
              <Accordion.Trigger>{name}</Accordion.Trigger>
            </Accordion.Header>
            <Accordion.Panel hiddenUntilFound className="panel">
              {ripe(name)}
            </Accordion.Panel>
          </Accordion.Item>
        ))}
      </Accordion.Root>
    ),
  },
  tabs: {
    view: () => (
      <B.Tabs.Root defaultValue="Apple">
        <B.Tabs.List>{each(B.Tabs.Tab, (name) => ({ value: name, children: name }))}</B.Tabs.List>
        {each(B.Tabs.Panel, (name) => ({ value: name, children: ripe(name) }))}
      </B.Tabs.Root>
    ),
  },
  menu: {
    initial: false,
    view: (value, set) => (
      <Menu.Root>
        <Menu.Trigger>File</Menu.Trigger>
        {popup(
          Menu,
          <>
            <Menu.CheckboxItem checked={value} onCheckedChange={set}>
              Autosave <Menu.CheckboxItemIndicator>{CHECK}</Menu.CheckboxItemIndicator>
            </Menu.CheckboxItem>
            <Menu.SubmenuRoot>
              <Menu.SubmenuTrigger>Export</Menu.SubmenuTrigger>
              {popup(Menu, <Menu.Item>Spreadsheet</Menu.Item>)}
            </Menu.SubmenuRoot>
          </>,
        )}
      </Menu.Root>
    ),
  },
  hints: {
    view: () => (
      <B.Tooltip.Provider>
        <B.Tooltip.Root>
          <B.Tooltip.Trigger>Save</B.Tooltip.Trigger>
          {popup(B.Tooltip, "Keeps a copy")}
        </B.Tooltip.Root>{" "}
        <B.PreviewCard.Root>
          <B.PreviewCard.Trigger href="#">Author</B.PreviewCard.Trigger>
          {popup(B.PreviewCard, "Writes often")}
        </B.PreviewCard.Root>{" "}
        <B.Popover.Root>
          <B.Popover.Trigger>News</B.Popover.Trigger>
          {popup(B.Popover, <B.Popover.Title>All caught up</B.Popover.Title>)}
        </B.Popover.Root>
      </B.Tooltip.Provider>
    ),
  },
  dialog: {
    view: () => (
      <B.AlertDialog.Root>
        <B.AlertDialog.Trigger>Delete</B.AlertDialog.Trigger>
        <B.AlertDialog.Portal>
          <B.AlertDialog.Backdrop className="backdrop" />
          <B.AlertDialog.Popup className="popup dialog">
            <B.AlertDialog.Title>Really</B.AlertDialog.Title>
            <B.AlertDialog.Description>Think twice</B.AlertDialog.Description>
            <B.AlertDialog.Close>Keep</B.AlertDialog.Close>
          </B.AlertDialog.Popup>
        </B.AlertDialog.Portal>
      </B.AlertDialog.Root>
    ),
  },
  drawer: {
    view: () => (
      <Drawer.Root swipeDirection="right">
        <Drawer.Trigger>Details</Drawer.Trigger>
        <Drawer.Portal>
          <Drawer.Backdrop className="backdrop" />
          <Drawer.Viewport style={{ position: "fixed", inset: 0 }}>
            <Drawer.Popup className="drawer">
              <Drawer.Content>
                <Drawer.Title>Harvest</Drawer.Title>
                <Drawer.Close>Done</Drawer.Close>
              </Drawer.Content>
            </Drawer.Popup>
          </Drawer.Viewport>
        </Drawer.Portal>
      </Drawer.Root>
    ),
  },
  toast: {
    view: () => (
      <Toast.Provider timeout={0}>
        <Save />
      </Toast.Provider>
    ),
  },
});
