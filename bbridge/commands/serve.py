"""Run the gateway in the foreground, with no pid file and with logs on stderr."""

from bbridge import tap


def run(arguments: list[str]) -> None:
    tap.run(arguments)
