"""A process that is killed while it saves leaves no draft behind."""

import os
import signal
import subprocess
import sys

from bbridge import whole_files

KILLED_WHILE_SAVING = """
import os, pathlib, signal, sys
from bbridge.whole_files import write_whole
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
write_whole(pathlib.Path(sys.argv[1]), b"new")
"""


def test_a_kill_while_saving_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (file := tmp_path / "report.csv").write_text("old")

    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, file], check=False)

    assert killed.returncode == -signal.SIGKILL
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "old")


def test_where_drafts_need_a_name_the_next_save_removes_old_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(whole_files, "_OWN_FILES", str(tmp_path / "none"))
    old, under_way = (tmp_path / f".bbridge-{digit * 16}.part" for digit in "01")
    own = tmp_path / "film.part"
    for file in (old, under_way, own):
        file.touch()
    for file in (old, own):
        os.utime(file, (0, 0))

    whole_files.write_whole(tmp_path / "report.csv", b"new")

    assert set(tmp_path.iterdir()) == {under_way, own, tmp_path / "report.csv"}
