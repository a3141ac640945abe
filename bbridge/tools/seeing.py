"""The tools of the read-only tier."""

from bbridge.core.policy import Tier
from bbridge.tools.arguments import boolean, choice, integer, string
from bbridge.tools.declaration import Tool
from bbridge.tools.handlers import Status
from bbridge.tools.shared_arguments import ACTION, AS_AN_ACTION, PAGED, POINT, REF, TAB, timeout

_NEWER = string("From an earlier result: return only what came after it.")

SEEING = (
    Tool(
        "browser_status",
        Tier.READ,
        "Whether the browser is connected or paused, your tier, the allowed URLs and blocked navigations.",
        {},
        "`connected, browserId, client, gatewayVersion, permission, allowForeignTabs, allowUrlsEnabled, "
        "allowUrls, allowSites, navBlocked, browsers`; while connected also `paused, ceiling, hostAccess, "
        "urlGuard`. `permission` is the lower of the gateway's tier and the person's ceiling. `browsers` has "
        "the ids that are online with your token. `refused: {code, reason}` says why a browser that dials "
        "in with this id is offline: its version, its token, or too many failed logins.",
        read_only=True,
        handler=Status(),
    ),
    Tool(
        "browser_tab_list",
        Tier.READ,
        "List the tabs you may use: those you opened and those the person shared.",
        {},
        "`tabs: [{id, windowId, title, url, active}], hiddenNonOwned`.",
        read_only=True,
    ),
    Tool(
        "browser_snapshot",
        Tier.READ,
        'The page as text, frames included, with controls as @s1:e7 role "name". Makes the tab\'s older refs '
        "stale, unless ref (a subtree) or cursor (continue a cut result) is given. interactive: "
        "controls only.",
        {"ref": REF, "interactive": boolean("Show only what can be acted on."), **PAGED, **TAB},
        "`url, title, gen, text, truncated, cursor, partial`.",
        read_only=True,
    ),
    Tool(
        "browser_screenshot",
        Tier.READ,
        "Picture the viewport, the fullPage or one ref. labels draws refs on it. Prefer text "
        "tools for reading.",
        {
            "ref": REF,
            "fullPage": boolean("The whole page, not only the viewport."),
            "labels": boolean("Draw each control's ref on the picture."),
            "jpegQuality": integer("Ask for a JPEG of this quality, 0 to 100.", 0, 100),
            **TAB,
        },
        "An image block (PNG, unless JPEG is asked for or needed to fit), and `width, height, scale`.",
        read_only=True,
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
        "`x, y, atEnd`, what `moved`, and as an action.",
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
            **PAGED,
            **TAB,
        },
        "`text`: the matches, with refs and their row or section; `total, partial`; "
        "`boxes: [{ref, x, y, width, height}]`, from the top left corner.",
        any_of=("text", "regex", "role", "cursor"),
        read_only=True,
    ),
    Tool(
        "browser_read",
        Tier.READ,
        "The main content, or ref, as Markdown. For articles, documentation and PDFs.",
        {"ref": REF, **PAGED, **TAB},
        "`text, truncated, cursor, partial`.",
        read_only=True,
    ),
    Tool(
        "browser_table",
        Tier.READ,
        "All rows of a table, grid or list as data, virtual ones too. Default: the page's main one.",
        {"ref": REF, **PAGED, **TAB},
        "`columns, rows, total, cursor, complete`; `partial` and a `note` if some rows are not there.",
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
        AS_AN_ACTION,
        read_only=True,
    ),
    Tool(
        "browser_console",
        Tier.READ,
        "Console messages and uncaught errors, at level or worse. cursor: only newer ones.",
        {
            "level": choice("This level and worse.", "debug", "log", "info", "warn", "error", warning="warn"),
            "cursor": _NEWER,
            **TAB,
        },
        "`messages: [{level, text, source, at}], cursor`. A repeated message has a `count`, and one "
        "from a page that the tab has left has that `page`.",
        read_only=True,
    ),
    Tool(
        "browser_network",
        Tier.READ,
        "The tab's requests. filter: part of the URL. cursor: only newer ones. id: that response's body "
        "(needs full).",
        {
            "filter": string("Only requests whose URL holds this."),
            "cursor": _NEWER,
            "id": string("Return this request's response body. Needs the `full` tier."),
            **TAB,
        },
        "`requests: [{id, method, url, type, status, ms}]` with credentials masked, `cursor`; or `body`, "
        "decoded by its declared character set.",
        read_only=True,
        argument_tiers={"id": Tier.FULL},
    ),
    Tool(
        "browser_ask_user",
        Tier.READ,
        "Bring the tab forward and ask the person to log in, enter a code or decide. While "
        "status is waiting, "
        "call again with id.",
        {
            "message": string("What the person should do."),
            "id": string("Keep waiting for an earlier question."),
            **TAB,
        },
        "`status`, `id`. The status is `done` or `declined` once the person has answered, `waiting` until "
        "then, and `withdrawn`, with the reason in `note`, if the question ended with no answer.",
        any_of=("message", "id"),
        destructive=False,
    ),
)
