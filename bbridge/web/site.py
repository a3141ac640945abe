"""All the routes of a gateway or relay, on one port."""

import json
from typing import Any

from twisted.web import server
from twisted.web.resource import IResource, Resource, getChildForRequest
from twisted.web.util import Redirect

from bbridge.extension_build import BROWSERS
from bbridge.transports.http.access import Gatekeeper, Route
from bbridge.transports.http.channel import Channel, Request
from bbridge.transports.websocket.resource import SocketResource
from bbridge.web.keys import Keys
from bbridge.web.proof import Proof
from bbridge.web.setup_page import ExtensionZip, SetupPage


class QuietSite(server.Site):
    """No access log: URLs hold names, and a busy relay would write little else."""

    noisy = False

    def log(self, request: object) -> None:
        pass

    def startFactory(self) -> None:
        """Twisted's would start a timer for the access log."""

    def acceptableProtocols(self) -> list[bytes]:
        return [b"http/1.1"]


class BridgeSite(QuietSite):
    """`shared_policy` is what a stdio process compares with its own before it forwards calls here."""

    def __init__(self, gate: Gatekeeper, mcp: IResource, shared_policy: dict[str, Any]) -> None:
        self._gate = gate
        self.sockets = SocketResource(gate)
        root = Resource()
        page = SetupPage(str(gate.public_url) if gate.public_url else None)
        root.putChild(b"", _ByRoute({Route.PUBLIC: page, Route.SOCKET: self.sockets}, is_leaf=False))
        below_mcp: dict[Route, IResource] = {Route.MCP: mcp, Route.KEYS: Keys(gate.board.keys)}
        if gate.has_oauth and gate.public_url:
            from bbridge.web.oauth.resource import OAuthResource  # Its import is only paid for with --oauth.
            from bbridge.web.oauth.sign_in_again import SignInAgain

            below_mcp[Route.SIGN_IN_AGAIN] = SignInAgain()
            below_mcp[Route.OAUTH] = oauth = OAuthResource(gate.board, gate.public_url)
            for name in (b".well-known", b"authorize", b"register", b"revoke", b"token"):
                root.putChild(name, oauth)
        root.putChild(b"mcp", _ByRoute(below_mcp, is_leaf=True))
        root.putChild(b"policy", _Json(shared_policy))
        root.putChild(b"proof", Proof(gate.board))
        root.putChild(b"healthz", _Json({"ok": True}))
        for browser in BROWSERS:
            root.putChild(f"bbridge-{browser}.zip".encode(), ExtensionZip(browser))
        super().__init__(root, Request, parsePOSTFormSubmission=False, reactor=gate.board.clock)

    def buildProtocol(self, addr: object) -> Any:
        channel: Any = Channel(self._gate)
        channel.factory = channel.site = self
        channel.requestFactory = _request
        return channel

    def getResourceFor(self, request: Request) -> Any:
        request.setHeader(b"Server", b"bbridge")
        admission = request.admission
        if admission.route is Route.MCP:
            for name, value in self._gate.cors_headers.items():
                request.setHeader(name, value)
        if (
            not admission.path and admission.route is Route.PUBLIC
        ):  # The page's relative links need the slash.
            return Redirect(request.path + b"/")
        # The very path that was admitted: Twisted's is unquoted, and so could lead to another child.
        request.postpath = (admission.path or "/").encode("latin-1").split(b"/")[1:]
        return getChildForRequest(self.resource, request)


class _ByRoute(Resource):
    """Resources that share an address, such as the extension's socket and the set-up page."""

    def __init__(self, resources: dict[Route, IResource], is_leaf: bool) -> None:
        super().__init__()
        self.isLeaf = is_leaf
        self._resources = resources

    def render(self, request: Request) -> Any:
        return self._resources[request.admission.route].render(request)


class _Json(Resource):
    def __init__(self, value: object) -> None:
        super().__init__()
        self._body = json.dumps(value).encode()

    def render_GET(self, request: Request) -> bytes:
        request.setHeader(b"Content-Type", b"application/json")
        return self._body


def _request(channel: Channel, queued: int) -> Request:
    return Request(channel, parsePOSTFormSubmission=False)
