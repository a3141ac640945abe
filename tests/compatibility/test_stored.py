"""Files that release 1.0 wrote, opened by this version."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.agent import Agent
from tests.support.fake_browser import FakeBrowser
from tests.support.gateway import Gateway
from tests.support.waiting import wait_until

STORED = Path(__file__).with_name("release_1_0")
STORED_TOKEN = (STORED / "token").read_text().strip()
REGISTERED = {
    "desk": "desk-token-0123456789abcdef",
    "laptop": "4c9c2d3ee2da503e1ef686b1d3ba353c4c1fa739ca16b580",
}
AGENT_KEY = "bba_244eb59fc1623498e6543d4fc7add70823f09c79ef5242cee89a696ed6b375bc"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(STORED, tmp_path_factory.mktemp("config") / "bbridge")


@pytest.fixture(scope="module")
def gateway(folder):
    options = ("--relay", 0, "--relay-tokens", folder / "registry", "--audit-log", folder / "audit.jsonl")
    options += ("--permission", "full", "--token")
    with Gateway(*options, token=None, env={"XDG_CONFIG_HOME": str(folder.parent)}) as gateway:
        yield gateway


@pytest.mark.parametrize("bearer", [STORED_TOKEN, AGENT_KEY], ids=["token", "agent key"])
def test_the_stored_token_still_admits_the_browser_and_its_agents(gateway, folder, bearer):
    with FakeBrowser(gateway, STORED_TOKEN).welcomed(), Agent(gateway, bearer) as agent:
        assert agent.call("browser_status")["connected"]
    assert (folder / "token").read_bytes() == (STORED / "token").read_bytes()


@pytest.mark.parametrize(("browser_id", "token"), REGISTERED.items(), ids=REGISTERED)
def test_the_registry_admits_its_plain_and_hashed_entries(gateway, browser_id, token):
    relay = f"127.0.0.1:{gateway.ports['relay']}"
    with (
        FakeBrowser(f"ws://{relay}/", token, browser_id).welcomed(),
        Agent(f"http://{relay}", token, browser_id) as agent,
    ):
        assert agent.call("browser_status")["connected"]


def test_the_audit_log_is_continued_with_the_same_fields(gateway, folder):
    log, before = folder / "audit.jsonl", (STORED / "audit.jsonl").read_text()
    with (
        FakeBrowser(gateway, STORED_TOKEN).welcomed() as browser,
        Agent(gateway, STORED_TOKEN, name="ada") as agent,
    ):
        agent.fails("browser_click", count="many")
        batch = agent.start(
            "browser_batch", steps=[{"tool": "browser_navigate", "args": {"url": "http://a.test/"}}]
        )
        browser.answer(browser.receive(), {"steps": [], "site": "example.com"})
        batch.result(10)
    wait_until(lambda: log.read_text().count("browser_batch") == 2, "the batch to be logged")

    assert log.read_text().startswith(before)
    for old, new in zip(before.splitlines(), log.read_text().splitlines()[-2:], strict=True):
        old, new = json.loads(old), json.loads(new)
        for varying in ("time", "durationMs"):
            assert type(new.pop(varying)) is type(old.pop(varying))
        assert old.items() <= new.items()
