"""How the client fails."""

from typing import Any, Literal


class Error(Exception):
    """A call failed.

    `code` is one of the tools' error codes, or `unreachable`, `unauthorized` or `rejected` if the gateway
    gave no result. `done` is set if input has reached the page, or may have. `result` holds the steps that
    ran, if a batch failed.
    """

    def __init__(
        self,
        code: str,
        message: str,
        hint: str,
        done: Literal[True, "unknown"] | None = None,
        result: Any = None,
    ) -> None:
        super().__init__(code, message, hint, done)
        self.code, self.message, self.hint, self.done, self.result = code, message, hint, done, result

    def __str__(self) -> str:
        return printable(f"{self.message} {self.hint}")


def printable(text: object) -> str:
    """Text from another machine, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in str(text))
