"""File pickers, folders and permission prompts: done, or named with the way to ask the person."""

import pytest

from tests.support.replies import inner, picture
from tests.support.site import Response

pytestmark = pytest.mark.one_tab

NO_PICKERS = pytest.mark.limit("firefox", reason="it has no File System Access pickers")
OPEN = """<button onclick="showOpenFilePicker({multiple: true}).then(async (handles) => {
    for (const each of handles) log.push([each.name, await (await each.getFile()).text()]);
    document.body.append('Opened');
}, (error) => log.push(error.name))">Open</button>"""
FILES = [{"name": "notes/a.txt", "text": "one"}, {"name": "notes/deep/b.txt", "text": "two"}]


@pytest.fixture
def secure(visit):
    """These APIs exist only in a secure context."""
    return lambda html: visit(html, host="localhost")


@NO_PICKERS
def test_a_button_that_calls_the_open_picker_takes_an_upload(secure, agent):
    page = secure(OPEN)
    assert "use browser_upload" in inner(agent.call("browser_click", ref='button "Open"'))
    agent.call("browser_upload", ref='button "Open"', files=FILES)
    agent.call("browser_wait", text="Opened")
    assert page.log == ["AbortError", ["a.txt", "one"], ["b.txt", "two"]]


@NO_PICKERS
@pytest.mark.parametrize(
    "writing",
    [
        "await out.write('name,total'); await out.close()",
        "await new Blob(['name,total']).stream().pipeTo(out)",
        """await out.write('game,totals'); await out.write({type: 'write', position: 0, data: 'n'});
           await out.truncate(10); await out.close()""",
    ],
    ids=["written", "piped", "patched"],
)
def test_what_a_page_writes_through_the_save_picker_is_a_download(secure, agent, writing):
    secure(f"""<button onclick="(async () => {{
        const out = await (await showSaveFilePicker({{suggestedName: 'report.csv'}})).createWritable();
        {writing} }})()">Export</button>""")
    saved = agent.call("browser_download", ref='button "Export"')
    assert (saved["name"], inner(saved)) == ("report.csv", "name,total")


@pytest.mark.parametrize(
    "html",
    [
        '<input type="file" webkitdirectory aria-label="Folder" onchange="record(this)">',
        """<button onclick="Object.assign(document.createElement('input'),
            {type: 'file', webkitdirectory: true, onchange() { record(this) }}).click()">Folder</button>""",
    ],
    ids=["shown", "detached"],
)
def test_a_folder_input_gets_each_file_with_its_path(visit, agent, html):
    page = visit(f"""{html}<script>
        const record = ({{files}}) => log.push(...[...files].map((f) => [f.name, f.webkitRelativePath]))
    </script>""")
    agent.call("browser_upload", ref=page.ref("Folder"), files=FILES)
    assert page.log == [["a.txt", "notes/a.txt"], ["b.txt", "notes/deep/b.txt"]]


def test_a_form_sends_a_folder_with_its_paths(visit, agent, site):
    page = visit(f"""<form method="post" enctype="multipart/form-data" action="{site.route("/sent", "Sent")}">
        <input type="file" name="files" webkitdirectory aria-label="Folder"><button>Send</button></form>""")
    agent.call("browser_upload", ref=page.ref("Folder"), files=FILES)
    agent.call("browser_click", ref='button "Send"')
    assert b'filename="notes/deep/b.txt"' in site.seen("/sent")[0].body


@pytest.mark.parametrize(
    ("asking", "word"),
    [
        ("navigator.geolocation.getCurrentPosition(() => log.push('given'))", "location"),
        ("Notification.requestPermission()", "notifications"),
    ],
)
def test_a_permission_prompt_is_named_once(secure, agent, asking, word):
    secure(f'<button onclick="{asking}">Ask</button>')
    note = agent.call("browser_click", ref='button "Ask"')["note"]
    assert word in note and "browser_ask_user" in note
    assert "note" not in agent.call("browser_snapshot")


@pytest.mark.own_tab
def test_a_tab_is_laid_out_as_asked_until_it_is_reset(agent, visit, browser):
    page = visit("<h1>Layout</h1>")
    layout = (
        "[innerWidth, ...['(prefers-color-scheme: dark)', 'print'].map((query) => matchMedia(query).matches)]"
    )
    before = page.evaluate(layout)
    if browser.name == "firefox":
        assert agent.fails("browser_viewport", width=400).code == "unsupported"
    else:
        assert agent.call("browser_viewport", width=400, height=700)["viewport"] == {
            "width": 400,
            "height": 700,
        }
        agent.call("browser_viewport", colorScheme="dark", media="print")
        agent.call("browser_navigate", history="reload")
        assert agent.call("browser_evaluate", fn=f"() => {layout}")["value"] == [400, True, True]
        assert picture(agent)[0].size == (400, 700)

    agent.call("browser_viewport")

    assert page.evaluate(layout) == before


@pytest.mark.own_tab
def test_the_browser_s_sign_in_prompt_is_named(agent, visit, site):
    locked = site.route("/locked", Response("No", 401, headers={"WWW-Authenticate": 'Basic realm="Staff"'}))
    visit(f"<a href='{locked}'>Staff</a>")

    reply = agent.call("browser_click", ref="link")

    assert "browser_ask_user" in reply["note"]
    assert "busy" not in reply
    assert "browser_ask_user" in agent.fails("browser_click", ref="link").hint
