"""A request that waits for the person, and the code that their answer gives. The extension asks for both."""

import time
from typing import Any
from urllib.parse import urlencode

from mcp.server.auth.provider import AuthorizationParams

from bbridge.browsers.switchboard import Switchboard
from bbridge.core import limits
from bbridge.core.errors import ToolError
from bbridge.core.interfaces import IBrowserLink
from bbridge.core.keys import checked_key_id
from bbridge.core.signing import Expired
from bbridge.web.oauth.clients import Client
from bbridge.web.oauth.issuer import Issuer

_REQUEST_SECONDS = 15 * 60


class Consent:
    def __init__(self, board: Switchboard) -> None:
        self._board = board
        self._signer = board.keys.signer

    def page_for(self, issuer: Issuer, client: Client, asked: AuthorizationParams) -> str:
        """The address of the page that waits. Nothing reaches the browser until the person opens it there."""
        bound = {
            "client": client.label,
            "redirect": str(asked.redirect_uri),
            "explicit": asked.redirect_uri_provided_explicitly,
            "challenge": asked.code_challenge,
        }
        claims = {
            "bound": bound,
            "name": client.client_name or "",
            "issuer": issuer.url,
            "state": asked.state,
            "exp": int(time.time()) + _REQUEST_SECONDS,
        }
        return issuer.consent_url + self._signer.sign(claims, "request", issuer.browser_id)

    def waiting(self, request: str, browser_id: str) -> dict[str, Any] | None:
        try:
            return self._signer.read(request, "request", browser_id)
        except Expired:
            return None

    def describe(self, link: IBrowserLink, params: dict[str, Any]) -> dict[str, Any]:
        """The task `readSignIn`."""
        asked = self._asked(link, params)
        return {"client": asked["name"], "redirect": asked["bound"]["redirect"]}

    def answer(self, link: IBrowserLink, params: dict[str, Any]) -> dict[str, Any]:
        """The task `answerSignIn`: where to send the tab. `key` is the grant, or null for a refusal."""
        asked, key = self._asked(link, params), params.get("key")
        outcome = {"error": "access_denied"}
        if isinstance(key, dict):
            self._board.keys.allowed_terms(key)
            ends = int(time.time()) + limits.CODE_SECONDS
            claims = asked["bound"] | {
                "key": checked_key_id(key.get("id")),
                "browser": link.browser_id,
                "exp": ends,
            }
            outcome = {"code": self._signer.sign(claims, "code", link.owner, link.browser_id)}
        outcome |= {} if asked["state"] is None else {"state": asked["state"]}
        outcome["iss"] = asked["issuer"]
        # RFC 6749 keeps the address's own query as it is, and the package's helper would rewrite it.
        redirect = asked["bound"]["redirect"]
        return {"url": f"{redirect}{'&' if '?' in redirect else '?'}{urlencode(outcome)}"}

    def read(self, token: str, kind: str, browser_id: str) -> tuple[str, dict[str, Any]] | None:
        """A code or a refresh token: the owner of its browser, and its claims. Raises Expired."""
        for owner in self._board.keys.owners_of(browser_id):
            if claims := self._signer.read(token, kind, owner, browser_id):
                return owner, claims
        return None

    def _asked(self, link: IBrowserLink, params: dict[str, Any]) -> dict[str, Any]:
        if (asked := self.waiting(str(params.get("request")), link.browser_id)) is None:
            raise ToolError("timeout", "This sign-in has expired.", "Start it again from the assistant.")
        return asked
