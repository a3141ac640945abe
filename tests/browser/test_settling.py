"""An action waits for what it set off, for nothing else, and says what changed."""

import pytest

from tests.support.replies import control, controls, inner, ref
from tests.support.site import Response, redirect

pytestmark = pytest.mark.one_tab

SHOW = "out.innerText = 'Saved 3 items'"


@pytest.mark.parametrize(
    "script",
    [
        f"fetch('/save').then(() => {{ {SHOW} }})",
        f"const r = new XMLHttpRequest(); r.onload = () => {{ {SHOW} }}; r.open('POST', '/save'); r.send()",
        f"fetch('/save').then(() => fetch('/save?again')).then(() => {{ {SHOW} }})",
        f"setTimeout(() => fetch('/save').then(() => {{ {SHOW} }}), 100)",
        f"requestAnimationFrame(() => requestAnimationFrame(() => {{ {SHOW} }}))",
        f"out.ontransitionend = () => {{ {SHOW} }}; out.style.width = '300px'",
        "import('/lazy.js')",
    ],
    ids=["fetch", "xhr", "chained", "debounced", "animation frames", "transition", "lazy module"],
)
def test_the_reply_shows_the_outcome_of_what_a_click_started(agent, visit, site, script):
    site.slow("/save", 0.3)
    site.slow("/lazy.js", 0.2, Response(SHOW, type="text/javascript"))
    page = visit(f'<button onclick="{script}">Save</button><p id="out" style="width: 99px; transition: .2s">')

    reply = agent.call("browser_click", ref=page.ref("Save"))

    assert "Saved 3 items" in inner(reply)
    assert not reply.get("busy")


def script_tag(**properties):
    return f"document.head.append(Object.assign(document.createElement('script'), {properties}))"


@pytest.fixture
def large_scripts(site):
    """Each takes many frames to compile."""
    bulk = "".join(f"\nfunction f{n}(a) {{ return [a, {n}].map((b) => b * {n} + a) }}" for n in range(8000))
    site.slow("/chunk.js", 0.1, Response(SHOW + bulk, type="text/javascript"))
    site.route("/entry.js", Response("import '/chunk.js'" + bulk, type="text/javascript"))
    site.route("/moved.js", redirect("/chunk.js"))


@pytest.mark.usefixtures("large_scripts")
@pytest.mark.parametrize(
    "script",
    ["import('/chunk.js')", "import('/entry.js')", "import('/moved.js')", script_tag(src="/chunk.js")],
    ids=["module", "module that imports another", "redirected module", "script element"],
)
def test_a_script_that_has_arrived_is_waited_for_until_it_has_run(agent, visit, script):
    page = visit(f'<button onclick="{script}">Save</button><p id="out">')

    reply = agent.call("browser_click", ref=page.ref("Save"))

    assert "Saved 3 items" in inner(reply)
    assert not reply.get("busy")


@pytest.mark.usefixtures("large_scripts")
def test_a_new_page_is_shown_with_what_its_lazy_module_draws(visit):
    page = visit("<h1>Orders</h1><p id='out'>Loading</p><script>onload = () => import('/chunk.js')</script>")

    assert "Saved 3 items" in inner(page.shown)


@pytest.mark.parametrize(
    "script",
    ["import('/idle.js')", "import('/missing.js').catch(() => {})", "new Worker('/worker.js')"],
    ids=["module", "missing module", "worker"],
)
def test_a_script_that_changes_nothing_does_not_leave_the_page_busy(agent, visit, site, script):
    site.route("/idle.js", Response("", type="text/javascript"))
    site.route("/worker.js", Response("importScripts('/idle.js')", type="text/javascript"))
    page = visit(f'<button onclick="{script}">Save</button>')

    reply = agent.call("browser_click", ref=page.ref("Save"))

    assert inner(reply) == ""
    assert not reply.get("busy")


@pytest.mark.own_tab
@pytest.mark.parametrize("motion", ["transition", "animation"])
def test_a_page_out_of_sight_hears_once_of_each_end_of_a_motion(agent, visit, motion):
    page = visit(f"""<style>@keyframes grow {{ to {{ width: 0 }} }} @keyframes back {{ to {{ width: 0 }} }}
        .transition {{ width: 99px; transition: .2s }} .transition.on {{ width: 300px }}
        .animation.on {{ animation: grow .2s }} .animation.moved:not(.on) {{ animation: back .2s }}</style>
        <button onclick="out.classList.toggle('on'); out.classList.add('moved')">Move</button>
        <p id="out" class="{motion}" on{motion}end="this.innerText = `Ended ${{log.push(0)}}`">""")

    for count in (1, 2, 3):
        assert f"Ended {count}" in inner(agent.call("browser_click", ref=page.ref("Move")))

    page.activate()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert len(page.log) == 3


@pytest.mark.parametrize(
    "background",
    [
        "setInterval(() => fetch('/poll'), 100)",
        "(function poll() { fetch('/poll').then(poll) })()",
        "fetch('/long-poll')",
        "setInterval(() => clock.innerText = Date.now(), 30)",
        "clock.animate({rotate: ['0deg', '360deg']}, {duration: 500, iterations: Infinity})",
    ],
    ids=["interval", "back to back", "long poll", "ticking clock", "spinner"],
)
def test_work_that_never_ends_is_not_waited_for(agent, visit, site, background):
    site.slow("/poll", 0.15)
    site.slow("/long-poll", None)
    page = visit(f'<button onclick="{SHOW}">Save</button><p id="out"></p><p id="clock">o</p>')
    page.evaluate(f"new Promise((resolve) => {{ {background}; setTimeout(resolve, 200) }})")

    reply = agent.call("browser_click", ref=page.ref("Save"))

    assert "Saved 3 items" in inner(reply)
    assert not reply.get("busy")


def test_rendering_that_is_put_off_by_a_message_is_waited_for(agent, visit):
    page = visit("""<button onclick="port2.postMessage(0)">Go</button><p id="out"></p><script>
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => setTimeout(() => out.textContent = "Drawn", 150)</script>""")

    assert "Drawn" in inner(agent.call("browser_click", ref=page.ref("Go")))


def test_a_page_out_of_sight_hears_once_that_a_scripted_animation_has_finished(agent, visit):
    page = visit("""<p id="out">Waiting</p><button
        onclick="out.animate({opacity: 0}, 100).onfinish = () => log.push(out.innerText = 'Done')">Go""")

    assert "Done" in inner(agent.call("browser_click", ref=page.ref("Go")))
    assert page.log == ["Done"]


def test_a_request_that_outlasts_the_cap_is_reported_as_busy(agent, visit, site):
    site.slow("/save", None)
    page = visit("<button onclick=\"this.innerText = 'Saving'; fetch('/save')\">Save</button>")

    reply = agent.call("browser_click", ref=page.ref("Save"))

    assert reply["busy"] is True
    assert "Saving" in inner(reply)


def test_only_what_changed_is_shown(agent, visit):
    page = visit("""<h1>Settings</h1><p>Unchanged prose</p><p id="old">Unsaved changes</p><button
        onclick="old.remove(); undo.disabled = false; document.body.insertAdjacentHTML('afterbegin',
        '<div role=status>Profile saved <a href=#>View</a></div>')">Save</button>
        <p><button id="undo" disabled>Undo</button>""")

    reply = agent.call("browser_click", ref=page.ref("Save"))

    assert "Profile saved" in inner(reply)
    assert control(reply, "View").role == "link"
    assert "disabled" not in control(reply, "Undo").states
    assert "Unchanged prose" not in inner(reply)


@pytest.mark.parametrize(
    "html",
    [
        '<button onclick="document.body.className = \'on\'">Toggle</button><div class="panel">',
        "<style>:checked ~ p.panel {display: block}</style><input type=checkbox title=Toggle><p class=panel>",
        "<details><summary>Toggle</summary>",
        '<button popovertarget="p">Toggle</button><div id="p" popover>',
    ],
    ids=["class on an ancestor", "css alone", "details", "popover"],
)
def test_content_that_is_revealed_rather_than_added_is_a_change(agent, visit, html):
    page = visit(
        f"<style>.panel {{display: none}} .on .panel {{display: block}}</style>{html}<a href=/>Inside</a>"
    )
    assert "Inside" not in inner(page.shown)

    assert 'link "Inside"' in inner(agent.call("browser_click", ref=page.ref("Toggle")))


def test_a_click_that_changes_nothing_shows_nothing_of_the_page(agent, visit):
    page = visit("<p>Some prose</p><button>Idle</button><a href='/'>Other</a>")

    reply = agent.call("browser_click", ref=page.ref("Idle"))

    assert "Some prose" not in inner(reply)
    assert "Other" not in inner(reply)
    assert "text" not in agent.call("browser_click", ref=page.ref("Idle"), observe=False)


def test_a_form_that_the_browser_refuses_to_submit_says_why(agent, visit, site):
    page = visit('<form action="/sent"><input required aria-label="Email"><button>Send</button></form>')

    reply = agent.call("browser_click", ref=page.ref("Send"))

    assert site.seen("/sent") == []
    assert "Email" in inner(reply)


def test_bootstrap_s_animated_parts_can_be_worked_from_the_replies_alone(agent, widget):
    page = widget("bootstrap.html")

    assert 'link "Invoices"' in inner(agent.call("browser_click", ref=page.ref("More")))
    assert "Next invoice in March" in inner(agent.call("browser_click", ref=page.ref("Billing", "tab")))
    assert 'button "Export data"' in inner(agent.call("browser_click", ref=page.ref("Advanced")))
    modal = agent.call("browser_click", ref=page.ref("Close account"))
    assert (controls(modal)[0].role, controls(modal)[0].name) == ("dialog", "Really leave?")
    assert "Account closed" in inner(agent.call("browser_click", ref=ref(modal, "Leave now")))


def test_a_toast_that_is_gone_again_is_still_reported(agent, visit):
    page = visit("""<p id="out" role="status"></p><button
        onclick="out.innerText = 'Saved'; setTimeout(() => out.innerText = '', 600)">Go</button>""")

    assert "Saved" in inner(agent.call("browser_click", ref=page.ref("Go")))


@pytest.mark.parametrize(
    "html",
    [
        '<input aria-label="Field" oninput="this.remove()">',
        '<select aria-label="Field" onchange="location.search = 1"><option>old<option>new</select>',
    ],
    ids=["removed", "page left"],
)
def test_a_value_that_cannot_be_read_back_is_not_called_verified(agent, visit, html):
    page = visit(html)

    reply = agent.call("browser_fill", ref=page.ref("Field"), value="new")

    assert reply["verified"] is False
    assert "could not be read back" in reply["note"]
