"""The typed client."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from bbridge.client import results
from bbridge.client.blocking import BlockingClient
from bbridge.client.errors import Error
from bbridge.client.methods import Methods

_R = TypeVar("_R", bound=results.Result)


class Browser(BlockingClient, Methods):
    """A person's browser, through a gateway, with a method for each tool. Threads may share one.

    What is not given is found as `bbridge call` finds it. `agent` is the name under which it owns its tabs,
    and `timeout` is in seconds.
    """

    def _call(self, tool: str, result: type[_R], given: Mapping[str, Any]) -> _R:
        arguments = {name: value for name, value in given.items() if name != "self" and value is not None}
        fields = self.call(tool, arguments).plain_fields()
        if error := fields.pop("error", None):
            ran = _typed(result, fields) if "steps" in fields else None
            raise Error(error["code"], error["message"], error["hint"], error.get("done"), ran)
        return _typed(result, fields)


_STEP_FIELDS = {"tool", "ok", "done", "doneEarlier", "withheld"}


def _typed(result: type[_R], fields: dict[str, Any]) -> _R:
    try:
        if result is results.BatchResult:
            for step in fields["steps"]:
                own = {key: step.pop(key) for key in step.keys() - _STEP_FIELDS}
                if step["ok"] and not (step.get("withheld") or step.get("doneEarlier")):
                    step["result"] = results.BY_TOOL[step["tool"]].model_validate(own)
        return result.model_validate(fields)
    except ValidationError as error:
        names = ", ".join(".".join(map(str, each["loc"])) for each in error.errors()[:5])
        message = f"The call succeeded, but this client cannot read its result ({names})."
        raise Error("internal", message, "Use the gateway's version of bbridge here too.", True) from None
