"""The steps of a sign-in, with a stand-in for the extension."""

from concurrent.futures import ThreadPoolExecutor

from tests.support.oauth import query_of

SECRET = b"a secret of more than thirty-two bytes"


def waiting_page(client, **changes):
    return client.http.get(client.authorization_url(**changes)).headers["Location"]


def allow(keeper, client, **changes):
    """The address that the person's tab is sent to, and the key's record."""
    kept = keeper.keep()
    return keeper.task("answerSignIn", **query_of(waiting_page(client, **changes)), key=kept)["url"], kept


def with_browser(keeper, step, result=None):
    """Runs a step that asks the browser one thing, which answers `result`, or fails."""
    with ThreadPoolExecutor(1) as pool:
        response = pool.submit(step)
        request = keeper.receive()
        keeper.fail(request, code="bad_params", message="used") if result is None else keeper.answer(
            request, result
        )
        return request, response.result()
