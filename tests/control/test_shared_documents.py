"""Documents in a tab that the person opened, and behind a gateway that cannot parse them."""

from tests.support.pdfs import pdf
from tests.support.replies import inner
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until


def test_a_shared_document_is_read_under_the_url_rules(connect, person, browser, site):
    agent = connect("--permission", "full", "--allow-site", "a.test")
    invoice = Response(pdf("Invoice 17"), type="application/pdf")
    elsewhere = site.route("/elsewhere", invoice, host="b.test")

    def shared(path, answer):
        tab = browser.open_tab(site.page(f'<a href="{site.route(path, answer)}">Open</a>'))
        tab.evaluate("void setTimeout(() => document.links[0].click())")
        wait_until(lambda: tab.info["url"].endswith(path) and not tab.info["loading"], path)
        person.share(tab)
        return tab.id

    assert "Invoice 17" in inner(agent.call("browser_read", tabId=shared("/invoice", invoice)))
    assert inner(agent.call("browser_read", tabId=shared("/data", {"id": 17}))) == '{"id": 17}'
    moved = shared("/moved", lambda _: redirect(elsewhere) if len(site.seen("/moved")) > 1 else invoice)
    assert agent.fails("browser_read", tabId=moved).code == "url_not_allowed"
    assert site.seen("/elsewhere") == []
