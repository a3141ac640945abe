"""Rich text editors hold exactly what was filled or typed."""

import pytest

from tests.support.replies import inner

pytestmark = pytest.mark.one_tab

EDITORS = ["codemirror5", "codemirror6", "quill", "prosemirror", "slate", "react"]


@pytest.mark.parametrize("editor", EDITORS)
def test_an_editor_s_own_model_holds_exactly_what_was_filled(agent, widget, editor):
    page = widget(f"editors.html?{editor}")

    for value in ("one\n  二 😀", 'if (a) {\n\n  <b>"x" & y</b>', ""):
        agent.call("browser_fill", ref=page.ref("Body", "textbox"), value=value)
        assert page.evaluate("model()") == value


@pytest.mark.parametrize("editor", ["codemirror5", "codemirror6"])
def test_a_text_longer_than_an_editor_renders_is_filled_and_replaced_whole(agent, widget, editor):
    page = widget(f"editors.html?{editor}")

    for value in ("\n".join(f"line {n}" for n in range(2000)), "short"):
        agent.call("browser_fill", ref=page.ref("Body", "textbox"), value=value)
        assert page.evaluate("model()") == value


@pytest.mark.parametrize("editor", EDITORS)
def test_typing_into_an_editor_appends(agent, widget, editor):
    page = widget(f"editors.html?{editor}")

    agent.call("browser_type", ref=page.ref("Body", "textbox"), text=" more")

    assert page.evaluate("model()") == "old first line\nold second line more"


def test_an_editor_that_is_a_whole_frame_is_typed_in_and_filled(agent, widget):
    page = widget("tinymce.html")
    agent.call("browser_wait", ref='textbox "Body"')

    agent.call("browser_type", ref='textbox "Body"', text=" more")
    assert page.evaluate("model()") == "<p>old first line</p>\n<p>old second line more</p>"
    agent.call("browser_fill", ref='textbox "Body"', value="one\n  <二>")
    assert page.evaluate("model()") == "<p>one<br>&nbsp; &lt;二&gt;</p>"


def test_a_blank_line_does_not_send_a_message(agent, widget):
    page = widget("editors.html?prosemirror")
    page.evaluate("keys = [], addEventListener('keydown', (event) => keys.push(event.key), true)")

    reply = agent.call("browser_fill", ref=page.ref("Body", "textbox"), value="one\n\ntwo")

    assert 'value="one\\n\\ntwo"' in inner(reply)
    assert "Enter" not in page.evaluate("keys")


def test_typing_that_the_page_changes_or_refuses_is_an_error(agent, visit):
    visit("""<input aria-label="Amount" oninput="value = value.replace(/\\D/g, '')">
        <div contenteditable onbeforeinput="return false">fixed word</div>""")

    assert "1250" in agent.fails("browser_type", ref='textbox "Amount"', text="12.50").message
    agent.call("browser_select_text", text="fixed")
    assert "fixed word" in agent.fails("browser_type", text="new").message
