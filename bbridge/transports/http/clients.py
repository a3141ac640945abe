"""Who is at the other end of a connection, and how much of the server each of them holds."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from bbridge.core import limits
from bbridge.core.errors import ConfigError

UNIX = "unix"


class Proxies:
    """The proxies whose X-Forwarded-For is believed."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self._unix = UNIX in names
        self._networks = [network for name in names if name != UNIX for network in _networks(name)]

    def trusts(self, peer: str) -> bool:
        address = _parsed(peer)
        if address is None:
            return self._unix and peer == UNIX
        return any(address in network for network in self._networks)

    def client_address(self, peer: str, forwarded_for: str = "") -> str:
        """The nearest address that is not a trusted proxy. Whatever is further left, the client wrote."""
        hops = forwarded_for.split(",")
        while hops and self.trusts(peer) and _parsed(hop := hops.pop().strip()):
            peer = hop
        address = _parsed(peer)
        if isinstance(address, IPv6Address) and not address.is_loopback:  # One subscriber has a whole /64.
            return str(IPv6Network((int(address), 64), strict=False))
        return str(address or peer)


class AnonymousConnections:
    """Connections that have not shown a token yet, each known by the function that drops it."""

    def __init__(self) -> None:
        self._addresses: dict[Callable[[], None], str | None] = {}
        self._counts: Counter[str | None] = Counter()

    def __len__(self) -> int:
        return len(self._addresses)

    def has_room(self, address: str) -> bool:
        return self._counts[address] < limits.ANONYMOUS_PER_ADDRESS

    def enter(self, drop: Callable[[], None], address: str | None) -> None:
        """`address` is None for a proxy's connection, which may be anyone's."""
        if len(self._addresses) >= limits.ANONYMOUS_CONNECTIONS:
            # Real clients show a token within a round trip, so the oldest is the one least likely to.
            oldest = next(iter(self._addresses))
            self.leave(oldest)
            oldest()
        self._addresses[drop] = address
        self._counts[address] += 1

    def leave(self, drop: Callable[[], None]) -> None:
        if drop in self._addresses:
            _give_back(self._counts, self._addresses.pop(drop), 1)


class Quota:
    """How much of something each token holds."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._held: Counter[str | None] = Counter()

    def take(self, owner: str, amount: int) -> bool:
        if self._held[owner] + amount > self._limit:
            return False
        self._held[owner] += amount
        return True

    def give_back(self, owner: str, amount: int) -> None:
        _give_back(self._held, owner, amount)


def is_loopback(address: str) -> bool:
    parsed = _parsed(address)
    return bool(parsed and parsed.is_loopback)


def _give_back(counts: Counter[str | None], key: str | None, amount: int) -> None:
    counts[key] -= amount
    if counts[key] <= 0:
        del counts[key]


@lru_cache(maxsize=4096)
def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:  # Some proxies add the port.
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        names = ["127.0.0.1", "::1"] if name == "localhost" else [name.strip("[]")]
        return [ip_network(each, strict=False) for each in names]
    except ValueError:
        raise ConfigError(
            f"--trusted-proxy {name!r}: expected an IP address, a network such as 10.0.0.0/8, or unix"
        ) from None
