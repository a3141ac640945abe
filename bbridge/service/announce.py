"""What to do next, printed at start-up. Tokens and agent keys go to a terminal only."""

import socket
import sys
from typing import TextIO
from urllib.parse import urlsplit

from twisted.application.service import Service

from bbridge import __version__
from bbridge.client_settings import CLIENTS
from bbridge.core import log
from bbridge.core.addresses import DEFAULT_PORT, host_of
from bbridge.core.policy import Policy, Tier
from bbridge.core.shells import command_line, own_command
from bbridge.core.tokens import DEFAULT_NAME, agent_key
from bbridge.core.via import Via, pairing_string
from bbridge.service.bridge import Bridge
from bbridge.service.settings import GatewaySettings, Settings
from bbridge.service.stored_token import stored_token_path

_ANY_ADDRESS = ("0.0.0.0", "::")


class Announcer(Service):
    def __init__(self, settings: Settings, gateway: Bridge | None, relay: Bridge | None) -> None:
        self._settings = settings
        self._gateway = gateway
        self._relay = relay

    def startService(self) -> None:
        super().startService()
        settings = self._settings
        for warning in settings.warnings:
            log.warn("warning", text=warning)
        if self._gateway or self._relay:
            _log_policy(settings.policy)
        # sys.stdout and sys.stderr lead to the log by now.
        streams = [stream for stream in (sys.__stderr__, sys.__stdout__) if stream]
        terminal = next((stream for stream in streams if stream.isatty()), None)
        stream: TextIO = terminal or streams[0]
        if self._gateway and settings.gateway:
            log.info("token", source=settings.gateway.token_source)
            if self._gateway.listeners.ports:
                text = self._gateway_text(self._gateway, settings.gateway, show_secrets=terminal is not None)
                print(text, file=stream, flush=True)
        if self._relay:
            print(self._relay_text(self._relay), file=stream, flush=True)

    def _gateway_text(self, bridge: Bridge, gateway: GatewaySettings, show_secrets: bool) -> str:
        tier = self._settings.policy.permission
        remote, local = self._urls(bridge)
        also = f" (on this machine, {local}/)" if local != remote else ""
        lines = [
            f"bbridge {__version__} is running, with the {tier} tier.{_how_to_act(tier)}",
        ]
        if gateway.via:
            lines += _via_lines(gateway.via, gateway, show_secrets)
        else:
            lines += [f"1. In the person's browser, open {remote}/{also} and install the extension."]
            lines += self._pairing_lines(gateway, remote, local, show_secrets)
        if not self._settings.stdio:
            lines += _agent_lines(gateway, self._agent_url(bridge, local), show_secrets)
            lines += _local_only_note(bridge)
        return "\n".join(lines)

    def _pairing_lines(self, gateway: GatewaySettings, remote: str, local: str, show: bool) -> list[str]:
        if not show:
            return [
                f"2. In the extension's options page, enter the address {_socket_url(remote)} and the token.",
                f"   The token is shown on a terminal only. It comes from {gateway.token_source}",
            ]
        browser_id = self._settings.stdio.browser_id if self._settings.stdio else DEFAULT_NAME
        secret = pairing_string("", gateway.tokens[0], browser_id)
        lines = [f"2. Paste this into the extension's options page: {_socket_url(remote)}{secret}"]
        return lines + [f"   Or, on this machine: {_socket_url(local)}{secret}"] * (local != remote)

    def _relay_text(self, bridge: Bridge) -> str:
        remote, _ = self._urls(bridge)
        agents = self._agent_url(bridge, remote)
        tier = self._settings.policy.permission
        return (
            f"The bbridge {__version__} relay is running, with the {tier} tier.{_how_to_act(tier)}\n"
            f"1. Each person's pairing string is {_socket_url(remote)}#token=TOKEN&id=BROWSER_ID\n"
            "2. Beside their agent, they run bbridge serve --via 'PAIRING_STRING' and follow its steps.\n"
            f"   For an agent with no gateway, they paste that string into the extension from {remote}/\n"
            f"   and run: bbridge settings --url {agents}/mcp/BROWSER_ID --bearer TOKEN"
        ) + "".join(f"\n{line}" for line in _local_only_note(bridge))

    def _agent_url(self, bridge: Bridge, usual: str) -> str:
        if not bridge.gate.local_agents_only:
            return usual
        return f"http://127.0.0.1:{urlsplit(bridge.listeners.url() or '').port}"

    def _urls(self, bridge: Bridge) -> tuple[str, str]:
        """The address for another machine, and the one for this machine."""
        if public_url := self._settings.public_url:
            return str(public_url), str(public_url)
        bound = bridge.listeners.url() or "http://YOUR_PROXY"
        url = urlsplit(bound)
        if url.hostname not in _ANY_ADDRESS:
            return bound, bound
        return f"{url.scheme}://{_own_address()}:{url.port}", f"{url.scheme}://127.0.0.1:{url.port}"


def _log_policy(policy: Policy) -> None:
    sites = "listed" if policy.restricts_urls else "any"
    log.info("policy", permission=policy.permission, foreign_tabs=policy.allow_foreign_tabs, sites=sites)
    for site in policy.allow_sites:
        log.info("allowed", site=site)
    for pattern in policy.allow_urls:
        log.info("allowed", url=pattern)


def _via_lines(via: Via, gateway: GatewaySettings, show_secrets: bool) -> list[str]:
    # The relay's page offers the extension too, but its operator could have changed that copy.
    command = command_line([*own_command(), "extension", "--browser", "chromium", "--out", "bbridge.zip"])
    first = f"1. Write the extension (or --browser firefox), and load it in the person's browser: {command}"
    if not show_secrets:
        return [
            first,
            "2. Paste the pairing string into the extension's options page. It is shown on a terminal only.",
            f"   Or add --via and --token to that command. The token comes from {gateway.token_source}",
        ]
    pairing = pairing_string(via.relay.socket_url, via.browser_token(gateway.tokens[0]), via.browser_id)
    return [first, f"2. Paste this into the extension's options page: {pairing}"]


def _how_to_act(tier: Tier) -> str:
    if tier != Tier.READ:
        return ""
    return " To let agents open pages, click and type, add --permission navigate-allowlist."


def _local_only_note(bridge: Bridge) -> list[str]:
    note = "   Only agents on this machine are served. For others, add --host 0.0.0.0."
    return [note] if bridge.gate.local_agents_only else []


def _agent_lines(gateway: GatewaySettings, url: str, show_secrets: bool) -> list[str]:
    key = agent_key(gateway.tokens[0]) if show_secrets else "AGENT_KEY"
    command = [*own_command(), "settings"]
    command += [] if url == f"http://127.0.0.1:{DEFAULT_PORT}" else ["--url", f"{url}/mcp"]
    if gateway.token_source != str(stored_token_path()) or host_of(url) != "127.0.0.1":
        command += ["--bearer", key if show_secrets else "TOKEN"]
    header = f" with 'Authorization: Bearer {key}'" if gateway.needs_bearer else ""
    titles = ", ".join(client.title for client in CLIENTS.values())
    return [
        f"3. Give the agent {url}/mcp{header}.",
        f"   Settings for {titles}:",
        f"   {command_line(command)}",
    ]


def _socket_url(url: str) -> str:
    return f"ws{url.removeprefix('http')}/"


def _own_address() -> str:
    """The first interface's address beyond loopback, or else the host's name. No network is asked."""
    import psutil  # An agent that starts us over stdio waits for every import.

    stats = psutil.net_if_stats()
    for name, addresses in psutil.net_if_addrs().items():
        for each in addresses if name in stats and stats[name].isup else ():
            if each.family == socket.AF_INET and not each.address.startswith(("127.", "169.254.")):
                return each.address
    return socket.gethostname()
