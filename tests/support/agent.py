"""The official Python MCP client, callable from ordinary test code and from any thread."""

import json
import ssl
import threading
from contextlib import ExitStack, asynccontextmanager
from functools import cache
from urllib.parse import quote

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from .declared import check_reply

MODERN, LEGACY = "2026-07-28", "2025-11-25"


class ToolFailed(Exception):
    def __init__(self, result):
        self.result = result
        self.code, self.message, self.hint = (result["error"][key] for key in ("code", "message", "hint"))
        super().__init__(f"{self.code}: {self.message} ({self.hint})")


class Agent:
    """`gateway` is a Gateway, a base URL, or the mcp package's StdioServerParameters."""

    checks_replies = False  # Set for each test that has a real browser.

    def __init__(
        self,
        gateway,
        token=None,
        browser_id=None,
        name=None,
        revision=MODERN,
        ca_file=None,
        auth=None,
        query="",
    ):
        self.calls = 0
        self.bytes = 0
        self._lock = threading.Lock()
        self._stack = ExitStack()
        mode = "legacy" if revision == LEGACY else revision
        if hasattr(gateway, "command"):
            connecting = Client(gateway, mode=mode, validate_tool_results=False)
        else:
            url = _mcp_url(getattr(gateway, "url", gateway), browser_id, name, query)
            connecting = _over_http(url, token or getattr(gateway, "token", None), mode, ca_file, auth)
        self._portal = self._stack.enter_context(start_blocking_portal())
        try:
            self.client = self._stack.enter_context(self._portal.wrap_async_context_manager(connecting))
        except BaseException:
            self.close()
            raise

    def start(self, tool, /, **args):
        """Begin a call and return its concurrent.futures.Future; cancelling that cancels the call."""
        return self._portal.start_task_soon(self._call, tool, args)

    def raw(self, tool, /, **args):
        return self.start(tool, **args).result()

    def call(self, tool, /, **args):
        return parsed(self.raw(tool, **args))

    def text(self, tool, /, **args):
        """The reply as it was sent, for an agent that asked for `format=text`."""
        result = self.raw(tool, **args)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def fails(self, tool, /, **args):
        try:
            result = self.call(tool, **args)
        except ToolFailed as failure:
            return failure
        raise AssertionError(f"{tool} succeeded: {str(result)[:2000]}")

    def tools(self):
        return self._portal.call(self.client.list_tools).tools

    def close(self):
        self._stack.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    async def _call(self, tool, args):
        result = await self.client.call_tool(tool, args)
        with self._lock:
            self.calls += 1
            self.bytes += sum(len(block.text.encode()) for block in result.content if block.type == "text")
        if self.checks_replies and result.content[0].text.startswith("{"):
            check_reply(tool, json.loads(result.content[0].text))
        return result


def parsed(result):
    """A CallToolResult's JSON; raises ToolFailed for an error."""
    value = json.loads(result.content[0].text)
    if result.is_error:
        raise ToolFailed(value)
    return value


def _mcp_url(base, browser_id, name, query):
    url = base.rstrip("/").removesuffix("/mcp") + "/mcp" if "/mcp/" not in base else base
    query = "&".join(filter(None, [name and f"agent={quote(name)}", query]))
    return url + (f"/{browser_id}" if browser_id else "") + (f"?{query}" if query else "")


@cache
def _tls(ca_file):
    return ssl.create_default_context(cafile=ca_file)


@asynccontextmanager
async def _over_http(url, token, mode, ca_file, auth):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx2.AsyncClient(
        headers=headers, auth=auth, timeout=60, verify=_tls(ca_file), trust_env=False
    ) as http:
        transport = streamable_http_client(url, http_client=http, keep_open_on_network_error=True)
        async with Client(transport, mode=mode, validate_tool_results=False) as client:
            yield client
