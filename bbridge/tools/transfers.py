"""The server's half of browser_upload and browser_download."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from bbridge.core.blob import Blob
from bbridge.core.errors import ToolError
from bbridge.core.limits import DEFAULT_TEXT_BYTES, FILE_BYTES
from bbridge.core.packed_json import Path
from bbridge.tools.boundary import CLOSING, OPENING, defang, well_formed
from bbridge.tools.files_dir import FilesDir, safe_name, too_large

_DATA_URL = re.compile(r"data:[^,]{0,200};base64,")
_URL_SAFE_TO_STANDARD = bytes.maketrans(b"-_", b"+/")
_MIME_TYPE = re.compile(r"[\w.+-]{1,80}/[\w.+-]{1,100}", re.ASCII)
_BINARY = "application/octet-stream"


@dataclass(frozen=True, slots=True)
class Attachment:
    """A result field that becomes a content block of its own."""

    block: dict[str, Any]


def is_upload(path: Path) -> bool:
    """Whether this place in a call's arguments holds a file's content."""
    match path:
        case ("files", int(), "base64") | ("steps", int(), "args", "files", int(), "base64"):
            return True
    return False


class Transfers:
    """One call's transfers: the steps of a batch share the size limit."""

    def __init__(self, files_dir: FilesDir | None, budget: int | None = None) -> None:
        self._longest_text = min(budget or DEFAULT_TEXT_BYTES, DEFAULT_TEXT_BYTES) - len(OPENING + CLOSING)
        self._files_dir = files_dir
        self._uploaded = 0

    def upload_params(self, params: dict[str, Any]) -> dict[str, Any]:
        return params | {"files": [self._wire_file(file) for file in params["files"]]}

    def download_params(self, params: dict[str, Any]) -> dict[str, Any]:
        if "path" in params:
            self._folder().check_target(params["path"], params.get("overwrite", False))
        return {key: value for key, value in params.items() if key not in ("path", "overwrite")}

    def download_result(self, params: dict[str, Any], received: dict[str, Any]) -> dict[str, Any]:
        result = dict(received)
        try:
            data = result.pop("data")
            content = data if isinstance(data, Blob) else Blob(base64.b64decode(data, validate=True))
        except (KeyError, TypeError, ValueError):
            raise ToolError("internal", "The browser sent no valid base64 for the download.") from None
        if len(content) > FILE_BYTES:
            raise too_large()
        result["name"] = name = safe_name(str(result.get("name", "")))
        mime_type = _MIME_TYPE.match(str(result.get("mimeType", "")))
        result["mimeType"] = mime_type[0] if mime_type else _BINARY
        result |= {"size": len(content), "sha256": content.sha256}
        if "path" in params:
            saved = self._folder().write(params["path"], name, bytes(content), params.get("overwrite", False))
            return result | {"path": str(saved)}
        if (text := _short_text(content, self._longest_text)) is not None:
            return result | {"text": text}
        resource = {"uri": f"bbridge://download/{quote(name)}", "mimeType": result["mimeType"], "blob": data}
        return result | {"resource": Attachment({"type": "resource", "resource": resource})}

    def check_folder(self, folder: str) -> None:
        self._folder().check_target(folder, overwrite=False)

    def run_file(self, folder: str, received: dict[str, Any]) -> dict[str, Any]:
        """A file that cannot be saved comes in the reply, because its item will not run again."""
        try:
            return self.download_result({"path": f"{folder}/"} if folder else {}, received)
        except ToolError as error:
            return self.download_result({}, received) | {"note": error.message}

    def _wire_file(self, file: Mapping[str, Any]) -> dict[str, Any]:
        sources = [key for key in ("base64", "text", "path") if key in file]
        if len(sources) > 1:  # Models fill unused fields with "".
            sources = [key for key in sources if file[key]]
        *folders, name = re.split(r"[/\\]", file.get("name") or file.get("path", ""))
        if len(sources) != 1 or not name:
            raise ToolError(
                "bad_params",
                "Each file needs a name and exactly one of base64, text and path.",
                'For example: {"name": "notes.txt", "text": "Hello"}.',
            )
        if sources == ["path"]:
            content = Blob(self._folder().read(file["path"]))
        elif sources == ["text"]:
            content = Blob(well_formed(file["text"]).encode())
        elif isinstance(file["base64"], Blob):
            content = file["base64"]
        else:
            content = Blob(_decoded(file["base64"], name))
        self._uploaded += len(content)
        if self._uploaded > FILE_BYTES:
            raise too_large()
        folders = [each for each in folders if each.strip(".")] if file.get("name") else []
        in_folder = {"path": "/".join([*folders, name])} if folders else {}
        return {"name": name, "mimeType": _mime_type(name), "base64": content} | in_folder

    def _folder(self) -> FilesDir:
        if self._files_dir is None:
            raise ToolError(
                "permission_denied",
                "path and dir need a gateway that was started with --files-dir; a relay never has one.",
                "Leave it out: send base64 or text to an upload, and a download returns its bytes.",
            )
        return self._files_dir


def _mime_type(name: str) -> str:
    mime_type, compression = mimetypes.guess_type("/" + name)  # The slash keeps it from reading as a URL.
    return mime_type if mime_type and not compression else _BINARY


def _decoded(text: str, name: str) -> bytes:
    """Base64 as tools write it: wrapped, URL-safe, unpadded or in a data: URL."""
    prefix = _DATA_URL.match(text)
    try:
        digits = text[prefix.end() if prefix else 0 :].encode().translate(_URL_SAFE_TO_STANDARD, b" \t\r\n")
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
    except ValueError:
        message = f"The base64 of {name[:100]!r} is not valid."
        raise ToolError("bad_params", message, "For plain text, use text in place of base64.") from None


def _short_text(file: Blob, longest: int) -> str | None:
    """The content as text, if unwrapping that would give back exactly these bytes."""
    if len(file) > longest or b"\0" in (content := bytes(file)):
        return None
    try:
        text = content.decode()
    except UnicodeError:
        return None
    return text if defang(text) == text else None
