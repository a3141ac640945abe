/** The events that pass between the content scripts and the probe, each with what it carries. */

import type { PageDialog } from "./notices.js";

export interface WireFile {
  name: string;
  mimeType: string;
  base64: string;
  /** With its folders, if the agent named any. */
  path?: string;
}

/** A paste or a drag event to fire, or `load-files` with the files of the next drop. */
export interface DataOrder {
  type: string;
  text?: string;
  html?: string;
  clientX?: number;
  clientY?: number;
  files?: WireFile[];
}

/** Asks for the model of the editor that `editor-target` is then dispatched on. */
export interface EditorOrder {
  library: "monaco" | "codemirror5" | "codemirror6" | "ace" | "xterm";
  select?: { start: number; end: number };
}

/** `start` and `end` are the selection's offsets in `text`. */
export interface EditorState {
  text: string;
  start: number;
  end: number;
}

export type PromptKind =
  | "geolocation"
  | "notifications"
  | "camera"
  | "microphone"
  | "clipboard-read"
  | "screen"
  | "passkey"
  | "device"
  | "payment"
  | "folder"
  | "file";

/** What an action has set going in a page. */
export interface Work {
  /** Anything at all, finished or not. */
  hasBegun: boolean;
  /** A timer, a frame, a request or the next piece of a stream. */
  isPending: boolean;
  /** When a message was last posted to a port, as frameworks do to put off rendering. */
  postedAt: number;
  /** A socket or a worker has yet to answer, or is still answering. */
  awaitsAnswer: boolean;
  /** A stream or an answer was given up on before it was seen to end. */
  isUnfinished: boolean;
  /** An interval, or timers that go on setting timers. */
  repeats: boolean;
  /** An interval that is too slow to be writing out text: it has yet to run, or has run and goes on. */
  polls: "soon" | "still" | "";
  /** One of the page's first animation frames has yet to run. */
  isDrawing: boolean;
  /** One of the page's first timers has yet to run. */
  isStarting: boolean;
  hasTalked: boolean;
  hasSocket: boolean;
  /** On a new page: a socket has just opened, and said nothing so far. */
  hasSilentSocket: boolean;
  /** A socket may be about to bring something. */
  mayPush: boolean;
}

export interface ProbeEventDetails {
  // To the probe.
  arm: void;
  disarm: void;
  input: { on: boolean };
  observe: void;
  "tell-work": { loaded: boolean };
  "tell-prompts": void;
  "tell-observed": void;
  pump: void;
  pointer: { isPressed: boolean };
  "data-event": DataOrder;
  "editor-order": EditorOrder;
  "source-order": void;
  "were-files-read": void;
  "dialog-answer": { accept?: boolean; text?: string } | null;

  // From the probe.
  work: Work;
  "editor-state": EditorState;
  source: string;
  "caused-error": { isCertain: boolean };
  /** The input has set off work that is not followed, such as a long timer. */
  deferred: void;
  "caused-request": { url: string };
  print: void;
  prompt: { kind: PromptKind; isOpen: boolean };
  "needs-popup": void;
  /** A script is about to open a window. Yes refuses it. */
  "new-tab": { url: string; name: string };
  popup: { url: string };
  console: { level: string; parts: string[]; stack: string; isUncaught: boolean };
  dialog: PageDialog;
  "dialog-closed": void;
  /** How the browser's own dialog was answered. */
  "dialog-ended": { accept: boolean; text: string | null };
}

/** Events whose message is a node: the one that they are dispatched on, or their `relatedTarget`. */
export type NodeEventName =
  | "capture"
  | "data-target"
  | "detached"
  | "editor-target"
  | "folder"
  | "observed"
  | "shadow-root"
  | "source-target"
  | "submit";
