"""Properties of the whole catalogue. Calls are drawn from the declarations, so a new tool is included."""

import json
import random
import re

from bbridge.core.errors import ToolError
from bbridge.tools.catalog import TOOLS
from tests.support.agent import parsed

SEED = 14
# Reading is cheap, and is where a secret would come out.
READS, ACTIONS = 3, 1
# Each pair has one length, so that the pages are laid out alike.
SECRETS = [("Kq7-walrus-91", "4556737586899855"), ("Zx2-heron5-40", "5425233430109903")]
IN_FRAME, IN_OWN_TAB = "blocked-frame-marker", "own-tab-marker"

PAGE = """<body style="font: 14px monospace"><main>
<input id="key" type="password" aria-label="Key" onchange="repeat(this.value)">
<input autocomplete="cc-number" aria-label="Card" value="{card}"><textarea aria-label="Notes"></textarea>
<button onclick="repeat(key.value)">Again</button><a id="link" href="/file" download>File</a>
<div id="echo"></div><iframe src="{frame}" height="40"></iframe></main>
<script>
function repeat(secret) {{
  document.title = "Hello " + secret;
  history.replaceState(null, "", "?as=" + secret);
  console.log("signed in with", secret, "{card}");
  fetch("/file?as=" + secret);
  echo.innerHTML = `<p>Echo ${{secret.slice(0, 5)}}<b>${{secret.slice(5)}}</b>
    <a href="/?as=${{secret}}">more</a>
    <img alt="${{secret}}" width="9" height="9"><select aria-label="Pick"><option>${{secret}}</select>
    <input aria-label="Copy" value="${{secret}}"><i title="${{secret}}" onclick="">?</i>
    <style>#echo::after {{ content: "${{secret}}" }}</style>
    <table><tr><th>Kind<th>Value<tr><td>Card<td>{card}<tr><td>Key<td>${{secret}}</table>`;
}}
</script>"""
MARKED = """<title>{0}</title><h1>{0}</h1><table><tr><th>{0}<tr><td>{0}</table><button>{0}</button>
<script>console.log("{0}"); fetch("/file?{0}")</script>"""
# What differs between any two visits.
INCIDENTAL = re.compile(r'(?<=\bs)\d+(?=:[ec])|"(?:tabId|id|gen|ms|at|cursor|bytes)": (?:"[^"]*"|\d+)')


class Drawing:
    """Arguments for a tool: by name where a value must mean something, and else by type."""

    def __init__(self, site):
        self.random = random.Random(SEED)
        guesses = ["Kq7-w", "Echo K", "45567", "-marker"]
        fields = [f'textbox "{name}"' for name in ("Key", "Card", "Notes", "Copy")]
        self.by_name = {
            "ref": [*fields, 'button "Again"', 'link "File"', "table", "main", "iframe"],
            "to": fields,
            # A target that cannot serve is waited for.
            **{f"browser_{tool}.ref": fields for tool in ("fill", "type", "press", "drag")},
            "browser_download.ref": ['link "File"'],
            "url": [site.url("/file"), site.url("/frame", "b.test")],
            "key": ["Backspace", "Shift+Home", "Control+a", "ArrowLeft", "Tab"],
            "regex": ["Kq7", "Echo [A-M]", r"4\d{3}", "marker", "."],
            "text": guesses,
            "textGone": guesses,
            "filter": guesses,
            "role": ["textbox", "button", "heading"],
            # No reply may depend on which of two things came first.
            "timeoutMs": [15_000],
            "browser_wait.timeoutMs": [50],
            "browser_routine.action": ["list"],
            **dict.fromkeys(("routine", "params"), ({},)),
            "each": [[{}]],
            "browser_routine.steps": [[1]],
            "maxBytes": [300, 4000],
            "files": [[{"name": "a.txt", "text": "a"}]],
            "steps": [[{"tool": "browser_read"}, {"tool": "browser_find", "args": {"regex": "."}}]],
        }

    def value(self, tool, name):
        schema = tool.arguments[name].schema
        by_type = {"boolean": [True, False], "integer": [1, 2], "number": [20, 90], "array": [[]]}
        named = self.by_name.get(f"{tool.name}.{name}") or self.by_name.get(name)
        choices = named or schema.get("enum") or by_type.get(schema["type"], ["x"])
        return self.random.choice(choices)

    def arguments(self, tool):
        left_out = ("tabId", "cursor", "id", "active", "waitFor", "pick")
        names = [name for name in tool.arguments if name not in left_out]
        for _ in range(500):
            wanted = [name for name in names if tool.arguments[name].required or self.random.random() < 0.4]
            drawn = {name: self.value(tool, name) for name in wanted}
            try:
                tool.coerce(drawn | ({"tabId": 1} if "tabId" in tool.arguments else {}))
            except ToolError:
                continue
            return drawn
        raise AssertionError(f"Give {tool.name}'s arguments some values in by_name.")


def drawn_calls(site):
    """The tools that leave the page come last, so that the others find the secrets there."""
    drawing = Drawing(site)
    calls = [
        (tool, drawing.arguments(tool))
        for tool in TOOLS.values()
        for _ in range(READS if tool.read_only and "message" not in tool.arguments else ACTIONS)
    ]
    drawing.random.shuffle(calls)
    plain = [(tool, {}) for tool in TOOLS.values() if tool.read_only and not tool.one_of + tool.any_of]
    last = ["browser_navigate", "browser_tab_open", "browser_ask_user", "browser_tab_close"]
    return sorted(plain + calls, key=lambda call: last.index(call[0].name) if call[0].name in last else -1)


def replies_of(agent, person, site, password, card):
    address = site.route("/account", PAGE.format(card=card, frame=site.url("/frame", "b.test")))
    tab = person.browser.tab(agent.call("browser_tab_open", url=address, active=True)["tabId"])
    tab.fill("#key", password)
    tab.press("Tab")
    assert password in tab.text("#echo")
    replies = []
    for tool, args in drawn_calls(site):
        place = {"tabId": tab.id} if "tabId" in tool.arguments else {}
        if tool.name == "browser_ask_user":
            asking = agent.start(tool.name, **args, **place)
            person.sees(".question .done")
            person.popup.click(".question .done")
            result = asking.result()
        else:
            result = agent.raw(tool.name, **args, **place)
        replies.append(
            f"{tool.name} {args}: {json.dumps(json.loads(result.content[0].text), ensure_ascii=False)}"
        )
    for left in parsed(agent.raw("browser_tab_list"))["tabs"]:
        person.browser.tab(left["id"]).close()
    return replies


def test_no_reply_holds_a_marker_or_depends_on_a_secret(connect, person, site):
    agent = connect("--permission", "navigate-allowlist")
    person.preset(**person.settings | {"blockedSites": ["b.test"]})
    site.route("/file", {"some": "data"})
    site.route("/frame", MARKED.format(IN_FRAME))
    own = person.browser.open_tab(site.route(f"/{IN_OWN_TAB}", MARKED.format(IN_OWN_TAB)))

    runs = [replies_of(agent, person, site, *secrets) for secrets in SECRETS]
    at_own_tab = [
        agent.raw(tool.name, **args, tabId=own.id).content[0].text
        for tool, args in drawn_calls(site)
        if "tabId" in tool.arguments
    ]

    pieces = [secret[at : at + 6] for pair in SECRETS for secret in pair for at in range(len(secret) - 5)]
    for reply in (*runs[0], *runs[1], *at_own_tab):
        assert not [marker for marker in (IN_FRAME, IN_OWN_TAB, *pieces) if marker in reply], reply
    assert any("Echo ••••" in reply for reply in runs[0])
    first, second = ([INCIDENTAL.sub("", reply) for reply in run] for run in runs)
    assert [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]] == []
