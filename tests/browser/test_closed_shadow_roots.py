"""Closed shadow roots, which only an extension can enter, are read and used like open ones."""

import pytest

from tests.support.replies import controls

pytestmark = pytest.mark.one_tab


def test_slots_and_closed_shadow_roots_show_each_control_once(agent, visit):
    page = visit("""<x-outer><button slot="action" onclick="log.push('slotted')">Slotted</button>
            <button slot="nowhere">Unassigned</button></x-outer>
        <x-closed></x-closed><div id="plain"></div>
        <script>
        const define = (name, mode, html) => customElements.define(name, class extends HTMLElement {
            constructor() { super(); this.attachShadow({mode}).innerHTML = html; }
        });
        define("x-inner", "open", "<p><slot></slot><slot name=none><a href=/>Fallback</a></slot>");
        define("x-outer", "open", "<x-inner><slot name=action></slot></x-inner>");
        define("x-closed", "closed", `<label for=f>Sealed field</label>
            <input id=f oninput="log[1] = this.value">`);
        plain.attachShadow({mode: "closed"}).innerHTML =
        `<button onclick="log.push('div')">In a div</button>`;
        </script>""")

    assert [c.name for c in controls(page.snapshot())] == ["Slotted", "Fallback", "Sealed field", "In a div"]
    agent.call("browser_click", ref=page.ref("Slotted"))
    agent.call("browser_fill", ref=page.ref("Sealed field"), value="typed")
    agent.call("browser_click", ref=page.ref("In a div"))
    assert page.log == ["slotted", "typed", "div"]


def test_custom_form_controls_and_suggestions_are_read_and_used(agent, visit):
    page = visit("""<form id="f" onformdata="log.push('gathered')">
        <label for="a">Agree</label><x-box id="a"></x-box><label>News <x-mute name="news"></x-mute></label>
        <label>Spam <x-shut></x-shut></label><input id="town" list="towns" aria-label="Town">
        <datalist id="towns"><option value="Graz"><option value="LNZ">Linz</datalist></form><script>
        for (const tag of ["x-box", "x-mute", "x-shut"])
        customElements.define(tag, class extends HTMLElement {
            static formAssociated = true;
            constructor() {
                super();
                const inner = Object.assign(this.attachInternals(), {role: "checkbox"});
                const style = tag === "x-box" ? ":host(:state(checked)) {background: red}" : "";
                this.attachShadow({mode: "closed"}).innerHTML =
                    `<style>:host {display: inline-block; padding: 8px; border: solid} ${style}</style>`;
                this.onclick = () => {
                    inner.ariaChecked = this.on = !this.on;
                    inner.setFormValue(this.on ? "on" : null);
                    if (style) inner.states[this.on ? "add" : "delete"]("checked");
                    log.push(tag);
                };
            }
        })</script>""")

    for name in ("Agree", "News", "Agree"):
        agent.call("browser_fill", ref=f'checkbox "{name}"', value="true")
    assert agent.fails("browser_fill", ref='checkbox "Spam"', value="false").code == "page_action_failed"
    agent.call("browser_fill", ref='combobox "Town"', value="Graz")

    assert (page.log, page.value("#town")) == (["x-box", "x-mute"], "Graz")
    text = page.snapshot()
    assert [c.states for c in controls(text) if c.role == "checkbox"] == [
        ["checked"],
        ["checked"],
        ["state unknown"],
    ]
    assert 'options: "Graz", "LNZ (Linz)"' in text
    assert agent.call("browser_find", text="Linz")["total"] == 1
