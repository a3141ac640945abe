"""The gateway's part in a tool, which the tool's declaration names. Most tools are the browser's alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bbridge.core.wire_parser import parse_error
from bbridge.tools.transfers import Transfers

Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    """What a handler may use. The steps of a batch share one."""

    transfers: Transfers
    status: Callable[[], Fields]
    is_key_tier: bool = False
    """The tier in force is that of the caller's key, not the gateway's."""


class Handler:
    """Passes the arguments to the browser and its result to the agent."""

    needs_browser = True
    """If not, a call of its own is completed from an empty result. A batch's step is sent all the same."""

    def wire_params(self, params: Fields, call: Call) -> Fields:
        """What the browser is sent. It runs before any step of a batch does."""
        return params

    def gives_input(self, params: Fields) -> bool:
        """Whether this use of a tool above the read-only tier acts on a page."""
        return True

    def complete(self, params: Fields, result: Fields, call: Call) -> Fields:
        return result


class Status(Handler):
    needs_browser = False

    def complete(self, params: Fields, result: Fields, call: Call) -> Fields:
        return result | call.status()


class Upload(Handler):
    def wire_params(self, params: Fields, call: Call) -> Fields:
        return call.transfers.upload_params(params)


class Screenshot(Handler):
    def wire_params(self, params: Fields, call: Call) -> Fields:
        is_jpeg = params.get("path", "").lower().endswith((".jpg", ".jpeg"))
        return ({"jpegQuality": 80} if is_jpeg else {}) | call.transfers.download_params(params)

    def complete(self, params: Fields, result: Fields, call: Call) -> Fields:
        match params, result:
            case {"path": _}, {"image": {"mimeType": mime_type} as image, **rest}:
                name = "screenshot.jpg" if mime_type == "image/jpeg" else "screenshot.png"
                saved = call.transfers.download_result(params, image | {"name": name})
                return rest | {"path": saved["path"], "mimeType": saved["mimeType"]}
        return result


class Download(Handler):
    def wire_params(self, params: Fields, call: Call) -> Fields:
        return call.transfers.download_params(params)

    def gives_input(self, params: Fields) -> bool:
        return "ref" in params

    def complete(self, params: Fields, result: Fields, call: Call) -> Fields:
        return call.transfers.download_result(params, result)


class Run(Handler):
    """The folder travels in the run's id, so that later calls save there too with nothing stored here."""

    def wire_params(self, params: Fields, call: Call) -> Fields:
        if folder := _folder_of(params):
            call.transfers.check_folder(folder)
        sent = {key: value for key, value in params.items() if key != "dir"}
        return sent | ({"run": params["run"].partition(":")[0]} if "run" in params else {})

    def complete(self, params: Fields, result: Fields, call: Call) -> Fields:
        folder = _folder_of(params)
        for item in result.get("items", []):
            item["files"] = [call.transfers.run_file(folder, file) for file in item["files"]]
            if error := item.get("error"):
                item["error"] = parse_error(error)
                item["error"].step = error.get("step")
        return result | ({"run": f"{result['run']}:{folder}"} if folder and "run" in result else {})


def _folder_of(params: Fields) -> str:
    return str(params.get("dir") or params.get("run", "").partition(":")[2])
