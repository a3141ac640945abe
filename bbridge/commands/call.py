"""Call one tool and print the result's text. Any failure, a tool's error included, exits with status 1."""

import argparse
import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from bbridge.client.blocking import BlockingClient
from bbridge.client.errors import printable
from bbridge.client.reply import Reply
from bbridge.commands import call_files, target
from bbridge.commands.arguments import Parser, path, seconds
from bbridge.commands.failure import CommandError
from bbridge.core.errors import ToolError
from bbridge.core.gateway_address import Address
from bbridge.core.reply_options import ReplyOptions
from bbridge.tools.text_format import as_text


def run(arguments: list[str]) -> None:
    options = _parser().parse(arguments)
    tool = _tool_name(options.tool)
    tool_arguments = _tool_arguments(options.args)
    _prepare_files(options, tool, tool_arguments)
    address, bearer = target.resolve(options)
    address = _with_reply_flags(address, options)
    with BlockingClient(address.mcp_url, bearer, timeout=options.timeout) as client:
        reply = client.call(tool, tool_arguments)
    print(_shown(reply, address.options, options.raw), flush=True)
    _keep_files(options, tool, reply)
    if reply.is_error:
        raise CommandError(f"{tool} failed with {printable(reply.fields['error']['code'])}.")


def _parser() -> Parser:
    parser = Parser("call", __doc__)
    add = parser.add_argument
    add("tool", metavar="TOOL", help="such as browser_snapshot, or just snapshot")
    add(
        "--args", default="{}", metavar="JSON", help="a JSON object; @FILE reads it from a file, - from stdin"
    )
    target.add_options(parser)
    add("--format", metavar="F", help="json (the default) or text")
    add("--max-bytes", metavar="N", help="the most text in the reply, unless --args gives maxBytes")
    add("--save-image", type=path, metavar="F", help="write a screenshot to this file")
    add("--file", type=path, action="append", metavar="F", help="send a file to browser_upload; repeatable")
    add("--save", type=path, metavar="F", help="write the download to this file, or a batch's to this folder")
    add("--overwrite", action="store_true", help="let --save replace a file")
    add("--timeout", type=seconds, default=60, metavar="S", help="seconds to wait (default: 60)")
    add("--raw", action="store_true", help="print the whole MCP result, base64 included")
    return parser


def _with_reply_flags(address: Address, options: argparse.Namespace) -> Address:
    """A flag overrides what the address says."""
    flags = ReplyOptions.parse({"format": options.format, "maxBytes": options.max_bytes})
    is_text = flags.as_text if options.format else address.options.as_text
    return replace(address, options=ReplyOptions(is_text, flags.max_bytes or address.options.max_bytes))


def _shown(result: Reply, options: ReplyOptions, raw: bool) -> str:
    if raw:
        return json.dumps(result.raw, ensure_ascii=False)
    return as_text(result.fields) if options.as_text else result.text


def _tool_name(typed: str) -> str:
    if not re.fullmatch(r"[A-Za-z_-]{1,64}", typed):
        raise CommandError("TOOL must be a tool's name, such as browser_snapshot. Arguments go in --args.")
    return "browser_" + typed.lower().replace("-", "_").removeprefix("browser_")


def _tool_arguments(typed: str) -> dict[str, Any]:
    text: str | bytes = typed
    if typed == "-":
        text = sys.stdin.buffer.read()
    elif typed.startswith("@"):
        text = Path(os.path.expanduser(typed[1:])).read_bytes()
    example = """as in --args '{"url": "https://example.com"}'"""
    if sys.platform == "win32":
        example += "; Windows' shells may drop those quotes, so use --args @FILE or pipe it to --args -"
    try:
        value = json.loads(text.strip() or "{}", parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise CommandError(f"--args is not JSON ({error}). Quote the whole object, {example}.") from None
    if not isinstance(value, dict):
        raise CommandError(f"--args must be a JSON object, {example}.")
    return value


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


def _prepare_files(options: argparse.Namespace, tool: str, tool_arguments: dict[str, Any]) -> None:
    if options.file:
        if tool != "browser_upload":
            raise CommandError("--file goes with browser_upload.")
        given = tool_arguments.get("files") or []
        if not isinstance(given, list):
            raise CommandError('"files" in --args must be an array; with --file you can leave it out.')
        tool_arguments["files"] = given + call_files.upload_entries(options.file)
    if options.save:
        downloads = _downloads_in(tool, tool_arguments)
        if not downloads:
            raise CommandError(
                "--save goes with browser_download, alone or in a batch. For a screenshot, use --save-image."
            )
        if all(each.get("path") for each in downloads):
            raise CommandError('--save writes on this machine and "path" on the gateway\'s. Give only one.')
        if tool == "browser_batch" and (len(downloads) > 1 or options.save.is_dir()):
            options.save.mkdir(exist_ok=True)
        else:
            call_files.check_destination(options.save, may_exist=options.overwrite)
    if options.save_image:
        call_files.check_destination(options.save_image, may_exist=True)


def _downloads_in(tool: str, tool_arguments: dict[str, Any]) -> list[dict[str, Any]]:
    """The arguments of each download that the call makes."""
    if tool != "browser_batch":
        return [tool_arguments] if tool == "browser_download" else []
    from bbridge.tools.catalog import TOOLS  # Slow to import.

    try:
        steps = TOOLS[tool].coerce(tool_arguments)["steps"]
    except ToolError as error:
        raise CommandError(f"{error.message} {error.hint}") from None
    return [step.get("args", {}) for step in steps if step["tool"].strip().endswith("download")]


def _keep_files(options: argparse.Namespace, tool: str, reply: Reply) -> None:
    """A failed batch has files too. Notes go to stderr, so that stdout holds only the result."""
    if options.save:
        for file in call_files.save_downloads(reply, options.save, options.overwrite):
            print(f"Saved the download as {file}", file=sys.stderr)
    elif (count := len(reply.blocks("resource"))) and not options.raw:
        what = "a file. Add --save FILE to keep it" if count == 1 else "files. Add --save FOLDER to keep them"
        print(f"The result holds {what}.", file=sys.stderr)
    if options.save_image and tool == "browser_ask_user":
        for file in call_files.save_images(reply, options.save_image):
            print(f"Saved the image as {file}", file=sys.stderr)
    elif options.save_image and (reply.blocks("image") or not reply.is_error):
        kind = call_files.save_image(reply, options.save_image)
        print(f"Saved the image ({printable(kind)}) as {options.save_image}", file=sys.stderr)
    elif reply.blocks("image") and not options.raw:
        print("The result holds an image. Add --save-image FILE to keep it.", file=sys.stderr)
