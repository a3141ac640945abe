"""A snapshot shows all that a person could see or use, once, and nothing else."""

import pytest

from tests.support.replies import control, controls, inner, line_with, ref

NAMES = [
    ('<label for="a">By for</label><input id="a">', "textbox", "By for"),
    ("<label>Wrapped <select><option>One</select></label>", "combobox", "Wrapped"),
    ('<b id="x">Two</b><b id="y" hidden>parts</b><input aria-labelledby="x y">', "textbox", "Two parts"),
    ('<input type="search" placeholder="Look up">', "searchbox", "Look up"),
    ('<input type="number" title="Copies">', "spinbutton", "Copies"),
    ('<button aria-label="Close">x</button>', "button", "Close"),
    ('<button><svg width="9" height="9"><title>Trash</title></svg></button>', "button", "Trash"),
    ('<a href="/"><img alt="Logo" width="20" height="20"></a>', "link", "Logo"),
    ('<button>Send<span aria-hidden="true">*</span><i hidden>now</i></button>', "button", "Send"),
    ('<a href="/"><div>Block</div><div>words</div></a>', "link", "Block words"),
    ('<a href="/"><b>In</b>line</a>', "link", "Inline"),
    ('<style>.a::before {content: "Add "}</style><button class="a">row</button>', "button", "Add row"),
    ('<input type="submit" value="Pay">', "button", "Pay"),
    ('<input type="image" alt="Go" width="20" height="20">', "button", "Go"),
    ('<div role="switch" aria-checked="true" tabindex="0">Wi-Fi</div>', "switch", "Wi-Fi"),
    ('<div role="unknown menuitem">Fallback</div>', "menuitem", "Fallback"),
    ('<a href="/" role="presentation">Still a link</a>', "link", "Still a link"),
    ('<a href="/" style="display: contents">Boxless</a>', "link", "Boxless"),
    ('<div contenteditable aria-label="Draft">text</div>', "textbox", "Draft"),
    ('<button>Say "hi"\n  twice</button>', "button", 'Say "hi" twice'),
    ('<svg width="90" height="20"><a href="/"><text y="15">Vector</text></a></svg>', "link", "Vector"),
    ('<svg><a href="/"><text y="15">May</text><text y="45">12</text></a></svg>', "link", "May 12"),
    ('<b id="e">Keep <i role="slider" aria-valuetext="five"></i> days</b>', "slider", ""),
    ('<input type="checkbox" aria-labelledby="e">', "checkbox", "Keep five days"),
    (
        '<a href="/"><i style="visibility: hidden">No <b style="visibility: visible">Yes</b></i></a>',
        "link",
        "Yes",
    ),
    ('<button aria-owns="o">Owned</button><p id="o">part</p>', "button", "Owned part"),
    ('<a href="/"><del>49</del> $19<sup>99</sup></a>', "link", "~~49~~ $19^99"),
    ('<a href="/"><b style="margin-right: 9px">Qty</b><b>2</b></a>', "link", "Qty 2"),
    (
        '<p id="h">Slotted</p><script>h.attachShadow({mode: "open"}).innerHTML = '
        '"<button aria-labelledby=s></button><p id=s><slot aria-label=No></slot>"</script>',
        "button",
        "Slotted",
    ),
]


def test_roles_and_names_follow_the_aria_rules(visit):
    page = visit("".join(f"<div>{html}</div>" for html, _, _ in NAMES))

    assert [(c.role, c.name) for c in controls(page.snapshot())] == [(role, name) for _, role, name in NAMES]


def test_a_control_inside_a_label_gives_it_its_value(visit):
    embedded = [
        '<select aria-label="Count"><option>1<option selected>3</select>',
        '<select size="2"><option>1<option selected>3</select>',
        '<input type="number" value="3" aria-label="Count">',
        '<span role="spinbutton" aria-valuenow="3" aria-label="Count">three</span>',
        '<span role="combobox" aria-label="Count">3</span>',
        '<ul role="listbox"><li role="option">1<li role="option" aria-selected="true">3</ul>',
    ]
    page = visit("".join(f'<label><input type="checkbox">Flash {each} times.</label>' for each in embedded))

    assert [c.name for c in controls(page.shown) if c.role == "checkbox"] == ["Flash 3 times."] * 6


def test_states_and_live_values_are_shown(visit):
    page = visit("""<input id="city" aria-label="City" value="old" required>
        <input type="checkbox" aria-label="On" checked><input type="checkbox" aria-label="Off">
        <fieldset disabled><button>Locked</button></fieldset><button aria-expanded="true">Menu</button>
        <select aria-label="Size"><option value="s">Small<option value="l" selected>Large</select>
        <div role="tab" aria-selected="true">Tab</div><input aria-label="Id" readonly value="7">
        <div role="slider" aria-label="Heat" aria-valuenow="21" tabindex="0">o</div>
        <script>city.value = "Graz"</script>""")
    text = page.snapshot()

    assert [control(text, name).value for name in ("City", "Size", "Heat")] == ["Graz", "Large", "21"]
    states = {"On": "checked", "Locked": "disabled", "Menu": "expanded", "Tab": "selected", "Id": "readonly"}
    for name, state in states.items():
        assert state in control(text, name).states
    assert "checked" not in control(text, "Off").states


def test_hidden_things_stay_out(visit):
    text = visit("""<p hidden>ghost1</p><div style="display: none"><button>ghost2</button></div>
        <div style="visibility: hidden">ghost3 <button style="visibility: visible">Shown child</button></div>
        <details><summary>Shown summary</summary><a href="/">ghost4</a> ghost5</details>
        <dialog><button>ghost6</button></dialog><template>ghost7</template><noscript>ghost8</noscript>
        <input type="hidden" value="ghost9"><style>/* ghost10 */</style><script>// ghost11</script>
        <div style="height: 0; overflow: hidden"><a href="/">ghost12</a></div><div popover>ghost13</div>
        <div style="content-visibility: hidden">ghost14</div>
        <div style="position: absolute; transform: scaleY(0)"><button>ghost15</button></div>
        <div style="height: 0"><a href="/">Shown overflow</a></div>
        <p style="margin-top: 9000px; content-visibility: auto">Shown far below</p>""").snapshot()

    assert "ghost" not in text
    for shown in ("child", "summary", "overflow", "far below"):
        assert f"Shown {shown}" in text


def test_a_widget_shows_what_can_be_used_and_not_its_machinery(visit):
    page = visit("""<input aria-hidden="true" tabindex="-1" style="opacity: 0">
        <input aria-hidden="true" tabindex="-1" style="width: 1px; padding: 0">
        <canvas aria-hidden="true"></canvas>
        <div role="table"><div role="row"><div role="columnheader" aria-sort="none">Price</div></div></div>
        <div role="treeitem" aria-label="Docs"><i style="cursor: pointer" title="Unfold"></i>Docs
            <input type="checkbox" aria-label="Keep"></div>
        <label><x-box></x-box>Agree</label><script>customElements.define("x-box", class extends HTMLElement {
            static formAssociated = true;
            connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = "<input type=checkbox>" }
        })</script>""")

    assert [c.name for c in controls(page.shown) if c.role != "table"] == [
        "Price",
        "Docs",
        "Unfold",
        "Keep",
        "Agree",
    ]


def test_the_text_is_compact(visit):
    text = visit("""<div><div><span><div><h2>Stock</h2></div></span></div></div>
        <p>Read <a href="/t">the terms</a> before <em>you</em> order.</p>
        <label for="q">Quantity</label><input id="q"><ul><li>First<li>Second</ul>
        <table><tr><th>Item<th>Price<th>Edit<tr><td>Nails<td><div>4.20</div><td><button>Change</button></table>
        """).snapshot()

    assert text.split("\n")[0] == "## Stock"
    assert line_with(text, "the terms") == f'Read {ref(text, "the terms")} link "the terms" before you order.'
    assert text.count("Quantity") == text.count("Change") == 1
    assert line_with(text, "Second").strip() == "- Second"
    assert line_with(text, "Nails").strip() == f'| Nails | 4.20 | {ref(text, "Change")} button "Change" |'
    assert all(line.strip() for line in text.split("\n"))


def test_a_long_option_list_is_summarised_but_can_be_chosen_from(agent, visit):
    options = "".join(f"<option>Town {n}" for n in range(500))
    page = visit(f'<select id="town" aria-label="Town">{options}</select><button>After</button>')

    assert len(page.snapshot()) < 1000
    agent.call("browser_fill", ref=page.ref("Town", "combobox"), value="Town 499")
    assert page.value("#town") == "Town 499"


@pytest.mark.parametrize(
    "html",
    [
        '<div id="t" style="cursor: pointer">Open card</div>',
        '<p>You may <span id="t" style="cursor: pointer">Open card</span> at any time.</p>',
        '<div id="t" style="cursor: pointer"><div><b>Open</b> <span>card</span></div></div>',
        '<div id="t" onclick="">Open card</div>',
        '<style>p, div#t:hover { cursor: pointer }</style><div id="t">Open card</div>',
        '<svg><circle id="t" r="50" style="cursor: pointer"><title>Open card</title></circle></svg>',
        '<span id="t" tabindex="0">Open card</span>',
        '<a id="t" style="cursor: pointer">Open card</a>',
        '<i id="t" title="Open card" style="cursor: pointer; display: block; width: 16px; height: 16px"></i>',
    ],
    ids=["block", "inline", "nested", "onclick", "on hover", "svg", "tabindex", "anchor", "icon"],
)
def test_a_clickable_with_no_role_has_one_ref_that_works(agent, visit, html):
    page = visit(f"{html}<script>t.addEventListener('click', () => log.push('hit'))</script>")

    assert [c.name for c in controls(page.snapshot())] == ["Open card"]
    agent.call("browser_click", ref=page.ref("Open card"))
    assert page.log == ["hit"]


def test_a_control_inside_a_clickable_card_has_its_own_ref(agent, visit):
    page = visit("""<div style="cursor: pointer; padding: 30px" onclick="log.push('card')">Blue kettle
        <button onclick="event.stopPropagation(); log.push('buy')">Buy</button></div>""")

    agent.call("browser_click", ref=page.ref("Buy", "button"))
    agent.call("browser_click", ref=page.ref("Blue kettle"))

    assert page.log == ["buy", "card"]


@pytest.mark.parametrize(
    "modal",
    [
        '<dialog id="d" aria-label="Confirm"><button>Agree</button></dialog><script>d.showModal()</script>',
        """<div style="position: fixed; inset: 0; background: #0008"><div role="dialog" aria-modal="true"
            aria-label="Confirm"><button>Agree</button></div></div>""",
    ],
    ids=["native", "aria"],
)
def test_an_open_modal_leads_the_snapshot(visit, modal):
    page = visit("<main>" + "<p><a href='/'>Behind the modal</a>" * 2000 + "</main>" + modal)

    first, second, *_ = controls(page.snapshot())

    assert [(first.role, first.name), second.name] == [("dialog", "Confirm"), "Agree"]


def test_a_subtree_snapshot_holds_that_subtree_alone(agent, visit):
    page = visit("""<nav aria-label="Site"><a href="/">Home</a></nav>
        <form aria-label="Address"><p>Where to?<input aria-label="Street"></form><p>Footer""")

    text = inner(agent.call("browser_snapshot", ref=page.ref("Address")))

    assert "Where to?" in text
    assert ref(text, "Street") == page.ref("Street")
    assert "Home" not in text
    assert "Footer" not in text


def test_an_interactive_snapshot_keeps_the_controls_and_drops_the_prose(visit):
    page = visit("<p>Long story with <a href='/'>a link</a>.<p>More prose.<p><input aria-label='Reply'>")

    text = page.snapshot(interactive=True)

    assert [c.name for c in controls(text)] == ["a link", "Reply"]
    assert "story" not in text
    assert "prose" not in text


def test_images_and_preformatted_text_keep_their_meaning(visit):
    text = visit("""<img alt="Sales doubled" width="50" height="50"><img alt="" width="5" height="5">
        <pre>if ready:\n    go()</pre><p>one<br>two</p><div>left</div><div>right</div>""").snapshot()

    assert "Sales doubled" in text
    assert "go()" not in line_with(text, "if ready:")
    assert "onetwo" not in text
    assert "leftright" not in text


def test_elements_named_like_dom_properties_break_nothing(agent, visit):
    page = visit("""<form id="f" onsubmit="log.push('sent'); return false"><p id="out">Waiting</p>
        <label>Guest <input></label><button type="button" onclick="out.innerText = 'Booked'">Book</button>
        <button>Send</button></form><form hidden><input name="children" title="ghost"></form>
        <form><img name="firstChild" alt=""><button>Last</button></form><script>
        const named = (tag, name) => `<${tag} type="hidden" name="${name}" alt="">`;
        const namesOf = (object) => { const all = []; for (const key in object) all.push(key); return all };
        const fields = namesOf(HTMLFormElement.prototype).map((name) => named("input", name)).join("");
        f.insertAdjacentHTML("beforeend", fields);
        const images = namesOf(document).map((name) => named("img", name)).join("");
        document.body.insertAdjacentHTML("beforeend", images);
        </script>""")

    assert [c.name for c in controls(page.snapshot()) if c.role != "form"] == [
        "Guest",
        "Book",
        "Send",
        "Last",
    ]
    assert page.shown["title"] == "Test page"
    assert "Waiting" in inner(agent.call("browser_read"))
    assert agent.call("browser_find", text="Waiting")["total"] == 1
    agent.call("browser_hover", ref='text "Waiting"')
    assert "Booked" in inner(agent.call("browser_click", ref='button "Book"'))
    agent.call("browser_fill", ref='textbox "Guest"', value="Ada")
    agent.call("browser_press", key="Enter")
    agent.call("browser_click", ref='button "Send"')
    assert page.log == ["sent", "sent"]


def test_a_spin_button_gives_the_value_that_it_draws(visit):
    page = visit("""<span role="spinbutton" aria-label="Half" aria-valuenow="0">AM</span>
        <span role="spinbutton" aria-label="Month" aria-valuenow="7" aria-valuetext="July">07</span>
        <span role="spinbutton" aria-label="Day" aria-valuetext="Empty">DD</span>""")

    assert [each.value for each in controls(page.shown)] == ["AM", "07 (July)", "Empty"]
