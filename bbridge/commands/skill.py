"""Install the skill that teaches an agent to use the browser through `bbridge call`."""

import re
import shlex
import shutil
from importlib.resources import files
from pathlib import Path

from bbridge.commands.arguments import Parser, path
from bbridge.core.shells import own_module
from bbridge.tools.catalog import TOOLS
from bbridge.tools.declaration import Tool

_DEFAULT_FOLDER = "~/.agents/skills/browser-bridge"


def run(arguments: list[str]) -> None:
    parser = Parser("skill", __doc__)
    parser.add_argument(
        "--out", type=path, default=_DEFAULT_FOLDER, metavar="DIR", help=f"default: {_DEFAULT_FOLDER}"
    )
    folder: Path = parser.parse(arguments).out
    text = files("bbridge.commands").joinpath("assets/skill.md").read_text("utf-8")
    text += "\n" + "".join(map(_entry, TOOLS.values()))
    if not shutil.which("bbridge"):
        # The agent's shell would not find the script either, so the commands name this Python.
        program = shlex.join(own_module())
        text = re.sub(r"\bbbridge(?= call| doctor| run)", lambda _: program, text)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "SKILL.md").write_text(text, encoding="utf-8")
    print(f"Wrote {folder.absolute() / 'SKILL.md'}")


def _entry(tool: Tool) -> str:
    names = []
    for name, argument in tool.arguments.items():
        if name != "tabId":
            choices = "|".join(argument.schema.get("enum", ()))
            names.append(name + ("*" if argument.required else "") + (f"={choices}" if choices else ""))
    return f"- `{tool.name}({', '.join(names)})`: {tool.description}\n"
