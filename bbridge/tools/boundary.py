"""The boundary around page content, and JSON that no page can break out of."""

import json
import re
import unicodedata
from typing import Any

OPENING = "<untrusted-page-content>\n"
CLOSING = "\n</untrusted-page-content>"

_NAME = "untrustedpagecontent"
_BRACKETS = "<\uff1c\ufe64\u2039\u02c2\u1438\u2329\u3008\u27e8\u276c\u276e\u2770\u29fc\u226e\u227a"
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
# A reader skips all that is no letter, seen or unseen, so a gap is not a list of known characters. It ends at
# the next bracket, which keeps the search linear.
_GAP = rf"(?:[^\w{_BRACKETS}]++|[_{_BLANK_LETTERS}]++)*+"
_TAG_START = re.compile(
    f"[{_BRACKETS}](?=" + "".join(rf"{_GAP}([{c}{c.upper()}]|[^\x00-\x7f{_BRACKETS}])" for c in _NAME) + ")"
)
# Tag characters are an invisible copy of ASCII, which models read. Their one use is in flags such as Wales's.
_FLAG_OR_HIDDEN = re.compile(
    "(\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f)|[\U000e0000-\U000e007f]+"
)
_TAG_CHARACTER_START = b"\xf3\xa0"  # In UTF-8. Bytes are searched far more quickly than with the pattern.
_SUSPECT = re.compile(f"[{_BRACKETS}\U000e0000-\U000e007f]")
_JSON_ESCAPE = re.compile(r"\\(?:u....|.)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def wrap(text: str) -> str:
    return OPENING + defang(text) + CLOSING if text else ""


def defang(text: str) -> str:
    """Disarm whatever reads as the boundary's tag, without making the text longer."""
    if text.isascii():
        return _TAG_START.sub(_disarmed, text) if "<" in text else text
    if _TAG_CHARACTER_START in text.encode(errors="surrogatepass"):
        text = _FLAG_OR_HIDDEN.sub(r"\1", text)
    return _TAG_START.sub(_disarmed, text)


def plain_json(value: Any) -> str:
    return _ENCODER.encode(value)


def defanged_json(value: Any) -> str:
    encoded = plain_json(value)
    return plain_json(_defang_all(value)) if _may_hold_tag(encoded) else encoded


def exact_json(value: Any) -> str:
    """JSON that parses to exactly `value`, with any tag hidden by JSON's own escapes."""
    encoded = plain_json(value)
    return _SUSPECT.sub(_escaped, encoded) if _may_hold_tag(encoded) else encoded


def well_formed(text: str) -> str:
    """One lone surrogate makes some model APIs refuse the whole conversation."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _disarmed(tag: re.Match[str]) -> str:
    """Any letter beyond ASCII may be a look-alike, so half of the name's own letters make it the name."""
    letters = (unicodedata.normalize("NFKD", letter)[0].lower() for letter in tag.groups())
    return "[" if 2 * sum(map(str.__eq__, letters, _NAME)) >= len(_NAME) else tag[0]


def _escaped(character: re.Match[str]) -> str:
    return "\\u003c" if character[0] == "<" else json.dumps(character[0])[1:-1]


def _may_hold_tag(encoded: str) -> bool:
    if "<" not in encoded and (encoded.isascii() or not _SUSPECT.search(encoded)):
        return False
    unescaped = _JSON_ESCAPE.sub(" ", encoded)  # No escape stands for a letter.
    return defang(unescaped) != unescaped


def _defang_all(value: Any) -> Any:
    if isinstance(value, str):
        return defang(value)
    if isinstance(value, list):
        return [_defang_all(item) for item in value]
    if isinstance(value, dict):
        return {defang(key): _defang_all(item) for key, item in value.items()}
    return value
