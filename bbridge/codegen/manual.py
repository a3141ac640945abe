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

All tools are always listed, but one above the agent's tier answers `permission_denied`. [Usage](usage.md)
shows them at work, and [Errors](errors.md) explains failures. Each tool starts with the description
that agents get.

## What all tools share

- A call answers within 50 s, and `browser_run` within 60 s, with one JSON object in a text block. A
  screenshot adds an image block, and a download may add an embedded resource. A field that does not apply is
  left out.
- A page's `text` stands between `<untrusted-page-content>` and `</untrusted-page-content>`.
- Arguments are converted to their declared type, so `"12"`, `"false"` and an array as JSON text all work.
  `null` means absent, and so does `""` except for text that goes to a page. `tab_id` is read as `tabId`.
  An unknown argument is refused.
"""

_Meaning = tuple[str, Type, str]


def render() -> str:
    arguments = _repeated([tool.arguments_shape.fields for tool in TOOLS.values()])
    results = _repeated([ACTION_RESULT.fields, *(tool.result for tool in TOOLS.values())])
    return "\n".join(
        [
            _INTRODUCTION,
            f"Several tools take these arguments:\n\n{_list(_fields(arguments))}",
            f"Any result may have these fields:\n\n{_list(RESULT.fields)}",
            f"The result of an [action](usage.md#acting) may add these:\n\n{_list(ACTION_RESULT.fields)}",
            *(_section(tool, arguments, results) for tool in TOOLS.values()),
        ]
    )


def _meaning(name: str, field: Field) -> _Meaning:
    return name, field.type, field.doc


def _repeated(shapes: list[Mapping[str, Field]]) -> list[_Meaning]:
    """What three or more shapes declare alike is explained once, at the top of the page."""
    meanings = [_meaning(name, field) for fields in shapes for name, field in fields.items()]
    return [each for at, each in enumerate(meanings) if meanings[:at].count(each) == 2]


def _fields(meanings: list[_Meaning]) -> dict[str, Field]:
    return {name: Field(kind, doc) for name, kind, doc in sorted(meanings, key=lambda each: each[0])}


def _section(tool: Tool, arguments: list[_Meaning], results: list[_Meaning]) -> str:
    fields = tool.arguments_shape.fields
    own = {name: field for name, field in fields.items() if _meaning(name, field) not in arguments}
    facts = ["Tier: that of each step." if tool.runs_steps else f"Tier: `{tool.tier}`."]
    facts += ["An [action](usage.md#acting)."] if tool.is_action else []
    if shared := [f"`{name}`" + " (required)" * fields[name].always for name in fields if name not in own]:
        facts.append(f"Takes {', '.join(shared)}{', and:' if own else '.'}")
    elif own:
        facts.append("Takes:")
    parts = [f"## {tool.name}\n", f"{tool.description}\n", " ".join(facts) + "\n"]
    if own:
        parts.append(_list(own, are_arguments=True))
    if tool.result:
        explained = [each for each in results if each[0] in ACTION_RESULT.fields]
        result = {
            name: Field(field.type) if _meaning(name, field) in explained else field
            for name, field in tool.result.items()
        }
        parts.append(f"Returns:\n\n{_list(result)}")
    return "\n".join(parts)


def _list(fields: Mapping[str, Field], are_arguments: bool = False) -> str:
    """The fields that need no explanation share the last item, grouped by type."""
    items: list[str] = []
    plain: dict[str, list[str]] = {}
    for name, field in fields.items():
        kind = _type(field.type) + (", required" if field.always and are_arguments else "")
        if meaning := " ".join(
            filter(None, [field.doc, *([] if are_arguments else _inner_docs(field.type))])
        ):
            items.append(f"`{name}` ({kind}): {meaning}")
        else:
            plain.setdefault(kind, []).append(name)
    if plain:
        items.append("; ".join(f"{_names(names)} ({kind})" for kind, names in plain.items()))
    return "".join(f"- {item}\n" for item in items)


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
            return ", ".join(f"`{each if isinstance(each, str) else json.dumps(each)}`" for each in values)
        case ListOf(item):
            return f"array of {_type(item)}"
        case MapOf():
            return "object"
        case Shape(_, fields):
            return f"`{{{', '.join(fields)}}}`"
    return "JSON" if kind == "json" else kind
