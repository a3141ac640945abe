"""Hosts and URLs as people type them, brought to the form that browsers use."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

import idna

from bbridge.core.errors import ConfigError

DEFAULT_PORT = 17833
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
_SITE = re.compile(
    r"(?:https?://)?(?P<wildcard>\*\.)?(?P<host>\[[^\]]*\]|[^/:]+)(?::(?P<port>[0-9]{1,9}))?(?:/\*?)?",
    re.IGNORECASE,
)
_HOST_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_SCHEMES = {"http": "http", "https": "https", "ws": "http", "wss": "https"}
_DEFAULT_PORTS = {"http": 80, "https": 443}


def parse_site(typed: str) -> str:
    """An --allow-site value as `host` or `*.host`, with `:port` if it names one."""
    text = typed.strip()
    match = _SITE.fullmatch(f"[{text}]" if ":" in text and is_ip_literal(text) and "[" not in text else text)
    host = _normal_host(match["host"]) if match else None
    if not match or not host or (match["wildcard"] and is_ip_literal(host)):
        raise ConfigError(
            f"--allow-site {typed!r}: expected a host such as example.com or *.example.com; "
            "to allow only some paths, use --allow-url"
        )
    if match["port"] and not 0 < int(match["port"]) < 65536:
        raise ConfigError(f"--allow-site {typed!r}: a port is a number from 1 to 65535")
    return (match["wildcard"] or "") + host + (f":{int(match['port'])}" if match["port"] else "")


def parse_sites(values: Iterable[str]) -> tuple[str, ...]:
    """The sites in --allow-site values, each of which may list several."""
    sites: list[str] = []
    for value in values:
        parts = value.replace(",", " ").split() or [value]
        # In `example,com` the comma is a mistyped dot, not a list of two hosts.
        words = [part for part in parts if re.fullmatch(r"[\w-]+", part) and part.lower() != "localhost"]
        if words and len(parts) > 1:
            raise ConfigError(
                f"--allow-site {value!r}: {words[0]!r} has no dot. Correct the list or, if that is a host, "
                "give it an --allow-site of its own"
            )
        sites += map(parse_site, parts)
    return tuple(dict.fromkeys(sites))


def sites_overlap(one: str, other: str) -> bool:
    """Whether some address is covered by both of two parsed sites."""
    (host, port), (other_host, other_port) = _split_port(one), _split_port(other)
    if port and other_port and port != other_port:
        return False
    return _covers(host, other_host) or _covers(other_host, host)


def _split_port(site: str) -> tuple[str, str]:
    host, _, port = site.rpartition(":")
    return (host, port) if host and port.isdigit() else (site, "")


def _covers(wider: str, host: str) -> bool:
    return wider == host or (wider.startswith("*.") and f".{host}".endswith(wider[1:]))


def shown_query(query: str) -> str:
    """A request's query with its "?", if it is harmless to repeat in a header."""
    return f"?{query}" if re.fullmatch(r"[\w.~%=&+-]{1,500}", query, re.ASCII) else ""


def is_ip_literal(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def host_of(url: str) -> str:
    """The URL's host in lower case, or "" if it has none."""
    try:
        return urlsplit(url.strip()).hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True, slots=True)
class PublicUrl:
    origin: str
    prefix: str = ""

    @classmethod
    def parse(cls, typed: str) -> "PublicUrl":
        problem = ConfigError(
            "--public-url: expected an address such as https://relay.example.com or https://example.com/bbridge"
        )
        try:
            url = urlsplit(typed.strip())
            name, port = url.hostname or "", url.port
        except ValueError:
            raise problem from None
        scheme, host = _SCHEMES.get(url.scheme), _normal_host(f"[{name}]" if ":" in name else name)
        prefix = url.path.rstrip("/")
        if not scheme or not host or "@" in url.netloc or url.query or url.fragment:
            raise problem
        if not re.fullmatch(r"(?:/[\w.~%-]+)*", prefix, re.ASCII):
            raise problem
        if "mcp" in prefix.split("/"):
            raise ConfigError("--public-url: give the address without /mcp, which bbridge adds itself")
        shown_port = "" if port in (None, _DEFAULT_PORTS[scheme]) else f":{port}"
        return cls(f"{scheme}://{host}{shown_port}", prefix)

    @property
    def host(self) -> str:
        return host_of(self.origin)

    def __str__(self) -> str:
        return self.origin + self.prefix


def _normal_host(host: str) -> str | None:
    try:
        if host.startswith("["):
            return f"[{ipaddress.IPv6Address(host[1:-1])}]"
        host = (host if host.isascii() else idna.encode(host, uts46=True).decode()).lower().removesuffix(".")
        if host.rpartition(".")[2].isdigit():  # Browsers read such a host as an IPv4 address.
            return str(ipaddress.IPv4Address(host))
    except ValueError:
        return None
    return host if _HOST_NAME.fullmatch(host) else None
