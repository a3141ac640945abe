"""Signs keys and checks them. Which of them still stand is the browser's to say, in its state."""

import math
import time
from collections.abc import Mapping
from typing import Any

from bbridge.browsers.slots import Slots
from bbridge.core import limits
from bbridge.core.errors import ConfigError, ToolError
from bbridge.core.interfaces import IBrowserLink
from bbridge.core.keys import Key, Terms, checked_key_id
from bbridge.core.policy import Policy
from bbridge.core.signing import Expired, Signer
from bbridge.core.tokens import KEY_PREFIX

_REMEMBERED = 50_000
_NOBODY = "-" * 64
_NEW_KEY = "Ask the person for a new key."


class KeyRefused(ToolError):
    """A key of ours that no longer opens its browser."""

    def __init__(self, message: str) -> None:
        super().__init__("permission_denied", message, _NEW_KEY)


class Keyring:
    def __init__(self, slots: Slots, policy: Policy, signer: Signer) -> None:
        self.signer = signer
        self._slots = slots
        self._policy = policy
        # The keys that stood when each browser left, and when that was.
        self._last_known: dict[tuple[str, str], tuple[tuple[str, ...], float]] = {}

    def read(self, bearer: str, browser_id: str) -> tuple[str, Key] | None:
        """The owner and the key, if we signed it for a token that this id admits. Raises KeyRefused."""
        for owner in self.owners_of(browser_id):
            try:
                claims = self.signer.read(bearer.removeprefix(KEY_PREFIX), *_purpose(owner, browser_id))
            except Expired:
                raise KeyRefused("This key has expired.") from None
            except ConfigError:  # There is no secret, so there are no keys.
                return None
            if claims:
                return owner, Key.from_claims(claims)
        return None

    def check(self, owner: str, key: Key) -> None:
        """Raise KeyRefused unless the key stands, as far as is known here."""
        if link := self._slots.find(owner, key.browser_id):
            stands = key.id in _standing(link)
        else:
            standing, left = self._last_known.get((owner, key.browser_id), ((), 0))
            stands = key.id in standing or key.made > left  # It may have been made at another relay since.
        if time.time() >= key.ends:
            raise KeyRefused("This key has expired.")
        if not stands:
            raise KeyRefused("This key has been revoked.")

    def signatures(self, unsigned: str, browser_id: str) -> list[str]:
        """What a key that begins with `unsigned` may end in."""
        try:
            return [
                self.signer.signature(unsigned, *_purpose(each, browser_id))
                for each in self.owners_of(browser_id)
            ]
        except ConfigError:
            return []

    def left(self, link: IBrowserLink) -> None:
        self._last_known.pop(slot := (link.owner, link.browser_id), None)
        self._last_known[slot] = _standing(link), time.time()
        if len(self._last_known) > _REMEMBERED:
            del self._last_known[next(iter(self._last_known))]

    def keeper(self, owner: str, browser_id: str) -> IBrowserLink:
        """The browser, if it is there to make, list and revoke keys."""
        if (link := self._slots.find(owner, browser_id)) is None:
            message = f"Browser '{browser_id}' is not connected, and it is the browser that keeps the keys."
            raise ToolError("browser_disconnected", message)
        return link

    def allowed_terms(self, fields: Mapping[str, Any]) -> Terms:
        """Raises ToolError unless a key can be made on these terms."""
        terms = Terms.parse(fields)
        terms.check_within(self._policy)
        try:
            self.signer.derive()
        except ConfigError:
            hint = "Start it with --secret FILE, where it may write."
            raise ToolError(
                "write_failed", "The gateway cannot keep a secret to sign keys with.", hint
            ) from None
        return terms

    def sign(self, link: IBrowserLink, kept: Any, client: str = "") -> str:
        """The text of a key that the browser keeps, from its `id` and its terms."""
        terms, now = self.allowed_terms(kept if isinstance(kept, dict) else {}), time.time()
        limited = (terms.name, terms.tier, terms.sites, link.browser_id)
        key = Key(
            checked_key_id(kept.get("id")), *limited, round(now, 3), math.ceil(now + terms.seconds), client
        )
        return KEY_PREFIX + self.signer.sign(key.claims(), *_purpose(link.owner, link.browser_id))

    def owners_of(self, browser_id: str) -> tuple[str, ...]:
        # An unknown id costs the same work as a known one.
        return self._slots.registry.owners_of(browser_id) or (_NOBODY,)


def _purpose(owner: str, browser_id: str) -> tuple[str, ...]:
    return "key", owner, browser_id


def _standing(link: IBrowserLink) -> tuple[str, ...]:
    ids = link.state.get("keys")
    return (
        tuple(each[:16] for each in ids[: limits.KEYS] if isinstance(each, str))
        if isinstance(ids, list)
        else ()
    )
