"""An OAuth client that a test steps through by hand, and the person's side of a sign-in."""

import base64
import hashlib
import secrets
import ssl
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

import httpx2

from .remote import RemoteError

REDIRECT = "https://assistant.test/callback"


class HandClient:
    def __init__(self, mcp_url, redirect=REDIRECT, ca_file=None, **metadata):
        self.mcp_url, self.redirect, self.verifier = mcp_url, redirect, secrets.token_urlsafe(32)
        self.http = httpx2.Client(
            verify=ssl.create_default_context(cafile=ca_file), trust_env=False, timeout=20
        )
        challenge = self.http.post(mcp_url).headers["WWW-Authenticate"]
        self.resource = self.http.get(challenge.partition('resource_metadata="')[2].rstrip('"')).json()
        issuer = urlsplit(self.resource["authorization_servers"][0])
        well_known = issuer._replace(path=f"/.well-known/oauth-authorization-server{issuer.path}")
        self.server = self.http.get(well_known.geturl()).json()
        self.registered = self.register(**metadata).json()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.http.close()

    def register(self, **metadata):
        usual = {
            "redirect_uris": [self.redirect],
            "client_name": "Assistant",
            "token_endpoint_auth_method": "none",
        }
        return self.http.post(self.server["registration_endpoint"], json=usual | metadata)

    def authorization_url(self, **changes):
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).rstrip(b"=")
        asked = {
            "response_type": "code",
            "code_challenge": challenge.decode(),
            "code_challenge_method": "S256",
        }
        fields = self._fields(**asked | {"state": "s 1&2", "scope": "anything"} | changes)
        return str(httpx2.URL(self.server["authorization_endpoint"], params=fields))

    def exchange(self, code, **changes):
        fields = {"grant_type": "authorization_code", "code": code, "code_verifier": self.verifier}
        return self.post("token_endpoint", **fields | changes)

    def refresh(self, token, **changes):
        fields = {"grant_type": "refresh_token", "refresh_token": token, "redirect_uri": None}
        return self.post("token_endpoint", **fields | changes)

    def post(self, endpoint, **fields):
        own = {"client_secret": self.registered.get("client_secret")}
        return self.http.post(self.server[endpoint], data=self._fields(**own | fields))

    def _fields(self, **fields):
        usual = {
            "client_id": self.registered["client_id"],
            "redirect_uri": self.redirect,
            "resource": self.mcp_url,
        }
        return {name: value for name, value in (usual | fields).items() if value is not None}


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def consent_window(browser):
    """The extension's window, once Allow can be pressed."""
    window = browser.find_tab("pages/consent.html")
    window.wait_for("document.querySelector('#allow')?.disabled === false")
    return window


def answer(window, button="#allow"):
    """The window closes, which may cut short the browser's reply to the click."""
    with suppress(RemoteError):
        window.click(button)
