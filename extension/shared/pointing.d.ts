/** What the overlay and the background say to each other while the person points. Points are in the top viewport. */

export type Step = "parent" | "child" | "previous" | "next" | "previous control" | "next control";

export type PointingInput =
  | { type: "move"; point: Point; scroll: Point }
  | { type: "step"; step: Step }
  | { type: "pick" }
  | { type: "cancel" }
  | { type: "redraw" };

/** An outline. `chosen` is the element that a click would pick. */
export interface Mark {
  kind: "chosen" | "picked";
  box: Box;
  label: string;
}
