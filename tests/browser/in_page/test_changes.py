"""A reply about changes leads with what matters, keeps its context, and tells each change once and truly."""

import pytest

from tests.support.replies import inner

MENU = '<div style="position: absolute; top: 100%; z-index: 1"><button>Archive</button></div>'
ROWS = """const rows = () => Array.from({length: 100}, (_, n) =>
    `<tr><td>Order ${n}${`<td>${Math.random()}`.repeat(columns)}`).join("");"""


@pytest.mark.parametrize(
    "script",
    [
        "grid.innerHTML = rows(); anchor.insertAdjacentHTML('beforeend', menu)",
        "app.innerHTML = `<table>${rows()}</table><div style='position: relative'>More${menu}</div>`",
        "for (const cell of grid.querySelectorAll('td')) cell.innerText = Math.random();"
        "anchor.insertAdjacentHTML('beforeend', menu)",
    ],
    ids=["beside the rows", "drawn anew with them", "after more changes than are noted"],
)
def test_a_menu_comes_before_rows_that_refresh(agent, visit, script):
    visit(f"""<button id="go">Open</button><div id="app"><table id="grid"></table>
        <div id="anchor" style="position: relative">More</div></div><script>const columns = 20; {ROWS}
        const menu = '{MENU}'; grid.innerHTML = rows(); go.onclick = () => {{ {script} }}</script>""")

    text = inner(agent.call("browser_click", ref='button "Open"'))

    assert 'button "Archive"' in next(line for line in text.split("\n") if not line.startswith("~ "))
    assert text.count("Archive") == 1


def test_a_changed_figure_comes_with_what_it_stands_for(agent, visit):
    page = visit("""<button onclick="for (const each of [a, b, c, d]) each.innerText++">Refresh</button>
        <dl><dt>Open<dd>1<dt>Closed<dd id="a">10</dl>
        <article><h3>Kettle</h3><div><div>In stock</div><div id="b">20</div></div></article>
        <div><div id="c">30</div><div>Visitors</div></div>
        <table><tr><th>Item<th>Left<tr><td>Nails<td id="d">40<tr><td>Screws<td>7</table>""")

    assert inner(agent.call("browser_click", ref=page.ref("Refresh"))).split("\n") == [
        '~ near "Closed":',
        "11",
        '~ near "Kettle", "In stock":',
        "21",
        '~ near "Visitors":',
        "31",
        '~ columns: "Item | Left"',
        "| Nails | 41 |",
    ]


def test_a_changed_label_of_a_chart_is_told_without_the_others(agent, visit):
    page = visit("""<button onclick="sum.firstChild.data++">Add</button><svg height="60">
        <text y="15">Spring</text><text y="35">Summer</text><text y="55" id="sum">41</text></svg>""")

    lines = inner(agent.call("browser_click", ref=page.ref("Add"))).split("\n")

    assert [line for line in lines if not line.startswith("~ ")] == ["42"]


def test_a_change_of_style_that_changes_the_words_is_told(agent, visit):
    page = visit("""<style>.done {text-decoration: line-through} .out::after {content: " Sold out"}</style>
        <button onclick="task.className = 'done'; item.classList.toggle('out')">Go</button>
        <p id="task">Buy milk</p><p id="item">Kettle</p>""")

    assert inner(agent.call("browser_click", ref=page.ref("Go"))) == "~~Buy milk~~\nKettle Sold out"
    assert inner(agent.call("browser_click", ref=page.ref("Go"))) == '~ gone: "Sold out"'


@pytest.mark.parametrize("script", ["bar.remove()", "bar.hidden = true", "bar.innerText = 'Sent'"])
def test_every_control_that_goes_is_named(agent, visit, script):
    buttons = "".join(f"<button>{name}</button>" for name in ("Cut", "Copy", "Drop", "Drop"))
    page = visit(f'<button onclick="{script}">Send</button><div id="bar">{buttons}</div>')

    text = inner(agent.call("browser_click", ref=page.ref("Send")))

    assert (
        text.split("\n")[-1] == '~ gone: button "Cut", button "Copy", 2 \N{MULTIPLICATION SIGN} button "Drop"'
    )


def test_a_sentence_of_several_text_nodes_is_gone_as_one(agent, visit):
    visit("""<p id="words"></p><button onclick="words.replaceChildren()">Clear</button>
        <script>words.append("Ripe ", "mango", "s")</script>""")

    assert inner(agent.call("browser_click", ref='button "Clear"')) == '~ gone: "Ripe mangos"'


def test_work_that_the_browser_does_for_the_page_is_awaited(agent, visit):
    page = visit("""<p id="out"></p><button onclick="query()">Query</button>
        <button onclick="new Blob(['a']).text().then(() => later('Read'))">Read</button>
        <button onclick="load()">Load</button><script>
        const later = (words) => setTimeout(() => out.innerText = `${words} done`, 100);
        const query = () => Object.assign(indexedDB.open(`shop ${Math.random()}`), {
            onupgradeneeded: ({target}) => target.result.createObjectStore("orders"),
            onsuccess: ({target}) => target.result.transaction("orders").objectStore("orders").count()
                .onsuccess = () => later("Query"),
        });
        const load = () => Object.assign(new FileReader(), {onload: () => later("Load")})
            .readAsText(new Blob(["a"]));
        </script>""")

    for name in ("Query", "Read", "Load"):
        assert f"{name} done" in inner(agent.call("browser_click", ref=page.ref(name)))


def test_a_page_that_has_put_off_its_answer_is_not_called_unchanged(agent, visit):
    page = visit("""<button>Dead</button> <button onclick="setTimeout(() => {}, 60_000)">Timer</button>
        <button onclick="requestIdleCallback(() => {})">Idle</button>""")

    replies = [agent.call("browser_click", ref=page.ref(name)) for name in ("Dead", "Timer", "Idle")]

    assert [reply.get("changed") for reply in replies] == [False, None, None]


def test_a_page_with_a_canvas_is_not_called_unchanged(agent, visit):
    page = visit("""<button onclick="chart.getContext('2d').fillRect(0, 0, 99, 99)">Draw</button>
        <canvas id="chart"></canvas>""")

    assert "changed" not in agent.call("browser_click", ref=page.ref("Draw"))


def test_an_animation_that_is_played_again_is_awaited_again(agent, visit):
    page = visit("""<button onclick="motion.play()">Replay</button><p id="out">Idle</p><script>
        const motion = out.animate({translate: "9px"}, {duration: 150, fill: "forwards"});
        motion.finish()</script>""")

    agent.call("browser_click", ref=page.ref("Replay"))

    assert page.evaluate("motion.playState") == "finished"


@pytest.mark.parametrize("write", ["out.firstChild.data = text", "out.textContent = text"])
def test_every_line_of_a_changed_text_is_told(agent, visit, write):
    page = visit(f"""<button onclick="{write}">Show</button><pre id="out">old\nwords</pre>
        <script>var text = "first\\n\\n  second\\nthird"</script>""")

    assert inner(agent.call("browser_click", ref=page.ref("Show"))).split()[-3:] == [
        "first",
        "second",
        "third",
    ]


@pytest.mark.parametrize("item", ["Milk", "<p>Buy milk</p><p>Two litres</p>"])
def test_an_item_that_is_drawn_anew_in_another_list_is_not_gone(agent, visit, item):
    visit(f"""<ul id="todo"><li>{item} <button onclick="done.innerHTML = todo.innerHTML; todo.innerHTML = ''">
        Move</button></ul><ul id="done"></ul>""")

    assert "gone" not in inner(agent.call("browser_click", ref="button"))


@pytest.mark.parametrize("news", ["Task 11", "Could not keep Task 1 here"])
def test_an_item_is_gone_although_new_words_include_its_own(agent, visit, news):
    visit(f"""<ul><li id="item">Task 1<li>Task 2</ul><p id="out"></p>
        <button onclick="item.remove(); out.innerText = '{news}'">Go</button>""")

    assert '~ gone: "Task 1"' in inner(agent.call("browser_click", ref="button"))
