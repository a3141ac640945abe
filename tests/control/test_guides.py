"""The commands of the manual's guides, run as they are written, with a person at the browser."""

import csv
import json
import re
import shlex
from contextlib import closing

import pytest
from PIL import Image

from tests.commands.script import ROOT, Shell
from tests.control.pointer import Pointer
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.replies import inner
from tests.support.vite import line_of, vite_server


@pytest.fixture
def shell(tmp_path):
    with closing(Shell(tmp_path)) as shell:
        yield shell


@pytest.fixture
def guide(shell, person, site, start_gateway):
    """Starts a guide's gateway and pairs the browser. Returns its other blocks, set to our sites."""

    def start(name, **hosts):
        text = (ROOT / "docs" / name).read_text()
        for host, ours in hosts.items():
            text = re.sub(rf"https?://{host}\.example[:\d]*/", site.url(host=ours), text)
            text = text.replace(f"{host}.example", ours)
        serve, *blocks = re.findall(r"```\w+\n(.*?)```", text, re.S)
        gateway = start_gateway(*shlex.split(serve.removeprefix("bbridge serve")))
        shell.env |= {"BROWSER_BRIDGE_URL": gateway.url, "BROWSER_BRIDGE_BEARER": gateway.token}
        person.preset(**pairing_for(gateway))
        wait_until_connected(gateway)
        return blocks

    return start


def run(shell, *blocks):
    done = shell.run("sh", "-ec", "".join(blocks))
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_coding_agent_checks_a_site(guide, shell, browser, meanwhile):
    def place(words):
        return f"src/Shop.jsx:{line_of('vite_shop', 'src/Shop.jsx', words)}:"

    *desktop, phone, point = guide("check-your-site.md", devbox="127.0.0.1")
    with vite_server("vite_shop") as url:
        printed = run(shell, *(re.sub(r"http://127[^/]*/", url, block) for block in desktop))
        asking = meanwhile(run, shell, point)
        tab = browser.find_tab(url)
        pointer = Pointer(tab)
        pointer.pick("h1", "larger")
        pointer.pick("#offer")
        pointer.send()
        heading, _ = json.loads(asking.result(30))["picked"]
        on_phone = shell.run("sh", "-ec", phone)
        tab.close()

    assert re.search(
        f"(?s)claude mcp add.*{place('items.length')}.*POST {url}api/reserve 404.*700px", printed
    )
    assert (heading["comment"], place("<h1>") in heading["source"]) == ("larger", True)
    assert len(list(shell.home.glob("picked*.png"))) == 2
    if browser.name == "firefox":
        assert "unsupported" in on_phone.stderr
    else:
        assert "p#offer" in on_phone.stdout
        assert Image.open(shell.home / "phone.png").width >= 390


@pytest.mark.once("firefox")
def test_a_virtual_grid_is_saved_whole(guide, shell, site, person):
    look, script, save = guide("get-a-table.md")
    tab = person.browser.open_tab(site.url("/grids/ag-grid.html?rows=150"))
    person.share(tab)
    # A small budget, so that the script has to follow cursors.
    (shell.home / "table.py").write_text(script.replace("1_000_000", "8000"))

    assert "r0c0" in run(shell, look, save)

    with (shell.home / "orders.csv").open(newline="") as saved:
        assert list(csv.reader(saved)) == tab.evaluate("[titles, ...model()]")


@pytest.mark.once("chromium")
def test_a_key_is_lent_for_one_site_and_revoked(guide, shell, site):
    site.route("/", "Fresh seeds")
    blocks = guide("lend-your-browser.md", shop="a.test", bank="b.test")

    printed = run(shell, *blocks, 'bbridge call browser_snapshot --bearer "$KEY" 2>&1 || true')

    assert re.search("(?s)Bearer bbk_.*Fresh seeds.*url_not_allowed.*refused\n.*helper.*revoked", printed)
    assert site.seen(host="b.test") == []


def test_the_readmes_exchange_is_real(agent, site):
    page = (ROOT / "bbridge/commands/assets/demo.html").read_text()
    site.route("/", lambda request: "Reserved Basil seeds for Ada." if request.body else page)
    exchange = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    agent.call("browser_navigate", url=site.url(), observe=False)

    calls = re.findall(r"^> (\w+) (.*)", exchange, re.M)
    told = "".join(
        f"> {tool} {args}\n{inner(agent.call(tool, **json.loads(args)))}\n" for tool, args in calls
    )

    assert re.sub(r"@s\d+", "@s1", told) == exchange
    assert [seen.body for seen in site.seen("/") if seen.body] == [b"name=Ada&seeds=Basil"]
