"""The gateway's part in a run: its files, its items' errors and its text."""

import base64

from tests.support.replies import CLOSING, OPENING

CONTENT = bytes(range(256)) * 2000
FILE = {"name": "../a.zip", "mimeType": "application/zip", "data": base64.b64encode(CONTENT).decode()}
ERROR = {"code": "page_action_failed", "message": "Gone:", "pageText": 'button "Pay"', "step": 2}


def reply(**item):
    return {"run": "r1", "status": "running", "items": [{"index": 4, "outputs": [], "files": [], **item}]}


def test_every_call_of_a_run_saves_in_the_folder_that_the_first_named(pair, files_dir):
    first = pair.shown("browser_run", reply(status="done", files=[FILE]), name="job", dir="runs/a:b")
    request, _ = pair.exchange("browser_run", reply(status="done", files=[FILE]), run=first["run"])

    assert request["params"] == {"run": "r1"}
    saved = {file.name: file.read_bytes() for file in (files_dir / "runs/a:b").iterdir()}
    assert saved == {"a.zip": CONTENT, "a (1).zip": CONTENT}
    assert pair.agent.fails("browser_run", run="r1:../outside").code == "permission_denied"


def test_lists_of_values_come_as_json_text_or_as_they_are(pair):
    for each in ('[{"n": 7, "gone": null}]', [{"n": "7"}]):
        assert pair.sent("browser_run", name="job", each=each) == {"name": "job", "each": [{"n": "7"}]}
    assert pair.agent.fails("browser_run", name="job", each=[{}] * 1001).code == "bad_params"


def test_as_text_each_item_has_a_section_with_the_page_inside_the_boundary(full, join):
    pair = join(full, query="format=text")
    text = pair.exchange("browser_run", reply(status="failed", error=ERROR), run="r1")[1].content[0].text
    assert text.startswith("run: r1\nstatus: running\n\nitem: 4\nerror: page_action_failed\n")
    assert "\nstep: 2\n" in text and text.endswith(f'{OPENING}\nabout: button "Pay"\n{CLOSING}')
