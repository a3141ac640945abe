"""Reading tool results as an agent does."""

import base64
import io
import json
import re
from dataclasses import dataclass

from PIL import Image

OPENING, CLOSING = "<untrusted-page-content>", "</untrusted-page-content>"
REF = re.compile(r"@s\d+:e\d+")
QUOTED = r'"(?:[^"\\\n]|\\.)*"'
CONTROL = re.compile(rf"({REF.pattern}) ([\w-]+)(?: ({QUOTED}))?(?: value=({QUOTED}))?(?: \[([^\]\n]*)\])?")


@dataclass
class Control:
    ref: str
    role: str
    name: str
    value: str | None
    states: list


def inner(reply):
    """A result's text without its boundary. A string passes through."""
    if isinstance(reply, str):
        return reply
    text = reply["text"]
    assert not text or (text.startswith(OPENING + "\n") and text.endswith("\n" + CLOSING)), text
    return text[len(OPENING) + 1 : -len(CLOSING) - 1]


def without_notes(reply):
    return "\n".join(line for line in inner(reply).split("\n") if not line.lstrip().startswith("~ "))


def controls(reply):
    return [
        Control(ref, role, json.loads(name or '""'), json.loads(value or "null"), states.split(", "))
        for ref, role, name, value, states in CONTROL.findall(inner(reply))
    ]


def control(reply, name, role=None):
    """The one control with that name or, if there is none, with those words in its name."""
    shown = [c for c in controls(reply) if role in (None, c.role)]
    exact = {c.ref: c for c in shown if c.name == name}
    found = list((exact or {c.ref: c for c in shown if name in c.name}).values())
    assert len(found) == 1, f"{len(found)} controls are named {name!r} in:\n{inner(reply)[:5000]}"
    return found[0]


def ref(reply, name, role=None):
    return control(reply, name, role).ref


def line_with(reply, words):
    lines = [line for line in inner(reply).split("\n") if words in line]
    assert lines, f"{words!r} is not in:\n{inner(reply)[:5000]}"
    return lines[0]


def step(tool, **args):
    """One step of a browser_batch."""
    return {"tool": f"browser_{tool}", "args": args}


def read_to_end(agent, tool="browser_snapshot", first=None, **args):
    """Every page of a result, following its cursor."""
    pages = [first or agent.call(tool, **args)]
    while cursor := pages[-1].get("cursor"):
        assert len(pages) < 2000, "The cursor never ends"
        pages.append(agent.call(tool, **args, cursor=cursor))
    return pages


def picture(agent, **args):
    """A screenshot as (image, result), checked against the limits that every screenshot has."""
    blocks = {block.type: block for block in agent.raw("browser_screenshot", **args).content}
    assert "image" in blocks, blocks["text"].text
    data, result = base64.b64decode(blocks["image"].data), json.loads(blocks["text"].text)
    image = Image.open(io.BytesIO(data))
    assert Image.MIME[image.format] == blocks["image"].mime_type
    assert image.size == (result["width"], result["height"])
    assert max(image.size) <= 2000
    assert len(data) <= 1024 * 1024
    return image, result


def colour_at(image, x=0.5, y=0.5):
    """The name of the strong colour at a point, given as fractions of the image."""
    pixel = image.convert("RGB").getpixel((int(image.width * x), int(image.height * y)))
    names = {(1, 0, 0): "red", (0, 1, 0): "lime", (0, 0, 1): "blue", (1, 1, 1): "white"}
    return names.get(tuple(int(channel > 128) for channel in pixel), pixel)
