"""The client side of a stdio process whose port is held by another bbridge."""

import asyncio
import json
import secrets
import socket
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlencode

from bbridge.core import limits
from bbridge.core.errors import ConfigError, ToolError
from bbridge.core.proofs import SCHEME, Challenge
from bbridge.core.tokens import KEY_PREFIX, agent_key, fingerprint
from bbridge.tools.pipeline import Caller
from bbridge.tools.present import Reply, present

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
        self._host = _LOOPBACK.get(host, host)
        self._port = port
        self._credential = credential
        self._own_policy = own_policy
        self._threads = ThreadPoolExecutor(2 * limits.CALLS_IN_FLIGHT)
        self._waiting: set[HTTPConnection] = set()

    def policy(self) -> dict[str, Any]:
        """Raises ConfigError unless it is a bbridge with our token and `own_policy`. This blocks."""
        holder, policy = self._connect()
        holder.close()
        return policy

    async def call(self, caller: Caller, name: str, arguments: Mapping[str, Any]) -> Reply:
        """Cancelling closes the connection, which cancels the call."""
        query = urlencode({"agent": caller.agent, **caller.options.passed_on})
        params = {"name": name, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        holder, _ = await asyncio.wrap_future(self._threads.submit(self._connect))
        self._waiting.add(holder)
        try:
            path = f"/mcp/{caller.browser_id}?{query}"
            return await asyncio.wrap_future(self._threads.submit(self._post, holder, path, message))
        finally:
            self._waiting.discard(holder)
            _interrupt(holder)

    def close(self) -> None:
        for holder in self._waiting:
            _interrupt(holder)

    def _connect(self) -> tuple[HTTPConnection, dict[str, Any]]:
        holder = HTTPConnection(self._host, self._port, timeout=_PROBE_SECONDS)
        holder.auto_open = False  # A second connection might reach a program that has proved nothing.
        try:
            try:
                holder.connect()
                self._demand_proof(holder)
                return holder, self._same_policy(holder)
            except ConnectionError:
                raise HolderGone from None
            except (OSError, ValueError, TypeError, HTTPException):
                raise self._unusable("another program") from None
        except BaseException:
            holder.close()
            raise

    def _demand_proof(self, holder: HTTPConnection) -> None:
        secret = self._credential.secret
        challenge = Challenge(
            secrets.token_hex(16), holder.sock.getsockname()[:2], holder.sock.getpeername()[:2]
        )
        parts = (SCHEME, challenge.nonce, challenge.proof("client", secret), self._credential.unsigned_key)
        own = " ".join(filter(None, parts))
        holder.request("GET", "/proof", headers={"Authorization": own})
        answer = holder.getresponse()
        if answer.getheader("Server") != "bbridge":
            raise self._unusable("another program")
        if not challenge.is_proven("holder", secret, answer.read(limits.KIB)):
            what = "key" if self._credential.unsigned_key else "token"
            raise self._unusable(
                f"a program that does not prove that it knows this {what} (a bbridge with another token, "
                "or one before 1.1)"
            )

    def _same_policy(self, holder: HTTPConnection) -> dict[str, Any]:
        if self._own_policy is None:
            return {}
        holder.request("GET", "/policy", headers=self._headers)
        answer = holder.getresponse()
        if answer.status != 200:
            raise self._unusable(f"a bbridge that answers this token with HTTP {answer.status}")
        policy = dict(json.loads(answer.read(limits.MIB)))
        differences = [
            f"{_FLAGS[key]} is {json.dumps(policy.get(key))} there and {json.dumps(own)} here"
            for key, own in self._own_policy.items()
            if own is not None and own != policy.get(key)
        ]
        if differences:
            raise self._unusable(f"a bbridge with another policy ({'; '.join(differences)})")
        return policy

    def _post(self, holder: HTTPConnection, path: str, message: object) -> Reply:
        try:
            with closing(holder):
                holder.sock.settimeout(limits.CALL_SECONDS + 1)
                holder.request("POST", path, json.dumps(message).encode(), self._headers)
                response = holder.getresponse()
                answer = json.load(response)
            if response.status != 200:
                refusal = answer["error"]
                code = _CODES.get(refusal["code"], "internal")
                return present({"error": ToolError(code, refusal["message"], refusal.get("hint", ""))})
            return Reply(answer["result"]["content"], answer["result"].get("isError", False))
        except (OSError, ValueError, KeyError, HTTPException):
            cause = "The gateway that this one forwards to went away during the call; the outcome is unknown."
            hint = "Take a snapshot to see whether it happened before you repeat it."
            return present({"error": ToolError("browser_disconnected", cause, hint, done="unknown")})

    @property
    def _headers(self) -> dict[str, str]:
        bearer = f"Bearer {self._credential.bearer}"
        return {"Authorization": bearer, "Content-Type": "application/json", "Accept": "application/json"}

    def _unusable(self, holder: str) -> ConfigError:
        return ConfigError(
            f"port {self._port} is held by {holder}; stop it, or pick another port with --port N"
        )


def _interrupt(holder: HTTPConnection) -> None:
    """Wake the thread that waits on the connection, which then closes it."""
    if connection := holder.sock:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
