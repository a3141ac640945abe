"""A stand-in for an extension that keeps keys."""

import itertools
import secrets

from tests.support.fake_browser import FakeBrowser

TERMS = {"name": "ci", "tier": "navigate-allowlist", "sites": [], "seconds": 3600}


class Keeper(FakeBrowser):
    def __init__(self, *args, standing=(), **options):
        self.standing = list(standing)
        self._task_ids = itertools.count(1)
        super().__init__(*args, state={"keys": self.standing}, **options)
        self.welcomed()

    def task(self, method, **params):
        self.send(type="task", id=next(self._task_ids), method=method, params=params)
        answer = self.receive()
        return answer.get("result") or answer["error"]

    def keep(self, **terms):
        """A new key's record, which stands from now on."""
        kept = TERMS | {"id": secrets.token_hex(8)} | terms
        self.standing.append(kept["id"])
        self.report()
        return kept

    def make(self, **terms):
        return self.task("signKey", key=self.keep(**terms))["key"]

    def report(self, **state):
        self.send(type="event", event="state", state={"keys": self.standing, **state})
        self.sync()
