"""The options, checked and in their final types."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bbridge.core import tokens
from bbridge.core.addresses import DEFAULT_PORT, LOOPBACK_HOSTS, PublicUrl, parse_sites
from bbridge.core.errors import ConfigError
from bbridge.core.keys import browser_of
from bbridge.core.pattern_warnings import pattern_warning
from bbridge.core.policy import Policy, Tier
from bbridge.core.registry import parse_entry
from bbridge.core.reply_options import ReplyOptions
from bbridge.core.url_patterns import check_pattern
from bbridge.core.via import Via, find_via
from bbridge.service.listening import ANY_HOST, Address, parse_address, parse_port, tcp_address
from bbridge.service.relay_registry import RelayRegistry
from bbridge.service.secret import SecretFile
from bbridge.service.stored_token import ensure_stored_token, stored_token_path
from bbridge.transports.http.clients import Proxies

_NOT_WITH_A_KEY = (
    "listen",
    "relay",
    "via",
    "allow-url",
    "allow-site",
    "allow-foreign-tabs",
    "files-dir",
    "audit-log",
    "metrics",
)
_GATEWAY_ONLY = ("port", "listen", "stdio", "files-dir", "via")


@dataclass(frozen=True)
class GatewaySettings:
    addresses: list[Address]
    tokens: list[str] = field(repr=False)
    token_source: str
    needs_bearer: bool
    files_dir: Path | None
    via: Via | None


@dataclass(frozen=True)
class RelaySettings:
    addresses: list[Address]
    registry: RelayRegistry


@dataclass(frozen=True)
class StdioSettings:
    browser_id: str
    agent: str
    options: ReplyOptions


@dataclass(frozen=True)
class KeySettings:
    """For a stdio process that has a key in place of the token."""

    host: str
    port: int
    key: str = field(repr=False)


@dataclass(frozen=True)
class Settings:
    policy: Policy
    public_url: PublicUrl | None
    has_oauth: bool
    proxies: Proxies
    audit_log: Path | None
    metrics: Address | None
    stdio: StdioSettings | None
    relay: RelaySettings | None
    key: KeySettings | None
    secret: SecretFile
    gateway: GatewaySettings | None
    warnings: list[str]


def read_settings(options: Mapping[str, Any]) -> Settings:
    """A bare --token is None in `options["token"]`."""
    warnings: list[str] = []
    audit_log, metrics = options["audit-log"], options["metrics"]
    public_url = None if options["public-url"] is None else PublicUrl.parse(options["public-url"])
    key = _key(options)
    has_gateway = not key and (options["token"] or not options["relay"])
    via = find_via(options["via"]) if has_gateway else None
    return Settings(
        policy=_policy(options, warnings),
        public_url=public_url,
        has_oauth=_has_oauth(options, public_url),
        proxies=Proxies(_split(options["trusted-proxy"])),
        audit_log=None if audit_log is None else _path(audit_log),
        metrics=None if metrics is None else parse_address("--metrics", metrics, "127.0.0.1"),
        stdio=_stdio(options, via.browser_id if via else browser_of(key.key) if key else None),
        relay=_relay(options, warnings),
        key=key,
        secret=_secret(options),
        gateway=None if key else _gateway(options, via, warnings),  # Last: it may make the stored token.
        warnings=warnings,
    )


def _policy(options: Mapping[str, Any], warnings: list[str]) -> Policy:
    if options["permission"] not in list(Tier):
        raise ConfigError(f"--permission {options['permission']!r}: expected {', '.join(Tier)}")
    for pattern in options["allow-url"]:
        check_pattern(pattern)
    warnings += filter(None, map(pattern_warning, options["allow-url"]))
    return Policy(
        Tier(options["permission"]),
        tuple(dict.fromkeys(options["allow-url"])),
        parse_sites(options["allow-site"]),
        bool(options["allow-foreign-tabs"]),
    )


def _key(options: Mapping[str, Any]) -> KeySettings | None:
    """A key is taken wherever a person may put it, since it cannot be anything else."""
    if options["bearer"] is not None and not options["stdio"]:
        raise ConfigError("--bearer is for `bbridge mcp`; a gateway takes --token")
    if options["bearer"] is not None and browser_of(options["bearer"].strip()) is None:
        raise ConfigError("--bearer: expected a whole key from `bbridge key`; give a token with --token")
    given = [options["bearer"], *options["token"]]
    if not any(given):
        given = [os.environ.get(name) for name in (tokens.BEARER_VARIABLE, tokens.TOKEN_VARIABLE)]
    key = next((each.strip() for each in given if each and tokens.is_key(each.strip())), None)
    if key is None or not options["stdio"]:
        return None
    for name in _NOT_WITH_A_KEY:
        if options[name]:
            raise ConfigError(f"--{name} has no effect with a key, which only forwards to a running gateway")
    (address,) = _gateway_addresses(options)
    return KeySettings(address.host, address.port or 0, key)


def _has_oauth(options: Mapping[str, Any], public_url: PublicUrl | None) -> bool:
    if not options["oauth"]:
        return False
    if public_url is None:
        raise ConfigError("--oauth needs --public-url, the address that clients use")
    if public_url.origin.startswith("http:") and public_url.host not in (
        h.strip("[]") for h in LOOPBACK_HOSTS
    ):
        raise ConfigError("--oauth needs a --public-url with https://, or one on localhost")
    if options["mcp-auth"] == "none" and not options["relay"]:
        raise ConfigError(
            "--oauth has no effect with --mcp-auth none, which lets everyone in; give one of them"
        )
    return True


def _secret(options: Mapping[str, Any]) -> SecretFile:
    given = options["secret"]
    secret = SecretFile(stored_token_path().with_name("secret") if given is None else _path(given))
    if given is not None or options["oauth"]:
        secret.load()
    return secret


def _stdio(options: Mapping[str, Any], usual_browser: str | None) -> StdioSettings | None:
    browser_id, agent = options["browser-id"], options["agent"]
    replies = {"format": options["format"], "maxBytes": options["max-bytes"], "binary": options["binary"]}
    if not options["stdio"]:
        if any(replies.values()):
            raise ConfigError(
                "--format, --max-bytes and --binary need --stdio; "
                "over HTTP, use ?format=text&maxBytes=N&binary=omit"
            )
        if browser_id is not None or agent is not None:
            raise ConfigError("--browser-id and --agent need --stdio; over HTTP, use /mcp/<id>?agent=NAME")
        return None
    if browser_id is not None and not tokens.is_browser_id(browser_id.strip()):
        raise ConfigError(f"--browser-id {browser_id!r}: expected {tokens.BROWSER_ID_RULE}")
    if agent is not None and not tokens.is_agent_name(agent.strip()):
        raise ConfigError(f"--agent {agent!r}: expected {tokens.AGENT_NAME_RULE}")
    own_name = f"agent-{secrets.token_hex(3)}"
    return StdioSettings(
        (browser_id or usual_browser or tokens.DEFAULT_NAME).strip(),
        (agent or own_name).strip(),
        ReplyOptions.parse(replies),
    )


def _relay(options: Mapping[str, Any], warnings: list[str]) -> RelaySettings | None:
    pairs, file = options["relay-token"], options["relay-tokens"]
    if not options["relay"]:
        if pairs or file is not None:
            raise ConfigError("--relay-token and --relay-tokens need --relay PORT")
        return None
    entries = [parse_entry(pair, f"relay token {number}") for number, pair in enumerate(pairs, 1)]
    if not entries and file is None and (pair := os.environ.get(tokens.TOKEN_VARIABLE, "").strip()):
        entries = [parse_entry(pair, tokens.TOKEN_VARIABLE)]
    registry = RelayRegistry(entries, None if file is None else _path(file))
    warnings += registry.warnings
    addresses = [parse_address("--relay", place, options["host"]) for place in options["relay"]]
    return RelaySettings(addresses, registry)


def _gateway(options: Mapping[str, Any], via: Via | None, warnings: list[str]) -> GatewaySettings | None:
    if options["mcp-auth"] not in ("bearer", "none"):
        raise ConfigError(f"--mcp-auth {options['mcp-auth']!r}: expected bearer or none")
    needs_bearer = options["mcp-auth"] == "bearer"
    if options["relay"] and not options["token"]:
        for name in _GATEWAY_ONLY:
            if options[name]:
                raise ConfigError(f"--{name} is for the gateway, never the relay; add --token to run both")
        if not needs_bearer:
            warnings.append("--mcp-auth none never applies to the relay, which always needs a Bearer")
        return None
    if not needs_bearer:
        warnings.append("--mcp-auth none: anyone who can reach /mcp can use the browser")
    addresses = _gateway_addresses({**options, "host": options["host"] or (via and "127.0.0.1")})
    if via and not all(address.is_local for address in addresses):
        raise ConfigError("with --via the gateway listens on loopback only; leave out --host and --listen")
    files_dir = None if options["files-dir"] is None else _path(options["files-dir"])
    if files_dir and not (options["files-dir"] and os.path.isdir(files_dir)):
        raise ConfigError(f"--files-dir {options['files-dir']!r}: no such folder; create it first")
    found = [_token(given) for given in options["token"] or [None]]
    if any(len(token) < tokens.SHORT_TOKEN for token, _ in found):
        warnings.append(f"a token is shorter than {tokens.SHORT_TOKEN} characters; `bbridge token` makes one")
    warnings += [
        f"the token from {source} is taken with its punctuation; remove that if it is no part of the token"
        for token, source in found
        if tokens.has_stray_characters(token)
    ]
    unique = list(dict.fromkeys(token for token, _ in found))
    for token in unique:
        if via:
            via.check_apart(token)
    return GatewaySettings(addresses, unique, found[0][1], needs_bearer, files_dir, via)


def _gateway_addresses(options: Mapping[str, Any]) -> list[Address]:
    host, port = options["host"], options["port"]
    if not options["listen"]:
        return [tcp_address("--port", host, DEFAULT_PORT if port is None else parse_port("--port", port))]
    if port is not None:
        raise ConfigError("--listen takes the place of --port; give one of them")
    return [parse_address("--listen", place, host or ANY_HOST) for place in options["listen"]]


def _token(given: str | None) -> tuple[str, str]:
    """The token, and where it came from."""
    if given is not None:
        return tokens.clean_token(given, "--token"), "--token"
    if from_environment := os.environ.get(tokens.TOKEN_VARIABLE, "").strip():
        return tokens.clean_token(from_environment, tokens.TOKEN_VARIABLE), tokens.TOKEN_VARIABLE
    return ensure_stored_token(), str(stored_token_path())


def _split(values: list[str]) -> list[str]:
    return [part for value in values for part in value.replace(",", " ").split() or [value]]


def _path(typed: str) -> Path:
    # MCP clients start a command without a shell, so "~" arrives unexpanded. twistd may change folder later.
    return Path(os.path.abspath(os.path.expanduser(typed)))
