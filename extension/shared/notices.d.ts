/** What content scripts tell the background unasked. A page can be behind any of it. */

export interface ConsoleMessage {
  level: string;
  parts: string[];
  source: string;
  at: number;
  isUncaught?: boolean;
}

export interface PageDialog {
  type: string;
  message: string;
  defaultText: string;
}

/** An agent's answer to a dialog that the browser dismissed, for when the page raises it again. */
export type KeptAnswer = PageDialog & { accept: boolean; text?: string };

/** The answer to `find-secrets`. `foreignSerial` is 0 while no other origin has a secret. */
export interface FrameSecrets {
  secrets: import("./secrets.js").Secret[];
  foreignSerial: number;
}

export type Notice =
  | { notice: "pause"; ms: number }
  | { notice: "inject"; file: string }
  | { notice: "press"; type: string; at: number }
  | { notice: "inject-probe" }
  | { notice: "open"; url: string }
  | { notice: "secret"; secret: import("./secrets.js").Secret }
  | { notice: "login"; ticket: string }
  | { notice: "find-secrets"; text: string }
  | { notice: "console"; messages: ConsoleMessage[] }
  | { notice: "real-dialog"; dialog: PageDialog | null }
  | {
      notice: "download";
      url: string;
      name: string;
      mimeType?: string;
      size?: number;
      data?: string;
      failed?: boolean;
    };
