"""Bounds on a JSON text's shape, checked before it is parsed."""

from itertools import accumulate

from bbridge.core.limits import JSON_DEPTH, JSON_VALUES

_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_STEP = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_TOO_MANY = f"the JSON holds more than {JSON_VALUES:,} values"
_TOO_DEEP = f"the JSON is nested more than {JSON_DEPTH} levels deep"


def json_excess(text: bytes) -> str | None:
    """Which bound the text is past, if any.

    Parsing millions of tiny values would stall every other connection and cost gigabytes.
    """
    if len(text) <= JSON_VALUES and text.count(b"[") + text.count(b"{") <= JSON_DEPTH:
        return None
    if b"\\" in text:
        text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    pieces = text.split(b'"', 2 * JSON_VALUES)
    if len(pieces) > 2 * JSON_VALUES:
        return _TOO_MANY
    outside_strings = b"".join(pieces[::2])
    brackets = outside_strings.translate(None, _NOT_BRACKETS)
    if outside_strings.count(b",") + len(brackets) // 2 > JSON_VALUES:
        return _TOO_MANY
    if max(accumulate(map(_STEP.__getitem__, brackets)), default=0) > JSON_DEPTH:
        return _TOO_DEEP
    return None
