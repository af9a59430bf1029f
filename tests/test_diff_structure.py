"""A value belongs to its row and its column, and an item to the item above it."""

import pytest

from document_files import item, paragraph, write_word
from document_files import table as word_table
from pdf_files import pdf, table, text


def as_file(path, rows):
    if path.suffix == ".docx":
        return write_word(path, word_table(*rows))
    content = {
        ".md": "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["-"] * len(rows[0]), *rows[1:]]).encode(),
        ".html": ("<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)).encode(),
        ".pdf": pdf([table(rows, (72, 200, 300, 400))]),
        ".rtf": b"{\\rtf1"
        + "".join(r"\trowd\cellx1\cellx2\cellx3\intbl " + r"\cell ".join(row) + r"\cell\row" for row in rows).encode()
        + b"}",
    }
    path.write_bytes(content[path.suffix])
    return path


def reasons(diff):
    return [found.message for change in diff.changes for found in change.differences]


def compared(model, folder, suffix, *versions):
    paths = [folder / f"{side}.{suffix}" for side in "ab"]
    for path, content in zip(paths, versions):
        write_word(path, content) if suffix == "docx" else path.write_text(content)
    return model.diff(*paths)


HEADER, SALE = ["Entry", "Debit", "Credit"], ["Sale", "", "118"]


@pytest.mark.parametrize(
    "formats", [(suffix, suffix) for suffix in ("md", "html", "docx", "pdf", "rtf")] + [("docx", "pdf")]
)
def test_a_value_in_another_column_is_a_change_that_names_row_and_columns(fast, tmp_path, formats):
    old = as_file(tmp_path / f"a.{formats[0]}", [HEADER, ["Rent", "300", ""], SALE])
    diff = fast.diff(old, as_file(tmp_path / f"b.{formats[1]}", [HEADER, ["Rent", "", "300"], SALE]))
    assert reasons(diff) == ["“300” in the row “Rent” moved from “Debit” to “Credit”"] and not diff.is_same


def test_another_value_is_named_by_its_row_and_column(fast, tmp_path):
    paths = (as_file(tmp_path / f"{fee}.md", [HEADER, ["Rent", f"${fee}", ""]]) for fee in (300, 900))
    assert reasons(fast.diff(*paths)) == ["$300 became $900 (in the row “Rent”, under “Debit”)"]


@pytest.mark.parametrize(
    ("rows", "changed"),
    [
        ([["Entry", "Charges", "Credit"], SALE], [True, False]),
        ([["Entry", "Note", "Debit", "Credit"], ["Sale", "", "", "118"]], [True, False]),
        ([["Entry", "Credit", "Debit"], SALE], [True, True]),
    ],
    ids=["renamed", "inserted", "swapped"],
)
def test_a_row_changes_with_its_header_only_if_its_value_is_under_another(fast, tmp_path, rows, changed):
    diff = fast.diff(as_file(tmp_path / "a.md", [HEADER, SALE]), as_file(tmp_path / "b.md", rows))
    assert [change.status != "unchanged" for change in diff.changes] == changed


SHIFTS = "<table><tr><th>Day<th>Shop<tr><td>Monday<td rowspan={}>Open<tr><td>Tuesday</table>"
MERGED = word_table(["Day", "Shop"], ["Monday", "Open"], ["Tuesday", ""])
TO_MERGE = "<w:tc>" + paragraph("")


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("html", SHIFTS.format(1), SHIFTS.format(2)),
        ("docx", MERGED, MERGED.replace(TO_MERGE, f"<w:tc><w:tcPr><w:vMerge/></w:tcPr>{paragraph('')}")),
    ],
    ids=["rowspan", "vMerge"],
)
def test_a_cell_that_reaches_into_another_row_changes_that_row(fast, tmp_path, suffix, old, new):
    assert reasons(compared(fast, tmp_path, suffix, old, new)) == [
        "“Open” under “Shop” now also covers the row “Tuesday”"
    ]


def bullets(*styles):
    names = ("Members only:", "Use of the sauna", "Free parking")
    return "".join(paragraph(name, properties=f'<w:pStyle w:val="ListBullet{n}"/>') for name, n in zip(names, styles))


LIST = "- Members only:\n  - Use of the sauna\n{}- Free parking"
CLAUSES = item("Members only:") + item("Use of the sauna", 1)


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        *((suffix, LIST.format(""), LIST.format("  ")) for suffix in ("md", "txt")),
        ("docx", bullets("", "2", ""), bullets("", "2", "2")),
        ("docx", CLAUSES + item("Free parking for all"), CLAUSES + item("Free parking for all", 1)),
    ],
    ids=["markdown", "text", "bullets", "numbers"],
)
def test_an_item_under_another_item_has_changed(fast, tmp_path, suffix, old, new):
    assert reasons(compared(fast, tmp_path, suffix, old, new)) == ["it now stands under “Members only”"]


def test_an_item_of_a_pdf_under_another_item_has_changed(fast, tmp_path):
    for indent in (72, 100):
        items = enumerate([(72, "Members only:"), (100, "Use of the sauna"), (indent, "Free parking")])
        drawn = "".join(text(x, 700 - 14 * n, "-") + text(x + 18, 700 - 14 * n, words) for n, (x, words) in items)
        (tmp_path / f"{indent}.pdf").write_bytes(pdf([drawn]))
    assert reasons(fast.diff(tmp_path / "72.pdf", tmp_path / "100.pdf")) == ["it now stands under “Members only”"]


def test_a_list_that_is_indented_as_a_whole_has_not(fast):
    assert fast.diff(LIST.format(""), "    " + LIST.format("").replace("\n", "\n    ")).is_unedited
