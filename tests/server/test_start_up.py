"""The real command line: what it prints, and how it refuses."""

import os
import pty
import re
import select
import socket
import stat
import subprocess

import pytest

from bbridge.core.tokens import agent_key
from tests.support.gateway import TWISTD, clean_environment

from .helpers import fetch

LOOPBACK = ["--host", "127.0.0.1"]


def refused(tmp_path, *args):
    run = subprocess.run(
        [TWISTD, "-n", *map(str, args)],
        env=clean_environment(tmp_path),
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=30,
    )
    assert run.returncode == 1 and "Traceback" not in run.stdout
    (line,) = run.stderr.splitlines()
    return line


def test_a_terminal_gets_the_stored_token_and_a_log_gets_its_place(tmp_path, start_gateway):
    ours, theirs = pty.openpty()
    command = [TWISTD, "-n", "bbridge", "--token", *LOOPBACK, "--port", "0"]
    with subprocess.Popen(
        command, stdout=theirs, stderr=theirs, cwd=tmp_path, env=clean_environment(tmp_path)
    ) as run:
        shown = ""
        while not re.search(r"bbridge settings.*\n", shown) and select.select([ours], [], [], 30)[0]:
            shown += os.read(ours, 65536).decode()
        run.terminate()
    os.close(ours)
    os.close(theirs)

    kept = tmp_path / "bbridge" / "token"
    token = kept.read_text().strip()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600 and len(token) >= 32
    assert re.search(rf"ws://127\.0\.0\.1:\d+/#token={token}\s", shown)
    assert len(shown.splitlines()) <= 15 and "--permission navigate-allowlist" in shown
    assert f"Bearer {agent_key(token)}" in shown and f"Bearer {token}" not in shown

    again = start_gateway(token=None, env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert fetch(again, bearer=token).status == 200
    assert str(kept) in again.log() and token not in again.log() and agent_key(token) not in again.log()


def test_a_token_from_the_environment_and_a_unix_socket(start_gateway, tmp_path):
    listen = ["--listen", f"unix:{tmp_path}/socket", "--listen", "tcp:0:interface=127.0.0.1"]
    gateway = start_gateway(
        *listen, "--allow-url", "a.test", token=None, env={"BROWSER_BRIDGE_TOKEN": "short\n"}
    )

    assert fetch(gateway, bearer="short").status == 200
    assert "shorter than 16" in gateway.log() and "not anchored" in gateway.log()
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(f"{tmp_path}/socket")
        client.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
        assert client.recv(12, socket.MSG_WAITALL) == b"HTTP/1.1 200"


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["bbridge", "--permission", "admin"], "read-only, navigate-allowlist, full"),
        (["bbridge", "--frobnicate"], "--frobnicate"),
        (["bbridge", "--listen", "ssl:0:interface=127.0.0.1:privateKey=missing.pem"], "missing.pem"),
        (["bbridge", "--audit-log", "no/such/folder"], "--audit-log"),
        (["--reactor=epoll", "bbridge"], "--reactor=asyncio"),
    ],
)
def test_a_bad_option_gets_one_line(tmp_path, args, says):
    assert says in refused(tmp_path, *args)


def test_a_taken_port_gets_one_line_and_its_holder_is_unharmed(tmp_path, full, pair):
    line = refused(tmp_path, "bbridge", *LOOPBACK, "--port", full.port)
    assert f"port {full.port} is already in use" in line and "--port" in line
    assert pair.works()
