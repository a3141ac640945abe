"""Turn the extension's one source tree into the files that a given browser loads."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePath

from bbridge import __version__
from bbridge.core.errors import ConfigError
from bbridge.extension_linker import has_exports, link_for_page, link_isolated

BROWSERS = ("chromium", "firefox")
_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)


def extension_files(
    browser: str, pairing: Mapping[str, object] | None = None, store: bool = False
) -> dict[str, bytes]:
    """The extension's files by relative path. `pairing` holds gateway, token, browserId and any `more`."""
    if browser not in BROWSERS:
        raise ValueError(f"Unknown browser {browser!r}: choose {' or '.join(BROWSERS)}.")
    source = _source_folder()
    files = {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in source.rglob("*")
        if path.is_file() and _ships(path.relative_to(source), browser)
    }
    _choose_variants(files, store)
    _link_injected_scripts(files)
    manifest: dict[str, object] = {}
    for part in ("common", browser):
        manifest |= json.loads((source / "manifests" / f"{part}.json").read_bytes())
    if store:
        manifest.pop("optional_permissions", None)  # Only user scripts, which the store's build never runs.
    if browser == "chromium":
        # Chromium keeps running the worker that it has cached, even after a restart, until its name changes.
        worker = f"background/chromium/main-{__version__}.js"
        files[worker] = b'import "./main.js";\n'
        manifest["background"] = {"service_worker": worker, "type": "module"}
    digest = hashlib.sha256(b"".join(content for _, content in sorted(files.items()))).hexdigest()
    files["shared/build.js"] = files["shared/build.js"].replace(b'"source"', f'"{digest[:16]}"'.encode())
    files["manifest.json"] = _json(manifest | {"version": __version__})
    files["pairing.json"] = _json(dict(pairing or {}))
    return dict(sorted(files.items()))


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """A zip that depends on the files alone, not on the clock, the umask or the platform."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            entry.create_system = 3  # Unix, so that the mode below is read.
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_extension(
    browser: str, out: Path | str, pairing: Mapping[str, object] | None = None, store: bool = False
) -> None:
    """Write a folder, or a zip if `out` ends in .zip. Whatever holds a token is for its owner only."""
    out = Path(out)
    files = extension_files(browser, pairing, store)
    if out.suffix.lower() == ".zip":
        _write(out, zip_bytes(files), private=bool(pairing))
        return
    if store and any(
        each.is_file() and each.relative_to(out).as_posix() not in files for each in out.rglob("*")
    ):
        raise ConfigError(f"{out} holds other files, which a store would get too; give a new folder")
    for name, content in files.items():
        _write(out / name, content, private=bool(pairing) and name == "pairing.json")


def _choose_variants(files: dict[str, bytes], store: bool) -> None:
    """In a store's build, NAME.store.js takes the place of NAME.js."""
    for name in [name for name in files if name.endswith(".store.js")]:
        content = files.pop(name)
        if store:
            files[name.replace(".store.js", ".js")] = content


def _link_injected_scripts(files: dict[str, bytes]) -> None:
    """Each module of content/ and probe/ that exports nothing becomes a script, with all that it imports."""
    modules = [name for name in files if name.startswith(("content/", "probe/"))]
    scripts: dict[str, str] = {}
    for entry in (name for name in modules if not has_exports(files[name])):
        is_probe = entry.startswith("probe/")
        scripts |= {entry: link_for_page(entry, files)} if is_probe else link_isolated(entry, files)
    scripts["content.js"] = scripts.pop("content/main.js")
    for name in modules:
        del files[name]
    files.update({name: script.encode() for name, script in scripts.items()})


def _source_folder() -> Path:
    package = Path(__file__).resolve().parent
    # setup.py copies it into the package, except for an editable install.
    return package / "extension" if (package / "extension").is_dir() else package.parent / "extension"


def _ships(path: PurePath, browser: str) -> bool:
    left_out = {"manifests", *BROWSERS} - {browser}
    return not (
        left_out.intersection(path.parts[:-1])
        or path.name.endswith(".d.ts")
        or any(part.startswith(".") for part in path.parts)
    )


def _json(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def _write(path: Path, content: bytes, private: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if private:
        path.touch(0o600)
        path.chmod(0o600)
    path.write_bytes(content)
