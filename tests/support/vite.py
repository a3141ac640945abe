"""A real Vite development server for one of the small applications in tests/pages."""

import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from .site import ROOT
from .waiting import wait_until


@contextmanager
def vite_server(application):
    """Yields its address."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "output")
        with log.open("w") as output:
            process = subprocess.Popen(
                [ROOT / "node_modules" / ".bin" / "vite", "--host=127.0.0.1", "--configLoader=native"],
                cwd=ROOT / "tests" / "pages" / application,
                env=os.environ | {"VITE_CACHE_DIR": f"{folder}/cache", "NO_COLOR": "1"},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
            )
        try:
            yield wait_until(lambda: re.search(r"http://127\S+", log.read_text()), "Vite to start", 60)[0]
        finally:
            process.terminate()
            process.communicate()


def line_of(application, file, words):
    lines = (ROOT / "tests" / "pages" / application / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)
