"""The seams between the layers. An `owner` is always a token's fingerprint."""

from typing import Any

from twisted.internet.defer import Deferred
from zope.interface import Attribute, Interface


class ITokenRegistry(Interface):
    """What tells a gateway from a relay."""

    def admits(owner: str, browser_id: str) -> bool:
        """Whether this token may be, or may use, the browser with this id."""

    def owners_of(browser_id: str) -> tuple[str, ...]:
        """Every token that is admitted for this id."""

    def proof_key_of(owner: str) -> str | None:
        """The token's proof key. None for a registry line that has only the fingerprint."""


class IBrowserLink(Interface):
    """A browser that has logged in."""

    owner: str = Attribute("The fingerprint of the token that it presented.")
    browser_id: str = Attribute("The id that it asked for.")
    instance: str = Attribute("The same for each connection of one running extension; empty if unknown.")
    client: dict[str, str] = Attribute("The extension's name, version and browser.")
    state: dict[str, Any] = Attribute("The state that the extension last reported.")
    calls_in_flight: int = Attribute("How many calls await an answer.")

    def call(
        method: str, params: dict[str, Any], agent: str, key_id: str = "", session: str = ""
    ) -> Deferred[dict[str, Any]]:
        """Send one request, once. Fails with ToolError; cancelling tells the browser to stop."""

    def close(code: int, reason: str) -> None:
        """Fail the calls in flight, give up the slot and close the socket."""


class ILinkSocket(Interface):
    """What a link needs from its connection."""

    congested: bool = Attribute("Whether the browser has too much still to read.")

    def send(message: bytes) -> None:
        """Send one JSON message."""

    def send_piece(piece: bytes) -> None:
        """Send one piece of a transfer."""

    def hang_up(code: int, reason: str) -> None:
        """Tell the browser why, and close."""


class IFrameSocket(Interface):
    """What a connection needs from its WebSocket, whichever side dialled."""

    congested: bool = Attribute("Whether the peer has too much still to read.")
    peer_close: tuple[int | None, str] = Attribute("The code and reason with which the peer has closed.")

    def send(frame: bytes) -> None:
        """Send one binary message."""

    def throttle(source: Any) -> None:
        """From now on, stop reading the socket `source` whenever this one's peer is behind."""

    def welcomed() -> None:
        """The login was accepted, so the limits for strangers no longer apply."""

    def hang_up(code: int, reason: str) -> None:
        """Start the closing handshake."""
