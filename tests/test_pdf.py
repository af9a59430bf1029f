"""PDFs, read by where their words stand."""

import io
import zlib
from pathlib import Path

import pypdf
import pytest

from pdf_files import CASES, PROSE, lines, paged, pdf, plain, running, table, text
from treesim.documents.loading import document_of
from treesim.documents.outline import outline_of
from treesim.errors import InputError
from treesim.languages.english import ENGLISH


def read(*pages):
    return document_of(pdf(pages), "a.pdf", ENGLISH)


def blocks(*pages):
    return [" ".join(block.split()) for block in read(*pages).text.strip().split("\n\n")]


@pytest.mark.parametrize(("name", "old", "new", "expected"), CASES, ids=[case[0] for case in CASES])
def test_pairs_of_layouts(command, name, old, new, expected):
    Path("old.pdf").write_bytes(old)
    Path("new.pdf").write_bytes(new)
    command("diff", "old.pdf", "new.pdf", *["--no-strict"] * (expected == "flagged"), status=int(expected == "flagged"))


def test_another_header_is_an_edit_and_so_is_a_number_that_is_no_page(fast, tmp_path):
    def footed(first):
        return pdf(paged(PROSE, 60, 4, lambda page, *_: text(72, 40, f"Invoice {first + page}", 8)))

    ruled = pdf(paged(PROSE, 60, 4, running))
    for old, new in ((ruled, ruled.replace(b"Allotment rules", b"Allotment draft")), (footed(1000), footed(2000))):
        (tmp_path / "a.pdf").write_bytes(old)
        (tmp_path / "b.pdf").write_bytes(new)
        assert not fast.diff(tmp_path / "a.pdf", tmp_path / "b.pdf").is_unedited


def test_a_table_goes_on_over_a_page_under_its_header():
    header, columns = ("Item", "Work", "Cost"), (72, 160, 300)
    first = table([header, ("Roof", "New tiles", "90"), ("Door", "Two coats of paint on the", "40")], columns)
    second = table([header, ("", "outer side", ""), ("Gate", "", "15")], columns)
    assert blocks(first, second) == [
        "Item | Work | Cost",
        "Roof | New tiles | 90",
        "Door | Two coats of paint on the outer side | 40",
        "Gate | | 15",
    ]


def test_figures_at_the_right_of_their_columns_stand_under_headers_at_the_left():
    headers = table([("Item", "Debit", "Credit")], (72, 200, 300))
    rows = text(72, 722, "Rent") + text(270, 722, "300") + text(72, 704, "Sale") + text(370, 704, "118")
    assert blocks(headers + rows) == ["Item | Debit | Credit", "Rent | 300 |", "Sale | | 118"]


def test_a_value_alone_in_its_row_has_its_column():
    tables = (table([("Owed", "Paid"), row], (72, 200)) for row in (("480 euros", ""), ("", "480 euros")))
    assert [blocks(drawn)[1] for drawn in tables] == ["480 euros |", "| 480 euros"]


def test_a_date_in_a_footer_is_no_page_number():
    assert blocks(lines(["Pay the rent."]) + text(72, 40, "Due 1/15", 8)) == ["Pay the rent.", "Due 1/15"]


def test_the_header_of_a_table_at_the_top_of_each_page_is_no_running_header():
    def page(*items):
        rows = enumerate([("Item", "Cost"), *((item, "90") for item in items)])
        return "".join(text(x, 790 - 22 * n, cell) for n, row in rows for x, cell in zip((72, 200), row))

    shown = blocks(page("Roof", "Door", "Wall"), page("Gate", "Path", "Shed"))
    assert (shown[0], len(shown)) == ("Item | Cost", 7)


def test_large_lines_are_headings_and_hanging_numbers_open_clauses():
    page = text(72, 740, "Watering", 14) + table([("", ""), ("1.", "Use the taps."), ("2.", "Close them.")], (72, 100))
    outline = outline_of(read(page), ENGLISH)
    assert [(clause.name, clause.level) for clause in outline.clauses] == [("Watering", 1), ("1", 0), ("2", 0)]


def test_a_hyphen_at_the_end_of_a_line_stays_if_it_belongs_to_the_word():
    broken = ["The keys to the shed go to a third-", "party agent and then to the land-", "lord before the end of May."]
    assert blocks(lines(broken)) == [
        "The keys to the shed go to a third-party agent and then to the landlord before the end of May."
    ]


def test_a_footnote_follows_its_paragraph_wherever_its_page_ends():
    first = (
        "BT /F1 10 Tf 72 700 Td (Rent) Tj /F1 6 Tf 4 Ts (1) Tj /F1 10 Tf 0 Ts ( is paid to the agent on the) Tj ET\n"
    )
    pages = first + text(72, 150, "1 In euros.", 8), text(72, 700, "first day of each month.")
    assert blocks(*pages) == ["Rent† is paid to the agent on the first day of each month.", "In euros."]


def test_a_table_of_contents_loses_its_page_numbers_and_a_price_list_keeps_its_prices():
    contents = lines(["Rent........2", "Keys........3", "Tea.........3"])
    assert blocks(contents, text(72, 700, "Rent", 14), text(72, 700, "Keys", 16))[:2] == ["Rent", "Keys Tea.........3"]


def test_struck_slanted_and_late_drawn_words_are_read():
    struck = lines(["Pets are not allowed."]) + "112 763 m 127 763 l S\n"
    watermark = "BT /F1 40 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET\n"
    late = text(72, 600, "The end.") + text(72, 680, "The middle.")
    assert blocks(struck + watermark + late) == ["Pets are ~~not~~ allowed.", "The middle.", "The end.", "DRAFT"]


def test_a_page_that_lies_on_its_side_is_read():
    assert blocks("0 1 -1 0 800 0 cm\n" + lines(["Pay the rent to the", "agent in March."])) == [
        "Pay the rent to the agent in March."
    ]


def test_a_page_that_is_damaged_is_refused():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(plain(PROSE, 60)))
    writer.pages[0].compress_content_streams()
    writer.write(saved := io.BytesIO())
    packed = zlib.compress(writer.pages[0].get_contents().get_data())
    assert packed in saved.getvalue()
    damaged = saved.getvalue().replace(packed, packed[:-90] + b"\xff" * 90)
    with pytest.raises(InputError, match="is damaged"):
        document_of(damaged, "a.pdf", ENGLISH)


def test_a_text_that_speaks_of_pdf_is_text():
    assert document_of(b"Each file opens with %PDF-1.7 and more.", "a.txt", ENGLISH).format == "text"
