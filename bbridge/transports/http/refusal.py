"""A request that is turned away before it reaches a resource."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus


@dataclass(frozen=True, slots=True)
class Refusal:
    status: int
    code: str
    message: str
    hint: str
    retry_after: int = 0
    resource_metadata: str = ""
    """With --oauth, where a client learns how to sign in."""
    is_bad_token: bool = False
    """A Bearer was sent. Clients take that as the sign to refresh it, or to sign in again."""

    @property
    def challenge(self) -> str:
        bad_token = f', error="invalid_token", error_description="{self.message}"' * self.is_bad_token
        way_in = f', resource_metadata="{self.resource_metadata}"' if self.resource_metadata else ""
        return f'Bearer realm="bbridge"{bad_token}{way_in}'

    def response(self, headers: Mapping[str, str]) -> bytes:
        """The whole HTTP response. It closes the connection, because the request's body was not read."""
        body = json.dumps({"error": {"code": self.code, "message": self.message, "hint": self.hint}}) + "\n"
        lines = [
            f"HTTP/1.1 {self.status} {HTTPStatus(self.status).phrase}",
            "Server: bbridge",
            "Connection: close",
            "Content-Type: application/json",
            f"Content-Length: {len(body)}",
            *(f"{name}: {value}" for name, value in headers.items()),
        ]
        if self.status == HTTPStatus.UNAUTHORIZED:
            lines.append(f"WWW-Authenticate: {self.challenge}")
        if self.retry_after:
            lines.append(f"Retry-After: {self.retry_after}")
        return "\r\n".join([*lines, "", body]).encode()


def busy(message: str, retry_after: int = 1) -> Refusal:
    return Refusal(429, "busy", message, f"Try again in {retry_after} s.", retry_after)


def too_large(message: str) -> Refusal:
    return Refusal(413, "too_large", message, "Send less at a time; a call carries at most 25 MB of files.")
