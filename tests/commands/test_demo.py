import json
import re
import shlex
import shutil
import signal
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.commands.wine import demo_with_linux_chromium
from tests.support.programs import ON_WINDOWS, posix_only
from tests.support.waiting import wait_until


@pytest.fixture
def temporary(shell):
    """The demo's temporary folder. Its path is short, because Chromium puts a socket in it."""
    with tempfile.TemporaryDirectory() as folder:
        shell.env["TMPDIR"] = folder
        yield Path(folder)


def test_the_demo_does_its_job_and_leaves_nothing_behind(shell, temporary, browser_name):
    if ON_WINDOWS:
        output = demo_with_linux_chromium(shell)
    else:
        output = shell.bbridge("demo", "--browser", browser_name).stdout
    assert "headless" in output
    assert re.findall(r"^> (\w+)", output, re.M)[:2] == ["browser_tab_open", "browser_fill"]
    assert "Reserved Sunflower seeds for Ada." in output
    assert "| Sunflower | April | 10 |" in output.partition("> browser_table")[2]
    assert output.partition("> browser_run")[2].count("status: done") == 3
    assert "It works" in output and '"name": "Edsger", "seeds": "Basil"' in output
    assert list(temporary.glob("bbridge-*")) == []
    assert not (shell.home / ".config/bbridge").exists()


@posix_only("Wine cannot watch a Linux browser that it starts")
def test_a_kept_demo_serves_an_agent_until_it_is_interrupted(shell, temporary):
    # Under Google Chrome's name the extension is loaded over DevTools, as it must be there.
    program = shell.home / "google-chrome"
    program.write_text(f'#!/bin/sh\nexec {shutil.which("chromium")} "$@"\n')
    program.chmod(0o755)
    demo = shell.start("bbridge", "demo", "--keep", "--browser", program)
    printed = demo.wait_for(r"    bbridge (call .*)\n", timeout=90)[1]
    assert "Reserved Basil" in json.loads(shell.bbridge(*shlex.split(printed)).stdout)["text"]

    started = psutil.Process(demo.process.pid).children(recursive=True)
    demo.process.send_signal(signal.SIGINT)
    assert demo.process.wait(30) == 130
    wait_until(lambda: not any(map(is_alive, started)), "the gateway and the browser to end")
    assert list(temporary.glob("bbridge-*")) == []
    assert "Traceback" not in demo.output


def test_a_missing_or_broken_browser_is_named(shell, temporary):
    assert "Found no netscape" in shell.fails("demo", "--browser", "netscape").stderr
    broken = shell.home / "broken.cmd"
    broken.write_text("exit 1\n" if ON_WINDOWS else "#!/bin/sh\nexit 1\n")
    broken.chmod(0o755)
    assert "broken.cmd exited" in shell.fails("demo", "--browser", broken).stderr
    assert list(temporary.glob("bbridge-*")) == []


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
