"""`bbridge key`, with a stand-in for the extension."""

import pytest

from bbridge.commands import key
from bbridge.commands.failure import CommandError
from bbridge.core.errors import ConfigError
from tests.server.keeper import Keeper


def test_a_key_is_made_used_and_revoked(shell, gateway, answered, cleanup):
    keeper = cleanup.enter_context(Keeper(gateway, browser_id="keyed", standing=["0" * 16]))
    command = ["key", "--browser-id", "keyed"]
    typed = ["--name", " ci ", "--allow-site", "https://A.test/, *.b.test", "--expires", "1.5 Hours"]

    request, done = answered(keeper, *command, *typed, result={"id": "0" * 16})
    assert request["params"] == {
        "name": "ci",
        "tier": "read-only",
        "sites": ["a.test", "*.b.test"],
        "seconds": 5400,
    }
    (made,) = done.stdout.split()
    assert '"name":"ci"' in shell.bbridge("call", "status", "--bearer", made).stdout
    assert "a key cannot make" in shell.fails(*command, "--name", "more", "--bearer", made).stderr

    request, done = answered(keeper, *command, "--revoke", "ci")
    assert (request["method"], request["params"], done.returncode) == ("keys.revoke", {"name": "ci"}, 0)
    keeper.close()
    assert "is not connected" in shell.fails(*command, "--list").stderr


def test_a_key_lasts_eight_hours_by_default(gateway, answered, cleanup):
    keeper = cleanup.enter_context(Keeper(gateway, browser_id="brief"))
    request, done = answered(keeper, "key", "--browser-id", "brief", "--name", "ci", result={"id": "0" * 16})
    assert request["params"]["seconds"] == 8 * 3600 and "for 8h" in done.stderr


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        (["--name", "a", "--expires", "90"], "with its unit"),
        (["--name", "a", "--expires", "2 months"], "with its unit"),
        (["--name", "a", "--expires", "1M"], "months or minutes"),
        (["--name", "a", "--allow-site", "*"], "leave it out"),
        (["--name", "a", "--expires", "0s"], "from 1 second"),
        (["--name", "a\nb"], "printable"),
        (["--name", "a", "--allow-site", "a.test/path"], "expected a host"),
        (["--list", "--expires", "1h"], "go with --name"),
    ],
)
def test_a_mistake_is_named_before_anything_is_sent(typed, says):
    with pytest.raises((CommandError, ConfigError), match=says):
        key.run(typed)
