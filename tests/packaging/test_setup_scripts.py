"""What `make test` says on a machine where it cannot install what is missing."""

import shutil
import subprocess

from tests.commands.script import ROOT


def test_missing_packages_are_named_with_the_command_that_installs_them(tmp_path):
    for program in ("dirname", "ls", "git", "chromium"):
        (tmp_path / program).symlink_to(shutil.which(program))
    script = ROOT / "scripts/install-system.sh"
    done = subprocess.run([script], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    packages = set(done.stderr.partition("sudo apt-get install ")[2].split())
    assert done.returncode == 1
    assert {"firefox-esr", "xvfb", "nginx"} <= packages
    assert not {"git", "chromium"} & packages
