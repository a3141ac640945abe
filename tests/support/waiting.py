"""Waiting on a condition instead of on the clock."""

import time


def wait_until(condition, what="the condition", timeout=10.0, interval=0.02):
    """Return the first true value of `condition()`, or fail naming `what`."""
    deadline = time.monotonic() + timeout
    while True:
        value = condition()
        if value:
            return value
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout:g} s for {what}; the last value was {value!r}")
        time.sleep(interval)
