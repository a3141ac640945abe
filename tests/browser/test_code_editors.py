"""Code editors and terminals are read and written exactly, whatever part of the text they draw."""

import json

import pytest

from tests.support.replies import inner

pytestmark = pytest.mark.one_tab

# Without EditContext, as in Firefox, Monaco uses a textarea anyway.
MONACO_TEXTAREA = pytest.param("monaco-textarea", marks=pytest.mark.once("chromium"))
EDITORS = ["monaco", MONACO_TEXTAREA, "codemirror5", "codemirror6", "ace"]
FILE = "".join(f"def f{n}(a):  \n\tif {{a}}:\n        return '```二 {n}'\n\n~ note\n" for n in range(400))
SOURCE = 'textbox "Source"'
TERMINAL = 'textbox "Terminal input"'


@pytest.fixture
def editor(widget):
    def open_with(library, text):
        page = widget(f"code_editors.html?{library}")
        page.evaluate(f"mounted.then(() => model.set({json.dumps(text)}))")
        return page

    return open_with


@pytest.mark.parametrize("library", EDITORS)
def test_a_long_file_is_read_searched_selected_and_replaced_exactly(agent, editor, library):
    page = editor(library, FILE)
    page.focus("input")

    snapshot = agent.call("browser_snapshot")
    assert snapshot["partial"] is True
    assert "\tif {a}:" in inner(snapshot)
    assert "browser_read has all of" in inner(snapshot)
    read = agent.call("browser_read", ref=SOURCE)
    assert inner(read) == f"````\n{FILE}\n````"
    assert (read["truncated"], read.get("partial")) == (False, None)
    found = agent.call("browser_find", text="def f377(")
    assert (found["total"], found.get("partial")) == (1, None)
    assert page.evaluate("[document.activeElement.ariaLabel, model.selected()]") == ["File name", ""]

    assert agent.call("browser_select_text", text="f377")["selection"] == "f377"
    assert page.evaluate("model.selected()") == "f377"
    agent.call("browser_type", text="_9")
    assert page.evaluate("model.get()") == FILE.replace("f377", "_9")

    for text in (FILE.replace("return", "yield"), "if (a) {\n\tb(\n", ""):
        assert "verified" not in agent.call("browser_fill", ref=SOURCE, value=text)
        assert page.evaluate("model.get()") == text


@pytest.mark.parametrize("library", EDITORS)
def test_an_editor_tells_its_changed_lines_and_its_refusals(agent, editor, library):
    text = "\n".join(f"    line {n} of the text" for n in range(49))
    page = editor(library, text)
    assert "    line 48 of the text" in page.snapshot()
    assert "partial" not in page.shown
    source = page.ref("Source", "textbox") if library != "ace" else SOURCE

    for _ in range(2):
        agent.call("browser_scroll", ref=source, direction="down", amount=300)
    agent.call("browser_select_text", text="line 40")
    told = inner(agent.call("browser_type", text="_"))
    assert "    _ of the text" in told
    assert "line 39" not in told

    page.evaluate("model.freeze()")
    assert agent.fails("browser_fill", ref=SOURCE, value="new").code == "page_action_failed"
    assert page.evaluate("model.get()") == text.replace("line 40", "_")


@pytest.mark.parametrize("library", ["xterm", "xterm-canvas"])
def test_a_terminal_is_read_with_its_scrollback(agent, editor, library):
    output = "\n".join([*(f"  file {n}" for n in range(300)), "word " * 30 + "wraps", "$"])
    editor(library, output)

    assert inner(agent.call("browser_read", ref=TERMINAL)) == f"```\n{output}\n```"
    assert agent.call("browser_find", regex="file 7$")["total"] == 1
    snapshot = inner(agent.call("browser_snapshot"))
    assert "file 299" in snapshot
    assert "only the last 100 lines" in snapshot
    told = inner(agent.call("browser_type", ref=TERMINAL, text=" ls\n"))
    assert [line.strip() for line in told.splitlines()[-2:]] == ["$ ls", "ran"]
    assert "browser_type" in agent.fails("browser_fill", ref=TERMINAL, value="ls").hint


def test_an_editor_whose_model_is_out_of_reach_is_partial(agent, visit):
    page = visit(
        '<div class="CodeMirror"><textarea></textarea><div class="CodeMirror-code">one two</div></div>'
    )

    assert "two" in page.snapshot()
    assert page.shown["partial"] is True
    assert agent.call("browser_find", text="three")["partial"] is True


@pytest.mark.limit("firefox", reason="it has no EditContext")
def test_any_element_with_an_edit_context_is_listed_read_and_filled(agent, visit):
    page = visit("""<div id="area" aria-label="Notes" style="white-space: pre"></div><script>
        area.editContext = new EditContext({text: area.textContent = "old\\n  text"});
        area.editContext.ontextupdate = () => area.textContent = area.editContext.text;
        </script>""")
    assert 'textbox "Notes" value="old\\n  text"' in inner(page.shown)

    assert "verified" not in agent.call("browser_fill", ref='textbox "Notes"', value="a {\n\tb")

    assert page.evaluate("area.editContext.text") == "a {\n\tb"
    assert inner(agent.call("browser_read", ref='textbox "Notes"')) == "```\na {\n\tb\n```"
