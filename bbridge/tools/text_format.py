"""A result as plain lines, for agents that ask for `format=text`.

The fields that bbridge wrote come first. Then one boundary holds all the rest, with the page's text last.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bbridge.tools.boundary import CLOSING, OPENING, defang, plain_json, wrap

LONGEST_LINE = 2000

# No page has a say in these. Any other field that can hold a string counts as page content.
_OWN_FIELDS = frozenset(
    {"tool", "cursor", "status", "id", "sha256", "error", "message", "hint", "done", "omitted", "run"}
    | {"browserId", "browsers", "client", "gatewayVersion", "permission", "ceiling", "refused"}
    | {"allowUrls", "allowSites", "urlGuard", "urlGuardNote"}
)
# Lists of results, each of which gets a section of its own.
_PARTS = ("steps", "items", "outputs", "files")
# An empty string or null is an answer in these.
_EXACT_FIELDS = ("value", "body")
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029](?:(?<=\r)\n)?")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")
_NOTE_START = re.compile(r"^(\s*)~(?=\s)")


def as_text(result: Mapping[str, Any]) -> str:
    """`result` is a reply's parsed JSON."""
    return "\n".join(_sections(result)) or "ok: true"


def _sections(result: Mapping[str, Any]) -> Iterator[str]:
    fields = {name: value for name, value in result.items() if name != "untrusted"}
    if fields.get("truncated") is False:
        del fields["truncated"]
    match fields:
        case {"error": {"code": code, "message": str(message), "hint": hint}}:
            message, _, quoted = message.partition("\n" + OPENING)
            more = {name: value for name, value in fields.pop("error").items() if name in ("done", "step")}
            error = {"error": code, "message": message, "hint": hint, **more}
            fields = error | {"about": _unwrapped(quoted)} | fields
    parts = {name: fields.pop(name) for name in _PARTS if _is_list_of(dict, fields.get(name))}
    text = _unwrapped(fields.pop("text")) if isinstance(fields.get("text"), str) else ""

    own: list[str] = []
    from_page: list[str] = []
    for name, value in fields.items():
        if name == "routine":  # It is to be passed back, so it stays JSON, with a line for each step.
            from_page += _field(name, plain_json(value).replace('{"tool":', '\n{"tool":'))
        elif name in _EXACT_FIELDS:
            from_page += _field(name, value if value and isinstance(value, str) else plain_json(value))
        else:
            is_own = name in _OWN_FIELDS or isinstance(value, int | float)
            (own if is_own else from_page).extend(_field(name, value))
    if text:
        from_page += ["text:", *_LINE_BREAK.split(text)]

    if own:
        yield defang(_joined(own))
    if from_page:
        yield wrap(_joined(from_page))
    for name, results in parts.items():
        for number, part in enumerate(results, 1):
            yield f"\n{name[:-1]}: {part['index'] if isinstance(part.get('index'), int) else number}"
            yield from _sections({key: value for key, value in part.items() if key != "index"})


def _field(name: str, value: Any) -> list[str]:
    """Later lines are indented, so that no value can pose as another field."""
    if value is None or value in ("", [], {}):
        return []
    name = _LINE_BREAK.sub(" ", name)
    if name == "columns" and isinstance(value, list):
        first, *rest = _row(value)
    elif isinstance(value, list | dict):
        return [f"{name}:", *_indented(_lines(value))]
    else:
        first, *rest = _lines(value)
    return [f"{name}: {first}", *_indented(rest)]


def _lines(value: Any) -> list[str]:
    if isinstance(value, str):
        return _LINE_BREAK.split(value)
    if isinstance(value, dict) and value:
        return [line for name, each in value.items() for line in _field(name, each)] or ["{}"]
    if _is_list_of(list, value):
        return [line for first, *rest in map(_row, value) for line in (first, *_indented(rest))]
    if isinstance(value, list) and value:
        return [line for first, *rest in map(_lines, value) for line in (f"- {first}", *_indented(rest))]
    return [plain_json(value)]


def _row(cells: list[Any]) -> list[str]:
    shown = (cell if isinstance(cell, str) else plain_json(cell) for cell in cells)
    return _LINE_BREAK.split("|" + "".join(" {} |".format(cell.replace("|", "\\|")) for cell in shown))


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, kind) for each in value)


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _unwrapped(text: str) -> str:
    return text.removeprefix(OPENING).removesuffix(CLOSING)


def _joined(lines: list[str]) -> str:
    # A terminal would obey control characters.
    return _CONTROL.sub("\ufffd", "\n".join(piece for line in lines for piece in _folded(line)))


def _folded(line: str) -> Iterator[str]:
    """A long line in pieces, broken after a space where there is one."""
    if len(line) < LONGEST_LINE and line.isascii():
        yield line
        return
    start = 0
    while True:
        # Clients count in UTF-16, and one unit is kept for the backslash below.
        units = line[start : start + LONGEST_LINE].encode("utf-16-le", "replace")
        piece = units[: 2 * (LONGEST_LINE - 1)].decode("utf-16-le", "ignore")
        is_last = len(units) < 2 * LONGEST_LINE
        if not is_last and (space := piece.rfind(" ")) > len(piece) // 2:
            piece = piece[: space + 1]
        # A page must not get to start a line as bbridge's notes do.
        yield _NOTE_START.sub(r"\1\\~", piece) if start else piece
        if is_last:
            return
        start += len(piece)
