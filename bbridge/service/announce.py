"""What to do next, printed at start-up. Tokens and agent keys go to a terminal only."""

import socket
import sys
from contextlib import suppress
from typing import TextIO
from urllib.parse import quote, urlsplit

from twisted.application.service import Service

from bbridge import __version__, client_settings
from bbridge.core import log
from bbridge.core.addresses import DEFAULT_PORT
from bbridge.core.tokens import DEFAULT_NAME, agent_key
from bbridge.service.bridge import Bridge
from bbridge.service.kept_token import kept_token_path
from bbridge.service.settings import GatewaySettings, Settings

_ANY_ADDRESS = ("0.0.0.0", "::")
_SIOCGIFADDR = 0x8915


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
        settings, token = self._settings, gateway.tokens[0]
        remote, local = self._urls(bridge)
        socket_url = f"ws{remote.removeprefix('http')}/"
        lines = [
            f"\nbbridge {__version__} is running, with the {settings.policy.permission} tier.\n",
            f"1. In the person's browser, open {remote}/ and install the extension.",
        ]
        if show_secrets:
            browser_id = settings.stdio.browser_id if settings.stdio else DEFAULT_NAME
            named = "" if browser_id == DEFAULT_NAME else f"&id={browser_id}"
            lines += [
                "2. Paste this into the extension's options page:\n",
                f"     {socket_url}#token={quote(token, safe='')}{named}\n",
                f"   That is the address {socket_url} and the token {token}",
            ]
        else:
            lines += [
                f"2. In the extension's options page, enter the address {socket_url} and the token.",
                f"   The token is shown on a terminal only. It comes from {gateway.token_source}",
            ]
        if not settings.stdio:
            key = (agent_key(token) if show_secrets else "AGENT_KEY") if gateway.needs_bearer else None
            note = " (`bbridge token --agent-key TOKEN` prints AGENT_KEY)" if key == "AGENT_KEY" else ""
            lines += [
                f"3. Give the agent one of these settings{note}:\n",
                client_settings.render(f"{local}/mcp", key, self._stdio_command(gateway)),
            ]
        return "\n".join(lines) + "\n"

    def _relay_text(self, bridge: Bridge) -> str:
        remote, _ = self._urls(bridge)
        tier = self._settings.policy.permission
        return (
            f"\nThe bbridge {__version__} relay is running, with the {tier} tier.\n\n"
            f"1. Each person opens {remote}/ and installs the extension.\n"
            f"2. They enter the address ws{remote.removeprefix('http')}/ with their browser id and token.\n"
            f"3. Their agent uses {remote}/mcp/BROWSER_ID with 'Authorization: Bearer AGENT_KEY'.\n"
        )

    def _urls(self, bridge: Bridge) -> tuple[str, str]:
        """The address for another machine, and the one for this machine."""
        if public_url := self._settings.public_url:
            return str(public_url), str(public_url)
        bound = bridge.listeners.url() or "http://YOUR_PROXY"
        url = urlsplit(bound)
        if url.hostname not in _ANY_ADDRESS:
            return bound, bound
        return f"{url.scheme}://{_own_address()}:{url.port}", f"{url.scheme}://127.0.0.1:{url.port}"

    def _stdio_command(self, gateway: GatewaySettings) -> list[str] | None:
        """A command that would reach this same gateway, if there is one that holds no token."""
        address, policy = gateway.addresses[0], self._settings.policy
        if not address.port or gateway.token_source != str(kept_token_path()):
            return None
        command = [sys.executable, "-m", "bbridge", "mcp", f"--permission={policy.permission}"]
        command += [] if address.host == "0.0.0.0" else [f"--host={address.host}"]
        command += [] if address.port == DEFAULT_PORT else [f"--port={address.port}"]
        command += [f"--allow-url={pattern}" for pattern in policy.allow_urls]
        command += [f"--allow-site={site}" for site in policy.allow_sites]
        return command + ["--allow-foreign-tabs"] * policy.allow_foreign_tabs


def _own_address() -> str:
    """The first interface's address beyond loopback, or else the host's name. No network is asked."""
    if sys.platform == "linux":
        import fcntl

        for _, interface in socket.if_nameindex():
            with suppress(OSError), socket.socket() as handle:
                reply = fcntl.ioctl(handle, _SIOCGIFADDR, interface.encode().ljust(40, b"\0"))
                if not (address := socket.inet_ntoa(reply[20:24])).startswith("127."):
                    return address
    return socket.gethostname()
