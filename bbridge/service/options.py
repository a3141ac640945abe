"""The command line of `twistd bbridge`."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from twisted.python import usage

from bbridge import __version__
from bbridge.core.addresses import DEFAULT_PORT
from bbridge.core.errors import ConfigError
from bbridge.service.options_file import with_options_files
from bbridge.service.settings import Settings, read_settings

BARE_TOKEN = "\0"  # No real argument can hold this.


def _repeatable(name: str, doc: str) -> Callable[["Options", str], None]:
    def add(self: "Options", value: str) -> None:
        self[name].append(value)

    add.__doc__ = f"{doc} Repeatable."
    return add


class Options(usage.Options):
    synopsis = "Usage: bbridge serve | bbridge mcp | twistd -n bbridge [options]"
    longdesc = "A gateway or relay that lets agents use a person's real browser, over MCP."
    settings: Settings

    optFlags: ClassVar[list[list[Any]]] = [
        ["allow-foreign-tabs", None, "Agents may use tabs that they don't own."],
        ["oauth", None, "Let clients sign in by OAuth, with consent in the extension. Needs --public-url."],
        ["stdio", None, "Also serve MCP on stdin and stdout."],
    ]
    optParameters: ClassVar[list[list[Any]]] = [
        ["host", None, None, "The address to listen on. [default: all, but agents on this machine only]"],
        ["port", None, None, f"The port to listen on; 0 picks a free one. [default: {DEFAULT_PORT}]"],
        ["permission", None, "read-only", "read-only, navigate-allowlist or full."],
        ["mcp-auth", None, "bearer", "bearer, or none on a trusted network."],
        ["public-url", None, None, "The address that others use, behind a proxy."],
        ["via", None, None, "A relay's pairing string: meet the browser there. [or BROWSER_BRIDGE_VIA]"],
        ["browser-id", None, None, "With --stdio: the browser to use. [default: default]"],
        ["agent", None, None, "With --stdio: the agent's name. [default: one of its own]"],
        ["format", None, None, "With --stdio: replies as json or text. [default: json]"],
        ["max-bytes", None, None, "With --stdio: the most text in a reply, unless a call gives maxBytes."],
        ["binary", None, None, "With --stdio: embed a download's bytes, or omit them. [default: embed]"],
        ["bearer", None, None, "With --stdio: a key, with which calls go to the gateway on the port."],
        ["secret", None, None, "The file whose secret signs keys, made if it is missing."],
        ["relay-tokens", None, None, "The relay's registry: a file of ID=TOKEN lines, read again on SIGHUP."],
        ["files-dir", None, None, "The only folder that uploads read and downloads write by path."],
        ["audit-log", None, None, "A file that gets one JSON line for each call."],
        ["options-file", None, None, "A file of further options, in which backslashes need no quoting."],
        ["metrics", None, None, "Serve Prometheus metrics on this endpoint, or this port of 127.0.0.1."],
    ]

    opt_token = _repeatable(
        "token", "The gateway's token. Bare or absent: BROWSER_BRIDGE_TOKEN or the stored one."
    )
    opt_listen = _repeatable(
        "listen", "A Twisted endpoint (ssl:, systemd:, unix:) in place of host and port."
    )
    opt_allow_url = _repeatable("allow-url", "A regular expression for the URLs that agents may reach.")
    opt_allow_site = _repeatable("allow-site", "A host, or *.example.com, that agents may reach.")
    opt_relay = _repeatable("relay", "Run the relay on this port or endpoint.")
    opt_relay_token = _repeatable("relay-token", "One browser of the relay, as ID=TOKEN.")
    opt_trusted_proxy = _repeatable(
        "trusted-proxy", "Believe X-Forwarded-For from this IP, network or 'unix'."
    )

    def __init__(self) -> None:
        super().__init__()
        for name in ("token", "listen", "allow-url", "allow-site", "relay", "relay-token", "trusted-proxy"):
            self[name] = []

    def opt_version(self) -> None:
        """Print bbridge's version and exit."""
        print(f"bbridge {__version__}")
        sys.exit(0)

    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        try:
            words = with_options_files(sys.argv[1:] if options is None else options)
            for index, word in enumerate(words):
                if word == "--token" and (index + 1 == len(words) or words[index + 1].startswith("--")):
                    words[index] = f"--token={BARE_TOKEN}"
            super().parseOptions(words)
        except (usage.UsageError, ConfigError) as error:
            if self.parent is None:
                raise usage.UsageError(str(error)) from None
            sys.exit(f"bbridge: {error}")  # twistd would bury the line under all of its own help.

    def parseArgs(self, *words: str) -> None:
        if words:  # They are not shown, because one may be a token.
            raise usage.UsageError("a value has no option before it; repeat the option for each value")

    def postOptions(self) -> None:
        if self["options-file"] is not None:  # Twisted takes a shortened name, which was not expanded.
            raise usage.UsageError("write --options-file in full")
        tokens = [None if token == BARE_TOKEN else token for token in self["token"]]
        self.settings = read_settings({**self, "token": tokens})
        # twistd's default pid file would stop a second gateway, or agent, in the same folder.
        twistd = self.parent
        if twistd is not None and twistd.get("nodaemon") and twistd.get("pidfile") == "twistd.pid":
            twistd["pidfile"] = ""
        if twistd is not None and self["stdio"] and not twistd.get("nodaemon", True):
            raise usage.UsageError("--stdio needs the foreground; run twistd with -n")
