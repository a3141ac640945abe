/** What passes on the port between the background and one document's content script. */

/** An operation of content/operations.js and its argument. */
export type WireStep = [operation: string, args?: unknown];

/** The work that an action has started and that only the background can see. */
export interface Network {
  /** Requests, frames and new tabs that are still loading. */
  open: number;
  /** All of those are `fetch` or XHR requests. */
  isOnlyData: boolean;
  /** There has been such a request, open or not. */
  hasFetched: boolean;
  /** How many requests have ended. */
  ended: number;
  /** The scripts and style sheets that this frame has received, and when. */
  files: { url: string; ended: number }[];
  /** The browser reports a script's resource timing before it compiles the script. */
  compilesLate: boolean;
  /** The tab is loading another page. */
  isNavigating: boolean;
}

/** What the probe has traced to an action's input. The background finds the details in its logs. */
export interface Caused {
  /** When each exception went uncaught. A rejection is reported late, so its cause is only likely. */
  errors: { at: number; isCertain: boolean }[];
  /** Of `fetch` and XHR requests, and of WebSockets that were sent a message. */
  urls: string[];
}

export interface PageRequest {
  /** Without an id, no reply is sent. */
  id?: number;
  steps: WireStep[];
  gen?: number;
  slot?: number;
  /** Changes whenever the background learns a secret. */
  secrets?: number;
  isCutOff?: boolean;
  /** How long an operation may wait for its target. */
  waitMs?: number;
  network?: Network;
  /** Run once the first reply has been sent without an error, and answered by a second reply. */
  followUp?: { id: number; steps: WireStep[] };
}

/** About a request that is still running. */
export type RequestUpdate = { id: number; network: Network } | { id: number; cancel: true };

export interface PageReply {
  id: number;
  values?: any[];
  error?: { code: string; message: string; hint: string; pageText?: string; transient?: boolean };
  /** What the page has announced outside any action. */
  meanwhile: string[];
  notes: string[];
  /** The document that answered, by which the background judges the answer. */
  href: string;
  origin: string;
  /** How many child frames it has. */
  children: number;
  /** Input is armed in this document. */
  isArmed: boolean;
}
