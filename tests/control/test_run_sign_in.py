"""A run whose session ends signs in again with a login."""

from urllib.parse import parse_qs

import pytest

from tests.control.logins import NAVIGATE, add_login, remove_logins
from tests.support.site import Response, redirect

PASSWORD = "Tr0ub4dor&run"


class Shop:
    """Its session ends after every second order, and a sign-in returns to the page that was asked for."""

    def __init__(self, site):
        self.password, self.is_signed_in, self.tries, self.orders = PASSWORD, False, 0, []
        self.login = site.route("/login", self._login)
        self.order = site.route("/order", self._order)
        self.next = site.route("/home", "Welcome")

    def _login(self, request):
        if request.method == "POST":
            self.tries += 1
            self.is_signed_in = parse_qs(request.body.decode())["p"] == [self.password]
        form = "<form method=post><input type=password name=p aria-label=Password><button>In</button></form>"
        return redirect(self.next) if self.is_signed_in else form

    def _order(self, request):
        if not self.is_signed_in:
            self.next = self.order
            return redirect(self.login)
        if request.method == "GET":
            return "<form method=post><input name=who aria-label=Who><button>Order</button></form>"
        self.orders += parse_qs(request.body.decode())["who"]
        self.is_signed_in = len(self.orders) % 2 == 1
        return Response("Thank you")


@pytest.fixture
def shop(site, person):
    yield Shop(site)
    remove_logins(person)


@pytest.mark.once("chromium")
def test_a_run_signs_in_again_and_tries_a_wrong_password_once(connect, person, site, shop):
    agent = connect(*NAVIGATE)
    add_login(person, "shop", site.url(), PASSWORD)
    agent.call("browser_navigate", url=shop.login)
    agent.call("browser_fill", ref='textbox "Password"', secret="shop")
    agent.call("browser_click", ref='button "In"')
    agent.call("browser_routine", action="save", name="sign in", last=3, overwrite=True)
    agent.call("browser_navigate", url=shop.order)
    agent.call("browser_fill", ref='textbox "Who"', value="Ash")
    agent.call("browser_click", ref='button "Order"')
    saving = {"action": "save", "name": "order", "last": 3, "params": {"who": "Ash"}, "overwrite": True}
    assert agent.fails("browser_routine", **saving, signIn="log in").code == "bad_params"
    agent.call("browser_routine", **saving, signIn="sign in")
    steps = agent.call("browser_routine", action="show", name="sign in")["routine"]["steps"]
    assert steps[1]["args"] == {"secret": "shop"}

    def finish(**args):
        result = agent.call("browser_run", **args)
        return result["items"] + (finish(run=result["run"]) if result["status"] == "running" else [])

    names = ["Birch", "Cedar", "Elm", "Fir", "Oak"]
    items = finish(name="order", each=[{"who": name} for name in names])
    assert [item["status"] for item in items] == ["done"] * 5, items
    assert (shop.orders, shop.tries) == (["Ash", *names], 3)

    shop.password = "changed"
    stopped = agent.call("browser_run", name="order", each=[{"who": "Pine"}], onError="next")
    for [item] in (stopped["items"], finish(run=stopped["run"])):
        assert (item["status"], item["error"]["code"], shop.tries) == ("failed", "login_needed", 4)
    shop.is_signed_in = True
    assert [item["status"] for item in finish(run=stopped["run"])] == ["done"]
