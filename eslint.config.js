import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import js from "@eslint/js";
import { parse } from "espree";
import globals from "globals";

const CLASSIC_FOLDERS = ["extension/content", "extension/probe"];

/** The names that a folder's classic scripts declare at the top level, and so share with each other. */
function sharedNames(folder) {
  const root = join(import.meta.dirname, folder);
  const names = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith(".js"))
    .flatMap((file) => parse(readFileSync(join(root, file), "utf8"), { ecmaVersion: "latest" }).body)
    .flatMap((node) => node.declarations ?? [node])
    .flatMap((node) => node.id?.name ?? []);
  return Object.fromEntries(names.map((name) => [name, "writable"]));
}

export default [
  { ignores: [".venv", "build", "dist", "site", "bbridge/extension"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["extension/**", "bbridge/**", "tests/**", "benchmarks/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.webextensions } },
  },
  { files: ["*.js", "**/*.mjs"], languageOptions: { globals: globals.node } },
  ...CLASSIC_FOLDERS.map((folder) => ({
    files: [`${folder}/**/*.js`],
    languageOptions: { sourceType: "script", globals: sharedNames(folder) },
    rules: {
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  })),
];
