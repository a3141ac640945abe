"""A download belongs to its tab and its agent, and is whole or an error."""

import gzip
import itertools

import pytest

from tests.browser.test_files import CSV, attachment, download
from tests.support.files import noise
from tests.support.replies import inner, step
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until

pytestmark = pytest.mark.one_tab

SAVE = {"Content-Disposition": 'attachment; filename="report.csv"'}
BY_SCRIPT = "<button onclick=\"location = '{}'\">Export</button>".format
BY_FORM = "<form method=post action=/export {}><button>Export</button></form>".format
BY_NEW_TAB = "<button onclick=\"window.open('{}')\">Export</button>".format
NO_POP_UPS = pytest.mark.limit("firefox", reason="its pop-up blocker stops a form that synthetic input sends")
PACKED = gzip.compress(noise(50_000))
CUT_SHORT = {
    "length": (b"a" * 2000, 200, {"Content-Length": 100_000}),
    "chunks": ("7d0\r\n" + "a" * 2000 + "\r\n", 200, {"Transfer-Encoding": "chunked"}),
    "packed": (PACKED[:2000], 200, {"Content-Encoding": "gzip", "Content-Length": len(PACKED)}),
    "range": (b"a" * 2000, 206, {"Content-Range": "bytes 0-1999/100000"}),
}


def cut_short(how):
    body, status, headers = CUT_SHORT[how]
    headers = headers | {"Content-Disposition": 'attachment; filename="broken.csv"', "Connection": "close"}
    return lambda _: Response(iter([body]) if isinstance(body, str) else body, status, "text/csv", headers)


@pytest.mark.parametrize("how", CUT_SHORT)
def test_a_file_that_breaks_off_is_an_error(agent, visit, site, browser, how):
    url = site.route("/export", cut_short(how))
    visit(BY_SCRIPT("/export"))

    for naming in ({"ref": "button"}, {"url": url}):
        assert "broke off" in agent.fails("browser_download", **naming).message
    assert not list(browser.downloads.glob("broken*"))


@pytest.mark.parametrize(("html", "method"), [(BY_FORM(""), "POST"), (BY_NEW_TAB("/export"), "GET")])
def test_a_form_s_or_new_tab_s_file_that_breaks_off_is_an_error(agent, visit, site, html, method):
    visit(html)

    for how in CUT_SHORT:
        site.route("/export", cut_short(how))
        assert "broke off" in agent.fails("browser_download", ref="button").message, how
    assert [each.method for each in site.seen("/export")] == [method] * len(CUT_SHORT)


def test_a_file_that_ends_with_its_connection_is_judged_by_its_format_or_said_to_be_in_doubt(agent, site):
    def served(body):
        return site.route("/export", lambda _: Response(iter([body]), 200, "application/zip", SAVE))

    for start, end in [("%PDF-1.7", "%%EOF\n"), ("PK\x03\x04", "PK\x05\x06" + "\0" * 18)]:
        body = start + "a" * 100_001
        assert "broke off" in agent.fails("browser_download", url=served(body)).message
        assert "verified" not in download(agent, url=served(body + end))[1]
    assert download(agent, url=served(CSV))[1]["verified"] is False


@pytest.mark.parametrize(
    "html",
    [
        BY_SCRIPT("/export"),
        BY_NEW_TAB("/export"),
        BY_FORM(""),
        pytest.param(BY_FORM("target=_blank"), marks=NO_POP_UPS),
    ],
    ids=["script", "new window", "form", "form in a new tab"],
)
def test_a_file_of_unannounced_length_that_is_given_once_is_not_lost(agent, visit, site, browser, html):
    headers = SAVE | {"Content-Encoding": "gzip", "Transfer-Encoding": "chunked", "Content-Length": None}
    answers = [Response(b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED), 200, "text/csv", headers)]
    site.route("/export", lambda _: answers.pop() if answers else Response(status=410))
    visit(html)
    before, tabs = set(browser.downloads.iterdir()), browser.tabs()

    data, reply = download(agent, ref="button")

    assert (data, "verified" in reply) == (gzip.decompress(PACKED), False)
    assert (len(site.seen("/export")), set(browser.downloads.iterdir())) == (1, before)
    wait_until(lambda: browser.tabs() == tabs, "no new tab to be left")


@pytest.mark.parametrize("how", ["", "enctype=multipart/form-data", "accept-charset=latin1 target=frame"])
def test_an_export_sends_what_a_click_sends(agent, visit, site, how):
    fields = "<input name=q value='é &+~'><input name=id value=1><input name=id value=2><button name=go>"
    page = "<iframe name=frame></iframe>" + BY_FORM(how).replace("<button>", fields)
    site.route("/export", redirect("/export/file", 307))
    visit(page, host="localhost", headers={"Set-Cookie": "export=1; HttpOnly; Path=/export"})

    site.route("/export/file", Response(status=204))
    agent.call("browser_click", ref="button")
    site.route("/export/file", attachment(CSV))
    assert download(agent, ref="button")[0] == CSV.encode()

    def sent(request):
        names = ["Cookie", "Origin", "Referer", "Sec-Fetch-Site", "Sec-Fetch-Mode"]
        boundary = (request.headers.get_boundary() or "").encode()
        return request.method, request.body.replace(boundary, b""), [request.headers[name] for name in names]

    for path in ("/export", "/export/file"):
        clicked, downloaded = map(sent, site.seen(path))
        assert downloaded == clicked


@pytest.mark.parametrize(("status", "method", "origin"), [(307, "POST", "null"), (303, "GET", None)])
def test_a_form_that_is_sent_on_to_another_site_takes_no_cookie_or_path_along(
    agent, visit, site, status, method, origin
):
    site.route("/export", redirect(site.route("/file", attachment(CSV), host="c.test"), status))
    visit(BY_FORM(""), headers={"Set-Cookie": "export=1; Path=/export"})

    assert download(agent, ref="button")[0] == CSV.encode()

    sent = site.seen("/export") + site.seen("/file")
    assert [(each.method, "export=1" in each.headers.get("Cookie", "")) for each in sent] == [
        ("POST", True),
        (method, False),
    ]
    assert [sent[1].headers[name] for name in ("Referer", "Origin")] == [site.url(), origin]


@pytest.mark.parametrize("status", [303, 307])
def test_an_export_s_redirect_takes_its_new_cookie_and_its_referrer_along(agent, visit, site, status):
    site.route("/export/file", attachment(CSV))
    cookie = f"ticket={status}; Path=/export/file; Max-Age=60"
    site.route("/export", Response(status=status, headers={"Location": "/export/file", "Set-Cookie": cookie}))
    page = visit(BY_FORM(""))

    assert download(agent, ref="button")[0] == CSV.encode()

    (request,) = site.seen("/export/file")
    assert f"ticket={status}" in request.headers["Cookie"]
    assert request.headers["Referer"] == page.url


def test_a_frame_that_the_click_loads_is_not_taken_for_the_file(agent, visit, site):
    site.route("/file", attachment(CSV))
    site.route("/progress", "<script>top.location = '/file'</script>")
    visit("<iframe id=box></iframe><button onclick=\"box.src = '/progress'\">Export</button>")

    assert download(agent, ref="button")[0] == CSV.encode()


@pytest.mark.parametrize("headers", [{}, {"Content-Encoding": "gzip"}], ids=["plain", "compressed"])
def test_a_file_in_a_new_tab_is_requested_once(agent, visit, site, browser, headers):
    site.route("/export", Response(PACKED, type="text/plain", headers=SAVE | headers))
    visit(BY_NEW_TAB("/export"))
    before = set(browser.downloads.iterdir())

    # Only Firefox can catch it after a plain click.
    clicked = browser.name == "firefox" and agent.call("browser_click", ref="button")
    data, reply = download(agent, **({"url": clicked["download"]["url"]} if clicked else {"ref": "button"}))

    assert "openedTabs" not in (clicked or reply)
    assert (data, "verified" in reply) == (gzip.decompress(PACKED) if headers else PACKED, False)
    assert (len(site.seen("/export")), set(browser.downloads.iterdir())) == (1, before)


@pytest.mark.limit("chromium", reason="it shows the file, and the error gives its address")
def test_a_file_that_a_new_tab_would_show_is_given(agent, visit, site):
    site.route("/export", Response(b"%PDF-1.7 %%EOF", type="application/pdf"))
    visit(BY_NEW_TAB("/export"))

    assert (download(agent, ref="button")[0], len(site.seen("/export"))) == (b"%PDF-1.7 %%EOF", 1)


def test_a_click_says_when_the_browser_keeps_its_file(agent, visit, site, browser):
    site.route("/export", attachment(CSV, "kept.csv"))
    visit(BY_FORM(""))

    reply = agent.call("browser_click", ref="button")

    is_kept = browser.name == "firefox"
    assert ("person's own downloads" in reply.get("note", "")) == is_kept
    wait_until(lambda: (browser.downloads / "kept.csv").exists() == is_kept, "the folder to agree")
    assert len(site.seen("/export")) == 1


@pytest.mark.own_tab
@pytest.mark.parametrize(
    "html", [BY_SCRIPT("/export?token=t1"), "<a download href='/export?token=t1'>Export</a>"]
)
def test_each_tab_keeps_its_own_export_and_gives_it_once(agent, visit, site, browser, html):
    chosen, sent = {}, []
    requests_for_each = 2 if browser.name == "firefox" and "button" in html else 1
    site.route("/export", lambda _: attachment(sent.append(chosen["rows"]) or sent[-1]))
    tabs = {name: visit(html) for name in ("first", "second")}
    for name, tab in tabs.items():
        chosen["rows"] = name
        url = agent.call("browser_click", ref='text "Export"', tabId=tab.id)["download"]["url"]
        wait_until(lambda name=name: sent.count(name) >= requests_for_each, "the export")
    chosen["rows"] = "fresh"

    files = [download(agent, url=url, tabId=tabs[name].id)[0] for name in ("first", "second", "first")]

    assert (url, files) == (site.url("/export?token=••••"), [b"first", b"second", b"fresh"])
    assert {request.query["token"] for request in site.seen("/export")} == {"t1"}


def test_an_address_gives_fresh_bytes_after_a_download_by_ref(agent, visit, site):
    numbers = itertools.count()
    url = site.route("/export", lambda _: attachment(str(next(numbers))))
    visit(BY_SCRIPT("/export"))

    first = download(agent, ref="button")[0]

    assert int(download(agent, url=url)[0]) == int(first) + 1


def test_an_export_by_post_is_not_asked_for_by_get(agent, visit, site):
    url = site.route("/export", attachment(CSV))
    visit('<form method="post" action="/export"><button>Export</button></form>')
    download(agent, ref="button")

    assert agent.fails("browser_download", url=url).code == "page_action_failed"
    assert [request.method for request in site.seen("/export")] == ["POST"]


@pytest.mark.parametrize("kind", [None, "", "text/plain"])
def test_a_file_with_no_type_is_caught_and_a_page_with_none_is_shown(agent, visit, site, browser, kind):
    data = b"PK\x03\x04" + noise(5000)
    visit("start")

    reply = agent.call("browser_navigate", url=site.route("/backup.dat", Response(data, type=kind)))

    assert download(agent, url=reply["download"]["url"])[0] == data
    assert not list(browser.downloads.glob("backup*"))
    page = site.route("/old.cgi", Response("<html><p>Plain words", type=kind))
    assert "Plain words" in inner(agent.call("browser_navigate", url=page))


@pytest.mark.parametrize(
    "html", ["<a href=/export>Export</a>", "<a download href=/export>Export</a>", BY_SCRIPT("/export")]
)
def test_a_login_page_in_place_of_the_file_is_named(agent, visit, site, html):
    site.route("/export", redirect(login := site.route("/login", "<h1>Sign in</h1>")))
    visit(html)

    for naming in ({"ref": 'text "Export"'}, {"url": site.url("/export")}):
        failure = agent.fails("browser_download", **naming)
        assert "A page came, not a file" in failure.message
        assert login in str(failure.result)


@pytest.mark.parametrize(
    "html", [BY_SCRIPT("/export"), BY_FORM(""), BY_NEW_TAB("/export")], ids=["script", "form", "new tab"]
)
def test_a_page_that_comes_first_may_start_the_download(agent, visit, site, html):
    site.route("/file", attachment(CSV))
    site.route("/soon", "<meta http-equiv=refresh content='0; /file'>Your download starts shortly.")
    site.route("/export", redirect("/soon", 303))
    visit(html)

    data, reply = download(agent, ref="button")

    assert (data, "otherDownloads" in reply, len(site.seen("/export"))) == (CSV.encode(), False, 1)
    # Firefox asks again for the other of the two.
    assert len(site.seen("/soon" if "window.open" in html else "/file")) == 1


def test_a_batch_tells_a_download_at_its_step_alone(agent, visit, site):
    site.route("/export", attachment(CSV))
    visit(BY_SCRIPT("/export"))

    reply = agent.call(
        "browser_batch", steps=[step("click", ref="button"), step("navigate", url=site.page("Next"))]
    )

    assert "download" not in reply
    assert download(agent, url=reply["steps"][0]["download"]["url"])[0] == CSV.encode()


def test_every_file_of_one_click_can_be_had(agent, visit):
    visit("""<button onclick="for (const name of 'abc') Object.assign(document.createElement('a'),
        {download: name, href: window.URL.createObjectURL(new Blob([name]))}).click()">All</button>""")

    last, reply = download(agent, ref="button")

    others = [download(agent, url=each["url"])[0] for each in reply["otherDownloads"]]
    assert sorted([last, *others]) == [b"a", b"b", b"c"]
