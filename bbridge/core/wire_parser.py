"""Reads the messages that come over the link."""

import base64
import json
import re
from typing import Any, NoReturn

from bbridge.core.blob import base64_length
from bbridge.core.errors import ToolError
from bbridge.core.json_limits import json_excess
from bbridge.core.packed_json import Attached, Path
from bbridge.core.tokens import DEFAULT_NAME
from bbridge.core.wire import (
    PIECE_HEADER_BYTES,
    SMALLEST_ATTACHED_BYTES,
    Abort,
    Ack,
    Answer,
    Begin,
    Hello,
    Login,
    Malformed,
    Message,
    Piece,
    Ping,
    State,
    Subject,
    Task,
    Unknown,
)

_RESULT_HEAD = re.compile(rb'\{\s*"type":\s*"result",\s*"id":\s*([0-9]{1,15})\s*,')
_ERROR_CODE = re.compile(r"[a-z_]{1,40}")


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
    return Piece(int.from_bytes(data[:PIECE_HEADER_BYTES]), data[PIECE_HEADER_BYTES:])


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
            and all(size >= SMALLEST_ATTACHED_BYTES for size in file_sizes)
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


def _no_constant(name: str) -> NoReturn:
    raise ValueError(name)


_DECODER = json.JSONDecoder(parse_constant=_no_constant)
