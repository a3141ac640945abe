"""Where to listen, and listening there with errors that name the option to change."""

import errno
import os
import re
import socket
import sys
from dataclasses import dataclass
from typing import Any

from twisted.internet import endpoints
from twisted.internet.defer import Deferred, gatherResults, maybeDeferred
from twisted.internet.error import CannotListenError
from twisted.protocols.policies import WrappingFactory
from twisted.python.failure import Failure

from bbridge.core import log
from bbridge.core.addresses import is_ip_literal
from bbridge.core.errors import ConfigError

ANY_HOST = "0.0.0.0"
_BACKLOG = 4096  # Twisted's 50 would overflow when every browser reconnects at once.
_WINDOWS_SOCKETS = 480  # Past 512, Python's select() fails there and takes the process with it.
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_EXPECTED = "expected an endpoint such as tcp:17833, unix:PATH or ssl:443:privateKey=KEY:certKey=CERT"


class PortTaken(ConfigError):
    pass


@dataclass(frozen=True)
class Address:
    """`host` and `port` are known unless it was given as an endpoint string."""

    option: str
    endpoint: str
    host: str = ""
    port: int | None = None
    is_default_host: bool = False
    """No host was given. It listens on every interface, but serves agents on this machine only."""

    @property
    def is_local(self) -> bool:
        return bool(re.search(r"^unix:|:interface=(?:127\.[0-9.]+|\\:\\:1)(?::|$)", self.endpoint))


def parse_port(option: str, typed: str) -> int:
    text = typed.strip()
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
        raise ConfigError(f"{option} {typed!r}: expected a port number from 0 to 65535")
    return int(text)


def tcp_address(option: str, typed_host: str | None, port: int) -> Address:
    host = (typed_host or ANY_HOST).strip().strip("[]")
    if not is_ip_literal(host):
        try:
            host = socket.gethostbyname(host)
        except (OSError, UnicodeError):
            raise ConfigError(
                f"--host {typed_host!r}: expected an address of this machine, with no port"
            ) from None
    endpoint = f"tcp:{port}:interface={endpoints.quoteStringArgument(host)}"
    return Address(option, endpoint, host, port, is_default_host=not typed_host)


def parse_address(option: str, typed: str, default_host: str | None) -> Address:
    """A port, IP:PORT, or a Twisted endpoint string."""
    host, colon, port = typed.strip().rpartition(":")
    if not colon or host in ("", "localhost") or is_ip_literal(host):
        return tcp_address(option, host or default_host, parse_port(option, port))
    return Address(option, typed.strip())


class Listeners:
    def __init__(self, service: str, addresses: list[Address], factory: Any, reactor: Any) -> None:
        self.ports: list[Any] = []
        self._service = service
        self._addresses = addresses
        self._factory = SocketLimit(factory, reactor) if sys.platform == "win32" else factory
        self._reactor = reactor

    def start(self) -> None:
        for address in self._addresses:
            self.ports.append(self._listen(address))
        for port in self.ports:
            log.info("listening", service=self._service, address=describe(port.getHost()))

    def stop(self) -> Deferred[Any]:
        ports, self.ports = self.ports, []
        return gatherResults([maybeDeferred(port.stopListening) for port in ports])

    def url(self) -> str | None:
        """The URL of the first TCP port, with the address that it is bound to."""
        for address, port in zip(self._addresses, self.ports, strict=False):
            if hasattr(port.getHost(), "port"):
                scheme = "https" if address.endpoint.startswith(("ssl:", "tls:")) else "http"
                return f"{scheme}://{describe(port.getHost())}"
        return None

    def _listen(self, address: Address) -> Any:
        check_overlapping_address(address)
        outcomes: list[Any] = []
        try:
            endpoint = endpoints.serverFromString(self._reactor, address.endpoint)
        except Exception as error:  # Each kind of endpoint fails in its own way.
            raise ConfigError(
                f"{address.option} {address.endpoint!r}: {_first_line(error)}; {_EXPECTED}"
            ) from None
        endpoint.listen(self._factory).addBoth(outcomes.append)
        if not outcomes:
            raise ConfigError(f"{address.option} {address.endpoint!r}: {_EXPECTED}")
        port = outcomes[0]
        if isinstance(port, Failure):
            raise _cannot_listen(address, port.value)
        if hasattr(port, "socket"):
            port.socket.listen(_BACKLOG)
        return port


class SocketLimit(WrappingFactory):
    """Closes new connections while the reactor watches as many sockets as it can on Windows."""

    noisy = False

    def __init__(self, factory: Any, reactor: Any) -> None:
        super().__init__(factory)
        self._reactor = reactor

    def buildProtocol(self, addr: Any) -> Any:
        if len({*self._reactor.getReaders(), *self._reactor.getWriters()}) < _WINDOWS_SOCKETS:
            return self.wrappedFactory.buildProtocol(addr)
        log.rationed("connection_refused", reason=f"Windows allows {_WINDOWS_SOCKETS} connections at once")
        return None


def check_overlapping_address(address: Address, platform: str = sys.platform) -> None:
    """Raise PortTaken if a listener on all addresses and one on a single address would share the port.

    Linux refuses the second of them. macOS and Windows accept both, and then split the callers between them.
    """
    if platform == "linux" or not address.port:
        return
    is_ipv6 = ":" in address.host
    other = _LOOPBACK.get(address.host, "::" if is_ipv6 else "0.0.0.0")
    try:
        with socket.socket(socket.AF_INET6 if is_ipv6 else socket.AF_INET) as probe:
            if platform != "win32":  # Ignores closed connections. On Windows it would ignore listeners too.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((other, address.port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise _cannot_listen(address, error) from None


def describe(address: Any) -> str:
    if not hasattr(address, "port"):
        return f"unix:{os.fsdecode(address.name or '')}"
    return f"[{address.host}]:{address.port}" if ":" in address.host else f"{address.host}:{address.port}"


def _cannot_listen(address: Address, error: BaseException | None) -> ConfigError:
    cause = error.socketError if isinstance(error, CannotListenError) else error
    place = repr(address.endpoint) if address.port is None else f"port {address.port}"
    code = getattr(cause, "errno", None)
    if code == errno.EADDRINUSE:
        option = "--relay (--port for `bbridge relay`)" if address.option == "--relay" else address.option
        return PortTaken(f"{place} is already in use; stop what holds it, or pick another with {option}")
    if code == errno.EADDRNOTAVAIL and address.host:
        return ConfigError(
            f"--host {address.host} is not an address of this machine; 0.0.0.0 means all of them"
        )
    return ConfigError(f"cannot listen on {place}: {_first_line(cause)}; change {address.option}")


def _first_line(error: object) -> str:
    return (str(error).splitlines() or [type(error).__name__])[0]
