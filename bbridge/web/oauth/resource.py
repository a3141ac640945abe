"""The OAuth routes. They answer alike for every browser id, whether or not it exists."""

import asyncio
import json
import re
from collections.abc import Mapping
from typing import Any

from mcp.server.auth import routes
from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.register import RegistrationHandler
from mcp.server.auth.handlers.revoke import RevocationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.provider import TokenError, construct_redirect_uri
from mcp.server.auth.settings import ClientRegistrationOptions
from pydantic import AnyUrl
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request as AsgiRequest
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import request_response
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from bbridge.browsers.switchboard import Switchboard
from bbridge.core import wire
from bbridge.core.addresses import RESOURCE_METADATA, PublicUrl, shown_query
from bbridge.core.errors import ToolError
from bbridge.core.keys import browser_of
from bbridge.core.packed_json import Attached
from bbridge.transports.http.channel import Request
from bbridge.transports.mcp.asgi import Exchange, Message
from bbridge.web.oauth.clients import is_loopback
from bbridge.web.oauth.consent import Consent
from bbridge.web.oauth.issuer import CONSENT_PATH, MCP_PATH, Issuer, browser_named
from bbridge.web.oauth.provider import Provider
from bbridge.web.setup_page import sign_in_headers, sign_in_page

_ENDPOINT = re.compile(rf"(?:{MCP_PATH}/oauth)?(?P<endpoint>/\w+)")
_SERVER_METADATA = "/.well-known/oauth-authorization-server"
_METHODS = {
    routes.REGISTRATION_PATH: ["POST"],
    routes.AUTHORIZATION_PATH: ["GET", "POST"],
    routes.TOKEN_PATH: ["POST"],
    routes.REVOCATION_PATH: ["POST"],
}
_NO_STORE = {"Cache-Control": "no-store"}


class OAuthResource(Resource):
    isLeaf = True

    def __init__(self, board: Switchboard, public_url: PublicUrl) -> None:
        super().__init__()
        self._board = board
        self._public_url = public_url
        self._consent = Consent(board)
        self._application = CORSMiddleware(
            request_response(self._answer),
            allow_origins=["*"],
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
        )
        self._exchanges: set[asyncio.Task[None]] = set()
        # The RFCs put the public URL's prefix after the well-known part; our 401 puts it before.
        prefix = f"(?:{re.escape(public_url.prefix)})?"
        self._resource_metadata = re.compile(rf"{RESOURCE_METADATA}{prefix}(?P<path>(?:{MCP_PATH})?/?)")
        # Clients also try the resource's path in place of the issuer's, and the root.
        self._metadata = re.compile(rf"{_SERVER_METADATA}{prefix}(?P<path>(?:{MCP_PATH}(?:/oauth)?)?)/?")
        board.welcome = wire.welcome(board.policy, str(public_url))
        board.quick_tasks |= {"readSignIn": self._consent.describe, "answerSignIn": self._consent.answer}

    def render(self, request: Request) -> Any:
        async def application(scope: Message, *channels: Any) -> None:
            scope["query_string"] = request.uri.partition(b"?")[2]
            await self._application(scope, *channels)

        assert request.content is not None
        task = Exchange(request, request.content.read(), Attached()).start(application, {})
        self._exchanges.add(task)
        task.add_done_callback(self._exchanges.discard)
        return NOT_DONE_YET

    async def _answer(self, request: AsgiRequest) -> Response:
        path = request.scope["path"]
        if found := self._resource_metadata.fullmatch(path):
            # Some clients want exactly the address that was typed.
            query = shown_query(request.scope["query_string"].decode("latin-1"))
            resource = f"{self._public_url}{found['path']}{query}"
            return JSONResponse(self._issuer(found).resource_metadata(resource))
        if found := self._metadata.fullmatch(path):
            return JSONResponse(self._issuer(found).metadata())
        found = _ENDPOINT.fullmatch(path)
        if found and found["id"] and found["endpoint"] == CONSENT_PATH:
            is_waiting = self._consent.waiting(request.query_params.get("request", ""), found["id"])
            return self._page(request, "waiting" if is_waiting else "over", found["id"])
        if not found or found["endpoint"] not in _METHODS:
            return _error(404, "invalid_request", "There is no such address.")
        if request.method not in (methods := _METHODS[found["endpoint"]]):
            return _error(405, "invalid_request", f"Use {methods[0]}.", Allow=", ".join(methods))
        try:
            return await self._handle(request, found["id"], found["endpoint"])
        except HTTPException:
            return _error(400, "invalid_request", "The form cannot be read.")
        except TokenError as error:
            return _error(400, error.error, error.error_description or "")
        except ToolError as error:
            return _error(503, "temporarily_unavailable", error.message, **{"Retry-After": "60"})

    def _issuer(self, found: re.Match[str]) -> Issuer:
        return Issuer(
            self._public_url, found["id"] or self._board.default_id, is_at_root=not found["path"].strip("/")
        )

    def _browser_meant(self, fields: Mapping[str, Any]) -> str:
        """At the root, the browser is told by what was issued for it, or else by `resource`."""
        issued = (browser_of(str(fields.get(name, ""))) for name in ("code", "refresh_token", "token"))
        named = browser_named(str(fields.get("resource", "")), self._public_url, self._board.default_id)
        return next(filter(None, issued), named or self._board.default_id)

    def _page(self, request: AsgiRequest, state: str, browser_id: str) -> Response:
        languages = f"{request.query_params.get('lang', '')},{request.headers.get('Accept-Language', '')}"
        page = sign_in_page(languages, state, browser_id, str(self._public_url))
        return HTMLResponse(page, 200 if state == "waiting" else 400, sign_in_headers())

    async def _handle(self, request: AsgiRequest, browser_id: str | None, endpoint: str) -> Response:
        await request.body()  # Or reading the form would use it up.
        fields = await request.form(max_files=0) if request.method == "POST" else request.query_params
        issuer = Issuer(self._public_url, browser_id or self._browser_meant(fields), not browser_id)
        provider: Any = Provider(self._board, self._consent, issuer, fields.multi_items())
        response: Response
        match endpoint:
            case routes.REGISTRATION_PATH:
                response = await RegistrationHandler(provider, ClientRegistrationOptions()).handle(request)
            case routes.AUTHORIZATION_PATH:
                response = _checked_redirect(await AuthorizationHandler(provider).handle(request), issuer)
                if response.status_code == 400 and "text/html" in request.headers.get("Accept", ""):
                    cause = json.loads(bytes(response.body)).get("error_description", "").lower()
                    state = "bad_redirect" if cause.startswith("redirect") else "bad_request"
                    response = self._page(request, state, issuer.browser_id)
            case routes.TOKEN_PATH:
                response = await TokenHandler(provider, ClientAuthenticator(provider)).handle(request)
            case _:
                response = await RevocationHandler(provider, ClientAuthenticator(provider)).handle(request)
        response.headers.update(_NO_STORE)
        return response


def _checked_redirect(response: Response, issuer: Issuer) -> Response:
    """Anyone can register any address, so sending errors there unasked would make us an open redirector."""
    location = response.headers.get("Location")
    if location is None or location.startswith(issuer.consent_url):
        return response
    if is_loopback(address := AnyUrl(location)):
        response.headers["Location"] = construct_redirect_uri(location, iss=issuer.url)
        return response
    said = dict(address.query_params())
    return _error(400, said.get("error", "invalid_request"), said.get("error_description", ""))


def _error(status: int, code: str, description: str, **headers: str) -> Response:
    return JSONResponse({"error": code, "error_description": description}, status, _NO_STORE | headers)
