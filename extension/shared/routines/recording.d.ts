/** What is noted while the person records. `at` is in milliseconds since the epoch. */

import type { Owner, RecordedStep, Routine, StoredRoutine } from "./types.js";

/** One of the person's inputs, as its page tells it. */
export interface InputStep extends Pick<RecordedStep, "tool" | "args" | "target" | "to" | "isSecret"> {
  /** It is a step only if something follows, such as a click on plain text. */
  needsEffect?: boolean;
  /** What a secret field would take from a login. */
  loginPart?: "password" | "code";
  /** It enters a password in a page that is there to log in on. */
  isOnLoginPage?: boolean;
  /** Its value or its files are too large for a routine, and were left out. */
  isTooLarge?: boolean;
}

/** A step as the review page gets it. `isSignIn`: it is one of those with which the person began by signing in. */
export type PersonStep = RecordedStep & Omit<InputStep, "needsEffect"> & { isSignIn?: boolean };

/** A later event replaces an earlier one with the same `id`. A null `step` takes it back. */
export type PageEvent = { id: string; at: number } & (
  | { kind: "step"; step: InputStep | null }
  | { kind: "dialog"; type: string; message: string }
  | { kind: "message"; text: string }
  | { kind: "changed"; isVisible: boolean }
  | { kind: "download" | "script-traversal" }
);

/** What the browser tells. `entered` is a request for a page that no other page has made. */
export type TabEvent = { id?: string; at: number } & (
  | { kind: "start" | "entered"; url: string }
  | { kind: "arrived"; url: string; cause: "typed" | "history" | "link" | "page"; isNewDocument: boolean }
  | { kind: "opened"; openerId: number }
  | { kind: "sent" | "download" }
);

export type RecordingEvent = (PageEvent | TabEvent) & { tabId: number };

export interface Recording {
  id: string;
  /** The tabs that are being recorded. Empty once it has stopped. */
  tabs: number[];
  events: RecordingEvent[];
  /** It stopped by itself, at a limit. */
  isFull?: boolean;
}

/** From the background to a recording frame: the words of the sign, or null to stop. */
export interface RecorderOrder {
  sign: string | null;
}

export type RoutineCommand =
  | { command: "startRecording"; tabId: number }
  | { command: "reviewRecording" | "recordedSteps" | "discardRecording" }
  | { command: "restoreRecording"; recording: Recording }
  | { command: "listRoutines"; pairing: string }
  | { command: "saveRoutine"; pairing: string; routine: Routine }
  | { command: "deleteRoutine"; pairing: string; owner: Owner; name: string }
  | { command: "restoreRoutines"; pairing: string; stored: StoredRoutine[] };

export interface RecordingView {
  id: string;
  isOn: boolean;
  steps: number;
  isFull: boolean;
}
