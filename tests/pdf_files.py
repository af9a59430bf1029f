"""Small PDFs whose words stand where a test puts them, and pairs of them with what `diff` should say."""

import textwrap

FONT = "/Font << /F1 3 0 R >>"


def text(x, y, words, size=10):
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /F1 {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def pdf(pages, form=None, inherits=False):
    """Of these content streams. `/Fm1 Do` draws the `form`, which has no resources of its own if it `inherits`."""
    first = 5 if form else 4
    kids = " ".join(f"{first + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    resources = FONT
    if form:
        own = "" if inherits else f"/Resources << {FONT} >>"
        objects.append(stream(form, f"/Type /XObject /Subtype /Form /BBox [0 0 595 842] {own}"))
        resources += " /XObject << /Fm1 4 0 R >>"
    for i, content in enumerate(pages):
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << {resources} >> "
            f"/Contents {first + 2 * i + 1} 0 R >>"
        )
        objects.append(stream(content))
    data, offsets = "%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(len(data))
        data += f"{number} 0 obj\n{body}\nendobj\n"
    start, size = len(data), len(objects) + 1
    data += f"xref\n0 {size}\n0000000000 65535 f \n" + "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    return (data + f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n").encode("ascii")


def lines(rows, x=72, y=760):
    return "".join(text(x, y - 14 * i, row) for i, row in enumerate(rows))


def table(rows, columns):
    return "".join(text(x, 740 - 18 * i, cell) for i, row in enumerate(rows) for x, cell in zip(columns, row) if cell)


def two_columns(prose, width, height, across):
    """One page, whose left column has `height` lines. With `across`, it is drawn line by line over both columns."""
    rows = textwrap.wrap(prose, width)
    placed = [(i % height, 60 + 255 * (i // height), row) for i, row in enumerate(rows)]
    assert len(rows) <= 2 * height
    return "".join(text(x, 760 - 14 * line, row) for line, x, row in (sorted(placed) if across else placed))


def paged(prose, width, height, furniture):
    """Pages of `height` lines. `furniture(page, pages, count)` draws what stands around a page's `count` lines."""
    rows = textwrap.wrap(prose, width)
    chunks = [rows[i : i + height] for i in range(0, len(rows), height)]
    return [furniture(i + 1, len(chunks), len(chunk)) + lines(chunk) for i, chunk in enumerate(chunks)]


def numbered(prose, width):
    """One page with a number in the margin beside each line."""
    rows = textwrap.wrap(prose, width)
    return "".join(text(36, 760 - 14 * i, str(i + 1), 8) + text(72, 760 - 14 * i, row) for i, row in enumerate(rows))


PROSE = (
    "Each plot holder shall keep the paths beside the plot free of weeds. Water may be drawn from the shared taps "
    "between April and October. A shed needs the written approval of the committee before it is built. Bonfires are "
    "allowed only on the first Saturday of the month. Dogs must be kept on a lead inside the gates. The yearly rent "
    "is 45 euros and falls due in January. Tools borrowed from the store must be returned on the same day. A plot "
    "that lies untended for a whole season may be offered to the next person on the waiting list. Disputes between "
    "neighbours are heard by the secretary. The last person to leave in the evening locks the main gate."
)


def statement(debit, credit):
    rows = [
        ("Date", "Description", "Debit", "Credit"),
        ("2 March", "Seed order", "64.00", ""),
        ("9 March", "Fence deposit", debit, credit),
        ("16 March", "Plant sale", "", "118.50"),
    ]
    return pdf([table(rows, (72, 160, 340, 440))])


def running(page, pages, count):
    return text(72, 805, "Allotment rules", 8) + text(270, 40, f"Page {page} of {pages}", 8)


def facing(page, pages, count):
    header = "Allotment rules" if page % 2 else "Millbrook Garden Society"
    return text(72, 805, header, 8) + text(290, 40, f"- {page} -", 8)


def notice(days, inherits):
    page = lines(["Notice to all plot holders."]) + "/Fm1 Do\n"
    return pdf([page], text(72, 700, f"Objections must be sent within {days} days."), inherits)


def plain(prose, width):
    return pdf([lines(textwrap.wrap(prose, width))])


PREFIX = b"Content-Type: application/pdf\r\n\r\n"

CASES = [
    ("debit-to-credit", statement("250.00", ""), statement("", "250.00"), "flagged"),
    (
        "columns-drawn-across",
        pdf([two_columns(PROSE, 46, 9, True)]),
        pdf([two_columns(PROSE, 40, 11, True)]),
        "not-flagged",
    ),
    (
        "columns-drawn-down",
        pdf([two_columns(PROSE, 46, 9, False)]),
        pdf([two_columns(PROSE, 40, 11, False)]),
        "not-flagged",
    ),
    ("running-header", pdf(paged(PROSE, 60, 4, running)), pdf(paged(PROSE, 50, 4, running)), "not-flagged"),
    ("facing-headers", pdf(paged(PROSE, 60, 4, facing)), pdf(paged(PROSE, 50, 4, facing)), "not-flagged"),
    ("line-numbers", pdf([numbered(PROSE, 80)]), pdf([numbered(PROSE, 64)]), "not-flagged"),
    ("form-xobject", notice(30, False), notice(10, False), "flagged"),
    ("form-xobject-inherits", notice(30, True), notice(10, True), "flagged"),
    ("bytes-before-header", plain(PROSE, 80), PREFIX + plain(PROSE, 80), "not-flagged"),
]
