import assert from "node:assert/strict";
import { test } from "node:test";

import { isReformatOf } from "../../extension/content/act/reformat.js";

/** Each is what was filled, and what the field then showed. */
const TIDIED = [
  ["1234.5", "$1,234.50"],
  ["1234.5", "1.234,50 €"],
  ["1234", "1 234 kg"],
  ["1,5", "1.5"],
  ["-5", "-$5.00"],
  ["-5", "(5.00)"],
  ["-5", "−5"],
  ["1.5", "+1.50"],
  [".5", "0.50"],
  ["0.125", "0,125 l"],
  ["42", "ORD-0042"],
  ["5551234567", "(555) 123-4567"],
  ["5551234567", "+1 555 123 4567"],
  ["555-123-4567", "5551234567"],
  ["123 456", "123456"],
  ["4111111111111111", "4111 1111 1111 1111"],
  ["12345678909", "123.456.789-09"],
  ["12252031", "12/25/2031"],
  ["1/2/2031", "01/02/2031"],
  ["1/2/31", "01/02/2031"],
  ["2031-12-25", "25.12.2031"],
  ["2031-12-25", "Dec 25, 2031"],
  ["2031-12-25", "2031-12-25 00:00"],
  ["12-34-56", "123456"],
  ["9:30", "09:30 AM"],
  ["ab c ", "AB C"],
  ["sw1a1aa", "SW1A 1AA"],
  ["a.test", "https://a.test"],
  ["", "0.00"],
];
const CHANGED = [
  ["12.5", "$125.00"],
  ["5", "50%"],
  ["5", "15 kg"],
  ["-5", "$5.00"],
  ["5", "-5 °C"],
  ["1234", "$12.34"],
  ["1,5", "15"],
  ["1.234", "1,234"],
  ["12.50", "12-50"],
  ["$12.50", "$1,250.00"],
  ["5 kg", "5 lb"],
  ["1/2/2031", "12/20/31__"],
  ["2031-12-25", "20/31/1225"],
  ["2031-12-05", "2031-05-12"],
  ["2031-12-25", "Dec 24, 2031"],
  ["1:30", "13:0_"],
  ["13:30", "1:30 AM"],
  ["Niger", "Nigeria"],
  ["new", "oldnew"],
  ["", "Oslo"],
];

test("a value that the page has only tidied is the same value", () => {
  assert.deepEqual(
    TIDIED.filter(([wanted, held]) => !isReformatOf(held, wanted)),
    [],
  );
});

test("the same characters with another meaning are another value", () => {
  assert.deepEqual(
    CHANGED.filter(([wanted, held]) => isReformatOf(held, wanted)),
    [],
  );
});
