"""The reference pages say what the code does."""

from pathlib import Path

from bbridge.core.errors import HINTS
from bbridge.core.wire import Close
from bbridge.tools import reference

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tools_page_is_current():
    fix = "Run: python -m bbridge.tools.reference > docs/tools.md"
    assert (DOCS / "tools.md").read_text() == reference.render(), fix


def test_every_error_code_is_explained():
    page = (DOCS / "errors.md").read_text()
    assert [code for code in HINTS if f"| `{code}` |" not in page] == []


def test_every_close_code_is_explained():
    page = (DOCS / "protocol.md").read_text()
    assert [code for code in Close if f"| {code} |" not in page] == []
