"""Whole jobs in a real Django admin, checked against its database."""

import json
import os
import subprocess

import pytest

from tests.support.django_admin import PASSWORD, do_the_job
from tests.support.replies import control, inner, line_with, ref
from tests.support.site import ROOT


@pytest.mark.parametrize(
    "revision", ["2026-07-28", pytest.param("2025-11-25", marks=pytest.mark.once("firefox"))]
)
def test_an_agent_logs_in_and_adds_a_user(new_agent, django, revision):
    agent = new_agent(revision=revision)
    agent.call("browser_navigate", url=django.url)
    login = agent.call("browser_snapshot")
    agent.call("browser_fill", ref=ref(login, "Username:"), value="admin")
    agent.call("browser_type", ref=ref(login, "Password:"), text=PASSWORD)
    index = agent.call("browser_press", key="Enter")
    form = agent.call("browser_click", ref=ref(line_with(index, 'link "Users"'), "Add"))
    for name, value in {"Username:": "ada", "Password:": "tr0ub4dor", "confirmation": "tr0ub4dor"}.items():
        agent.call("browser_fill", ref=ref(form, name, "textbox"), value=value)
    saved = agent.call("browser_click", ref=ref(form, "Save", "button"))

    assert django.users()["ada"] == ("", True)
    assert "was added successfully" in inner(saved)


@pytest.mark.parametrize(("form", "most_bytes"), [("json", 20_000), ("text", 16_000)])
def test_the_whole_job_takes_eight_calls_and_few_bytes(new_agent, django, form, most_bytes):
    agent = new_agent(query=f"format={form}")
    confirmation = do_the_job(agent.text if form == "text" else agent.call, django.url)

    assert django.job_is_done()
    assert "Successfully deleted 5 users" in inner(confirmation)
    assert agent.calls <= 8
    assert agent.bytes <= most_bytes


@pytest.mark.once("chromium")
def test_the_typescript_client_lists_the_tools_and_takes_a_snapshot(shared_gateway, browser, django):
    endpoint = f"{shared_gateway.url.rstrip('/')}/mcp/{browser.name}?agent=typescript"
    output = subprocess.check_output(
        ["node", ROOT / "tests" / "support" / "typescript_client.mjs", endpoint, django.url],
        env={**os.environ, "BEARER": shared_gateway.token},
        timeout=60,
    )
    seen = json.loads(output)

    assert len(seen["tools"]) == 31
    assert control(seen["snapshot"], "Username:").role == "textbox"
