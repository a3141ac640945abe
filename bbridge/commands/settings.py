"""Print the settings that connect an MCP client to a gateway, ready to paste."""

import argparse
import os
import sys
from collections.abc import Mapping
from typing import Any

from bbridge.client.discovery import URL_VARIABLE, local_token
from bbridge.client_settings import CLIENTS, STDIO_ONLY, Setting, over_http, over_stdio
from bbridge.commands import target
from bbridge.commands.arguments import Parser
from bbridge.commands.failure import CommandError
from bbridge.core.addresses import DEFAULT_PORT
from bbridge.core.errors import ConfigError
from bbridge.core.gateway_address import Address
from bbridge.core.policy import Tier
from bbridge.core.shells import SHELLS, own_module
from bbridge.core.tokens import DEFAULT_NAME, TOKEN_VARIABLE, agent_key, is_key
from bbridge.core.via import VIA_VARIABLE, find_via, pairing_string
from bbridge.service.stored_token import ensure_stored_token

_SAME_AS = {"claude": "claude-code", "gemini-cli": "gemini", "vs-code": "vscode", "code": "vscode"}


def run(arguments: list[str]) -> None:
    options = _parser().parse(arguments)
    address, key = target.resolve(options)
    clients = [options.client] if options.client else list(CLIENTS)
    by_stdio = [client for client in clients if options.stdio or client == STDIO_ONLY]
    if options.permission and not by_stdio:
        raise CommandError("--permission goes with --stdio. Over HTTP, the running gateway sets the tier.")
    if options.via and not by_stdio:
        raise CommandError("--via goes with --stdio. Over HTTP, give it to `bbridge serve`.")
    if by_stdio and (address.secure or address.prefix or not address.is_loopback):
        if by_stdio == clients:
            raise CommandError(
                f"stdio starts a gateway on this machine, so it cannot lead to {address.http_url}. Leave out "
                "--url, or use HTTP: Claude Desktop takes an address as a custom connector, through --oauth."
            )
        clients.remove(by_stdio.pop())

    if by_stdio and key and not is_key(key) and key != _local_key(address):
        reason = (
            f"stdio settings hold no token, and this gateway's is not the stored one. Set {TOKEN_VARIABLE} "
            "to it, here and for the client, or give --bearer a key from bbridge key."
        )
        if by_stdio == clients:
            raise CommandError(reason)
        _note(f"Claude Desktop is left out: {reason}")
        clients.remove(by_stdio.pop())

    command = _stdio_command(address, options, key) if by_stdio else []
    if by_stdio != clients:
        key = key or _first_key(address)
    settings = [
        over_stdio(client, command, options.shell)
        if client in by_stdio
        else over_http(client, address.mcp_url, key, options.shell)
        for client in clients
    ]
    _print(settings)


def _parser() -> Parser:
    parser = Parser("settings", __doc__)
    add = parser.add_argument
    add("client", nargs="?", type=_client, metavar="CLIENT", help=f"{', '.join(CLIENTS)} (default: all)")
    add("--stdio", action="store_true", help="let the client start the gateway itself")
    add("--permission", choices=list(map(str, Tier)), help="with --stdio: the tier of that gateway")
    add("--via", metavar="PAIRING", help=f"with --stdio: that gateway's relay (default: {VIA_VARIABLE})")
    add("--shell", choices=SHELLS, type=str.lower, help="quote for this shell (default: the one in use)")
    target.add_options(parser)
    return parser


def _client(typed: str) -> str:
    name = "-".join(typed.lower().replace("_", " ").split())
    if (client := _SAME_AS.get(name, name)) not in CLIENTS:
        raise argparse.ArgumentTypeError(f"expected one of {', '.join(CLIENTS)}")
    return client


def _first_key(address: Address) -> str:
    """The key of the token that a gateway on this machine will keep, once it is started."""
    if not address.is_loopback:
        raise CommandError(f"give the token or an agent key for {address.http_url} with --bearer.")
    return agent_key(ensure_stored_token())


def _local_key(address: Address) -> str | None:
    token = local_token(address)
    return agent_key(token) if token else None


def _stdio_command(address: Address, options: argparse.Namespace, bearer: str | None) -> list[str]:
    has_key = bearer is not None and is_key(bearer)
    if has_key and options.permission:
        raise CommandError("--permission does not go with a key, which has its own tier. Make another key.")
    command = [*own_module(), "mcp", *([f"--bearer={bearer}"] if has_key else _own_gateway(address, options))]
    command += ["--host", address.host] if options.url or os.environ.get(URL_VARIABLE) else []
    command += ["--port", str(address.port)] if address.port != DEFAULT_PORT else []
    command += ["--browser-id", address.browser_id] if address.browser_id != DEFAULT_NAME else []
    return command + ([f"--agent={address.agent}"] if address.agent else [])


def _own_gateway(address: Address, options: argparse.Namespace) -> list[str]:
    """Without the gateway's token. They ask for the running gateway's policy: it could share no other."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if token:
        _note(f"The client needs {TOKEN_VARIABLE} in its environment too, or it will use the stored token.")
    policy = _running_policy(address, token or ensure_stored_token())
    if options.permission and policy and options.permission != policy["permission"]:
        _note(f"Stop the gateway at {address.http_url} first: it has the {policy['permission']} tier.")
    tier = options.permission or policy.get("permission", Tier.READ)
    if tier == Tier.READ and not options.permission:
        _note("Over stdio, agents can only read. To let them act, add --permission navigate-allowlist.")
    return ["--permission", str(tier), *_limits(policy), *_via(options, policy)]


def _via(options: argparse.Namespace, policy: Mapping[str, Any]) -> list[str]:
    if via := find_via(options.via):
        return ["--via", pairing_string(via.relay.socket_url, via.relay_token, via.browser_id)]
    if policy.get("via"):
        _note("The running gateway has --via. Give it here too, or these settings need that gateway running.")
    return []


def _running_policy(address: Address, token: str) -> Mapping[str, Any]:
    from bbridge.transports.stdio.forward import Credential, HolderGone, PortHolder  # Slow to import.

    try:
        return PortHolder(address.host, address.port, Credential.of_token(token), {}).policy()
    except HolderGone:
        return {}
    except ConfigError as error:
        _note(f"The stdio settings cannot work while {str(error).partition(';')[0]}.")
        return {}


def _limits(policy: Mapping[str, Any]) -> list[str]:
    flags = [f"--allow-url={pattern}" for pattern in policy.get("allowUrls", ())]
    flags += [f"--allow-site={site}" for site in policy.get("allowSites", ())]
    flags += ["--allow-foreign-tabs"] if policy.get("allowForeignTabs") else []
    for key, flag in (("filesDir", "--files-dir"), ("auditLog", "--audit-log")):
        flags += [flag, policy[key]] if policy.get(key) else []
    return flags


def _print(settings: list[Setting]) -> None:
    """For one client, stdout holds only what is to be pasted."""
    if len(settings) == 1:
        _note(f"{settings[0].place}:")
        print(settings[0].text)
    else:
        print("\n\n".join(f"{setting.place}:\n{setting.text}" for setting in settings))


def _note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
