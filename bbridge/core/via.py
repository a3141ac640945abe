"""--via: a gateway and its browser meet at a relay. Each needs the relay's token as well as their own."""

import base64
import os
from dataclasses import dataclass, field
from urllib.parse import quote

from bbridge.core.errors import ConfigError
from bbridge.core.gateway_address import Address
from bbridge.core.tokens import DEFAULT_NAME, VIA_PREFIX, clean_token

VIA_VARIABLE = "BROWSER_BRIDGE_VIA"
_EXAMPLE = "'wss://relay.example.com/#token=RELAY_TOKEN&id=BROWSER_ID'"


@dataclass(frozen=True, slots=True)
class Via:
    relay: Address = field(repr=False)
    relay_token: str = field(repr=False)

    @classmethod
    def parse(cls, typed: str, where: str) -> "Via":
        """A relay's pairing string. Errors name `where`, and never a token."""
        try:
            relay = Address.parse(typed)
        except ConfigError:
            relay = None
        if relay is None or not relay.token:
            raise ConfigError(f"{where}: expected the relay's pairing string, in quotes, such as {_EXAMPLE}")
        if "_" in relay.host:  # Twisted will not look up such a name.
            raise ConfigError(f"{where}: {relay.host} is not a valid host name; give its IP address")
        return cls(relay, clean_token(relay.token, where))

    @property
    def browser_id(self) -> str:
        return self.relay.browser_id

    @property
    def place(self) -> str:
        """The relay and the browser id, without the token."""
        return f"{self.relay.socket_url}?browserId={self.browser_id}"

    def check_apart(self, gateway_token: str) -> None:
        if gateway_token == self.relay_token:
            raise ConfigError(
                "the gateway's token is the one in --via, so the relay could read the link; "
                "give the gateway its own, which `bbridge token` makes"
            )

    def browser_token(self, gateway_token: str) -> str:
        """Both tokens as one, so that this pairing too is an address, a token and an id.

        The gateway's comes first: cut short, it would be one that the relay could guess.
        """
        self.check_apart(gateway_token)
        encoded = base64.urlsafe_b64encode(gateway_token.encode()).decode().rstrip("=")
        return f"{VIA_PREFIX}{encoded}.{self.relay_token}"


def find_via(option: str | None) -> Via | None:
    if option is not None:
        return Via.parse(option, "--via")
    typed = os.environ.get(VIA_VARIABLE, "").strip()
    return Via.parse(typed, VIA_VARIABLE) if typed else None


def pairing_string(socket_url: str, token: str, browser_id: str) -> str:
    named = "" if browser_id == DEFAULT_NAME else f"&id={browser_id}"
    return f"{socket_url}#token={quote(token, safe='')}{named}"
