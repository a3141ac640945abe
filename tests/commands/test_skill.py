import json
import re
import sys

import pytest
import yaml

from bbridge.tools.catalog import TOOLS
from tests.commands.script import BIN, ROOT
from tests.support.programs import posix_only
from tests.support.site import Response

PRICES = "seeds,price\r\n罗勒,2\r\n"


def test_the_skill_is_installed_where_agents_look_and_lists_every_tool(shell):
    shell.bbridge("skill")
    skill = (shell.home / ".agents/skills/browser-bridge/SKILL.md").read_text()
    about = yaml.safe_load(skill.split("---\n")[1])
    assert about["name"] == "browser-bridge"
    assert "browser" in about["description"]
    assert re.findall(r"^- `(\w+)\(", skill, re.M) == list(TOOLS)


@posix_only("Wine itself needs the PATH")
def test_off_the_path_its_commands_name_the_program(shell):
    shell.run(BIN / "bbridge", "skill", "--out", "skill", env={"PATH": str(shell.home)})
    assert (
        f"\n{sys.executable} -P -m bbridge call browser_status\n"
        in (shell.home / "skill/SKILL.md").read_text()
    )


@pytest.mark.once("chromium")
def test_its_examples_work_in_a_real_browser(shell, gateway, browser, site):
    page = (ROOT / "bbridge/commands/assets/demo.html").read_text()
    upload = """<label>Attachment <input type="file"
        onchange="fetch('/upload', {method: 'POST', body: this.files[0]})"></label></main>"""
    site.route("/", lambda request: "Reserved." if request.body else page.replace("</main>", upload))
    site.route("/prices.csv", Response(PRICES, type="text/csv"))
    site.route("/upload", "")
    shell.bbridge("skill", "--out", "skill")
    examples = "".join(re.findall(r"```sh\n(.*?)```", (shell.home / "skill/SKILL.md").read_text(), re.S))
    address = {"BROWSER_BRIDGE_URL": f"{gateway.url}/mcp/{browser.name}?agent=skill"}

    assert "Every link works" in shell.bbridge("doctor", env=address).stdout
    script = examples.replace("https://shop.example/", site.url())
    # Under Wine, each of its commands takes seconds to start.
    done = shell.run("sh", "-ec", script, env=address, timeout=30 * examples.count("bbridge "))

    assert done.returncode == 0, done.stdout + done.stderr
    assert len([json.loads(line) for line in done.stdout.splitlines()]) == examples.count("bbridge call")
    assert (shell.home / "page.png").read_bytes().startswith(b"\x89PNG")
    assert [seen.body for seen in site.seen("/") if seen.body] == [
        b"name=Ada&seeds=Tomato",
        *(f"name={name}&seeds=Basil".encode() for name in ("Grace", "Edsger", "Barbara")),
    ]
    assert [seen.body for seen in site.seen("/upload")] == [PRICES.encode()]
