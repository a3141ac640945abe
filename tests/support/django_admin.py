"""A real Django admin in its own process, and the job that an agent does in it."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from .replies import controls, inner, line_with, ref, step

PASSWORD = "correct-horse-7"
NEW_USER = {"username": "marguerite", "password": "a-long-phrase-42", "email": "marguerite@a.test"}


class DjangoAdmin:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="bbridge-django-"))
        self._database, self._seeded = self._folder / "live.sqlite3", self._folder / "seeded.sqlite3"
        # -P keeps this folder's site.py from hiding the standard library's.
        command = [
            sys.executable,
            "-P",
            Path(__file__).with_name("django_server.py"),
            self._database,
            PASSWORD,
        ]
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        port = self._process.stdout.readline()
        assert port, (self._folder / "log").read_text()
        self.port = int(port)
        self.url = f"http://e.test:{self.port}/admin/"
        shutil.copy(self._database, self._seeded)

    def reset(self):
        """Back to 120 users, with everyone logged out."""
        with (
            closing(sqlite3.connect(self._seeded)) as seeded,
            closing(sqlite3.connect(self._database)) as live,
        ):
            seeded.backup(live)

    def select(self, query):
        with closing(sqlite3.connect(self._database)) as database:
            return database.execute(query).fetchall()

    def users(self):
        """{username: (email, is_active)}, straight from the database."""
        rows = self.select("select username, email, is_active from auth_user")
        return {name: (email, bool(active)) for name, email, active in rows}

    def job_is_done(self):
        users = self.users()
        added = users.get(NEW_USER["username"]) == (NEW_USER["email"], True)
        return added and len(users) == 116 and all(active for _, active in users.values())

    def stop(self):
        self._process.terminate()
        self._process.communicate()
        shutil.rmtree(self._folder)


def do_the_job(call, url):
    """Log in, add a user, set the email, delete the inactive users. Returns the last reply.

    Each target comes from an earlier reply, as it would for an agent that has never seen the site.
    """

    def batch(*steps, **args):
        return call("browser_batch", steps=list(steps), **args)

    login = call("browser_navigate", url=url)
    index = batch(
        step("fill", ref=ref(login, "Username:"), value="admin"),
        step("fill", ref=ref(login, "Password:"), value=PASSWORD),
        step("click", ref=ref(login, "Log in", "button")),
    )
    add_form = call("browser_click", ref=ref(line_with(index, 'link "Users"'), "Add"))
    change_form = batch(
        step("fill", ref=ref(add_form, "Username:"), value=NEW_USER["username"]),
        step("fill", ref=ref(add_form, "Password:"), value=NEW_USER["password"]),
        step("fill", ref=ref(add_form, "Password confirmation:"), value=NEW_USER["password"]),
        step("click", ref=ref(add_form, "Save", "button")),
    )
    saved = batch(
        step("fill", ref=ref(change_form, "Email address:"), value=NEW_USER["email"]),
        step("click", ref='button "Save"'),  # The form before showed this button.
        step("find", regex=r"successfully|By active|\bNo\b"),
        observe=False,
    )
    filters = saved if isinstance(saved, str) else inner(saved["steps"][-1])
    assert "was changed successfully" in filters
    below_heading = controls(filters[filters.index("By active") :])
    inactive = call("browser_click", ref=next(c.ref for c in below_heading if c.name == "No"))
    assert "Delete selected users" in inner(inactive)
    question = batch(
        step("click", ref=ref(inactive, "Select all objects", "checkbox")),
        step("fill", ref=ref(inactive, "Action:", "combobox"), value="Delete selected users"),
        step("click", ref=ref(inactive, "Go", "button")),
    )
    return call("browser_click", ref=ref(question, "Yes, I", "button"))
