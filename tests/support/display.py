"""A virtual X display, for browsers that must run headed."""

import os
import subprocess


class Display:
    def __init__(self, size=(1920, 1200)):
        ours, theirs = os.pipe()
        screen = f"{size[0]}x{size[1]}x24"
        self._process = subprocess.Popen(
            ["Xvfb", "-displayfd", str(theirs), "-screen", "0", screen, "-nolisten", "tcp"],
            pass_fds=[theirs],
            stderr=subprocess.DEVNULL,
        )
        os.close(theirs)
        with os.fdopen(ours) as announcement:
            self.name = ":" + announcement.readline().strip()

    def xdotool(self, *args):
        """Input that the browser's own interface sees too, such as an extension's shortcut."""
        command = ["xdotool", *map(str, args)]
        environment = {**os.environ, "DISPLAY": self.name}
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout

    def stop(self):
        self._process.terminate()
        self._process.wait()
