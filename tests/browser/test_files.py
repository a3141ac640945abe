"""Bytes travel between the agent and a site, unchanged."""

import base64
import hashlib
import json

import pytest

from tests.support.files import as_file, noise
from tests.support.replies import inner
from tests.support.site import Response, redirect

pytestmark = pytest.mark.one_tab

LIMIT = 25_000_000
SEND = """<script>const send = async (files) => {
    for (const file of files)
        await fetch(`/upload?name=${file.name}&type=${file.type}`, {method: "POST", body: file});
    document.body.append(`Received ${files.length}`);
}</script>"""
INPUT = '<input id="picker" type="file" multiple onchange="send(this.files)"'
CSV = "name,total\nZoë,42\n"


def attachment(body, name="report.csv", kind="text/csv"):
    return Response(body, type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def download(agent, **args):
    """(bytes, result), from whichever form the file came back in."""
    first, *others = agent.raw("browser_download", **args).content
    result = json.loads(first.text)
    assert "error" not in result, result
    data = base64.b64decode(others[0].resource.blob) if others else inner(result).encode()
    assert (result["size"], result["sha256"]) == (len(data), hashlib.sha256(data).hexdigest())
    return data, result


@pytest.mark.parametrize(
    "html",
    [
        f'{INPUT} aria-label="Attach">',
        f'{INPUT} style="display: none"><label for="picker">Attach</label>',
        f'{INPUT} hidden><p><button onclick="picker.click()">Attach</button>',
        """<button onclick="Object.assign(document.createElement('input'),
            {type: 'file', multiple: true, onchange() { send(this.files) }}).click()">Attach</button>""",
        """<div style="padding: 40px" ondragover="event.preventDefault()"
            ondrop="event.preventDefault(); send([...event.dataTransfer.files])">Attach</div>""",
    ],
    ids=[
        "input",
        "label of a hidden input",
        "button for a hidden input",
        "input made on demand",
        "drop zone",
    ],
)
def test_the_site_receives_the_same_bytes(agent, visit, site, html):
    page = visit(SEND + html)
    files = [as_file("photo.png", noise(70_000)), {"name": "notes.txt", "text": "二 😀\r\n"}]

    target = page.ref("Attach") if '"Attach"' in inner(page.shown) else 'text "Attach"'
    reply = agent.call("browser_upload", ref=target, files=files)

    assert [(request.query, request.body) for request in site.seen("/upload")] == [
        ({"name": "photo.png", "type": "image/png"}, noise(70_000)),
        ({"name": "notes.txt", "type": "text/plain"}, "二 😀\r\n".encode()),
    ]
    assert "Received 2" in inner(reply)


def test_an_upload_that_nothing_takes_is_an_error(agent, visit):
    page = visit('<input id="one" type="file" aria-label="Avatar"><section><p>Just text</section>')
    files = [as_file("a.png", b"a"), as_file("b.png", b"b")]

    assert agent.fails("browser_upload", ref=page.ref("Avatar"), files=files).code == "page_action_failed"
    assert page.evaluate("one.files.length") == 0
    visit("<p>Just text")
    assert agent.fails("browser_upload", ref='text "Just text"', files=files).code == "page_action_failed"


def test_25_mb_travel_both_ways_and_more_is_refused(agent, visit, site):
    page = visit(f'{SEND}{INPUT} aria-label="Attach">')
    data = noise(LIMIT)

    agent.call("browser_upload", ref=page.ref("Attach"), files=[as_file("big.bin", data)])
    page.wait_for("document.body.innerText.includes('Received')")
    uploaded = site.seen("/upload")[0].body
    downloaded, _ = download(agent, url=site.route("/big", attachment(data, "big.bin", "application/zip")))

    assert len({hashlib.sha256(copy).digest() for copy in (data, uploaded, downloaded)}) == 1
    too_big = site.route("/too-big", attachment(data + bytes(2_000_000), "big.bin", "application/zip"))
    assert agent.fails("browser_download", url=too_big).code == "too_large"


@pytest.mark.parametrize("by", ["navigate", "click"])
def test_going_to_an_attachment_is_reported_as_a_download(agent, visit, site, by):
    url = site.route("/export", attachment(CSV))
    page = visit('<a href="/export">Export</a>')
    start = page.url

    reply = agent.call(f"browser_{by}", **({"url": url} if by == "navigate" else {"ref": page.ref("Export")}))

    assert "report.csv" in json.dumps(reply["download"])
    assert page.url == start
    assert download(agent, url=url)[0] == CSV.encode()


@pytest.mark.parametrize("by", ["url", "ref"])
def test_a_download_carries_the_person_s_cookies(agent, visit, site, by):
    def private(request):
        return attachment(CSV) if "session=s3" in request.headers.get("Cookie", "") else Response(status=403)

    url = site.route(
        "/latest", redirect(site.route("/private", private, host="sub.b.test")), host="sub.b.test"
    )
    cookie = {"Set-Cookie": "session=s3; HttpOnly; SameSite=Strict"}
    page = visit('<a href="/latest">Statement</a>', host="sub.b.test", headers=cookie)

    data, result = download(agent, **({"url": url} if by == "url" else {"ref": page.ref("Statement")}))

    assert (data.decode(), result["name"], result["mimeType"]) == (CSV, "report.csv", "text/csv")


@pytest.mark.parametrize(
    "html",
    [
        """<button onclick="const link = Object.assign(document.createElement('a'), {download: 'report.csv',
            href: window.URL.createObjectURL(blob)}); link.click();
            window.URL.revokeObjectURL(link.href)">Export</button>""",
        '<a id="a" download="report.csv">Export</a><script>a.href = URL.createObjectURL(blob)</script>',
        '<a download="report.csv" href="data:text/csv;charset=utf-8,name,total%0AZo%C3%AB,42%0A">Export</a>',
        "<button onclick=\"location = '/export'\">Export</button>",
        '<a href="{other_site}">Export</a>',
        '<a download href="/7f3a">Export</a>',
        '<a download="report.csv" href="/nameless">Export</a>',
    ],
    ids=[
        "blob made on click",
        "blob link",
        "data link",
        "script",
        "another site",
        "named by the server",
        "named by the link",
    ],
)
def test_an_export_gives_the_agent_its_bytes(agent, visit, site, html):
    other_site = site.route("/export", attachment(CSV), host="c.test")
    site.route("/7f3a", attachment(CSV))
    site.route("/nameless", Response(CSV, type="text/csv"))
    blob = f"<script>const blob = new Blob([{json.dumps(CSV)}], {{type: 'text/csv'}})</script>"
    page = visit(blob + html.replace("{other_site}", other_site))

    data, result = download(agent, ref=page.ref("Export"))

    assert (data.decode(), result["name"]) == (CSV, "report.csv")


@pytest.mark.parametrize("url", ["window.URL.createObjectURL(new Blob(['a,b']))", "'/export'"])
def test_an_export_in_a_new_window_gives_the_agent_its_bytes(agent, visit, site, url):
    site.route("/export", attachment("a,b"))
    page = visit(f'<button onclick="window.open({url})">Export</button>')

    assert download(agent, ref=page.ref("Export"))[0] == b"a,b"


def test_an_export_by_post_is_never_sent_twice(agent, visit, site):
    site.route("/export", attachment(CSV))
    page = visit('<form method="post" action="/export"><button>Export</button></form>')

    assert download(agent, ref=page.ref("Export"))[0] == CSV.encode()
    assert [request.method for request in site.seen("/export")] == ["POST"]


def test_a_click_on_a_blob_export_is_reported_as_a_download(agent, visit):
    page = visit("""<button onclick="Object.assign(document.createElement('a'),
        {download: 'report.csv',
        href: window.URL.createObjectURL(new Blob(['a,b']))}).click()">Export</button>""")

    assert "report.csv" in json.dumps(agent.call("browser_click", ref=page.ref("Export"))["download"])


def test_a_site_s_file_name_is_never_a_path(agent, visit, site):
    visit("start")
    encoded = {"Content-Disposition": "attachment; filename*=UTF-8''%E6%8A%A5%E5%91%8A.csv"}

    climbing = download(agent, url=site.route("/up", attachment(CSV, "../../.profile")))[1]["name"]
    chinese = download(agent, url=site.route("/zh", Response(CSV, type="text/csv", headers=encoded)))[1][
        "name"
    ]

    assert "/" not in climbing
    assert chinese == "报告.csv"


def test_a_download_that_does_not_happen_is_an_error(agent, visit, site):
    visit("start")

    assert "404" in agent.fails("browser_download", url=site.url("/missing.csv")).message
    assert agent.fails("browser_download", url="file:///nonexistent.csv").code == "url_not_allowed"


@pytest.mark.parametrize(
    "html",
    [
        """<div id="host"></div><script>const root = host.attachShadow({mode: "closed"});
            root.innerHTML = "<button>Attach</button><input type=file hidden>";
            root.firstChild.onclick = () => root.lastChild.click();
            root.lastChild.onchange = (event) => log.push(event.target.files[0].name)</script>""",
        """<button ondragover="return false" ondrop="event.preventDefault();
            event.dataTransfer.items[0].webkitGetAsEntry().file((file) => log.push(file.name))">Attach""",
    ],
    ids=["in a closed root", "a zone that asks for entries"],
)
def test_less_usual_takers_get_the_file(agent, visit, html):
    page = visit(html)

    reply = agent.call("browser_upload", ref=page.ref("Attach"), files=[{"name": "a.txt", "text": "Hello"}])

    page.wait_for("log[0] === 'a.txt'")
    assert "gone" not in reply["text"]
