"""The result classes and the methods of `bbridge.client`, laid out as ruff formats them."""

import keyword
import textwrap

from bbridge.codegen.shapes import NOTICE, argument_shapes, result_shapes
from bbridge.tools.catalog import TOOLS
from bbridge.tools.declaration import Tool
from bbridge.tools.fields import Choice, Field, ListOf, MapOf, Shape, Type

_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_SCALARS |= {"json": "Any", "image": "Image", "bytes": "bytes"}

_RESULTS_HEAD = f'''\
"""What the tools return.

{NOTICE}
"""

from typing import Any, Literal

from pydantic import Field

from bbridge.client.model import Image, Model
'''
_STEP_RESULT = '''\
    result: Any = None
    """What the step's tool returns when it is called alone. A step that failed has none."""
'''
_METHODS_HEAD = f'''\
"""A method for each tool.

{NOTICE}
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict, TypeVar

from bbridge.client import results

_R = TypeVar("_R", bound=results.Result)
'''
_METHODS_CLASS = '''\
class Methods(ABC):
    @abstractmethod
    def _call(self, tool: str, result: type[_R], given: Mapping[str, Any]) -> _R:
        """`given` is a method's `locals()`."""
'''


def render_results() -> str:
    by_tool = "".join(f'    "{name}": {tool.result_shape.name},\n' for name, tool in TOOLS.items())
    index = f"BY_TOOL: dict[str, type[Result]] = {{\n{by_tool}}}\n"
    return "\n\n".join([_RESULTS_HEAD, *map(_model, result_shapes()), index])


def render_methods() -> str:
    whole = [tool.arguments_shape for tool in TOOLS.values()]
    parts = [_typed_dict(shape) for shape in argument_shapes() if shape not in whole]
    return "\n\n".join([_METHODS_HEAD, *parts, "\n".join([_METHODS_CLASS, *map(_method, TOOLS.values())])])


def _model(shape: Shape) -> str:
    body = "".join(_attribute(name, field) for name, field in shape.fields.items())
    body += _STEP_RESULT if shape.name == "Step" else ""
    return f"class {shape.name}({shape.base.name if shape.base else 'Model'}):\n" + (body or "    pass\n")


def _attribute(name: str, field: Field) -> str:
    kind = _type(field.type, "list", "dict")
    kind += " | None" if (field.nullable or not field.always) and kind != "Any" else ""
    if keyword.iskeyword(name):
        line = f'{name}_: {kind} = Field({"" if field.always else "None, "}alias="{name}")'
    else:
        line = f"{name}: {kind}{'' if field.always else ' = None'}"
    return f"    {line}\n" + (_docstring(field.doc, "    ") if field.doc else "")


def _typed_dict(shape: Shape) -> str:
    kinds = {name: (_type(field.type), field.always) for name, field in shape.fields.items()}
    lines = (
        f"    {name}: {kind if always else f'NotRequired[{kind}]'}\n"
        for name, (kind, always) in kinds.items()
    )
    return f"class {shape.name}(TypedDict):\n{''.join(lines)}"


def _method(tool: Tool) -> str:
    parameters = [
        f"{name}: {_type(field.type)}{'' if field.always else ' | None = None'}"
        for name, field in tool.arguments_shape.fields.items()
    ]
    listed = "".join(f"        {each},\n" for each in ["self", *(["*"] if parameters else []), *parameters])
    result = f"results.{tool.result_shape.name}"
    return (
        f"    def {tool.name.removeprefix('browser_')}(\n{listed}    ) -> {result}:\n"
        f"{_docstring(tool.description, ' ' * 8)}"
        f'        return self._call("{tool.name}", {result}, locals())\n'
    )


def _docstring(text: str, indent: str) -> str:
    lines = textwrap.wrap(f'"""{text}', 106, initial_indent=indent, subsequent_indent=indent)
    return "\n".join(lines) + (f"\n{indent}" if len(lines) > 1 else "") + '"""\n'


def _type(kind: Type, sequence: str = "Sequence", mapping: str = "Mapping") -> str:
    match kind:
        case Choice(values):
            return f"Literal[{', '.join(map(repr, values))}]".replace("'", '"')
        case ListOf(item):
            return f"{sequence}[{_type(item, sequence, mapping)}]"
        case MapOf(value):
            return f"{mapping}[str, {_type(value, sequence, mapping)}]"
        case Shape(name):
            return name
    return _SCALARS[kind]
