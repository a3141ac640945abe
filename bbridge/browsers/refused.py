"""Why a browser that dials in is offline all the same, for browser_status."""

from collections.abc import Callable
from typing import NamedTuple

from bbridge.core.wire import Close

_KEPT = 1000
# A refused extension dials every 30 s. One that has missed two turns is taken for offline.
_KEPT_SECONDS = 75
_ANY_OWNER = ""


class Refusal(NamedTuple):
    code: Close
    reason: str


class RefusedBrowsers:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._latest: dict[tuple[str, str], tuple[float, Refusal]] = {}

    def note(self, browser_id: str, refusal: Refusal, owner: str | None = None) -> None:
        """Without an owner, every token sees it, so its reason must tell nothing of other tokens."""
        self._latest.pop(slot := (owner or _ANY_OWNER, browser_id), None)
        self._latest[slot] = self._now(), refusal
        if len(self._latest) > _KEPT:
            del self._latest[next(iter(self._latest))]

    def withdraw(self, browser_id: str, refusal: Refusal) -> None:
        """Forget this refusal, unless a later one has taken its place."""
        if (noted := self._latest.get((_ANY_OWNER, browser_id))) and noted[1] is refusal:
            del self._latest[_ANY_OWNER, browser_id]

    def forget(self, owner: str, browser_id: str) -> None:
        for each in (owner, _ANY_OWNER):
            self._latest.pop((each, browser_id), None)

    def find(self, owner: str, browser_id: str) -> Refusal | None:
        noted = filter(None, (self._latest.get((each, browser_id)) for each in (owner, _ANY_OWNER)))
        when, refusal = max(noted, default=(0.0, None))
        return refusal if self._now() < when + _KEPT_SECONDS else None
