"""The messages between the extension and the gateway. docs/protocol.md describes them."""

import base64
import json
import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple, NoReturn

from bbridge import __version__
from bbridge.core.blob import Blob, base64_length
from bbridge.core.errors import ToolError
from bbridge.core.json_limits import json_excess
from bbridge.core.limits import KIB, MESSAGE_BYTES, MIB, browser_seconds
from bbridge.core.packed_json import Attached, Path
from bbridge.core.policy import Policy
from bbridge.core.tokens import DEFAULT_NAME

PROTOCOL = 5
PONG = b'{"type":"pong"}'
ACK = b'{"type":"ack"}'
REFUSED = b'{"type":"refused"}'
WAITING = b'{"type":"waiting"}'
MATCHED = b'{"type":"matched"}'
CONGESTED = "This browser has yet to read what was sent to it before."
CARRIED_OUT = "The call was carried out, but its result did not come through."

_PIECE_HEADER_BYTES = 4
_SMALLEST_ATTACHED_BYTES = 3 * KIB
_RESULT_HEAD = re.compile(rb'\{\s*"type":\s*"result",\s*"id":\s*([0-9]{1,15})\s*,')
_ERROR_CODE = re.compile(r"[a-z_]{1,40}")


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


def parse(data: bytes, attached: Attached | None = None) -> Message:
    """Read one message from the extension. Bad input is a value here, never an exception."""
    if excess := json_excess(data):
        if result := _RESULT_HEAD.match(data):
            return Answer(
                int(result[1]), ToolError("too_large", f"The result is too large: {excess}.", done="unknown")
            )
        return Malformed(excess)
    try:
        # The standard parser, because pages produce lone surrogates and it alone accepts them.
        message = _DECODER.decode(data.decode())
    except (ValueError, RecursionError):
        return Malformed("not valid JSON")
    size = len(data)
    if attached:
        message = attached.restore(message, _is_download)
        size += sum(base64_length(len(file)) for file in attached.files)
    match message:
        case {"type": "result", "id": int(call_id)} if not isinstance(call_id, bool):
            return Answer(call_id, _outcome(message))
        case {"type": "result"}:
            return Malformed("a result without a whole number as its id")
        case {"type": "task", "id": int(task_id), "method": str(method), "params": dict(params)}:
            return Task(task_id, method, params, size)
        case {"type": "ack"}:
            return Ack()
        case {"type": "abort", "transfer": int(transfer)}:
            return Abort(transfer)
        case {"type": "begin"}:
            return _begin(message)
        case {"type": "ping"}:
            return Ping()
        case {"type": "event", "event": "state", "state": dict(state)}:
            return State(state)
        case {"type": "hello"}:
            return _hello(message)
        case {"type": "login"}:
            return _login(message)
        case {"type": str()}:
            return Unknown()
    return Malformed("not an object with a type")


def parse_piece(data: bytes) -> Piece:
    return Piece(int.from_bytes(data[:_PIECE_HEADER_BYTES]), data[_PIECE_HEADER_BYTES:])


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
    return transfer.to_bytes(_PIECE_HEADER_BYTES) + data


def abort(transfer: int) -> bytes:
    return _encode(type="abort", transfer=transfer)


def cancel(call_id: int) -> bytes:
    return _encode(type="cancel", id=call_id)


def task_result(task_id: int, outcome: dict[str, Any] | ToolError) -> bytes:
    if isinstance(outcome, ToolError):
        error = {"code": outcome.code, "message": outcome.message, "hint": outcome.hint}
        return _encode(type="taskResult", id=task_id, ok=False, error=error)
    return _encode(type="taskResult", id=task_id, ok=True, result=outcome)


def parse_error(error: object) -> ToolError:
    fields = _object(error)
    code = _text(fields.get("code"))
    return ToolError(
        code if _ERROR_CODE.fullmatch(code) else "internal",
        _text(fields.get("message")) or "The browser reported a failure without a reason.",
        _text(fields.get("hint")),
        _text(fields.get("pageText")),
        _text(fields.get("site")),
        True if (done := fields.get("done")) is True else "unknown" if done == "unknown" else None,
    )


def _outcome(message: dict[str, Any]) -> dict[str, Any] | ToolError:
    if message.get("ok") is not True:
        return parse_error(message.get("error"))
    result = message.get("result", {})
    return result if isinstance(result, dict) else ToolError("internal", "The browser's result is no object.")


def _is_download(path: Path) -> bool:
    match path:
        case ("result", "data") | ("result", "steps", int(), "data"):
            return True
        case ("result", "items", int(), "files", int(), "data"):
            return True
    return False


def _begin(message: dict[str, Any]) -> Begin | Malformed:
    match message:
        case {
            "transfer": int(transfer),
            "of": "result" | "task" as of,
            "id": int(id_),
            "sizes": [_, *file_sizes] as sizes,
            "mark": str(mark),
        } if (
            0 < len(mark) <= 64
            and all(type(size) is int and size > 0 for size in sizes)
            and all(size >= _SMALLEST_ATTACHED_BYTES for size in file_sizes)
        ):
            return Begin(transfer, Subject(of, id_), sizes, mark)
    return Malformed("a begin without a usable transfer, of, id, sizes and mark")


def _hello(message: dict[str, Any]) -> Hello:
    proto, browser_id = message.get("proto"), message.get("browserId")
    try:
        noise = base64.b64decode(_text(message.get("noise")), validate=True)
    except ValueError:
        noise = b""
    return Hello(
        proto=proto if type(proto) is int else None,
        browser_id=DEFAULT_NAME if browser_id is None else _text(browser_id),
        noise=noise,
        token=_text(message.get("auth")).strip(),
    )


def _login(message: dict[str, Any]) -> Login:
    client = _object(message.get("client"))
    return Login(
        token=_text(message.get("auth")),
        client={key: _text(client[key])[:100] for key in ("name", "version", "browser") if key in client},
        state=_object(message.get("state")),
        instance=_text(message.get("instance"))[:64],
        via=_text(message.get("via")),
        takes_over=message.get("takeOver") is True,
    )


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _encode(attached: Attached | None = None, /, **message: object) -> bytes:
    def written(file: Blob) -> str:
        return attached.add(file) if attached and len(file) >= _SMALLEST_ATTACHED_BYTES else file.base64()

    text = json.dumps(message, ensure_ascii=False, separators=(",", ":"), default=written)
    # backslashreplace turns a lone surrogate into its JSON escape.
    return text.encode("utf-8", "backslashreplace")


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)


_DECODER = json.JSONDecoder(parse_constant=_no_constant)
