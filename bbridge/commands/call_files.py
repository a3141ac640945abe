"""The files that `bbridge call` sends and keeps."""

import base64
from itertools import count
from pathlib import Path

from bbridge.client.reply import Reply
from bbridge.commands.failure import CommandError
from bbridge.core.limits import FILE_BYTES
from bbridge.tools.files_dir import safe_name
from bbridge.whole_files import is_taken, write_whole


def upload_entries(files: list[Path]) -> list[dict[str, str]]:
    entries, room = [], FILE_BYTES
    for file in files:
        with file.open("rb") as stream:
            content = stream.read(room + 1)
        room -= len(content)
        if room < 0:
            raise CommandError(f"{file} takes the upload past its limit of 25 MB. Send less at once.")
        entries.append({"name": file.name, "base64": base64.b64encode(content).decode()})
    return entries


def check_destination(file: Path, may_exist: bool) -> None:
    """Fail before the call, which may not be safe to make twice."""
    if file.is_dir():
        raise CommandError(f"{file} is a folder. Name the file to write.")
    if not file.parent.is_dir():
        raise CommandError(f"there is no folder {file.parent}. Create it, or name another file.")
    if not may_exist and (file.exists() or file.is_symlink()):
        raise CommandError(f"{file} exists. Name another file, or add --overwrite.")


def save_image(result: Reply, file: Path) -> str:
    """Write the result's last image, and return its type."""
    images = result.blocks("image")
    if not images:
        raise CommandError("the result holds no image. --save-image goes with browser_screenshot.")
    write_whole(file, base64.b64decode(images[-1]["data"]))
    return str(images[-1]["mimeType"])


def save_images(result: Reply, first: Path) -> list[Path]:
    """Write all of the result's images. Each after the first gets a name like it that is free."""
    saved: list[Path] = []
    for image in result.blocks("image"):
        saved.append(free_name(first) if saved else first)
        write_whole(saved[-1], base64.b64decode(image["data"]))
    return saved


def save_downloads(reply: Reply, target: Path, overwrite: bool) -> list[Path]:
    """Write the reply's one file as `target`, or all its files into that folder."""
    saved: list[Path] = []
    for name, content in reply.files():
        file = target / safe_name(name) if target.is_dir() else target
        if target.is_dir() and (not overwrite or file in saved):
            file = free_name(file)
        write_whole(file, content, replace=overwrite)
        saved.append(file)
    return saved


def free_name(file: Path) -> Path:
    """`file`, or if that exists, the first of "name (2).ext", "name (3).ext" that does not."""
    names = (file.with_stem(f"{file.stem} ({number})") if number > 1 else file for number in count(1))
    return next(name for name in names if not is_taken(name))
