"""The options that name a gateway and a credential."""

import argparse

from bbridge.client.discovery import DEFAULT_URL, URL_VARIABLE, find_gateway
from bbridge.core.gateway_address import Address
from bbridge.core.tokens import BEARER_VARIABLE, TOKEN_VARIABLE


def add_options(parser: argparse.ArgumentParser, with_agent: bool = True) -> None:
    add = parser.add_argument
    add("--url", metavar="U", help=f"the MCP address (default: {URL_VARIABLE}, else {DEFAULT_URL})")
    add(
        "--bearer",
        metavar="T",
        help=f"a token, agent key or key (default: {BEARER_VARIABLE}; then, for a loopback address only, "
        f"{TOKEN_VARIABLE} and the stored token)",
    )
    add("--browser-id", metavar="ID", help="the same as ending the address in /mcp/ID")
    parser.set_defaults(agent=None)
    if with_agent:
        add("--agent", metavar="NAME", help="the agent's name, under which it owns its tabs")


def resolve(options: argparse.Namespace) -> tuple[Address, str | None]:
    return find_gateway(options.url, options.bearer, options.browser_id, options.agent)
