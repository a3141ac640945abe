import json
import subprocess

import pytest

from bbridge.extension_build import BROWSERS, extension_files
from bbridge.extension_compactor import SPARE_BREAK, compact
from bbridge.extension_linker import LOADER, LinkError, link_for_page, link_isolated
from tests.commands.script import ROOT

# Injects a script as the browser does: into the global scope of the one that asks for it.
LOAD_FROM_GLOBAL = b"""export async function importOnDemand(file, exportsOf) {
  if (!exportsOf()) (0, eval)(await globalThis.scripts[file]);
  return exportsOf();
}"""


def sources(modules):
    return {f"app/{name}.js": text.encode() for name, text in modules.items()}


def linked(**modules):
    return link_for_page("app/main.js", sources(modules))


def isolated(**modules):
    return link_isolated("app/main.js", sources(modules) | {LOADER: LOAD_FROM_GLOBAL})


def node(script):
    done = subprocess.run(["node"], input=script, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def run(**modules):
    return node(linked(**modules)).split()


def inject(scripts, *names):
    calls = "".join(f"(0, eval)(scripts[{json.dumps(name)}]);" for name in names)
    return node(f"globalThis.scripts = {json.dumps(scripts)};{calls}").split()


def test_each_module_runs_once_after_its_imports_and_keeps_its_own_names():
    assert run(
        main='import { left } from "./left.js";\r\nimport {\n  right,\n} from "../app/right.js";\n'
        "console.log(left(), new right().own, typeof own);",
        left='import { base } from "./base.js";\nconst own = 1;\nexport const left = () => base + own;',
        right='import { base } from "./base.js";\nconst own = 2;\nexport class right { own = base + own; }',
        base='console.log("base");\nexport const base = 10;',
        unused='console.log("unused");',
    ) == ["base", "11", "12", "undefined"]


def test_an_importer_sees_later_assignments():
    assert run(
        main='import { count, step } from "./counter.js";\nstep().next();\nconsole.log(count);',
        counter="export let count = 1;\nexport function* step() { count++; }",
    ) == ["2"]


def test_comments_may_speak_of_imports():
    assert run(main='/** @type {import("./a.js").A} */\n// import("b")\nconsole.log("important");') == [
        "important"
    ]


@pytest.mark.parametrize(
    "statement",
    [
        'import a from "./a.js";',
        'import * as a from "./a.js";',
        'import "./a.js";',
        'import { a as b } from "./a.js";',
        'import { a } from "package";',
        "const late = import(name);",
        "const here = import.meta.url;",
        "export default 1;",
        "export { b };",
        'export * from "./a.js";',
        "export const { b } = {};",
        "export var b;",
    ],
)
def test_other_forms_are_refused_by_file_and_line(statement):
    with pytest.raises(LinkError, match=r"^app/main\.js:4: Only `import"):
        linked(main=f"/**\n * Text.\n */\n{statement}\n", a="export const a = 1;")


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ('import { a } from "./a.js";', "Imports run in a circle: app/a.js -> app/b.js -> app/a.js."),
        ('import { x } from "./c.js";', "app/c.js does not export x."),
        ('import { x } from "./d.js";', "This build has no app/d.js."),
        ("export let c = 2;", "app/c.js also exports a variable called c. Rename one."),
    ],
)
def test_modules_that_do_not_fit_together_are_refused(source, says):
    with pytest.raises(LinkError) as refusal:
        linked(
            main='import { c } from "./c.js";\nimport { a } from "./a.js";',
            a='import { b } from "./b.js";\nexport const a = 1;',
            b=f"export const b = 1;\n{source}",
            c="export let c = 1;",
        )
    assert str(refusal.value) == f"app/b.js:2: {says}"


def test_on_demand_scripts_share_modules_with_the_core_and_with_each_other():
    scripts = isolated(
        main='import { step } from "./counter.js";\nstep();\nimport("./a.js").then(async ({ a }) => {\n'
        '  step();\n  console.log(...a(), await (await import("./b.js")).b());\n});',
        counter='console.log("counter");\nexport let count = 0;\nexport function step() { count++; }',
        both='console.log("both");\nexport const seen = [];',
        a='import { count } from "./counter.js";\nimport { seen } from "./both.js";\n'
        'export const a = () => [count, seen.push("a")];',
        b='import { seen } from "./both.js";\n'
        'export const b = async () => seen + (await import("./c.js")).c;',
        c='export const c = "c";',
    )
    assert inject(scripts, "app/main.js", "app/main.js") == ["counter", "both", "2", "1", "ac"]
    assert "both" not in scripts["app/main.js"]
    assert "counter" not in scripts["app/a.js"]


def test_an_on_demand_script_runs_only_beside_the_core_of_its_own_build():
    main = 'globalThis.later = () => import("./a.js");'
    old, new = (isolated(main=main, a=f"export const a = console.log({number});") for number in (1, 2))
    assert inject(new, "app/main.js", "app/a.js") == ["2"]
    assert inject(new, "app/a.js") == []
    assert inject(new | {"app/main.js": old["app/main.js"]}, "app/main.js", "app/a.js") == []


def test_the_probe_cannot_import_on_demand():
    with pytest.raises(LinkError, match=r"^probe/main\.js:1: The probe"):
        link_for_page("probe/main.js", {"probe/main.js": b'import("./a.js");', "probe/a.js": b""})


@pytest.mark.parametrize("browser", BROWSERS)
def test_the_core_script_is_small_and_leaves_out_what_most_pages_never_need(browser):
    files = extension_files(browser)
    assert len(files["content.js"]) <= 250_000
    for function in (b"readTable", b"openMarkdown", b"syntheticDrag", b"syntheticKeys", b"syntheticClick"):
        holders = [name for name, code in files.items() if b"function %s(" % function in code]
        assert [name for name in holders if name.startswith("content/")]
        assert "content.js" not in holders


def test_compacting_removes_every_comment_and_changes_no_syntax_tree():
    awkward = """const a = `x  ${b ? `y  // ${c}` : "/* d */"}\n\n  z`; // e
        f(1 .toFixed(), g + +h, i - -j, k++ + l, / \\/\\/ /g instanceof m, n / /o/.p, q < !--r, typeof/**/s);
        g([,], [a, ,], [b,], async (c) => c, (d) => { return (e) => e; },);
        function t() { return /*
        */ u; while (v()); }"""
    paths = [
        path for name in ("content", "probe", "shared") for path in ROOT.glob(f"extension/{name}/**/*.js")
    ]
    texts = {"awkward": awkward} | {str(path): path.read_text("utf-8") for path in paths}
    pairs = {name: [text, compact(text).replace(SPARE_BREAK, "")] for name, text in texts.items()}
    assert not node(f"""
        const parse = (text) =>
          require("espree").parse(text, {{ ecmaVersion: "latest", sourceType: "module", comment: true }});
        const shape = (tree) => JSON.stringify(tree.body, (key, value) =>
          key === "start" || key === "end" ? undefined : typeof value === "bigint" ? `${{value}}` : value);
        for (const [name, texts] of Object.entries({json.dumps(pairs)})) {{
          const [before, after] = texts.map(parse);
          if (after.comments.length || shape(before) !== shape(after)) console.log(name);
        }}""")


def test_an_export_hides_no_global_and_no_namesake_from_other_modules():
    assert run(
        main='import { left } from "./left.js";\nimport { right } from "./right.js";\n'
        'import { escape } from "./a.js";\nconsole.log(left, ...right, escape);',
        left='import { same } from "./a.js";\nexport const left = same;',
        right='import { same } from "./b.js";\nexport const right = [same, ...escape("%")];',
        a='export const same = "a";\nexport const escape = "own";\nexport const UNUSED_MS = 1_000;',
        b='export const same = "b";',
    ) == ["a", "b", "%", "2", "5", "own"]
