"""Pairing on the options page."""

import json
from urllib.parse import quote

import pytest

from tests.control.stand_in import StandIn
from tests.support.pairing import wait_until_connected
from tests.support.waiting import wait_until

READ = """import("/shared/typed.js").then((typed) => %s.map((text) => {
    try { return typed.%s(text); } catch (error) { return error.message; }
}))"""


@pytest.fixture
def gateway(gateway_with):
    return gateway_with()


@pytest.fixture
def read(person):
    """What one of the page's readers makes of each text: a value, or the name of its complaint."""

    def read(reader, texts):
        values = person.popup.evaluate(READ % (json.dumps(list(texts)), reader))
        return dict(zip(texts, values, strict=True))

    return read


def test_a_new_install_opens_its_options_and_pairs_by_keyboard_alone(start_browser, gateway):
    options = start_browser().find_tab("pages/options.html")
    options.wait_for("document.activeElement.id === 'pairing'")

    options.press("Tab")
    options.type(f"127.0.0.1:{gateway.port}")
    options.press("Tab")
    options.type(gateway.token)
    options.press("Enter")

    wait_until_connected(gateway)


def test_one_paste_pairs_and_turns_the_popup_green(person, gateway, start_agent):
    assert "Not paired" in person.sees("#status[data-light=off]")

    person.paste(f"Pairing string: {gateway.ws_url}#token={quote(gateway.token)}&id=laptop ")

    assert "Read only" in person.sees("#status[data-light=on]")
    assert person.popup.evaluate("chrome.action.getTitle({})") == "bbridge: Connected"
    status = start_agent(gateway, browser_id="laptop").call("browser_status")
    assert (status["connected"], status["permission"]) == (True, "read-only")
    assert gateway.token not in person.options.text() + person.popup.text()

    person.options.click("#unpair")
    person.sees_link("unpaired")
    assert person.settings["token"] == ""


@pytest.mark.parametrize("typed", ["localhost:{}", "  http://127.0.0.1:{}/ "])
def test_an_address_pairs_as_people_type_it(person, gateway, typed):
    person.pair(typed.format(gateway.port), f" {gateway.token} ", "typed")

    person.sees_link("connected")


def test_addresses_are_understood_or_refused_with_a_reason(read):
    expected = {
        "host": "ws://host:17833/",
        "Host:9000/": "ws://host:9000/",
        "host : 9000": "ws://host:9000/",
        "１９２.168.1.2：9000": "ws://192.168.1.2:9000/",
        "[::1]:9000": "ws://[::1]:9000/",
        "host:80": "ws://host/",
        "host:443": "wss://host/",
        "http://host": "ws://host/",
        '"HTTPS://host/bridge"': "wss://host/bridge/",
        "https://host/bridge/mcp/laptop?agent=a": "wss://host/bridge/",
        " ": "errorAddressEmpty",
        "ftp://host": "errorAddressScheme",
        "host:99999": "errorAddressPort",
        "host:port": "errorAddressShape",
        "my host": "errorAddressShape",
        "ws://": "errorAddressShape",
        "me:secret@host": "errorAddressUser",
        "0.0.0.0:17833": "errorAddressAny",
    }
    assert read("readGateway", expected) == expected


def test_a_pairing_string_keeps_its_token_exact(read):
    expected = {
        "ws://h/#token=a+b%2Fc==": {"gateway": "ws://h/", "token": "a+b/c==", "browserId": "default"},
        "'ws://h/#id=x&token=a%26b'": {"gateway": "ws://h/", "token": "a&b", "browserId": "x"},
        "ws://h/": None,
    }
    assert read("splitPairing", expected) == expected


def test_the_page_says_what_is_wrong_with_each_field_and_saves_nothing(person):
    person.pair("host:99999", "bba_" + "0" * 64, "my laptop")

    assert "99999 is not a port" in person.options.text("#gateway-error")
    assert "agent key" in person.options.text("#token-error")
    assert "letters, digits" in person.options.text("#browser-id-error")
    assert person.link == "unpaired"


def test_correcting_a_refused_token_connects_at_once(person, gateway):
    person.pair(gateway.ws_url, "not-the-right-token", "corrected")
    assert "Token refused" in person.sees_link("refused")
    person.sees("#status[data-light=off]")

    person.options.fill("#token", gateway.token)
    person.options.press("Enter")

    person.sees_link("connected")


@pytest.mark.parametrize(
    ("code", "state", "fix"),
    [
        (4002, "incompatible", "install the extension"),
        (4004, "bad_id", "1 to 64"),
        (1013, "throttled", "many wrong tokens"),
    ],
)
def test_a_refusal_is_explained_with_its_fix(person, code, state, fix):
    with StandIn(close_code=code) as gateway:
        person.preset(gateway=gateway.ws_url, token=gateway.token)

        assert fix in person.sees_link(state)


def test_an_address_that_is_no_gateway_is_explained(person, site):
    person.pair(f"127.0.0.1:{site.port}", "0123456789abcdef")

    assert "Check that it is running" in person.sees_link("unreachable")
    person.sees_words("#status", "The gateway is not what answers")
    wait_until(lambda: len(site.seen("/")) > 1, "another attempt")


@pytest.mark.parametrize("into", ["#token", "#pairing"])
def test_a_pairing_string_works_in_any_field_and_at_the_end_of_a_sentence(person, gateway, into):
    person.paste(f"Use {gateway.ws_url}#token={gateway.token}.", into)

    person.sees_link("connected")
    assert person.settings["token"] == gateway.token


def test_a_later_refusal_does_not_bring_back_an_earlier_token(person, gateway):
    person.paste(f"{gateway.ws_url}#token={gateway.token}.")
    person.sees_link("connected")

    person.preset(gateway=gateway.ws_url, token="another-token")

    person.options.wait_for("document.querySelector('#status').dataset.link === 'refused'")
    assert person.settings["token"] == "another-token"


def test_a_token_may_really_end_in_a_full_stop(person):
    with StandIn(token="the-end.") as gateway:
        person.paste(f"{gateway.ws_url}#token=the-end.")

        person.sees_link("connected")


@pytest.mark.parametrize(
    ("scheme", "token", "cause"),
    [
        ("wss", "{token}", "starts with ws://"),
        ("ws", "{token}.", "punctuation"),
        ("ws", "{url}#token={token}", "whole pairing string"),
    ],
)
def test_a_stored_mistake_is_named_and_one_click_mends_it(person, gateway, scheme, token, cause):
    token = token.format(url=gateway.ws_url, token=gateway.token)
    person.preset(gateway=gateway.ws_url.replace("ws", scheme), token=token)
    person.sees_words("#status", cause)

    person.popup.click(".mend")

    person.sees_link("connected")


def test_the_popup_says_when_the_gateway_has_a_newer_extension(person):
    with StandIn(version="99.0.0") as gateway:
        person.preset(gateway=gateway.ws_url, token=gateway.token)

        assert "newer extension, version 99.0.0" in person.sees(".newer")
        link = person.popup.evaluate("document.querySelector('.newer a').href")
        assert link == gateway.ws_url.replace("ws", "http")
