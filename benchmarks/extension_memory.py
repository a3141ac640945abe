"""The extension's memory over many navigations: `python -m benchmarks.extension_memory`."""

import argparse
import signal
from contextlib import ExitStack

from tests.support.agent import Agent
from tests.support.chromium import Chromium
from tests.support.firefox import ADDON_UUID, Firefox
from tests.support.gateway import Gateway
from tests.support.pairing import pairing_for, wait_until_connected
from tests.support.site import Site

NAVIGATIONS_A_TAB = 50
PAGE = (
    """<h1>Orders</h1><input aria-label="Search">
<script>console.log("loaded", location.href); fetch("/data")</script>"""
    + "<p><a href='/'>Order</a>" * 30
)
FIREFOX_REPORT = f"""new Promise((resolve) => {{
    let total = 0;
    const add = (process, path, kind, units, amount) => {{
        const ours = path.startsWith("explicit/") && path.includes("{ADDON_UUID}");
        if (ours && process.startsWith("extension")) total += amount;
    }};
    Cc["@mozilla.org/memory-reporter-manager;1"].getService(Ci.nsIMemoryReporterManager)
        .getReportsExtended(add, null, () => resolve(total), null, false, true, "");
}})"""


def chromium_bytes(browser):
    """The worker's JavaScript heap after a collection."""
    with browser._attached(browser._worker()) as send:
        send("HeapProfiler.collectGarbage")
        return send("Runtime.getHeapUsage")["usedSize"]


def firefox_bytes(browser):
    """What about:memory lays to the background page after minimising memory."""
    return browser.as_person(FIREFOX_REPORT)


def stored_bytes(browser):
    page = browser.open_extension_page("pages/ask.html", active=False)
    size = page.evaluate("""Promise.all([chrome.storage.session.get(), chrome.storage.local.get()])
        .then((all) => JSON.stringify(all).length)""")
    page.close()
    return size


BROWSERS = {"chromium": (Chromium, chromium_bytes), "firefox": (Firefox, firefox_bytes)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", choices=BROWSERS, default="chromium")
    parser.add_argument("--navigations", type=int, default=1000)
    options = parser.parse_args()
    start, measure = BROWSERS[options.browser]

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the browser is stopped too.
    with ExitStack() as stack:
        site = Site()
        stack.callback(site.stop)
        url = site.page(PAGE)
        gateway = stack.enter_context(Gateway("--permission", "full", "--allow-site", "a.test"))
        browser = stack.enter_context(start(pairing_for(gateway)))
        wait_until_connected(gateway)
        agent = stack.enter_context(Agent(gateway))
        # One tab lives throughout and takes every other navigation; the rest go to short-lived tabs.
        lasting, passing = (agent.call("browser_tab_open")["tabId"] for _ in range(2))

        print("| Navigations | Background, KB | Stored, KB |\n|---|---|---|")
        for number in range(1, options.navigations + 1):
            agent.call("browser_navigate", tabId=lasting if number % 2 else passing, url=f"{url}?n={number}")
            if number % NAVIGATIONS_A_TAB == 0:
                agent.call("browser_tab_close", tabId=passing)
                passing = agent.call("browser_tab_open")["tabId"]
            if number % max(1, options.navigations // 5) == 0:
                memory, stored = measure(browser) / 1000, stored_bytes(browser) / 1000
                print(f"| {number} | {memory:,.0f} | {stored:.1f} |", flush=True)


if __name__ == "__main__":
    main()
