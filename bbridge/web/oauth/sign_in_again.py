"""ChatGPT asks the person to sign in again only when a tool's result says so, and not on a 401."""

import json
from contextlib import suppress
from typing import Any

from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from bbridge.core.errors import ToolError
from bbridge.tools.present import present
from bbridge.transports.http.channel import Request


class SignInAgain(Resource):
    def render(self, request: Request) -> Any:
        refusal = request.admission.refusal
        assert refusal is not None and request.content is not None
        with suppress(ValueError, RecursionError):
            match json.loads(request.content.read()):
                case {"method": "tools/call", "id": int() | str() as call_id}:
                    reply = present({"error": ToolError("permission_denied", refusal.message, refusal.hint)})
                    meta = {"mcp/www_authenticate": [refusal.challenge]}
                    result = reply.to_mcp() | {"resultType": "complete", "_meta": meta}
                    request.setHeader("Content-Type", "application/json")
                    return json.dumps({"jsonrpc": "2.0", "id": call_id, "result": result}).encode()
        request.channel.refuse(refusal)
        return NOT_DONE_YET
