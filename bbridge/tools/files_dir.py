"""The one folder that uploads read and downloads write."""

import os
import re
import stat
import tempfile
from itertools import count
from pathlib import Path

from bbridge.core.errors import ToolError
from bbridge.core.limits import FILE_BYTES, MIB

_UNSAFE_IN_NAME = re.compile(r'[<>:"|?*]')
_PATH_HINT = "Give a path inside the gateway's --files-dir, such as report.pdf."


def too_large() -> ToolError:
    return ToolError(
        "too_large", f"Files are limited to {FILE_BYTES // MIB} MB a call.", "Use smaller files."
    )


def safe_name(name: str) -> str:
    """A site's name for a file, as one harmless path segment."""
    last = "".join(c for c in re.split(r"[/\\]", name)[-1] if c.isprintable())
    stem, suffix = os.path.splitext(_UNSAFE_IN_NAME.sub("_", last).strip(". "))
    return (stem.encode()[:160].decode(errors="ignore") + suffix[:16]) or "download"


class FilesDir:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def read(self, path: str) -> bytes:
        source = self._inside(path)
        try:
            if not stat.S_ISREG(source.stat().st_mode):  # Opening a pipe would block the process.
                raise ToolError("bad_params", f"{path!r} is not a regular file.", _PATH_HINT)
            with open(source, "rb", opener=_no_follow) as file:
                content = file.read(FILE_BYTES + 1)
        except OSError as error:
            raise ToolError("bad_params", f"Cannot read {path!r}: {error.strerror}.", _PATH_HINT) from None
        if len(content) > FILE_BYTES:
            raise too_large()
        return content

    def check_target(self, path: str, overwrite: bool) -> Path:
        """Refuse a path that `write` would refuse, before anything is downloaded."""
        target = self._inside(path)
        if not overwrite and os.path.exists(target) and not os.path.isdir(target):
            raise ToolError(
                "bad_params", f"{path!r} already exists.", "Give another path, or overwrite: true."
            )
        return target

    def write(self, path: str, site_name: str, content: bytes, overwrite: bool) -> Path:
        """Save at `path`; or, if that is a folder, in it under the site's name, never replacing a file."""
        target = self.check_target(path, overwrite)
        try:
            if path.endswith("/") or target.is_dir():
                target, overwrite = _unused(target / safe_name(site_name)), False
            target.parent.mkdir(parents=True, exist_ok=True)
            if overwrite:
                _replace(target, content)
            else:
                with open(target, "xb") as file:
                    file.write(content)
        except OSError as error:
            raise ToolError("bad_params", f"Cannot write {path!r}: {error.strerror}.", _PATH_HINT) from None
        return target

    def _inside(self, path: str) -> Path:
        try:
            resolved = Path(os.path.realpath(self.root / path))
        except (OSError, ValueError):
            raise ToolError("bad_params", f"{path[:200]!r} is not a usable path.", _PATH_HINT) from None
        if not resolved.is_relative_to(self.root):
            raise ToolError("permission_denied", f"{path[:200]!r} is outside --files-dir.", _PATH_HINT)
        return resolved


def _no_follow(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))


def _unused(wanted: Path) -> Path:
    numbers = count(1)
    candidate = wanted
    while os.path.lexists(candidate):
        candidate = wanted.with_stem(f"{wanted.stem} ({next(numbers)})")
    return candidate


def _replace(target: Path, content: bytes) -> None:
    # Writing in place would follow a hard link out of the folder, and lose the old file on a full disk.
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        draft.replace(target)
