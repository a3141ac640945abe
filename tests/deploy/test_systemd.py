import json
import re
import shlex
import signal

from tests.commands.script import BIN, ROOT
from tests.deploy.servers import free_port, listening, shipped
from tests.support.waiting import wait_until

SERVICE, SOCKET = "bbridge-relay.service", "bbridge-relay.socket"


def setting(unit, name):
    return re.search(rf"^{name}=(.*)$", unit, re.M)[1]


def test_systemd_finds_no_fault_in_the_units(shell):
    (shell.home / SERVICE).write_text(shipped(SERVICE, {"/opt/bbridge/bin": str(BIN)}))
    (shell.home / SOCKET).write_text(shipped(SOCKET, {}))
    done = shell.run("systemd-analyze", "verify", f"./{SERVICE}", f"./{SOCKET}")
    assert done.returncode == 0, done.stderr
    assert "bbridge" not in done.stderr + done.stdout  # A misspelt setting is only a warning.


def test_systemd_rates_the_service_as_well_confined(shell):
    unit = ROOT / "deploy" / SERVICE
    done = shell.run("systemd-analyze", "security", "--offline=true", "--threshold=15", unit)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_units_own_commands_serve_an_inherited_socket_and_reload(shell):
    unit = shipped(SERVICE, {"/opt/bbridge/bin": str(BIN), "/etc/bbridge": str(shell.home)})
    options = re.search(r"echo '(.*)' > /etc/bbridge/relay.env", (ROOT / "docs/relay.md").read_text())[1]
    (shell.home / "relay.env").write_text(f"{options}\n--allow-url ^https://a\\.test/\n")
    command = shlex.split(setting(unit, "ExecStart"))
    port = free_port()

    def add(browser_id):
        token = shell.bbridge("token", "--add", browser_id, "--file", "tokens").stdout.strip()
        return ["call", "status", "--url", f"127.0.0.1:{port}/mcp/{browser_id}", "--bearer", token]

    first = add("laptop")
    socket = [f"--listen=127.0.0.1:{port}", f"--fdname={setting(shipped(SOCKET, {}), 'FileDescriptorName')}"]
    relay = listening(shell.start("systemd-socket-activate", *socket, *command), port)
    status = json.loads(shell.bbridge(*first).stdout)
    assert (status["browserId"], status["permission"]) == ("laptop", "navigate-allowlist")
    assert status["allowUrls"] == [r"^https://a\.test/"]
    assert "policy permission=navigate-allowlist" in relay.output and "allowed url=" in relay.output

    second = add("desktop")
    assert "refused the token" in shell.fails(*second).stderr
    shell.run(*shlex.split(setting(unit, "ExecReload").replace("$MAINPID", str(relay.process.pid))))
    wait_until(lambda: shell.run("bbridge", *second).returncode == 0, "the new person to be let in")

    relay.process.terminate()
    assert relay.process.wait(int(setting(unit, "TimeoutStopSec"))) in (0, -signal.SIGTERM)
    assert first[-1] not in relay.output
