"""The client side of a stdio process whose port is held by another bbridge."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from twisted.internet import error as network

from bbridge.core import limits
from bbridge.core.errors import ConfigError, ToolError
from bbridge.core.gateway_address import Address
from bbridge.core.proofs import SCHEME, Challenge
from bbridge.core.tokens import KEY_PREFIX, agent_key, fingerprint
from bbridge.tools.pipeline import Caller
from bbridge.tools.present import Reply, present
from bbridge.transports.http.blocking import start_job
from bbridge.transports.http.endpoint import endpoint_for
from bbridge.transports.http.internals import RequestNotSent
from bbridge.transports.http.requests import NETWORK_ERRORS, HttpConnection, Response, TimedOut

_PROBE_SECONDS = 3
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}
_CODES = {"busy": "busy", "too_large": "too_large", "unauthorized": "permission_denied"}
_FLAGS = {
    "permission": "--permission",
    "allowUrls": "--allow-url",
    "allowSites": "--allow-site",
    "allowForeignTabs": "--allow-foreign-tabs",
    "filesDir": "--files-dir",
    "auditLog": "--audit-log",
    "via": "--via",
}


class HolderGone(Exception):
    """Nothing listens on the port any more, and nothing was sent."""


@dataclass(frozen=True, slots=True)
class Credential:
    """`secret` is what the holder must prove that it knows before it is shown `bearer`."""

    bearer: str = field(repr=False)
    secret: str = field(repr=False)
    unsigned_key: str = ""
    """From this, a gateway with the right secret works out a key's signature."""

    @classmethod
    def of_token(cls, token: str) -> "Credential":
        return cls(agent_key(token), fingerprint(token))

    @classmethod
    def of_key(cls, key: str) -> "Credential":
        unsigned, _, signature = key.removeprefix(KEY_PREFIX).rpartition(".")
        return cls(key, signature, unsigned)


class PortHolder:
    """Each call has a connection of its own, on which the holder first proves itself and shows its policy."""

    def __init__(
        self, host: str, port: int, credential: Credential, own_policy: Mapping[str, Any] | None
    ) -> None:
        """A key has no `own_policy`, and may not read the holder's."""
        self._address = Address(False, _LOOPBACK.get(host, host), port)
        self._credential = credential
        self._headers = {"Authorization": f"Bearer {credential.bearer}"}
        self._own_policy = own_policy

    def policy(self) -> dict[str, Any]:
        """Raises ConfigError unless it is a bbridge with our token and `own_policy`. This blocks."""

        async def ask(reactor: Any) -> dict[str, Any]:
            with await self._connect(reactor) as holder:
                return await self._examine(holder)

        return start_job(ask).result()

    async def call(self, reactor: Any, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Reply:
        """Run it as a Deferred. Cancelling closes the connection, which cancels the call."""
        query = urlencode({"agent": caller.agent, "session": caller.session, **caller.options.passed_on})
        url = f"{self._address.http_url}mcp/{caller.browser_id}?{query}"
        with await self._connect(reactor) as holder:
            await self._examine(holder)
            seconds = limits.call_seconds(name) + 1
            try:
                return _reply(await holder.call_tool(url, self._headers, name, arguments, seconds))
            except RequestNotSent:
                raise HolderGone from None
            except (TimedOut, *NETWORK_ERRORS):
                return present({"error": _went_away()})

    async def _connect(self, reactor: Any) -> HttpConnection:
        try:
            return await HttpConnection.open(reactor, endpoint_for(reactor, self._address), _PROBE_SECONDS)
        except network.ConnectionRefusedError:
            raise HolderGone from None
        except (TimedOut, *NETWORK_ERRORS):
            raise self._unusable("another program") from None

    async def _examine(self, holder: HttpConnection) -> dict[str, Any]:
        try:
            await self._demand_proof(holder)
            return await self._same_policy(holder)
        except (TimedOut, ValueError, *NETWORK_ERRORS) as error:
            causes = getattr(error, "reasons", [])
            if isinstance(error, RequestNotSent) or any(
                each.check(network.ConnectionClosed) for each in causes
            ):
                raise HolderGone from None
            raise self._unusable("another program") from None

    async def _get(self, holder: HttpConnection, route: str, headers: Mapping[str, str]) -> Response:
        url = self._address.http_url + route
        return await holder.request(url, headers, seconds=_PROBE_SECONDS, most_bytes=limits.MIB)

    async def _demand_proof(self, holder: HttpConnection) -> None:
        secret = self._credential.secret
        here, there = holder.transport.getHost(), holder.transport.getPeer()
        challenge = Challenge(secrets.token_hex(16), (here.host, here.port), (there.host, there.port))
        parts = (SCHEME, challenge.nonce, challenge.proof("client", secret), self._credential.unsigned_key)
        answer = await self._get(holder, "proof", {"Authorization": " ".join(filter(None, parts))})
        if answer.headers.getRawHeaders("Server") != ["bbridge"]:
            raise self._unusable("another program")
        if not challenge.is_proven("holder", secret, answer.body):
            what = "key" if self._credential.unsigned_key else "token"
            raise self._unusable(
                f"a program that does not prove that it knows this {what} (a bbridge with another token)"
            )

    async def _same_policy(self, holder: HttpConnection) -> dict[str, Any]:
        if self._own_policy is None:
            return {}
        answer = await self._get(holder, "policy", self._headers)
        if answer.status != 200:
            raise self._unusable(f"a bbridge that answers this token with HTTP {answer.status}")
        policy = answer.json_object()
        differences = [
            f"{_FLAGS[key]} is {json.dumps(policy.get(key))} there and {json.dumps(own)} here"
            for key, own in self._own_policy.items()
            if own is not None and own != policy.get(key)
        ]
        if differences:
            raise self._unusable(f"a bbridge with another policy ({'; '.join(differences)})")
        return policy

    def _unusable(self, holder: str) -> ConfigError:
        return ConfigError(
            f"port {self._address.port} is held by {holder}; stop it, or pick another port with --port N"
        )


def _reply(response: Response) -> Reply:
    match response.json_object():
        case {"result": {"content": list(content)} as result}:
            return Reply(content, result.get("isError", False))
        case {"jsonrpc": _, "error": {"message": str(message)}}:
            return present({"error": ToolError("bad_params", message)})
        case {"error": {"code": str(code), "message": str(message), "hint": str(hint)}}:
            return present({"error": ToolError(_CODES.get(code, "internal"), message, hint)})
    return present({"error": _went_away()})


def _went_away() -> ToolError:
    cause = "The gateway that this one forwards to went away during the call; the outcome is unknown."
    hint = "Take a snapshot to see whether it happened before you repeat it."
    return ToolError("browser_disconnected", cause, hint, done="unknown")
