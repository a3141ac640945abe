"""The fields and objects that the results of several tools hold."""

from bbridge.tools.fields import Field, ListOf, Shape, one_of

TAB_INFO = Shape(
    "Tab",
    {
        "id": Field("integer", always=True),
        "windowId": Field("integer", always=True),
        "title": Field("string", always=True),
        "url": Field("string", always=True),
        "active": Field("boolean", always=True),
        "restricted": Field("boolean", "Its page is forbidden, so its title and address are hidden."),
    },
)
BLOCKED_NAVIGATION = Shape(
    "BlockedNavigation",
    {
        "tabId": Field("integer", always=True),
        "url": Field("string", always=True),
        "from": Field("string", always=True),
        "code": Field("string", always=True),
        "at": Field("string", always=True),
        "key": Field("string"),
        "loaded": Field("boolean"),
    },
)
_DIALOG = Shape(
    "Dialog",
    {
        "type": Field("string", always=True),
        "message": Field("string", always=True),
        "defaultText": Field("string"),
        "dismissed": Field("boolean", "The browser has closed it already."),
    },
)
_DOWNLOAD = Shape(
    "StartedDownload",
    {"name": Field("string", always=True), "url": Field("string", always=True), "mimeType": Field("string")},
)
OTHER_DOWNLOADS = Field(
    ListOf(_DOWNLOAD), "The earlier files, if one action set off several.", from_page=True
)
_PROBLEM = Shape(
    "Problem",
    {"kind": Field(one_of("exception", "request"), always=True), "text": Field("string", always=True)},
)

ERROR = Shape(
    "ErrorFields",
    {
        "code": Field("string", always=True),
        "message": Field("string", always=True),
        "hint": Field("string", always=True),
        "done": Field(one_of(True, "unknown"), "Input has reached the page, or may have."),
    },
)

RESULT = Shape(
    "Result",
    {
        "tabId": Field("integer", "The tab that the call used."),
        "note": Field("string", "Something that the agent should know before it goes on."),
        "meanwhile": Field("string", "What the page showed since the last reply.", from_page=True),
        "dialog": Field(_DIALOG, "The page's open dialog, for `browser_dialog`.", from_page=True),
        "untrusted": Field("boolean", "The result holds a string from a page.", by_gateway=True),
        "omitted": Field("string", "How to get a file that `binary=omit` left out.", by_gateway=True),
    },
)

PLACE = {"url": Field("string", from_page=True), "title": Field("string", from_page=True)}
CUT = {"truncated": Field("boolean"), "cursor": Field("string")}
PARTIAL = {"partial": Field("boolean", "Some of the page could not be read. `text` or `note` says which.")}
SELECTION = {"selection": Field("string", "The text that is now selected.", from_page=True)}


def page_text(doc: str, always: bool = True) -> dict[str, Field]:
    return {"text": Field("string", doc, always, from_page=True)}


ACTION_RESULT = Shape(
    "ActionResult",
    {
        **page_text(
            "What changed, with refs, in at most 4,000 bytes. After a navigation it is the start of the new "
            "page, with `url` and `title`; `browser_snapshot` continues from `cursor`.",
            always=False,
        ),
        **PLACE,
        **CUT,
        **PARTIAL,
        "httpStatus": Field("integer"),
        "changed": Field("boolean", "`false` if nothing was seen to follow."),
        "busy": Field("boolean", "The page was still working."),
        "trusted": Field("boolean", "`false` if the input had to be synthetic."),
        "closed": Field("boolean", "The tab closed during the action."),
        "openedTabs": Field(ListOf(TAB_INFO), from_page=True),
        "download": Field(_DOWNLOAD, "A file that `browser_download` gets by its `url`.", from_page=True),
        "otherDownloads": OTHER_DOWNLOADS,
        "navBlocked": Field(ListOf(BLOCKED_NAVIGATION), from_page=True),
        "problems": Field(
            ListOf(_PROBLEM),
            "The uncaught exceptions and failed requests that the action set off, at most five.",
            from_page=True,
        ),
    },
    RESULT,
)

TABLE_FIELDS = {
    "columns": Field(ListOf("string"), always=True, from_page=True),
    "rows": Field(ListOf(ListOf("string")), always=True, from_page=True),
    "total": Field("integer", "How many rows the table has, if that is known."),
    "complete": Field("boolean", "These are the last rows, and none was missed.", always=True),
    "partial": Field("boolean", "Some rows are not there. `note` says why."),
}

FILE = {
    "name": Field("string", always=True, from_page=True),
    "mimeType": Field("string", always=True),
    "size": Field("integer", always=True, by_gateway=True),
    "sha256": Field("string", always=True, by_gateway=True),
    "path": Field("string", "Where the gateway saved it, if it was asked to.", by_gateway=True),
    "text": Field("string", "Otherwise the content, if it is short text.", from_page=True, by_gateway=True),
    "data": Field("bytes", "Otherwise an embedded resource."),
}
