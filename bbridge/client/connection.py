"""Requests to a gateway from Twisted code, with each way of failing told apart."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bbridge.client.errors import Error
from bbridge.client.network_failures import unreachable
from bbridge.client.reply import Reply
from bbridge.core.gateway_address import Address
from bbridge.core.tokens import is_key
from bbridge.transports.http.endpoint import endpoint_for
from bbridge.transports.http.requests import NETWORK_ERRORS, HttpConnection, Response, TimedOut


class Client:
    """Each request has a connection of its own, so none is lost to one that the gateway has just closed."""

    def __init__(self, reactor: Any, address: Address, bearer: str | None, timeout: float) -> None:
        self._reactor, self._address, self._bearer, self._timeout = reactor, address, bearer, timeout
        self._endpoint = endpoint_for(reactor, address)
        self._headers = {"Authorization": f"Bearer {bearer}"} if bearer else {}

    async def check_health(self) -> None:
        url = f"{self._address.http_url}healthz"
        response = await self._send(
            lambda http: http.request(url, {}, seconds=self._timeout), has_effect=False
        )
        if response.status != 200 or response.json_object().get("ok") is not True:
            raise self._unexpected(response)

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        url = self._address.mcp_url
        response = await self._send(
            lambda http: http.call_tool(url, self._headers, tool, arguments, self._timeout)
        )
        match response.json_object():
            case {"jsonrpc": _, "result": dict(result)}:
                return Reply(result)
            case {"jsonrpc": _, "error": {"message": message}}:
                raise Error("rejected", f"the gateway rejected the call: {message}", "Check its arguments.")
        raise self._unexpected(response)

    async def manage_keys(self, order: Mapping[str, Any]) -> dict[str, Any]:
        url, body = f"{self._address.http_url}mcp/{self._address.browser_id}/keys", json.dumps(order).encode()
        response = await self._send(
            lambda http: http.request(url, self._headers, body, seconds=self._timeout)
        )
        match response.status, response.json_object():
            case 200, answer if answer:
                return answer
            case 409, {"error": {"code": code, "message": message, "hint": hint}}:
                raise Error(code, message, hint)
        raise self._unexpected(response)

    async def _send(
        self, request: Callable[[HttpConnection], Awaitable[Response]], has_effect: bool = True
    ) -> Response:
        http = None
        try:
            with await HttpConnection.open(self._reactor, self._endpoint, self._timeout) as http:
                return await request(http)
        except (TimedOut, *NETWORK_ERRORS) as error:
            raise unreachable(error, self._address, self._timeout, has_effect and http is not None) from None
        except UnicodeError:
            message = "an argument or a file's name is not valid Unicode."
            raise Error("bad_params", message, "Write it in UTF-8.") from None

    def _unexpected(self, response: Response) -> Error:
        where, status = self._address.http_url, response.status
        said = response.json_object().get("error")
        said = said if isinstance(said, dict) and "hint" in said else None
        if status == 401 and said and is_key(self._bearer or ""):
            message = f"the gateway at {where} refused the key with HTTP 401: {said.get('message')}"
            return Error("unauthorized", message, said["hint"])
        if status == 401:
            what = "refused the token" if self._bearer else "needs a token"
            return Error(
                "unauthorized",
                f"the gateway at {where} {what} for browser {self._address.browser_id!r}.",
                "Give its token or agent key with --bearer or BROWSER_BRIDGE_BEARER. On a relay, --url must "
                "end in /mcp/ID, with the id that the token was added under.",
            )
        if status in (502, 503, 504):
            return Error(
                "unreachable",
                f"cannot reach the gateway: {where} answers HTTP {status}, as a proxy does when the service "
                "behind it is down.",
                "Start bbridge there, or correct the proxy's upstream address.",
                None if status == 503 else "unknown",
            )
        if said and status != 404:
            message = f"the gateway turned the request down with HTTP {status}: {said.get('message')}"
            return Error("rejected", message, said["hint"])
        if status == 413:
            return Error(
                "too_large", f"a proxy at {where} finds the request too large.", "Raise its body limit."
            )
        return Error(
            "unreachable",
            f"cannot reach the gateway: {where} answers HTTP {status}, and not as bbridge does.",
            "Check http:// or https://, the port and any path prefix in --url.",
            "unknown" if status >= 500 else None,  # A proxy may have passed the call on.
        )
