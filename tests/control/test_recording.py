"""The person records a job with real input, and an agent runs it. What was done is read from the site."""

import base64
import json

import pytest

from tests.control.logins import NAVIGATE, PASSPHRASE, command, remove_logins
from tests.control.recorder import (
    SIGN,
    Review,
    choose_file,
    click_and_answer,
    enter_in_frame,
    is_recorded,
    last_step_has,
    record,
    says,
    steps_so_far,
    texts,
    use_mouse,
)
from tests.support.agent import parsed
from tests.support.django_admin import PASSWORD
from tests.support.site import Response, redirect
from tests.support.waiting import wait_until

SEND = """<p role=status id=said></p><script>
async function send(what) {
  said.textContent = await (await fetch("/do", {method: "POST", body: what})).text();
}</script>"""
FORGERIES = """(() => {
  real.click(); box.click(); tag.click();
  for (const type of ["pointerdown", "pointerup", "click", "dblclick", "drop"])
    real.dispatchEvent(new PointerEvent(type, {bubbles: true, composed: true}));
  words.focus();
  words.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  words.dispatchEvent(new InputEvent("beforeinput", {bubbles: true}));
  document.execCommand("insertText", false, "forged");
  rich.focus();
  document.execCommand("insertText", false, "forged");
  size.selectedIndex = 1;
  size.dispatchEvent(new Event("input", {bubbles: true}));
  document.querySelector("bbridge-recording").remove();
  return words.value + rich.innerText + box.checked;
})()"""


@pytest.fixture(autouse=True)
def no_recording_left(person):
    yield
    command(person, command="discardRecording")
    remove_logins(person)


@pytest.fixture
def agent(connect):
    return connect(*NAVIGATE)


@pytest.fixture
def sent(site):
    site.route("/do", "Done.")
    return lambda: [request.body.decode() for request in site.seen("/do")]


def run(agent, name, *items):
    result = agent.call("browser_run", name=name, each=list(items))
    ended = result["items"]
    while result["status"] == "running":
        result = agent.call("browser_run", run=result["run"])
        ended += result["items"]
    assert [item["status"] for item in ended] == ["done"] * len(items), ended[-1]
    return ended


@pytest.mark.once("chromium")
def test_a_django_job_is_recorded_through_the_popup_and_runs_for_each_row(agent, person, browser, django):
    login = browser.open_tab(django.url)
    login.fill("#id_username", "admin")
    login.fill("#id_password", PASSWORD)
    login.press("Enter")
    login.wait_for("!!document.querySelector('#user-tools')")

    tab = record(person, f"{django.url}auth/user/")
    tab.fill("#searchbar", "user001")
    tab.press("Enter")
    is_recorded(tab, "q=user001")
    tab.click("#result_list .field-username a")
    is_recorded(tab, "/change/")
    tab.fill("#id_first_name", "A detour")
    tab.fill("#id_email", "first@new.test")
    tab.click("label[for=id_is_staff]")
    tab.click("[name=_save]")
    is_recorded(tab, "/user/?")
    review = Review(person)
    review.page.click("#keep-4")
    review.mark(user="user001", email="first@new.test")
    assert review.steps[3:] == [
        "Click the link “user”",
        "Enter “email” in the field “Email address:”",
        "Tick “Staff status”",
        "Click the button “Save”",
    ]
    review.save("new email")
    before = django.users()
    rows = [{"user": f"user{number:03}", "email": f"{number}@new.test"} for number in range(2, 5)]

    run(agent, "new email", *rows)

    assert django.users() == before | {row["user"]: (row["email"], before[row["user"]][1]) for row in rows}
    assert django.select("select count(*) from auth_user where is_staff") == [(len(rows) + 2,)]
    assert django.select("select username from auth_user where first_name != ''") == [("user001",)]


def test_a_recording_crosses_tabs_frames_shadow_roots_and_dialogs(agent, person, browser, site, sent):
    inside = site.page(
        f"""<div id=host></div>{SEND}<script>
        host.attachShadow({{mode: "closed"}}).innerHTML = `<input aria-label=Note
            style="position: fixed; inset: 0; width: 100%; height: 100%"
            onkeydown="event.key === 'Enter' && send('note ' + this.value)">`</script>""",
        "b.test",
    )
    site.route(
        "/customer",
        lambda request: (
            f"""<button id=new onclick="box.showModal()">New</button>{SEND}
            <select id=size aria-label=Size><option>Small<option>Large</select>
            <button id=rename onclick="send(`{request.query["q"]} ${{size.value}} ${{prompt('Title?')}}`)"
                >Rename</button>
            <dialog id=box><h2>Add</h2><iframe src="{inside}"></iframe></dialog>"""
        ),
    )
    rows = "".join(
        f"<tr><td>{name}<td><a id={name} target=_blank href='/customer?q={name}'>Open</a>"
        for name in ("Ashford", "Ash", "Birch")
    )
    first = record(person, site.page(f"<table><tr><th>Name<th>{rows}</table>"))
    bystander = browser.open_tab(site.page("<button>Private</button>"), active=False)
    bystander.click("button")
    first.click("#Ash")
    tab = browser.find_tab("/customer")
    is_recorded(tab)
    tab.focus("#size")
    tab.press("ArrowDown")
    click_and_answer(tab, "#rename", "Doctor")
    last_step_has(person, "message")
    tab.click("#new")
    enter_in_frame(tab, "b.test", "first")
    last_step_has(person, "message")
    review = Review(person)
    review.mark(who="Ash", title="Doctor", note="first")

    assert review.steps[1:] == [
        "Click the link “Open” in the row of “who”",
        "Enter “Large” in the field “Size”",
        "Click the button “Rename”",
        "Answer “title”",
        "Click the button “New”",
        "Enter “note” in the field “Note”",
        "Press Enter in the field “Note”",
    ]
    assert [each.evaluate(f"!!{SIGN}") for each in (first, tab, bystander)] == [False] * 3
    review.save("note")
    site.requests.clear()
    run(agent, "note", {"who": "Birch", "title": "Dame", "note": "second"})
    assert sent() == ["Birch Large Dame", "note second"]


def test_an_editor_a_suggestion_a_menu_and_files_are_recorded(agent, person, site, sent, tmp_path):
    site.route("/file", Response(b"\0report", type="application/zip"))
    page = site.page(f"""<style>
        li ul {{display: none; position: absolute}} li:hover ul {{display: block}}</style>
        <div id=rich contenteditable aria-label=Body style="min-height: 2em"></div>
        <input id=city role=combobox aria-label=City aria-controls=cities aria-expanded=false
            oninput="cities.hidden = false; this.ariaExpanded = true">
        <div id=cities role=listbox hidden onclick="city.value = event.target.innerText; this.hidden = true">
            <p role=option>Paris, Texas<p role=option id=france>Paris, France</div>
        <input id=file type=file aria-label=Attachment>
        <a id=report href=/file>Report</a>
        <ul><li><a id=more href=#>More</a><ul style="top: 50%; left: 0; width: 100%"><li>
            <button id=go
            onclick="file.files[0].text().then((text) => send([rich.innerText, city.value, text]))"
            >Send</button></ul></ul>{SEND}""")
    (tmp_path / "hello.txt").write_text("hello")
    tab = record(person, page)
    tab.click("#rich")
    tab.type("one")
    tab.press("Shift+Enter")
    tab.type("two")
    tab.fill("#city", "Paris")
    tab.click("#france")
    choose_file(tab, "#file", tmp_path / "hello.txt")
    wait_until(lambda: steps_so_far(person)[-1]["tool"] == "browser_upload", "the upload")
    tab.evaluate("more.nextElementSibling.style.display = 'block'")
    tab.click("#go")
    last_step_has(person, "message")
    tab.click("#report")
    wait_until(lambda: steps_so_far(person)[-1]["tool"] == "browser_download", "the download")
    review = Review(person)

    assert review.steps[1:] == [
        "Enter “one\ntwo” in the field “Body”",
        "Enter “Paris” in the field “City”",
        "Click the option “Paris, France”",
        "Upload hello.txt with the button “Attachment”",
        "Point at the link “More”",
        "Click the button “Send”",
        "Download the file behind the link “Report”",
    ]
    review.save("report")
    reply = agent.raw("browser_run", name="report")
    assert [item["status"] for item in parsed(reply)["items"]] == ["done"], parsed(reply)
    assert [" ".join(each.split()) for each in sent()] == ["one two,Paris, France,hello"] * 2
    assert base64.b64decode(reply.content[1].resource.blob) == b"\0report"


def test_double_clicks_drags_keys_and_a_pages_own_file_are_recorded(agent, person, site):
    page = site.page("""<style>p {user-select: none; width: 200px}</style><script>let done = []</script>
        <h1 id=idle>Plan</h1>
        <p id=title ondblclick="done.push('renamed'); this.innerText = 'Renamed'">Draft</p>
        <p id=card style="cursor: grab" onpointerdown="window.held = true">Card</p>
        <p id=lane onpointerup="window.held && done.push('moved'); this.append('!')">Lane</p>
        <label><input id=slow type=radio name=speed checked>Slow</label>
        <label><input id=fast type=radio name=speed>Fast</label>
        <button class=twin>Twin</button><button>Twin</button>
        <button id=save onclick="Object.assign(document.createElement('a'), {download: 'a.bin',
            href: window.URL.createObjectURL(new Blob([new Uint8Array(1), [...done, fast.checked].join()],
            {type: 'application/octet-stream'}))}).click()"
            >Export</button>""")
    tab = record(person, page)
    use_mouse(tab, "#title", "down", "up", "down", "up")
    use_mouse(tab, "#card", "down", "#lane", "up")
    tab.click("#idle")
    tab.focus("#slow")
    tab.press("ArrowDown")
    wait_until(lambda: steps_so_far(person)[-1]["target"]["name"] == "Fast", "the radio button")
    tab.click(".twin")
    tab.focus("#save")
    tab.press("Enter")
    wait_until(lambda: steps_so_far(person)[-1]["tool"] == "browser_download", "the download")
    review = Review(person)

    assert review.steps[1:] == [
        "Double-click “Draft”",
        "Drag “Card” onto “Lane”",
        "Choose “Fast”",
        "Download the file behind the button “Export”",
    ]
    assert "only its position" in review.page.text("#steps .dropped")
    review.save("plan")
    reply = agent.raw("browser_run", name="plan")
    assert [item["status"] for item in parsed(reply)["items"]] == ["done"], parsed(reply)
    assert base64.b64decode(reply.content[1].resource.blob) == b"\0renamed,moved,true"


def test_no_page_or_agent_makes_a_step_and_a_restart_loses_none(agent, person, browser, site, sent):
    later = site.route("/later", f"<button id=last onclick=send()>Last</button>{SEND}")
    tab = record(
        person,
        site.page("""<button id=real>Real</button><input id=box type=checkbox>
        <label id=tag for=box>Box</label>
        <input id=words aria-label=Words><div id=rich contenteditable>&nbsp;</div>
        <select id=size><option>Small<option>Large</select>"""),
    )
    tab.click("#words")
    assert tab.evaluate(FORGERIES).count("forged") == 2
    is_recorded(tab)
    assert person.options.evaluate("chrome.action.getBadgeText({})") == "REC"
    tab.click("#real")
    tab.evaluate(f"location = {json.dumps(site.route('/forged', '<button>Theirs</button>'))}")
    is_recorded(tab, "/forged")
    person.share(tab)
    agent.call("browser_click", ref='button "Theirs"', tabId=tab.id)
    person.take_back(tab)

    browser.stop_worker()
    tab.navigate(later)
    is_recorded(tab, "/later")
    browser.stop_worker()
    if browser.name == "firefox":  # It starts a background only for listeners that it had from its start.
        wait_until(lambda: browser.as_person("extension.backgroundState") == "running", "the background")
    tab.click("#last")
    last_step_has(person, "sends")
    tab.close()

    review = browser.find_tab("review.html")
    says(review, "#steps", "Last")
    # The person's click into the field is a step if the page changed soon enough after it.
    assert [each for each in texts(review, "#steps .words")[1:] if each != "Click the field “Words”"] == [
        "Click the button “Real”",
        f"Go to {later}",
        "Click the button “Last”",
    ]
    assert person.options.evaluate("chrome.action.getBadgeText({})") == ""
    review.click("#discard")
    says(review, "#nothing", "There is no recording")
    review.click("#undo")
    review.wait_for("document.querySelector('#step-3').checkVisibility()")


def test_a_secret_is_never_stored_and_a_sign_in_becomes_a_login(agent, person, site):
    password, card = "Kq7-walrus-91", "4111111111111111"
    home = "<h1>Welcome, Ada</h1><input id=note aria-label=Note><input id=again aria-label=Again>"
    login = site.page("""<form method=post action=/in><input id=user name=user aria-label=User>
        <input id=key name=key type=password aria-label=Key><button>Sign in</button></form>""")
    site.route("/in", redirect("/home"))
    site.route("/home", lambda request: home if site.seen("/in") else redirect(login))
    tab = record(person, login)
    tab.fill("#user", "ada")
    tab.press("Tab", *password, "Enter")
    is_recorded(tab, "/home")
    tab.fill("#note", card)
    tab.fill("#again", password)
    review = Review(person)
    page = review.page

    kept = json.dumps(page.evaluate("chrome.storage.session.get('recording')")) + page.text()
    assert "walrus" not in kept and card[:8] not in kept
    assert review.steps == [f"Go to {site.url('/home')}"]
    page.focus("#login-choice")
    page.press("ArrowDown")
    assert page.value("#login-user") == "ada"
    page.focus("#output")
    page.press("ArrowDown")
    page.click("#save")
    for field in ("login-password", "login-unencrypted", "login-passphrase", "name"):
        page.wait_for(f"document.querySelector('#{field}-error').innerText")
    for field, text in {"password": password, "passphrase": PASSPHRASE, "repeat": PASSPHRASE}.items():
        page.fill(f"#login-{field}", text)
    page.click("#login-unencrypted")
    review.save("greet")

    routine = agent.call("browser_routine", action="show", name="greet (sign-in)")["routine"]
    assert routine["steps"][2]["args"] == {"secret": "a.test"}
    assert "walrus" not in json.dumps(page.evaluate("chrome.storage.local.get(null)"))
    site.requests.clear()
    items = run(agent, "greet", {}, {})
    assert [request.body.decode() for request in site.seen("/in")] == [f"user=ada&key={password}"]
    assert all("Welcome, Ada" in item["outputs"][0]["text"] for item in items)
