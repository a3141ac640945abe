"""Which gateway `call` and `doctor` talk to, and with which credential."""

import argparse
import os
import re
from dataclasses import replace

from bbridge.commands.failure import CommandError
from bbridge.core.addresses import DEFAULT_PORT
from bbridge.core.gateway_address import Address
from bbridge.core.keys import browser_of
from bbridge.core.tokens import (
    AGENT_NAME_RULE,
    BEARER_VARIABLE,
    DEFAULT_NAME,
    TOKEN_VARIABLE,
    agent_key,
    is_agent_name,
    is_key,
)
from bbridge.service.kept_token import read_kept_token

URL_VARIABLE = "BROWSER_BRIDGE_URL"
_DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}/mcp"


def add_options(parser: argparse.ArgumentParser, with_agent: bool = True) -> None:
    add = parser.add_argument
    add("--url", metavar="U", help=f"the MCP address (default: {URL_VARIABLE}, else {_DEFAULT_URL})")
    add(
        "--bearer",
        metavar="T",
        help=f"a token, agent key or key (default: {BEARER_VARIABLE}; then, for a loopback address only, "
        f"{TOKEN_VARIABLE} and the kept token)",
    )
    add("--browser-id", metavar="ID", help="the same as ending the address in /mcp/ID")
    parser.set_defaults(agent=None)
    if with_agent:
        add("--agent", metavar="NAME", help="the agent's name, under which it owns its tabs")


def resolve(options: argparse.Namespace) -> tuple[Address, str | None]:
    typed = options.url if options.url is not None else os.environ.get(URL_VARIABLE) or _DEFAULT_URL
    address = Address.parse(typed).for_browser(options.browser_id)
    if options.agent is not None:
        if not is_agent_name(options.agent):
            raise CommandError(f"--agent must be {AGENT_NAME_RULE}.")
        address = replace(address, agent=options.agent)
    given = options.bearer or address.token or os.environ.get(BEARER_VARIABLE, "")
    secret = re.sub(r"(?i)^bearer\s+", "", given.strip()) or local_token(address)
    if not secret:
        return address, None
    if is_key(secret):
        return address.for_browser(browser_of(secret) if address.browser_id == DEFAULT_NAME else None), secret
    # The agent key cannot pose as the browser, so a token itself is never sent.
    return address, secret if re.fullmatch(r"bba_[0-9a-f]{64}", secret) else agent_key(secret)


def local_token(address: Address) -> str | None:
    """This machine's own token, which no other machine gets to see."""
    if not address.is_loopback:
        return None
    # For a relay the variable holds ID=TOKEN.
    token = os.environ.get(TOKEN_VARIABLE, "").strip().removeprefix(f"{address.browser_id}=")
    return token or read_kept_token()
