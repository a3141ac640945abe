"""The blocking client."""

from collections.abc import Mapping
from concurrent.futures import Future
from types import TracebackType
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from bbridge.client import results
from bbridge.client.connection import Client
from bbridge.client.discovery import find_gateway
from bbridge.client.errors import Error
from bbridge.client.methods import Methods
from bbridge.client.reply import Reply
from bbridge.core.errors import ConfigError
from bbridge.transports.http.blocking import start_job

_R = TypeVar("_R", bound=results.Result)


class Browser(Methods):
    """A person's browser, through a gateway, with a method for each tool. Threads may share one.

    What is not given is found as `bbridge call` finds it. `agent` is the name under which it owns its tabs,
    and `timeout` is in seconds.
    """

    def __init__(
        self,
        url: str | None = None,
        bearer: str | None = None,
        *,
        browser_id: str | None = None,
        agent: str | None = None,
        timeout: float = 60,
    ) -> None:
        try:
            self._address, self._bearer = find_gateway(url, bearer, browser_id, agent)
        except ConfigError as error:
            raise _bad_setting(error) from None
        self._timeout = timeout
        self._in_flight: set[Future[Reply]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        """Cancel the calls that other threads are waiting for. Tabs stay open."""
        for call in self._in_flight.copy():
            call.cancel()

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        """Any tool's reply as an agent gets it. A tool's own error is returned in it, not raised."""
        call = start_job(
            lambda reactor: Client(reactor, self._address, self._bearer, self._timeout).call(tool, arguments)
        )
        self._in_flight.add(call)
        try:
            return call.result()
        except ConfigError as error:
            raise _bad_setting(error) from None
        finally:
            call.cancel()  # After Ctrl+C, this stops it in the browser.
            self._in_flight.discard(call)

    def _call(self, tool: str, result: type[_R], given: Mapping[str, Any]) -> _R:
        arguments = {name: value for name, value in given.items() if name != "self" and value is not None}
        fields = self.call(tool, arguments).plain_fields()
        if error := fields.pop("error", None):
            ran = _typed(result, fields) if "steps" in fields else None
            raise Error(error["code"], error["message"], error["hint"], error.get("done"), ran)
        return _typed(result, fields)


def _typed(result: type[_R], fields: dict[str, Any]) -> _R:
    try:
        if result is results.BatchResult:
            for step in fields["steps"]:
                own = {key: step.pop(key) for key in step.keys() - {"tool", "ok"}}
                step["result"] = results.BY_TOOL[step["tool"]].model_validate(own) if step["ok"] else None
        return result.model_validate(fields)
    except ValidationError as error:
        names = ", ".join(".".join(map(str, each["loc"])) for each in error.errors()[:5])
        message = f"The call succeeded, but this client cannot read its result ({names})."
        raise Error("internal", message, "Use the gateway's version of bbridge here too.", True) from None


def _bad_setting(error: ConfigError) -> Error:
    return Error("bad_params", str(error), "Nothing was sent.")
