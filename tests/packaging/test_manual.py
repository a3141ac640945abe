"""The manual's commands and links are the real ones."""

import os
import re
import shlex
import subprocess
from contextlib import closing
from functools import cache

import pytest

from bbridge.commands.main import COMMANDS
from tests.commands.script import BIN, ROOT, Shell

TOP_PAGES = sorted(ROOT.glob("*.md"))
PAGES = [*TOP_PAGES, *sorted((ROOT / "docs").glob("*.md"))]
LOOPBACK = ["--host", "127.0.0.1", "--port", "0"]


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


@cache
def help_of(command):
    return subprocess.check_output([BIN / "bbridge", command, "--help"], text=True)


def test_both_readmes_give_the_same_commands():
    assert commands(ROOT / "README.md") == commands(ROOT / "README.zh-CN.md")


def test_the_readmes_gateway_commands_start_a_gateway(tmp_path):
    (twistd,) = [words for words in commands(ROOT / "README.md") if words[0].endswith("twistd")]
    assert ["make", "run"] in commands(ROOT / "README.md")
    # --old-file takes the environment that runs these tests as installed.
    make = ["make", "-C", ROOT, f"VENV={BIN.parent}", f"--old-file={BIN.parent}/.installed", "run"]
    with closing(Shell(tmp_path)) as shell:
        for command, tier in (
            ([BIN / "twistd", *twistd[1:], *LOOPBACK], "navigate-allowlist"),
            ([*make, f"OPTIONS={shlex.join(LOOPBACK)}"], "read-only"),
        ):
            running = shell.start(*command, env={"MAKEFLAGS": ""})
            port = running.port()
            assert (
                f'"permission":"{tier}"'
                in shell.bbridge("call", "status", "--url", f"localhost:{port}").stdout
            )
            running.stop()
            assert "reach" in shell.fails("call", "status", "--url", f"localhost:{port}").stderr


def test_every_option_in_an_example_exists():
    examples = [
        words for page in PAGES for words in commands(page) if os.path.basename(words[0]) == "bbridge"
    ]
    assert len(examples) > 10
    for _, command, *arguments in examples:
        for option in (word for word in arguments if re.fullmatch(r"--[a-z-]+", word)):
            assert option in help_of(command), f"bbridge {command} has no {option}"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_in_the_manual(command):
    reference = (ROOT / "docs/command-line.md").read_text() + (ROOT / "docs/configuration.md").read_text()
    options = set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", help_of(command), re.M)) - {"--version"}
    assert options
    assert {option for option in options if option not in reference} == set()


def test_nothing_installs_bbridge_by_bare_name():
    by_name = re.compile(r"(?:pipx? (?:install|run)|uvx|uv tool install)(?: -[\w-]+)* [\"']?bbridge\b(?!-)")
    assert [page.name for page in PAGES if by_name.search(page.read_text())] == []


@pytest.mark.parametrize("page", TOP_PAGES, ids=lambda page: page.name)
def test_links_outside_the_built_manual_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', page.read_text())
    assert targets
    assert [target for target in targets if not (ROOT / target).exists()] == []
