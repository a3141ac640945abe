"""Failed logins, counted for each client address."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil

from bbridge.core.limits import FAILED_LOGIN_WINDOW, FAILED_LOGINS

_REMEMBERED = 50_000


@dataclass(slots=True)
class _Window:
    ends: float
    failures: int = 0


class LoginThrottle:
    """Locks an address that fails too often, until its window ends.

    A lock must refuse right guesses too, or it would not slow guessing. Tokens that already worked from
    the address still pass, so one broken client does not lock out the rest of an office.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._windows: OrderedDict[str, _Window] = OrderedDict()
        self._proven: OrderedDict[tuple[str, str], None] = OrderedDict()

    def wait_for(self, address: str, owner: str | None) -> int:
        """Seconds until this address may try `owner` (None: no valid token); 0 if it may now."""
        window = self._windows.get(address)
        if window is None or window.failures < FAILED_LOGINS or (address, owner) in self._proven:
            return 0
        return max(0, ceil(window.ends - self._now()))

    def failed(self, address: str) -> None:
        now = self._now()
        windows = self._windows
        while windows and (len(windows) > _REMEMBERED or next(iter(windows.values())).ends <= now):
            windows.popitem(last=False)
        windows.setdefault(address, _Window(now + FAILED_LOGIN_WINDOW)).failures += 1

    def succeeded(self, address: str, owner: str) -> None:
        self._proven[address, owner] = None
        self._proven.move_to_end((address, owner))
        if len(self._proven) > _REMEMBERED:
            self._proven.popitem(last=False)
