"""Each oracle of the sweep passes a true reply and faults a false one."""

import pytest
from PIL import Image

from tests.support.replies import CLOSING, OPENING
from tests.sweep import oracles


def reply(text="", **fields):
    return {"text": text and f"{OPENING}\n{text}\n{CLOSING}", **fields}


def look(words, text=None, state=None, colour="white"):
    shown = words.lower().split()
    truth = {"hit": shown, "drawn": shown, "anywhere": shown, "states": [], "state": state, "scrolled": 0}
    return oracles.Look(truth, reply(words if text is None else text), Image.new("RGB", (9, 9), colour))


CLOSED, OPEN = look("File"), look("File Export")
NODES = [([0], "menuitem", "Export")]
ROWS = [["Ada"], ["Grace"]]


@pytest.mark.parametrize(
    ("oracle", "true", "false"),
    [
        (oracles.at_rest, [reply(busy=True), CLOSED.truth, OPEN], [reply(), CLOSED.truth, OPEN]),
        (oracles.unchanged, [reply(changed=False), OPEN, OPEN], [reply(changed=False), CLOSED, OPEN]),
        (oracles.came_and_went, [reply("Export"), CLOSED, OPEN], [reply(), CLOSED, OPEN]),
        (
            oracles.came_and_went,
            [reply('~ gone: "Export"'), OPEN, CLOSED],
            [reply('~ gone: "Export"'), OPEN, OPEN],
        ),
        (oracles.text_agrees, [OPEN], [look("File Export", text="File")]),
        (oracles.text_agrees, [OPEN], [look("File", text="File Export")]),
        (
            oracles.picture_agrees,
            [CLOSED, look("File Export", colour="navy")],
            [CLOSED, look("File", colour="navy")],
        ),
        (oracles.fill_holds, [reply(), 7, OPEN, look("", state=7)], [reply(), 99, OPEN, look("", state=10)]),
        (oracles.tree_agrees, [NODES, OPEN], [NODES, CLOSED]),
        (oracles.fill_holds, [None, 99, OPEN, OPEN], [None, 99, OPEN, look("", state=10)]),
        (oracles.table_holds, [{"rows": ROWS[:1]}, ROWS], [{"rows": ROWS[:1], "complete": True}, ROWS]),
    ],
)
def test_an_oracle_tells_a_false_reply_from_a_true_one(oracle, true, false):
    assert not any(oracle(*true))
    assert any(oracle(*false))
