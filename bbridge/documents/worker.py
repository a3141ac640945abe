"""The child process: one task as JSON on stdin, its result or error as JSON on stdout.

It is run by its path and imports next to nothing of bbridge, so that it starts quickly.
"""

import base64
import faulthandler
import json
import sys
import time
from typing import Any

_ASK_THE_PERSON = "Ask the person what it says, or fetch the file with browser_download."


class Refused(Exception):
    """Its arguments are an error's code, message and hint."""


def read_pdf(params: dict[str, Any], deadline: float, most_bytes: int) -> dict[str, Any]:
    """The text of as many pages as time and size allow. A page that shows something else is None."""
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(base64.b64decode(params["data"]))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            message = "This PDF is encrypted, and cannot be read without its password."
            raise Refused("unsupported", message, "Ask the person for a copy without a password.") from None
        message = "This file is damaged, or is not a PDF."
        raise Refused("page_action_failed", message, "Reload the tab, in case it was cut short.") from None
    document.init_forms()
    pages: list[str | None] = []
    for index in range(len(document)):
        try:
            text = _page_text(document, index)
        except pdfium.PdfiumError:
            text = None
        most_bytes -= len((text or "").encode()) + 1
        if most_bytes < 0:
            break
        pages.append(text)
        if time.monotonic() > deadline:
            break
    if not pages and most_bytes < 0:
        raise Refused("too_large", "This PDF's first page has too much text to read.", _ASK_THE_PERSON)
    return {"title": document.get_metadata_value("Title")[:1000], "pageCount": len(document), "pages": pages}


def _page_text(document: Any, index: int) -> str | None:
    from pypdfium2 import raw

    from bbridge.documents.pdf_tables import text_with_tables

    page = document[index]
    # What is filled into a form is drawn by annotations, and becomes text once they are part of the page.
    if raw.FPDFPage_GetAnnotCount(page) and raw.FPDFPage_Flatten(page, 0) == raw.FLATTEN_SUCCESS:
        page.close()
        page = document[index]
    characters = page.get_textpage()
    text: str = text_with_tables(characters) or characters.get_text_bounded()
    is_blank = raw.FPDFPage_CountObjects(page) == 0
    page.close()
    if not text.strip():
        return "" if is_blank else None
    # PDFium writes U+0002 for a hyphen and the line break after it.
    return text.replace("\r\n", "\n").replace("\x02", "-\n")


def main() -> None:
    seconds, most_bytes = float(sys.argv[1]), int(sys.argv[2])
    # Should the gateway be killed, nobody else would end this process.
    faulthandler.dump_traceback_later(2 * seconds, exit=True)
    halfway = time.monotonic() + seconds / 2
    _, params = json.loads(sys.stdin.buffer.read())
    try:
        result = read_pdf(params, halfway, most_bytes)
    except Refused as refusal:
        result = {"refused": refusal.args}
    sys.stdout.buffer.write(json.dumps(result, ensure_ascii=False).encode())


if __name__ == "__main__":
    main()
