"""A TLS client that trusts what the system trusts.

Twisted's own uses pyOpenSSL, which finds no roots on Windows or macOS. truststore asks the system, but
only through Python's ssl module, so this runs that module's connection over a Twisted transport.
"""

import ssl
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import truststore
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.protocol import connectionDone
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure
from zope.interface import implementer

_READ_BYTES = 1 << 16


@implementer(IStreamClientEndpoint)
class TlsEndpoint:
    def __init__(self, plain: IStreamClientEndpoint, host: str) -> None:
        self._plain, self._host = plain, host
        self._context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._context.set_default_verify_paths()  # Adds SSL_CERT_FILE to the system's roots.

    def connect(self, protocolFactory: Any) -> Deferred[Any]:
        factory: Any = WrappingFactory(protocolFactory)
        factory.noisy = False
        factory.protocol = lambda factory, inner: _Tls(factory, inner, self._context, self._host)
        connecting: Deferred[Any] = self._plain.connect(factory)
        return connecting.addCallback(lambda tls: tls.wrappedProtocol)


class _Tls(ProtocolWrapper):
    def __init__(self, factory: Any, inner: Any, context: ssl.SSLContext, host: str) -> None:
        super().__init__(factory, inner)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._session = context.wrap_bio(self._incoming, self._outgoing, server_hostname=host)
        self._verified = False
        self._unsent = b""
        self._failure: Failure | None = None

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._advance()

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def dataReceived(self, data: bytes) -> None:
        self._incoming.write(data)
        if received := self._advance(reading=True):
            self.wrappedProtocol.dataReceived(received)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.factory.unregisterProtocol(self)
        self.wrappedProtocol.connectionLost(self._failure or reason)

    def _advance(self, reading: bool = False) -> bytes:
        """Go as far as the bytes at hand allow, and return what the server said."""
        transport: Any = self.transport
        received = b""
        if self._failure:
            return received
        try:
            with suppress(ssl.SSLWantReadError):
                if not self._verified:
                    self._session.do_handshake()  # truststore checks the certificate as this ends.
                    self._verified = True
                if self._unsent:
                    self._unsent = self._unsent[self._session.write(self._unsent) :]
                while reading and (data := self._session.read(_READ_BYTES)):
                    received += data
        except OSError:
            self._failure = Failure()
            transport.abortConnection()
        else:
            transport.write(self._outgoing.read())
        return received
