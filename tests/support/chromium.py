"""Chromium over CDP. Sessions last for one operation, because a debugger changes how a page behaves."""

import base64
import hashlib
import json
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from bbridge.commands.local_browser import chromium_command

from .browser import Browser
from .remote import Remote, RemoteError
from .waiting import wait_until

PERSON_EXTENSION = Path(__file__).with_name("person_extension")
LOOPBACK_ONLY = (
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
)
# Neither pages nor extensions can see these. Loading the address bar's menus alone is half of a start.
UNUSED_FEATURES = [
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "TabHoverCardImages", "InitialWebUI", "WebUIReloadButton",
    "AutofillServerCommunication", "EnableHangWatcher", "Glic", "HistoryEmbeddings", "LensOverlay",
    "MediaRouter", "OptimizationHints", "PartitionAllocBackupRefPtr", "SegmentationPlatform", "Translate",
]  # fmt: skip
# Pages' own animations are untouched.
LIGHTER_TOOLBAR = [f"--disable-features={','.join(UNUSED_FEATURES)}", "--animation-duration-scale=0"]
MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
KEY_CODES = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36,
    "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Delete": 46, "Shift": 16,
}  # fmt: skip
LIST_TABS = """chrome.tabs.query({}).then((tabs) => Promise.all(tabs.map(async (tab) => ({
    id: tab.id, url: tab.url, title: tab.title, active: tab.active, discarded: tab.discarded,
    loading: tab.status === "loading",
    group: tab.groupId < 0 ? null : (await chrome.tabGroups.get(tab.groupId).catch(() => ({}))).title,
}))))"""


class Chromium(Browser):
    name = "chromium"

    @property
    def extension_url(self):
        return _extension_url(self.extension_dir)

    @contextmanager
    def session(self, tab_id, frame=None):
        """Yields `send(method, params)` for raw CDP on a tab, or on one of its cross-site frames."""
        if frame:
            session = self._attach(wait_until(lambda: self._target("iframe", frame), f"a frame at {frame}"))
        else:
            session = wait_until(lambda: self._attach_to_tab(tab_id), f"tab {tab_id}")
        with self._detaching(session) as send:
            yield send

    def as_person(self, expression):
        """Evaluate with `chrome.tabs` and `chrome.windows` at hand, in an extension of the tests' own."""
        return _evaluate(self._person, expression)

    def stop_worker(self):
        target = wait_until(self._worker, "the extension's worker")
        self.remote.send("Target.closeTarget", {"targetId": target})
        wait_until(lambda: self._worker() != target, "the worker to stop")

    def reload_extension(self):
        """As with Reload on the page of extensions."""
        self.remote.send("Extensions.loadUnpacked", {"path": str(self.extension_dir)})

    def turn_on_developer_mode(self):
        """As a person must to load it. Without that, Chromium disables an unpacked extension that reloads."""
        target = self.remote.send("Target.createTarget", {"url": "chrome://extensions"})["targetId"]
        with self._attached(target) as send:
            wait_until(lambda: _evaluate(send, "Boolean(chrome.developerPrivate)"), "the page of extensions")
            _evaluate(send, "chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})")

    @contextmanager
    def background(self):
        """Yields `apply(function, number)`, which calls that source with the background's global object."""
        with self._attached(wait_until(self._worker, "the extension's worker")) as send:
            yield lambda function, number: _evaluate(send, f"void {function}(globalThis, {number})")

    def background_errors(self):
        """Errors logged or thrown since this was last asked; enabling Runtime replays them."""
        if not (target := self._worker()):
            return []
        self.remote.events.clear()
        with self._attached(target) as send:
            send("Runtime.enable")
            send("Runtime.discardConsoleEntries")
        errors = []
        for event in list(self.remote.events):
            details = event["params"]
            if event["method"] == "Runtime.exceptionThrown":
                errors.append(_describe(details["exceptionDetails"]))
            elif event["method"] == "Runtime.consoleAPICalled" and details["type"] == "error":
                errors.append(" ".join(str(a.get("description", a.get("value"))) for a in details["args"]))
        return errors

    def _prepare(self):
        (self.profile / "DevToolsActivePort").unlink(missing_ok=True)
        own = [self.extension_dir, PERSON_EXTENSION] if self.with_extension else []
        extensions = ",".join(map(str, [*own, *self.extensions]))
        return [
            *chromium_command("chromium", self.profile, headless=not self.display),
            f"--load-extension={extensions}",
            "--remote-debugging-port=0",
            LOOPBACK_ONLY,
            *LIGHTER_TOOLBAR,
            "--window-size={},{}".format(*self.window),
            f"--force-device-scale-factor={self.scale}",
            f"--lang={self.language}",
            *(["--force-dark-mode", "--blink-settings=preferredColorScheme=0"] if self.dark else []),
            *self.flags,
            "about:blank",
        ]  # fmt: skip

    def _connect(self):
        port, path = self._announced(self.profile / "DevToolsActivePort").split()
        self.remote = Remote(f"ws://127.0.0.1:{port}{path}")
        self._pages = {}
        if not self.with_extension:
            return
        person = _extension_url(PERSON_EXTENSION)
        target = wait_until(lambda: self._target("service_worker", person), "extensions to load", 30)
        self._person = partial(self.remote.send, session=self._attach(target))
        wait_until(lambda: self.as_person("Boolean(globalThis.chrome?.tabs)") and self._tabs(), "a window")

    def _quit(self):
        self.remote.send("Browser.close")

    def _certificate_store(self):
        return self.folder / ".pki" / "nssdb"

    def _target(self, kind, part_of_url):
        targets = self.remote.send("Target.getTargets")["targetInfos"]
        return next((t["targetId"] for t in targets if t["type"] == kind and part_of_url in t["url"]), None)

    def _page(self, tab_id):
        find = f"(target) => target.tabId === {tab_id}"
        return self.as_person(f"chrome.debugger.getTargets().then((targets) => targets.find({find})?.id)")

    def _worker(self):
        return self._target("service_worker", self.extension_url)

    def _attach(self, target):
        return self.remote.send("Target.attachToTarget", {"targetId": target, "flatten": True})["sessionId"]

    def _attach_to_tab(self, tab_id):
        if tab_id in self._pages:
            with suppress(RemoteError):  # A tab's target is replaced when the tab is discarded.
                return self._attach(self._pages[tab_id])
        if not (target := self._page(tab_id)):
            self.as_person(f"chrome.tabs.get({tab_id})")  # Raises if the tab has closed.
            return None
        self._pages[tab_id] = target
        return self._attach(target)

    def _attached(self, target):
        return self._detaching(self._attach(target))

    @contextmanager
    def _detaching(self, session):
        try:
            yield partial(self.remote.send, session=session)
        finally:
            with suppress(RemoteError):  # The target may have closed.
                self.remote.send("Target.detachFromTarget", {"sessionId": session})

    @contextmanager
    def _input(self, tab_id):
        in_front = self.as_person(f"chrome.tabs.get({tab_id})")["active"]
        with self.session(tab_id) as send:
            if not in_front:  # Input to a background tab is otherwise late or lost.
                send("Emulation.setFocusEmulationEnabled", {"enabled": True})
            yield send

    def _tabs(self):
        return self.as_person(LIST_TABS)

    def _open(self, url, active):
        return self.as_person(f"chrome.tabs.create({json.dumps({'url': url, 'active': active})})")["id"]

    def _navigate(self, tab_id, url):
        with self.session(tab_id) as send:
            send("Page.navigate", {"url": url, "transitionType": "typed"})

    def _activate(self, tab_id):
        self.as_person(f"chrome.tabs.update({tab_id}, {{active: true}})")

    def _zoom(self, tab_id, factor):
        self.as_person(f"chrome.tabs.setZoom({tab_id}, {factor})")

    def _stop_loading(self, tab_id):
        with self.session(tab_id) as send:
            send("Page.stopLoading")

    def _crash(self, tab_id):
        with self.session(tab_id) as send, suppress(RemoteError, TimeoutError):  # It never answers.
            send("Page.crash", timeout=0.5)

    def _discard(self, tab_id):
        return self.as_person(f"chrome.tabs.discard({tab_id})")["id"]

    def _close(self, tab_id):
        def close():
            # Unlike chrome.tabs.remove, this does not wait on a beforeunload prompt.
            with suppress(RemoteError):
                if target := self._page(tab_id):
                    self.remote.send("Target.closeTarget", {"targetId": target})
                else:
                    self.as_person(f"chrome.tabs.remove({tab_id})")
            return not self.tab(tab_id).info

        # A page that arrives at that moment can outlive the request.
        wait_until(close, "the tab to close")

    def _evaluate(self, tab_id, expression, frame):
        with self.session(tab_id, frame) as send:
            return _evaluate(send, expression)

    def _click(self, tab_id, x, y, button):
        with self._input(tab_id) as send:
            send("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
            press = {"x": x, "y": y, "button": button, "clickCount": 1}
            send("Input.dispatchMouseEvent", {"type": "mousePressed", **press})
            with suppress(RemoteError, TimeoutError):  # The click may close its own tab.
                send("Input.dispatchMouseEvent", {"type": "mouseReleased", **press}, timeout=2)

    def _wheel(self, tab_id, x, y, down):
        with self._input(tab_id) as send:
            send("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": x, "y": y})
            send(
                "Input.dispatchMouseEvent",
                {"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down},
            )

    def _keys(self, tab_id, chords):
        with self._input(tab_id) as send:
            for number, (*held, key) in enumerate(chords, 1):
                code = KEY_CODES.get(key) or (ord(key.upper()) if key.isascii() and key.isalnum() else 0)
                event = {
                    "key": key,
                    "windowsVirtualKeyCode": code,
                    "modifiers": sum(map(MODIFIERS.get, held)),
                }
                text = {"Enter": "\r"}.get(key, key if len(key) == 1 and set(held) <= {"Shift"} else "")
                # The last key may close its own tab.
                with suppress(RemoteError) if number == len(chords) else nullcontext():
                    send("Input.dispatchKeyEvent", {"type": "keyDown", "text": text, **event})
                    send("Input.dispatchKeyEvent", {"type": "keyUp", **event})

    def _screenshot(self, tab_id, size):
        if self.display:  # A headed browser may never draw a background tab.
            self._activate(tab_id)
        with self._input(tab_id) as send:
            if size:
                metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 0, "mobile": False}
                send("Emulation.setDeviceMetricsOverride", metrics)
            return base64.b64decode(send("Page.captureScreenshot")["data"])


def _extension_url(folder):
    """An unpacked extension's id is a hash of its path, written with the letters a to p."""
    digest = hashlib.sha256(str(Path(folder).resolve()).encode()).hexdigest()[:32]
    return "chrome-extension://" + "".join(chr(ord("a") + int(digit, 16)) for digit in digest) + "/"


def _evaluate(send, expression):
    reply = send("Runtime.evaluate", {"expression": expression, "awaitPromise": True, "returnByValue": True})
    if "exceptionDetails" in reply:
        raise RemoteError(_describe(reply["exceptionDetails"]))
    return reply["result"].get("value")


def _describe(details):
    return details.get("exception", {}).get("description", details["text"])
