"""PDF files for tests: ordinary ones from fpdf2, and odd ones put together by hand."""

import zlib

from fpdf import FPDF
from PIL import Image

SCAN = object()


def pdf(*pages, title=None, password=None):
    """Each page is its text, or SCAN for a picture. An empty `password` lets anyone open it."""
    document = FPDF()
    document.set_font("helvetica", size=10)
    if title:
        document.set_title(title)
    if password is not None:
        document.set_encryption(owner_password="owner", user_password=password)
    for page in pages:
        document.add_page()
        if page is SCAN:
            document.image(Image.new("RGB", (60, 80), "grey"), w=150)
        elif page:
            document.multi_cell(0, 5, page, align="L")
    return bytes(document.output())


def table(rows, aligns="LLRR", by_column=False, turned=False, font="helvetica", width=40):
    """A title, the rows as cells with no lines between them, and a closing sentence."""
    document = FPDF()
    document.set_font(font, size=10)
    document.add_page()
    cells = [(y, x, text) for y, row in enumerate(rows) for x, text in enumerate(row) if text]
    with document.rotation(90 if turned else 0, 105, 105):
        document.text(10, 10, "Statement for May")
        for y, x, text in sorted(cells, key=lambda cell: cell[1] if by_column else 0):
            document.set_xy(10 + width * x, 20 + 6 * y)
            document.cell(width, 6, text, align=aligns[x] if y else "L")
        document.text(10, 40 + 6 * len(rows), "Thank you.")
    return bytes(document.output())


def filled_form():
    field = b"<</Subtype/Widget/FT/Tx/T(name)/V(Ada Lovelace)/DA(/F 12 Tf 0 g)/F 4/Rect[130 690 300 715]>>"
    form = b"/AcroForm<</Fields[6 0 R]/DR<</Font<</F 5 0 R>>>>>>"
    return _one_page(zlib.compress(b"BT /F 12 Tf 72 700 Td (Name:) Tj ET"), form, b"/Annots[6 0 R]", field)


def bomb(megabytes):
    """A small file whose one page unpacks to that size."""
    packer, spaces = zlib.compressobj(1), b" " * 2**20
    return _one_page(b"".join(packer.compress(spaces) for _ in range(megabytes)) + packer.flush())


def slow():
    """A small file whose one page takes seconds to draw nothing."""
    return _one_page(zlib.compress(b"q Q " * 10_000_000))


def _one_page(content, in_catalog=b"", in_page=b"", *more):
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % in_catalog,
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>%s>>"
        % in_page,
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(content), content),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        *more,
    ]
    file, offsets = b"%PDF-1.4\n", b""
    for number, body in enumerate(objects, 1):
        offsets += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, offsets)
    return file + table + b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(file))
