"""A real browser with the extension in it, worked as its person would: the part both browsers share."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from bbridge.extension_build import write_extension

from .display import Display
from .remote import RemoteError
from .waiting import PATIENCE, wait_until

# The extension's pages change by themselves, so a control can move between the aim and the click. Such a
# click is suppressed, as their own guard suppresses one on a control that has only just arrived.
WATCH_CLICK = """
    window.aim?.watching.abort();
    const aim = (window.aim = {isReached: false, watching: new AbortController()});
    const watch = (event) => {
        if (!event.isTrusted || aim.isReached) return;
        const isOnIt = event.target.closest(selector) || event.target.closest("label")?.control === element;
        if (isOnIt) return void (aim.isReached = event.type === "click");
        event.preventDefault();
        event.stopImmediatePropagation();
    };
    for (const type of ["mousedown", "click"])
        addEventListener(type, watch, {capture: true, signal: aim.watching.signal});
"""
END_WATCH = "window.aim?.watching.abort(), window.aim?.isReached ?? true"


@cache
def _built_extension(name):
    """Linking takes longer than copying. The folder goes when the process ends."""
    folder = tempfile.TemporaryDirectory(prefix="bbridge-extension-")
    write_extension(name, folder.name)
    return folder


class Browser:
    """Subclasses supply the underscored operations; tab ids are the ones that agents see."""

    name = ""

    def __init__(
        self, pairing=None, *, headed=False, extensions=(), flags=(), prefs=None, language="en-US",
        dark=False, ca_file=None, window=(1280, 900), scale=1, extension_dir=None, with_extension=True,
    ):  # fmt: skip
        self.folder = Path(tempfile.mkdtemp(prefix=f"bbridge-{self.name}-"))
        self.profile = self.folder / "profile"
        self.downloads = self.folder / "Downloads"
        self.profile.mkdir()
        self.downloads.mkdir()
        self.extension_dir = extension_dir or self.folder / "extension"
        self.with_extension = with_extension
        if with_extension and not extension_dir:
            shutil.copytree(_built_extension(self.name).name, self.extension_dir)
            (self.extension_dir / "pairing.json").write_text(json.dumps(pairing or {}))
        self.extensions, self.flags, self.prefs = list(extensions), list(flags), prefs or {}
        self.language, self.dark, self.window, self.scale = language, dark, window, scale
        self.display = Display() if headed else None
        self.process = self.remote = None
        try:
            if ca_file:
                self._trust(ca_file)
            self.start()
        except BaseException:
            self.stop()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        # A home of its own keeps downloads, caches and certificates out of the real one.
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "DISPLAY"))}
        environment |= {"HOME": str(self.folder), "LANGUAGE": self.language.replace("-", "_")}
        if self.display:
            environment["DISPLAY"] = self.display.name
        with (self.folder / "output.log").open("ab") as output:
            self.process = subprocess.Popen(
                self._prepare(), env=environment, stdout=output, stderr=output, start_new_session=True
            )
        self._connect()

    def quit(self):
        """Close the browser in good order, keeping its profile for `start`."""
        with suppress(RemoteError):
            self._quit()
        self.process.wait(30)
        self._kill()

    def restart(self):
        self.quit()
        self.start()

    def stop(self):
        self._kill()
        if self.display:
            self.display.stop()
            self.display = None
        shutil.rmtree(self.folder, ignore_errors=True)

    def output(self):
        return (self.folder / "output.log").read_text(errors="replace")

    def tab(self, tab_id):
        return Tab(self, tab_id)

    def tabs(self):
        return [Tab(self, entry["id"]) for entry in self._tabs()]

    def active_tab(self):
        """The tab in front of the first window."""
        return next(Tab(self, entry["id"]) for entry in self._tabs() if entry["active"])

    def find_tab(self, part_of_url):
        def found():
            return next((Tab(self, e["id"]) for e in self._tabs() if part_of_url in e["url"]), None)

        return wait_until(found, f"a tab at {part_of_url}")

    def open_tab(self, url="about:blank", active=True):
        tab = Tab(self, self._open(url, active))
        tab.wait_for_load(leaving="about:blank" if url != "about:blank" else None)
        return tab

    def open_extension_page(self, path, active=True):
        return self.open_tab(self.extension_url + path, active)

    def _kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        if self.remote:
            self.remote.close()
        self.process = self.remote = None

    def _announced(self, file):
        """What the browser writes to `file` once it listens."""

        def written():
            assert self.process.poll() is None, f"{self.name} exited:\n{self.output()}"
            text = file.read_text() if file.exists() else ""
            return "\n" in text.strip() and text

        return wait_until(written, f"{self.name} to start", timeout=60)

    def _trust(self, ca_file):
        store = self._certificate_store()
        store.mkdir(parents=True, exist_ok=True)
        for arguments in (["-N", "--empty-password"], ["-A", "-n", "test", "-t", "C,,", "-i", ca_file]):
            subprocess.run(["certutil", "-d", f"sql:{store}", *arguments], check=True)


class Tab:
    def __init__(self, browser, tab_id):
        self.browser, self.id = browser, tab_id

    def __eq__(self, other):
        return isinstance(other, Tab) and self.id == other.id

    def __hash__(self):
        return hash(self.id)

    def __repr__(self):
        return f"<tab {self.id}>"

    @property
    def info(self):
        """{id, url, title, active, loading, discarded, group}, or None once the tab is closed."""
        return next((entry for entry in self.browser._tabs() if entry["id"] == self.id), None)

    @property
    def url(self):
        return self.info["url"]

    def evaluate(self, expression, frame=None):
        """The JSON value of a script, awaited; `frame` is part of a cross-site frame's URL."""
        return self.browser._evaluate(self.id, expression, frame)

    def wait_for(self, expression, timeout=PATIENCE):
        def value():
            with suppress(RemoteError):  # The page may be between documents.
                return self.evaluate(expression)

        return wait_until(value, expression, timeout)

    def wait_for_load(self, leaving=None):
        def loaded():
            info = self.info
            return not info["loading"] and info["url"] not in ("", leaving)

        wait_until(loaded, "the tab to load")

    def text(self, selector="body"):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")

    def value(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).value")

    def navigate(self, url):
        """As from the address bar."""
        before = self.url
        self.browser._navigate(self.id, url)
        self.wait_for_load(leaving=before if before != url else None)

    def click(self, selector, button="left"):
        """A trusted click on the middle of the element, once it is shown."""

        def is_reached():
            x, y, is_watched = self._aim(selector, watch=button == "left")
            self.browser._click(self.id, x, y, button)
            with suppress(RemoteError):  # The click may close or replace its page.
                return not is_watched or self.evaluate(END_WATCH)
            return True

        wait_until(is_reached, f"a click to reach {selector}")

    def wheel(self, selector, down):
        """Moves the pointer onto the element, and turns the wheel by that many pixels."""
        self.browser._wheel(self.id, *self._middle_of(selector), down)

    def click_twice(self, selector, between):
        """A double click whose second half comes after `between`, on whatever is at that point by then."""
        point = self._middle_of(selector)
        self.browser._click(self.id, *point, "left")
        between()
        self.browser._click(self.id, *point, "left")

    def _middle_of(self, selector):
        return self._aim(selector, watch=False)[:2]

    def _aim(self, selector, watch):
        # The extension's pages take no click on a control that has only just moved under the pointer.
        x, y, is_watched = self.wait_for(f"""(async () => {{
            const selector = {json.dumps(selector)};
            const element = document.querySelector(selector);
            if (!element?.checkVisibility() || "moved" in document.documentElement.dataset) return null;
            const top = element.getClientRects()[0].y;
            element.scrollIntoView({{block: "center", behavior: "instant"}});
            // Firefox places a click by the last frame that it drew.
            for (let left = element.getClientRects()[0].y === top || document.hidden ? 0 : 3; left; left--)
                await new Promise(requestAnimationFrame);
            const box = element.getClientRects()[0];
            const isWatched = {json.dumps(watch)} && location.protocol.endsWith("-extension:")
                && !element.matches("select, :disabled");
            if (box && isWatched) {{ {WATCH_CLICK} }}
            return box && [box.x + box.width / 2, box.y + box.height / 2, isWatched];
        }})()""")
        return round(x), round(y), is_watched

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, *chords):
        """Trusted keys, such as "Tab", "a" or "Control+a"."""
        self.browser._keys(self.id, [chord.split("+") for chord in chords])

    def type(self, text):
        self.browser._keys(self.id, [[character] for character in text])

    def fill(self, selector, text):
        self.click(selector)
        self.press("Control+a", "Backspace")
        self.type(text)

    def screenshot(self, size=None):
        """PNG bytes of the viewport, laid out at `size` (width, height) if given."""
        return self.browser._screenshot(self.id, size)

    def stop_loading(self):
        """As with the browser's Stop button."""
        self.browser._stop_loading(self.id)

    def activate(self):
        self.browser._activate(self.id)

    def zoom(self, factor):
        """The browser's own zoom, which it remembers for the host."""
        self.browser._zoom(self.id, factor)

    def crash(self):
        """End the process that holds its page, and with it the other tabs in that process."""
        self.browser._crash(self.id)

    def discard(self):
        """Unload the tab as the browser does to save memory. Chromium may give it a new id."""
        self.id = self.browser._discard(self.id)

    def close(self):
        self.browser._close(self.id)
