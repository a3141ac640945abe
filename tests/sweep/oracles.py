"""Each oracle compares a reply with the page, and yields what is false in it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops

from tests.support.drawn import OUR_WORDS, words_in
from tests.support.replies import CONTROL, QUOTED, REF, inner, without_notes

TRUTH = Path(__file__).with_name("truth.js").read_text()
# A focus ring or a ripple changes less of the picture than this.
VISIBLE_SHARE = 0.02
ESCAPED_BREAK = r"\n"


@dataclass
class Look:
    """The page at one moment."""

    truth: dict
    snapshot: dict
    picture: Image.Image

    @property
    def text(self):
        return REF.sub("", inner(self.snapshot))


def differences(one, other):
    changed = [key for key in ("states", "state") if one[key] != other[key]]
    return sorted(set(one["hit"]) - set(other["drawn"]) | set(other["hit"]) - set(one["drawn"])) + changed


def lacking(words, text):
    """A control that shows "Jan" or "4" may be named "January" or "04", and a code is masked."""
    words = [word for word in words if not (word.isdigit() and "••••" in text)]
    told = words_in(f"{text} {text.replace(ESCAPED_BREAK, ' ')}")
    told = {*told, *(each.lstrip("0") for each in told)}
    return sorted(word for word in words if not any(each.startswith(word) for each in told))


def at_rest(reply, just_after, later):
    if not reply.get("busy") and (changed := differences(just_after, later.truth)):
        yield f"no busy, but the page went on changing: {changed}"


def unchanged(reply, before, later):
    if reply.get("changed") is False and (changed := differences(before.truth, later.truth)):
        yield f"changed: false, but these changed: {changed}"


def came_and_went(reply, before, later):
    text = inner(reply) if "text" in reply else ""
    came = set(later.truth["hit"]) - set(before.truth["drawn"])
    came = lacking(came, before.text)
    if not (reply.get("busy") or reply.get("truncated")) and (untold := lacking(came, text)):
        yield f"came, but is not told: {untold}"
    for note in re.findall(r"^~ gone: (.*)", text, re.M):
        for label, name in re.findall(rf"((?:\w+ )?({QUOTED}))", note):
            words, in_text = words_in(json.loads(name)), label if label != name else json.loads(name)
            stays = all(0 < before.truth["hit"].count(w) <= later.truth["hit"].count(w) for w in words)
            if words and stays and later.text.count(in_text) >= max(1, before.text.count(in_text)):
                yield f"called gone, but is there: {label}"


def text_agrees(look):
    if look.snapshot.get("truncated"):
        return
    if missing := lacking(set(look.truth["hit"]), inner(look.snapshot)):
        yield f"can be pointed at, but is not in the snapshot: {missing}"
    plain = words_in(CONTROL.sub(" ", OUR_WORDS.sub(" ", without_notes(look.snapshot))))
    if invented := {word for word in plain if word not in "".join(look.truth["anywhere"])}:
        yield f"is in the snapshot, but not in the page: {sorted(invented)}"


def tree_agrees(nodes, look):
    ours = words_in(inner(look.snapshot)).keys()
    for _, role, name in nodes:
        if not words_in(name).keys() <= ours:
            yield f"is in the accessibility tree, but not in the snapshot: {role} {name!r}"


def picture_agrees(before, later):
    has_scrolled = before.truth["scrolled"] != later.truth["scrolled"]
    if before.text != later.text or later.snapshot.get("partial") or has_scrolled:
        return
    levels = ImageChops.difference(before.picture.convert("L"), later.picture.convert("L")).histogram()
    if (share := sum(levels[64:]) / sum(levels)) > VISIBLE_SHARE:
        yield f"{share:.0%} of the picture changed, and none of the text"


def fill_holds(reply, wanted, before, later):
    """`reply` is None if the fill was an error."""
    held = later.truth["state"]
    if reply is None and held == wanted:
        yield f"an error, but the widget holds {held!r}"
    elif reply is None and held != before.truth["state"]:
        yield f"an error, and {before.truth['state']!r} became {held!r}"
    elif reply and held != wanted and reply.get("verified") is not False:
        is_told = "value" in reply and words_in(str(held)) == words_in(reply["value"])
        if not is_told and "no option is chosen" not in reply.get("note", ""):
            yield f"a success, but the widget holds {held!r}"


def table_holds(table, rows):
    if table.get("complete") and table["rows"] != rows:
        yield f"complete, with {len(table['rows'])} rows of {len(rows)}: {table['rows'][:2]}"
    if table.get("total", len(rows)) != len(rows):
        yield f"total {table['total']}, of {len(rows)} rows"


ALL = [at_rest, unchanged, came_and_went, text_agrees, tree_agrees, picture_agrees, fill_holds, table_holds]
