"""The person, pointing at elements with real clicks and keys."""

COVERED = "document.elementFromPoint(5, 5).getAttribute('style')?.includes('contents')"


class Pointer:
    def __init__(self, tab):
        self.tab, self.count = tab, 0
        tab.wait_for(COVERED, timeout=20)

    @property
    def window(self):
        return self.tab.browser.find_tab("pages/point.html")

    def pick(self, selector, comment=""):
        self.tab.click(selector)
        return self.comment(comment)

    def pick_with(self, *keys):
        self.tab.press(*keys, "Enter")
        return self.comment()

    def comment(self, text=""):
        """Types into the box that the new pick has given the focus, and returns the pick's name."""
        self.count += 1
        row = f"#picks li:nth-child({self.count})"
        self.window.wait_for(f"document.activeElement.matches('{row} textarea')")
        if text:
            self.window.type(text)
        return self.window.text(f"{row} .name")

    def send(self):
        self.window.click("#done")
        self.tab.wait_for(f"!{COVERED}")
