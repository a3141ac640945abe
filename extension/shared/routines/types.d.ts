/** A routine as it is stored and shown. docs/routines.md describes it for people. */

/** A dialog, form, section or landmark. */
export interface Container {
  role: string;
  /** `*` is any name. */
  name?: string;
}

/** One whole text in a row or card. */
export interface RowText {
  text: string;
  column?: string;
}

/** The lasting identity of an element. Its strings may hold `{{parameters}}`. */
export interface Target {
  /** The origin of its document. */
  site: string;
  /** The title, name or path of its frame. The top document has none. */
  frame?: string;
  role: string;
  name: string;
  /** From the inside out. */
  within?: Container[];
  /** Texts that its row or card must have. */
  row?: RowText[];
  /** How many boxes with text of their own lie around it, up to that row. The default is 1. */
  rowDepth?: number;
  /** The last heading before it. */
  heading?: string;
  /** Such as `name=email`. */
  attribute?: string;
}

/** What a page says about an element before a step acts on it. A `Target` is chosen from this. */
export interface Description extends Pick<Target, "site" | "frame" | "role" | "name"> {
  within: Container[];
  /** How many other elements have the same role, name and containers. */
  rivals: number;
  /** Whether any other element has the same role and name. */
  hasNamesakes: boolean;
  /** What could set it apart, each with the numbers of the rivals that have it too. */
  traits: (Pick<Target, "heading" | "attribute"> &
    Partial<RowText> & { depth?: number; sharedWith: number[] })[];
  /** It is in a row or card that stands for one record. */
  isInRecord: boolean;
  /** With no name, it needs a trait. */
  needsTrait: boolean;
  isSecret: boolean;
  /** For a checkbox, radio or switch. */
  isChecked?: boolean;
}

/** What followed a step when it was recorded, and must follow it again. */
export interface Effect {
  /** The origin and path that the tab went to. `*` stands for one segment. */
  url?: string;
  /** The page sent a form, or another request than a GET, which succeeded. */
  sends?: boolean;
  /** A line that appeared. `*` stands for a word with digits in it. */
  message?: string;
  /** The type of the dialog that opened. */
  dialog?: string;
  download?: boolean;
  /** The number by which later steps know the tab that opened. */
  opensTab?: number;
  /** Something changed. */
  changes?: boolean;
}

export interface RoutineStep {
  tool: string;
  /** The run's first tab is 1, which is the default. */
  tab?: number;
  /** In place of `ref`. */
  target?: Target;
  /** In place of a drag's `to`. */
  to?: Target;
  /** For keys with no target: the element that must have the focus. */
  focus?: Target;
  /** The tool's other arguments. A download with neither `url` nor a target takes the file that the last step began. */
  args?: Record<string, any>;
  effect?: Effect;
}

export interface Routine {
  format: number;
  name: string;
  params: string[];
  /** The name of the routine that a run tries when it meets a login page. */
  signIn?: string;
  /** Those that go into a field for secrets. No file of results shows their values. */
  secretParams?: string[];
  steps: RoutineStep[];
}

/**
 * The person, the agents that have the pairing's token, or the keys of one name: a key that is made anew keeps its
 * routines. Names are unique for each owner.
 */
export type Owner = "person" | "token" | `key:${string}`;

export interface StoredRoutine {
  owner: Owner;
  savedAt: number;
  routine: Routine;
}

/** A step as it happened, for an agent or the person. It is never stored. */
export interface RecordedStep {
  tool: string;
  tabId: number;
  /** Without a secret's value. `ref` and `to` stand for the descriptions. */
  args: Record<string, any>;
  target?: Description;
  to?: Description;
  focus?: Description;
  /** It entered a secret, which is left out. */
  isSecret?: boolean;
  /** The parameter that gives that secret in a run. */
  secretParam?: string;
  /** What followed, with the whole address, the exact message, and the tab's id in `opensTab`. */
  effect: Effect;
}
