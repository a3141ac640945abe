import http.client
import json
import re
import socket
from contextlib import closing
from dataclasses import dataclass

import psutil

from tests.support.agent import Agent
from tests.support.fake_browser import FakeBrowser

OTHER_TOKEN = "another-token-0123456789"
JSON_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@dataclass
class Pair:
    agent: Agent
    browser: FakeBrowser

    def exchange(self, tool, result, /, **args):
        """Make a call that the browser answers with `result`; returns its request and the CallToolResult."""
        call = self.agent.start(tool, **args)
        request = self.browser.receive()
        self.browser.answer(request, result)
        return request, call.result(20)

    def sent(self, tool, /, **args):
        return self.exchange(tool, {}, **args)[0]["params"]

    def shown(self, tool, result, /, **args):
        return json.loads(self.exchange(tool, result, **args)[1].content[0].text)

    def works(self):
        return self.shown("browser_tab_list", {"hiddenNonOwned": 3}) == {"hiddenNonOwned": 3}


def fetch(gateway, path="/mcp", body=PING, bearer=None, headers=None, method="POST", port=None):
    """One HTTP request; the response has `.body`."""
    headers = JSON_HEADERS | ({"Authorization": f"Bearer {bearer}"} if bearer else {}) | (headers or {})
    content = None if method == "GET" else json.dumps(body) if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection("127.0.0.1", port or gateway.port, timeout=20)) as connection:
        connection.request(method, path, content, headers)
        response = connection.getresponse()
        response.body = response.read()
    return response


def tool_call(tool, **arguments):
    return {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    }


def request_head(path, bearer, length):
    """The headers of a POST; no length means a chunked body."""
    size = "Transfer-Encoding: chunked" if length is None else f"Content-Length: {length}"
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {bearer}", size]
    return "\r\n".join(
        [*lines, *(f"{name}: {value}" for name, value in JSON_HEADERS.items()), "", ""]
    ).encode()


def dial(gateway, source="127.0.0.1"):
    return socket.create_connection(("127.0.0.1", gateway.port), timeout=20, source_address=(source, 0))


def post_unread(gateway, path, message):
    """Send a request, and leave reading its response to the caller."""
    body, connection = json.dumps(message).encode(), dial(gateway)
    connection.sendall(request_head(path, gateway.token, len(body)) + body)
    return connection


def status_of(connection):
    return int(connection.recv(12, socket.MSG_WAITALL)[9:])


def metric(gateway, series):
    page = fetch(gateway, "/metrics", method="GET", port=gateway.ports["metrics"]).body.decode()
    return sum(map(float, re.findall(rf"^{re.escape(series)}\S* (\S+)$", page, re.MULTILINE)))


def resident_bytes(gateway):
    return psutil.Process(gateway.process.pid).memory_info().rss
