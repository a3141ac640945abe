"""What `make dist` builds, and whether it works where there is no checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from bbridge import __version__
from bbridge.extension_build import BROWSERS, extension_files, zip_bytes
from tests.commands.script import ROOT, Shell

WHEEL = f"bbridge-{__version__}-py3-none-any.whl"


def copy_of_checkout(folder):
    """The files that a commit of the working tree would hold, with new times and this umask's modes."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")[:-1]:
        if os.path.lexists(ROOT / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name, follow_symlinks=False)
    return folder


def build(checkout, out, **options):
    subprocess.run([sys.executable, checkout / "scripts/build_dist.py", out], check=True, **options)
    return {file.name: file.read_bytes() for file in out.iterdir()}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build(ROOT, folder)
    return folder


def test_all_files_share_one_version(dist):
    zips = [f"bbridge-{browser}{kind}-{__version__}.zip" for browser in BROWSERS for kind in ("", "-store")]
    assert {file.name for file in dist.iterdir()} == {WHEEL, f"bbridge-{__version__}.tar.gz", *zips}
    for name in zips:
        with zipfile.ZipFile(dist / name) as archive:
            assert json.loads(archive.read("manifest.json"))["version"] == __version__


def test_the_wheel_holds_the_whole_package_and_nothing_else(dist):
    source = {
        "bbridge/" + f"{folder}/{name}".removeprefix(f"{ROOT}/").removeprefix("bbridge/")
        for top in ("bbridge", "extension")
        for folder, _, names in os.walk(ROOT / top)
        for name in names
        if "__pycache__" not in folder and not name.startswith(".")
    }
    with zipfile.ZipFile(dist / WHEEL) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == source | {"twisted/plugins/bbridge_plugin.py"}


def test_another_copy_builds_the_same_bytes(dist, tmp_path):
    elsewhere = {"umask": 0o077, "env": os.environ | {"TZ": "Asia/Shanghai"}}
    again = build(copy_of_checkout(tmp_path / "copy"), tmp_path / "out", **elsewhere)
    assert [name for name, content in again.items() if content != (dist / name).read_bytes()] == []


def test_a_clone_needs_no_symlink():
    index = subprocess.check_output(["git", "ls-files", "--stage"], cwd=ROOT, text=True)
    assert [line for line in index.splitlines() if line.startswith("120000")] == []


def test_a_build_without_the_extension_fails_and_says_why(tmp_path):
    shutil.copy(ROOT / "setup.py", tmp_path)
    done = subprocess.run([sys.executable, "setup.py", "build"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "without the extension" in done.stderr


def git_url(folder):
    copy_of_checkout(folder)
    git = [
        "git",
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A new environment. Its second install finds the dependencies that the first one brought."""
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_new_install_runs_the_gateway_and_the_demo(source, dist, programs, tmp_path):
    pip = [sys.executable, "-m", "pip", "--python", programs / "python", "--disable-pip-version-check"]
    package = dist / WHEEL if source == "wheel" else git_url(tmp_path / "repository")
    subprocess.run([*pip, "uninstall", "--quiet", "--yes", "bbridge"], check=True, cwd=tmp_path)
    assert not (programs / "bbridge").exists()
    subprocess.run([*pip, "install", "--quiet", "--no-compile", package], check=True, cwd=tmp_path)
    shutil.rmtree(tmp_path / "repository", ignore_errors=True)

    with closing(Shell(tmp_path, programs)) as shell:
        loopback = ["--host", "127.0.0.1", "--port", "0"]
        port = shell.start(programs / "twistd", "-n", "bbridge", "--token", *loopback).port()
        status = json.loads(shell.bbridge("call", "status", "--url", f"127.0.0.1:{port}").stdout)
        assert (status["gatewayVersion"], status["permission"]) == (__version__, "read-only")

        assert "It works" in shell.bbridge("demo").stdout
        shell.bbridge("skill")
        shell.bbridge("extension", "--browser", "firefox", "--out", "firefox.zip")
        assert (tmp_path / "firefox.zip").read_bytes() == zip_bytes(extension_files("firefox"))
