"""What an owned tab logs and requests, in bounded buffers."""

import json

from tests.support.site import Response
from tests.support.waiting import wait_until


def texts(reply):
    return [message["text"] for message in reply["messages"]]


def test_messages_and_uncaught_errors_are_kept_from_the_start_of_the_page(agent, visit):
    visit("""<script>console.log("cart", 3, {open: true}); console.warn("%s left", "two");
        console.error("bad");
        Promise.reject(new Error("nobody caught this")); missing()</script>""")

    reply = agent.call("browser_console")

    logged, warned, *errors = (m for m in reply["messages"] if "favicon" not in json.dumps(m))
    assert logged["level"] == "log"
    assert logged["text"].startswith("cart 3")
    assert "open" in logged["text"]
    assert (warned["level"], warned["text"]) == ("warn", "two left")
    assert {message["level"] for message in errors} == {"error"}
    for words in ("bad", "missing is not defined", "nobody caught this"):
        assert sum(words in message["text"] for message in errors) == 1
    assert "a.test" in next(m["source"] for m in errors if "missing" in m["text"])
    assert logged["at"]


def test_a_frame_from_another_site_is_heard_too(agent, visit, site):
    frame = site.page("<script>console.error('Card declined')</script>", host="b.test")
    visit(f'<script>console.log("Shop")</script><iframe src="{frame}"></iframe>')

    wait_until(lambda: {"Shop", "Card declined"} <= set(texts(agent.call("browser_console"))))


def test_level_and_cursor_narrow_the_messages_and_tabs_keep_their_own(agent, visit, site):
    site.route("/favicon.ico", "")
    visit("<script>console.error('other tab')</script>")
    page = visit("""<script>console.info("early"); console.warn("careful")</script>
        <button onclick="console.error('late')">Fail</button>""")

    assert texts(agent.call("browser_console", level="warn")) == ["careful"]
    cursor = agent.call("browser_console")["cursor"]
    agent.call("browser_click", ref=page.ref("Fail"))
    since = agent.call("browser_console", cursor=cursor)

    assert texts(since) == ["late"]
    assert texts(agent.call("browser_console", cursor=since["cursor"])) == []


def test_a_flood_of_messages_is_bounded_and_the_newest_survive(agent, visit):
    visit("""<script>for (let n = 0; n < 5000; n++) console.log(`line ${n}`);
        console.log("x".repeat(1e6)); console.log("the end")</script>""")

    replies = [agent.call("browser_console", cursor="0")]
    while replies[-1]["messages"]:
        replies.append(agent.call("browser_console", cursor=replies[-1]["cursor"]))

    kept = [text for reply in replies for text in texts(reply)]
    assert "the end" in kept
    assert len(kept) < 5000
    assert max(len(json.dumps(reply)) for reply in replies) < 50_000


def test_requests_are_listed_filtered_and_continued(agent, visit, site):
    site.slow("/api/items", 0.05, {"items": ["kettle"]})
    site.route("/api/save", Response("no", status=503))
    page = visit("""<script>fetch("/api/items")</script>
        <button onclick="fetch('/api/save', {method: 'POST'})">Save</button>""")
    first = agent.call("browser_network")
    agent.call("browser_click", ref=page.ref("Save"))

    assert first["requests"][0]["url"] == page.url
    items, save = agent.call("browser_network", filter="/api/")["requests"]
    assert (items["method"], items["url"], items["status"]) == ("GET", site.url("/api/items"), 200)
    assert items["ms"] >= 40
    assert items["type"]
    assert (save["method"], save["status"]) == ("POST", 503)
    assert agent.call("browser_network", filter="/api/", cursor=first["cursor"])["requests"] == [save]
    assert json.loads(agent.call("browser_network", id=items["id"])["body"]) == {"items": ["kettle"]}
    assert len(site.seen("/api/items")) == 1
    assert agent.fails("browser_network", id="987654321").code in ("bad_params", "page_action_failed")


def test_credentials_in_requests_are_masked(agent, visit, site):
    visit("""<script>fetch("/api/me?access_token=hush1&password=hush2&api_key=hush3&page=2",
        {headers: {Authorization: "Bearer hush4"}})</script>""")

    (request,) = wait_until(lambda: agent.call("browser_network", filter="/api/me")["requests"])

    assert "page=2" in request["url"]
    assert "hush" not in json.dumps([request, agent.call("browser_network", id=request["id"])])
    assert agent.call("browser_network", filter="hush1")["requests"] == []


def test_a_tab_that_no_agent_owns_runs_none_of_our_code(visit, browser, site):
    inventory = """[Object.getOwnPropertyNames(window), Object.getOwnPropertySymbols(window).length,
        ...[fetch, setTimeout, alert, console.log, XMLHttpRequest.prototype.send].map(String)]"""
    url = site.page(f"<script>var atStart = {inventory}</script>")
    untouched = browser.open_tab(url).evaluate(f"[atStart, {inventory}]")

    visit(url).snapshot()

    assert browser.open_tab(url).evaluate(f"[atStart, {inventory}]") == untouched
    assert all("[native code]" in source for source in untouched[1][2:])
