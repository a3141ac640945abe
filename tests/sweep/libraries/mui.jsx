import * as M from "@mui/material";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DesktopDatePicker } from "@mui/x-date-pickers/DesktopDatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { TimeField } from "@mui/x-date-pickers/TimeField";
import dayjs from "dayjs";

import { showReact } from "../react.jsx";
import { FRUITS } from "../scene.js";

const items = (more) =>
  FRUITS.map((each) => (
    <M.MenuItem key={each} value={each} {...more?.(each)}>
      {each}
    </M.MenuItem>
  ));
const search = (props) => <M.TextField {...props} label="Fruit" />;

showReact(
  {
    text: {
      initial: "old",
      fills: [["textbox", "Ada", "Ada"]],
      view: (value, set) => (
        <M.TextField
          label="Name"
          value={value}
          helperText={`${value.length} letters`}
          onChange={(event) => set(event.target.value)}
        />
      ),
    },
    select: {
      initial: "Apple",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: (value, set) => (
        <M.TextField select label="Fruit" value={value} onChange={(event) => set(event.target.value)}>
          {items()}
        </M.TextField>
      ),
    },
    selectSeveral: {
      initial: ["Apple"],
      fills: [["combobox", ["Grape", "Mango"], ["Apple", "Grape", "Mango"]]],
      view: (value, set) => (
        <M.Select multiple value={value} onChange={(event) => set(event.target.value)}>
          {items()}
        </M.Select>
      ),
    },
    autocomplete: {
      initial: "Grapefruit",
      fills: [
        ["combobox", "Grape", "Grape"],
        ["combobox", "Kiwi", "Kiwi"],
      ],
      view: (value, set) => (
        <M.Autocomplete
          options={FRUITS}
          value={value}
          onChange={(_, next) => set(next)}
          renderInput={search}
        />
      ),
    },
    chips: {
      initial: [],
      fills: [["combobox", ["Grape", "Kiwi"], ["Grape", "Kiwi"]]],
      view: (value, set) => (
        <M.Autocomplete
          multiple
          freeSolo
          options={FRUITS}
          value={value}
          onChange={(_, next) => set(next)}
          renderInput={search}
        />
      ),
    },
    date: {
      initial: dayjs("2030-07-14"),
      told: (value) => value?.format("YYYY-MM-DD"),
      fills: [
        ["spinbutton", "3", "2030-03-14"],
        ["group", "2031-12-25", "2031-12-25"],
      ],
      view: (value, set) => <DesktopDatePicker label="Arrival" value={value} onChange={set} />,
    },
    time: {
      initial: dayjs("2030-07-14T09:30"),
      told: (value) => value?.format("HH:mm"),
      fills: [["group", "4:05 PM", "16:05"]],
      view: (value, set) => <TimeField label="Start" value={value} onChange={set} />,
    },
    slider: {
      initial: 30,
      fills: [["slider", "70", 70]],
      view: (value, set) => (
        <M.Slider
          aria-label="Volume"
          valueLabelDisplay="auto"
          value={value}
          onChange={(_, next) => set(next)}
        />
      ),
    },
    toggle: {
      initial: false,
      fills: [["switch", "true", true]],
      view: (value, set) => (
        <M.FormControlLabel
          label="Alerts"
          control={<M.Switch checked={value} onChange={(_, next) => set(next)} />}
        />
      ),
    },
    rating: {
      initial: 2,
      view: (value, set) => <M.Rating value={value} onChange={(_, next) => set(next)} />,
    },
    tabs: {
      initial: "Apple",
      view: (value, set) => (
        <>
          <M.Tabs value={value} onChange={(_, next) => set(next)}>
            {FRUITS.map((each) => (
              <M.Tab key={each} value={each} label={each} />
            ))}
          </M.Tabs>
          <p>About {value.toLowerCase()}s</p>
        </>
      ),
    },
    accordion: {
      view: () =>
        FRUITS.map((each) => (
          <M.Accordion key={each}>
            <M.AccordionSummary>{each}</M.AccordionSummary>
            <M.AccordionDetails>Ripe {each.toLowerCase()}s</M.AccordionDetails>
          </M.Accordion>
        )),
    },
    menu: {
      initial: null,
      told: Boolean,
      view: (value, set) => (
        <>
          <M.Tooltip title="More choices" describeChild>
            <M.Button onClick={(event) => set(event.currentTarget)}>Open</M.Button>
          </M.Tooltip>
          <M.Menu anchorEl={value} open={Boolean(value)} onClose={() => set(null)}>
            {items(() => ({ onClick: () => set(null) }))}
          </M.Menu>
        </>
      ),
    },
    dialog: {
      initial: "",
      view: (value, set) => (
        <>
          <M.Button onClick={() => set("asking")}>Delete</M.Button>
          <M.Dialog open={value === "asking"} onClose={() => set("")}>
            <M.DialogTitle>Really</M.DialogTitle>
            <M.Button onClick={() => set("done")}>Yes</M.Button>
          </M.Dialog>
          <M.Snackbar open={value === "done"} message="Removed" />
        </>
      ),
    },
    pages: {
      initial: 1,
      view: (value, set) => (
        <>
          <M.Pagination count={9} page={value} onChange={(_, next) => set(next)} />
          <p>Sheet{value}</p>
        </>
      ),
    },
  },
  (content) => <LocalizationProvider dateAdapter={AdapterDayjs}>{content}</LocalizationProvider>,
);
