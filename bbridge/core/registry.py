"""Which tokens are good for which browser ids, and the text form of the relay's registry."""

import hmac
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from zope.interface import implementer

from bbridge.core.errors import ConfigError
from bbridge.core.interfaces import ITokenRegistry
from bbridge.core.tokens import (
    BROWSER_ID_RULE,
    SHORT_TOKEN,
    clean_token,
    fingerprint,
    has_stray_characters,
    is_browser_id,
    proof_key,
)
from bbridge.core.typed import decode_text, unquoted

_HASH_PREFIX = "sha256:"
_HASHES = re.compile(r"([0-9a-f]{64})(?:,proof:([0-9a-f]{64}))?")
_TRAILING_COMMENT = re.compile(r"\s#.*")
# A token may hold "," and "#", so they are dropped only after one that is quoted or plainly complete.
_BEFORE_PUNCTUATION = re.compile(
    r"""(["'`“‘].*["'`”’]|[\w-]{16,}|(?i:sha256:)[\w:, ]*\w)\s*(?:[,;]|[,;]?#.*)"""
)


@implementer(ITokenRegistry)
class GatewayTokens:
    """Each token is good for any browser id."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.owners = tuple(fingerprint(token) for token in tokens)
        self._proof_keys = {fingerprint(token): proof_key(token) for token in tokens}

    def admits(self, owner: str, browser_id: str) -> bool:
        return any(hmac.compare_digest(owner, known) for known in self.owners)

    def owners_of(self, browser_id: str) -> tuple[str, ...]:
        return self.owners

    def proof_key_of(self, owner: str) -> str | None:
        return self._proof_keys.get(owner)


@implementer(ITokenRegistry)
class RelayTokens:
    """Each browser id is bound to one token."""

    def __init__(self, owners: Mapping[str, str], proof_keys: Mapping[str, str | None] | None = None) -> None:
        self.owners = owners
        self._proof_keys = proof_keys or {}

    def admits(self, owner: str, browser_id: str) -> bool:
        # An unknown id costs the same comparison as a known one.
        return hmac.compare_digest(owner, self.owners.get(browser_id, "-" * 64))

    def owners_of(self, browser_id: str) -> tuple[str, ...]:
        return (self.owners[browser_id],) if browser_id in self.owners else ()

    def proof_key_of(self, owner: str) -> str | None:
        return self._proof_keys.get(owner)


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    browser_id: str
    owner: str
    proof_key: str | None
    where: str
    warning: str = ""


def parse_entry(text: str, where: str) -> Entry:
    """One `ID=TOKEN` or `ID=sha256:HEX[,proof:HEX]`. Errors never quote the text, which may hold a token."""
    left, equals, right = text.partition("=")
    plain = _BEFORE_PUNCTUATION.fullmatch(right.strip())
    browser_id, secret = unquoted(left), unquoted(plain[1] if plain else right)
    if not equals:
        raise ConfigError(f"{where}: expected ID=TOKEN, but there is no '='")
    if not is_browser_id(browser_id):
        raise ConfigError(f"{where}: the browser id before '=' must be {BROWSER_ID_RULE}")
    if secret.lower().startswith(_HASH_PREFIX):
        if not (hashes := _HASHES.fullmatch(secret[len(_HASH_PREFIX) :].strip().lower())):
            raise ConfigError(f"{where}: 'sha256:' needs 64 hex digits; `bbridge token --add` writes them")
        return Entry(browser_id, hashes[1], hashes[2], where)
    token = clean_token(secret, where)
    if any(character.isspace() for character in token):
        raise ConfigError(
            f"{where}: the token holds a space; put one ID=TOKEN on a line, and '#' before notes"
        )
    warning = ""
    if secret == right.strip() and (re.search(r"[,;]$|#", token) or has_stray_characters(token)):
        warning = "the token is taken with its punctuation; remove that, or put the token in quotes"
    elif len(token) < SHORT_TOKEN:
        warning = f"the token is shorter than {SHORT_TOKEN} characters"
    return Entry(browser_id, fingerprint(token), proof_key(token), where, warning)


def parse_registry(content: bytes, name: str) -> list[Entry]:
    """The entries of a registry file, as any editor saves it."""
    entries = []
    for number, raw in enumerate(decode_text(content).split("\n"), 1):
        line = _TRAILING_COMMENT.sub("", raw.strip())
        if line and not line.startswith("#"):
            entries.append(parse_entry(line, f"{name} line {number}"))
    return entries


def bind_entries(entries: Iterable[Entry]) -> dict[str, str]:
    """Each browser id's token fingerprint. Neither an id nor a token may appear twice."""
    by_id: dict[str, Entry] = {}
    by_owner: dict[str, Entry] = {}
    for entry in entries:
        if first := by_id.get(entry.browser_id):
            raise ConfigError(f"{entry.where}: repeats the browser id of {first.where}; remove one of them")
        if first := by_owner.get(entry.owner):
            raise ConfigError(f"{entry.where}: repeats the token of {first.where}; give each browser its own")
        by_id[entry.browser_id] = by_owner[entry.owner] = entry
    return {browser_id: entry.owner for browser_id, entry in by_id.items()}


def hashed_line(browser_id: str, token: str) -> str:
    """The registry line that admits `token` without holding it."""
    return f"{browser_id}={_HASH_PREFIX}{fingerprint(token)},proof:{proof_key(token)}"
