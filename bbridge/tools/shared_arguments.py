"""Arguments that several tools take."""

from bbridge.core.limits import BROWSER_SECONDS, DEFAULT_TEXT_BYTES, MAX_TEXT_BYTES
from bbridge.tools.arguments import Argument, boolean, described, integer, number, string

REF = described(
    string('A ref such as `@s12:e7`, or a locator such as `button "Save"`.'),
    '@s1:e7, or button "Save"',
)
_OBSERVE = boolean("`false` leaves `text` out of the result.")
_MAX_BYTES = integer(
    f"The most `text` to return: 100 to {MAX_TEXT_BYTES:,}. Default {DEFAULT_TEXT_BYTES:,}.",
    100,
    MAX_TEXT_BYTES,
)

TAB = {"tabId": integer("The tab. Default: the ref's tab, else the current tab.")}
ACTION = {"observe": described(_OBSERVE, "false: omit changes"), **TAB}
POINT = {
    "x": number("CSS pixels from the viewport's left edge, in place of `ref`."),
    "y": number("CSS pixels from the viewport's top edge."),
}
PAGED = {
    "maxBytes": described(_MAX_BYTES, "Default 16000"),
    "cursor": described(string("Go on from where an earlier result was cut."), "From a result that was cut"),
}


def timeout(default: str) -> dict[str, Argument]:
    longest = BROWSER_SECONDS * 1000
    doc = f"How long to wait, in ms. {default}More than {longest:,} counts as {longest:,}."
    return {"timeoutMs": integer(doc, 0, longest, clamp=True)}


SAVED = {
    "path": string("A file in `--files-dir`; or a folder there, to have the file named for you."),
    "overwrite": boolean("Replace the file at `path`. Default `false`."),
}
