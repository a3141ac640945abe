"""Registered clients. A client's id is its signed registration, so registering fills no store."""

import hashlib
import secrets

from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

from bbridge.core.addresses import LOOPBACK_HOSTS
from bbridge.core.keys import CHATGPT_MARK, Key
from bbridge.core.signing import Signer

GRANT_TYPES = ["authorization_code", "refresh_token"]
_MOST_REDIRECTS = 10
_REDIRECTS_CHARACTERS = 2000  # The id has to fit in an address.
_LONGEST_NAME = 64


class Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        """The person chooses what is granted, whatever is asked for."""
        return None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """RFC 8252: a program on the person's machine listens on whichever port is free."""
        if redirect_uri and _compared(redirect_uri) in map(_compared, self.redirect_uris or ()):
            return redirect_uri
        return super().validate_redirect_uri(redirect_uri)

    @property
    def label(self) -> str:
        """Stands for the client in what is signed for it."""
        is_chatgpt = any(address.host == "chatgpt.com" for address in self.redirect_uris or ())
        return hashlib.sha256(self.client_id.encode()).hexdigest()[:24] + CHATGPT_MARK * is_chatgpt

    def was_issued(self, key: Key) -> bool:
        return key.client in (self.label, self.label.removesuffix(CHATGPT_MARK))  # 1.1 wrote no mark.


class Clients:
    def __init__(self, signer: Signer, browser_id: str) -> None:
        self._signer = signer
        self._browser_id = browser_id

    def register(self, client: OAuthClientInformationFull) -> None:
        """Changes `client` to what is registered, which the package then sends back."""
        # RFC 7591 lets us leave out the addresses that we will not use, such as Cursor's cursor://.
        redirects = client.redirect_uris = list(filter(_may_receive_codes, client.redirect_uris or ()))
        if not redirects:
            reason = "A redirect address is https://, or http:// on loopback, with no user name or fragment."
            raise RegistrationError("invalid_redirect_uri", reason)
        texts = list(map(str, redirects))
        if len(texts) > _MOST_REDIRECTS or sum(map(len, texts)) > _REDIRECTS_CHARACTERS:
            reason = f"At most {_MOST_REDIRECTS} redirect addresses, of {_REDIRECTS_CHARACTERS} characters."
            raise RegistrationError("invalid_redirect_uri", reason)
        name = "".join(c for c in " ".join((client.client_name or "").split()) if c.isprintable())
        claims = {
            "name": name[:_LONGEST_NAME],
            "redirects": texts,
            "proof": client.token_endpoint_auth_method,
        }
        client.client_id = self._signer.sign(claims | {"jti": secrets.token_hex(8)}, "client")
        client.client_secret = client.client_secret and self._secret_of(client.client_id)
        client.grant_types = GRANT_TYPES

    def find(self, client_id: str) -> Client | None:
        # Clients keep their ids, and release 1.1 signed them for one browser.
        read = self._signer.read
        if (claims := read(client_id, "client") or read(client_id, "client", self._browser_id)) is None:
            return None
        return Client(
            client_id=client_id,
            client_secret=None if claims["proof"] == "none" else self._secret_of(client_id),
            client_name=claims["name"],
            redirect_uris=claims["redirects"],
            token_endpoint_auth_method=claims["proof"],
            grant_types=GRANT_TYPES,
        )

    def _secret_of(self, client_id: str) -> str:
        return self._signer.derive("client secret", client_id).hex()


def is_loopback(address: AnyUrl) -> bool:
    return address.scheme == "http" and address.host in LOOPBACK_HOSTS


def _may_receive_codes(address: AnyUrl) -> bool:
    is_plain = address.fragment is None and not address.username and not address.password
    return is_plain and (address.scheme == "https" or is_loopback(address))


def _compared(address: AnyUrl) -> tuple[object, ...]:
    user = (address.username, address.password)
    port = None if is_loopback(address) else address.port
    return address.scheme, *user, address.host, port, address.path or "/", address.query, address.fragment
