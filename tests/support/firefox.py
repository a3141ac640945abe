"""Firefox over WebDriver BiDi. The tab strip is worked from the browser window's own scope."""

import base64
import json
import os
import signal
from contextlib import contextmanager

from bbridge.commands.local_browser import firefox_command, write_firefox_prefs

from .browser import Browser
from .remote import Remote, RemoteError
from .waiting import wait_until

ADDON_ID = "bbridge@bbridge.invalid"
ADDON_UUID = "7f1c2a9e-5b0d-4c63-9a41-3e8d6b2f0c55"
HOSTS = [f"{prefix}{letter}.test" for letter in "abcdef" for prefix in ("", "www.", "sub.")]
KEYS = {
    "Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Shift": "\ue008", "Control": "\ue009",
    "Alt": "\ue00a", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Delete": "\ue017", "Meta": "\ue03d",
}  # fmt: skip
LESS_HOUSEKEEPING = {
    "browser.backup.enabled": False,
    "browser.cache.disk.enable": False,
    "browser.chrome.site_icons": False,
    "browser.ml.enable": False,
    "browser.newtab.preload": False,
    "browser.newtabpage.activity-stream.testing.shouldInitializeFeeds": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.sessionstore.max_tabs_undo": 0,
    "browser.topsites.contile.enabled": False,
    "browser.translations.enable": False,
    "browser.urlbar.formatting.enabled": False,
    "browser.urlbar.quicksuggest.enabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.formautofill.addresses.enabled": False,
    "extensions.webcompat.enable_interventions": False,
    "extensions.webcompat.enable_shims": False,
    "javascript.options.mem.gc_allocation_threshold_mb": 100,
    "media.gmp-manager.updateEnabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "reader.parse-on-load.enabled": False,
    "toolkit.storage.synchronous": 0,
    "toolkit.telemetry.unified": False,
    "webgl.disabled": True,
    # Starting a process for each new tab is most of its cost. Sites still get a process each.
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.keepProcessesAlive.webIsolated.perOrigin": 1,
    "dom.ipc.processCount": 1,
    "dom.ipc.processCount.webIsolated": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.ipc.processReuse.unusedGraceMs": 60_000,
}
PRELUDE = f"""
    const {{ExtensionParent}} = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs");
    const {{tabTracker}} = ExtensionParent.apiManager.global;
    const extension = WebExtensionPolicy.getByID("{ADDON_ID}")?.extension;
    const tab = (id) => tabTracker.getTab(id);
    const strip = (id) => tab(id).ownerDocument.defaultView.gBrowser;
    const system = {{triggeringPrincipal: Services.scriptSecurityManager.getSystemPrincipal()}};
"""
LIST_TABS = """[...Services.wm.getEnumerator("navigator:browser")].flatMap((w) => w.gBrowser?.tabs ?? [])
    .filter((t) => !t.closing).map((t) => ({
        id: tabTracker.getId(t), url: t.linkedBrowser.currentURI?.spec ?? "", title: t.label,
        active: t.selected, discarded: !t.linkedPanel, group: t.group?.label ?? null,
        // Reading a discarded tab's progress would half wake it.
        loading: t.hasAttribute("busy")
            || Boolean(t.linkedPanel && t.linkedBrowser.webProgress?.isLoadingDocument),
    }))"""
CONTEXT_OF = """ChromeUtils.importESModule("chrome://remote/content/shared/NavigableManager.sys.mjs")
    .NavigableManager.getIdForBrowser(tab({}).linkedBrowser)"""
HIDE_TOOLBARS = """void (gNavToolbox.style.cssText =
    `height: ${gNavToolbox.clientHeight}px; content-visibility: hidden`)"""


class Firefox(Browser):
    name = "firefox"
    extension_url = f"moz-extension://{ADDON_UUID}/"

    def as_person(self, expression):
        """Evaluate in the browser window, with `gBrowser`, `tab(id)` and `extension` at hand."""
        return self._run(self._window, f"(async () => {{ {PRELUDE}; return {expression}; }})()")

    def context(self, tab_id):
        """The tab's id for raw BiDi commands through `self.remote`."""
        if tab_id not in self._contexts:
            self._contexts[tab_id] = self.as_person(CONTEXT_OF.format(tab_id))
        return self._contexts[tab_id]

    def process_of(self, tab_id):
        """The id of the process that holds the tab's page."""
        return self.as_person(f"tab({tab_id}).linkedBrowser.frameLoader.remoteTab.osPid")

    def stop_worker(self):
        self.as_person("extension.terminateBackground({ignoreDevToolsAttached: true, "
                       "disableResetIdleForTest: true})")  # fmt: skip

    def reload_extension(self):
        self._install(self.extension_dir)

    @contextmanager
    def background(self):
        """Yields `apply(function, number)`, which calls that source with the background's global object."""
        page = self.open_extension_page("pages/popup.html", active=False)
        yield lambda function, number: page.evaluate(
            f"browser.runtime.getBackgroundPage().then((background) => void {function}(background, {number}))"
        )
        page.close()

    def background_errors(self):
        """Errors thrown in the extension's files since this was last asked."""
        errors = self.as_person(f"""Services.console.getMessageArray()
            .filter((m) => m instanceof Ci.nsIScriptError && !(m.flags & (m.warningFlag | m.infoFlag))
                && /javascript/i.test(m.category) && !/^Promise .* context/.test(m.errorMessage)
                && m.sourceName.startsWith("{self.extension_url}"))
            .map((m) => `${{m.errorMessage}} (${{m.sourceName}}:${{m.lineNumber}})`)""")
        self.as_person("Services.console.reset()")
        return errors

    def _prepare(self):
        (self.profile / "WebDriverBiDiServer.json").unlink(missing_ok=True)
        prefs = {
            "extensions.webextOptionalPermissionPrompts": False,
            "extensions.webextensions.uuids": json.dumps({ADDON_ID: ADDON_UUID}),
            # A temporary add-on is uninstalled on exit; a signed one would keep its storage.
            "extensions.webextensions.keepStorageOnUninstall": True,
            "extensions.webextensions.keepUuidOnUninstall": True,
            "network.dns.localDomains": ",".join(HOSTS),
            "network.dns.disabled": True,
            "devtools.console.stdout.content": True,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "intl.locale.requested": self.language,
            "layout.css.devPixelsPerPx": str(self.scale),
            "ui.systemUsesDarkTheme": int(self.dark),
            **LESS_HOUSEKEEPING,
            **self.prefs,
        }
        write_firefox_prefs(self.profile, prefs)
        command = firefox_command("firefox-esr", self.profile, headless=not self.display)
        return [*command, "--remote-allow-system-access", *self.flags, "about:blank"]

    def _connect(self):
        server = json.loads(self._announced(self.profile / "WebDriverBiDiServer.json"))
        self.remote = Remote(f"ws://127.0.0.1:{server['ws_port']}/session")
        self._contexts = {}
        capabilities = {"alwaysMatch": {"unhandledPromptBehavior": {"default": "ignore"}}}
        self.remote.send("session.new", {"capabilities": capabilities}, timeout=60)
        windows = self.remote.send("browsingContext.getTree", {"moz:scope": "chrome"})["contexts"]
        self._window = next(w["context"] for w in windows if w["url"].endswith("browser.xhtml"))
        self._run(self._window, "window.resizeTo({}, {})".format(*self.window))
        self._run(self._window, "void (gReduceMotionOverride = true)")  # The tab strip's, not pages'.
        if not self.display:  # Nobody sees the toolbars, and drawing them is a tenth of Firefox's work.
            self._run(self._window, HIDE_TOOLBARS)
        # Add-ons follow the browser's locale, which without a language pack has to be declared available.
        self._run(self._window, f'Services.locale.availableLocales = ["{self.language}", "en-US"]')
        if not self.with_extension:
            return
        for folder in (self.extension_dir, *self.extensions):
            self._install(folder)
        self.as_person('ExtensionParent.apiManager.asyncLoadModule("tabs").then(() => null)')

    def _install(self, folder):
        self.remote.send("webExtension.install", {"extensionData": {"type": "path", "path": str(folder)}})

    def _quit(self):
        self.as_person("void setTimeout(() => Services.startup.quit(Ci.nsIAppStartup.eForceQuit))")

    def _certificate_store(self):
        return self.profile

    def _tabs(self):
        return self.as_person(LIST_TABS)

    def _open(self, url, active):
        options = f"{{...system, inBackground: {json.dumps(not active)}}}"
        return self.as_person(f"tabTracker.getId(gBrowser.addTab({json.dumps(url)}, {options}))")

    def _navigate(self, tab_id, url):
        self.as_person(f"""(PlacesUIUtils.markPageAsTyped({json.dumps(url)}),
            tab({tab_id}).linkedBrowser.fixupAndLoadURIString({json.dumps(url)}, system))""")

    def _activate(self, tab_id):
        self.as_person(f"void (strip({tab_id}).selectedTab = tab({tab_id}))")

    def _stop_loading(self, tab_id):
        self.as_person(f"tab({tab_id}).linkedBrowser.stop()")

    def _zoom(self, tab_id, factor):
        self.as_person(f"FullZoom.setZoom({factor}, tab({tab_id}).linkedBrowser)")

    def _crash(self, tab_id):
        os.kill(self.process_of(tab_id), signal.SIGKILL)

    def _discard(self, tab_id):
        self._contexts.pop(tab_id, None)
        self.as_person(f"""strip({tab_id}).prepareDiscardBrowser(tab({tab_id}))
            .then(() => strip({tab_id}).discardBrowser(tab({tab_id}), true))""")
        return tab_id

    def _close(self, tab_id):
        self.as_person(f"""tabTracker.getTab({tab_id}, null)
            && strip({tab_id}).removeTab(tab({tab_id}), {{skipPermitUnload: true}})""")

    def _evaluate(self, tab_id, expression, frame):
        context = self.context(tab_id)
        if frame:
            context = wait_until(lambda: self._frame(context, frame), f"a frame at {frame}")
        return self._run(context, expression)

    def _frame(self, root, part_of_url):
        frames = self.remote.send("browsingContext.getTree", {"root": root})["contexts"][0]["children"]
        for frame in frames:
            if part_of_url in frame["url"]:
                return frame["context"]
            frames.extend(frame["children"])
        return None

    def _run(self, context, expression, **target):
        command = {"expression": expression, "target": {"context": context, **target}, "awaitPromise": True}
        reply = self.remote.send("script.evaluate", command)
        if reply["type"] == "exception":
            raise RemoteError(reply["exceptionDetails"]["text"])
        return _plain(reply["result"])

    def _perform(self, tab_id, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        try:
            self.remote.send("input.performActions", {"context": self.context(tab_id), "actions": [source]})
        except RemoteError as error:
            if "no such frame" not in str(error):  # The input may close its own tab.
                raise

    def _click(self, tab_id, x, y, button):
        number = ["left", "middle", "right"].index(button)
        press = [{"type": kind, "button": number} for kind in ("pointerDown", "pointerUp")]
        self._perform(tab_id, "pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def _wheel(self, tab_id, x, y, down):
        self._perform(tab_id, "pointer", [{"type": "pointerMove", "x": x, "y": y}])
        self._perform(tab_id, "wheel", [{"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": down}])

    def _keys(self, tab_id, chords):
        actions = []
        for chord in chords:
            actions += [{"type": "keyDown", "value": KEYS.get(key, key)} for key in chord]
            actions += [{"type": "keyUp", "value": KEYS.get(key, key)} for key in reversed(chord)]
        self._perform(tab_id, "key", actions)

    def _screenshot(self, tab_id, size):
        # Drawn from the browser window, which can picture extension pages too.
        width, height = size or ("null", "null")
        if size:  # A background tab keeps its old layout.
            self._activate(tab_id)
        data_url = self.as_person(DRAW % {"id": tab_id, "width": width, "height": height})
        return base64.b64decode(data_url.partition(",")[2])


DRAW = """(async (view, width, height) => {
    if (width) {
        view.style.cssText = `min-width: ${width}px; max-width: ${width}px;
            min-height: ${height}px; max-height: ${height}px`;
        for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
    }
    const page = view.browsingContext.currentWindowGlobal;
    const image = await page.drawSnapshot(null, devicePixelRatio, "white");
    view.style.cssText = "";
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.width, image.height];
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
})(tab(%(id)s).linkedBrowser, %(width)s, %(height)s)"""


def _plain(remote):
    """BiDi's typed value as plain Python."""
    value = remote.get("value")
    if remote["type"] == "array":
        return [_plain(item) for item in value or []]
    if remote["type"] == "object":
        return {key: _plain(item) for key, item in value or []}
    return value
