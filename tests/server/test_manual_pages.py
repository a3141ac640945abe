"""The reference pages say what the code does."""

from pathlib import Path

from bbridge.codegen import generated_files
from bbridge.core.errors import HINTS
from bbridge.core.wire import Close

DOCS = Path(__file__).parents[2] / "docs"


def test_the_generated_files_are_current():
    for path, text in generated_files().items():
        assert path.read_text() == text, "Run: python -m bbridge.codegen"


def test_every_error_code_is_explained():
    page = (DOCS / "errors.md").read_text()
    assert [code for code in HINTS if f"| `{code}` |" not in page] == []


def test_every_close_code_is_explained():
    page = (DOCS / "protocol.md").read_text()
    assert [code for code in Close if f"| {code} |" not in page] == []
