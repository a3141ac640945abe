"""A reply holds what its own action set off: the work of any of its events, and its problems."""

import pytest

from tests.support.replies import inner
from tests.support.site import Response
from tests.support.waiting import wait_until

pytestmark = pytest.mark.one_tab


def test_what_any_event_of_the_input_starts_is_awaited(agent, visit):
    page = visit("""<p id="out"></p><input aria-label="First" onblur="later(event)"><p>
        <button onmousemove="later(event)">Move</button> <button onmouseleave="later(event)">Leave</button>
        <button>Idle</button> <input aria-label="Second" onbeforeinput="later(event)">
        <span id="host"></span><script>
        const later = ({type}) => void setTimeout(() => out.innerText = `After ${type}`, 300);
        host.attachShadow({mode: "open"}).innerHTML = "<button>Inside</button>";
        host.shadowRoot.firstChild.onmouseenter = later</script>""")
    steps = [
        ("hover", {"ref": "Move"}, "mousemove"),
        ("hover", {"ref": "Inside"}, "mouseenter"),
        ("hover", {"ref": "Leave"}, None),
        ("hover", {"ref": "Idle"}, "mouseleave"),
        ("click", {"ref": "First"}, None),
        ("click", {"ref": "Idle"}, "blur"),
        ("fill", {"ref": "Second", "value": "a"}, "beforeinput"),
    ]

    for tool, args, event in steps:
        reply = agent.call(f"browser_{tool}", **args | {"ref": page.ref(args["ref"])})
        assert not event or f"After {event}" in inner(reply), (tool, args)
        assert not reply.get("busy")


def test_work_that_is_passed_on_by_frames_promises_messages_and_observers_is_awaited(agent, visit):
    page = visit("""<p id="out"></p><button onclick="draw(3)">Draw</button>
        <button onclick="box.style.width = '90px'">Widen</button><p id="box" style="width: 50px"></p><script>
        const {port1, port2} = new MessageChannel();
        port1.onmessage = ({data}) => (data ? draw(data - 1) : (out.innerText = "Drawn"));
        const draw = (left) => requestAnimationFrame(async () => {
            for (let turn = 0; turn < 5; turn++) await null;
            port2.postMessage(left);
        });
        new ResizeObserver(([{contentRect}]) => (box.innerText = `${contentRect.width} wide`)).observe(box);
        </script>""")

    assert "Drawn" in inner(agent.call("browser_click", ref=page.ref("Draw")))
    assert "90 wide" in inner(agent.call("browser_click", ref=page.ref("Widen")))


def test_what_follows_a_picture_s_load_or_an_animation_s_end_is_awaited(agent, visit, site):
    site.slow("/picture", 0.1)
    ways = {
        "Handler": "Object.assign(new Image(), {src: '/picture', onerror: show})",
        "Promise": "animate({color: ['red', 'blue']}, 80).finished.then(show)",
        "Event": "animate({color: ['red', 'blue']}, 80).onfinish = show",
        "Transition": "style.color = 'red'; getAnimations()[0].finished.then(show)",
    }
    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, code in ways.items())
    page = visit(f"""<style>button {{ transition: color 80ms }}</style>{buttons}<p id="out"></p><script>
        const show = () => void setTimeout(() => out.innerText = `Shown ${{log.push(0)}}`, 60)</script>""")

    for count, name in enumerate(ways, 1):
        assert f"Shown {count}" in inner(agent.call("browser_click", ref=page.ref(name))), name


def test_what_follows_a_load_a_callback_or_an_event_in_a_shadow_tree_is_awaited(agent, visit):
    ways = {
        "Style": "document.head.append(make('link', {rel: 'stylesheet', href: '/none', onerror: show}))",
        "Frame": "document.body.append(make('iframe', {srcdoc: '', onload: show}))",
        "Canvas": "make('canvas').toBlob(show)",
        "Stream": "new Response(new Blob(['a']).stream()).text().then(show)",
    }
    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, code in ways.items())
    page = visit(f"""{buttons}<p id="host"></p><p id="out"></p><script>
        const make = (tag, settings) => Object.assign(document.createElement(tag), settings);
        const show = () => void setTimeout(() => out.innerText = `Shown ${{log.push(0)}}`, 60);
        host.attachShadow({{mode: "open"}}).append(make("input", {{type: "checkbox", ariaLabel: "Box"}}));
        host.shadowRoot.firstChild.onchange = show</script>""")

    for count, name in enumerate([*ways, "Box"], 1):
        assert f"Shown {count}" in inner(agent.call("browser_click", ref=page.ref(name))), name


def test_an_element_that_gets_its_shadow_root_later_is_told(agent, visit):
    page = visit("""<late-part></late-part><button onclick="define()">Load</button><script>
        const define = () => customElements.define("late-part", class extends HTMLElement {
            connectedCallback() { this.attachShadow({mode: "closed"}).append("Upgraded") }
        })</script>""")

    assert "Upgraded" in inner(agent.call("browser_click", ref=page.ref("Load")))


def test_a_button_that_is_drawn_anew_under_the_pointer_is_clicked_once(agent, visit):
    ways = {
        "Raised": 'onmouseenter="parentNode.append(this)"',
        "Pressed": 'onmousedown="parentNode.append(this)"',
        "Redrawn": 'onmousedown="innerHTML = innerHTML"',
    }
    button = '<p><button onclick="log.push(innerText)" {1}><b>{0}</b></button>'
    page = visit("".join(button.format(*way) for way in ways.items()))

    for name in ways:
        agent.call("browser_click", ref=page.ref(name))

    assert page.log == list(ways)


def test_work_that_follows_a_layout_a_scroll_a_script_or_an_interval_is_awaited(agent, visit, site):
    site.route("/library.js", Response("", type="text/javascript"))
    ways = {
        "Reveal": "rule.hidden = false",
        "Slide": "track.scrollBy({left: 300, behavior: 'smooth'})",
        "Fetch": "head.append(Object.assign(createElement('script'), {src: '/library.js', onload: fetched}))",
        "Poll": "track.dispatchEvent(new Event('scroll')); poll()",
    }
    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, code in ways.items())
    page = visit(f"""{buttons}<p id="out"></p><hr id="rule" hidden>
        <div id="track" style="width: 300px; overflow: hidden"><hr style="width: 900px"></div><script>
        const later = (name) => setTimeout(() => out.innerText = `After ${{name}}`, 100);
        const fetched = () => later("Fetch");
        const poll = (end = Date.now() + 400, timer = setInterval(() =>
            Date.now() > end && (clearInterval(timer), out.append("After Poll")), 100)) => timer;
        track.onscroll = () => !log.length && log.push(later(track.scrollLeft === 300 && "Slide"));
        new IntersectionObserver((all) => all.at(-1).isIntersecting && later("Reveal")).observe(rule);
        </script>""")

    for name in ways:
        assert f"After {name}" in inner(agent.call("browser_click", ref=page.ref(name)))


def test_a_blank_page_that_a_timer_fills_is_waited_for(visit):
    shown = visit("<script>setTimeout(() => document.body.append('Ready'), 300)</script>").shown

    assert inner(shown) == "Ready"


@pytest.mark.parametrize(
    ("tool", "args", "news"),
    [
        ("click", {"ref": 'button "Add"'}, "Added"),
        ("click", {"ref": 'button "Remove"'}, '~ gone: button "Remove"'),
        ("fill", {"ref": "textbox", "value": "Ada"}, "Ada"),
    ],
    ids=["text", "removal", "value"],
)
def test_an_unobserved_action_s_effect_is_not_put_down_to_the_next(agent, visit, tool, args, news):
    page = visit("""<p><button onclick="out.innerText = 'Added'">Add</button><p id="out">
        <p><input aria-label="Name"><p><button onclick="this.remove()">Remove</button>
        <p><button>Idle</button>""")
    agent.call(f"browser_{tool}", observe=False, **args)

    idle = agent.call("browser_hover", ref=page.ref("Idle"))

    assert (inner(idle), idle["changed"]) == ("", False)
    assert news in idle["meanwhile"]
    assert "meanwhile" not in agent.call("browser_click", ref=page.ref("Idle"))


def problems(reply):
    return [(each["kind"], each["text"]) for each in reply.get("problems", [])]


def test_an_action_tells_the_problems_that_it_set_off_and_no_others(agent, visit, site):
    site.route("/broken", Response("No", status=500))
    site.route("/feed", Response("No", status=503))
    site.route("/fine", {})
    site.route(
        "/after-picture", lambda _: str(wait_until(lambda: any(each.query for each in site.seen("/fine"))))
    )
    ways = {
        "throws": ("null.total", "exception", "TypeError"),
        "throws later": ("setTimeout(() => { throw Error('Late') }, 150)", "exception", "Late"),
        "rejects": ("fetch('/fine').then(() => { throw Error('Unread') })", "exception", "Unread"),
        "posts": ("fetch('/broken?token=hunter2hunter2', {method: 'POST'})", "request", "POST http"),
        "asks": (
            "const r = new XMLHttpRequest(); r.open('GET', '/broken'); r.send()",
            "request",
            "/broken 500",
        ),
        "draws": (
            """Object.assign(new Image(), {src: '/broken?picture', onerror: () => fetch('/fine?failed')});
            fetch('/after-picture')""",
            "request",
            "picture 500",
        ),
    }
    buttons = "".join(f'<button onclick="{code}">{name}</button>' for name, (code, *_) in ways.items())
    page = visit(f"""{buttons}<button onclick="setTimeout(() => console.error('Logged'), 200)">waits</button>
        <button onclick="for (let n = 0; n < 9; n++) fetch('/broken?' + n)">floods</button><script>
        setInterval(() => {{ fetch("/feed"); Promise.reject(Error("Own"));
            throw Error(`Tick ${{log.push(0)}}`) }}, 70)
        </script>""")
    page.wait_for(f"log.length > {len(page.log) + 2}")

    for name, (_, kind, words) in [*ways.items(), ("throws", ways["throws"])]:
        told = problems(agent.call("browser_click", ref=page.ref(name)))
        assert [(each, words in text) for each, text in told] == [(kind, True)], (name, told)
        assert "hunter2" not in str(told)
    assert problems(agent.call("browser_click", ref=page.ref("waits"))) == []
    assert len(problems(agent.call("browser_click", ref=page.ref("floods")))) == 5


def test_a_new_page_s_problems_are_those_of_the_action_that_led_there(agent, visit, site):
    broken = site.page(
        "<h1>Cart</h1><script src='/missing.js'></script><script>throw Error('No cart')</script>"
    )
    page = visit(f'<a href="{broken}">Cart</a>')

    told = problems(agent.call("browser_click", ref=page.ref("Cart")))

    assert "problems" not in page.shown
    assert [kind for kind, _ in told] == ["exception", "request"]
    assert ("No cart" in told[0][1], told[1][1]) == (True, f"GET {site.url('/missing.js')} 404")


def test_an_application_that_builds_its_page_in_steps_is_shown_whole(visit, site):
    site.slow("/step", 0.1)
    page = visit(
        """<h1>Notebook</h1><p id="out"></p><script>
        const pause = () => new Promise((done) => setTimeout(done, 150));
        onload = () => fetch("/step").then(pause).then(() => fetch("/step?2")).then(pause)
            .then(() => out.innerText = "First cell")</script>""",
        active=True,
    )

    assert ("First cell" in inner(page.shown), page.shown.get("busy")) == (True, None)


def test_text_is_not_gone_while_a_frame_that_shows_it_is_arriving(agent, visit, site):
    page = visit("<iframe id='panel'></iframe>")
    page.evaluate(f"panel.src = '{site.slow('/panel', 0.3, 'Working')}'")
    wait_until(lambda: site.seen("/panel"), "the frame's request")

    assert agent.fails("browser_wait", textGone="Working", timeoutMs=800).code == "timeout"


def test_every_page_of_a_partial_reading_says_so(agent, visit, site):
    refuses = site.route("/refuses", Response("Private", headers={"X-Frame-Options": "DENY"}))
    visit(f"<iframe src='{refuses}'></iframe>{'<p>A line of the report.' * 60}")
    pages = [agent.call("browser_snapshot", maxBytes=500)]
    while "cursor" in pages[-1]:
        pages.append(agent.call("browser_snapshot", cursor=pages[-1]["cursor"], maxBytes=500))

    assert len(pages) > 2
    assert all(each.get("partial") for each in pages)


def test_a_poll_that_a_click_starts_is_awaited_once_and_makes_the_reply_busy_if_it_goes_on(agent, visit):
    page = visit("""<p id="out"></p><button onclick="poll(1)">Quick</button>
        <button onclick="poll(99)">Slow</button>
        <script>function poll(left) {
            out.innerText = "Job accepted";
            const id = setInterval(() => --left || (clearInterval(id), out.innerText = "Ready"), 350);
        }</script>""")

    quick, slow = (agent.call("browser_click", ref=page.ref(name)) for name in ("Quick", "Slow"))

    assert ("Ready" in inner(quick), quick.get("busy")) == (True, None)
    assert slow["busy"]


def test_a_page_that_shows_only_its_header_is_awaited_until_a_timer_fills_it(agent, site):
    url = site.page("""<header><a href="/">Home</a></header><h1>Orders</h1><div id="app"></div>
        <script>setTimeout(() => app.innerText = "Two are open", 400)</script>""")

    assert "Two are open" in inner(agent.call("browser_navigate", url=url))


def test_a_page_still_hears_of_a_failure_that_it_does_not_handle(agent, visit):
    page = visit("""<button onclick="navigator.permissions.query({name: 'none'})">Ask</button>
        <script>const failure = new Promise((resolve) => (onunhandledrejection = resolve))</script>""")

    agent.call("browser_click", ref=page.ref("Ask"))

    assert page.evaluate("failure.then((event) => event.reason.name)") == "TypeError"
