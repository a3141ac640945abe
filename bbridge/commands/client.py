"""One MCP call over HTTP, with each way of failing told apart."""

import json
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from treq.client import HTTPClient
from twisted.internet.defer import Deferred
from twisted.internet.task import react

from bbridge import __version__
from bbridge.commands.failure import CommandError
from bbridge.commands.fixed_agent import fixed_agent
from bbridge.commands.network_failures import NETWORK_ERRORS, explain
from bbridge.core.gateway_address import Address
from bbridge.core.tokens import is_key
from bbridge.service.clock import use_monotonic_time
from bbridge.transports.http.endpoint import endpoint_for

# This revision needs no handshake, so a call is one request.
REVISION = "2026-07-28"
_META = {
    "io.modelcontextprotocol/protocolVersion": REVISION,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "bbridge", "version": __version__},
}


@dataclass(frozen=True)
class ToolResult:
    raw: dict[str, Any]

    @property
    def is_error(self) -> bool:
        return bool(self.raw.get("isError"))

    @property
    def text(self) -> str:
        return "\n".join(block["text"] for block in self.blocks("text"))

    @property
    def fields(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.text))
        except (ValueError, TypeError):
            raise CommandError("the reply is not one of bbridge's. Check the address.") from None

    @property
    def problem(self) -> str:
        error = self.fields["error"]
        return f"{error['code']}: {error['message']} {error.get('hint', '')}".strip()

    def blocks(self, kind: str) -> list[dict[str, Any]]:
        return [block for block in self.raw.get("content", []) if block.get("type") == kind]


class Client:
    def __init__(self, reactor: Any, address: Address, bearer: str | None, timeout: float) -> None:
        self._reactor, self._address, self._bearer, self._timeout = reactor, address, bearer, timeout
        self._http = HTTPClient(fixed_agent(reactor, endpoint_for(reactor, address)))

    async def check_health(self) -> None:
        status, body = await self._request("GET", f"{self._address.http_url}healthz")
        if status != 200 or _json_object(body).get("ok") is not True:
            raise self._unexpected(status, body)

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> ToolResult:
        params = {"name": tool, "arguments": arguments, "_meta": _META}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {
            **self._headers,
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": REVISION,
            "Mcp-Method": "tools/call",
            "Mcp-Name": tool,
        }
        status, body = await self._request("POST", self._address.mcp_url, headers, _encoded(request))
        reply = _json_object(body)
        if "jsonrpc" in reply and "result" in reply:
            return ToolResult(reply["result"])
        if "jsonrpc" in reply and "error" in reply:
            raise CommandError(f"the gateway rejected the call: {printable(reply['error'].get('message'))}")
        raise self._unexpected(status, body)

    async def manage_keys(self, order: Mapping[str, Any]) -> dict[str, Any]:
        url = f"{self._address.http_url}mcp/{self._address.browser_id}/keys"
        status, body = await self._request("POST", url, self._headers, _encoded(order))
        answer = _json_object(body)
        if status == 200 and answer:
            return answer
        if status == 409 and isinstance(error := answer.get("error"), dict):
            raise CommandError(printable(f"{error.get('message')} {error.get('hint')}"))
        if status == 400 and "error" in answer:
            raise CommandError(f"the gateway at {self._address.http_url} has no keys. Update it to 1.1.")
        raise self._unexpected(status, body)

    @property
    def _headers(self) -> dict[str, str]:
        bearer = {"Authorization": f"Bearer {self._bearer}"} if self._bearer else {}
        return {"Content-Type": "application/json", **bearer}

    async def _request(
        self, method: str, url: str, headers: dict[str, str] | None = None, data: bytes | None = None
    ) -> tuple[int, bytes]:
        async def exchange() -> tuple[int, bytes]:
            parts = urlsplit(url)
            sent: dict[Any, Any] = {"Host": parts.netloc, **(headers or {})}
            response = await self._http.request(
                method,
                parts._replace(netloc="localhost").geturl(),
                headers=sent,
                data=data,
                allow_redirects=False,
            )
            return response.code, await response.content()

        answer = Deferred.fromCoroutine(exchange())
        deadline = self._reactor.callLater(self._timeout, answer.cancel)
        try:
            return await answer
        except NETWORK_ERRORS as error:
            waited = None if deadline.active() else self._timeout
            raise CommandError(explain(error, self._address, waited, method == "POST")) from None
        finally:
            if deadline.active():
                deadline.cancel()

    def _unexpected(self, status: int, body: bytes) -> CommandError:
        where = self._address.http_url
        if (
            status == 401
            and is_key(self._bearer or "")
            and isinstance(why := _json_object(body).get("error"), dict)
        ):
            said = printable(f"{why.get('message')} {why.get('hint')}")
            return CommandError(f"the gateway at {where} refused the key with HTTP 401: {said}")
        if status == 401:
            what = "refused the token" if self._bearer else "needs a token"
            return CommandError(
                f"the gateway at {where} {what} for browser {self._address.browser_id!r}. Give its token or "
                "agent key with --bearer or BROWSER_BRIDGE_BEARER. On a relay, --url must end in "
                "/mcp/ID, with the id that the token was added under."
            )
        if status in (502, 503, 504):
            return CommandError(
                f"cannot reach the gateway: {where} answers HTTP {status}, as a proxy does when the "
                "service behind it is down. Start bbridge there, or correct the proxy's upstream address."
            )
        if isinstance(error := _json_object(body).get("error"), dict) and "hint" in error and status != 404:
            said = printable(f"{error.get('message')} {error['hint']}")
            return CommandError(f"the gateway turned the request down with HTTP {status}: {said}")
        if status == 413:
            return CommandError(f"a proxy at {where} finds the request too large. Raise its body limit.")
        return CommandError(
            f"cannot reach the gateway: {where} answers HTTP {status}, and not as bbridge does. "
            "Check http:// or https://, the port and any path prefix in --url."
        )


def run_to_end(job: Callable[[Any], Coroutine[Any, Any, None]]) -> None:
    """Run `job(reactor)`, and raise what it raises once the reactor has stopped."""
    outcome: list[BaseException | None] = []

    async def guarded(reactor: Any) -> None:
        use_monotonic_time(reactor)
        # If the reactor stops before the job ends, a signal stopped it; the job's own error only follows.
        reactor.addSystemEventTrigger("before", "shutdown", outcome.append, KeyboardInterrupt())
        try:
            await job(reactor)
            outcome.append(None)
        except Exception as error:
            outcome.append(error)

    with suppress(SystemExit):
        react(guarded)
    if outcome[0]:
        raise outcome[0]


def printable(text: object) -> str:
    """Text from another machine, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(text))


def _encoded(request: object) -> bytes:
    try:
        return json.dumps(request, ensure_ascii=False).encode()
    except UnicodeError:
        raise CommandError("an argument or a file's name is not valid Unicode. Write it in UTF-8.") from None


def _json_object(body: bytes) -> dict[str, Any]:
    """The reply's object, or an empty one if something other than a gateway answered."""
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
