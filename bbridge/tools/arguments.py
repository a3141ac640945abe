"""The types that arguments have. Each gives a flat JSON schema and takes the forms that models send."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat, PlainValidator

from bbridge.core.blob import Blob
from bbridge.core.json_limits import json_excess
from bbridge.tools.fields import Choice, ListOf, MapOf, Type


@dataclass(frozen=True, slots=True)
class Argument:
    """`type` is for generated code, `schema` for tools/list, `annotation` for pydantic, `doc` for people."""

    type: Type
    schema: dict[str, Any]
    annotation: Any
    doc: str
    required: bool = False
    bounds: tuple[int, int] | None = None
    may_be_empty: bool = False  # Otherwise "" means absent, as it does when a model fills in every field.


def required(argument: Argument) -> Argument:
    return replace(argument, required=True)


def described(argument: Argument, description: str) -> Argument:
    """Also tell the agent. Each use costs bytes in tools/list."""
    return replace(argument, schema=argument.schema | {"description": description})


def string(doc: str) -> Argument:
    return Argument("string", {"type": "string"}, Annotated[str, BeforeValidator(_scalar_as_text)], doc)


def text(doc: str) -> Argument:
    """Text for a page: it may be empty, and any JSON stands for its own spelling."""
    return replace(string(doc), annotation=Annotated[str, BeforeValidator(_as_text)], may_be_empty=True)


def base64_text(doc: str) -> Argument:
    """A large one has been decoded already, as it arrived."""
    validator = PlainValidator(lambda value: value if isinstance(value, Blob) else _as_text(value))
    return replace(text(doc), annotation=Annotated[Any, validator])


def boolean(doc: str) -> Argument:
    return Argument("boolean", {"type": "boolean"}, Annotated[bool, BeforeValidator(_trimmed)], doc)


def number(doc: str) -> Argument:
    return Argument("number", {"type": "number"}, Annotated[FiniteFloat, BeforeValidator(_not_boolean)], doc)


def integer(doc: str, least: int = 0, most: int = 2**53 - 1, *, clamp: bool = False) -> Argument:
    upper = AfterValidator(lambda value: min(value, most)) if clamp else Field(le=most)
    annotation = Annotated[int, Field(ge=least), upper, BeforeValidator(_not_boolean)]
    return Argument("integer", {"type": "integer"}, annotation, doc, bounds=(least, most))


def choice(doc: str, *values: str, **aliases: str) -> Argument:
    spellings = {value.lower(): value for value in values} | aliases

    def chosen(value: object) -> str:
        if isinstance(value, str) and (found := spellings.get(value.strip().lower())):
            return found
        raise ValueError(f"must be one of {', '.join(values)}")

    schema = {"type": "string", "enum": list(values)}
    return Argument(Choice(values), schema, Annotated[str, BeforeValidator(chosen)], doc)


def array(doc: str, item: Argument, least: int = 0, most: int = 1000) -> Argument:
    items: Any = list[item.annotation]  # type: ignore[name-defined]
    annotation = Annotated[items, Field(min_length=least, max_length=most), BeforeValidator(_as_list)]
    return Argument(ListOf(item.type), {"type": "array", "items": item.schema}, annotation, doc)


def any_json(doc: str) -> Argument:
    return Argument("json", {}, Annotated[Any, AfterValidator(_finite)], doc, may_be_empty=True)


def open_object(doc: str, listed: Mapping[str, Argument]) -> Argument:
    """An object with any keys. Strict clients send only listed keys, so `json` takes the others as text."""
    others = described(string(""), "Any others, as a JSON object")
    properties = {name: each.schema for name, each in {**listed, "json": others}.items()}
    schema = {"type": "object", "properties": properties, "additionalProperties": True}
    return Argument(MapOf("json"), schema, Annotated[dict[str, Any], BeforeValidator(_with_others)], doc)


def mapping(doc: str, value: Argument) -> Argument:
    """An object with any keys. A null counts as absent."""
    values: Any = dict[str, value.annotation]  # type: ignore[name-defined]
    return Argument(MapOf(value.type), {"type": "object"}, Annotated[values, BeforeValidator(_as_dict)], doc)


def as_json_text(argument: Argument) -> Argument:
    """Listed as text, because strict clients narrow an object with any keys to {}. Both forms are taken."""
    kind = "objects in a JSON array" if argument.schema["type"] == "array" else "JSON object"
    return replace(argument, schema={"type": "string", "description": kind})


def from_json_text(value: object) -> object:
    """An array or object that was sent as JSON text; anything else unchanged."""
    if not (isinstance(value, str) and value.lstrip().startswith(("[", "{"))):
        return value
    if excess := json_excess(value.encode("utf-8", "replace")):
        raise ValueError(excess)
    try:
        return json.loads(value)
    except ValueError as error:
        raise ValueError(f"is not valid JSON ({error})") from None


def _with_others(value: object) -> object:
    value = from_json_text(value)
    if not isinstance(value, dict):
        return value
    others = from_json_text(value.get("json") or {})
    if not isinstance(others, dict):
        raise ValueError("json must hold a JSON object")
    return {key: each for key, each in value.items() if key != "json"} | others


def _as_dict(value: object) -> object:
    value = from_json_text(value)
    return (
        {key: each for key, each in value.items() if each is not None} if isinstance(value, dict) else value
    )


def _as_list(value: object) -> object:
    value = from_json_text(value)
    return value if isinstance(value, list) else [value]


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _scalar_as_text(value: object) -> object:
    return value if isinstance(value, list | dict) else _as_text(value)


def _trimmed(value: object) -> object:
    return value.strip() if isinstance(value, str) else value


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _finite(value: object) -> object:
    json.dumps(value, allow_nan=False)  # The browser could not parse NaN or Infinity.
    return value
