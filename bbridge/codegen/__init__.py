"""The files that are generated from the Python declarations. `python -m bbridge.codegen` writes them."""

from pathlib import Path

from bbridge import extension_protocol
from bbridge.codegen import manual, python_client, typescript

_ROOT = Path(__file__).parents[2]


def generated_files() -> dict[Path, str]:
    return {
        _ROOT / "docs/tools.md": manual.render(),
        _ROOT / "extension/shared/protocol.js": extension_protocol.render(),
        _ROOT / "extension/shared/tools.d.ts": typescript.render(),
        _ROOT / "bbridge/client/results.py": python_client.render_results(),
        _ROOT / "bbridge/client/methods.py": python_client.render_methods(),
    }
