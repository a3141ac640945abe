"""A real Gitea on loopback, in offline mode, with one user, one repository and its labels."""

import os
import secrets
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import httpx2

from tests.support.site import ROOT
from tests.support.waiting import wait_until

INSTALLED = ROOT / "build" / "gitea"
# Some names hold another, so that a match on part of a name would show.
LABELS = ("backend", "bug", "bug report", "debug", "needs review")
SETTINGS = """[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {database}
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[api]
ENABLE_SWAGGER = false
[log]
LEVEL = error
"""
ISSUES = """select issue.name, label.name from issue
    left join issue_label on issue_id = issue.id left join label on label.id = label_id order by issue.id"""


class Gitea:
    user = "ada"

    def __init__(self, stack):
        """`stack` stops it."""
        subprocess.run([ROOT / "scripts" / "install-gitea.sh", INSTALLED], check=True)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bbridge-gitea-")))
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        self.url, self.password = f"http://127.0.0.1:{port}", secrets.token_hex()
        self.new_issue = f"{self.url}/{self.user}/shop/issues/new"
        self._database, settings = folder / "gitea.db", folder / "app.ini"
        settings.write_text(SETTINGS.format(port=port, database=self._database))
        environment = os.environ | {"HOME": str(folder), "PATH": f"{INSTALLED / 'bin'}:{os.environ['PATH']}"}
        options = {"env": environment, "cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # Gitea does not run as root.
            for path in (folder, settings):
                shutil.chown(path, "nobody")
            options["user"] = environment["USER"] = "nobody"
        gitea = [INSTALLED / "bin" / "gitea", "--work-path", folder, "--config", settings]
        account = ["--username", self.user, "--password", self.password, "--email", "ada@a.test"]
        for command in (["migrate"], ["admin", "user", "create", *account, "--must-change-password=false"]):
            subprocess.run([*gitea, *command], check=True, **options)
        process = stack.enter_context(subprocess.Popen([*gitea, "web"], **options))
        stack.callback(process.terminate)
        self._add_repository()

    def api(self):
        login = (self.user, self.password)
        return httpx2.Client(base_url=f"{self.url}/api/v1", auth=login, trust_env=False, timeout=30)

    def sign_in(self, agent):
        agent.call("browser_navigate", url=f"{self.url}/user/login")
        agent.call("browser_fill", ref='textbox "Username or Email Address"', value=self.user)
        agent.call("browser_fill", ref='textbox "Password"', value=self.password)
        agent.call("browser_click", ref='button "Sign In"')

    def _add_repository(self):
        with self.api() as api:

            def answers():
                with suppress(httpx2.ConnectError):
                    return api.get("/version").is_success

            wait_until(answers, "Gitea to start", timeout=60)
            api.post("/user/repos", json={"name": "shop"}).raise_for_status()
            for name in LABELS:
                label = {"name": name, "color": "#336699"}
                api.post(f"/repos/{self.user}/shop/labels", json=label).raise_for_status()

    def issues(self):
        """(title, label) for each label of each issue, straight from the database."""
        with closing(sqlite3.connect(self._database)) as database:
            return database.execute(ISSUES).fetchall()
