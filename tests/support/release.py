"""An earlier release itself, from the repository's history."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

from .gateway import Gateway, clean_environment

COMMITS = {"1.0.0": "ffae423", "1.1.0": "2a1bae2"}
SCRIPT = (sys.executable, "-m", "bbridge")


def checkout(commit, folder):
    """Raises CalledProcessError in a clone that lacks the commit."""
    command = ["git", "archive", "--format=zip", commit, "bbridge", "extension"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


class Release:
    def __init__(self, version, folder):
        self.version, self.folder = version, checkout(COMMITS[version], folder)

    def serve(self, *args, env=None, **options):
        env = {"PYTHONPATH": str(self.folder), **(env or {})}
        return Gateway(*args, env=env, launcher=(*SCRIPT, "serve"), **options)

    def run(self, *arguments):
        """What the command prints."""
        command, environment = [*SCRIPT, *map(str, arguments)], clean_environment(self.folder)
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True).strip()
