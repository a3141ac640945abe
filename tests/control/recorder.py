"""The person's part in a recording: the popup, the browser's own dialogs, and the review page."""

import json
from contextlib import suppress

from tests.control.logins import command
from tests.support.firefox import KEYS
from tests.support.remote import RemoteError
from tests.support.waiting import wait_until

SIGN = "document.querySelector('bbridge-recording')"
TEXTS = """[...document.querySelectorAll(%s)]
    .filter((each) => each.checkVisibility()).map((each) => each.innerText)"""


def texts(page, selector):
    return page.evaluate(TEXTS % json.dumps(selector))


def says(page, selector, words):
    page.wait_for(f"document.querySelector({json.dumps(selector)}).innerText.includes({json.dumps(words)})")


def is_recorded(tab, path=""):
    """Waits for the sign, on the page whose address holds `path`."""
    tab.wait_for(
        f"location.href.includes({json.dumps(path)}) && document.readyState === 'complete' && !!{SIGN}"
    )


def record(person, url):
    tab = person.browser.open_tab(url)
    person.sees(f"#this-tab[data-tab='{tab.id}'] #record")
    person.popup.click("#record")
    is_recorded(tab)
    return tab


def steps_so_far(person):
    return command(person, command="recordedSteps")


def last_step_has(person, effect):
    try:
        wait_until(lambda: steps_so_far(person)[-1]["effect"].get(effect), f"the step's {effect}")
    except AssertionError as failure:
        steps = [(each["tool"], each["args"], each["effect"]) for each in steps_so_far(person)]
        raise AssertionError(f"{failure}. The steps are {steps}") from None


def click_and_answer(tab, selector, text):
    """Clicks a button that opens a prompt, and accepts that."""
    browser = tab.browser
    if browser.name == "chromium":
        with browser.session(tab.id) as send:
            send("Page.enable")
            tab.click(selector)
            send("Page.handleJavaScriptDialog", {"accept": True, "promptText": text})
        return
    context, source = browser.context(tab.id), _click_at(*tab._middle_of(selector))
    with suppress(TimeoutError):  # It ends only once the prompt has been answered.
        browser.remote.send("input.performActions", {"context": context, "actions": [source]}, timeout=0.5)

    def answer():
        with suppress(RemoteError):
            browser.remote.send("browsingContext.handleUserPrompt", {"context": context, "userText": text})
            return True

    wait_until(answer, "the prompt")


def enter_in_frame(tab, host, text):
    """Clicks the field that fills the frame of another site, types, and presses Enter."""
    browser = tab.browser
    if browser.name == "chromium":
        # A click reaches such a frame only once it has been drawn.
        has_focus = "document.activeElement !== document.body"
        wait_until(lambda: tab.click("iframe") or tab.evaluate(has_focus, frame=host), "the frame's focus")
        tab.press(*text, "Enter")
        return
    # Firefox's automation gives input to one process, so it has to be told the frame.
    context = browser._frame(browser.context(tab.id), host)
    keys = [{"type": kind, "value": key} for key in text + KEYS["Enter"] for kind in ("keyDown", "keyUp")]
    for source in (_click_at(20, 20), {"type": "key", "id": "key", "actions": keys}):
        browser.remote.send("input.performActions", {"context": context, "actions": [source]})


def _click_at(x, y):
    press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    return {"type": "pointer", "id": "pointer", "actions": [{"type": "pointerMove", "x": x, "y": y}, *press]}


def use_mouse(tab, *moves):
    """Each move is a selector to go to, "down" or "up"."""
    browser, actions, point, count = tab.browser, [], None, 0
    for move in moves:
        if move not in ("down", "up"):
            point, count = dict(zip("xy", tab._middle_of(move), strict=True)), 0
        count += move == "down"
        actions.append((move, point, count))
    if browser.name == "firefox":
        kinds = {"down": "pointerDown", "up": "pointerUp"}
        sent = [
            {"type": kinds[move], "button": 0} if move in kinds else {"type": "pointerMove", **point}
            for move, point, _ in actions
        ]
        browser._perform(tab.id, "pointer", sent)
        return
    with browser.session(tab.id) as send:
        for move, point, count in actions:
            kind = {"down": "mousePressed", "up": "mouseReleased"}.get(move, "mouseMoved")
            button = {"button": "left", "clickCount": count} if kind != "mouseMoved" else {}
            send("Input.dispatchMouseEvent", {"type": kind, **point, **button})


def choose_file(tab, selector, path):
    """As in the browser's file chooser."""
    browser, expression = tab.browser, f"document.querySelector({json.dumps(selector)})"
    if browser.name == "firefox":
        browser.as_person('Services.prefs.setBoolPref("dom.file.createInChild", true)')
        context = browser.context(tab.id)
        asked = {"expression": expression, "target": {"context": context}, "awaitPromise": False}
        element = {"sharedId": browser.remote.send("script.evaluate", asked)["result"]["sharedId"]}
        browser.remote.send("input.setFiles", {"context": context, "element": element, "files": [str(path)]})
        return
    with browser.session(tab.id) as send:
        element = send("Runtime.evaluate", {"expression": expression})["result"]["objectId"]
        send("DOM.setFileInputFiles", {"objectId": element, "files": [str(path)]})


class Review:
    def __init__(self, person):
        """Stops the recording."""
        person.popup.click("#review-recording")
        self.page = person.browser.find_tab("review.html")
        self.page.wait_for("document.querySelector('#step-0 .words')?.checkVisibility()")

    @property
    def steps(self):
        return texts(self.page, "#steps li:not(.dropped) .words")

    def mark(self, **values):
        for name, value in values.items():
            listed = self.page.evaluate(
                "[...document.querySelectorAll('#params .value')].map((v) => v.textContent)"
            )
            self.page.click(f"#param-{listed.index(value)}")
            self.page.fill(f"#param-name-{listed.index(value)}", name)

    def save(self, name):
        self.page.fill("#name", name)
        self.page.click("#save")
        says(self.page, "#nothing", f"Saved the routine “{name}”")
