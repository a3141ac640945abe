"""What the popup, the options page and the set-up page show."""

import io
import json
import re
import zipfile
from urllib.request import Request, urlopen

import pytest

from bbridge.tools.catalog import TOOLS
from tests.support.site import ROOT, Response

MARKUP = "<img src=x><b>bold</b>"
UNNAMED_CONTROLS = """[...document.querySelectorAll("button, input, select, textarea")]
    .filter((control) => control.checkVisibility())
    .filter((control) => !control.ariaLabel && !(control.labels[0] ?? control).innerText)
    .map((control) => control.outerHTML)"""


def catalogue(locale):
    return json.loads((ROOT / "extension" / "_locales" / locale / "messages.json").read_text())


def fetch(url, **headers):
    with urlopen(Request(url, headers={k.replace("_", "-"): v for k, v in headers.items()})) as response:
        return response.read()


def test_both_languages_have_every_message_with_the_same_blanks():
    english, chinese = (
        {name: sorted(re.findall(r"\$\d", entry["message"])) for name, entry in catalogue(locale).items()}
        for locale in ("en", "zh_CN")
    )
    sources = "".join(path.read_text() for path in (ROOT / "extension").glob("[ps]*/*.*"))
    used = re.findall(r'(?:data-text=|data-label=|\bsay\(|InputError\()"(\w+)"', sources)

    assert english == chinese
    assert {*used, *(name.replace("browser_", "did_") for name in TOOLS)} <= set(english)


def test_the_latest_actions_are_in_plain_words_without_what_was_typed(agent, person, visit, site):
    visit(agent, site.page("<input aria-label='Email'><button>Save</button>"))
    agent.call("browser_fill", ref='textbox "Email"', value="typed secret")
    agent.call("browser_click", ref='button "Save"')
    agent.fails("browser_snapshot", tabId=person.popup.id)

    person.sees_words("#activity li", "Refused: not its tab")
    assert re.search(r"Clicked “Save”\s+ada · a\.test.*Filled in “Email”", person.sees("#activity"), re.S)
    assert "typed secret" not in person.popup.evaluate("document.body.outerHTML")


def test_text_from_pages_stays_text(agent, person, browser, visit, site):
    escaped = MARKUP.replace("<", "&lt;")
    visit(agent, site.page(f"<button>{escaped}</button>", title=escaped)).activate()
    agent.call("browser_click", ref="button")

    for part in ("#tab-title", "#agent-tabs", "#activity"):
        person.sees_words(part, MARKUP)
    assert person.popup.evaluate("document.querySelectorAll('main img').length") == 0


def test_every_control_has_a_name_and_the_focus_survives_updates(agent, person, visit, site):
    tab = visit(agent, site.page("One"))
    person.sees(f"#take-back-{tab.id}")
    assert person.popup.evaluate(UNNAMED_CONTROLS) == person.options.evaluate(UNNAMED_CONTROLS) == []

    person.popup.evaluate(f"document.querySelector('#take-back-{tab.id}').focus()")
    person.sees(f"#take-back-{visit(agent, site.page('Two')).id}")
    person.popup.press("Enter")

    person.popup.wait_for(f"!document.querySelector('#take-back-{tab.id}')")


def test_the_pages_speak_chinese_when_asked(person, cleanup):
    cleanup.callback(person.popup.evaluate, "localStorage.clear(), chrome.storage.local.remove('language')")
    options = person.open("options.html")

    options.evaluate("language.value = 'zh-CN', language.dispatchEvent(new Event('change')), null")

    options.wait_for("document.querySelector('#save').innerText === '保存并连接'")
    assert person.open("popup.html").text("#status-title") == "尚未配对"
    options.wait_for("chrome.action.getTitle({}).then((title) => title === 'bbridge: 尚未配对')")


@pytest.mark.parametrize("prefix", ["/", "/bridge/", "/bridge"])
def test_the_set_up_page_offers_this_browser_s_zip_and_the_address_that_reached_it(
    gateway_with, browser, site, prefix
):
    gateway = gateway_with()
    url = f"http://127.0.0.1:{gateway.port}/"
    if prefix != "/":
        upstream = url
        url = site.route(prefix, lambda r: Response(fetch(upstream, User_Agent=r.headers["User-Agent"])))

    page = browser.open_tab(url)

    base = url.rstrip("/") + "/"
    assert page.evaluate("download.href") == f"{base}bbridge-{browser.name}.zip"
    assert page.value("#address") == base.replace("http", "ws")
    assert page.evaluate("getComputedStyle(download).textDecorationLine") == "none"


@pytest.mark.parametrize("name", ["chromium", "firefox"])
def test_the_zips_are_unpaired_builds(gateway_with, name):
    archive = zipfile.ZipFile(io.BytesIO(fetch(f"http://127.0.0.1:{gateway_with().port}/bbridge-{name}.zip")))

    assert json.loads(archive.read("pairing.json")) == {}
    assert f"background/{name}/main.js" in archive.namelist()


def test_the_set_up_page_follows_the_visitor_s_language_and_echoes_nothing(gateway_with):
    gateway = gateway_with()
    url = f"http://127.0.0.1:{gateway.port}/"

    assert "获取扩展" in fetch(url, Accept_Language="fr, zh-CN;q=0.8, en;q=0.5").decode()
    page = fetch(url + "?lang=en&browser=%3Cimg%20src=x%3E", Accept_Language="zh", Host='x"><i>').decode()
    assert "Get the extension" in page
    assert not re.search(f"<img src=x|<i>|{re.escape(gateway.token)}", page)
