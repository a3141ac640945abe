"""What the mcp package's handlers ask of an authorization server. One is made for each request."""

import asyncio
import re
import time
from collections.abc import Sequence
from typing import Any

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    RefreshToken,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

from bbridge.browsers.keyring import KeyRefused
from bbridge.browsers.switchboard import Switchboard
from bbridge.core import log
from bbridge.core.errors import ToolError
from bbridge.core.signing import Expired
from bbridge.core.tokens import DEFAULT_NAME
from bbridge.web.oauth.clients import Client, Clients
from bbridge.web.oauth.consent import Consent
from bbridge.web.oauth.issuer import Issuer, browser_named

_CHALLENGE = re.compile(r"[\w-]{43}", re.ASCII)
_LONGEST_STATE = 2000


class Code(AuthorizationCode):
    owner: str
    key_id: str


class Issued(AccessToken):
    owner: str
    key_id: str


class Refresh(RefreshToken):
    owner: str
    key_id: str
    number: int
    """How many came before it. The browser counts them, so each works once."""


class Provider:
    """`fields` are the request's own, for what the package leaves unchecked."""

    def __init__(
        self, board: Switchboard, consent: Consent, issuer: Issuer, fields: Sequence[tuple[str, Any]]
    ) -> None:
        self._board = board
        self._consent = consent
        self._issuer = issuer
        self._fields = fields
        self._clients = Clients(board.keys.signer, issuer.browser_id)
        self._client: Client | None = None

    async def register_client(self, client: OAuthClientInformationFull) -> None:
        self._clients.register(client)

    async def get_client(self, client_id: str) -> Client | None:
        self._client = self._clients.find(client_id)
        return self._client

    async def authorize(self, client: Client, asked: AuthorizationParams) -> str:
        if ("code_challenge_method", "S256") not in self._fields or not _CHALLENGE.fullmatch(
            asked.code_challenge
        ):
            raise AuthorizeError("invalid_request", "PKCE with code_challenge_method S256 is needed.")
        if len((asked.state or "").encode("unicode_escape")) > _LONGEST_STATE:
            raise AuthorizeError("invalid_request", f"state is limited to {_LONGEST_STATE} characters.")
        if self._wants_another_resource():
            raise AuthorizeError("invalid_target", self._own_resource)
        return self._consent.page_for(self._issuer, client, asked)

    async def load_authorization_code(self, client: Client, code: str) -> Code | None:
        try:
            found = self._consent.read(code, "code", self._issuer.browser_id)
        except Expired:
            raise TokenError("invalid_grant", "The code has expired; it lasts a minute.") from None
        if found is None or found[1]["client"] != client.label:
            return None
        owner, claims = found
        return Code(
            code=code,
            scopes=[],
            expires_at=claims["exp"],
            client_id=client.client_id,
            code_challenge=claims["challenge"],
            redirect_uri=claims["redirect"],
            # OAuth lets a client name its only address here, though it left it out before.
            redirect_uri_provided_explicitly=claims["explicit"] or "redirect_uri" in dict(self._fields),
            owner=owner,
            key_id=claims["key"],
        )

    async def exchange_authorization_code(self, client: Client, code: Code) -> OAuthToken:
        if self._wants_another_resource():
            raise TokenError("invalid_target", self._own_resource)
        try:
            kept = await self._ask_browser(code.owner, "keys.claim", id=code.key_id)
            token = self._issue(client, code.owner, kept, 0)
        except ToolError as error:
            raise TokenError("invalid_grant", error.message) from None
        log.info("key_made", browser=self._issuer.browser_id, name=kept["name"], by="oauth")
        return token

    async def load_access_token(self, token: str) -> Issued | None:
        try:
            found = self._board.keys.read(token, self._issuer.browser_id)
        except KeyRefused:
            return None
        if found is None or self._client is None or not self._client.was_issued(found[1]):
            return None
        owner, key = found
        return Issued(token=token, client_id=self._client.client_id, scopes=[], owner=owner, key_id=key.id)

    async def load_refresh_token(self, client: Client, token: str) -> Refresh | None:
        try:
            found = self._consent.read(token, "refresh", self._issuer.browser_id)
        except Expired:
            return None
        if found is None or found[1]["client"] != client.label:
            return None
        owner, claims = found
        return Refresh(
            token=token,
            client_id=client.client_id,
            scopes=str(dict(self._fields).get("scope", "")).split(),  # The person chose, whatever is asked.
            expires_at=claims["exp"],
            owner=owner,
            key_id=claims["key"],
            number=claims["number"],
        )

    async def exchange_refresh_token(self, client: Client, token: Refresh, scopes: list[str]) -> OAuthToken:
        """Raises ToolError while the browser is offline: `invalid_grant` would end the sign-in for good."""
        if self._wants_another_resource():
            raise TokenError("invalid_target", self._own_resource)
        try:
            kept = await self._ask_browser(token.owner, "keys.refresh", id=token.key_id, number=token.number)
            return self._issue(client, token.owner, kept, token.number + 1)
        except ToolError as error:
            if error.code != "bad_params":
                raise
            raise TokenError("invalid_grant", error.message) from None

    async def revoke_token(self, token: Issued | Refresh) -> None:
        """Raises ToolError while the browser is offline."""
        await self._ask_browser(token.owner, "keys.revoke", id=token.key_id)

    def _issue(self, client: Client, owner: str, kept: dict[str, Any], number: int) -> OAuthToken:
        """Both tokens end when the browser says that the key does."""
        keys, browser_id = self._board.keys, self._issuer.browser_id
        key = keys.sign(keys.keeper(owner, browser_id), kept, client.label)
        claims = {"client": client.label, "key": kept["id"], "number": number, "browser": browser_id}
        refresh = keys.signer.sign(
            claims | {"exp": int(time.time()) + kept["seconds"]}, "refresh", owner, browser_id
        )
        return OAuthToken(
            access_token=key, refresh_token=refresh, expires_in=kept["seconds"], scope=kept["tier"]
        )

    async def _ask_browser(self, owner: str, method: str, **params: object) -> dict[str, Any]:
        link = self._board.keys.keeper(owner, self._issuer.browser_id)
        return await link.call(method, params, DEFAULT_NAME).asFuture(asyncio.get_running_loop())

    def _wants_another_resource(self) -> bool:
        issuer, resources = self._issuer, (str(value) for name, value in self._fields if name == "resource")
        named = (browser_named(each, issuer.public_url, self._board.default_id) for each in resources if each)
        return any(each != issuer.browser_id for each in named)

    @property
    def _own_resource(self) -> str:
        return f"This server gives access to {self._issuer.mcp_url} only."
