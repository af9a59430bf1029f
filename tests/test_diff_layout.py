"""Equal words are never a change, however they are wrapped, paginated or exported; and any other word is one."""

import html
import random
import re
import textwrap
from itertools import combinations

import pytest

from document_files import heading, paragraph, write_word
from document_files import table as word_table
from pdf_files import pdf, text
from support import shared

SUBJECTS = ["The Tenant", "The Landlord", "Acme Ltd. and its Agent", "Each Guarantor", "Dr. Lee", "The U.S. Office"]
DUTIES = [
    "shall pay the Service Charge of 2.5 Million Euros to Northern Holdings",
    "may assign third-party and/or long-term Permits under Section 2.1",
    "must (a) lock the Garden Gate; and (b) Notify the Night Porter",
    "keeps the Keys for pre- and post-completion Visits in Schedule 1",
    "is bound by Clause 1. Nothing else applies",
    "returns the Deposit - less Costs - by 3 March",
]
TITLES = ["Rent", "Use of the Garden", "Repairs and Keys", "Notices"]
ROWS = [["Room", "Use", "Fee"], ["Hall", "Open to all", "$40"], ["Loft", "", "$15"], ["Cellar", "Storage", ""]]


def contract(generator, has_table):
    """Blocks: a heading, a paragraph or the rows of a table."""
    blocks = []
    for number, title in enumerate(generator.sample(TITLES, 3), 1):
        blocks.append(("heading", f"{number}. {title}"))
        for clause in range(1, generator.randint(3, 4)):
            sentences = (f"{generator.choice(SUBJECTS)} {generator.choice(DUTIES)}." for _ in range(3))
            blocks.append(("paragraph", f"{number}.{clause} {' '.join(sentences)}"))
    return blocks + [("table", ROWS)] * has_table


def as_text(blocks, generator):
    between = generator.choice(["\n", "\n\n"])
    lines = between.join(textwrap.fill(words, generator.randint(20, 90)) for _, words in blocks).split("\n")
    lines.insert(generator.randrange(len(lines)), generator.choice(["", "\f"]))  # a page ends
    return generator.choice(["\n", "\r\n"]).join(lines)


def as_html(blocks, _):
    def markup(kind, content):
        if kind == "table":
            return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in content) + "</table>"
        return f"<h2>{content}</h2>" if kind == "heading" else f"<p>{html.escape(content)}</p>"

    return "".join(markup(*block) for block in blocks)


def as_pdf(blocks, generator):
    width, height, gap = generator.randint(35, 95), generator.randint(5, 30), generator.choice([0, 8])
    rows = []  # each with the space above it, and its cells
    for kind, content in blocks:
        lines = content if kind == "table" else [[line] for line in textwrap.wrap(content, width)]
        rows += [(gap * (not place), 13 if kind == "heading" else 10, cells) for place, cells in enumerate(lines)]
    pages = []
    for number, start in enumerate(range(0, len(rows), height), 1):
        drawn, y = text(280, 40, f"Page {number}", 8), 730
        for above, size, cells in rows[start : start + height]:
            y -= 14 + above
            drawn += "".join(text(60 + 150 * column, y, cell, size) for column, cell in enumerate(cells) if cell)
        pages.append(drawn)
    return pdf(pages)


def written(path, blocks, generator):
    if path.suffix == ".docx":
        makers = {"heading": heading, "paragraph": paragraph, "table": lambda rows: word_table(*rows)}
        return write_word(path, "".join(makers[kind](content) for kind, content in blocks))
    content = {".txt": as_text, ".html": as_html, ".pdf": as_pdf}[path.suffix](blocks, generator)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def edits(diff):
    return [change for change in diff.changes if change.status != "unchanged" or change.moved]


FORMATS = [("txt", "txt"), ("pdf", "pdf"), ("docx", "pdf"), ("pdf", "html"), ("txt", "docx"), ("pdf", "txt")]


@pytest.mark.parametrize("formats", FORMATS, ids="-".join)
def test_a_document_equals_itself_in_any_layout(fast, tmp_path, formats):
    for seed in range(12):
        blocks = contract(generator := random.Random(seed), "txt" not in formats)
        old, new = (written(tmp_path / f"{side}.{suffix}", blocks, generator) for side, suffix in enumerate(formats))
        assert edits(fast.diff(old, new)) == [], seed


@pytest.mark.parametrize("formats", FORMATS, ids="-".join)
def test_one_changed_word_is_found_and_nothing_else(fast, tmp_path, formats):
    for seed in range(5):
        blocks = contract(generator := random.Random(seed), False)
        old = written(tmp_path / f"old.{formats[0]}", blocks, generator)
        kind, words = blocks[place := generator.randrange(len(blocks))]
        word = generator.choice(list(re.finditer(r"[A-Za-z]{3,}", words)))
        blocks[place] = kind, f"{words[: word.end()]}zz{words[word.end() :]}"
        found = edits(fast.diff(old, written(tmp_path / f"new.{formats[1]}", blocks, generator)))
        assert [f"{word[0]}zz" in change.new for change in found] == [True], seed


def test_a_paragraph_that_moved_and_was_wrapped_anew_has_only_moved(fast):
    first, second = (f"{SUBJECTS[n]} {DUTIES[n]} and\n(c) Then {DUTIES[n + 2]}." for n in (0, 1))
    diff = fast.diff(f"{first}\n\n{second}", f"{' '.join(second.split())}\n\n{' '.join(first.split())}")
    assert (diff.counts["unchanged"], diff.counts["moved"], len(diff.changes)) == (2, 1, 2)


@pytest.mark.parametrize(
    ("old", "new", "is_equal"),
    [
        ("Give the land-\nlord the keys.", "Give the landlord the keys.", True),
        ("租户应当按时\n支付租金。", "租户应当按时支付租金。", True),
        ("The notice is in\nsufficient detail.", "The notice is insufficient detail.", False),
        ("Pay within 5-\n10 days.", "Pay within 510 days.", False),
        ("We must re-sign the lease.", "We must resign the lease.", False),
        ("The rate for the whole year is 1.\n\n5 euros.", "The rate for the whole year is 1.5 euros.", False),
    ],
)
def test_a_line_may_end_within_a_word_but_hides_no_edit(fast, old, new, is_equal):
    assert (edits(fast.diff(old, new)) == []) == is_equal


@pytest.mark.parametrize(
    "names",
    [*combinations(("csa-2.0.docx", "csa-2.0.pdf", "csa-2.0-margins.pdf"), 2), ("msa-v1.docx", "msa-v1.pdf")],
    ids=" ".join,
)
def test_real_exports_equal_their_source(command, names):
    assert command("diff", *(shared(f"cases/exports/{name}") for name in names)) == "No changes\n"


def test_a_page_equals_what_a_browser_prints_of_it(fast, page, tmp_path):
    blocks = contract(generator := random.Random(0), True)
    source = written(tmp_path / "a.html", blocks, generator)
    for name, style in (("wide", ""), ("narrow", "width: 17em; text-align: justify"), ("columns", "columns: 2")):
        page.set_content(f"<style>td {{ padding: 4px 9px }} body {{ {style} }}</style>{source.read_text()}")
        page.pdf(path=tmp_path / f"{name}.pdf", height="16cm", margin=dict.fromkeys(("top", "bottom"), "2cm"))
        assert edits(fast.diff(source, tmp_path / f"{name}.pdf")) == [], name
