"""The person points at elements with a real mouse and keyboard, and an agent gets them."""

import base64
import io
import json
import re
import subprocess

import pytest
from PIL import Image

from tests.commands.conftest import shell
from tests.control.person import SCROLLS_SIDEWAYS
from tests.control.pointer import COVERED, Pointer
from tests.support.agent import parsed
from tests.support.replies import colour_at, inner
from tests.support.site import ROOT, Response
from tests.support.vite import line_of, vite_server
from tests.support.waiting import wait_until

__all__ = ["shell"]

# Its listeners come before any of the extension's.
LISTENS = """<script>var heard = [];
    for (const type of "pointerdown pointerup mousedown mouseup click keydown keyup input".split(" "))
        addEventListener(type, (event) => event.isTrusted && heard.push(type), true)</script>"""
SHOP = f"""{LISTENS}<ul id=list style="background: #00f; padding: 20px">
    <li id=basil>Basil<li id=dill>Dill</ul>
    <button id=buy style="background: #f00; border: 0; padding: 20px 60px"><b id=word>Buy</b></button>"""


def ask(agent, **args):
    return agent.start("browser_ask_user", pick=True, **args)


def picked(asking):
    return parsed(asking.result(20))["picked"]


def pictures(result):
    blocks = [block for block in result.content if block.type == "image"]
    return [Image.open(io.BytesIO(base64.b64decode(block.data))).convert("RGB") for block in blocks]


def point_from_popup(person, tab):
    tab.activate()
    person.sees(f"#this-tab[data-tab='{tab.id}'] #point")
    person.popup.click("#point")


def test_the_agent_gets_refs_comments_and_pictures_and_the_page_gets_nothing(connect, visit, site):
    agent = connect("--permission", "navigate-allowlist", "--allow-site", "a.test")
    policy = "default-src 'none'; script-src 'unsafe-inline'; style-src-attr 'unsafe-inline'"
    tab = visit(agent, site.page(SHOP, headers={"Content-Security-Policy": policy}))
    asking = ask(agent, message="Which <b>one</b>?")
    pointer = Pointer(tab)

    assert pointer.pick("#word", "make it green") == 'button#buy "Buy"'
    assert pointer.pick("#dill").startswith("li#dill")
    pointer.pick("#basil", "too small")
    assert pointer.window.text("#message") == "Which <b>one</b>?"
    assert pointer.window.evaluate(SCROLLS_SIDEWAYS) == []
    assert not tab.evaluate("window.find('green', false, false, true, false, true) || frames.length")
    pointer.window.click("#picks li:nth-child(2) .remove")
    pointer.window.wait_for("document.querySelectorAll('#picks li').length === 2")
    pointer.send()

    buy, basil = picked(asking)
    assert (buy["comment"], basil["comment"]) == ("make it green", "too small")
    assert "source" not in buy
    assert [colour_at(each, 0.9, 0.5) for each in pictures(asking.result())] == ["red", "blue"]
    assert tab.evaluate("heard") == []
    assert "Basil" in inner(agent.call("browser_read", ref=basil["ref"]))
    agent.call("browser_click", ref=buy["ref"])


def test_the_keyboard_chooses_and_goes_to_parents_and_children(agent, visit, site):
    inner_page = site.page("<button id=pay>Pay</button>", host="b.test")
    tab = visit(agent, site.page(f"{SHOP}<iframe id=till src='{inner_page}'></iframe>"))
    asking = ask(agent)
    pointer = Pointer(tab)

    assert pointer.pick_with("Tab").startswith("button#buy")
    assert pointer.pick_with("ArrowLeft", "ArrowDown", "ArrowRight").startswith("li#dill")
    assert pointer.pick_with("ArrowUp").startswith("ul#list")
    assert pointer.pick_with("Tab", "Tab", "ArrowDown", "ArrowDown").startswith("button#pay")
    assert pointer.pick_with("ArrowUp", "ArrowUp").startswith("iframe#till")
    pointer.window.press("Enter")

    assert len(picked(asking)) == 5
    assert tab.evaluate("heard") == []


def test_escape_cancels_and_gives_the_page_back(agent, visit, site):
    tab = visit(agent, site.page(SHOP))
    asking = ask(agent)
    Pointer(tab).pick("#buy", "never sent")

    tab.press("Escape")

    reply = parsed(asking.result(20))
    assert (reply["status"], reply.get("picked")) == ("declined", None)
    tab.wait_for(f"!{COVERED}")
    assert tab.evaluate("heard") == []
    tab.click("#buy")
    assert "click" in tab.evaluate("heard")


def test_elements_in_frames_shadow_roots_and_modal_dialogs(agent, visit, site):
    fills = "style='position: fixed; inset: 0; width: 100%; border: 0; background: #0f0'"
    framed = site.page(f"{LISTENS}<button id=pay {fills}>Pay</button>", host="b.test")
    tab = visit(
        agent,
        site.page(f"""{LISTENS}<dialog id=box><iframe id=till src="{framed}"></iframe><p id=host></p>
            <button id=off disabled style="pointer-events: none">Off</button></dialog><script>
            host.attachShadow({{mode: "closed"}}).innerHTML =
                "<a id=help href=/help style=display:block>Help</a>";
            box.showModal()</script>"""),
    )
    asking = ask(agent)
    pointer = Pointer(tab)

    names = [pointer.pick(selector) for selector in ("#till", "#host", "#off")]
    pointer.send()

    assert names == ['button#pay "Pay"', 'a#help "Help"', 'button#off "Off"']
    assert colour_at(pictures(asking.result(20))[0], 0.2, 0.2) == "lime"
    assert tab.evaluate("heard") == tab.evaluate("heard", frame="b.test") == []
    assert "Pay" in inner(agent.call("browser_snapshot", ref=picked(asking)[0]["ref"]))


def test_secrets_and_forbidden_frames_are_painted_over(connect, visit, site):
    agent = connect("--permission", "navigate-allowlist", "--allow-site", "a.test")
    bank = site.page(
        "<body style='background: #f00'><button style='width: 100%; height: 99vh'>Balance", host="b.test"
    )
    field = "<input id=word type=password value=hunter2hunter2 style='background: #f00'>"
    tab = visit(agent, site.page(f"{field}<iframe id=bank></iframe>"))
    tab.evaluate(
        f"new Promise((done) => Object.assign(bank, {{src: {json.dumps(bank)}, onload: () => done()}}))"
    )
    asking = ask(agent)
    pointer = Pointer(tab)

    pointer.pick("#word")
    assert pointer.pick("#bank") == "iframe#bank"
    pointer.send()

    middles = [each.getpixel((each.width // 2, each.height // 2)) for each in pictures(asking.result(20))]
    assert middles == [(128, 128, 128)] * 2
    assert not re.search("hunter2|Balance", json.dumps(picked(asking)))


def test_neither_the_page_nor_an_agent_can_make_a_pick(agent, visit, site):
    tab = visit(agent, site.page(SHOP))
    asking = ask(agent)
    pointer = Pointer(tab)

    tab.evaluate("""for (const target of [buy, document.elementFromPoint(5, 5), window]) {
        for (const type of ["pointermove", "click"])
            target.dispatchEvent(new PointerEvent(type, {bubbles: true, clientX: 50, clientY: 50}));
        for (const key of ["Tab", "Enter", "Escape"]) for (const type of ["keydown", "keyup"])
            target.dispatchEvent(new KeyboardEvent(type, {bubbles: true, composed: true, key}));
    }
    document.elementFromPoint(5, 5).remove()""")
    assert agent.colleague("ada").fails("browser_click", tabId=tab.id, x=50, y=50).code == "busy"
    assert "iframe" not in inner(agent.colleague("ada").call("browser_snapshot", tabId=tab.id))
    tab.wait_for(COVERED)
    pointer.pick("#dill")
    pointer.send()

    assert [each["element"].split()[0] for each in picked(asking)] == ["li#dill"]


def test_the_person_begins_in_a_tab_that_is_not_shared(agent, person, browser, site):
    tab = browser.open_tab(site.page(SHOP))

    point_from_popup(person, tab)
    assert "share this tab" in person.sees("#point-offer")
    assert agent.call("browser_tab_list")["tabs"] == []
    person.popup.click("#share-and-point")
    pointer = Pointer(tab)
    pointer.pick("#buy", "this one")
    pointer.send()

    assert "pick: true" in agent.call("browser_snapshot")["note"]
    assert "note" not in agent.call("browser_snapshot")
    (buy,) = picked(ask(agent))
    assert buy["comment"] == "this one"
    agent.call("browser_click", ref=buy["ref"])


def test_an_agent_with_no_tab_has_the_person_offered_to_share_one(agent, browser, site):
    tab = browser.open_tab(site.page(SHOP, title="Seeds"))
    asking = ask(agent, message="Show me")
    window = browser.find_tab("pages/point.html")

    window.wait_for("document.querySelector('#offer-text').innerText.includes('a.test (Seeds)')")
    assert not tab.evaluate(COVERED)
    window.click("#share-and-point")
    pointer = Pointer(tab)
    pointer.pick("#buy")
    pointer.send()

    assert parsed(asking.result(20))["tabId"] == tab.id


def test_picks_outlast_a_reload_and_a_stop_of_the_background(agent, person, browser, visit, site):
    tab = visit(agent, site.page(SHOP))
    point_from_popup(person, tab)
    pointer = Pointer(tab)
    pointer.pick("#buy", "before")

    tab.evaluate("void (window.isOld = true, location.reload())")
    tab.wait_for(f"!window.isOld && {COVERED}")
    pointer.pick("#dill", "after")
    tab.evaluate("void (window.first = document.elementFromPoint(5, 5))")
    browser.stop_worker()
    tab.wait_for(f"!first.isConnected && {COVERED}")
    person.sees_link("connected")
    pointer.send()

    reply = parsed(ask(agent).result(20))
    before, after = reply["picked"]
    assert (before["comment"], after["comment"]) == ("before", "after")
    assert f"{before['ref']} has left the page" in reply["note"]
    assert "Dill" in inner(agent.call("browser_read", ref=after["ref"]))


@pytest.mark.parametrize("is_sent", [False, True])
def test_taking_the_tab_back_takes_the_picks_with_it(agent, person, browser, site, is_sent):
    tab = browser.open_tab(site.page(SHOP))
    person.share(tab)
    point_from_popup(person, tab)
    pointer = Pointer(tab)
    pointer.pick("#buy")
    if is_sent:
        pointer.send()

    person.take_back(tab)

    tab.wait_for(f"!{COVERED}")
    wait_until(
        lambda: not any("point.html" in (each.info or {}).get("url", "") for each in browser.tabs()),
        "no window",
    )
    person.share(tab)
    assert "point" not in agent.call("browser_tab_list").get("note", "")


def test_a_key_gets_only_the_picks_on_its_own_sites(
    connect, gateway_with, shell, start_agent, person, browser, site
):
    gateway = gateway_with("--permission", "full")
    browser_id = connect(gateway=gateway).call("browser_status")["browserId"]
    where = ["--url", f"{gateway.url}/mcp/{browser_id}", "--bearer", gateway.token]
    key = shell.bbridge("key", "--name", "lent", "--allow-site", "a.test", *where).stdout.strip()
    bank = site.page("<body style='background: #f00; height: 99vh'>Balance", host="b.test")
    tab = browser.open_tab(
        site.page(f"<p id=box style='width: 310px; padding: 20px'><iframe src='{bank}'></iframe>")
    )
    person.share(tab)
    point_from_popup(person, tab)
    pointer = Pointer(tab)
    pointer.pick("iframe", "in the bank")
    assert pointer.pick_with("ArrowUp", "ArrowUp").startswith("p#box")
    pointer.send()

    asking = ask(start_agent(gateway, token=key, browser_id=browser_id))

    (box,) = picked(asking)
    (picture,) = pictures(asking.result())
    assert box["element"].startswith("p#box")
    assert picture.getpixel((picture.width // 2, picture.height // 2)) == (128, 128, 128)
    assert "left out" in parsed(asking.result())["note"]


def test_what_was_begun_outlasts_the_agents_call(agent, visit, site):
    tab = visit(agent, site.page(SHOP))
    asking = ask(agent)
    pointer = Pointer(tab)
    pointer.pick("#buy", "late")

    asking.cancel()
    agent.call("browser_snapshot")
    pointer.send()

    assert "pick: true" in agent.call("browser_snapshot")["note"]
    assert picked(ask(agent))[0]["comment"] == "late"


def test_a_zoomed_page_and_a_popover_that_opens_later(agent, visit, site):
    tab = visit(agent, site.page(f"<html style='zoom: 1.5'>{SHOP}<p id=toast popover=manual>Saved"))
    asking = ask(agent)
    pointer = Pointer(tab)
    pointer.pick("#dill")

    tab.evaluate("toast.showPopover()")
    tab.wait_for("document.elementFromPoint(innerWidth / 2, innerHeight / 2) !== toast")
    pointer.pick("#toast")
    pointer.send()

    assert [each["element"].split()[0] for each in picked(asking)] == ["li#dill", "p#toast"]
    assert tab.evaluate("heard") == []


def test_the_wheel_scrolls_the_region_under_the_pointer(agent, visit, site):
    tab = visit(
        agent, site.page("<div id=panel style='height: 200px; overflow: auto'><p style='height: 900px'>")
    )
    asking = ask(agent)
    Pointer(tab)

    tab.wheel("#panel", 120)

    tab.wait_for("panel.scrollTop > 0")
    tab.press("Escape")
    assert parsed(asking.result(20))["status"] == "declined"


def test_development_builds_tell_where_an_element_was_written(connect, visit):
    agent = connect("--permission", "navigate-allowlist", "--allow-site", "127.0.0.1")
    with vite_server("vite_frameworks") as url:
        tab = visit(agent, url)
        tab.wait_for("document.querySelectorAll('#react, #vue, #svelte').length === 3", timeout=60)
        asking = ask(agent)
        pointer = Pointer(tab)
        for selector in ("#react", "#library", "#vue", "#svelte", "#plain"):
            pointer.pick(selector)
        pointer.send()
        react, library, vue, svelte, plain = (each.get("source") for each in picked(asking))
        tab.close()

    def place(file, words):
        return f"{file}:{line_of('vite_frameworks', file, words)}:"

    assert react.startswith(url + place("src/Seeds.jsx", "<button"))
    assert library.startswith(url + place("src/Seeds.jsx", "<Select"))
    assert vue.endswith("/src/Basket.vue")
    assert svelte == place("src/Offer.svelte", "<button") + "3"
    assert plain is None


def test_react_18_tells_it_too(agent, visit, site):
    options = ["--bundle", "--jsx=automatic", "--jsx-dev"]
    options += ["--alias:react=react18", "--alias:react-dom=react-dom18"]
    source = "tests/pages/vite_frameworks/src/react18.jsx"
    code = subprocess.check_output(
        [ROOT / "node_modules/.bin/esbuild", source, *options], cwd=ROOT, text=True
    )
    script = site.route("/app.js", Response(code, type="text/javascript"))
    tab = visit(agent, site.page(f"<div id=root></div><script src='{script}'></script>"))
    asking = ask(agent)
    pointer = Pointer(tab)

    pointer.pick("#old")
    pointer.send()

    assert (
        picked(asking)[0]["source"]
        == f"{source}:{line_of('vite_frameworks', 'src/react18.jsx', '<button')}:16"
    )
