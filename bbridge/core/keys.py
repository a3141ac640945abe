"""A key: one agent's grant, with a name, a tier, sites and an end. The browser keeps and enforces it."""

import base64
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from bbridge.core import limits
from bbridge.core.addresses import parse_site, sites_overlap
from bbridge.core.errors import ConfigError, ToolError
from bbridge.core.policy import Policy, Tier
from bbridge.core.tokens import AGENT_NAME_RULE, is_agent_name, is_browser_id

CHATGPT_MARK = "@chatgpt"  # Ends the `client` of a key that was issued to it.
_KEY_ID = re.compile(r"[0-9a-f]{16}")
_HINT = "Correct that, and make the key again."


@dataclass(frozen=True, slots=True)
class Terms:
    """What a key is asked to allow. No sites means those of the gateway's policy."""

    name: str
    tier: Tier
    sites: tuple[str, ...]
    seconds: int

    @classmethod
    def parse(cls, fields: Mapping[str, Any]) -> "Terms":
        name, tier, sites, seconds = (fields.get(each) for each in ("name", "tier", "sites", "seconds"))
        if not (isinstance(name, str) and is_agent_name(name.strip())):
            raise _bad(f"A key's name is {AGENT_NAME_RULE}.")
        if not isinstance(tier, str) or tier not in list(Tier):
            raise _bad(f"A key's tier is one of {', '.join(Tier)}.")
        if type(seconds) is not int or not 0 < seconds <= limits.KEY_SECONDS:
            raise _bad(f"A key lasts from 1 second to {limits.KEY_SECONDS // 86400:,} days.")
        return cls(name.strip(), Tier(tier), _sites(sites), seconds)

    def check_within(self, policy: Policy) -> None:
        if not policy.permission.covers(self.tier):
            raise _bad(f"The gateway grants {policy.permission}, so a key cannot have {self.tier}.")
        # A pattern may allow any site in part. The browser applies both lists.
        for site in self.sites if policy.allow_sites and not policy.allow_urls else ():
            if not any(sites_overlap(allowed, site) for allowed in policy.allow_sites):
                raise _bad(f"The gateway does not allow {site}, so a key cannot.")

    def to_wire(self) -> dict[str, Any]:
        return {"name": self.name, "tier": self.tier, "sites": list(self.sites), "seconds": self.seconds}


@dataclass(frozen=True, slots=True)
class Key:
    """What a signed key says. `made` and `ends` are seconds since the epoch."""

    id: str
    name: str
    tier: Tier
    sites: tuple[str, ...]
    browser_id: str
    made: float
    ends: int
    client: str = ""
    """Stands for the OAuth client that it was issued to."""

    @classmethod
    def from_claims(cls, claims: Mapping[str, Any]) -> "Key":
        limited = (Tier(claims["tier"]), tuple(claims["sites"]), claims["browser"])
        return cls(claims["jti"], claims["sub"], *limited, claims["iat"], claims["exp"], claims["client"])

    def claims(self) -> dict[str, Any]:
        limited = {"tier": self.tier, "sites": self.sites, "browser": self.browser_id, "client": self.client}
        return {"jti": self.id, "sub": self.name, "iat": self.made, "exp": self.ends, **limited}

    def shown(self) -> dict[str, Any]:
        expires = datetime.fromtimestamp(self.ends, UTC).isoformat()
        return {
            "name": self.name,
            "permission": self.tier,
            "allowSites": list(self.sites),
            "expires": expires,
        }


def checked_key_id(value: object) -> str:
    if not (isinstance(value, str) and _KEY_ID.fullmatch(value)):
        raise _bad("A key's id is 16 hex digits.")
    return value


def unchecked_claim(token: str, name: str) -> str:
    """What a key, a code or a refresh token says of itself, or "". Its signature is not checked."""
    try:
        claim = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return claim if isinstance(claim, str) else ""


def browser_of(key: str) -> str | None:
    """The browser that a key's text names."""
    return browser_id if is_browser_id(browser_id := unchecked_claim(key, "browser")) else None


def _sites(typed: object) -> tuple[str, ...]:
    if not (isinstance(typed, list) and all(isinstance(each, str) for each in typed)):
        raise _bad("A key's sites are a list of hosts.")
    try:
        sites = tuple(dict.fromkeys(parse_site(each) for each in typed[: 2 * limits.KEY_SITES]))
    except ConfigError:
        raise _bad("A key's site is a host, such as example.com or *.example.com.") from None
    if len(typed) > limits.KEY_SITES or sum(map(len, sites)) > limits.KEY_SITES_CHARACTERS:
        raise _bad(
            f"A key has at most {limits.KEY_SITES} sites, of {limits.KEY_SITES_CHARACTERS:,} characters."
        )
    return sites


def _bad(message: str) -> ToolError:
    return ToolError("bad_params", message, _HINT)
