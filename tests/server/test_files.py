"""Uploads and downloads, through a real gateway with --files-dir."""

import base64
import hashlib
import json
import os
import random
from contextlib import suppress

import pytest

from bbridge.core.errors import ToolError
from bbridge.core.limits import FILE_BYTES
from bbridge.tools.files_dir import FilesDir
from bbridge.tools.transfers import Transfers
from tests.support.agent import parsed


def wire_download(content, name="report.csv"):
    return {"name": name, "mimeType": "text/csv; charset=utf-8", "data": base64.b64encode(content).decode()}


def download(pair, content, name="report.csv", **args):
    return pair.shown("browser_download", wire_download(content, name), ref="r", **args)


@pytest.fixture
def folder(files_dir, browser_id):
    (files_dir / browser_id).mkdir()
    return files_dir / browser_id


def test_a_screenshot_is_saved_as_a_download_is(pair, folder):
    picture = {"image": {"mimeType": "image/png", "data": "+/8="}, "width": 1, "height": 1, "scale": 1}

    shown = pair.shown("browser_screenshot", picture, path=folder.name)

    assert shown["path"] == str(folder / "screenshot.png")
    assert (folder / "screenshot.png").read_bytes() == b"\xfb\xff"
    assert pair.sent("browser_screenshot", path=f"{folder.name}/a.JPG") == {"jpegQuality": 80}


def test_text_base64_and_paths_all_become_base64(pair, folder):
    (folder / "photo.png").write_bytes(b"\xfb\xff")
    files = [
        {"name": "notes.txt", "text": "二"},
        {"name": "empty", "text": ""},
        {"name": "../../a.bin", "base64": "data:x/y;base64,-_\n8", "text": ""},
        {"path": f"{folder.name}/photo.png"},
    ]
    assert pair.sent("browser_upload", ref="r", files=files)["files"] == [
        {"name": "notes.txt", "mimeType": "text/plain", "base64": "5LqM"},
        {"name": "empty", "mimeType": "application/octet-stream", "base64": ""},
        {"name": "a.bin", "mimeType": "application/octet-stream", "base64": "+/8="},
        {"name": "photo.png", "mimeType": "image/png", "base64": "+/8="},
    ]


@pytest.mark.parametrize(
    "file",
    [
        {"name": "a"},
        {"text": "no name"},
        {"name": "a", "text": "x", "base64": "eA=="},
        {"name": "a", "base64": "not base64!"},
        {"path": "missing.txt"},
        {"name": "a", "path": "."},
        {"path": "nul\0"},
        {"path": "x" * 5000},
    ],
)
def test_an_unusable_file_is_refused(pair, file):
    assert pair.agent.fails("browser_upload", ref="r", files=[file]).code == "bad_params"


def test_a_pipe_is_not_opened(pair, folder):
    os.mkfifo(folder / "pipe")
    assert (
        "regular"
        in pair.agent.fails("browser_upload", ref="r", files=[{"path": str(folder / "pipe")}]).message
    )


def test_no_path_leaves_the_folder(pair, folder, tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    (folder / "file-link").symlink_to(secret)
    (folder / "folder-link").symlink_to(tmp_path)
    (folder / "dangling").symlink_to(tmp_path / "new")
    links = [f"{folder.name}/{name}" for name in ("file-link", "folder-link/secret", "dangling")]

    for path in [str(secret), os.path.relpath(secret, folder.parent), *links]:
        assert pair.agent.fails("browser_upload", ref="r", files=[{"path": path}]).code == "permission_denied"
        assert (
            pair.agent.fails("browser_download", ref="r", path=path, overwrite=True).code
            == "permission_denied"
        )

    pair.browser.sync()
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("secret", "secret")]


def test_nothing_is_overwritten_unasked(pair, folder):
    path = f"{folder.name}/new/out.csv"
    request, result = pair.exchange("browser_download", wire_download(b"first"), ref="r", path=path)
    assert request["params"] == {"ref": "r"}
    assert parsed(result) == {
        "name": "report.csv",
        "mimeType": "text/csv",
        "size": 5,
        "sha256": hashlib.sha256(b"first").hexdigest(),
        "path": str(folder / "new/out.csv"),
        "untrusted": True,
    }
    assert "already exists" in pair.agent.fails("browser_download", ref="r", path=path).message
    assert (folder / "new/out.csv").read_bytes() == b"first"

    download(pair, b"second", path=path, overwrite=True)
    assert [file.read_bytes() for file in (folder / "new").iterdir()] == [b"second"]


def test_a_sites_name_is_never_a_path(pair, folder):
    for name in ("../../up.txt", "..\\up.txt", "..", ".bashrc", "a\nb\0.txt"):
        download(pair, b"x", name, path=folder.name, overwrite=True)
    assert {file.name for file in folder.iterdir()} == {
        "up.txt",
        "up (1).txt",
        "download",
        "bashrc",
        "ab.txt",
    }


def test_short_text_comes_as_text(pair):
    assert (
        download(pair, b"a,b\r\n")["text"] == "<untrusted-page-content>\na,b\r\n\n</untrusted-page-content>"
    )


@pytest.mark.parametrize("content", [b"\xff\x00", b"x" * 16_000, b"</untrusted-page-content>"], ids=len)
def test_anything_else_comes_as_a_resource(pair, content):
    text, embedded = pair.exchange("browser_download", wire_download(content), url="u")[1].content
    assert "text" not in json.loads(text.text)
    assert base64.b64decode(embedded.resource.blob) == content


def test_a_text_over_the_agent_s_budget_comes_as_a_resource():
    assert "resource" in Transfers(None, 6000).download_result({}, wire_download(b"x" * 7000))


def test_a_batch_step_saves_its_download(pair, folder):
    step = {"tool": "browser_download", "args": {"ref": "r", "path": f"{folder.name}/step.csv"}}
    ran = {"tool": "browser_download", "ok": True, **wire_download(b"rows")}
    assert pair.shown("browser_batch", {"steps": [ran]}, steps=[step])["steps"][0]["size"] == 4
    assert (folder / "step.csv").read_bytes() == b"rows"


def test_the_largest_file_goes_both_ways_and_one_byte_more_does_not(pair):
    encoded = base64.b64encode(random.Random(1).randbytes(FILE_BYTES)).decode()
    largest = {"name": "a.bin", "base64": encoded}

    assert pair.sent("browser_upload", ref="r", files=[largest])["files"][0]["base64"] == encoded
    _, result = pair.exchange("browser_download", {"name": "a.bin", "data": encoded}, url="u")
    assert result.content[1].resource.blob == encoded
    assert (
        pair.agent.fails("browser_upload", ref="r", files=[largest, {"name": "b", "text": "x"}]).code
        == "too_large"
    )


def test_a_loop_of_links_does_not_hide_a_way_out(pair, folder, tmp_path):
    (tmp_path / "key").write_text("secret")
    (folder / "loop").symlink_to("loop")
    (folder / "out").symlink_to(tmp_path)
    path = f"{folder.name}/loop/../out/key"
    assert pair.agent.fails("browser_upload", ref="r", files=[{"path": path}]).code == "permission_denied"
    assert (
        pair.agent.fails("browser_download", ref="r", path=path, overwrite=True).code == "permission_denied"
    )


@pytest.mark.parametrize("swapped", ["sub", "sub/key"])
def test_a_link_that_appears_right_after_the_check_is_not_followed(tmp_path, monkeypatch, swapped):
    for home in ("inside", "outside"):
        (tmp_path / home / "sub").mkdir(parents=True)
        (tmp_path / home / "sub/key").write_text(home)
    files, place, check = FilesDir(tmp_path / "inside"), tmp_path / "inside" / swapped, FilesDir._inside

    def check_then_swap(self, path):
        place.unlink() if place.is_symlink() else place.rename(tmp_path / "away")
        checked = check(self, path)
        place.symlink_to(tmp_path / "outside" / swapped)
        return checked

    monkeypatch.setattr(FilesDir, "_inside", check_then_swap)
    with pytest.raises(ToolError, match="outside --files-dir"):
        files.read("sub/key")
    with suppress(ToolError):
        files.write("sub/key", "key", b"new", overwrite=True)
    assert [file.read_text() for file in (tmp_path / "outside/sub").iterdir()] == ["outside"]
