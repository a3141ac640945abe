"""The link comes back by itself, and tabs stay owned meanwhile."""

from bbridge.core.tokens import agent_key
from tests.control.person import Person
from tests.control.stand_in import StandIn
from tests.support.message_proxy import MessageProxy
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.protocol import PIECE, fingerprint_from
from tests.support.proxy import Proxy
from tests.support.replies import inner, ref
from tests.support.waiting import wait_until

FULL = ("--permission", "full")


def test_a_cut_network_turns_the_popup_grey_and_then_green_unaided(
    person, connect, gateway_with, visit, site, cleanup, meanwhile
):
    proxy = cleanup.enter_context(Proxy(gateway_with(*FULL).port))
    agent = connect(*FULL, via=proxy)
    visit(agent, site.page("Still mine"))
    site.slow("/never", None)
    in_flight = meanwhile(agent.colleague("ada").fails, "browser_evaluate", fn="() => fetch('/never')")
    wait_until(lambda: site.seen("/never"), "the call to start")

    proxy.cut()
    assert in_flight.result(20).code == "browser_disconnected"
    person.sees("#status[data-light=off]")
    assert agent.fails("browser_snapshot").code == "browser_disconnected"

    proxy.restore()
    person.sees("#status[data-light=on]")
    assert "Still mine" in inner(agent.call("browser_snapshot"))


def test_a_client_outlives_a_restart_of_the_gateway(connect, start_gateway, visit, site):
    gateway = start_gateway(*FULL)
    agent = connect(gateway=gateway)
    tab = visit(agent, site.page("<button onclick='document.title = `clicked`'>Go</button>"))
    button = ref(agent.call("browser_snapshot"), "Go")

    gateway.restart()
    wait_until(lambda: agent.call("browser_status")["connected"], "the browser to return")

    agent.call("browser_click", ref=button)
    assert tab.evaluate("document.title") == "clicked"


def test_a_client_may_start_before_the_browser_and_outlive_it(gateway_with, start_agent, start_browser, site):
    gateway = gateway_with(*FULL)
    agent = start_agent(gateway, browser_id="late")
    assert agent.fails("browser_tab_list").code == "browser_disconnected"

    browser = start_browser(gateway, "late")
    old = ref(agent.call("browser_navigate", url=site.page("<button>Go</button>")), "Go")
    browser.restart()
    wait_until_connected(gateway, "late")

    assert agent.call("browser_tab_list")["tabs"] == []
    assert ref(agent.call("browser_navigate", url=site.page("<button>Go</button>")), "Go") != old
    assert agent.fails("browser_click", ref=old).code == "stale_ref"


def test_tabs_stay_owned_when_every_call_is_a_new_session(agent, visit, site):
    tab = visit(agent, site.page("Mine"))

    for _ in range(3):
        assert agent.colleague("ada").call("browser_snapshot")["tabId"] == tab.id


def test_the_second_profile_takes_over_once_and_the_first_says_why(
    person, gateway_with, start_browser, start_agent, cleanup, site
):
    gateway = gateway_with(*FULL)
    proxy = cleanup.enter_context(Proxy(gateway.port))
    person.preset(**pairing_for(gateway, "twin", via=proxy))
    person.sees_link("connected")

    other = Person(start_browser(pairing=pairing_for(gateway, "twin")))
    assert "same token and browser ID" in person.sees_link("replaced", timeout=30)
    person.browser.stop_worker()
    fresh_popup = person.open("popup.html")
    start_agent(gateway, browser_id="twin").call("browser_navigate", url=site.url("/second"))

    assert other.browser.find_tab("/second")
    assert "Replaced" in fresh_popup.text("#status")
    assert len(proxy.attempts) == 1

    fresh_popup.click("#reconnect")
    person.sees_link("connected")
    other.sees_link("replaced")


def test_a_malformed_message_does_not_harm_the_link(person):
    with StandIn() as gateway:
        person.preset(gateway=gateway.ws_url, token=gateway.token)
        person.sees_link("connected")

        for text in (b"{not json", b"null", b'{"type": "from the future"}'):
            gateway.end.send_bytes(text)
        gateway.end.send_bytes(b"\x00", PIECE)

        assert gateway.outcome("browser_teleport") == "method_not_found"
        assert gateway.outcome("browser_tab_list") == "ok"


def test_a_proxy_reads_nothing_and_its_tampering_ends_the_link(person, gateway_with, start_agent, site):
    gateway, browser_id = gateway_with(*FULL), f"proxied-{person.browser.name}"
    agent = start_agent(gateway, browser_id=browser_id)
    with MessageProxy(gateway.ws_url) as proxy:
        person.preset(**pairing_for(gateway, browser_id, via=proxy))
        wait_until_connected(gateway, browser_id)
        assert "A private page" in inner(agent.call("browser_navigate", url=site.page("A private page")))

        for how in ("altered", "dropped", "reordered"):
            before = proxy.connections
            proxy.tamper("to browser", how)
            calls = [agent.start("browser_navigate", url=site.url("/forged")) for _ in range(2)]
            assert all("browser_disconnected" in call.result(20).content[0].text for call in calls)
            wait_until(lambda before=before: proxy.connections > before, "the browser to dial again")
            wait_until_connected(gateway, browser_id)

    assert site.seen("/forged") == []
    for secret in (gateway.token, "private", "a.test"):
        assert secret.encode() not in proxy.recording


def test_an_agent_key_cannot_take_the_gateways_place(person, start_gateway, start_agent):
    gateway = start_gateway()
    person.preset(**pairing_for(gateway))
    person.sees_link("connected")
    gateway.terminate()

    line = f"default=sha256:{fingerprint_from(agent_key(gateway.token))}"
    impostor = start_gateway("--relay", gateway.port, "--relay-token", line, *FULL, token=None)

    assert "didn't prove" in person.sees_link("unproven", 20)
    assert not start_agent(impostor, token=gateway.token).call("browser_status")["connected"]
    impostor.terminate()
    gateway.start()
    person.sees_link("connected", 20)


def test_a_refused_token_is_no_longer_blamed_once_the_browser_dials_elsewhere(
    person, gateway_with, start_agent
):
    gateway, browser_id = gateway_with(*FULL), f"mistyped-{person.browser.name}"
    agent = start_agent(gateway, browser_id=browser_id)
    person.preset(**pairing_for(gateway, browser_id) | {"token": "mistyped"})
    person.sees_link("refused")
    assert agent.call("browser_status")["refused"]["code"] == 4003

    person.preset(**pairing_for(gateway, f"{browser_id}-renamed"))

    wait_until(lambda: "refused" not in agent.call("browser_status"), "the old cause to go")


def test_replaced_files_are_not_mixed_with_the_running_ones(gateway_with, start_browser, start_agent):
    gateway = gateway_with(*FULL)
    browser = start_browser(gateway, "replaced-files")
    agent = start_agent(gateway, browser_id="replaced-files")
    (browser.extension_dir / "shared" / "build.js").write_text('export const BUILD = "later";\n')

    wait_until(lambda: "press Reload" in agent.raw("browser_tab_list").content[0].text, "the advice")
    if browser.name == "chromium":
        browser.turn_on_developer_mode()
        popup = browser.open_extension_page("pages/popup.html")
        popup.wait_for("document.querySelector('#reload button')?.checkVisibility()")
        popup.evaluate("void setTimeout(() => document.querySelector('#reload button').click(), 100)")
        wait_until(lambda: not agent.raw("browser_tab_list").is_error, "calls to work again", 20)
