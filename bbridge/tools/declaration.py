"""A tool's declaration, which feeds tools/list, validation, the manual and the generated types."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Annotated, Any, NotRequired, Required

from pydantic import BeforeValidator, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from bbridge.core.errors import ToolError
from bbridge.core.policy import Tier
from bbridge.tools.arguments import Argument, from_json_text
from bbridge.tools.fields import Field, Shape
from bbridge.tools.handlers import Handler
from bbridge.tools.shared_results import ACTION_RESULT, RESULT


def record(name: str, fields: Mapping[str, Argument]) -> Argument:
    """An object with known fields."""
    schema: dict[str, Any] = {"type": "object", "properties": {key: f.schema for key, f in fields.items()}}
    if needed := [key for key, f in fields.items() if f.required]:
        schema["required"] = needed
    marked: dict[str, Any] = {}
    for key, argument in fields.items():
        marker: Any = Required if argument.required else NotRequired
        marked[key] = marker[argument.annotation]
    shape = TypedDict("Arguments", marked)  # type: ignore[misc]
    kind = Shape(name, {key: Field(each.type, each.doc, each.required) for key, each in fields.items()})
    return Argument(kind, schema, Annotated[shape, BeforeValidator(partial(_present_fields, fields))], "")


@dataclass(frozen=True)
class Tool:
    name: str
    tier: Tier
    description: str
    arguments: Mapping[str, Argument]
    result: Mapping[str, Field]
    """The fields that it has beside those of every result, or of every action."""
    is_action: bool = field(default=False, kw_only=True)
    is_step: bool = field(default=False, kw_only=True)
    """Whether it can be a step of a routine although it is no action."""
    one_of: tuple[str, ...] = field(default=(), kw_only=True)
    """Groups of arguments, such as "x y", of which a call needs exactly one."""
    any_of: tuple[str, ...] = field(default=(), kw_only=True)
    """Arguments of which a call needs at least one."""
    read_only: bool = field(default=False, kw_only=True)
    destructive: bool = field(default=True, kw_only=True)
    argument_tiers: Mapping[str, Tier] = field(default_factory=dict, kw_only=True)
    """Arguments that need a higher tier than the tool."""
    goes_to_url: bool = field(default=False, kw_only=True)
    """Whether `url` is where the call goes, and so the site in the audit log."""
    runs_steps: bool = field(default=False, kw_only=True)
    """Whether `steps` holds calls of other tools."""
    handler: Handler = field(default_factory=Handler, kw_only=True)

    @property
    def schema(self) -> dict[str, Any]:
        return self._record.schema

    @property
    def arguments_shape(self) -> Shape:
        assert isinstance(self._record.type, Shape)
        return self._record.type

    @property
    def result_shape(self) -> Shape:
        return Shape(f"{self._type_name}Result", self.result, ACTION_RESULT if self.is_action else RESULT)

    @property
    def annotations(self) -> dict[str, bool]:
        if self.read_only:
            return {"readOnlyHint": True}
        return {"readOnlyHint": False, "destructiveHint": self.destructive}

    def coerce(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments in their declared types, with absent ones left out."""
        if not self.arguments:
            return {}  # Some clients must send a dummy argument.
        try:
            params: dict[str, Any] = self._validator.validate_python(given)
        except ValidationError as error:
            problems = [_problem(found["loc"], found["msg"]) for found in error.errors(include_input=False)]
            raise self._bad_params("; ".join(problems[:5])) from None
        chosen = {name for name, value in params.items() if value is not False}
        started = [group.split() for group in self.one_of if chosen.intersection(group.split())]
        if self.one_of and (len(started) != 1 or not params.keys() >= set(started[0])):
            choices = ", or ".join(" and ".join(group.split()) for group in self.one_of)
            raise self._bad_params(f"give either {choices}")
        if self.any_of and not params.keys() & self.any_of:
            raise self._bad_params(f"give {' or '.join(self.any_of)}")
        return params

    @property
    def _type_name(self) -> str:
        return self.name.removeprefix("browser_").title().replace("_", "")

    @cached_property
    def _record(self) -> Argument:
        return record(f"{self._type_name}Args", self.arguments)

    @cached_property
    def _validator(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._record.annotation)

    def _bad_params(self, problem: str) -> ToolError:
        return ToolError("bad_params", f"{self.name}: {problem}.", f"It takes: {', '.join(self.arguments)}.")


def _present_fields(fields: Mapping[str, Argument], given: object) -> object:
    given = from_json_text(given)
    if not isinstance(given, dict):
        return given
    present = {}
    for key, value in given.items():
        if value is None:
            continue
        name = key if key in fields else _declared_name(fields, key)
        if value != "" or fields[name].may_be_empty:
            present[name] = value
    return present


def _declared_name(fields: Mapping[str, Argument], key: str) -> str:
    # An unknown argument is refused: ignoring a misspelt tabId would act on another tab.
    for name in fields:
        if name.lower() == key.replace("_", "").lower():
            return name
    raise ValueError(f"there is no argument {key[:40]!r}")


def _problem(location: tuple[int | str, ...], message: str) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    for wording, ours in (("Value error, ", ""), ("Field required", "is required"), ("Input should", "must")):
        message = message.replace(wording, ours)
    return f"{path} {message}".strip()
