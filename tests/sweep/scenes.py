"""The widget libraries, each with its scenes: pages that show one widget."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.site import ROOT

LIBRARIES = {path.stem: path for path in sorted(Path(__file__).with_name("libraries").iterdir())}
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{0}</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="{0}.css">
<body style="padding: 60px"><div id="root"></div><script src="{0}.js"></script>"""


@dataclass
class Scene:
    subject: str
    name: str
    url: str
    script: str = ""
    """Sets `window.scene` and `window.state`, as scene.js describes them, if the page does not."""


def build(libraries, folder):
    defined = [
        'process.env.NODE_ENV="production"',
        "process.env={}",
        "__VUE_OPTIONS_API__=true",
        "__VUE_PROD_DEVTOOLS__=false",
    ]
    options = ["--bundle", "--minify", "--jsx=automatic", "--log-level=error", f"--outdir={folder}"]
    for name in libraries:
        (folder / f"{name}.html").write_text(PAGE.format(name))
        (folder / f"{name}.css").touch()
    sources = [LIBRARIES[name] for name in libraries]
    esbuild = ROOT / "node_modules" / ".bin" / "esbuild"
    subprocess.run([esbuild, *sources, *options, *(f"--define:{each}" for each in defined)], check=True)


def scene_of(site, library, name):
    """`site` serves what `build` made under /sweep/."""
    return Scene(library, name, site.url(f"/sweep/{library}.html?{name}"))


def scenes_of(site, library, agent, tab):
    agent.call("browser_navigate", url=scene_of(site, library, "").url)
    return [scene_of(site, library, name) for name in tab.evaluate("scenes")]
