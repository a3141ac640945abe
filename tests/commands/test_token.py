import hashlib
import re
import stat

import pytest

from tests.support.programs import ON_WINDOWS, is_private, posix_only


def agent_key(token):
    return "bba_" + hashlib.sha256(f"bbridge-agent:{token}".encode()).hexdigest()


def line_for(browser_id, token):
    texts = agent_key(token), f"bbridge-proof:{token}"
    return "{}=sha256:{},proof:{}".format(
        browser_id, *(hashlib.sha256(t.encode()).hexdigest() for t in texts)
    )


def test_prints_a_new_token_each_time(shell):
    first, second = (shell.bbridge("token").stdout for _ in range(2))
    assert re.fullmatch(r"\w{32,}\n", first)
    assert first != second


@pytest.mark.parametrize("token", ["plain-token", "-begins-with-a-dash", "令牌=="])
def test_prints_the_agent_key(shell, token):
    assert shell.bbridge("token", "--agent-key", token).stdout == agent_key(token) + "\n"
    assert shell.bbridge("token", "--agent-key", "-", input=f"{token}\n").stdout == agent_key(token) + "\n"


def test_a_new_registry_is_private_and_holds_only_the_hash(shell):
    token = shell.bbridge("token", "--add", "laptop", "--file", "tokens").stdout.strip()
    file = shell.home / "tokens"
    assert file.read_text() == line_for("laptop", token) + "\n"
    assert token[40:] == hashlib.sha256(f"bbridge-strict:{token[:40]}".encode()).hexdigest()[:8]
    assert is_private(file)
    assert list(shell.home.iterdir()) == [file]


@posix_only("it has no modes")
def test_adding_replaces_the_file_whole_and_keeps_its_notes_mode_and_link(shell):
    before = b"\xef\xbb\xbf# Ada's\r\ndesk = 0123456789abcdef"
    file = shell.home / "real"
    file.write_bytes(before)
    file.chmod(0o640)
    (shell.home / "tokens").symlink_to(file)
    with file.open("rb") as reader:
        token = shell.bbridge("token", "--add", "laptop", "--file", "tokens").stdout.strip()
        assert reader.read() == before
    assert file.read_bytes() == before + f"\r\n{line_for('laptop', token)}\r\n".encode()
    assert stat.S_IMODE(file.stat().st_mode) == 0o640
    assert (shell.home / "tokens").is_symlink()


def test_additions_at_the_same_time_all_land(shell):
    ids = [f"person{number}" for number in range(8)]
    for running in [shell.start("bbridge", "token", "--add", name, "--file", "tokens") for name in ids]:
        assert running.process.wait(30) == 0
    assert sorted(line.split("=")[0] for line in (shell.home / "tokens").read_text().split()) == ids


@pytest.mark.parametrize(
    ("content", "browser_id", "says"),
    [
        ("# note\nlaptop=secret-0123456789\n", "laptop", "line 2 has that id"),
        ("desk=secret-0123456789\nsecret-without-an-id\n", "laptop", "line 2"),
        ("", "my laptop", "browser id must be"),
    ],
)
def test_a_refused_addition_changes_nothing(shell, content, browser_id, says):
    (shell.home / "tokens").write_text(content)
    done = shell.fails("token", "--add", browser_id, "--file", "tokens")
    assert says in done.stderr
    assert "secret" not in done.stderr
    assert done.stdout == ""
    assert (shell.home / "tokens").read_text() == content


def test_mistakes_are_named(shell):
    assert "go together" in shell.fails("token", "--add", "laptop").stderr
    missing = shell.fails("token", "--add", "laptop", "--file", "missing/tokens").stderr
    assert ("File not found" if ON_WINDOWS else "No such file") in missing
