"""Two whole applications on loopback. Each function starts one, lets the agent in, and gives its scenes."""

import json
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx2

from benchmarks.gitea import Gitea
from tests.support.site import ROOT
from tests.support.waiting import wait_until

from .scenes import Scene

JUPYTERLAB = ROOT / "build" / "jupyterlab"
# Without these, JupyterLab asks other sites for news, updates, extensions and help.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
DISABLED = ["apputils-extension:announcements", "extensionmanager-extension", "help-extension"]
# The files' ages tick, and the kernels are those of all scenes.
POLLED = "#jp-main-statusbar, #jp-running-sessions, .jp-DirListing-itemModified"
CODE = 'def area(side):\n    return side * side\n\n\nprint(area(3), "(")'


def script(fills, state, **more):
    """`state` is an expression for what the application itself holds."""
    getter = f"Object.defineProperty(window, 'state', {{get: () => {state}, configurable: true}})"
    return f"window.scene = {json.dumps({'fills': fills, **more})}, {getter}"


def gitea(stack, agent):
    server = Gitea(stack)
    repository = f"{server.user}/shop"
    with server.api() as api:
        api.post(f"/repos/{repository}/milestones", json={"title": "Spring"}).raise_for_status()
        for title in ("Prices are wrong", "Add a basket", "Slow search"):
            issue = {"title": title, "body": "- [ ] Measure\n- [ ] Mend", "labels": [1]}
            api.post(f"/repos/{repository}/issues", json=issue).raise_for_status()
        readme = {"content": "IyBTaG9wCgpTZWxscyBzZWVkcy4K"}
        api.post(f"/repos/{repository}/contents/README.md", json=readme).raise_for_status()
    server.sign_in(agent)
    form = "Object.fromEntries(new FormData(document.querySelector('#new-issue') ?? undefined))"
    labels = [["combobox Labels", ["bug", "needs review"], "2,5"], ["combobox Labels", "debug", "4"]]
    pages = {
        "dashboard": ("", ""),
        "code": (repository, ""),
        "issues": (f"{repository}/issues?labels=1", ""),
        "issue": (
            f"{repository}/issues/1",
            script([["textbox", CODE, CODE]], "document.querySelector('#comment-form textarea')?.value"),
        ),
        "new-issue": (f"{repository}/issues/new", script(labels, f"{form}.label_ids")),
    }
    return [Scene("gitea", name, f"{server.url}/{path}", js) for name, (path, js) in pages.items()]


def write_files(folder):
    cells = [{"cell_type": "markdown", "source": "# Harvest"}] + [
        {"cell_type": "code", "source": f"rows = {number}", "outputs": [], "execution_count": None}
        for number in range(8)
    ]
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    notebook = {
        "cells": [{"id": f"cell{at}", "metadata": {}, **cell} for at, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    folder.mkdir()
    (folder / "harvest.ipynb").write_text(json.dumps(notebook))
    (folder / "seeds.py").write_text("print('old')\n")


def jupyterlab(stack, agent):
    subprocess.run([ROOT / "scripts" / "install-jupyterlab.sh", sys.executable, JUPYTERLAB], check=True)
    home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bbridge-jupyterlab-")))
    (home / "files").mkdir()
    (settings := home / ".jupyter" / "labconfig").mkdir(parents=True)
    disabled = {f"@jupyterlab/{name}": True for name in DISABLED}
    (settings / "page_config.json").write_text(json.dumps({"disabledExtensions": disabled}))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url, token = f"http://127.0.0.1:{port}", secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser", *OFFLINE]
    command = [JUPYTERLAB / "bin" / "jupyter-lab", "--ip=127.0.0.1", f"--port={port}", *options]
    # With no Node.js on its path, it does not check whether it should be built anew.
    environment = {"HOME": home, "PATH": JUPYTERLAB / "bin", "SHELL": "/bin/sh", "JUPYTER_TOKEN": token}
    process = stack.enter_context(
        subprocess.Popen(command, cwd=home / "files", env=environment, stderr=subprocess.DEVNULL)
    )
    stack.callback(process.terminate)

    def answers():
        with suppress(httpx2.ConnectError):
            return httpx2.get(f"{url}/api", trust_env=False).is_success

    wait_until(answers, "JupyterLab to start", timeout=60)
    agent.call("browser_navigate", url=f"{url}/login?next=/api")
    agent.call("browser_fill", ref='textbox "Password or token:"', value=token)
    agent.call("browser_press", key="Enter")
    model = "[...jupyterapp.shell.widgets('main')].find((each) => each.context)?.context.model.sharedModel"
    pages = {
        "launcher": ("", [], "null"),
        "notebook": ("/harvest.ipynb", [["textbox rows = 0", CODE, CODE]], f"{model}?.cells?.[1]?.source"),
        "editor": ("/seeds.py", [["textbox print", CODE, CODE]], f"{model}?.source"),
    }
    scenes = []
    for name, (file, fills, state) in pages.items():
        write_files(home / "files" / name)
        address = f"{url}/lab/workspaces/{name}/tree/{name}{file}"
        scenes.append(
            Scene(
                "jupyterlab", name, address, script(fills, f"window.jupyterapp && {state}", unjudged=POLLED)
            )
        )
    return scenes


APPLICATIONS = {"gitea": gitea, "jupyterlab": jupyterlab}
