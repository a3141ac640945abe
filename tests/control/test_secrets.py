"""Below `full`, no call gives an agent a secret, a piece of one, or a sign that a guess was close."""

import json
import re
import secrets

import pytest

from tests.support.agent import ToolFailed
from tests.support.replies import inner, picture

NAVIGATE = ("--permission", "navigate-allowlist")
SIGN_IN = """<form action="/in"><input id="key" name="p" type="password" aria-label="Key"></form>"""


@pytest.fixture
def agent(connect):
    return connect(*NAVIGATE)


def answer(agent, tool, **args):
    try:
        return agent.call(tool, **args)
    except ToolFailed as failure:
        return failure.result


def test_a_password_stays_masked_whatever_becomes_of_its_tab_or_the_worker(agent, visit, person, site):
    password = "Tr0ub4dor&3"
    site.route(
        "/in",
        """<p>Your password is Tr0ub<b>4dor</b>&amp;3, keep it.</p><p>Tr0ub4dor&amp;3</p>
        <input type="password" aria-label="Other"><input aria-label="Copy" value="was Tr0ub4dor&amp;3">""",
    )
    first = visit(agent, site.page(SIGN_IN))
    first.activate()
    first.fill("#key", password)
    first.press("Enter")
    address = first.wait_for("location.search && location.href")
    second = visit(agent, address)
    first.close()
    person.browser.stop_worker()
    person.open("popup.html").wait_for("document.querySelector('#status').dataset.link === 'connected'")

    def search(guess):
        return [
            answer(agent, "browser_find", regex=f"password is {guess}", tabId=second.id),
            answer(agent, "browser_find", text=guess, tabId=second.id),
            answer(agent, "browser_wait", text=guess, timeoutMs=1, tabId=second.id),
            answer(agent, "browser_wait", url=f"p={guess}", timeoutMs=1, tabId=second.id),
            answer(agent, "browser_wait", ref=f'text "{guess}"', timeoutMs=1, tabId=second.id),
            answer(agent, "browser_network", filter=f"p={guess}", tabId=second.id),
        ]

    assert "Your password is ••••, keep it." in inner(agent.call("browser_navigate", history="reload"))
    assert agent.call("browser_tab_list")["tabs"][0]["url"] == site.url("/in?p=••••")
    assert search("Tr0") == search("Xy9")
    assert search(password) == search("Xy9ub4dor&3")

    agent.call("browser_fill", ref='textbox "Other"', value="password is Tr")
    assert agent.fails("browser_press", ref='textbox "Copy"', key="Backspace").code == "permission_denied"
    assert second.value("[aria-label=Copy]") == f"was {password}"
    assert "Your password is ••••, keep it." in inner(agent.call("browser_snapshot"))
    stored = person.options.evaluate("chrome.storage.local.get(null)")
    assert "Tr0ub" not in json.dumps(stored)


def test_no_input_carries_a_piece_of_a_card_number_into_view(agent, visit, site):
    card = "4539578763621486"
    tab = visit(
        agent,
        site.page(f"""<body style="margin: 0; font: 20px monospace">
        <input id="card" autocomplete="cc-number" aria-label="Card" value="{card}" size="16"
            style="font: inherit" oninput="mirror.textContent = this.value">
        <textarea id="notes" aria-label="Notes"></textarea><p><span id="mirror">4539 5787 6362 1486</span></p>
        <input id="own" type="password" aria-label="Own">"""),
    )
    field = 'textbox "Card"'

    replies = [agent.call("browser_press", ref=field, key=key) for key in ("End", "ArrowLeft", "Shift+Home")]
    assert tab.evaluate("[card.selectionStart, card.selectionEnd]") == [0, 15]
    replies.append(answer(agent, "browser_drag", ref=field, to='textbox "Notes"'))
    replies.append(answer(agent, "browser_click", ref='textbox "Notes"', button="middle"))
    agent.call("browser_press", ref=field, key="End")
    replies += [agent.fails("browser_press", key="Backspace").result, agent.call("browser_snapshot")]

    assert [tab.value("#card"), tab.value("#notes")] == [card, ""]
    assert "5787" not in json.dumps(replies)
    image, shot = picture(agent)
    for drawn in ("card", "mirror", "notes"):
        box = tab.evaluate(
            f"(({{x, y, right, bottom}}) => [x, y, right, bottom])({drawn}.getBoundingClientRect())"
        )
        shades = image.convert("L").crop([side * shot["scale"] for side in box]).getextrema()
        assert (shades == (128, 128)) == (drawn != "notes")

    agent.call("browser_type", ref='textbox "Own"', text="own-s3cret")
    agent.call("browser_press", key="Backspace")
    agent.call("browser_fill", ref=field, value="4716 9813 2577 0031")
    assert [tab.value("#own"), tab.value("#card")] == ["own-s3cre", "4716 9813 2577 0031"]


def test_a_key_is_masked_when_cut_short_and_no_secret_can_be_padded_into_parts(agent, visit, site):
    key = "ak_demo_51H8xK2mQ7vB3nR9tW4yZ6cD1fG5jL0pS8uXa2E7h"
    visit(agent, site.page(f"<input type=password value={key}>"))
    page = f"<p>Key {key[:35]}…<p><input id=own type=password aria-label=Own value=Qz4-otter-heron-lynx-ibis>"
    tab = visit(agent, site.page(page, host="b.test"))

    assert re.search(f"Key •+{key[32:35]}…", inner(agent.call("browser_read")))
    assert agent.call("browser_find", text=key[:20])["total"] == 0
    assert agent.fails("browser_type", ref='textbox "Own"', text="a1" * 5).code == "permission_denied"
    assert len(tab.value("#own")) < 32


def test_a_secret_that_undoing_brings_back_cannot_be_cut(agent, visit, site):
    tab = visit(agent, site.page("<input id=own type=password aria-label=Own value=Qz4-otter-undone>"))

    for key in ("ControlOrMeta+a", "x", "ControlOrMeta+z", "End"):
        agent.call("browser_press", ref="textbox", key=key)

    assert agent.fails("browser_press", key="Backspace").code == "permission_denied"
    assert tab.value("#own") == "Qz4-otter-undone"


def test_no_pattern_holds_up_the_extension_or_the_pause_button(connect, visit, person, site):
    agent = connect(
        *NAVIGATE, "--allow-url", r"^http://a\.test:\d+/(\w+/?)+/thanks$", "--allow-site", "b.test"
    )
    address = site.route("/orders/" + "a1" * 24, "<p>" + "a" * 48 + "!", host="b.test")
    visit(agent, address)

    assert agent.fails("browser_wait", url=r"(\w+/?)+/thanks", timeoutMs=50).code == "timeout"
    assert agent.call("browser_find", regex="(a+)+$")["total"] == 0
    assert agent.call("browser_find", regex="(a+)+$|!")["total"] == 1
    assert "took too long" in agent.fails("browser_wait", url=r"(\w+/?)+\1/thanks").message
    assert agent.fails("browser_navigate", url=address.replace("b.test", "a.test")).code == "url_not_allowed"

    searching = agent.start("browser_wait", url=r"(\w+/?)+/thanks", timeoutMs=30_000)
    person.pause()
    assert json.loads(searching.result().content[0].text)["error"]["code"] == "paused"


def test_no_selection_holds_a_piece_of_a_secret_or_tells_of_its_edge(agent, visit, site):
    password = "Qz4-otter-x"
    words = '<p style="margin: 0; height: 40px">{}</p>'
    nested = words.format("<span><b><i>otter</i></b></span>".join(password.split("otter")))
    shadowed = f"<div><template shadowrootmode='open'>{words.format(password)}</template></div>"
    tab = visit(
        agent,
        site.page(f"""<body style="margin: 0; font: 20px/40px monospace">{nested}{shadowed}
        <p>{password} x x</p><p>Visa •••• 4242</p><input type="password" value="{password}">"""),
    )

    for y in (20, 60):
        assert agent.call("browser_click", x=75, y=y, count=2)["selection"].count("••••") == 1
        assert tab.evaluate("String(getSelection())") == "otter"
    assert "x x" in agent.call("browser_select_text", text="x x")["selection"]
    assert "Visa •••• 4242" in agent.call("browser_select_text", text="Visa •••• 4242")["selection"]


def test_what_a_page_announces_while_it_is_the_person_s_is_not_told_later(agent, person, site):
    tab = person.browser.open_tab(site.page("<p id='toast' role='status'></p><p>Inbox</p>"))
    person.share(tab)
    agent.call("browser_snapshot")
    person.take_back(tab)

    for words in ("Sent to Ana", ""):
        tab.evaluate(f"toast.textContent = {words!r}")
    person.share(tab)

    assert "Ana" not in json.dumps([agent.call("browser_scroll"), agent.call("browser_read")])


def boxes(values, first="", each="maxlength=1"):
    marks = [first, *[""] * len(values)]
    return "".join(
        f"<span><input {each} {mark} value={value}></span>"
        for value, mark in zip(values, marks, strict=False)
    )


def test_a_secret_is_masked_in_boxes_in_cells_and_at_any_length(agent, visit, site):
    token = secrets.token_hex(300)
    cells = "".join(f"<td>{digit}" for digit in "739184")
    visit(
        agent,
        site.page(f"""<div>{boxes("739184", "autocomplete=one-time-code")}</div>
        <fieldset><legend>PIN</legend>{boxes("9374", each="style='width: 2em'")}</fieldset>
        <div>{boxes(["4716", "9813", "2577", "0031"], "aria-label='Card number'", "maxlength=4")}</div>
        <table><tr>{"".join(f"<th>{name}" for name in "abcdef")}<tr>{cells}</table>
        {"".join(f"<div>{digit}</div>" for digit in "739184")}<p><button>739</button>-<button>184</button>
        <input type=password value={token}><p>Key {token}</p><p>Starts {token[:300]}…</p>
        <div>{boxes(["613", "978"], "autocomplete=one-time-code", "maxlength=3")}</div>
        <div>{boxes(["22", "02", "2020"], each="maxlength=4")}</div>"""),
    )

    replies = [inner(agent.call(f"browser_{tool}")) for tool in ("snapshot", "read")]
    replies.append(json.dumps(agent.call("browser_table", ref="table")["rows"], ensure_ascii=False))

    for reply in replies:
        assert not re.search("[1346789a-f]{4}|[1346789]", re.sub(r"@s\d+:e\d+|\\u\w{4}|id=\S+", "", reply)), (
            reply
        )
    assert 'value="2020"' in replies[0]
    assert agent.call("browser_find", text=token[-30:])["total"] == 0


def test_a_secret_that_another_site_repeats_is_masked_before_any_search(agent, visit, site):
    password = "Vx9-heron-Lm"
    visit(agent, site.page(f"<input type=password value={password}>"))
    frame = site.page(f"<p>Framed {password}", host="c.test")
    page = f"""<button onclick="this.after('Later {password}'.toUpperCase())">Show</button>
        <input aria-label=Copy value='was {password}'><iframe src='{frame}'></iframe>"""
    visit(agent, site.page(page, host="b.test"))

    assert "LATER ••••" in inner(agent.call("browser_click", ref="button"))
    assert agent.call("browser_find", text="Vx9-her")["total"] == 0
    assert "Framed ••••" in inner(agent.call("browser_snapshot"))


def test_credentials_in_an_address_are_masked_and_a_ref_still_leads_there(agent, site):
    link = site.route("/reset", "Reset done") + "?token=hush3&lang=en"
    site.route(
        "/cb", f"<a href='{link}'>Reset</a> <p>Or copy {link}</p><script>console.log(location.href)</script>"
    )

    replies = [agent.call("browser_navigate", url=site.url("/cb?code=hush1&page=2#access_token=hush2"))]
    replies += [
        agent.call(f"browser_{tool}") for tool in ("snapshot", "read", "tab_list", "console", "network")
    ]
    assert replies[0]["url"] == site.url("/cb?code=••••&page=2#access_token=••••")
    assert agent.call("browser_find", text="token=hu")["total"] == 0
    assert agent.fails("browser_navigate", url=link.replace("hush3", "••••")).code == "bad_params"
    replies.append(agent.call("browser_click", ref='link "Reset"'))

    assert "hush" not in json.dumps(replies)
    assert [request.query["token"] for request in site.seen("/reset")] == ["hush3"]


def test_credentials_in_an_address_are_painted_over(agent, visit, site):
    secret = "<b style='background: red'>hush</b>"
    many = f"<div style='height: 0; overflow: hidden'>{'<p>/a?key=1' * 2000}</div>"
    style = "style='background: red; border: 0'"
    page = f"""{many}<p>https://a.test/cb?<i>code</i>={secret}<p><b style="background: blue">Next line</b>
        <p><input {style} value="/cb?token=hush"> <select {style}><option>/cb?token=hush</select>"""
    visit(agent, site.page(page))

    colours = {colour for _, colour in picture(agent)[0].convert("RGB").getcolors(1 << 24)}

    assert ((255, 0, 0) in colours, (0, 0, 255) in colours) == (False, True)
