"""An error says whether its input may have reached the page, also when the browser cannot."""

import pytest

from tests.support.agent import ToolFailed, parsed
from tests.support.replies import step

LOOK, CLICK = step("snapshot"), step("click", ref="button")


@pytest.mark.parametrize(
    ("tool", "args", "done"),
    [
        ("click", {"ref": "button"}, "unknown"),
        ("batch", {"steps": [LOOK, CLICK]}, "unknown"),
        ("download", {"ref": "link"}, "unknown"),
        ("download", {"url": "https://a.test/file"}, None),
        ("batch", {"steps": [LOOK]}, None),
    ],
)
def test_a_link_that_ends_leaves_only_input_in_doubt(pair, tool, args, done):
    agent, browser = pair.agent, pair.browser
    calling = agent.start(f"browser_{tool}", **args)
    browser.receive()

    browser.close()

    with pytest.raises(ToolFailed) as failure:
        parsed(calling.result(5))
    assert (failure.value.code, failure.value.result["error"].get("done")) == ("browser_disconnected", done)
