"""A tool's reply as MCP carries it, and the way from there to a typed result."""

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bbridge.client.errors import Error
from bbridge.tools.boundary import CLOSING, OPENING

Fields = dict[str, Any]

# The lists whose entries are results themselves, with text, files or pictures of their own.
_NESTED = ("steps", "picked", "items", "outputs", "files")


@dataclass(frozen=True)
class Reply:
    raw: dict[str, Any]

    @property
    def is_error(self) -> bool:
        return bool(self.raw.get("isError"))

    @property
    def text(self) -> str:
        return "\n".join(block["text"] for block in self.blocks("text"))

    @property
    def fields(self) -> Fields:
        try:
            return dict(json.loads(self.text))
        except (ValueError, TypeError):
            raise Error("unreachable", "the reply is not one of bbridge's.", "Check the address.") from None

    @property
    def problem(self) -> str:
        error = self.fields["error"]
        return f"{error['code']}: {error['message']} {error.get('hint', '')}".strip()

    def blocks(self, kind: str) -> list[Fields]:
        return [block for block in self.raw.get("content", []) if block.get("type") == kind]

    def plain_fields(self) -> Fields:
        """The fields with no boundary around page text, and with each file and picture in its own result."""
        fields = self.fields
        files, pictures = iter(self.blocks("resource")), iter(self.blocks("image"))
        for part in _results_in(fields):
            if isinstance(part.get("text"), str):
                part["text"] = _unwrapped(part["text"])
            if isinstance(error := part.get("error"), dict):
                error["message"] = _unwrapped(error["message"])
            if "sha256" in part and "path" not in part:
                part["data"] = _content(part, files)
            elif "scale" in part and (picture := next(pictures, None)):
                part["image"] = {"mimeType": picture["mimeType"], "data": base64.b64decode(picture["data"])}
        return fields

    def files(self) -> list[tuple[str, bytes]]:
        """The name and content of each file that came with the reply, in the order of its steps."""
        return [(part["name"], part["data"]) for part in _results_in(self.plain_fields()) if "data" in part]


def _results_in(fields: Fields) -> Iterator[Fields]:
    """In the order in which the gateway attaches their blocks."""
    yield fields
    for name, entries in list(fields.items()):
        if name in _NESTED:
            for entry in entries:
                yield from _results_in(entry)


def _content(file: Fields, blocks: Iterator[Fields]) -> bytes:
    if "text" in file:
        content: bytes = file["text"].encode()
    else:
        content = base64.b64decode(next(blocks, {}).get("resource", {}).get("blob", ""))
    if hashlib.sha256(content).hexdigest() != file["sha256"]:
        raise Error("internal", "the download does not match its checksum.", "Try again.", True)
    return content


def _unwrapped(text: str) -> str:
    return text.replace(OPENING, "", 1).removesuffix(CLOSING)
