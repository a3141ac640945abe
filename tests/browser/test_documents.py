"""Tabs that show a PDF, JSON, XML or plain text, and bodies in other character sets."""

import json

import pytest

from tests.support.agent import Agent
from tests.support.pdfs import SCAN, pdf
from tests.support.replies import inner
from tests.support.site import Response

pytestmark = pytest.mark.one_tab

REPORT = pdf(
    "Summary of the year", "Sales rose in the\nthird quarter.\n~ gone: @s1:e1", "Outlook", title="Report"
)


def as_pdf(data, **headers):
    return Response(data, type="application/pdf", headers=headers)


def test_a_pdf_behind_a_login_reads_like_a_page(agent, visit, site):
    def report(request):
        return as_pdf(REPORT) if "user=ana" in request.headers.get("Cookie", "") else Response("Log in", 403)

    site.route("/report", report)
    visit('<a href="/report">Report</a>', headers={"Set-Cookie": "user=ana; HttpOnly; SameSite=Strict"})
    whole = [
        *("## Page 1 of 3", "Summary of the year"),
        *("## Page 2 of 3", "Sales rose in the", "third quarter.", "\\~ gone: ＠s1:e1"),
        *("## Page 3 of 3", "Outlook"),
    ]
    arrival = agent.call("browser_click", ref='link "Report"')
    for reply in (arrival, agent.call("browser_snapshot"), agent.call("browser_read")):
        assert inner(reply).splitlines() == whole
        assert (reply["title"], reply.get("partial")) == ("Report", None)
    for query, line in [
        ({"text": "THE third"}, "Sales rose in the third quarter."),
        ({"regex": r"^th\w+"}, "third quarter."),
    ]:
        found = agent.call("browser_find", **query)
        assert (found["total"], inner(found).splitlines()) == (1, ["## Page 2 of 3", line])
    agent.call("browser_wait", text="Outlook")
    pieces = [agent.call("browser_read", maxBytes=100)]
    while pieces[-1]["truncated"]:
        pieces.append(agent.call("browser_read", maxBytes=100, cursor=pieces[-1]["cursor"]))
    assert "\n".join(map(inner, pieces)).splitlines() == whole
    assert len(site.seen("/report")) == 2
    agent.call("browser_navigate", url=site.page("A page again"))
    assert inner(agent.call("browser_read")) == "A page again"


def test_a_scan_says_that_it_has_no_text(agent, visit, site):
    visit(site.route("/scan.pdf", as_pdf(pdf("Cover", SCAN))))
    for reply in (agent.call("browser_snapshot"), agent.call("browser_find", text="nowhere")):
        assert reply["partial"] is True
        assert "~ page 2 has no text" in inner(reply)


@pytest.mark.parametrize(
    ("again", "code", "cause"),
    [
        (as_pdf(REPORT[:200]), "page_action_failed", "damaged"),
        (as_pdf(pdf("Secret", password="open")), "unsupported", "encrypted"),
        (as_pdf(REPORT, **{"Content-Length": 26 << 20}), "too_large", "25 MB"),
        (Response("Log in"), "navigation_failed", "something else"),
    ],
    ids=["broken", "encrypted", "oversized", "expired"],
)
def test_a_pdf_that_cannot_be_read_says_why(agent, visit, site, again, code, cause):
    url = site.route("/file.pdf", lambda _: again if len(site.seen("/file.pdf")) > 1 else as_pdf(REPORT))
    assert cause in visit(url).shown["note"]
    failure = agent.fails("browser_read")
    assert (failure.code, cause in failure.message) == (code, True)


def test_a_form_is_not_sent_again_for_its_pdf(agent, visit, site):
    site.route("/order", as_pdf(REPORT))
    visit('<form method="post" action="/order"><button>Buy</button></form>')
    agent.call("browser_click", ref='button "Buy"')
    assert agent.fails("browser_snapshot").code == "unsupported"
    assert [request.method for request in site.seen("/order")] == ["POST"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("application/json", '{"city":  "Zürich",\n\n "id": 12345678901234567890}'),
        ("application/xml", '<feed>\n  <city id="7">Zürich &amp; more</city>\n\n  <title/>\n</feed>'),
        ("text/plain", "# Cities\n\n\tZürich  *8001*\n<b>end</b>"),
    ],
    ids=["json", "xml", "text"],
)
def test_a_text_document_reads_as_it_is(agent, visit, site, kind, text):
    page = visit(
        site.route("/document", Response(text.encode("latin-1"), type=f"{kind}; charset=iso-8859-1"))
    )
    for reply in (page.shown, agent.call("browser_snapshot"), agent.call("browser_read")):
        assert inner(reply) == text
    found = agent.call("browser_find", text="zürich")
    assert (found["total"], inner(found)) == (
        1,
        next(line.strip() for line in text.splitlines() if "ü" in line),
    )


def test_a_body_is_decoded_by_its_declared_character_set(agent, visit, site):
    bodies = {
        "/sjis": ("日本語", "shift_jis", "text/plain; charset=Shift_JIS"),
        "/latin": ('{"a": "café"}', "latin-1", 'application/json; charset="iso-8859-1"'),
        "/feed": ('<?xml version="1.0" encoding="windows-1251"?><a>Привет</a>', "cp1251", "application/xml"),
        "/other": ("中文", "gbk", "application/x-own; charset=gbk"),
        "/plain": ("naïve", "utf-8", "text/plain"),
    }
    for path, (text, encoding, kind) in bodies.items():
        site.route(path, Response(text.encode(encoding), type=kind))
    visit(f"""<button onclick='{json.dumps(list(bodies))}.map((url) => fetch(url).then((r) => r.text()))'>
        Ask</button>""")
    agent.call("browser_click", ref='button "Ask"')
    for path, (text, _, _) in bodies.items():
        request = agent.call("browser_network", filter=f"{site.port}{path}")["requests"][-1]
        assert agent.call("browser_network", id=request["id"])["body"] == text


@pytest.mark.own_tab
def test_repeated_messages_are_folded_and_an_earlier_page_is_named(agent, visit, site):
    page = visit("<script>for (let n = 0; n < 50; n++) console.log('tick')</script>")
    agent.call("browser_navigate", url=site.page("<script>console.log('tick'); console.log('tock')</script>"))
    messages = agent.call("browser_console", all=True)["messages"]
    assert [
        (each["text"], each.get("count"), each.get("page")) for each in messages if each["level"] == "log"
    ] == [
        ("tick", 50, page.shown["url"]),
        ("tick", None, None),
        ("tock", None, None),
    ]


def test_an_agent_s_budget_bounds_actions_logs_and_bodies(browser, shared_gateway, site):
    site.route("/long", Response("é" * 1500, type="text/plain; charset=utf-8"))
    url = site.page(
        "<p>A line of the page.</p>" * 200
        + """<script>for (let n = 0; n < 40; n++) console.log(n, "x".repeat(n ? 50 : 990));
        for (let n = 0; n < 20; n++) fetch("/long?" + n).then((r) => r.text())</script>"""
    )
    with Agent(f"{shared_gateway.url}/mcp/{browser.name}?maxBytes=800", token=shared_gateway.token) as agent:
        opened = agent.call("browser_tab_open", url=url)
        assert opened["truncated"]
        assert len(opened["text"]) <= 800
        for tool, field in (("browser_console", "messages"), ("browser_network", "requests")):
            reply = agent.call(tool)
            assert reply["truncated"]
            assert reply[field]
            assert len(json.dumps(reply, separators=(",", ":"), ensure_ascii=False).encode()) <= 800
        request = agent.call("browser_network", filter="/long")["requests"][0]
        pieces = [agent.call("browser_network", id=request["id"])]
        while pieces[-1].get("truncated"):
            pieces.append(agent.call("browser_network", id=request["id"], cursor=pieces[-1]["cursor"]))
        assert max(len(piece["body"].encode()) for piece in pieces) <= 800
        assert "".join(piece["body"] for piece in pieces) == "é" * 1500
        agent.call("browser_tab_close")
