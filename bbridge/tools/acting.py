"""The tools that change a page or a tab."""

from bbridge.core.limits import BATCH_STEPS
from bbridge.core.policy import Tier
from bbridge.tools.arguments import (
    any_json,
    array,
    base64_text,
    boolean,
    choice,
    integer,
    number,
    open_object,
    required,
    string,
    text,
)
from bbridge.tools.declaration import Tool, record
from bbridge.tools.fields import Field, ListOf, Shape, one_of
from bbridge.tools.handlers import Download, Upload
from bbridge.tools.shared_arguments import ACTION, POINT, REF, SAVED, TAB, timeout
from bbridge.tools.shared_results import FILE, OTHER_DOWNLOADS, SELECTION, TAB_INFO

_LOADING = {
    "waitFor": choice("What to wait for. Default `load`.", "load", "domcontentloaded", "none"),
    **timeout("Default 15,000. "),
}
_MODIFIER = choice(
    "", "Alt", "Control", "Meta", "Shift", "ControlOrMeta", ctrl="Control", cmd="Meta", command="Meta"
)
_CORNER = record("PathPoint", {"x": required(number("")), "y": required(number(""))})
_STEP_ARGUMENTS = open_object(
    "", {**dict.fromkeys(("ref", "value", "secret", "text", "key", "url"), string("")), "accept": boolean("")}
)
_STEP = record("BatchStep", {"tool": required(string("")), "args": _STEP_ARGUMENTS})
_FILE = record(
    "UploadFile", {"name": string(""), "base64": base64_text(""), "text": text(""), "path": string("")}
)

_LOADED = {
    "status": Field(
        one_of("complete", "stopped", "timeout"),
        "A slow page is no error, nor one that was stopped part way.",
        always=True,
    )
}
_STEP_RESULT = Shape(
    "Step",
    {
        "tool": Field("string", always=True),
        "ok": Field("boolean", always=True),
        "done": Field(
            one_of(True, "unknown"), "On the step that failed: as in an error, for that step alone."
        ),
        "doneEarlier": Field(
            "boolean", "It ran in the call of this batch that answered `approval_needed`, and not again."
        ),
        "withheld": Field("boolean", "It ran, but the person then withdrew access to its page."),
    },
)
_VIEWPORT = Shape(
    "Viewport",
    {
        "width": Field("number"),
        "height": Field("number"),
        "mobile": Field("boolean"),
        "colorScheme": Field("string"),
        "media": Field("string"),
    },
)

ACTING = (
    Tool(
        "browser_batch",
        Tier.READ,
        f"Run up to {BATCH_STEPS} steps in one call, such as filling a form and submitting it. Locators let "
        "steps cross pages. Stops at the first failure; reports the changes once, at the end.",
        {
            "steps": required(
                array(
                    "`{tool, args}` for each step; no nested batch. Every step's arguments and tier are "
                    "checked before any step runs. A client that can send only the listed keys of `args` "
                    "puts the others in `args.json`, as JSON text.",
                    _STEP,
                    1,
                    BATCH_STEPS,
                )
            ),
            **ACTION,
        },
        {
            "steps": Field(
                ListOf(_STEP_RESULT),
                "Each step that ran, with the fields of its own result. A failure has `error` beside them.",
                always=True,
            ),
        },
        is_action=True,
        runs_steps=True,
    ),
    Tool(
        "browser_tab_open",
        Tier.NAVIGATE,
        "Open a tab of your own, in the background unless active. It becomes your current tab.",
        {
            "url": string("Default `about:blank`."),
            "active": boolean("Take the focus. Default `false`."),
            **_LOADING,
            "observe": ACTION["observe"],
        },
        {"tab": Field(TAB_INFO, from_page=True), **_LOADED},
        is_action=True,
        destructive=False,
        goes_to_url=True,
    ),
    Tool(
        "browser_tab_close",
        Tier.NAVIGATE,
        "Close a tab.",
        TAB,
        {"closed": Field("boolean", always=True)},
        is_step=True,
    ),
    Tool(
        "browser_tab_select",
        Tier.NAVIGATE,
        "Show a tab to the person and make it current. Other tools work on background tabs without this.",
        {"tabId": required(integer("The tab."))},
        {"tab": Field(TAB_INFO, always=True, from_page=True)},
        destructive=False,
    ),
    Tool(
        "browser_navigate",
        Tier.NAVIGATE,
        "Go to url, or through history. Opens a tab if you have none. Returns the start of the "
        "page, with refs.",
        {
            "url": string("An `http:` or `https:` URL, or `about:blank`."),
            "history": choice("In place of `url`.", "back", "forward", "reload"),
            **_LOADING,
            **ACTION,
        },
        _LOADED,
        is_action=True,
        one_of=("url", "history"),
        destructive=False,
        goes_to_url=True,
    ),
    Tool(
        "browser_click",
        Tier.NAVIGATE,
        "Click ref, or the point x, y (CSS px of the viewport). count 2 double-clicks.",
        {
            "ref": REF,
            "x": number("CSS pixels from the viewport's left edge."),
            "y": number("CSS pixels from the viewport's top edge."),
            "button": choice("Default `left`.", "left", "middle", "right"),
            "count": integer("1 to 3 clicks. Default 1.", 1, 3),
            "modifiers": array("Keys held during the click.", _MODIFIER),
            "holdMs": integer("How long the button stays down, up to 30,000.", 0, 30_000),
            **ACTION,
        },
        SELECTION,
        is_action=True,
        one_of=("ref", "x y"),
    ),
    Tool(
        "browser_fill",
        Tier.NAVIGATE,
        "Replace a control's value: text, rich editor, select (label or value; a JSON array for several), "
        'checkbox or radio ("true"/"false"), date (2025-01-31), range. To sign in, give secret in place '
        "of value: a name from logins in browser_status for its password, NAME:code for its one-time code.",
        {
            "ref": required(REF),
            "value": text("The new value."),
            "secret": string("A [login's](logins.md) name for its password, or `NAME:code` for its code."),
            **ACTION,
        },
        {
            "value": Field("string", "What the field holds, if the page reformatted it.", from_page=True),
            "verified": Field("boolean", "`false`, with a `note`, if the value could not be read back."),
        },
        is_action=True,
        one_of=("value", "secret"),
    ),
    Tool(
        "browser_type",
        Tier.NAVIGATE,
        "Append text key by key, to ref or the focused element. For autocompletes; otherwise use "
        "browser_fill.",
        {"ref": REF, "text": required(text("The text to type.")), **ACTION},
        {},
        is_action=True,
    ),
    Tool(
        "browser_press",
        Tier.NAVIGATE,
        "Press a key or chord (Enter, Tab, ControlOrMeta+a) on ref or the focused element.",
        {"key": required(string("A key or a chord. Clipboard chords need `full`.")), "ref": REF, **ACTION},
        SELECTION,
        is_action=True,
    ),
    Tool(
        "browser_hover",
        Tier.NAVIGATE,
        "Move the pointer onto ref, or to x, y.",
        {"ref": REF, **POINT, **ACTION},
        {},
        is_action=True,
        one_of=("ref", "x y"),
        destructive=False,
    ),
    Tool(
        "browser_drag",
        Tier.NAVIGATE,
        "Drag from ref or x, y: onto to (a ref; side drops next to it), to toX, toY, or by dx, dy; via path.",
        {
            "ref": REF,
            **POINT,
            "to": string("The ref or locator to drop on."),
            "side": choice("Drop next to `to`, in its list.", "before", "after"),
            "toX": number("Where to let go, as `x`."),
            "toY": number("Where to let go, as `y`."),
            "path": array("Up to 200 points on the way; the last may be the end.", _CORNER, 0, 200),
            "dx": number("CSS pixels to the right."),
            "dy": number("CSS pixels down."),
            **ACTION,
        },
        SELECTION,
        is_action=True,
        one_of=("ref", "x y"),
        any_of=("to", "dx", "dy", "toX", "path"),
    ),
    Tool(
        "browser_select_text",
        Tier.NAVIGATE,
        "Select words in prose, a field or an editor. browser_type without ref then replaces them.",
        {
            "text": required(text("The words, as the page shows them.")),
            "ref": string("Where to look. Default: the whole page."),
            "occurrence": integer("Which one, from 1. Needed if there are several.", 1, 1000),
            **ACTION,
        },
        SELECTION,
        is_action=True,
        destructive=False,
    ),
    Tool(
        "browser_viewport",
        Tier.NAVIGATE,
        "Lay this tab out at another size, colour scheme or medium. No arguments reset it.",
        {
            "width": integer("CSS pixels, 100 to 7,680.", 100, 7680),
            "height": integer("CSS pixels, 100 to 7,680.", 100, 7680),
            "mobile": boolean("As a phone does, with touch and the page's viewport tag."),
            "colorScheme": choice("What the page is told that the person prefers.", "light", "dark"),
            "media": choice("`print` applies the print style.", "screen", "print"),
            **TAB,
        },
        {
            "viewport": Field(
                _VIEWPORT,
                "The settings in force, and the size that the page has. Settings add up, and last until "
                "they are reset or the tab is taken back. Chromium only.",
            )
        },
        is_action=True,
        destructive=False,
    ),
    Tool(
        "browser_dialog",
        Tier.NAVIGATE,
        "Answer the open alert, confirm or prompt (with text).",
        {"accept": required(boolean("OK or Cancel.")), "text": text("A prompt's answer."), **ACTION},
        {},
        is_action=True,
    ),
    Tool(
        "browser_upload",
        Tier.NAVIGATE,
        "Give files (25 MB in all) to a file input or drop zone. Each has a name and base64, text, or a path "
        "in the gateway's --files-dir. For a folder input, put / in names.",
        {
            "ref": required(REF),
            "files": required(
                array("For each file, `name` and one of `base64`, `text` and `path`.", _FILE, 1)
            ),
            **ACTION,
        },
        {},
        is_action=True,
        handler=Upload(),
    ),
    Tool(
        "browser_download",
        Tier.NAVIGATE,
        "Get the file (25 MB at most) behind ref or url, or the page as a PDF. path saves it in the "
        "gateway's --files-dir; otherwise it is returned.",
        {
            "ref": REF,
            "url": string("Each redirect obeys the URL rules. An HTML page needs `full`."),
            "page": boolean("The page itself, as a PDF. Not in Firefox."),
            **SAVED,
            **TAB,
        },
        FILE
        | {
            "verified": Field("boolean", "`false`, with a `note`, if the file may have been cut short."),
            "otherDownloads": OTHER_DOWNLOADS,
        },
        is_step=True,
        one_of=("ref", "url", "page"),
        goes_to_url=True,
        handler=Download(),
    ),
    Tool(
        "browser_evaluate",
        Tier.FULL,
        "Call fn, a function's source such as (a) => document.title, with args in the page. "
        "Awaits a promise; "
        "returns JSON. Needs full.",
        {
            "fn": required(string("A function's source.")),
            "args": array("Its arguments: any JSON.", any_json(""), most=100_000),
            "world": choice("The page's own world is the only one.", "MAIN"),
            **TAB,
        },
        {"value": Field("json", from_page=True)},
    ),
)
