"""Decides from a request's headers alone where it goes and who sent it."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote

from twisted.web.http_headers import Headers

from bbridge.browsers.keyring import KeyRefused
from bbridge.browsers.switchboard import Switchboard
from bbridge.core import limits
from bbridge.core.addresses import RESOURCE_METADATA, PublicUrl, host_of, is_ip_literal, shown_query
from bbridge.core.errors import ConfigError
from bbridge.core.keys import CHATGPT_MARK, Key, unchecked_claim
from bbridge.core.reply_options import ReplyOptions
from bbridge.core.tokens import (
    AGENT_NAME_RULE,
    BROWSER_ID_RULE,
    DEFAULT_NAME,
    bearer_fingerprints,
    is_agent_name,
    is_browser_id,
    is_key,
    is_session,
)
from bbridge.tools.pipeline import Caller
from bbridge.transports.http.clients import AnonymousConnections, Proxies, Quota, is_loopback
from bbridge.transports.http.refusal import Refusal, busy

_OAUTH_PATH = re.compile(r"/\.well-known/oauth-|/mcp/[^/]+/oauth/|/(?:authorize|register|revoke|token)$")
_AGENT_PATH = re.compile(r"/(?:mcp|policy|proof)(?:/|$)|" + _OAUTH_PATH.pattern)
_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "WWW-Authenticate, Mcp-Session-Id, Retry-After",
}
_EXTENSION_ORIGINS = ("chrome-extension://", "moz-extension://")
_UNAUTHORIZED = Refusal(
    401,
    "unauthorized",
    "The token is missing, or is not the one for this browser.",
    "Send the header 'Authorization: Bearer <token or agent key>'. "
    "On a relay, the URL ends in /mcp/<browserId>.",
)
_NOT_OUR_KEY = Refusal(
    401,
    "unauthorized",
    "This key is altered, is for another browser, or was made with a token or secret that is gone.",
    "Check that the URL ends in /mcp/<browserId>, or ask the person for a new key.",
)
_NEEDS_TOKEN = Refusal(403, "forbidden", "A key is good for MCP only.", "Use the token or its agent key.")
_FOREIGN_ORIGIN = Refusal(
    403,
    "forbidden",
    "Web pages may not use this address.",
    "For an MCP client in a web page, start with --oauth.",
)
_FOREIGN_HOST = Refusal(
    403,
    "forbidden",
    "With --mcp-auth none, Host must be an IP address, localhost or the public URL's host.",
    "Use the gateway's IP address, or start it with --public-url.",
)
_NOT_LOCAL = Refusal(
    403,
    "forbidden",
    "This address answers only its own machine, at 127.0.0.1.",
    "To serve other machines, start bbridge with --host 0.0.0.0, or with --host 127.0.0.1 behind a proxy.",
)
_BAD_ID = Refusal(400, "bad_params", f"A browser id is {BROWSER_ID_RULE}.", "Use /mcp or /mcp/<browserId>.")
_BAD_NAME = Refusal(400, "bad_params", f"An agent's name is {AGENT_NAME_RULE}.", "Correct ?agent=NAME.")
_BAD_SESSION = Refusal(
    400, "bad_params", "A session id is up to 64 visible ASCII characters.", "Send the one from initialize."
)


class Route(Enum):
    PUBLIC = auto()
    SOCKET = auto()
    MCP = auto()
    POLICY = auto()
    KEYS = auto()
    OAUTH = auto()
    SIGN_IN_AGAIN = auto()


@dataclass(frozen=True, slots=True)
class Admission:
    route: Route
    path: str
    """Without the public URL's prefix, so it is empty for the bare prefix."""
    caller: Caller | None = None
    refusal: Refusal | None = None
    """For SIGN_IN_AGAIN, which has to read the request before it can refuse it."""


class Gatekeeper:
    """`open_owners` is for --mcp-auth none: the tokens whose browsers need no Bearer.

    With `local_agents_only`, other machines get only the extension's socket and the public pages.
    """

    def __init__(
        self,
        board: Switchboard,
        public_url: PublicUrl | None,
        proxies: Proxies,
        open_owners: tuple[str, ...] = (),
        has_oauth: bool = False,
        local_agents_only: bool = False,
    ) -> None:
        self.board = board
        self.public_url = public_url
        self.has_oauth = has_oauth
        self.cors_headers = _CORS if has_oauth else {}
        self.local_agents_only = local_agents_only
        self.proxies = proxies
        self.anonymous = AnonymousConnections()
        self.connections = Quota(limits.TOKEN_CONNECTIONS)
        self.buffers = Quota(limits.TOKEN_BUFFER_BYTES)
        self._open_owners = open_owners

    def admit(self, target: bytes, headers: Headers, address: str) -> Admission | Refusal:
        path, _, query = target.decode("latin-1").partition("?")
        prefix = self.public_url.prefix if self.public_url else ""
        if (path + "/").startswith(prefix + "/"):  # Some proxies strip the prefix and some do not.
            path = path.removeprefix(prefix)
        if path in ("", "/") and header(headers, b"Upgrade").lower() == "websocket":
            origin = header(headers, b"Origin")
            foreign = origin and not origin.startswith(_EXTENSION_ORIGINS)
            return _FOREIGN_ORIGIN if foreign else Admission(Route.SOCKET, path)
        if self.local_agents_only and _AGENT_PATH.match(path) and not is_loopback(address):
            return _NOT_LOCAL
        if path == "/policy":
            return self._admit_agent(Route.POLICY, path, DEFAULT_NAME, query, headers, address)
        is_preflight = headers.hasHeader(b"Access-Control-Request-Method") and path.startswith("/mcp")
        if self.has_oauth and (is_preflight or _OAUTH_PATH.match(path)):
            return Admission(Route.OAUTH, path)
        if (path + "/").startswith("/mcp/"):
            below = path.removeprefix("/mcp")[1:].removesuffix("/")
            route = Route.KEYS if below.endswith("/keys") else Route.MCP
            browser_id = unquote(below.removesuffix("/keys")) or DEFAULT_NAME
            return self._admit_agent(route, path, browser_id, query, headers, address)
        return Admission(Route.PUBLIC, path)

    def _admit_agent(
        self, route: Route, path: str, browser_id: str, query: str, headers: Headers, address: str
    ) -> Admission | Refusal:
        host, origin = header(headers, b"Host"), header(headers, b"Origin")
        if origin and not self._is_own_origin(origin.lower(), host.lower()):
            if not self.has_oauth or self._open_owners or route is not Route.MCP:
                return _FOREIGN_ORIGIN
            address += " page"  # So that a page's wrong guesses cannot lock out its visitor's other clients.
        if self._open_owners and not self._is_own_host(host):
            return _FOREIGN_HOST
        if not is_browser_id(browser_id):
            return _BAD_ID
        if browser_id == DEFAULT_NAME:
            browser_id = self.board.default_id
        known: tuple[str, Key | None] | Refusal
        if is_key(bearer := _bearer(headers)):
            known = self._key_holder(route, bearer, browser_id)
        else:
            known = self._token_holder(route, bearer, browser_id, address)
        if isinstance(known, Refusal):
            refusal = replace(known, is_bad_token=bool(bearer))
            return self._with_way_in(refusal, path, query, bearer) if route is Route.MCP else refusal
        owner, key = known
        given = dict(parse_qsl(query))
        agent = key.name if key else given.get("agent", "").strip() or DEFAULT_NAME
        if not is_agent_name(agent):
            return _BAD_NAME
        session = given.get("session") or header(headers, b"Mcp-Session-Id")
        if not is_session(session):
            return _BAD_SESSION
        try:
            caller = Caller(owner, browser_id, agent, ReplyOptions.parse(given), key, session)
            return Admission(route, path, caller)
        except ConfigError as error:
            return Refusal(400, "bad_params", f"{error}.", "Correct the address.")

    def _with_way_in(self, refusal: Refusal, path: str, query: str, bearer: str) -> Admission | Refusal:
        if not (self.has_oauth and refusal.status == _UNAUTHORIZED.status):
            return refusal
        # The id in the path has been checked, and so is harmless in a header.
        metadata = f"{self.public_url}{RESOURCE_METADATA}{unquote(path)}{shown_query(query)}"
        refusal = replace(refusal, resource_metadata=metadata)
        if unchecked_claim(bearer, "client").endswith(CHATGPT_MARK):
            return Admission(Route.SIGN_IN_AGAIN, path, refusal=refusal)
        return refusal

    def _token_holder(
        self, route: Route, bearer: str, browser_id: str, address: str
    ) -> tuple[str, None] | Refusal:
        owner = self._bearer_owner(bearer, browser_id) if bearer else None
        if owner is None and self._open_owners and route is Route.MCP:
            online = (each for each in self._open_owners if self.board.slots.find(each, browser_id))
            owner = next(online, self._open_owners[0])
        if owner is None and not bearer:
            return _UNAUTHORIZED  # No failed login: any page can make its visitor's browser send this.
        if wait := self.board.logins.wait_for(address, owner):
            return busy("Too many failed logins from this address.", wait)
        if owner is None:
            self.board.logins.failed(address)
            return _UNAUTHORIZED
        self.board.logins.succeeded(address, owner)
        return owner, None

    def _key_holder(self, route: Route, bearer: str, browser_id: str) -> tuple[str, Key] | Refusal:
        """Nobody can guess a key, so none counts as a failed login or is locked out by others' guesses."""
        try:
            if (known := self.board.keys.read(bearer, browser_id)) is None:
                return _NOT_OUR_KEY
            self.board.keys.check(*known)
        except KeyRefused as refused:
            return Refusal(401, "unauthorized", refused.message, refused.hint)
        return known if route is Route.MCP else _NEEDS_TOKEN

    def _bearer_owner(self, bearer: str, browser_id: str) -> str | None:
        admits = self.board.slots.registry.admits
        return next((each for each in bearer_fingerprints(bearer) if admits(each, browser_id)), None)

    def _is_own_origin(self, origin: str, host: str) -> bool:
        if self.public_url and origin == self.public_url.origin:
            return True
        return origin in (f"http://{host}", f"https://{host}") and self._is_own_host(host)

    def _is_own_host(self, host: str) -> bool:
        """Any other name could be a stranger's, pointed at this machine by DNS rebinding."""
        name = host_of(f"//{host}")
        return (
            name == "localhost"
            or is_ip_literal(name)
            or bool(self.public_url and name == self.public_url.host)
        )


def _bearer(headers: Headers) -> str:
    scheme, _, bearer = header(headers, b"Authorization").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else ""


def header(headers: Headers, name: bytes) -> str:
    return b",".join(headers.getRawHeaders(name, [])).decode("utf-8", "replace")
