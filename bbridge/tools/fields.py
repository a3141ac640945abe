"""The types that the fields of a result have."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

Scalar: TypeAlias = Literal["string", "integer", "number", "boolean", "json", "image", "bytes"]


@dataclass(frozen=True, slots=True)
class Choice:
    values: tuple[str | bool, ...]


@dataclass(frozen=True, slots=True)
class ListOf:
    item: "Type"


@dataclass(frozen=True, slots=True)
class MapOf:
    """An object whose keys are not known beforehand."""

    value: "Type"


@dataclass(frozen=True, slots=True)
class Shape:
    """An object with known fields. Its name is that of its type in JavaScript and in the Python client."""

    name: str
    fields: Mapping[str, "Field"]
    base: "Shape | None" = None

    @property
    def all_fields(self) -> dict[str, "Field"]:
        return {**(self.base.all_fields if self.base else {}), **self.fields}


Type: TypeAlias = Scalar | Choice | ListOf | MapOf | Shape


@dataclass(frozen=True, slots=True)
class Field:
    type: Type
    doc: str = ""
    always: bool = False
    from_page: bool = False
    """A page has a say in it, so a result that holds it is marked `untrusted`."""
    by_gateway: bool = False
    """The gateway adds it; the extension does not send it."""
    nullable: bool = False

    @property
    def is_attached(self) -> bool:
        """Whether it reaches the agent as a content block of its own, and not in the JSON."""
        return self.type in ("image", "bytes")


def one_of(*values: str | bool) -> Choice:
    return Choice(values)


def shapes_in(kind: Type) -> dict[str, Shape]:
    """The shapes that a type is made of, each after those that it needs."""
    match kind:
        case ListOf(inner) | MapOf(inner):
            return shapes_in(inner)
        case Shape(name, fields, base):
            parts = [*([base] if base else []), *(field.type for field in fields.values())]
            return {key: shape for part in parts for key, shape in shapes_in(part).items()} | {name: kind}
    return {}
