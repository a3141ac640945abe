"""Connecting to a gateway's address."""

from typing import Any

import idna
from twisted.internet.abstract import isIPv6Address
from twisted.internet.endpoints import HostnameEndpoint
from twisted.internet.interfaces import IStreamClientEndpoint

from bbridge.core.errors import ConfigError
from bbridge.core.gateway_address import Address
from bbridge.transports.http.tls import TlsEndpoint


def endpoint_for(reactor: Any, address: Address) -> IStreamClientEndpoint:
    if not isIPv6Address(address.host):
        try:
            idna.encode(address.host)
        except UnicodeError:  # Twisted will not look up such a name, one with "_" for example.
            raise ConfigError(f"{address.host} is not a valid host name. Give its IP address.") from None
    endpoint: IStreamClientEndpoint = HostnameEndpoint(reactor, address.host, address.port)
    return TlsEndpoint(endpoint, address.host) if address.secure else endpoint
