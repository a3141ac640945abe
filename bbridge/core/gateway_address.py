"""A gateway's address in whichever form a person has it: host and port, MCP URL or pairing string."""

import re
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from bbridge.core.addresses import DEFAULT_PORT, is_ip_literal
from bbridge.core.errors import ConfigError
from bbridge.core.reply_options import ReplyOptions
from bbridge.core.tokens import BROWSER_ID_RULE, is_browser_id
from bbridge.core.typed import unquoted

_SCHEMES = {"http": False, "ws": False, "https": True, "wss": True}
_MCP_PATH = re.compile(r"(?P<prefix>.*?)(?:/mcp(?:/(?P<id>[^/]+))?)?/*")
_PRIVATE_NAME = re.compile(r"[^.]+|.*\.(?:localhost|local|lan|internal|home\.arpa|ts\.net|test)")
_LINE_BREAK = re.compile(r"\\?\s*[\r\n][\s>]*|[\u00ad\u200b-\u200d\ufeff]")
_WRAPPED = re.compile(r"(?:\[.*\])?\((.*)\)[.,;]?|<(.*)>[.,;]?|(.*(?:&id=[\w-]+|[0-9a-f]{48}))[.,;)。，]+")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[_&#])")


@dataclass(frozen=True)
class Address:
    secure: bool
    host: str
    port: int
    prefix: str = ""
    browser_id: str = "default"
    agent: str | None = None
    token: str | None = None
    options: ReplyOptions = field(default_factory=ReplyOptions)

    @classmethod
    def parse(cls, typed: str) -> "Address":
        text = unquoted(_LINE_BREAK.sub("", typed.strip())).replace("&amp;", "&")
        # Mail programs encode the "#", which would put the token into the path that is sent.
        text = _MARKDOWN_ESCAPE.sub("", text).replace("%23token=", "#token=")
        if wrapped := _WRAPPED.fullmatch(text):  # A Markdown link, brackets, or the end of a sentence.
            text = next(filter(None, wrapped.groups()), "")
        has_scheme = "://" in text
        try:
            url = urlsplit(text if has_scheme else f"http://{text}")
            secure = _SCHEMES[url.scheme] if has_scheme else url.port == 443
            host = (url.hostname or "").encode("idna").decode()
            usual_port = (443 if secure else 80) if has_scheme else DEFAULT_PORT
            port = usual_port if url.port is None else url.port
            path = _MCP_PATH.fullmatch(url.path)
            if (
                not (path and port and re.fullmatch(r"[\w.:-]+", host))
                or host in _SCHEMES  # As in https//host.
                or host.isdigit()
                or url.username is not None
                or " " in url.fragment
            ):
                raise ValueError
        except (KeyError, ValueError):
            shown = text.partition("#")[0].rpartition("@")[2]  # Either part may hold a secret.
            raise ConfigError(
                f"{shown!r} is not a gateway's address. Write it as host:{DEFAULT_PORT}, "
                f"http://host:{DEFAULT_PORT}/mcp or https://relay.example.com/mcp/ID."
            ) from None
        is_private = is_ip_literal(host) or _PRIVATE_NAME.fullmatch(host)
        has_path = url.path.strip("/") and "." in host and not is_ip_literal(host)
        if not has_scheme and url.port is None and (has_path or not is_private):
            # It is probably behind a proxy, and a guess of plain HTTP would send the Bearer in the clear.
            raise ConfigError(
                f"{host!r} needs a scheme or a port. Write https://{host}{quote(url.path)}, "
                f"or {host}:{DEFAULT_PORT}{quote(url.path)} for plain HTTP."
            )
        query = dict(parse_qsl(url.query))
        fragment = dict(parse_qsl(url.fragment.replace("+", "%2B")))
        prefix = quote(path["prefix"], safe="/%")
        address = cls(
            secure,
            host,
            port,
            prefix,
            agent=query.get("agent"),
            token=fragment.get("token"),
            options=ReplyOptions.parse(query),
        )
        return address.for_browser(path["id"] or fragment.get("id") or query.get("browserId"))

    def for_browser(self, browser_id: str | None) -> "Address":
        return self if browser_id is None else replace(self, browser_id=checked_browser_id(browser_id))

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def http_url(self) -> str:
        return self._url("https" if self.secure else "http")

    @property
    def socket_url(self) -> str:
        return self._url("wss" if self.secure else "ws")

    @property
    def mcp_url(self) -> str:
        route = "mcp" if self.browser_id == "default" else f"mcp/{self.browser_id}"
        query = urlencode(({"agent": self.agent} if self.agent else {}) | self.options.passed_on)
        return self.http_url + route + (f"?{query}" if query else "")

    def _url(self, scheme: str) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == (443 if self.secure else 80) else f":{self.port}"
        return f"{scheme}://{host}{port}{self.prefix}/"


def checked_browser_id(typed: str) -> str:
    if not is_browser_id(typed.strip()):
        raise ConfigError(f"a browser id must be {BROWSER_ID_RULE}.")
    return typed.strip()
