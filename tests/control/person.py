"""The person: works the extension's popup and options page with real clicks and keys."""

import json
from functools import cached_property

from tests.support.waiting import PATIENCE, wait_until

NO_LIMITS = {"ceiling": "full", "ownTabsOnly": False, "blockedSites": []}

SCROLLS_SIDEWAYS = """[...document.querySelectorAll("html, body, body *:not(.clip, input, select)")]
    .filter((box) => box === document.documentElement || getComputedStyle(box).overflowX !== "visible")
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.id || box.tagName)"""
COPY_NEXT = """addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", %s);
    event.preventDefault();
}, {once: true})"""


class Person:
    def __init__(self, browser):
        self.browser = browser

    @cached_property
    def popup(self):
        return self.open("popup.html")

    @cached_property
    def options(self):
        return self.open("options.html")

    def open(self, page):
        tab = self.browser.open_extension_page(f"pages/{page}", active=False)
        tab.wait_for("document.querySelector('#status').dataset.link")
        return tab

    @property
    def link(self):
        return self.popup.evaluate("document.querySelector('#status').dataset.link")

    def sees(self, selector, timeout=PATIENCE):
        """Waits until the popup shows such an element, and returns its text."""
        self.popup.wait_for(f"document.querySelector({json.dumps(selector)})?.checkVisibility()", timeout)
        return self.popup.text(selector)

    def sees_link(self, state, timeout=PATIENCE):
        return self.sees(f"#status[data-link={state}]", timeout)

    def sees_words(self, selector, words):
        wait_until(lambda: words in self.popup.text(selector), f"the popup to say {words!r}")

    def pair(self, address, token, browser_id=""):
        for selector, text in (("#gateway", address), ("#token", token), ("#browser-id", browser_id)):
            self.options.fill(selector, text)
        self.options.click("#save")

    def paste(self, text, into="#pairing"):
        self.options.activate()
        self.options.focus("#pairing")
        self.options.evaluate(COPY_NEXT % json.dumps(text))
        self.options.press("Control+c")
        self.options.focus(into)
        self.options.press("Control+a", "Control+v")

    def share(self, tab):
        tab.activate()
        self.sees(f"#this-tab[data-tab='{tab.id}'] #share")
        self.popup.click("#share")
        self.sees(f"#take-back-{tab.id}")

    def take_back(self, tab):
        self.popup.click(f"#take-back-{tab.id}")
        self.popup.wait_for(f"!document.querySelector('#take-back-{tab.id}')")

    def pause(self):
        self.popup.click("#pause")
        self.sees("#status[data-light=paused]")

    def resume(self):
        self.popup.click("#pause")
        self.sees("#status:not([data-light=paused])")

    def block(self, sites):
        self.options.fill("#blocked-sites", sites)
        self.options.click("#save-sites")
        wait_until(lambda: self.settings["blockedSites"], "the list to be saved")

    @property
    def settings(self):
        """In the form that `preset` takes, with the first pairing's fields at the top."""
        stored = self.options.evaluate("chrome.storage.local.get('settings').then((all) => all.settings)")
        first, *more = stored.pop("pairings", [{}])
        return {"morePairings": more} | stored | first

    def preset(self, **settings):
        """Settings that a test starts from, stored without going through the form."""
        self.options.evaluate(f"chrome.storage.local.set({json.dumps({'settings': NO_LIMITS | settings})})")
