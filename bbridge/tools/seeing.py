"""The tools of the read-only tier."""

from bbridge.core.policy import Tier
from bbridge.tools.arguments import array, boolean, choice, integer, string
from bbridge.tools.declaration import Tool
from bbridge.tools.fields import Field, ListOf, MapOf, Shape, one_of
from bbridge.tools.handlers import Screenshot, Status
from bbridge.tools.shared_arguments import ACTION, PAGED, POINT, REF, SAVED, TAB, timeout
from bbridge.tools.shared_results import CUT, PARTIAL, PLACE, TAB_INFO, TABLE_FIELDS, page_text
from bbridge.tools.status import STATUS_FIELDS

_ALL = boolean("Also those of the tab's earlier pages.")
_NEWER = string("From an earlier result: return only what came after it.")

_BOX = Shape(
    "MatchBox",
    {
        "ref": Field("string", always=True),
        **dict.fromkeys(("x", "y", "width", "height"), Field("integer", always=True)),
    },
)
_STYLES = Shape(
    "MatchStyles", {"ref": Field("string", always=True), "values": Field(MapOf("string"), always=True)}
)
_MESSAGE = Shape(
    "LoggedMessage",
    {
        **dict.fromkeys(("level", "text", "source", "at"), Field("string", always=True)),
        "count": Field("integer", "How often it was repeated."),
        "page": Field("string", "The page that logged it, if the tab has left that."),
    },
)
_REQUEST = Shape(
    "LoggedRequest",
    {
        **dict.fromkeys(("id", "method", "url", "type"), Field("string", always=True)),
        "status": Field("integer"),
        "ms": Field("number"),
        "error": Field("string"),
    },
)
_PICKED = Shape(
    "PickedElement",
    {
        "ref": Field("string", always=True),
        "comment": Field("string", always=True),
        "element": Field("string", always=True),
        "source": Field("string"),
        "image": Field("image"),
        "scale": Field("number"),
    },
)

SEEING = (
    Tool(
        "browser_status",
        Tier.READ,
        "Whether the browser is connected or paused, your tier, the allowed URLs and blocked navigations.",
        {},
        STATUS_FIELDS,
        read_only=True,
        handler=Status(),
    ),
    Tool(
        "browser_tab_list",
        Tier.READ,
        "List the tabs you may use: those you opened and those the person shared.",
        {},
        {
            "tabs": Field(ListOf(TAB_INFO), always=True, from_page=True),
            "hiddenNonOwned": Field("integer", "How many other tabs the browser has.", always=True),
        },
        read_only=True,
    ),
    Tool(
        "browser_snapshot",
        Tier.READ,
        'The page as text, frames included, with controls as @s1:e7 role "name". Makes the tab\'s older refs '
        "stale, unless ref (a subtree) or cursor (continue a cut result) is given. interactive: "
        "controls only.",
        {"ref": REF, "interactive": boolean("Show only what can be acted on."), **PAGED, **TAB},
        {**PLACE, "gen": Field("integer", always=True), **page_text(""), **CUT, **PARTIAL},
        read_only=True,
    ),
    Tool(
        "browser_screenshot",
        Tier.READ,
        "Picture the viewport, the fullPage or one ref. labels draws refs on it. Prefer text "
        "tools for reading. path saves it.",
        {
            "ref": REF,
            "fullPage": boolean("The whole page, not only the viewport."),
            "labels": boolean("Draw each control's ref on the picture."),
            "jpegQuality": integer("Ask for a JPEG of this quality, 0 to 100.", 0, 100),
            **SAVED,
            **TAB,
        },
        {
            "image": Field("image", "An image block: PNG, unless JPEG is asked for or needed to fit."),
            "width": Field("integer", always=True),
            "height": Field("integer", always=True),
            "scale": Field("number", "Image pixels for each CSS pixel.", always=True),
            "partial": Field("boolean", "`fullPage` could not picture a part, which `note` names."),
            "gen": Field("integer"),
            **page_text("With `labels`, the control that each label stands for.", always=False),
            "path": Field("string", "Where the gateway saved it, in place of `image`.", by_gateway=True),
            "mimeType": Field("string", "Of the saved file.", by_gateway=True),
        },
        read_only=True,
        handler=Screenshot(),
    ),
    Tool(
        "browser_scroll",
        Tier.READ,
        "Turn the wheel over the page, ref or x, y, by amount px (600). ref alone scrolls it into view.",
        {
            "direction": choice("Which way.", "up", "down", "left", "right"),
            "amount": integer("CSS pixels. Default 600."),
            "ref": REF,
            **POINT,
            **ACTION,
        },
        {
            "x": Field("integer"),
            "y": Field("integer"),
            "atEnd": Field("boolean"),
            "moved": Field("string", "What scrolled.", from_page=True),
        },
        is_action=True,
        read_only=True,
    ),
    Tool(
        "browser_find",
        Tier.READ,
        "Search the whole page by text or regex, and/or role. Gives matches with refs and their row or "
        "section. Much cheaper than paging a long snapshot.",
        {
            "text": string("Text to look for."),
            "regex": string("A JavaScript regular expression to look for."),
            "role": string("Only elements with this role."),
            "boxes": boolean("Also give where each match is."),
            "styles": array("CSS properties: also give each match's computed values.", string(""), most=30),
            **PAGED,
            **TAB,
        },
        {
            **page_text("The matches, with refs and their row or section."),
            "total": Field("integer"),
            "boxes": Field(ListOf(_BOX), "From the viewport's top left corner."),
            "styles": Field(ListOf(_STYLES), from_page=True),
            **CUT,
            **PARTIAL,
        },
        any_of=("text", "regex", "role", "cursor"),
        read_only=True,
    ),
    Tool(
        "browser_read",
        Tier.READ,
        "The main content, or ref, as Markdown. For articles, documentation and PDFs.",
        {"ref": REF, **PAGED, **TAB},
        {**PLACE, **page_text(""), **CUT, **PARTIAL},
        is_step=True,
        read_only=True,
    ),
    Tool(
        "browser_table",
        Tier.READ,
        "All rows of a table, grid or list as data, virtual ones too. Default: the page's main one.",
        {"ref": REF, **PAGED, **TAB},
        TABLE_FIELDS | {"cursor": Field("string")},
        is_step=True,
        read_only=True,
    ),
    Tool(
        "browser_wait",
        Tier.READ,
        "Wait until text appears, textGone goes, ref is there or the url (a regex) matches. Actions already "
        "wait for what they set off.",
        {
            "text": string("Wait until the page shows this."),
            "textGone": string("Wait until the page no longer shows this."),
            "ref": REF,
            "url": string("Wait until the URL matches this regular expression."),
            **timeout(""),
            **ACTION,
        },
        {},
        is_action=True,
        read_only=True,
    ),
    Tool(
        "browser_console",
        Tier.READ,
        "The page's console and uncaught errors, at level or worse. cursor: only newer ones.",
        {
            "level": choice("This level and worse.", "debug", "log", "info", "warn", "error", warning="warn"),
            "cursor": _NEWER,
            "all": _ALL,
            **TAB,
        },
        {"messages": Field(ListOf(_MESSAGE), always=True, from_page=True), **CUT},
        read_only=True,
    ),
    Tool(
        "browser_network",
        Tier.READ,
        "The page's requests. filter: part of the URL. cursor: only newer ones. id: that response's body "
        "(needs full).",
        {
            "filter": string("Only requests whose URL holds this."),
            "cursor": _NEWER,
            "all": _ALL,
            "failed": boolean("Only those with a network error or a status from 400."),
            "id": string("Return this request's response body. Needs the `full` tier."),
            **TAB,
        },
        {
            "requests": Field(ListOf(_REQUEST), "Credentials are masked.", always=True, from_page=True),
            "body": Field("string", "Decoded by its declared character set.", from_page=True),
            **CUT,
        },
        read_only=True,
        argument_tiers={"id": Tier.FULL},
    ),
    Tool(
        "browser_ask_user",
        Tier.READ,
        "Bring the tab forward and ask the person to log in, enter a code, decide, or with pick to point at "
        "elements. While status is waiting, call again with id.",
        {
            "message": string("What the person should do."),
            "pick": boolean("Have them point at elements, or get those that they have pointed at."),
            "id": string("Keep waiting for an earlier question."),
            **TAB,
        },
        {
            "status": Field(
                one_of("done", "declined", "waiting", "withdrawn"),
                "`withdrawn`, with the reason in `note`, if the question ended with no answer.",
                always=True,
            ),
            "id": Field("string", always=True),
            "picked": Field(
                ListOf(_PICKED),
                "The elements that the person [pointed at](check-your-site.md#point-at-what-you-mean). "
                "The pictures follow in the same order, one for each entry that has a `scale`.",
                from_page=True,
            ),
        },
        any_of=("message", "pick", "id"),
        destructive=False,
    ),
)
