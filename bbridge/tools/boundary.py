"""The boundary around page content, and JSON that no page can break out of."""

import json
import re
from typing import Any

OPENING = "<untrusted-page-content>\n"
CLOSING = "\n</untrusted-page-content>"

# A reader skips white space and invisible characters, and takes look-alike brackets and dashes for ours.
_GAP = r"[\s\x00-\x1f/\\_\-\u00ad\u200b-\u2015\u202a-\u202e\u2060-\u2064\u2212\ufeff\uff0f]*+"
_TAG_START = re.compile(rf"[<\uff1c](?={_GAP}untrusted{_GAP}page{_GAP}content)", re.IGNORECASE)
_FIRST_WORD = re.compile("untrusted", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def wrap(text: str) -> str:
    return OPENING + defang(text) + CLOSING if text else ""


def defang(text: str) -> str:
    """Disarm whatever reads as the boundary's tag, without making the text longer."""
    return _TAG_START.sub("[", text) if "<" in text or "\uff1c" in text else text


def plain_json(value: Any) -> str:
    return _ENCODER.encode(value)


def defanged_json(value: Any) -> str:
    encoded = plain_json(value)
    return plain_json(_defang_all(value)) if _may_hold_tag(encoded) else encoded


def exact_json(value: Any) -> str:
    """JSON that parses to exactly `value`, with any tag hidden by JSON's own escapes."""
    encoded = plain_json(value)
    return encoded.replace("<", "\\u003c").replace("\uff1c", "\\uff1c") if _may_hold_tag(encoded) else encoded


def well_formed(text: str) -> str:
    """One lone surrogate makes some model APIs refuse the whole conversation."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _may_hold_tag(encoded: str) -> bool:
    return ("<" in encoded or "\uff1c" in encoded) and _FIRST_WORD.search(encoded) is not None


def _defang_all(value: Any) -> Any:
    if isinstance(value, str):
        return defang(value)
    if isinstance(value, list):
        return [_defang_all(item) for item in value]
    if isinstance(value, dict):
        return {defang(key): _defang_all(item) for key, item in value.items()}
    return value
