"""The relay's part of --via: it matches a browser's socket with a gateway's, and copies their messages.

A gateway keeps one socket waiting, and opens another when that one is matched. So every browser that dials
gets a path of its own, and only the gateway decides which of them it serves.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from bbridge.core import limits, log, wire
from bbridge.core.interfaces import IFrameSocket, ITokenRegistry
from bbridge.core.timeouts import Timeouts
from bbridge.core.wire import Close

_OTHER_GATEWAY = "another gateway has this browser id"
# What one end may tell the other by its close code. Any other code would blame the relay's own token or id.
_PASSED_ON = (Close.PROTOCOL_MISMATCH, Close.TRY_LATER)


@dataclass(eq=False, slots=True, repr=False)
class Peer:
    """A socket that has logged in with `via`. Until it is matched, `send` and `refuse` use its channel."""

    role: str
    owner: str
    browser_id: str
    instance: str
    socket: IFrameSocket
    send: Callable[[bytes], None]
    refuse: Callable[[int, str], None]
    partner: "Peer | None" = None

    def receive(self, frame: bytes) -> None:
        if self.partner:
            self.partner.socket.send(frame)
        else:
            self.refuse(Close.NO_HELLO, "a message came before the match")


class Matcher:
    def __init__(self, timeouts: Timeouts) -> None:
        self._timeouts = timeouts
        self._peers: dict[str, list[Peer]] = {}

    def __iter__(self) -> Iterator[Peer]:
        """Iterates over a copy, so the caller may close peers."""
        return iter([peer for peers in self._peers.values() for peer in peers])

    def join(self, peer: Peer, takes_over: bool) -> None:
        """A gateway `takes_over` when it starts, but not when it redials, so two never take turns."""
        for other in self._same_role(peer):
            if other.instance == peer.instance:
                if peer.role == "browser" or not other.partner:
                    self.close(other, Close.GOING_AWAY, "it has reconnected")
            elif peer.role == "gateway":
                if not takes_over:
                    peer.refuse(Close.REPLACED, _OTHER_GATEWAY)
                    return
                self.close(other, Close.REPLACED, _OTHER_GATEWAY)
        if len(self._same_role(peer)) >= limits.VIA_SOCKETS:
            peer.refuse(Close.TRY_LATER, "too many connections with this browser id")
            return
        peers = self._peers.setdefault(peer.browser_id, [])
        peers.append(peer)
        if waiting := next((each for each in peers if each.role != peer.role and not each.partner), None):
            self._match(peer, waiting)
        else:
            self._keep_waiting(peer)

    def leave(self, peer: Peer) -> None:
        peers = self._peers.get(peer.browser_id, [])
        if peer not in peers:
            return
        peers.remove(peer)
        if not peers:
            del self._peers[peer.browser_id]
        self._timeouts.clear(peer)
        if (partner := peer.partner) and partner in peers:
            log.info("via_ended", browser=peer.browser_id, by=peer.role)
            code, reason = peer.socket.peer_close
            if code is None or code not in _PASSED_ON:
                code, reason = Close.GOING_AWAY, f"the {peer.role} has left"
            self.close(partner, code, reason)

    def close(self, peer: Peer, code: int, reason: str) -> None:
        self.leave(peer)
        if peer.partner:  # Its channel now leads to the other end, which would take ours for a forgery.
            peer.socket.hang_up(code, reason)
        else:
            peer.refuse(code, reason)

    def use_registry(self, registry: ITokenRegistry) -> None:
        for peer in self:
            if not registry.admits(peer.owner, peer.browser_id):
                self.close(peer, Close.TOKEN_REFUSED, "token withdrawn")

    def _same_role(self, peer: Peer) -> list[Peer]:
        return [each for each in self._peers.get(peer.browser_id, ()) if each.role == peer.role]

    def _keep_waiting(self, peer: Peer) -> None:
        """The relay speaks and the peer listens: a ping from the peer could cross the match."""
        peer.send(wire.WAITING)
        self._timeouts.set(peer, limits.WAITING_SECONDS, partial(self._keep_waiting, peer))

    def _match(self, one: Peer, other: Peer) -> None:
        log.info("via_matched", browser=one.browser_id)
        for peer, partner in ((one, other), (other, one)):
            self._timeouts.clear(peer)
            peer.send(wire.MATCHED)
            peer.partner = partner
            peer.socket.throttle(partner.socket)
