"""An agent signs in with a login's name, and gets its password in no way."""

import base64
import json
import secrets

import pypdfium2
import pytest

from tests.control.logins import (
    CODE_KEY,
    NAVIGATE,
    PASSPHRASE,
    STORED,
    add_login,
    command,
    remove_logins,
    valid_codes,
)
from tests.support.agent import ToolFailed
from tests.support.replies import inner, picture
from tests.support.site import Response
from tests.support.waiting import wait_until

FORM = """<form action="/in"><input id="user" aria-label="User">
<input id="key" name="p" type="password" aria-label="Key">
<input id="code" name="passcode" aria-label="Passcode"><textarea id="notes" aria-label="Notes"></textarea>
<button type="button" onclick="key.type = 'text'">Show</button><button>Sign in</button></form>"""
ECHOES = """<table><tr><th>Name<th>Value<tr><td>Key<td id="cell"></table>
<button onclick="cell.textContent = title = key.value; style.setProperty('--key', key.value);
    alert(key.value); throw Error(key.value)">Echo</button>"""
BOXES = """<div role="group" aria-label="Digits">%s</div><input id="other" aria-label="Other">
<script>addEventListener("input", ({ target }) => target.value && %s?.focus())</script>"""
SIX = "".join(f'<input class="box" maxlength="1" aria-label="Digit {at}">' for at in range(1, 7))
VALUES = "[...document.querySelectorAll('input, textarea')].map((field) => field.value).join('')"
KEY = 'textbox "Key"'


@pytest.fixture(autouse=True)
def no_logins_left(person):
    yield
    remove_logins(person)


@pytest.fixture
def agent(connect):
    return connect(*NAVIGATE)


@pytest.fixture
def password():
    return f"Tr0ub&{secrets.token_hex(4)}"


def says(page, selector, words):
    page.wait_for(f"document.querySelector('{selector}').innerText.includes({json.dumps(words)})")


def answer(agent, tool, **args):
    try:
        return agent.call(tool, **args)
    except ToolFailed as failure:
        return failure.result


def test_a_login_is_added_used_changed_and_removed_on_the_options_page(agent, person, visit, site, password):
    options, origin = person.options, site.url("").rstrip("/")
    options.activate()
    typed = {
        "name": " Shop ",
        "site": site.url("/user/login?next=/"),
        "user": "ada",
        "password": password,
        "code-key": f"{CODE_KEY[:16]} {CODE_KEY[16:]}".lower(),
        "passphrase": PASSPHRASE,
        "repeat": "something else",
    }
    for name, text in typed.items():
        options.fill(f"#login-{name}", text)
    options.press("Enter")
    says(options, "#login-coverage", f"{origin}, and no other")
    says(options, "#login-site-error", "not encrypted")
    says(options, "#login-repeat-error", "differ")
    options.press("Tab", " ")
    options.fill("#login-repeat", PASSPHRASE)
    options.press("Enter")
    says(options, "#login-list", f"{origin} · ada · with one-time codes")
    listed = [{"name": "Shop", "site": origin, "user": "ada", "hasCode": True}]
    wait_until(lambda: agent.call("browser_status")["logins"] == listed, "the login to be listed")

    page = visit(agent, site.page(FORM))
    replies = [agent.call("browser_fill", ref=KEY, secret="shop")]
    replies += [agent.call("browser_fill", ref='textbox "Passcode"', secret="shop:code")]
    assert page.value("#key") == password and page.value("#code") in valid_codes()
    assert all("verified" not in reply for reply in replies)
    known = json.dumps([replies, options.evaluate(STORED), options.evaluate(VALUES)])
    assert not [secret for secret in (password, CODE_KEY, PASSPHRASE) if secret in known]
    assert page.value("#code") not in json.dumps(replies)

    options.activate()
    options.click("#login-list [id^=change]")
    options.fill("#login-user", "grace")
    options.press("Enter")
    says(options, "#login-list", "grace")
    agent.call("browser_navigate", history="reload")
    agent.call("browser_fill", ref=KEY, secret="Shop")
    agent.call("browser_press", key="Enter")
    assert [request.query["p"] for request in site.seen("/in")] == [password]

    options.click("#login-list [id^=remove]")
    says(options, "#notice", "Removed")
    assert agent.fails("browser_fill", ref=KEY, secret="Shop").code == "bad_params"
    options.click("#undo")
    says(options, "#login-list", "grace")


def test_nothing_is_typed_on_another_origin_or_in_another_kind_of_field(agent, person, visit, site, password):
    add_login(person, "shop", site.url(), password)
    foreign, own = site.page(FORM, host="b.test"), site.page(FORM)
    for url in (
        foreign,
        site.page(f'<iframe src="{foreign}"></iframe>'),
        site.page(f'<iframe sandbox="allow-scripts" src="{own}"></iframe>'),
    ):
        visit(agent, url)
        assert agent.fails("browser_fill", ref=KEY, secret="shop").code == "permission_denied"

    page = visit(agent, own)
    for name, secret in (("User", "shop"), ("Notes", "shop"), ("Passcode", "shop")):
        assert agent.fails("browser_fill", ref=f'textbox "{name}"', secret=secret).code == "permission_denied"
    for name in ("User", "Notes", "Key"):
        failure = agent.fails("browser_fill", ref=f'textbox "{name}"', secret="shop:code")
        assert failure.code == "permission_denied" and "done" not in failure.result["error"]
    assert agent.fails("browser_fill", ref=KEY, secret="bank").code == "bad_params"
    for trick in ("notes.focus()", "key.type = 'text'"):
        page.evaluate(f"void (key.blur(), key.onfocus = () => {trick})")
        assert "Nothing was typed" in agent.fails("browser_fill", ref=KEY, secret="shop").message
    assert page.evaluate(VALUES) == ""

    own = site.page(FORM)
    page = visit(agent, site.page(f'<iframe src="{own}" width="600"></iframe>', host="b.test"))
    agent.call("browser_fill", ref=KEY, secret="shop")
    assert page.evaluate("key.value", frame=own) == password


def test_a_code_is_dealt_out_to_boxes_and_stops_when_the_focus_leaves(agent, person, visit, site, password):
    add_login(person, "shop", site.url(), password)
    for following, ref in (("target.nextElementSibling", 'textbox "Digit 1"'), ("null", 'group "Digits"')):
        page = visit(agent, site.page(BOXES % (SIX, following)))
        assert "verified" not in agent.call("browser_fill", ref=ref, secret="shop:code")
        assert page.evaluate(VALUES) in valid_codes()
        assert inner(agent.call("browser_snapshot")).count("••••") == 6

    page = visit(agent, site.page(BOXES % (SIX, "other")))
    assert "focus left" in agent.fails("browser_fill", ref='textbox "Digit 1"', secret="shop:code").message
    assert page.evaluate(VALUES) == ""


@pytest.mark.parametrize("word", ["walrus", "q7!"])
def test_even_a_short_or_plain_password_stays_masked(agent, person, visit, site, word):
    add_login(person, "shop", site.url(), word)
    site.route(
        "/in",
        f"""<title>{word}</title><p id="echo">Wrong: {word}</p><input aria-label="Copy" value="{word}">
        <script>console.log("tried {word}")</script>""",
    )
    site.route("/labels", f'<button aria-label="Retry {word}"></button><img alt="{word}" width=50 height=50>')
    file = site.route("/log.txt", Response(f"p={word}", type="text/plain"))
    page = visit(agent, site.page(FORM))
    replies = [agent.call("browser_fill", ref=KEY, secret="shop")]
    replies += [agent.call("browser_click", ref='button "Show"')]
    for tool, args in (
        ("browser_press", {"key": "Backspace"}),
        ("browser_type", {"text": "x"}),
    ):
        assert agent.fails(tool, ref=KEY, **args).code == "permission_denied"
    for key in ("ControlOrMeta+z", "ControlOrMeta+a", "ControlOrMeta+c", "Home", "Shift+ArrowRight"):
        replies += [answer(agent, "browser_press", ref=KEY, key=key)]
    assert page.value("#key") == word

    def look():
        for tool in ("snapshot", "read", "console", "network", "tab_list"):
            yield agent.call(f"browser_{tool}")
        yield agent.call("browser_routine", action="recent")
        yield agent.call("browser_find", regex=".")
        assert agent.call("browser_find", regex=word[:2])["total"] == 0

    replies += [*look(), agent.call("browser_click", ref='button "Sign in"'), *look()]
    assert "Wrong: ••••" in inner(agent.call("browser_snapshot"))
    assert agent.fails("browser_download", url=file).code == "permission_denied"
    shown, _ = picture(agent, ref='textbox "Copy"')
    assert len(shown.crop((4, 4, 60, shown.height - 4)).getcolors()) == 1
    replies += [agent.call("browser_navigate", url=site.url("/labels")), *look()]
    assert word not in json.dumps(replies, ensure_ascii=False)


def test_no_pointer_table_dialog_error_or_pdf_gives_the_password(
    agent, person, browser, visit, site, password
):
    add_login(person, "shop", site.url(), password)
    page = visit(agent, site.page(FORM + ECHOES))
    agent.call("browser_fill", ref=KEY, secret="shop")
    agent.call("browser_click", ref='button "Show"')
    box = page.evaluate("key.getBoundingClientRect().toJSON()")
    on_digits = {"x": box["x"] + 70, "y": box["y"] + box["height"] // 2}
    digits = password[-8:]
    attempts = [
        ("click", {**on_digits, "count": 2}),
        ("drag", {**on_digits, "to": 'textbox "Notes"'}),
        ("drag", {**on_digits, "dx": -30, "dy": 0}),
        ("click", {"ref": KEY, "count": 3}),
        ("click", {"ref": 'button "Echo"'}),
        ("dialog", {"accept": True}),
        ("hover", {"ref": 'button "Echo"'}),
        ("scroll", {"direction": "down"}),
        ("table", {}),
        ("find", {"text": "Echo", "styles": ["--key"]}),
        ("screenshot", {"labels": True}),
        ("console", {}),
        ("snapshot", {}),
    ]

    replies = [answer(agent, f"browser_{tool}", **args) for tool, args in attempts]

    assert page.evaluate("[key.value, notes.value, cell.textContent]") == [password, "", password]
    assert digits[:5] not in json.dumps(replies)
    assert digits[-5:] not in json.dumps(replies)
    assert "error" in answer(agent, "browser_select_text", text=digits)
    assert "error" in answer(agent, "browser_wait", text=digits, timeoutMs=100)
    if browser.name == "chromium":
        content = base64.b64decode(agent.raw("browser_download", page=True).content[1].resource.blob)
        text = "".join(pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range().split())
        assert ("Echo" in text, digits in text) == (True, False), text


def test_an_agent_with_scripts_is_kept_from_the_login_and_its_page(
    connect, gateway_with, start_agent, person, browser, site, password
):
    scripter = connect("--permission", "full")
    add_login(person, "shop", site.url(), password)
    terms = {"name": "night", "tier": "navigate-allowlist", "sites": [], "seconds": 600}
    key = command(person, command="makeKey", pairing="default", terms=terms)
    agent = start_agent(
        gateway_with("--permission", "full"), token=key, browser_id=person.settings["browserId"]
    )
    site.route("/in", f'<input type="hidden" value="{password}">')
    page = browser.open_tab(site.page(FORM))
    person.share(page)
    here = {"tabId": page.id}

    def script():
        return answer(
            scripter, "browser_evaluate", fn="() => document.querySelector('[name=p]')?.value", **here
        )

    assert scripter.call("browser_status")["logins"] == []
    assert [login["name"] for login in agent.call("browser_status")["logins"]] == ["shop"]
    assert scripter.fails("browser_fill", ref=KEY, secret="shop", **here).code == "permission_denied"
    assert script()["value"] == ""
    assert "script" in agent.fails("browser_fill", ref=KEY, secret="shop", **here).message

    agent.call("browser_navigate", history="reload", **here)
    agent.call("browser_fill", ref=KEY, secret="shop", **here)
    assert script()["error"]["code"] == "permission_denied"
    assert scripter.fails("browser_press", key="ControlOrMeta+c", **here).code == "permission_denied"
    agent.call("browser_click", ref='button "Sign in"', **here)
    assert script()["error"]["code"] == "permission_denied"
    scripter.call("browser_navigate", url=site.page(FORM), **here)
    assert script()["value"] == ""

    remove_logins(person)
    add_login(person, "shop", site.url(), password, allowsScripts=True)
    scripter.call("browser_tab_open", url=site.page(FORM))
    scripter.call("browser_fill", ref=KEY, secret="shop")
    assert scripter.call("browser_evaluate", fn="() => [key.value]")["value"] == ["••••"]


def test_the_person_is_asked_to_unlock_and_to_approve(
    agent, person, browser, visit, site, password, meanwhile
):
    add_login(person, "shop", site.url(), password)
    add_login(person, "careful", site.url(), password, asks=True)
    command(person, command="lockLogins")
    page = visit(agent, site.page(FORM))

    def ask(secret):
        filling = meanwhile(answer, agent, "browser_fill", ref=KEY, secret=secret)
        window = browser.find_tab("login.html")
        window.wait_for("document.querySelector('#once[aria-disabled=false]')?.checkVisibility()")
        return filling, window

    filling, window = ask("shop")
    assert "ada wants to sign in with “shop”" in window.text()
    window.fill("#passphrase", "wrong")
    window.press("Enter")
    says(window, "#passphrase-error", "not the passphrase")
    assert page.value("#key") == ""
    window.fill("#passphrase", PASSPHRASE)
    window.click("#once")
    assert "error" not in filling.result() and page.value("#key") == password

    filling, window = ask("careful")
    window.click("#once")
    assert "error" not in filling.result()
    agent.call("browser_fill", ref='textbox "Passcode"', secret="careful:code")
    filling, window = ask("careful")
    says(person.popup, "#questions", "careful")
    window.close()
    assert filling.result()["error"]["code"] == "permission_denied"
