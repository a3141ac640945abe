interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

/** One key with its modifiers, as background/keys.js resolves it. */
interface Keystroke {
  key: string;
  code: string;
  keyCode: number;
  text: string;
  modifiers: string[];
  /** On a Mac: Blink's name for the edit that the chord makes, and the chord that makes it on other systems. */
  macEdit?: { command: string; elsewhere: Keystroke };
}

interface Element {
  /** Firefox only. */
  readonly openOrClosedShadowRoot?: ShadowRoot | null;
}

interface HTMLElement {
  /** Chromium only. */
  readonly editContext?: {
    readonly text: string;
    readonly selectionStart: number;
    readonly selectionEnd: number;
    updateSelection(start: number, end: number): void;
  } | null;
}
