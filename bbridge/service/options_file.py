"""--options-file: options in a file that no shell or service manager rewrites."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from bbridge.core.errors import ConfigError
from bbridge.core.typed import STRAIGHT_QUOTES, decode_text

_OPTION = "--options-file"
_COMMENT_OR_WRAP = re.compile(r"^\s*;.*|(?:^|\s)#.*|\\\s*$", re.MULTILINE)
_SEVERAL = re.compile(r"\s*--[\w-]+(?:\s|=.*\s--)", re.DOTALL)
_VARIABLE = re.compile(r"^\s*(?:export\s+)?BBRIDGE_OPTIONS\s*\+?=\s*", re.MULTILINE)


def with_options_files(arguments: Sequence[str]) -> list[str]:
    """The arguments, with each --options-file replaced by what its file holds."""
    words, remaining = [], iter(arguments)
    for word in remaining:
        name, equals, value = word.partition("=")
        if name == _OPTION:
            words += _read(Path(value if equals else next(remaining, "")).expanduser())
        else:
            words.append(word)
    return words


def _read(path: Path) -> list[str]:
    where = f"{_OPTION} {path}"
    try:
        text = decode_text(path.read_bytes()).translate(STRAIGHT_QUOTES)
        words = _split(_VARIABLE.sub(" ", _COMMENT_OR_WRAP.sub("", text)))
    except OSError as error:
        raise ConfigError(f"{where}: {error.strerror}") from None
    except ValueError:
        raise ConfigError(f"{where}: a quote is not closed") from None
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith(_OPTION):
            raise ConfigError(f"{where}: it cannot name another options file")
        if not word.startswith("--") and (not before.startswith("--") or "=" in before):
            # The word is not shown, because it may be a token.
            line = text[: text.rfind(word)].count("\n") + 1
            raise ConfigError(f"{where} line {line}: expected an option; write each as --name VALUE")
    return words


def _split(text: str) -> list[str]:
    """Split as a shell does, but keep every backslash. Quotes may also stand around several options."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    lexer.whitespace += "\u00a0"
    return [part for word in lexer if word for part in (_split(word) if _SEVERAL.match(word) else [word])]
