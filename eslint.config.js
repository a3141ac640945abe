import js from "@eslint/js";
import globals from "globals";

import browserApis from "./scripts/eslint-browser-apis.js";

export default [
  { ignores: [".venv", "build", "dist", "site"] },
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
  {
    files: ["extension/**"],
    plugins: { bbridge: { rules: { "browser-apis": browserApis } } },
    rules: { "bbridge/browser-apis": "error" },
  },
  {
    // The probe shares its world with the page, and takes all that it needs from builtins.js.
    files: ["extension/probe/**"],
    rules: {
      "no-restricted-globals": [
        "error",
        ...Object.keys({ ...globals.builtin, ...globals.browser }).filter(
          (name) => !["window", "document", "undefined", "Infinity"].includes(name),
        ),
      ],
      "no-restricted-syntax": [
        "error",
        ...["ForOfStatement", "ArrayPattern", ":not(ObjectExpression) > SpreadElement"].map((selector) => ({
          selector,
          message: "A page can replace an array's iterator. Use an index.",
        })),
      ],
    },
  },
  { files: ["**/*.jsx"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ["*.js", "scripts/*.js", "**/*.mjs"], languageOptions: { globals: globals.node } },
];
