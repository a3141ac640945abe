"""The least that each row can take: bbridge's gateway and link, with floor.js in place of its tools."""

import json
import shutil
from pathlib import Path

from bbridge.extension_build import write_extension
from tests.support.chromium import Chromium
from tests.support.django_admin import NEW_USER, PASSWORD

from .ours import start_bridge, value_in


class Floor:
    name = "Floor"

    def __init__(self, folder, stack):
        def bare_chromium(pairing, **_):
            built = folder / "floor"
            write_extension("chromium", built, pairing)
            shutil.copy(Path(__file__).with_suffix(".js"), built)
            worker = built / json.loads((built / "manifest.json").read_text())["background"]["service_worker"]
            worker.write_text(worker.read_text() + 'import "/floor.js";\n')
            return Chromium(extension_dir=built)

        self.client, _ = start_bridge(bare_chromium, folder, stack)
        self.call(["start"])

    def call(self, *operations):
        return self.client.text("browser_evaluate", fn="bare", args=operations)

    def open(self, url):
        self.call(["open", url])

    def snapshot(self):
        """Its refs are selectors, which need none."""

    def ref(self, role, _name):
        return {"button": "button", "textbox": "input"}[role]

    def click(self, ref):
        return self.call(["click", ref])

    def fill(self, ref, value):
        self.call(["fill", ref, value])

    def evaluate(self, function):
        return value_in(self.call(["evaluate", function]))

    def screenshot(self):
        return self.client.image("browser_evaluate", fn="bare", args=[["screenshot"]])

    def whole_page(self):
        return self.call(["walk"])

    def django_job(self, url):
        def fills(**values):
            return [["fill", f"#id_{name}", value] for name, value in values.items()]

        password, save = NEW_USER["password"], ["follow", "[name=_save]"]
        choose = "() => document.querySelector('[name=action]').value = 'delete_selected'"
        calls = [
            [["open", url]],
            [*fills(username="admin", password=PASSWORD), ["follow", "[type=submit]"]],
            [["follow", ".model-user .addlink"]],
            [*fills(username=NEW_USER["username"], password1=password, password2=password), save],
            [*fills(email=NEW_USER["email"]), save],
            [["follow", "[href*='is_active__exact=0']"]],
            [["click", "#action-toggle"], ["evaluate", choose], ["follow", "[name=index]"]],
            [["follow", "#content [type=submit]"]],
        ]
        return [self.call(*operations, ["read"]) for operations in calls][-1]
