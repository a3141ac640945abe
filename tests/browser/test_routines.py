"""Saving a job as a routine and running it. What was done is read from the site."""

import base64
import json
from itertools import count
from urllib.parse import urlencode

import pytest

from tests.commands.script import Shell
from tests.support.agent import parsed
from tests.support.django_admin import PASSWORD
from tests.support.replies import inner, ref, step
from tests.support.site import Response, redirect

numbers = count(1)

SEND = """<p role=status id=said></p><script>
async function send(what) {
  said.textContent = await (await fetch("/do", {method: "POST", body: what})).text();
}</script>"""


def customers(names=("Ashford", "Ash", "Birch", "Cedar"), label="Remind"):
    rows = "".join(
        f"<tr><td>{name}<td>Oak<td>{len(name)} orders<td><button onclick=\"send('{name}')\">{label}</button>"
        for name in names
    )
    return f"<table><tr><th>Name<th>Manager<th>Orders<th>{rows}</table>{SEND}"


@pytest.fixture
def save(agent):
    def save(last, **params):
        name = f"job {next(numbers)}"
        agent.call("browser_routine", action="save", name=name, last=last, params=params)
        return name

    return save


@pytest.fixture
def sent(site):
    site.route("/do", lambda request: f"Sent 1 reminder to {request.body.decode()}.")
    return lambda: [request.body.decode() for request in site.seen("/do")]


@pytest.fixture
def remind(agent, site, save, sent):
    """A routine that was recorded for Ash."""
    agent.call("browser_navigate", url=site.route("/customers", customers()))
    agent.call("browser_click", ref='button "Remind" in row "Ash"')
    site.requests.clear()
    return save(2, who="Ash")


def each(*names):
    return [{"who": name} for name in names]


def statuses(result):
    return result["status"], [item["status"] for item in result["items"]]


def test_a_parameter_matches_a_whole_cell_in_its_own_column(agent, site, remind, sent):
    site.route("/customers", customers(["Cedar", "<b>Ash</b>ford", "Birch"]))

    result = agent.call("browser_run", name=remind, each=each("Birch", "Ash", "Oak", "Cedar"), onError="next")

    assert statuses(result) == ("done", ["done", "failed", "failed", "done"])
    assert sent() == ["Birch", "Cedar"]
    error = result["items"][1]["error"]
    assert (error["step"], "done" in error) == (2, False) and 'button "Remind"' in error["message"]


def test_a_stopped_step_is_mended_and_the_repair_is_kept(agent, site, remind, sent):
    site.route("/customers", customers(label="Nudge"))
    stopped = agent.call("browser_run", name=remind, each=each("Birch", "Cedar"))
    assert statuses(stopped) == ("stopped", ["failed"]) and sent() == []
    best = stopped["items"][0]["error"]["message"].partition("Candidates:\n")[2].split("\n")[0]
    assert "Birch" in best

    mended = agent.call("browser_run", run=stopped["run"], ref=ref(best, "Nudge"))

    assert statuses(mended) == ("done", ["done", "done"]) and sent() == ["Birch", "Cedar"]
    target = agent.call("browser_routine", action="show", name=remind)["routine"]["steps"][1]["target"]
    assert (target["name"], target["row"]) == ("Nudge", [{"text": "{{who}}", "column": "Name"}])


@pytest.mark.parametrize("answer", [Response("Oops", status=500), "The quota is used up."])
def test_an_item_with_another_effect_is_unknown_and_is_not_repeated(agent, site, remind, sent, answer):
    site.route("/do", lambda request: answer if request.body == b"Birch" else "Sent 2 reminder to Cedar.")

    stopped = agent.call("browser_run", name=remind, each=each("Birch", "Cedar"))
    assert statuses(stopped) == ("stopped", ["unknown"]) and stopped["items"][0]["error"]["done"] is True
    assert agent.fails("browser_run", run=stopped["run"], ref="button").code == "bad_params"

    assert statuses(agent.call("browser_run", run=stopped["run"])) == ("done", ["done"])
    assert sent() == ["Birch", "Cedar"]


def test_a_login_page_stops_the_whole_run_until_the_person_is_back(agent, site, remind, sent):
    login = site.route("/login", "<input aria-label=User><input type=password aria-label=Password>")
    site.route("/customers", redirect(login))

    stopped = agent.call("browser_run", name=remind, each=each("Birch", "Cedar"), onError="next")
    assert statuses(stopped) == ("stopped", ["failed"])
    assert stopped["items"][0]["error"]["code"] == "login_needed"

    site.route("/customers", customers())
    assert statuses(agent.call("browser_run", run=stopped["run"])) == ("done", ["done", "done"])
    assert sent() == ["Birch", "Cedar"]


def test_a_run_gathers_what_its_steps_read_and_download_across_tabs(agent, site, save):
    def link(request, path, attributes):
        return f'<a {attributes} href="{path}?{urlencode(request.query)}">{path[1:].title()}</a>'

    table = "<table><tr><th>Who<th>Sum<tr><td>{q}<td>7</table>"
    site.route("/find", lambda request: link(request, "/report", "target=_blank"))
    site.route("/report", lambda request: table.format(**request.query) + link(request, "/file", "download"))
    site.route("/file", lambda request: Response(b"\0" + request.query["q"].encode(), type="application/zip"))
    agent.call("browser_navigate", url=site.url("/find?q=Ash+Grey"))
    tab = agent.call("browser_click", ref='link "Report"')["openedTabs"][0]["id"]
    agent.call("browser_snapshot", tabId=tab)
    agent.call("browser_table", tabId=tab)
    agent.call("browser_download", ref='link "File"', tabId=tab)
    name = save(4, who="Ash Grey")

    reply = agent.raw("browser_run", name=name, each=each("A & B", "Cedar"))

    result = parsed(reply)
    assert statuses(result) == ("done", ["done", "done"]), result
    assert [item["outputs"][0]["rows"] for item in result["items"]] == [[["A & B", "7"]], [["Cedar", "7"]]]
    assert [base64.b64decode(block.resource.blob) for block in reply.content[1:]] == [b"\0A & B", b"\0Cedar"]
    assert len(agent.call("browser_tab_list")["tabs"]) == 2


def test_steps_in_a_batch_a_frame_a_shadow_root_and_a_dialog_are_found_again(agent, site, save, sent):
    inside = site.page(
        f"""<div id=host></div><input type=checkbox checked aria-label=Copy id=copy>{SEND}<script>
        host.attachShadow({{mode: "open"}}).innerHTML = `<input aria-label=Name
            onkeydown="event.key === 'Enter' && send(this.value + ' ' + copy.checked)">`</script>""",
        "b.test",
    )
    decoy = site.page("<input aria-label=Other>", "b.test")
    page = site.page(
        f"""<input aria-label=Name><button onclick="box.showModal()">New</button>
        <dialog id=box><h2>Add</h2><iframe src="{decoy}"></iframe><iframe src="{inside}"></iframe></dialog>"""
    )
    agent.call("browser_navigate", url=page)
    agent.call("browser_click", ref='button "New"')
    shown = inner(agent.call("browser_snapshot"))
    field = ref(shown.partition("checkbox")[0], "Name")
    steps = [
        step("click", ref='checkbox "Copy"'),
        step("fill", ref=field, value="Ash"),
        step("press", key="Enter"),
    ]
    agent.call("browser_batch", steps=steps)

    result = agent.call("browser_run", name=save(5, who="Ash"), params={"who": "Birch"})

    assert statuses(result) == ("done", ["done"]), result
    assert sent() == ["Ash false", "Birch false"]


def test_what_cannot_last_is_refused_when_it_is_saved(agent, visit):
    page = visit("<input type=password aria-label=Key><button>Twin</button><button>Twin</button>")
    agent.call("browser_fill", ref='textbox "Key"', value="Kq7-walrus-91")
    agent.call("browser_click", x=5, y=200)
    agent.call("browser_click", ref=page.snapshot().split()[-3])

    recent = agent.call("browser_routine", action="recent")["recent"]

    assert "walrus" not in json.dumps(recent) and [bool(each.get("problem")) for each in recent] == [
        0,
        1,
        1,
        1,
    ]
    for number, says in [(2, "secret"), (3, "point"), (4, "no lasting identity")]:
        failure = agent.fails("browser_routine", action="save", name="never", steps=[1, number])
        assert (
            failure.code == "bad_params" and f"Step {number} " in failure.message and says in failure.message
        )


def test_a_secret_can_be_a_parameter(agent, visit, save):
    page = visit("<input type=password aria-label=Key id=key>")
    agent.call("browser_fill", ref='textbox "Key"', value="Kq7-walrus-92")
    name = save(1, key="Kq7-walrus-92")

    shown = agent.call("browser_routine", action="show", name=name)["routine"]
    assert shown["secretParams"] == ["key"] and "walrus" not in json.dumps(shown)
    assert statuses(agent.call("browser_run", name=name, params={"key": "Zx2-heron"})) == ("done", ["done"])
    assert page.evaluate("key.value") == "Zx2-heron"


def test_a_click_that_does_nothing_now_is_not_done(agent, site, save):
    agent.call(
        "browser_navigate",
        url=site.route("/menu", "<details><summary>More</summary><a href=/>Home</a></details>"),
    )
    agent.call("browser_click", ref='text "More"')
    name = save(2)
    assert statuses(agent.call("browser_run", name=name)) == ("done", ["done"])
    site.route("/menu", "<details><summary onclick='return false'>More</summary><a href=/>Home</a></details>")
    assert statuses(agent.call("browser_run", name=name)) == ("stopped", ["unknown"])


def test_only_the_recorded_dialog_is_accepted(agent, site, save, sent):
    page = (
        customers().replace("send('", "ask('")
        + """<script>
        const ask = (who) =>
            confirm(who === "Birch" ? "Close the account?" : `Remind ${who}?`) && send(who)</script>"""
    )
    agent.call("browser_navigate", url=site.route("/customers", page))
    agent.call("browser_click", ref='button "Remind" in row "Ash"')
    agent.call("browser_dialog", accept=True)

    result = agent.call("browser_run", name=save(3, who="Ash"), each=each("Birch", "Cedar"), onError="next")

    assert statuses(result) == ("done", ["unknown", "done"]), result
    assert sent() == ["Ash", "Cedar"]


def test_a_routine_is_shown_edited_and_deleted_and_a_bad_one_loses_nothing(agent, site, remind, sent):
    def routines(action, **args):
        return agent.call("browser_routine", action=action, **args)

    routine = routines("show", name=remind)["routine"]
    assert "Ash" not in json.dumps(routine)
    assert {"name": remind, "params": ["who"], "sites": [site.url().rstrip("/")]} in routines("list")[
        "routines"
    ]
    for bad, code in [
        (routine | {"steps": [{"tool": "browser_evaluate", "args": {"fn": "() => 1"}}]}, "bad_params"),
        (routine | {"steps": routine["steps"] * 101}, "bad_params"),
        (routine | {"name": remind, "params": ["x" * 300_000]}, "too_large"),
        (routine | {"format": 2}, "unsupported"),
    ]:
        assert agent.fails("browser_routine", action="save", routine=bad, overwrite=True).code == code
    assert "overwrite" in agent.fails("browser_routine", action="save", routine=routine).hint
    assert "lacks who" in agent.fails("browser_run", name=remind, each=[{"who": "Ash"}, {}]).message
    assert routines("show", name=remind)["routine"] == routine and sent() == []

    routines("delete", name=remind)
    assert agent.fails("browser_run", name=remind, params={"who": "Ash"}).code == "bad_params"
    assert statuses(agent.call("browser_run", routine=routine, params={"who": "Cedar"})) == ("done", ["done"])


def test_a_stopped_item_does_not_go_on_in_another_records_page(agent, site, save, sent):
    def serve(label):
        button = "<button onclick='send(location.search.slice(3))'>"
        return site.route("/customer", f"{button}{label}</button>{SEND}")

    url = serve("Remind")
    agent.call("browser_navigate", url=f"{url}?q=Ash")
    agent.call("browser_click", ref='button "Remind"')
    name = save(2, who="Ash")
    serve("Closed")
    stopped = agent.call("browser_run", name=name, each=each("Birch"))
    agent.call("browser_navigate", url=serve("Remind") + "?q=Cedar")

    assert statuses(agent.call("browser_run", run=stopped["run"])) == ("done", ["done"])
    assert sent() == ["Ash", "Birch"]


def test_a_typed_line_break_that_sends_is_checked_like_a_click(agent, site, save, sent):
    field = """<input aria-label=Name onkeydown="event.key === 'Enter' && send(this.value)">"""
    agent.call("browser_navigate", url=site.page(field + SEND))
    agent.call("browser_type", ref='textbox "Name"', text="Ash\n")
    name = save(2, who="Ash")
    assert statuses(agent.call("browser_run", name=name, each=each("Elm"))) == ("done", ["done"])
    site.route("/do", Response("Oops", status=500))
    assert statuses(agent.call("browser_run", name=name, each=each("Fir"))) == ("stopped", ["unknown"])


def test_the_command_runs_a_routine_as_it_is_shown(
    agent, browser, shared_gateway, site, sent, save, tmp_path
):
    url = site.route("/customers", customers())
    agent.call("browser_navigate", url=f"{url}?code=Ash")
    agent.call("browser_click", ref='button "Remind" in row "Ash"')
    name = save(2, who="Ash")
    routine = agent.call("browser_routine", action="show", name=name)["routine"]
    assert routine["steps"][0]["args"]["url"] == url + "?code={{who}}"
    for literal in ("••••", "Kq7x"):
        routine["steps"][0]["args"]["url"] = f"{url}?code={literal}"
        assert "credential" in agent.fails("browser_routine", action="save", routine=routine).message
    (tmp_path / "rows.csv").write_text("Who\nBirch\nElm\nCedar\n")
    command = ["run", name, "--each", "rows.csv", "--on-error", "next", "--agent", agent.name]
    command += ["--url", f"{shared_gateway.url}/mcp/{browser.name}", "--bearer", shared_gateway.token]

    assert "2 done, 1 failed" in Shell(tmp_path).fails(*command).stderr
    site.route("/customers", customers(["Birch", "Cedar", "Elm"]))
    assert "An earlier start did 2" in Shell(tmp_path).bbridge(*command).stdout
    assert sent() == ["Ash", "Birch", "Cedar", "Elm"]


def test_an_item_that_sent_its_input_elsewhere_before_it_failed_is_partly_done(agent, site):
    ways = {
        "Plain": "",
        "Other": f"fetch('{site.route('/note', '', 'b.test')}', {{method: 'POST', mode: 'no-cors'}})",
        "Socket": "socket.send(value)",
    }
    fields = "".join(f'<input aria-label={name} oninput="{code}">' for name, code in ways.items())
    # A closed socket takes a message without an error, so no server is needed.
    url = site.page(f"{fields}<script>socket = new WebSocket(location.origin); socket.close()</script>")
    target = {"site": site.url().rstrip("/"), "role": "textbox", "name": "{{who}}"}
    steps = [
        step("navigate", url=url),
        step("fill", value="x") | {"target": target},
        step("navigate", url=site.route("/gone", Response("Gone", status=404))),
    ]
    routine = {"format": 1, "name": "note", "params": ["who"], "steps": steps}

    items = agent.call("browser_run", routine=routine, each=each(*ways), onError="next")["items"]

    assert [(item["status"], item["error"]["step"]) for item in items] == [("failed", 3)] * 3
    assert [item.get("partlyDone") for item in items] == [None, True, True]


@pytest.mark.parametrize("fault", ["HTTP 422", "no answer"])
def test_a_field_s_own_save_that_fails_is_not_done(agent, site, save, fault):
    def answer(request):
        if request.body == b"Birch" and fault == "no answer":
            raise ConnectionResetError
        return Response("", status=422 if request.body == b"Birch" else 200)

    site.route("/save", answer)
    field = """<input aria-label=Owner oninput="fetch('/save', {method: 'POST', body: value})">"""
    agent.call("browser_navigate", url=site.page(field))
    agent.call("browser_fill", ref='textbox "Owner"', value="Ash")

    run = agent.call("browser_run", name=save(2, who="Ash"), each=each("Cedar", "Birch"))

    assert [item["status"] for item in run["items"]] == ["done", "failed"]
    assert run["items"][1]["partlyDone"] is True
    assert fault in run["items"][1]["error"]["message"]


@pytest.mark.once("firefox")
def test_a_django_job_runs_for_each_row(agent, django, save):
    agent.call("browser_navigate", url=django.url)
    login = [("Username:", "admin"), ("Password:", PASSWORD)]
    fills = [step("fill", ref=f'textbox "{name}"', value=value) for name, value in login]
    agent.call("browser_batch", steps=[*fills, step("click", ref='button "Log in"')])
    agent.call("browser_navigate", url=f"{django.url}auth/user/?q=user001")
    agent.call("browser_click", ref='link "user001"')
    agent.call("browser_fill", ref='textbox "Email address:"', value="first@new.test")
    agent.call("browser_click", ref='button "Save"')
    name = save(4, user="user001", email="first@new.test")
    before = django.users()
    rows = [{"user": f"user{number:03}", "email": f"{number}@new.test"} for number in range(2, 5)]

    result = agent.call("browser_run", name=name, each=[*rows, {"user": "user040", "email": "a@b"}])
    items = result["items"]
    while result["status"] == "running":
        result = agent.call("browser_run", run=result["run"])
        items += result["items"]

    assert [item["status"] for item in items] == ["done"] * len(rows) + ["unknown"], items[-1]
    assert django.users() == before | {row["user"]: (row["email"], before[row["user"]][1]) for row in rows}
