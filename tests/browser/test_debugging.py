"""What a coding agent needs to trace a fault: positions in its sources, styles, and the page as a file."""

import base64
import json

import pypdfium2
import pytest

from tests.support.agent import parsed
from tests.support.replies import inner
from tests.support.site import Response
from tests.support.vite import line_of, vite_server

pytestmark = pytest.mark.one_tab

# Every column of the first line stands for line 8 of the source.
MAP = {"version": 3, "sources": ["cart.ts"], "sourceRoot": "src", "mappings": "AAOA"}
INLINE = "data:application/json;base64," + base64.b64encode(json.dumps(MAP).encode()).decode()


def script(site, comment, **headers):
    code = f"console.error(new Error('broken'))\n//# sourceMappingURL={comment}"
    url = site.route("/app.js", Response(code, type="text/javascript", headers=headers))
    # A page that has a script and shows nothing would be waited for.
    return f'<p>Cart</p><script src="{url}"></script>'


def test_the_faults_of_a_site_in_development_are_traced_to_their_sources(agent, visit, browser):
    with vite_server("vite_shop") as url:
        visit(url)
        place = f"src/Shop.jsx:{line_of('vite_shop', 'src/Shop.jsx', 'items.length')}:"

        (thrown,) = agent.call("browser_click", ref='button "Total"')["problems"]
        (logged,) = agent.call("browser_console", level="error")["messages"]
        (refused,) = agent.call("browser_click", ref='button "Reserve"')["problems"]
        (request,) = agent.call("browser_network", failed=True)["requests"]

        assert place in thrown["text"]
        assert place in logged["text"]
        assert logged["source"].endswith(place[:-1])
        assert refused["text"] == f"POST {url}api/reserve 404"
        assert request["url"] == f"{url}api/reserve"
        if browser.name == "chromium":
            assert "offer" in json.dumps(agent.call("browser_viewport", width=390, height=800, mobile=True))
            agent.call("browser_viewport")
        visit("<p>Away from the server before it stops")


@pytest.mark.parametrize(
    ("comment", "headers", "answer", "source"),
    [
        (INLINE, {}, None, "/src/cart.ts:8"),
        ("maps/app.map", {}, MAP, "/maps/src/cart.ts:8"),
        ("none", {"SourceMap": "maps/app.map"}, MAP, "/maps/src/cart.ts:8"),
        (
            "maps/app.map",
            {},
            {"sections": [{"offset": {"line": 0, "column": 0}, "map": MAP}]},
            "/maps/src/cart.ts:8",
        ),
        ("maps/app.map", {}, None, "/app.js:1"),
        ("maps/app.map", {}, "<h1>no map</h1>", "/app.js:1"),
        ("maps/app.map", {}, MAP | {"mappings": "?!"}, "/app.js:1"),
        ("maps/app.map", {}, MAP | {"sources": None}, "/app.js:1"),
    ],
    ids=["inline", "file", "header", "sections", "missing", "no JSON", "bad mappings", "no sources"],
)
def test_a_position_goes_through_its_source_map_or_stays(
    agent, visit, site, comment, headers, answer, source
):
    if answer:
        site.route("/maps/app.map", answer)
    visit(script(site, comment, **headers))

    (message,) = agent.call("browser_console")["messages"]

    assert message["source"] == site.url(source)
    assert site.url(source) + ":" in message["text"]


def test_a_source_map_on_another_site_is_asked_for_without_cookies(agent, visit, site):
    visit(site.page("<script>document.cookie = 'session=1'</script>", host="b.test"))
    visit(script(site, site.route("/app.map", MAP, host="b.test")))

    assert agent.call("browser_console")["messages"][0]["source"].endswith("cart.ts:8")
    assert [request.headers["Cookie"] for request in site.seen("/app.map")] == [None]


def test_only_scripts_are_fetched_again_for_their_source_maps(agent, visit, site):
    visit(
        site.route(
            "/confirm",
            f"""<button onclick="missing()">Go</button>
        <script>console.log("{site.url("/sign-out")}:1:1")</script>""",
        )
    )

    (problem,) = agent.call("browser_click", ref='button "Go"')["problems"]
    agent.call("browser_console")

    assert "missing" in problem["text"]
    assert (len(site.seen("/confirm")), site.seen("/sign-out")) == (1, [])


def test_objects_are_shown_three_levels_deep(agent, visit):
    visit("""<script>const cart = {user: {address: {city: "Porto", geo: {lat: 41}}}, tags: new Set(["a"])};
        cart.self = cart;
        console.log({n: [1, new Map([["k", 2]])], get total() { log.push(1) }}); console.log(cart)
        </script>""")

    first, second = (message["text"] for message in agent.call("browser_console")["messages"])

    assert first == '{"n":[1,{"k":2}],"total":(getter)}'
    assert second.startswith('{"user":{"address":{"city":"Porto","geo":{…}}},"tags":["a"],"self":{')


def test_logs_are_of_the_current_page_unless_all_is_given(agent, visit, site):
    site.route("/ok", "")
    visit("<script>console.log('before'); fetch('/old')</script>")
    url = site.page("<script>console.log('now'); fetch('/ok'); fetch('/new')</script>")
    agent.call("browser_navigate", url=url)

    def paths(**args):
        requests = agent.call("browser_network", **args)["requests"]
        return [request["url"].rsplit("/")[-1] for request in requests if "favicon" not in request["url"]]

    assert [message["text"] for message in agent.call("browser_console")["messages"]] == ["now"]
    assert [each["text"] for each in agent.call("browser_console", all=True)["messages"]][-2:] == [
        "before",
        "now",
    ]
    assert sorted(paths()) == ["new", "ok", url.rsplit("/")[-1]]
    assert paths(failed=True) == ["new"]
    assert paths(failed=True, all=True)[-2:] == ["old", "new"]


def test_a_log_that_is_cut_keeps_its_newest_entries_and_the_rest_can_be_had(agent, visit):
    visit("<script>for (let n = 0; n < 600; n++) console.log(`line ${n}`)</script>")

    newest = agent.call("browser_console")
    replies = [agent.call("browser_console", cursor="0")]
    while replies[-1].get("truncated"):
        replies.append(agent.call("browser_console", cursor=replies[-1]["cursor"]))

    assert (newest["messages"][-1]["text"], newest["truncated"]) == ("line 599", True)
    assert agent.call("browser_console", cursor=newest["cursor"])["messages"] == []
    assert [each["text"] for reply in replies for each in reply["messages"]] == [
        f"line {n}" for n in range(600)
    ]


def test_a_search_gives_styles_and_the_addresses_of_links(agent, visit, site):
    visit("""<p style="color: #f00; --gap: 4px">Read the <a href="/help?code=hush&page=2">help</a> first
        <p>Then <a href="/other">go on</a> and help out""")

    found = agent.call("browser_find", text="help", role="link", styles=["backgroundColor", "--gap"])
    text = agent.call("browser_find", text="Read the", styles=["color"])

    assert f'link "help" href="{site.url("/help?code=••••&page=2")}"' in inner(found)
    assert found["styles"][0]["values"] == {"backgroundColor": "rgba(0, 0, 0, 0)", "--gap": "4px"}
    assert text["styles"][0]["values"] == {"color": "rgb(255, 0, 0)"}
    assert "href" not in inner(text)
    assert agent.fails("browser_find", text="help", styles=["colour"]).code == "bad_params"


def test_a_pdf_of_the_page_shows_no_secret(agent, visit, site, browser):
    page = visit("""<h1>Invoice 17</h1><input id="key" type="password" value="tulip-4-quartz">
        <p>Shown: <b>tulip-</b><i>4-quartz</i></p><a href="/pay?access_token=hush-hush">Pay</a>
        <svg><a href="/a?access_token=hush-1"><text y="20">A</text></a>
        <a xlink:href="/b?access_token=hush-2"><text y="50">B</text></a></svg><p id="late"></p>
        <style>b, i { transition: all 60s }</style>
        <script>onbeforeprint = () => {
            key.type = "text"; key.style.color = "red"; late.append(key.value) }</script>""")
    if browser.name == "firefox":
        assert agent.fails("browser_download", page=True).code == "unsupported"
        return

    result = agent.raw("browser_download", page=True)

    content = base64.b64decode(result.content[1].resource.blob)
    text = pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range()
    assert parsed(result)["name"] == "Test page.pdf"
    assert "Invoice 17" in text
    assert "Shown:" in text
    assert "tulip" not in text
    assert "quartz" not in text
    assert b"hush" not in content
    assert page.evaluate("[...document.querySelectorAll('[style]')].map((e) => e.style.cssText)") == [
        "color: red;"
    ]
    assert page.evaluate("document.links.length") == 1
    assert page.evaluate("[...document.querySelectorAll('svg a')].map((a) => a.href.baseVal)") == [
        "/a?access_token=hush-1",
        "/b?access_token=hush-2",
    ]

    # With no title, a PDF is named after its address.
    page = visit(site.route("/untitled", "<p>Invoice 18") + "?access_token=hush-hush")
    assert agent.fails("browser_download", page=True).code == "page_action_failed"
    page.evaluate("history.replaceState(null, '', '/untitled')")
    assert agent.fails("browser_download", page=True).code == "page_action_failed"
