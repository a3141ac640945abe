"""Checks on --allow-url patterns.

The extension tests a pattern with JavaScript's RegExp (no flags) and hands it to the browser's RE2 rules.
Only syntax that those two and Python read alike is accepted. A normalised URL is ASCII with no line break,
so `.`, `$`, `\\w` and `\\b` mean the same in all three.
"""

import re
import warnings

from bbridge.core.errors import ConfigError

_TOKEN = re.compile(
    r"\\x[0-9a-fA-F]{2}|\\.|\[\^?(?:\\.|[^\]\\])*\]|\(\?.?|\{[0-9]*(?:,[0-9]*)?\}|.", re.DOTALL
)
_COUNT = re.compile(r"\{(0|[1-9][0-9]{0,3})(?:,(0|[1-9][0-9]{0,3})?)?\}")
_ESCAPE = re.compile(r"\\x[0-9a-fA-F]{2}|\\.")
_CLASS_ESCAPES = "dDwWsStnrfv"
_LARGEST_COUNT = 1000  # RE2's


def check_pattern(pattern: str) -> None:
    """Raise ConfigError unless the three engines read `pattern` alike."""
    if problem := _difference(pattern) or _syntax_error(pattern):
        raise ConfigError(f"--allow-url {shown_pattern(pattern)}: {problem}")


def pattern_tokens(pattern: str) -> list[str]:
    return _TOKEN.findall(pattern)


def _difference(pattern: str) -> str | None:
    if not pattern:
        return "an empty pattern allows everything; leave the option out for that"
    if not (pattern.isascii() and pattern.isprintable()):
        return "URLs are matched in their ASCII form; write hosts in punycode and percent-encode the rest"
    after_repeat = False
    for token in _TOKEN.findall(pattern):
        if token == "+" and after_repeat:
            return "JavaScript and RE2 have no possessive repeats; remove the second '+'"
        if problem := _token_difference(token):
            return problem
        after_repeat = token in ("*", "+", "?") or _COUNT.fullmatch(token) is not None
    return None


def _token_difference(token: str) -> str | None:
    if token.startswith("(?") and token != "(?:":
        return (
            "Python, JavaScript and RE2 disagree on flags, lookaround and named groups; use (...) or (?:...)"
        )
    if token.startswith("{") and len(token) > 2:
        count = _COUNT.fullmatch(token)
        if not count or any(int(bound or 0) > _LARGEST_COUNT for bound in count.groups()):
            return (
                f"the engines disagree on {token}; write {{n}} or {{n,m}} with numbers up to {_LARGEST_COUNT}"
            )
    in_class = token.startswith("[")
    if token in ("[]", "[^]") or (in_class and "[" in _ESCAPE.sub("", token[1:])):
        return "Python, JavaScript and RE2 disagree on '[' and ']' inside [...]; write them as \\[ and \\]"
    known = _CLASS_ESCAPES if in_class else _CLASS_ESCAPES + "bB"
    for escape in _ESCAPE.findall(token):
        if len(escape) == 2 and escape[1].isalnum() and escape[1] not in known:
            return f"Python, JavaScript and RE2 disagree on {escape}; use ^, $, \\d, \\w or a [...] class"
    return None


def _syntax_error(pattern: str) -> str | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Python warns of syntax whose meaning it plans to change.
            re.compile(pattern)
    except (re.error, Warning, RecursionError, OverflowError) as error:
        return f"not a regular expression ({error}); for a host or *.host, use --allow-site"
    return None


def shown_pattern(pattern: str) -> str:
    return f"'{pattern}'" if pattern.isprintable() else ascii(pattern)
