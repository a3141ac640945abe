import assert from "node:assert/strict";
import { SourceMap } from "node:module";
import { test } from "node:test";

import { transformSync } from "esbuild";

import { originalPosition } from "../../extension/background/base/source-map.js";

test("every position of a bundler's map is the one that Node.js finds", () => {
  const source = Array.from(
    { length: 60 },
    (_, n) => `export function f${n}(a: number) {\n  return a * ${n};\n}`,
  );
  for (const minify of [true, false]) {
    const built = transformSync(source.join("\n\n"), {
      loader: "ts",
      sourcemap: true,
      sourcefile: "a.ts",
      minify,
    });
    const map = JSON.parse(built.map);
    const oracle = new SourceMap(map);
    let compared = 0;
    built.code.split("\n").forEach((text, line) => {
      for (let column = 0; column < text.length; column += 3) {
        const entry = oracle.findEntry(line, column);
        if (entry.generatedLine !== line) continue;
        const expected = { source: "a.ts", line: entry.originalLine, column: entry.originalColumn };
        assert.deepEqual(originalPosition(map, line, column), expected);
        compared++;
      }
    });
    assert.ok(compared > 500);
  }
});
