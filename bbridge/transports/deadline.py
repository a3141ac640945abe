"""A deadline that is cheap to move."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class Deadline:
    """A connection's deadline moves four times a request, and each reactor timer costs about 30 µs.

    So the timer is replaced only when the deadline comes closer. One that fires early sets the next.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._due = 0.0
        self._action: Callable[[], object] | None = None
        self._timer: IDelayedCall | None = None

    def set(self, seconds: float, action: Callable[[], object]) -> None:
        self._due, self._action = self._clock.seconds() + seconds, action
        if self._timer is None:
            self._timer = self._clock.callLater(seconds, self._check)
        elif self._due < self._timer.getTime():
            self._timer.reset(seconds)

    def suspend(self) -> None:
        self._action = None

    def cancel(self) -> None:
        self.suspend()
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _check(self) -> None:
        action, self._action, self._timer = self._action, None, None
        if action is None:
            return
        if (left := self._due - self._clock.seconds()) > 0:
            self.set(left, action)
        else:
            action()
