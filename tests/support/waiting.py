"""Waiting on a condition instead of on the clock."""

import time

# Seconds. Only a failing test waits this long, so it can allow for a loaded machine.
PATIENCE = 30


def wait_until(condition, what="the condition", timeout=PATIENCE, interval=0.02):
    """Return the first true value of `condition()`, or fail naming `what`."""
    start = time.monotonic()
    while True:
        value = condition()
        if value:
            return value
        if (waited := time.monotonic() - start) > timeout:
            raise AssertionError(f"Waited {timeout:g} s for {what}; the last value was {value!r}")
        # Asking often takes the processor from what is being waited for.
        time.sleep(max(interval, min(waited / 4, 0.2)))
