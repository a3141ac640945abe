"""The messages between the extension and the gateway, and how they are written. See docs/protocol.md."""

import base64
import json
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from bbridge import __version__
from bbridge.core.blob import Blob
from bbridge.core.errors import ToolError
from bbridge.core.limits import KIB, MESSAGE_BYTES, MIB, browser_seconds
from bbridge.core.packed_json import Attached
from bbridge.core.policy import Policy

PROTOCOL = 5
PONG = b'{"type":"pong"}'
ACK = b'{"type":"ack"}'
REFUSED = b'{"type":"refused"}'
WAITING = b'{"type":"waiting"}'
MATCHED = b'{"type":"matched"}'
CONGESTED = "This browser has yet to read what was sent to it before."
CARRIED_OUT = "The call was carried out, but its result did not come through."

PIECE_HEADER_BYTES = 4
SMALLEST_ATTACHED_BYTES = 3 * KIB


class Close(IntEnum):
    GOING_AWAY = 1001
    TOO_LARGE = 1009
    TRY_LATER = 1013
    NO_HELLO = 4001
    PROTOCOL_MISMATCH = 4002
    TOKEN_REFUSED = 4003
    BAD_ID = 4004
    REPLACED = 4005
    BAD_RECORD = 4006


@dataclass(frozen=True, slots=True, repr=False)  # No repr: it would show the token.
class Hello:
    """The one message that is not encrypted. Only an extension of an earlier protocol puts a token in it."""

    proto: int | None
    browser_id: str
    noise: bytes
    token: str


@dataclass(frozen=True, slots=True, repr=False)
class Login:
    token: str
    client: dict[str, str]
    state: dict[str, Any]
    instance: str
    via: str = ""
    """`browser` or `gateway` for an end that wants a relay to match it with the other."""
    takes_over: bool = False


@dataclass(frozen=True, slots=True)
class Answer:
    id: int
    outcome: dict[str, Any] | ToolError


@dataclass(frozen=True, slots=True, repr=False)
class Task:
    """Work that the extension asks of the gateway. `size` is that of the message."""

    id: int
    method: str
    params: dict[str, Any]
    size: int


class Subject(NamedTuple):
    """The type and id of the message that a transfer carries."""

    type: str
    id: int


@dataclass(frozen=True, slots=True)
class Begin:
    """A message will come in pieces. `sizes` are those of its JSON and then of its files."""

    transfer: int
    subject: Subject
    sizes: list[int]
    mark: str


@dataclass(frozen=True, slots=True, repr=False)
class Piece:
    transfer: int
    data: bytes


@dataclass(frozen=True, slots=True)
class Ack:
    pass


@dataclass(frozen=True, slots=True)
class Abort:
    transfer: int


@dataclass(frozen=True, slots=True)
class State:
    state: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Ping:
    pass


@dataclass(frozen=True, slots=True)
class Unknown:
    """Well formed, and perhaps meant for a later gateway."""


@dataclass(frozen=True, slots=True)
class Malformed:
    reason: str


Message = Hello | Login | Answer | Task | Begin | Piece | Ack | Abort | State | Ping | Unknown | Malformed


def message_too_large() -> ToolError:
    return ToolError(
        "too_large", f"A result is limited to {MESSAGE_BYTES // MIB} MB. {CARRIED_OUT}", done="unknown"
    )


def hello(browser_id: str, noise: bytes) -> bytes:
    return _encode(type="hello", proto=PROTOCOL, browserId=browser_id, noise=base64.b64encode(noise).decode())


def via_login(token: str, instance: str, takes_over: bool) -> bytes:
    return _encode(type="login", auth=token, via="gateway", instance=instance, takeOver=takes_over)


def handshake(noise: bytes) -> bytes:
    return _encode(type="handshake", noise=base64.b64encode(noise).decode())


def proof(digits: str | None) -> bytes:
    return _encode(type="proof", proof=digits)


def close(code: int, reason: str) -> bytes:
    return _encode(type="close", code=code, reason=reason)


def welcome(policy: Policy, oauth_url: str | None = None) -> bytes:
    return _encode(
        type="welcome",
        gatewayVersion=__version__,
        policy=policy.to_wire(),
        **({"oauth": oauth_url} if oauth_url else {}),
    )


def request(
    call_id: int,
    method: str,
    params: dict[str, Any],
    agent: str,
    attached: Attached | None = None,
    key_id: str = "",
    session: str = "",
) -> bytes:
    """A Blob in `params` is written as base64 or, unless it is small, added to `attached`."""
    caller = {"agent": agent} | {
        name: value for name, value in (("key", key_id), ("session", session)) if value
    }
    timeout = browser_seconds(method) * 1000
    return _encode(
        attached, type="request", id=call_id, method=method, params=params, **caller, timeoutMs=timeout
    )


def begin(message: Begin) -> bytes:
    of, id_ = message.subject
    return _encode(
        type="begin", transfer=message.transfer, of=of, id=id_, sizes=message.sizes, mark=message.mark
    )


def piece(transfer: int, data: bytes) -> bytes:
    return transfer.to_bytes(PIECE_HEADER_BYTES) + data


def abort(transfer: int) -> bytes:
    return _encode(type="abort", transfer=transfer)


def cancel(call_id: int) -> bytes:
    return _encode(type="cancel", id=call_id)


def task_result(task_id: int, outcome: dict[str, Any] | ToolError) -> bytes:
    if isinstance(outcome, ToolError):
        error = {"code": outcome.code, "message": outcome.message, "hint": outcome.hint}
        return _encode(type="taskResult", id=task_id, ok=False, error=error)
    return _encode(type="taskResult", id=task_id, ok=True, result=outcome)


def _encode(attached: Attached | None = None, /, **message: object) -> bytes:
    def written(file: Blob) -> str:
        return attached.add(file) if attached and len(file) >= SMALLEST_ATTACHED_BYTES else file.base64()

    text = json.dumps(message, ensure_ascii=False, separators=(",", ":"), default=written)
    # backslashreplace turns a lone surrogate into its JSON escape.
    return text.encode("utf-8", "backslashreplace")
