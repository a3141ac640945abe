"""Keys on the options page."""

from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tests.support.pairing import pairing_for
from tests.support.waiting import wait_until


def status_of(request):
    try:
        with urlopen(request) as response:
            return response.status
    except HTTPError as refusal:
        return refusal.code


def says(page, selector, words):
    page.wait_for(f"document.querySelector('{selector}').innerText.includes('{words}')")


def test_a_key_is_made_by_keyboard_listed_with_its_use_and_revoked_with_one_click(
    person, gateway_with, start_agent, site
):
    gateway, browser_id = gateway_with("--permission", "full"), f"keys-page-{person.browser.name}"
    person.preset(**pairing_for(gateway, browser_id))
    options = person.options
    options.activate()

    options.fill("#key-name", " night  job ")
    options.press("Tab", "ArrowDown", "Tab", "Tab", *"My Shop", "Enter")
    says(options, "#key-sites-error", "“My Shop” is not a site")
    options.press("Control+a", *"https://a.test/cart", "Enter")
    says(options, "#key-list", "Browse and act · a.test")
    says(options, "#new-key-help", f"{gateway.url}/mcp/{browser_id}")
    assert "night job" in options.text("#key-list") and "Never used" in options.text("#key-list")

    key = options.value("#new-key")
    agent = start_agent(gateway, token=key, browser_id=browser_id)
    agent.call("browser_tab_open", url=site.page("Allowed"))
    assert agent.fails("browser_tab_open", url=site.url("/", "b.test")).code == "url_not_allowed"
    assert agent.fails("browser_evaluate", fn="() => 1").code == "permission_denied"
    says(options, "#key-list", "Last used")

    options.fill("#key-name", "night job")
    options.press("Enter")
    says(options, "#key-name-error", "already")

    options.click("#key-list button")
    says(options, "#key-list", "No keys")
    assert options.value("#new-key") == ""
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    request = Request(f"{gateway.url}/mcp/{browser_id}", b"{}", headers)
    wait_until(lambda: status_of(request) == 401, "the gateway to refuse the key")
