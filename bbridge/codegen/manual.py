"""The manual's page on the tools."""

import json
from collections.abc import Mapping

from bbridge.codegen.shapes import NOTICE
from bbridge.tools.catalog import TOOLS
from bbridge.tools.declaration import Tool
from bbridge.tools.fields import Choice, Field, ListOf, MapOf, Shape, Type
from bbridge.tools.shared_results import ACTION_RESULT, RESULT

_INTRODUCTION = f"""\
# Tools

<!-- {NOTICE} -->

All tools are always listed. One above the gateway's tier answers `permission_denied` and names the tier that
it needs. [Usage](usage.md) shows them at work, and [Errors](errors.md) explains failures.

## What all tools share

| Topic | Rule |
|---|---|
| Results | One text block with one JSON object. A screenshot adds an image block, and a download may add an \
embedded resource. A field that does not apply is left out. Every call answers within 50 s. |
| Page content | `text` stands between `<untrusted-page-content>` and `</untrusted-page-content>`. A result \
with any string from a page has `untrusted: true`. |
| Refs | `@s12:e7`. A new snapshot of the tab, or a navigation, makes older refs stale. |
| Locators | In place of a ref: `button "Save"`, a role alone, or `text "words"`. The name matches exactly \
or, if nothing does, as a substring in any case. It must match one element. |
| Actions | An action waits for its target, acts, waits for what it set off, and returns what changed. |
| Coercion | Arguments are read by their declared type: `"12"`, `"false"` and an array as JSON text all \
work, and `"123"` stays text where text is declared. `null` means absent, and so does `""` except for text \
that goes to a page. `tab_id` is read as `tabId`. An unknown argument is refused. |
"""

_SHARED_ARGUMENTS = ("tabId", "observe", "maxBytes")


def render() -> str:
    shared = {name: each for tool in TOOLS.values() for name, each in _arguments(tool, True).items()}
    return "\n".join(
        [
            _INTRODUCTION,
            f"Many tools take these arguments:\n\n{_table('Argument', shared)}",
            f"Any result may have these fields:\n\n{_table('Field', RESULT.fields)}",
            f"The result of an action may also have these:\n\n{_table('Field', ACTION_RESULT.fields)}",
            *map(_section, TOOLS.values()),
        ]
    )


def _arguments(tool: Tool, shared: bool) -> dict[str, Field]:
    return {
        name: field
        for name, field in tool.arguments_shape.fields.items()
        if shared == (name in _SHARED_ARGUMENTS and not field.always)
    }


def _section(tool: Tool) -> str:
    facts = ["Tier: each step's." if tool.runs_steps else f"Tier: `{tool.tier}`."]
    facts += ["It is an action."] if tool.is_action else []
    if shared := _arguments(tool, True):
        facts.append(f"It takes {_names(list(shared))}.")
    parts = [f"## {tool.name}\n", f"{tool.description}\n", " ".join(facts) + "\n"]
    if own := _arguments(tool, False):
        parts.append(_table("Argument", own))
    if tool.result:
        parts.append(_table("Result", tool.result))
    return "\n".join(parts)


def _table(heading: str, fields: Mapping[str, Field]) -> str:
    """Neighbours of one type that need no explanation share a row."""
    rows: list[tuple[list[str], str, str]] = []
    for name, field in fields.items():
        kind = _type(field.type) + (", required" if field.always and heading == "Argument" else "")
        meaning = " ".join(
            filter(None, [field.doc, *(_inner_docs(field.type) if heading != "Argument" else [])])
        )
        if rows and not meaning and rows[-1][1:] == (kind, ""):
            rows[-1][0].append(name)
        else:
            rows.append(([name], kind, meaning))
    lines = "".join(f"| {_names(names)} | {kind} | {meaning} |\n" for names, kind, meaning in rows)
    return f"| {heading} | Type | Meaning |\n|---|---|---|\n{lines}"


def _inner_docs(kind: Type) -> list[str]:
    match kind:
        case ListOf(item):
            return _inner_docs(item)
        case Shape(_, fields):
            return [f"`{name}`: {field.doc}" for name, field in fields.items() if field.doc]
    return []


def _names(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _type(kind: Type) -> str:
    match kind:
        case Choice(values):
            return " / ".join(f"`{each if isinstance(each, str) else json.dumps(each)}`" for each in values)
        case ListOf(item):
            return f"array of {_type(item)}"
        case MapOf():
            return "object"
        case Shape(_, fields):
            return f"`{{{', '.join(fields)}}}`"
    return "JSON" if kind == "json" else kind
