"""Link ES modules into classic scripts, since browsers inject no modules.

Three forms are understood: `import { a, b } from "./file.js";` and `export` before a declaration of one name,
each at the start of a line, and `import("./file.js")`. With no circles, each module can run in a function of
its own, after those that it imports.

The target of an `import()` becomes an on-demand script. It holds only the modules that the entry's script
lacks, and adds them to that script's table of modules, so that each module has one instance in a page.
"""

import hashlib
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from bbridge.extension_compactor import SPARE_BREAK, compact

# This module's `importOnDemand` takes the place of `import()`.
LOADER = "content/dom/on-demand.js"

# These match compacted source, which has no comments.
_IMPORT = re.compile(r'^import\{([\w$,\s]*)\}from"(\.\.?/[^"]+)";', re.M)
_DYNAMIC_IMPORT = re.compile(r'(?<![\w$.])import\("(\.\.?/[^"]+)"\)')
_EXPORT = re.compile(r"^export (?=(const|let|class|(?:async )?function)(?: |\* ?)([\w$]+))", re.M)
_MODULE_SYNTAX = re.compile(r"^(?:import|export)(?: [\w$]|[{*\"'])|(?<![\w$.])import(?:\(|\.meta)", re.M)
_NAME = re.compile(r"(?<![\w$])(?<![^.]\.)[A-Za-z_$][\w$]*")
_FORMS = (
    'Only `import { a, b } from "./file.js";`, `import("./file.js")` and `export` before a named declaration '
    "can be linked."
)


class LinkError(ValueError):
    """A module cannot be linked. The message starts with its file and line."""

    def __init__(self, path: str, match: re.Match[str], problem: str) -> None:
        line = sum(match.string.count(each, 0, match.start()) for each in ("\n", SPARE_BREAK)) + 1
        super().__init__(f"{path}:{line}: {problem}")


def has_exports(source: bytes) -> bool:
    return _EXPORT.search(source.decode()) is not None


def link_for_page(entry: str, files: Mapping[str, bytes]) -> str:
    """A script that leaves nothing in the global scope, which it shares with the page."""
    linker = _Linker(files)
    paths = linker.needs(entry)
    return f'(()=>{{"use strict";\n{linker.declare("let", paths)}const $m=[];\n{linker.run(paths)}}})();\n'


def link_isolated(entry: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """The entry's script and its on-demand scripts, by module. Each does nothing when injected again."""
    linker = _Linker(files)
    core = linker.needs(entry)
    # The list grows as on-demand modules import others on demand.
    on_demand = {target: linker.needs(target) for target in linker.on_demand}
    if on_demand:
        core = list(dict.fromkeys([*linker.needs(LOADER), *core]))
    table = f"globalThis[{json.dumps(f'bbridge:{entry}')}]"
    # The files on disk can be replaced while a page still runs the old entry.
    build = json.dumps(hashlib.sha256(repr(linker.modules).encode()).hexdigest()[:16])
    scripts = {
        entry: f'{linker.declare("var", core)}void({table}??=(()=>{{"use strict";\n'
        f"const $m={{build:{build}}};\n{linker.run(core)}return $m;}})());\n"
    }
    for target, paths in on_demand.items():
        own = [path for path in paths if path not in core]
        scripts[target] = (
            f'{linker.declare("var", own)}(($m)=>{{"use strict";\n'
            f"if($m?.build!=={build})return;\n{linker.run(own)}}})({table});\n"
        )
    return scripts


@dataclass
class _Module:
    imports: list[tuple[str, list[str]]]
    """Each module that it imports, with the names."""
    exports: list[str]
    body: str


class _Linker:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._numbers: dict[str, int] = {}
        # An importer must see later assignments to an `export let`, so those are declared around all modules.
        self._variables: dict[str, str] = {}
        self.modules: dict[str, _Module] = {}
        self.on_demand: list[str] = []

    def needs(self, entry: str) -> list[str]:
        """`entry` and all that it imports, in the order in which they run."""
        self._add(entry, ())
        order: dict[str, None] = {}

        def visit(path: str) -> None:
            for target, _ in self.modules[path].imports:
                if target not in order:
                    visit(target)
            order[path] = None

        visit(entry)
        return list(order)

    def declare(self, keyword: str, paths: list[str]) -> str:
        return "".join(f"{keyword} {name};\n" for name, path in self._variables.items() if path in paths)

    def run(self, paths: list[str]) -> str:
        """Statements that run those modules. Call it once all on-demand modules have been added too."""
        wanted = {
            (target, name)
            for each in self.modules.values()
            for target, names in each.imports
            for name in names
        }
        shared = self._bound_once(paths)
        code = ""
        for path in paths:
            module, slot = self.modules[path], self._slot(path)
            is_whole = path == LOADER or path in self.on_demand
            exports = [name for name in module.exports if is_whole or (path, name) in wanted]
            # Such as the background's waits, among those that it shares with the page.
            unused = "|".join(
                name for name in module.exports if name not in exports and module.body.count(name) == 1
            )
            body = re.sub(rf"(?m)^const (?:{unused})=[\d_*]+;\n?", "", module.body)
            bindings = "".join(
                self._binding(
                    target,
                    [name for name in names if (target, name) not in shared],
                    f"={self._slot(target)};",
                )
                for target, names in module.imports
            )
            code += self._binding(path, [name for name in exports if (path, name) in shared], "=")
            code += f"{slot}??=(()=>{{{bindings}\n{body}\nreturn{{{self._constants(path, exports)}}}}})();\n"
        return code

    def _bound_once(self, paths: list[str]) -> set[tuple[str, str]]:
        """The imports that one binding around these modules can serve, as the name has no other use."""
        meanings: defaultdict[str, set[str | None]] = defaultdict(set)
        for path in paths:
            module = self.modules[path]
            sources = {name: target for target, names in module.imports for name in names}
            for word in {*_NAME.findall(module.body), *sources} - set(module.exports):
                meanings[word].add(sources.get(word))
        return {
            (source, name)
            for name, (source, *others) in meanings.items()
            if source and source in paths and not others
        }

    def _binding(self, path: str, names: list[str], rest: str) -> str:
        constants = self._constants(path, names)
        return f"const{{{constants}}}{rest}" if constants else ""

    def _add(self, path: str, importers: tuple[str, ...]) -> None:
        if path in self.modules:
            return
        source = compact(self._files[path].decode().replace("\r\n", "\n"))
        _refuse_other_forms(path, source)
        imports = [self._bind(match, (*importers, path)) for match in _IMPORT.finditer(source)]
        exports = []
        for match in _EXPORT.finditer(source):
            kind, name = match.groups()
            exports.append(name)
            if kind == "let" and self._variables.setdefault(name, path) != path:
                problem = f"{self._variables[name]} also exports a variable called {name}. Rename one."
                raise LinkError(path, match, problem)
        body = _DYNAMIC_IMPORT.sub(lambda match: self._defer(path, match), source)
        body = _EXPORT.sub("", re.sub(r"(?m)^export let ", "", _IMPORT.sub("", body)))
        self.modules[path] = _Module(imports, exports, body.replace(SPARE_BREAK, "").strip())

    def _bind(self, statement: re.Match[str], chain: tuple[str, ...]) -> tuple[str, list[str]]:
        """Add the module that an import names. Gives its path and the imported names."""
        path = chain[-1]
        target = self._resolve(path, statement, statement[2])
        if target in chain:
            circle = " -> ".join((*chain[chain.index(target) :], target))
            raise LinkError(path, statement, f"Imports run in a circle: {circle}.")
        self._add(target, chain)
        names = [name.strip() for name in statement[1].split(",") if name.strip()]
        for name in names:
            if name not in self.modules[target].exports:
                problem = _FORMS if " " in name else f"{target} does not export {name}."
                raise LinkError(path, statement, problem)
        return target, names

    def _defer(self, path: str, call: re.Match[str]) -> str:
        """The expression that takes the place of an `import()`."""
        target = self._resolve(path, call, call[1])
        if path.startswith("probe/"):
            raise LinkError(path, call, "The probe runs in the page's world, where nothing loads on demand.")
        if target not in self.on_demand:
            self.on_demand.append(target)
        return f"{self._slot(LOADER)}.importOnDemand({json.dumps(target)},()=>{self._slot(target)})"

    def _resolve(self, path: str, match: re.Match[str], relative: str) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        if target not in self._files:
            raise LinkError(path, match, f"This build has no {target}.")
        return target

    def _slot(self, path: str) -> str:
        return f"$m[{self._numbers.setdefault(path, len(self._numbers))}]"

    def _constants(self, path: str, names: list[str]) -> str:
        return ",".join(name for name in names if self._variables.get(name) != path)


def _refuse_other_forms(path: str, source: str) -> None:
    rest = source
    for known in (_IMPORT, _DYNAMIC_IMPORT, _EXPORT):
        rest = known.sub(lambda match: re.sub(r"\S", " ", match[0]), rest)
    if other := _MODULE_SYNTAX.search(rest):
        raise LinkError(path, other, _FORMS)
