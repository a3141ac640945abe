"""Undoes what editors and chat programs do to the text that people give us."""

import codecs
import re

STRAIGHT_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_QUOTED = re.compile(r"""(["'`])(.*)\1""", re.DOTALL)


def decode_text(content: bytes) -> str:
    """A file's text with "\\n" line ends. Bytes that are not UTF-8 stay, as unprintable characters."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16", "replace") if is_utf16 else content.decode("utf-8", "surrogateescape")
    return re.sub(r"\r\n?", "\n", text.replace("\ufeff", ""))


def unquoted(typed: str) -> str:
    """The text inside a pair of quotes or backticks, or else all of it."""
    text = typed.strip()
    return text[1:-1] if _QUOTED.fullmatch(text.translate(STRAIGHT_QUOTES)) else text
