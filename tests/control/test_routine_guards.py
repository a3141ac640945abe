"""Tiers, keys, site rules and pause hold for every step of a run."""

import json
from dataclasses import replace

from tests.server.helpers import fetch
from tests.support.waiting import wait_until

FORM = """<input aria-label=Name id=who>
<button onclick="fetch('/do', {method: 'POST', body: who.value})">Send</button>"""


def record(agent, site):
    site.route("/do", "")
    agent.call("browser_navigate", url=site.route("/form", FORM))
    agent.call("browser_fill", ref='textbox "Name"', value="Ash")
    agent.call("browser_click", ref='button "Send"')
    agent.call("browser_routine", action="save", name="send", last=3, params={"who": "Ash"}, overwrite=True)
    site.requests.clear()
    return agent.call("browser_routine", action="show", name="send")["routine"]


def sent(site):
    return [request.body.decode() for request in site.seen("/do")]


def test_a_key_sees_no_other_agents_routine_and_runs_within_its_limits(
    connect, gateway_with, start_agent, site
):
    gateway = gateway_with("--permission", "full")
    agent = connect(gateway=gateway)
    routine, browser_id = record(agent, site), agent.call("browser_status")["browserId"]

    def keyed(name, tier, host):
        order = {"do": "make", "name": name, "tier": tier, "sites": [host], "seconds": 600}
        made = fetch(gateway, f"/mcp/{browser_id}/keys", order, gateway.token)
        return start_agent(gateway, token=json.loads(made.body)["key"], browser_id=browser_id)

    reader, other = keyed("reader", "read-only", "a.test"), keyed("other", "navigate-allowlist", "b.test")
    assert reader.call("browser_routine", action="list")["routines"] == []
    assert reader.fails("browser_routine", action="save", routine=routine).code == "permission_denied"
    assert reader.fails("browser_run", routine=routine, params={"who": "Elm"}).code == "permission_denied"
    (item,) = other.call("browser_run", routine=routine, params={"who": "Elm"})["items"]
    assert (item["status"], item["error"]["code"]) == ("failed", "url_not_allowed")
    assert site.seen() == []


def test_a_pause_stops_a_run_which_then_goes_on_without_repeating(agent, person, site, meanwhile):
    record(agent, site)
    loads = iter([FORM])
    site.route("/form", lambda request: next(loads, None) or site.answer(replace(request, path="/late")))
    site.slow("/late", None, FORM)
    running = meanwhile(agent.call, "browser_run", name="send", each=[{"who": "Birch"}, {"who": "Cedar"}])
    wait_until(lambda: site.seen("/late"))

    person.pause()

    stopped = running.result(20)
    assert [item["status"] for item in stopped["items"]] == ["done", "failed"]
    assert (stopped["status"], stopped["items"][1]["error"]["code"]) == ("stopped", "paused")
    assert agent.fails("browser_run", run=stopped["run"]).code == "paused" and sent(site) == ["Birch"]
    site.reset()
    site.route("/form", FORM)
    site.route("/do", "")
    person.resume()
    assert agent.call("browser_run", run=stopped["run"])["status"] == "done"
    assert sent(site) == ["Cedar"]
