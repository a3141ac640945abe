"""Writes a file whole or not at all: a draft beside it takes its name once every byte is on the disk."""

import errno
import os
import re
import secrets
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

BINARY = getattr(os, "O_BINARY", 0)
_OWN_FILES = "/proc/self/fd"
_DRAFT = re.compile(r"\.bbridge-[0-9a-f]{16}\.part")
_DRAFT_SECONDS = 60


def write_whole(path: Path, content: bytes, *, replace: bool = True, mode: int = 0o666) -> None:
    """Write where a person told us to: through links, and keeping an earlier file's mode and owner."""
    try:
        earlier = path.stat() if path.exists() else None
        if replace and earlier and not stat.S_ISREG(earlier.st_mode):  # A pipe or a device has no draft.
            path.write_bytes(content)
        else:
            place(Path(os.path.realpath(path)), content, replace=replace, mode=mode, like=earlier)
    except OSError as error:  # It names the draft, or no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from None


def place(
    path: Path,
    content: bytes,
    *,
    replace: bool,
    mode: int = 0o666,
    like: os.stat_result | None = None,
    dir_fd: int | None = None,
) -> None:
    """Give `content` the name `path`. A link of that name is replaced or refused, never followed."""
    draft = path.with_name(f".bbridge-{secrets.token_hex(8)}.part")
    nameless = _open_nameless(path.parent, mode, dir_fd)
    if nameless is None:
        _remove_old_drafts(path.parent, dir_fd)
    descriptor = nameless or os.open(
        draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY, mode, dir_fd=dir_fd
    )
    try:
        with open(descriptor, "wb") as file:
            if like and sys.platform != "win32":
                with suppress(PermissionError):  # Only root may give a file away.
                    os.fchown(descriptor, like.st_uid, like.st_gid)
                os.fchmod(descriptor, stat.S_IMODE(like.st_mode))
            file.write(content)
            file.flush()
            os.fsync(descriptor)
            if nameless:
                # Python follows the link only when given a dir_fd, which an absolute path ignores.
                os.link(f"{_OWN_FILES}/{nameless}", draft, src_dir_fd=nameless, dst_dir_fd=dir_fd)
        if replace:
            os.replace(draft, path, src_dir_fd=dir_fd, dst_dir_fd=dir_fd)
        else:
            _name_if_free(draft, path, dir_fd)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft, dir_fd=dir_fd)


def is_taken(path: Path, dir_fd: int | None = None) -> bool:
    try:
        os.lstat(path, dir_fd=dir_fd)
    except FileNotFoundError:
        return False
    return True


def _open_nameless(folder: Path, mode: int, dir_fd: int | None) -> int | None:
    """A file that vanishes if the process is killed. Only Linux has them, and not on every file system."""
    if sys.platform == "linux" and os.path.isdir(_OWN_FILES):
        with suppress(OSError):
            return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode, dir_fd=dir_fd)
    return None


def _remove_old_drafts(folder: Path, dir_fd: int | None) -> None:
    """Those that a killed process has left."""
    with suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder if dir_fd is None else dir_fd)):
            if time.time() - os.lstat(folder / name, dir_fd=dir_fd).st_mtime > _DRAFT_SECONDS:
                os.unlink(folder / name, dir_fd=dir_fd)


def _name_if_free(draft: Path, path: Path, dir_fd: int | None) -> None:
    try:
        if sys.platform != "win32":  # There, a rename never replaces.
            os.link(draft, path, src_dir_fd=dir_fd, dst_dir_fd=dir_fd, follow_symlinks=False)
            return
    except OSError:  # The name is taken, or the file system has no hard links.
        if is_taken(path, dir_fd):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST)) from None
    os.rename(draft, path, src_dir_fd=dir_fd, dst_dir_fd=dir_fd)
