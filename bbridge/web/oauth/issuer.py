"""One browser's authorization server: its addresses and its metadata."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from mcp.server.auth.routes import AUTHORIZATION_PATH, REGISTRATION_PATH, REVOCATION_PATH, TOKEN_PATH

from bbridge.core.addresses import PublicUrl
from bbridge.core.errors import ConfigError
from bbridge.web.oauth.clients import GRANT_TYPES

CONSENT_PATH = "/consent"
MCP_PATH = r"/mcp(?:/(?P<id>[A-Za-z0-9_-]{1,64}))?"
_CLIENT_PROOFS = ["client_secret_post", "client_secret_basic", "none"]


@dataclass(frozen=True, slots=True)
class Issuer:
    public_url: PublicUrl
    browser_id: str
    is_at_root: bool = False
    """Some clients look for the server at the root, whatever the resource's metadata says."""

    @property
    def url(self) -> str:
        """Below the MCP address, so that a proxy sends every step to the relay that has the browser."""
        return str(self.public_url) if self.is_at_root else f"{self.mcp_url}/oauth"

    @property
    def mcp_url(self) -> str:
        return f"{self.public_url}/mcp/{self.browser_id}"

    @property
    def consent_url(self) -> str:
        """The signed request follows it."""
        return f"{self.mcp_url}/oauth{CONSENT_PATH}?request="

    def metadata(self) -> dict[str, Any]:
        """RFC 8414."""
        return {
            "issuer": self.url,
            "registration_endpoint": self.url + REGISTRATION_PATH,
            "authorization_endpoint": self.url + AUTHORIZATION_PATH,
            "token_endpoint": self.url + TOKEN_PATH,
            "revocation_endpoint": self.url + REVOCATION_PATH,
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": _CLIENT_PROOFS,
            "revocation_endpoint_auth_methods_supported": _CLIENT_PROOFS,
            "authorization_response_iss_parameter_supported": True,
        }

    def resource_metadata(self, resource: str) -> dict[str, Any]:
        """RFC 9728."""
        return {
            "resource": resource,
            "resource_name": "bbridge",
            "authorization_servers": [self.url],
            "bearer_methods_supported": ["header"],
        }


def browser_named(resource: str, public_url: PublicUrl, default_id: str) -> str | None:
    """The browser whose MCP address a `resource` parameter is. Its query only shapes replies."""
    try:
        url = urlsplit(resource)
        origin = PublicUrl.parse(f"{url.scheme}://{url.netloc}").origin
    except (ValueError, ConfigError):
        return None
    found = re.fullmatch(f"{re.escape(str(public_url))}(?:{MCP_PATH})?/?", origin + url.path)
    return (found["id"] or default_id) if found and not url.fragment else None
