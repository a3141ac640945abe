"""Keys do what a person's would, whether the browser makes them or the extension has to."""

import pytest

pytestmark = pytest.mark.one_tab

FIELD = '<textarea id="field" aria-label="Field">one two</textarea>'


def press(agent, *keys, **target):
    for key in keys:
        agent.call("browser_press", key=key, **target)
        target = {}


def test_typing_appends_with_the_whole_sequence_of_events(agent, visit):
    page = visit("""<input id="field" aria-label="Field" value="x"><script>
        for (const type of ["keydown", "keypress", "beforeinput", "input", "keyup"])
            field.addEventListener(type, (event) => log.push([type, event.key ?? event.data, event.code]));
        </script>""")

    agent.call("browser_type", ref=page.ref("Field"), text="a")
    events = page.log
    agent.call("browser_type", text="B? é二😀")

    assert [event[0] for event in events] == ["keydown", "keypress", "beforeinput", "input", "keyup"]
    assert events[0] == ["keydown", "a", "KeyA"]
    assert page.value("#field") == "xaB? é二😀"


def test_typing_follows_the_focus_from_box_to_box(agent, visit):
    boxes = "".join(f'<input maxlength="1" aria-label="Digit {n}">' for n in range(4))
    page = visit(f'<form oninput="event.target.nextSibling?.focus()">{boxes}</form>')

    agent.call("browser_type", ref=page.ref("Digit 0"), text="4821")

    assert page.evaluate("[...document.forms[0]].map((box) => box.value)") == list("4821")


def test_a_key_that_the_page_cancels_has_no_effect(agent, visit, site):
    page = visit("""<form action="/sent"><input id="field" aria-label="Field"
        onkeydown="return !['Enter', 'Tab', 'Backspace'].includes(event.key)" value="kept"></form>
        <a href=/>x</a>""")

    press(agent, "End", "Backspace", "Enter", "Tab", ref=page.ref("Field"))

    assert page.evaluate("[field.value, document.activeElement.id]") == ["kept", "field"]
    assert site.seen("/sent") == []


@pytest.mark.parametrize(
    ("buttons", "query"),
    [
        ("", {"q": "tea"}),
        ('<button name="go" value="1">Go</button><button>No</button>', {"q": "tea", "go": "1"}),
    ],
    ids=["no button", "default button"],
)
def test_enter_submits_a_form(agent, visit, site, buttons, query):
    site.route("/results", "<title>Results</title>")
    page = visit(f'<form action="/results"><input name="q" aria-label="Query" value="tea">{buttons}</form>')

    reply = agent.call("browser_press", ref=page.ref("Query"), key="Enter")

    assert reply["title"] == "Results"
    assert [request.query for request in site.seen("/results")] == [query]


def test_tab_moves_in_the_browser_s_order(agent, visit):
    page = visit("""<input id="a" aria-label="Start"><input disabled><input hidden>
        <button tabindex="-1">x</button>
        <a id="b" href="/">b</a><div inert><input></div><input type="radio" name="r">
        <input id="c" type="radio" name="r" checked>
        <div id="d"><template shadowrootmode="open"><input></template>
        </div><span id="e" tabindex="0">e</span><input id="first" tabindex="1">""")
    agent.call("browser_click", ref=page.ref("Start"))

    visited = []
    for key in ["Shift+Tab", *["Tab"] * 5, "Shift+Tab"]:
        press(agent, key)
        visited.append(page.evaluate("document.activeElement.id"))

    assert visited == ["first", "a", "b", "c", "d", "e", "d"]


@pytest.mark.parametrize(
    ("html", "key", "outcome"),
    [
        ('<input id="t" type="checkbox" title="Target">', "Space", "t.checked"),
        ('<button onclick="log.push(1)">Target</button>', " ", "log.length === 1"),
        ('<button onclick="log.push(1)">Target</button>', "Enter", "log.length === 1"),
        ('<a href="#went">Target</a>', "Enter", "location.hash === '#went'"),
        ('<details id="t"><summary>Target</summary>x</details>', "Enter", "t.open"),
        ('<input type="radio" name="r" title="Target" checked><input id="t" type="radio" name="r">',
         "ArrowDown", "t.checked"),
        ('<select id="t" title="Target"><option>a<option>b</select>', "ArrowDown", "t.value === 'b'"),
        ('<input id="t" type="range" title="Target" value="50">', "ArrowRight", "t.value === '51'"),
        ('<input id="t" type="number" title="Target" value="5">', "ArrowUp", "t.value === '6'"),
        ('<dialog id="t"><button>Target</button></dialog><script>t.showModal()</script>', "Escape",
         "!t.open"),
        ('<a href="/">Target</a><p style="height: 5000px">', "PageDown", "scrollY > 300"),
    ],
    ids=["checkbox", "space on a button", "enter on a button", "link", "details", "radio", "select", "range",
         "number", "modal", "page"],
)  # fmt: skip
def test_a_key_has_its_default_action(agent, visit, html, key, outcome):
    page = visit(html)

    press(agent, key, ref=page.ref("Target"))

    page.wait_for(outcome)


@pytest.mark.parametrize("html", [FIELD, '<div id="field" contenteditable aria-label="Field">one two</div>'])
def test_editing_keys_move_select_and_delete(agent, visit, html):
    page = visit(html)
    agent.call("browser_click", ref=page.ref("Field"))

    for keys, text in [
        (["End", "Backspace"], "one tw"),
        (["Home", "Delete"], "ne tw"),
        (["ArrowRight", "x"], "nxe tw"),
        (["Shift+ArrowLeft", "Shift+ArrowLeft", "Y"], "Ye tw"),
        (["End", "Control+Backspace", "z"], "Ye z"),
        (["ControlOrMeta+a", "q", "Enter", "r"], "q\nr"),
    ]:
        press(agent, *keys)
        assert page.evaluate("field.value ?? field.innerText").replace("\xa0", " ") == text


def test_key_names_are_understood_as_people_write_them(agent, visit):
    names = {
        "esc": "Escape", "Return": "Enter", "down": "ArrowDown", "PgUp": "PageUp", "del": "Delete",
        "F2": "F2", "ctrl+b": "Control+b", "Cmd+b": "Meta+b", "Option+x": "Alt+x",
        "Control++": "Control++",
    }  # fmt: skip
    page = visit("""<script>addEventListener("keydown", (event) => {
        const held = ["Control", "Meta", "Alt"].filter((name) => event.getModifierState(name));
        if (!held.includes(event.key)) log.push([...held, event.key].join("+"));
        event.preventDefault();
        })</script>""")

    press(agent, *names)

    assert page.log == list(names.values())
    assert agent.fails("browser_press", key="Hyper+Banana").code == "bad_params"


def test_typing_that_goes_nowhere_is_not_a_success(agent, visit):
    page = visit('<input readonly aria-label="Locked"><input maxlength="2" aria-label="Short">')

    for name in ("Locked", "Short"):
        assert agent.fails("browser_type", ref=page.ref(name), text="abcdef").code == "page_action_failed"
