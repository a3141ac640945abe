// MUI X's date and time field, which is a row of editable segments. `window.model()` reads React's state.
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DateField } from "@mui/x-date-pickers/DateField";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import dayjs from "dayjs";
import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

function Field() {
  const [value, onChange] = useState(dayjs("2030-07-14"));
  window.model = () => value?.format("YYYY-MM-DD") ?? null;
  const field = createElement(DateField, { label: "Arrival", value, onChange });
  return createElement(LocalizationProvider, { dateAdapter: AdapterDayjs }, field);
}

flushSync(() => createRoot(document.querySelector("#root")).render(createElement(Field)));
