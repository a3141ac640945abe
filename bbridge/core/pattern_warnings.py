"""Finds --allow-url patterns that allow more, or less, than was meant.

It writes out URLs that the pattern describes. If a browser would produce none of them, the pattern matches
nothing. If one still matches after its host is changed, the pattern allows other sites.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice, product

from bbridge.core.url_patterns import pattern_tokens, shown_pattern

_MOST_EXAMPLES = 200
_LONGEST_EXAMPLE = 500
_FILLERS = "a1/-.:_?=%A"
_REPEAT = re.compile(r"[*+?]|\{([0-9]+)(?:,[0-9]*)?\}")
_NORMAL_URL = re.compile(
    r"(?!http://[^/]*:80/|https://[^/]*:443/)(?P<scheme>https?://)"
    r"(?P<host>[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(?P<port>:[0-9]+)?(?P<path>/[^\s\"<>]*)"
)
_JOINED = re.compile(r"[,; ](?:\^|https?\??:)")
_OWN_DOMAIN = re.compile(r"[^.]+\.(?:[^.]+|(?:ac|com?|edu|gov|net|org)\.[a-z]{2})")
_SLIPS = {
    r"\w:\*": r"matches no port, as '*' repeats the colon; for any port, write (:\d+)?",
    r"[\w/]\?\w+=": r"matches no query, as '?' makes the character before it optional; write \?",
}
_WHY_NOTHING = {
    r"""^\s*['"]""": "the quotes are part of it; remove them",
    r"/\*\\?\.|^\^?\*": "'*' repeats the character before it; for subdomains, use --allow-site '*.HOST'",
    r"\\\\": "its backslashes are doubled; write each once",
    r":(?:80|443)\b": "browsers leave out the ports 80 and 443",
    r"^[^/]*(?://)?[^/]*(?<!\\)[A-Z]": "browsers write the scheme and the host in lower case",
    r"//[^/]*\$$": "a URL always has a / after its host; end the pattern with /",
    r"": r"browsers write URLs as https://example.com/path, which ^https://example\.com/ matches",
}


def pattern_warning(pattern: str) -> str | None:
    """What is probably wrong with a valid pattern."""
    option = f"--allow-url {shown_pattern(pattern)}"
    if _JOINED.search(pattern.strip()):
        return f"{option} looks like two patterns, and matches neither; repeat the option for each"
    matches = re.compile(pattern).search
    for branch in _alternatives(pattern_tokens(pattern)[::-1]):
        if any(matches(text) and text == "about:blank" for text in branch):
            continue
        completed = (url for text in branch for url in _completions(text) if matches(url))
        examples = [url for url in map(_NORMAL_URL.fullmatch, completed) if url]
        if not examples:
            why = next(why for sign, why in _WHY_NOTHING.items() if re.search(sign, pattern))
            return f"{option} matches nothing{' in one alternative' * ('|' in pattern)}: {why}"
        for other, why in _other_sites(examples, matches):
            if matches(other):
                return f"{option} also allows {other} because {why}, or use --allow-site"
    return next((f"{option} {why}" for sign, why in _SLIPS.items() if re.search(sign, pattern)), None)


def _completions(text: str) -> Iterator[str]:
    """A pattern need not describe the whole URL."""
    for start in ("", "https://", "https://a/") if "//" not in text else ("",):
        for end in ("", "/", "a/", "//a/", "://a/"):
            yield start + text + end


def _other_sites(
    examples: list[re.Match[str]], matches: Callable[[str], object]
) -> Iterator[tuple[str, str]]:
    """URLs of other sites that look like the examples, each with the mistake that would let it through."""
    hosts = {example["host"] for example in examples}
    for example in examples:
        scheme, host, port, path = example.groups("")
        if host == "a" and matches(f"{scheme}evil.test{path}") and not matches(f"-{example[0]}"):
            continue  # The pattern leaves the host open on purpose.
        if matches(f"-{example[0]}"):
            yield f"https://evil.test/?{example[0]}", "it is not anchored; start it with ^https://"
        after_host = "it is not anchored after the host; end the host with a plain /"
        yield f"{scheme}{host}.evil.test{port}{path}", after_host
        yield f"{scheme}{host}{port or ':1'}@evil.test{path}", after_host
        wildcard = r"a wildcard reaches past the host; write ([a-z0-9-]+\.)* for subdomains"
        yield f"{scheme}evil.test/{host}{port}{path}", wildcard
        if "." in host:  # A class such as [^.] takes a slash, and a host need have no dot.
            yield f"{scheme}intranet/{host}{port}{path}", wildcard
        if _OWN_DOMAIN.fullmatch(host) and f"evil{host}" not in hosts:
            yield f"{scheme}evil{host}{port}{path}", r"a wildcard runs into the name; put \. between them"
        for dot in re.finditer(r"\.", host):
            before, after = scheme + host[: dot.start()], host[dot.end() :] + port + path
            if matches(f"{before}/{after}"):  # No class for a host's characters would take a slash.
                yield f"{before}-{after}", r"a bare dot matches any character; write \."


def _alternatives(tokens: list[str]) -> list[list[str]]:
    """Example texts for each alternative, up to the group's end. It takes tokens from the list's end."""
    branches = [[""]]
    while tokens and (token := tokens.pop()) != ")":
        if token == "|":
            branches.append([""])
            continue
        if token.startswith("("):
            texts = [text for branch in _alternatives(tokens) for text in branch]
        else:
            texts = [_example(token, is_repeated=bool(tokens and tokens[-1] in "*+"))]
        if tokens and (repeat := _REPEAT.fullmatch(tokens[-1])):
            least = int(repeat[1] or tokens[-1] == "+")
            tokens.pop()
            if tokens and tokens[-1] == "?":
                tokens.pop()
            texts = [text * least for text in texts] if least else [*texts, ""]
        joined = ("".join(pair)[:_LONGEST_EXAMPLE] for pair in product(branches[-1], texts))
        branches[-1] = list(islice(joined, _MOST_EXAMPLES))
    return branches


def _example(token: str, is_repeated: bool) -> str:
    if token in ("^", "$", r"\b", r"\B"):
        return ""
    if token == "." and is_repeated:
        return "a"
    if not token.startswith(("[", "\\")):
        return token
    candidates = [*_FILLERS, *map(chr, range(126, 31, -1))]
    return next((each for each in candidates if re.fullmatch(token, each)), "")
