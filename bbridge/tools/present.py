"""Turns the browser's result into what the agent sees."""

import json
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bbridge.core.blob import Blob
from bbridge.core.errors import ToolError
from bbridge.core.reply_options import ReplyOptions
from bbridge.core.tokens import DEFAULT_NAME
from bbridge.tools.boundary import defang, defanged_json, exact_json, plain_json, well_formed, wrap
from bbridge.tools.catalog import TOOLS
from bbridge.tools.text_format import as_text
from bbridge.tools.transfers import Attachment

Block = dict[str, Any]

_FROM_PAGES = frozenset(
    name for tool in TOOLS.values() for name, field in tool.result_shape.all_fields.items() if field.from_page
)

_RUN_FILES_OMITTED = (
    "The files were fetched but not kept, as these settings leave their bytes out of replies. To keep a "
    "run's files, give dir, if the gateway has --files-dir, or use bbridge run in a shell."
)


@dataclass(frozen=True, slots=True)
class Reply:
    """MCP content blocks. The first holds the JSON."""

    content: list[Block]
    is_error: bool = False

    def to_mcp(self) -> dict[str, Any]:
        return {"content": self.with_files(Blob.base64).content, "isError": self.is_error}

    def with_files(self, written: Callable[[Blob], str]) -> "Reply":
        """With text in place of each Blob."""
        content = list(self.content)
        for index, block in enumerate(content):
            if isinstance(file := block.get("resource", {}).get("blob"), Blob):
                content[index] = block | {"resource": block["resource"] | {"blob": written(file)}}
        return Reply(content, self.is_error)

    def formatted(self, options: ReplyOptions, agent: str = DEFAULT_NAME) -> "Reply":
        if not (options.as_text or options.omit_binary):
            return self
        first, *rest = self.content
        text = first["text"]
        if options.omit_binary and any(block["type"] == "resource" for block in rest):
            rest = [block for block in rest if block["type"] != "resource"]
            advice = _RUN_FILES_OMITTED if "run" in json.loads(text) else _how_to_get_the_file(agent)
            text = f'{text[:-1]},"omitted":{defanged_json(advice)}}}'
        if options.as_text:
            text = as_text(json.loads(text))
        return Reply([{"type": "text", "text": text}, *rest], self.is_error)


def present(result: dict[str, Any]) -> Reply:
    """`result["error"]`, if there is one, is a ToolError."""
    blocks: list[Block] = []
    text, _ = _object(result, blocks)
    return Reply([{"type": "text", "text": well_formed(text)}, *blocks], "error" in result)


def _how_to_get_the_file(agent: str) -> str:
    return (
        "The file was fetched but not kept, as these settings leave its bytes out of replies. To keep it, "
        "repeat the call with path, if the gateway has --files-dir. Or run in a shell, with the same "
        f"arguments: bbridge call download --args JSON --save FILE --agent={shlex.quote(agent)} "
        "(for a batch: call batch, and --save FOLDER; add --url and --bearer unless the "
        "gateway is this machine's usual one)."
    )


def _object(result: dict[str, Any], blocks: list[Block]) -> tuple[str, bool]:
    """The result as JSON, and whether any of it came from a page."""
    members: list[str] = []
    untrusted = False
    for key, value in result.items():
        match key, value:
            case "untrusted" | "site", _:
                continue
            case _, Attachment(block):
                blocks.append(block)
                continue
            case "image", {"mimeType": str(mime_type), "data": str(data)}:
                blocks.append(
                    {"type": "image", "mimeType": well_formed(mime_type), "data": well_formed(data)}
                )
                continue
            case _, Blob():
                encoded = plain_json(value.base64())
            case "text", str():
                encoded = plain_json(wrap(value))
            case "value" | "body", _:
                encoded = exact_json(value)
            case "error", ToolError():
                encoded = _error(value)
                untrusted |= bool(value.page_text)
            case "steps" | "picked" | "items" | "outputs" | "files", list() if all(
                isinstance(step, dict) for step in value
            ):
                steps = [_object(step, blocks) for step in value]
                encoded = f"[{','.join(text for text, _ in steps)}]"
                untrusted |= any(from_page for _, from_page in steps)
            case _:
                encoded = defanged_json(value)
        untrusted |= key in _FROM_PAGES and value not in (None, "", [], {})
        members.append(f"{defanged_json(key)}:{encoded}")
    if untrusted:
        members.append('"untrusted":true')
    return f"{{{','.join(members)}}}", untrusted


def _error(error: ToolError) -> str:
    message = defang(error.message) + ("\n" + wrap(error.page_text) if error.page_text else "")
    more = {name: value for name, value in (("done", error.done), ("step", error.step)) if value}
    return plain_json({"code": error.code, "message": message, "hint": defang(error.hint)} | more)
