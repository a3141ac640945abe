"""Tokens and what is derived from them.

A token gives its agent key, and the agent key gives a fingerprint; neither step can be undone. The server
keeps and compares fingerprints only, so the time that a comparison takes says nothing about a token.
"""

import hashlib
import re
import secrets

from bbridge.core.errors import ConfigError
from bbridge.core.typed import unquoted

TOKEN_VARIABLE = "BROWSER_BRIDGE_TOKEN"
BEARER_VARIABLE = "BROWSER_BRIDGE_BEARER"
KEY_PREFIX = "bbk_"
VIA_PREFIX = "bbv_"
SHORT_TOKEN = 16
DEFAULT_NAME = "default"
BROWSER_ID_RULE = "1 to 64 letters, digits, '_' or '-'"
AGENT_NAME_RULE = "1 to 64 printable characters"

_BROWSER_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_STRAY_CHARACTERS = re.compile(
    r"""^["'`<(\[]|["'`>)\]]$|[^\w\x20-\x7e]|[^\w-][0-9a-f]{32,}$|^[0-9a-f]{32,}[^\w-]|\*[0-9a-f]{32,}\*"""
)
_AGENT_KEY = re.compile(r"bba_[0-9a-f]{64}")


def new_session() -> str:
    """An MCP session's id. It grants nothing and only tells conversations apart, so no server stores it."""
    return secrets.token_urlsafe(16)


def is_session(text: str) -> bool:
    return re.fullmatch(r"[!-~]{0,64}", text) is not None


def new_token() -> str:
    """192 random bits in hex, which no shell, URL or option parser reads as anything else."""
    return secrets.token_hex(24)


def new_strict_token() -> str:
    """For a server that is sure to have the proof key. It looks like any token, and has 160 random bits."""
    return _with_check_digits(secrets.token_hex(20))


def is_strict(token: str) -> bool:
    """Whether whoever dials with this token must get the server's proof, from the first connection on."""
    return token == _with_check_digits(token[:40])


def agent_key(token: str) -> str:
    return "bba_" + _sha256("bbridge-agent:" + token)


def fingerprint(token: str) -> str:
    """The hash of the token's agent key: what follows `sha256:` in a registry file."""
    return _sha256(agent_key(token))


def handshake_key(owner: str) -> bytes:
    """The pre-shared key of a link. It comes from the fingerprint, as a registry may hold no more."""
    return bytes.fromhex(_sha256("bbridge-handshake:" + owner))


def proof_key(token: str) -> str:
    """What a gateway proves itself with. Unlike the fingerprint, it cannot be made from the agent key."""
    return _sha256("bbridge-proof:" + token)


def bearer_fingerprints(bearer: str) -> tuple[str, str]:
    """The fingerprint if `bearer` is an agent key, and the one if it is a token."""
    return _sha256(bearer), fingerprint(bearer)


def clean_token(typed: str, where: str) -> str:
    """The token without the white space that pasting adds. Errors name `where` and never the token."""
    token = typed.strip()
    if token.startswith(("“", "‘", "`")):  # No shell removes these quotes.
        token = unquoted(token)
    if not token:
        raise ConfigError(f"{where}: the token is empty; make one with `bbridge token`")
    if not token.isprintable():
        raise ConfigError(f"{where}: the token holds a control character; make one with `bbridge token`")
    if _AGENT_KEY.fullmatch(token):
        raise ConfigError(f"{where}: this is an agent key (bba_...); give the token that it was made from")
    if token.startswith(VIA_PREFIX):
        raise ConfigError(
            f"{where}: this (bbv_...) is what a gateway with --via prints, and is for the extension only"
        )
    if re.search(r"://.*[#&]token=", token):
        raise ConfigError(f"{where}: this is a pairing string; give only the token, which follows 'token='")
    if is_key(token):
        raise ConfigError(f"{where}: this is a key (bbk_...), which is for an agent; give the token")
    return token


def has_stray_characters(token: str) -> bool:
    """Whether punctuation seems to have been copied along with it. Any printable text is a valid token."""
    return _STRAY_CHARACTERS.search(token) is not None


def is_key(text: str) -> bool:
    return text.startswith(f"{KEY_PREFIX}ey")  # A JSON Web Token follows.


def is_browser_id(text: str) -> bool:
    return _BROWSER_ID.fullmatch(text) is not None


def is_agent_name(text: str) -> bool:
    return 0 < len(text) <= 64 and text.isprintable()


def _with_check_digits(start: str) -> str:
    return start + _sha256("bbridge-strict:" + start)[:8]


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()
