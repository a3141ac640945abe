"""The two kinds of failure: a call's, which an agent reads, and a setting's, which an operator reads."""

from typing import Literal

Done = Literal[True, "unknown"] | None
"""Whether a failed call's input reached the page. With None it did not."""

# Every error code, with the hint that is used when whoever raised the error gave none.
HINTS = {
    "browser_disconnected": "Ask the person to open the browser and check the bbridge popup, then try again.",
    "timeout": "Take a snapshot to see the page's state before you try again.",
    "bad_params": "Correct the arguments and call again.",
    "permission_denied": "Ask the person to raise the tier; browser_status shows the one in force.",
    "approval_needed": "Tell the person that a request waits in their browser, then repeat the same call.",
    "tab_not_found": "browser_tab_list shows the tabs that you can use.",
    "tab_not_owned": "Open a tab of your own, or ask the person to share theirs from the bbridge popup.",
    "stale_ref": "Take a new snapshot, or use browser_find, and use a ref from that.",
    "url_not_allowed": "browser_status shows which URLs are allowed.",
    "page_not_injectable": "The browser keeps extensions out of this page; go to an http or https page.",
    "page_action_failed": "Take a snapshot to see the page's state.",
    "screenshot_failed": "Try again, or use browser_snapshot.",
    "method_not_found": "tools/list has the names of the tools.",
    "internal": "Try again; if it keeps failing, the gateway's log has the cause.",
    "navigation_failed": "Check the URL, and that the person's machine can reach it.",
    "login_needed": "Have the person log in, with browser_ask_user.",
    "dialog_open": "Answer the dialog with browser_dialog.",
    "paused": "The person paused the agents; ask them to resume from the bbridge popup.",
    "too_large": "Ask for less, or send less, at a time.",
    "write_failed": "Ask the person to make room on the gateway's disk, or leave path out to get the bytes.",
    "busy": "Wait for calls in flight to finish, then try again.",
    "unsupported": "This browser cannot do that; try another way.",
}


class ToolError(Exception):
    """A failed call. `page_text` came from a page, so it is only ever shown inside the boundary."""

    step: int | None = None
    """The step of a routine that it is about."""

    def __init__(
        self, code: str, message: str, hint: str = "", page_text: str = "", site: str = "", done: Done = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint or HINTS.get(code, HINTS["internal"])
        self.page_text = page_text
        self.site = site
        self.done = done


class ConfigError(Exception):
    """A setting that cannot be used. The message is one line that names the cause and the fix."""
