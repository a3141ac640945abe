"""The types of each tool's arguments and result, as the extension sees them."""

import json

from bbridge.codegen.shapes import NOTICE, argument_shapes, result_shapes
from bbridge.tools.catalog import TOOLS
from bbridge.tools.fields import Choice, ListOf, MapOf, Shape, Type

_SCALARS = {
    "integer": "number",
    "json": "any",
    "image": "{ mimeType: string; data: string }",
    "bytes": "string",
}


def render() -> str:
    shapes = "\n".join(map(_declaration, [*argument_shapes(), *result_shapes()]))
    tools = "".join(
        f"  {name}: {{ args: {tool.arguments_shape.name}; result: {tool.result_shape.name} }};\n"
        for name, tool in TOOLS.items()
    )
    return f"// {NOTICE}\n\n{shapes}\nexport interface Tools {{\n{tools}}}\n"


def _declaration(shape: Shape) -> str:
    members = "".join(
        f"  {name}{'' if field.always else '?'}: {_type(field.type)};\n"
        for name, field in shape.fields.items()
        if not field.by_gateway
    )
    head = f"export interface {shape.name}" + (f" extends {shape.base.name}" if shape.base else "")
    return f"{head} {{\n{members}}}\n" if members else f"{head} {{}}\n"


def _type(kind: Type) -> str:
    match kind:
        case Choice(values):
            return " | ".join(map(json.dumps, values))
        case ListOf(item):
            return f"({_type(item)})[]" if isinstance(item, Choice) else f"{_type(item)}[]"
        case MapOf(value):
            return f"Record<string, {_type(value)}>"
        case Shape(name):
            return name
    return _SCALARS.get(kind, kind)
