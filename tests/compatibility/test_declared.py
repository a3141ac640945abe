"""All that release 1.0 declared is still declared. This version may add to it."""

import json
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bbridge.core import wire
from bbridge.core.errors import HINTS
from bbridge.tools.catalog import TOOLS

DECLARED = json.loads((Path(__file__).with_name("release_1_0") / "declared.json").read_text())
# What an installed 1.0 refers to by name: its script, its twistd plugin, and what that plugin exports.
PYTHON_NAMES = [
    "bbridge:__version__",
    "bbridge.commands.main:main",
    "bbridge.tap:Options",
    "bbridge.tap:makeService",
    "bbridge.tap:run",
    "twisted.plugins.bbridge_plugin",
]
PRINT_HELP = """
import contextlib, sys
from bbridge.commands.main import main
for command in sys.argv[1:]:
    print("\\0")
    sys.argv = ["bbridge", command, "--help"]
    with contextlib.suppress(SystemExit):
        main()
"""


def assert_takes_all_of(schema, old, where):
    assert schema.get("type") == old.get("type"), where
    assert set(schema.get("required", ())) <= set(old.get("required", ())), where
    if "enum" in schema:
        assert set(schema["enum"]) >= set(old["enum"]), where
    if "items" in old:
        assert_takes_all_of(schema["items"], old["items"], where)
    for name, argument in old.get("properties", {}).items():
        assert_takes_all_of(schema["properties"][name], argument, f"{where}.{name}")


def test_each_tool_keeps_its_tier_and_its_arguments():
    for name, old in DECLARED["tools"].items():
        assert TOOLS[name].tier == old["tier"], name
        assert_takes_all_of(TOOLS[name].schema, old["schema"], name)


def test_each_command_keeps_its_options():
    printed = subprocess.check_output([sys.executable, "-c", PRINT_HELP, *DECLARED["flags"]], text=True)
    for (command, flags), text in zip(DECLARED["flags"].items(), printed.split("\0")[1:], strict=True):
        assert set(flags) <= set(re.findall(r"--[a-z-]+", text)), command


def test_the_codes_keep_their_meaning():
    assert DECLARED["closeCodes"].items() <= {code.name: code.value for code in wire.Close}.items()
    assert set(DECLARED["errorCodes"]) <= set(HINTS)


@pytest.mark.parametrize("name", PYTHON_NAMES)
def test_the_entry_points_can_be_imported(name):
    assert pkgutil.resolve_name(name)
