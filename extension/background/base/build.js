/** Notices that new files were put over this extension. Pages would get new scripts from an old background. */

import { BUILD } from "../../shared/build.js";
import { Failure } from "../../shared/failure.js";
import { BUILD_TRUSTED_MS } from "../../shared/timings.js";
import { now } from "./waiting.js";

let checked = { at: -Infinity, onDisk: Promise.resolve(BUILD) };

async function readBuild() {
  const response = await fetch(chrome.runtime.getURL("shared/build.js"), { cache: "no-store" });
  return /BUILD = "(\w+)"/.exec(await response.text())?.[1] ?? BUILD;
}

export async function requireCurrentBuild() {
  if (now() - checked.at > BUILD_TRUSTED_MS)
    checked = { at: now(), onDisk: readBuild().catch(() => "missing") };
  if ((await checked.onDisk) === BUILD) return;
  throw new Failure(
    "browser_disconnected",
    "The extension's files were replaced, and the browser still runs the old ones. Nothing was done.",
    "Ask the person to press Reload in the bbridge popup, or on the browser's page of extensions.",
  );
}
