"""Check each link between an agent and a browser in turn, and name the first broken one and its fix."""

import re
import time
from typing import Any

from twisted.internet.error import ConnectError

from bbridge.client.connection import Client
from bbridge.client.errors import Error, printable
from bbridge.commands import target
from bbridge.commands.arguments import Parser, seconds
from bbridge.commands.failure import CommandError
from bbridge.commands.json_socket import SocketClosedError, open_socket
from bbridge.commands.reactor import run_to_end
from bbridge.core.gateway_address import Address
from bbridge.core.wire import Close
from bbridge.transports.http.endpoint import endpoint_for

_FIRST_ENCRYPTED = [2]
_UPDATE_GATEWAY = "Update bbridge on the gateway's machine; nobody has to pair again."


def run(arguments: list[str]) -> None:
    parser = Parser("doctor", __doc__)
    target.add_options(parser)
    parser.add_argument(
        "--timeout", type=seconds, default=10, metavar="S", help="seconds for each check (default: 10)"
    )
    options = parser.parse(arguments)
    address, bearer = target.resolve(options)
    run_to_end(lambda reactor: Examination(reactor, address, bearer, options.timeout).run())


class Examination:
    """Each check returns what it found, or raises CommandError with the fix."""

    def __init__(self, reactor: Any, address: Address, bearer: str | None, timeout: float) -> None:
        self._reactor, self._address = reactor, address
        self._client = Client(reactor, address, bearer, timeout)
        self._status: dict[str, Any] = {}

    async def run(self) -> None:
        checks = {
            "reachable": self._reachable,
            "token": self._token,
            "websocket": self._websocket,
            "browser": self._browser,
            "versions": self._versions,
            "round trip": self._round_trip,
        }
        for link, check in checks.items():
            if link == "websocket" and "via" in self._status:
                link, check = "relay", self._relay
            try:
                print(f"ok      {link:<12}{printable(await check())}", flush=True)
            except (CommandError, Error) as error:
                print(f"BROKEN  {link:<12}{printable(error)}", flush=True)
                raise CommandError(f"the first broken link is: {link}.") from None
        print("Every link works.")

    async def _reachable(self) -> str:
        await self._client.check_health()
        return f"{self._address.http_url} answers"

    async def _token(self) -> str:
        result = await self._client.call("browser_status", {})
        if result.is_error:
            raise CommandError(result.problem)
        self._status = result.fields
        return f"accepted, with the tier {self._status['permission']}"

    async def _websocket(self) -> str:
        address = self._address
        if self._status["connected"]:
            return "in use by the browser"
        url = f"{address.socket_url}?browserId={address.browser_id}"
        try:
            socket = await open_socket(self._reactor, endpoint_for(self._reactor, address), url)
        except (SocketClosedError, ConnectError) as error:
            raise CommandError(
                f"HTTP gets through, but a WebSocket to {address.socket_url} does not, so the extension "
                "cannot connect. Make the proxy in front pass the Upgrade and Connection headers, as the "
                f"files in deploy/ do. The detail: {error}"
            ) from None
        socket.sendClose()
        return f"{address.socket_url} accepts one"

    async def _relay(self) -> str:
        via = self._status["via"]
        if problem := via.get("problem"):
            raise CommandError(f"the gateway is not connected to {via['relay']}: {problem}.")
        return f"the gateway is connected to {via['relay']}"

    async def _browser(self) -> str:
        status, browser_id = self._status, self._status["browserId"]
        if status["connected"]:
            return f"{browser_id!r} is online"
        if _numbers(status["gatewayVersion"]) < _FIRST_ENCRYPTED:
            raise CommandError(
                f"{browser_id!r} is offline. The gateway is release {status['gatewayVersion']}, which turns "
                f"away every extension from 2.0 on. {_UPDATE_GATEWAY}"
            )
        causes = [self._explain(refused)] if (refused := status.get("refused")) else []
        if others := status.get("browsers"):
            causes.append(
                f"{'No' if causes else 'no'} browser has the id {browser_id!r}; online with this token: "
                f"{', '.join(others)}. Use {self._address.for_browser(others[0]).mcp_url} or change the id "
                "in the extension's options."
            )
        if causes:
            raise CommandError(" ".join(causes))
        needs = (
            "the pairing string that the gateway prints, not the relay's own"
            if "via" in status
            else f"this address, the token and the id {browser_id!r}"
        )
        raise CommandError(
            f"{browser_id!r} is offline. Start the browser and open the extension's popup, which says why it "
            f"is not connected. Its options need {needs}. Get the extension {self._source}"
        )

    @property
    def _source(self) -> str:
        """Where to get the extension. With --via, the browser cannot reach the gateway's page."""
        return "with `bbridge extension`." if "via" in self._status else f"at {self._address.http_url}"

    def _explain(self, refused: dict[str, Any]) -> str:
        dials = f"a browser dials in as {self._status['browserId']!r}"
        if refused["code"] == Close.TOKEN_REFUSED:
            return f"{dials}, but its token is refused. Paste the pairing string into its options again."
        if refused["code"] == Close.TRY_LATER:
            return (
                f"{dials}, but is refused, as too many logins have failed from its address. Correct or stop "
                "whatever there sends a wrong token; the lock ends within a minute."
            )
        if refused["reason"].endswith("update the gateway"):
            return f"{dials}, but its extension is newer than the gateway. {_UPDATE_GATEWAY}"
        return (
            f"{dials} with an old extension, which the gateway turns away ({refused['reason']}). "
            f"Replace it and reload it. Get the new one {self._source}"
        )

    async def _versions(self) -> str:
        gateway, extension = self._status["gatewayVersion"], self._status["client"].get("version", "unknown")
        found = f"gateway {gateway}, extension {extension}"
        if _numbers(extension) < _numbers(gateway):
            return f"{found}: it works, but is old. Get the newer one {self._source}"
        return found

    async def _round_trip(self) -> str:
        started = time.monotonic()
        try:
            result = await self._client.call("browser_tab_list", {})
        except Error:
            await self._client.check_health()  # The gateway itself may have gone.
            raise CommandError(
                "the browser is connected but does not answer. Wake its machine, or reload the extension."
            ) from None
        if result.is_error:
            raise CommandError(result.problem)
        if self._status.get("hostAccess") is False:
            raise CommandError("the extension may not read any site. Grant it access from its popup.")
        return f"the browser answered in {(time.monotonic() - started) * 1000:.0f} ms"


def _numbers(version: object) -> list[int]:
    return [int(part) for part in re.findall(r"\d{1,9}", str(version))]
