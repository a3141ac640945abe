"""All that an earlier release stored, in a browser and on a relay, opens whole, and nobody pairs again."""

import json

from bbridge import __version__
from bbridge.extension_build import write_extension
from tests.control.person import Person
from tests.support.replies import inner
from tests.support.waiting import wait_until

STORED = "chrome.storage.local.get().then((all) => all.settings)"


def set_limits_in_the_released_options(browser):
    options = browser.open_extension_page("pages/options.html")
    options.wait_for("document.querySelector('#status').dataset.link === 'connected'")
    options.click("#ceiling-navigate-allowlist")
    options.fill("#blocked-sites", "b.test")
    options.click("#save-sites")
    options.wait_for(f"{STORED}.then((settings) => settings.blockedSites.length)")
    return options


def unzip_over(browser):
    """As a download from the set-up page, which holds no pairing. Nobody presses Chromium's reload button."""
    write_extension(browser.name, browser.extension_dir)
    browser.restart() if browser.name == "chromium" else browser.reload_extension()


def test_an_update_of_both_ends_loses_nothing(
    release, browser_name, start_gateway, start_browser, start_agent, cleanup, site, tmp_path
):
    registry, extension = tmp_path / "registry", tmp_path / "extension"
    token = release.run("token", "--add", "laptop", "--file", registry)
    options = ("--relay-tokens", registry, "--permission", "full")
    home = {"token": None, "env": {"XDG_CONFIG_HOME": str(tmp_path / "config")}}
    old = cleanup.enter_context(release.serve("--relay", 0, *options, **home))
    pairing = ("--gateway", old.ws_url, "--token", token, "--browser-id", "laptop")
    release.run("extension", "--browser", browser_name, "--out", extension, *pairing)
    browser = start_browser(extension_dir=extension, window=(1000, 1700))
    page = set_limits_in_the_released_options(browser)
    bearers = [token]
    if has_keys_and_journal := release.version != "1.0.0":
        address = ("--url", f"{old.url}/mcp/laptop", "--bearer", token)
        bearers.append(
            release.run("key", "--name", "night job", "--permission", "navigate-allowlist", *address)
        )
        release.run("call", "tab_open", "--args", json.dumps({"url": site.url("/", "c.test")}), *address)
        page.wait_for("chrome.storage.local.get().then((all) => JSON.stringify(all).includes('c.test'))")
    old.terminate()

    relay = start_gateway("--relay", old.port, *options, **home)
    agents = [start_agent(relay, token=bearer, browser_id="laptop") for bearer in bearers]
    refused = wait_until(lambda: agents[0].call("browser_status").get("refused"), "the old extension", 20)
    assert refused["code"] == 4002 and "update the extension" in refused["reason"]

    unzip_over(browser)
    client = wait_until(lambda: agents[0].call("browser_status")["client"], "the new extension", 20)
    assert client["version"] == __version__
    for agent in agents:
        assert "Still paired" in inner(agent.call("browser_tab_open", url=site.page("Still paired")))
        assert agent.fails("browser_evaluate", fn="() => 1").code == "permission_denied"
        assert agent.fails("browser_navigate", url=site.url("/", "b.test")).code == "url_not_allowed"
    assert site.seen(host="b.test") == []
    if has_keys_and_journal:
        journal = browser.open_extension_page("pages/journal.html")
        journal.wait_for("document.querySelector('#entries').innerText.includes('c.test')")
        relay.terminate()
        old.start()
        assert "Update bbridge on the gateway" in Person(browser).sees_link("old_gateway", 20)
