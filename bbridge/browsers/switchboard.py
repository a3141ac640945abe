"""What the links of one gateway or relay share."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet.interfaces import IReactorTime

from bbridge.browsers.keyring import Keyring
from bbridge.browsers.matcher import Matcher
from bbridge.browsers.refused import Refusal, RefusedBrowsers
from bbridge.browsers.slots import Slots
from bbridge.core import log, wire
from bbridge.core.channel import Responder
from bbridge.core.interfaces import IBrowserLink, ITokenRegistry
from bbridge.core.logins import LoginThrottle
from bbridge.core.noise import NoiseError
from bbridge.core.policy import Policy
from bbridge.core.signing import Signer
from bbridge.core.timeouts import Timeouts
from bbridge.core.tokens import BROWSER_ID_RULE, DEFAULT_NAME, fingerprint, is_browser_id
from bbridge.core.via import Via
from bbridge.core.wire import Close
from bbridge.documents.pool import TaskPool

_STOPPING = Refusal(Close.GOING_AWAY, "the gateway is stopping")
_TOO_MANY = "too many failed logins"


class Switchboard:
    def __init__(
        self, name: str, registry: ITokenRegistry, policy: Policy, clock: IReactorTime, signer: Signer
    ) -> None:
        self.name = name
        self.policy = policy
        self.clock = clock
        self.timeouts = Timeouts(clock)
        self.slots = Slots(registry)
        self.logins = LoginThrottle(clock.seconds)
        self.keys = Keyring(self.slots, policy, signer)
        self.tasks = TaskPool()
        # Tasks that need no child process.
        self.quick_tasks: dict[str, Callable[[IBrowserLink, dict[str, Any]], dict[str, Any]]] = {
            "signKey": lambda link, params: {"key": self.keys.sign(link, params.get("key"))}
        }
        self.welcome = wire.welcome(policy)
        self.refusals: Counter[str] = Counter()
        self.refused = RefusedBrowsers(clock.seconds)
        self.stopping = False
        self.matcher = Matcher(self.timeouts)
        self.via: Via | None = None
        self.relay_problem = "it has not answered yet"  # With --via: why the gateway is not at the relay.

    @property
    def default_id(self) -> str:
        """The browser that /mcp reaches."""
        return self.via.browser_id if self.via else DEFAULT_NAME

    def judge_hello(self, hello: wire.Hello, address: str) -> Responder | Refusal:
        """The handshake that may go on, or why the hello is refused."""
        if self.stopping:
            return _STOPPING
        browser_id, valid_id = hello.browser_id, is_browser_id(hello.browser_id)
        if hello.proto != wire.PROTOCOL:
            return self._mismatch(hello, address)
        if not hello.noise:
            return Refusal(Close.NO_HELLO, "the hello has no handshake")
        responder = self._responder(hello) if valid_id else None
        if locked := self._locked(browser_id, address, responder.owner if responder else None):
            return locked
        if responder:
            return responder
        if valid_id:
            return self._token_refused(browser_id, address)
        self.logins.failed(address)
        return Refusal(Close.BAD_ID, f"a browser id is {BROWSER_ID_RULE}")

    def judge_login(self, login: wire.Login, owner: str, browser_id: str, address: str) -> Refusal | None:
        """An agent key is enough for the handshake, so the browser must also show the token itself."""
        if self.stopping:
            return _STOPPING
        admitted = fingerprint(login.token) == owner and self.slots.registry.admits(owner, browser_id)
        if locked := self._locked(browser_id, address, owner if admitted else None):
            return locked
        if not admitted:
            return self._token_refused(browser_id, address)
        self.logins.succeeded(address, owner)
        self.refused.forget(owner, browser_id)
        return None

    def note_refusal(self, code: int, address: str, reason: str) -> None:
        """Count and log a refusal, by its HTTP status or close code."""
        self.refusals[str(code)] += 1
        log.rationed("refused", service=self.name, code=int(code), address=address, reason=reason)

    def _responder(self, hello: wire.Hello) -> Responder | None:
        for owner in self.keys.owners_of(hello.browser_id):
            with suppress(NoiseError):
                responder = Responder(hello, owner)
                return responder if self.slots.registry.admits(owner, hello.browser_id) else None
        return None

    def _locked(self, browser_id: str, address: str, owner: str | None) -> Refusal | None:
        if not (wait := self.logins.wait_for(address, owner)):
            return None
        if is_browser_id(browser_id):
            self.refused.note(browser_id, Refusal(Close.TRY_LATER, _TOO_MANY))
        return Refusal(Close.TRY_LATER, f"{_TOO_MANY} from this address; try again in {wait} s")

    def _token_refused(self, browser_id: str, address: str) -> Refusal:
        self.logins.failed(address)
        self.refused.note(browser_id, refusal := Refusal(Close.TOKEN_REFUSED, "token refused"))
        return refusal

    def _mismatch(self, hello: wire.Hello, address: str) -> Refusal:
        is_later = (hello.proto or 0) > wire.PROTOCOL
        # An earlier extension names its token, so a stranger cannot have the browser called outdated.
        owner = fingerprint(hello.token)
        admitted = is_browser_id(hello.browser_id) and self.slots.registry.admits(owner, hello.browser_id)
        if locked := self._locked(hello.browser_id, address, owner if admitted else None):
            return locked
        outdated = "gateway" if is_later else "extension"
        refusal = Refusal(
            Close.PROTOCOL_MISMATCH, f"this gateway speaks protocol {wire.PROTOCOL}; update the {outdated}"
        )
        if admitted:
            self.refused.note(hello.browser_id, refusal, owner)
            return refusal
        self.logins.failed(address)
        if is_later and is_browser_id(hello.browser_id):
            self.refused.note(hello.browser_id, refusal)
        return refusal
