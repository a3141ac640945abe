"""Which gateway a client talks to, and with which credential."""

import os
import re
from dataclasses import replace

from bbridge.core.addresses import DEFAULT_PORT
from bbridge.core.errors import ConfigError
from bbridge.core.gateway_address import Address
from bbridge.core.keys import browser_of
from bbridge.core.tokens import (
    AGENT_NAME_RULE,
    BEARER_VARIABLE,
    DEFAULT_NAME,
    TOKEN_VARIABLE,
    VIA_PREFIX,
    agent_key,
    is_agent_name,
    is_key,
)
from bbridge.core.typed import unquoted
from bbridge.service.stored_token import read_stored_token

URL_VARIABLE = "BROWSER_BRIDGE_URL"
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}/mcp"


def find_gateway(
    url: str | None, bearer: str | None, browser_id: str | None, agent: str | None
) -> tuple[Address, str | None]:
    """What is not given comes from the environment, or is this machine's own gateway."""
    typed = url if url is not None else os.environ.get(URL_VARIABLE) or DEFAULT_URL
    address = Address.parse(typed).for_browser(browser_id)
    if agent is not None:
        if not is_agent_name(agent):
            raise ConfigError(f"an agent's name must be {AGENT_NAME_RULE}.")
        address = replace(address, agent=agent)
    given = bearer or address.token or os.environ.get(BEARER_VARIABLE, "")
    secret = _as_pasted(given) or local_token(address)
    if not secret:
        return address, None
    if secret.startswith(VIA_PREFIX):
        raise ConfigError(
            "this pairing string (bbv_...) is for the extension, and leads to the relay. Agents use the "
            f"gateway on their own machine, by default {DEFAULT_URL}"
        )
    if is_key(secret):
        return address.for_browser(browser_of(secret) if address.browser_id == DEFAULT_NAME else None), secret
    # The agent key cannot pose as the browser, so a token itself is never sent.
    return address, secret if re.fullmatch(r"bba_[0-9a-f]{64}", secret) else agent_key(secret)


def _as_pasted(bearer: str) -> str:
    """The secret in a header's line, in quotes, or in a pairing string."""
    secret = unquoted(re.sub(r"(?i)^(?:authorization:\s*)?bearer\s+", "", unquoted(bearer)))
    return (Address.parse(secret).token or secret) if "#token=" in secret else secret


def local_token(address: Address) -> str | None:
    """This machine's own token, which no other machine gets to see."""
    if not address.is_loopback:
        return None
    # For a relay the variable holds ID=TOKEN.
    token = os.environ.get(TOKEN_VARIABLE, "").strip().removeprefix(f"{address.browser_id}=")
    return token or read_stored_token()
