"""Whole documents."""

import html
import json
import re
import textwrap
from pathlib import Path

import docx
import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import treesim
from support import sentence_pairs
from treesim.documents.loading import read_document
from treesim.documents.splitting import split_document
from treesim.errors import InputError
from treesim.languages.english import ENGLISH

OLD = """Terms of Sale

1. The buyer shall pay the invoice within 30 days of the date on which
it was sent. Dr. Lee keeps the accounts.
2. The seller delivered the goods to the harbour.
3. Disputes go to the courts of Vienna.
4. Either party may end this agreement. It must give notice in writing.
5. Gift cards never expire.
"""
NEW = """Terms of Sale

1. Disputes go to the courts of Vienna.
2. The buyer shall pay the invoice within 60 days of the date on which it was sent. Dr. Lee keeps
the accounts.
3. The goods were delivered to the harbour by the seller.
4. Either party may end this agreement; it must give notice in writing.
5. Our office is closed on public holidays.
"""


def test_each_sentence_gets_its_status(model):
    changes = model.diff(OLD, NEW).changes
    assert [(c.status, c.moved, c.where_old, c.where_new) for c in changes] == [
        ("unchanged", False, "line 1", "line 1"),
        ("reworded", True, "line 6", "line 3"),
        ("changed", False, "line 3", "line 4"),
        ("unchanged", False, "line 4", "line 4"),
        ("reworded", False, "line 5", "line 6"),
        ("reworded", False, "line 7", "line 7"),
        ("removed", False, "line 8", ""),
        ("added", False, "", "line 8"),
    ]
    (difference,) = changes[2].differences
    assert (OLD[slice(*difference.span_a)], NEW[slice(*difference.span_b)]) == ("within 30 days", "within 60 days")


PIECES = [
    "The dog barks.",
    "The dog sleeps.",
    "Prices rose by 5%.",
    "Yes",
    "1.",
    "- ",
    "(a) x",
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "\x0c",
    "===",
]
DOCUMENTS = st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)


@settings(max_examples=80)
@given(DOCUMENTS, DOCUMENTS)
def test_every_word_is_in_exactly_one_entry_and_no_edit_is_hidden(model, old, new):
    changes = model.diff(old, new).changes
    for text, entries in ((old, [(c.span_old, c.old) for c in changes]), (new, [(c.span_new, c.new) for c in changes])):
        ordered = sorted(entry for entry in entries if entry[0])
        assert all(text[slice(*span)] == words for span, words in ordered)
        assert [word for _, words in ordered for word in words.split()] == text.split()
    assert all((c.status == "unchanged") == (c.old.split() == c.new.split()) for c in changes)
    assert old.split() == new.split() or any(c.status != "unchanged" or c.moved for c in changes)


def test_unchanged_sentences_need_no_model():
    text = " ".join(a for a, _, _ in sentence_pairs(3000))
    diff = treesim.load("fast", parser="stanza", nli="nobody/nothing").diff(text, textwrap.fill(text, 60))
    assert diff.is_same and diff.counts["unchanged"] == 3000


def test_decomposed_accents_are_no_edit(model):
    assert [change.status for change in model.diff("The caf\u00e9 is shut.", "The cafe\u0301 is shut.").changes] == [
        "unchanged"
    ]


def test_swapped_cells_are_changes_of_their_rows(model, tmp_path):
    table = "| Item | Old | New |\n|-|-|-|\n| Basic | {} | |\n| Pro | {} | |\n| SSO | {} | {} |\n"
    (tmp_path / "old.md").write_text(table.format("$5", "$10", "No", "Yes"))
    (tmp_path / "new.md").write_text(table.format("$10", "$5", "Yes", "No"))
    changes = model.diff(tmp_path / "old.md", tmp_path / "new.md").changes[1:]
    assert [(change.status, change.old.split()[0], change.new.split()[0]) for change in changes] == [
        ("changed", row, row) for row in ("Basic", "Pro", "SSO")
    ]


LEASE = """1. Rent. The tenant pays the rent on the first day of each month.
2. No Publicity. Neither party may announce this lease.
3. Repairs. The landlord keeps the roof and the walls in good repair.
4. Notices. Each notice is given in writing at the landlord's office.
5. Default. The tenant may leave if the landlord breaks Section 3. A complaint follows Section 4.
"""
SHORTER_LEASE = """1. Rent. The tenant pays the rent on the first day of each month.
2. Repairs. The landlord keeps the roof and the walls in good repair.
3. Notices. Each notice is given in writing at the landlord’s office.
4. Default. The tenant may leave if the landlord breaks Section 2 (Repairs). A complaint follows Section 4.
"""


def test_a_reference_may_follow_its_clause_but_not_point_at_another(model):
    diff = model.diff(LEASE, SHORTER_LEASE)
    (changed,) = (change for change in diff.changes if change.status == "changed")
    assert (changed.old, changed.heading) == (changed.new, "4 Default")
    assert [found.message for found in changed.differences] == [
        "it pointed at 4 Notices, which is now 3; it now points at 4 Default"
    ]
    assert [change.note for change in diff.changes if change.note].count("restyled") == 1
    assert diff.renumbering == [("3–5", "2–4")] and str(diff).count("Renumbered") == 1 and "breaks" not in str(diff)


def test_a_new_reference_whose_title_is_that_of_another_clause_is_a_finding(model):
    diff = model.diff(LEASE, LEASE.replace("each month", "each month under Section 2 (Notices)"))
    assert diff.changes[1].differences[0].message == "it points at 2 No Publicity, but Notices is 4"


def test_the_numbers_of_a_list_within_a_sentence_are_structure(model):
    text = "You may ({}) use the garden; and ({}) keep a cat."
    assert [change.note for change in model.diff(text.format("a", "b"), text.format("i", "ii")).changes] == [
        "renumbered"
    ]


def test_a_sentence_that_became_a_list_is_one_entry(model):
    old = "Either party may end this lease if the other (a) fails to pay the rent; or (b) becomes insolvent."
    new = "Either party may end this lease now:\n\na. if the other fails to pay the rent;\n\nb. if insolvent."
    assert [(change.old, change.new) for change in model.diff(old, new).changes] == [(old, new)]


def test_each_edit_of_a_changed_sentence_is_listed(model):
    (change,) = model.diff("We buy 5 desks for the school.", "We purchase 9 desks for the school.").changes
    assert [(found.a, found.b) for found in change.differences][1:] == [("buy", "purchase")]


def test_a_section_that_takes_the_place_of_another_is_not_paired_with_it(model):
    other = LEASE.replace("No Publicity. Neither party may announce this lease.", "Beta Products. Trials are free.")
    assert [change.status for change in model.diff(LEASE, other).changes[2:6]] == ["removed"] * 2 + ["added"] * 2


def test_a_sentence_that_leaves_a_removed_section_for_another_is_flagged(model):
    old = "# Covered\n\nFlood damage to the cellar.\n\n# Excluded\n\nTheft of bicycles.\n\nWear of carpets."
    new = "# Excluded\n\nTheft of bicycles.\n\nWear of carpets.\n\nFlood damage to the cellar."
    (found,) = model.diff(old, new).changes[-1].differences
    assert found.message == "it moved from under “Covered” to under “Excluded”"


def test_an_edit_among_equal_sentences_stays_in_its_place(model):
    edited = ["The fee is 9 euros." if number % 10 == 3 else "The fee is 5 euros." for number in range(2000)]
    counts = model.diff("The fee is 5 euros. " * 2000, " ".join(edited)).counts
    assert {name: count for name, count in counts.items() if count} == {"changed": 200, "unchanged": 1800}


def test_every_form_opens_with_what_matters_most_and_groups_links(model, tmp_path):
    text = "Read [the terms](/{0}).\n\nAsk [the agent](/{0}).\n\n{1}\n\nThe fee is {2} euros.\n\nYou {3} insure it."
    (tmp_path / "a.md").write_text(text.format("old", "Cats sleep outside.", 5, "must"))
    (tmp_path / "b.md").write_text(text.format("new", "", 9, "may"))
    diff = model.diff(tmp_path / "a.md", tmp_path / "b.md")
    assert diff.links == [("/old", "/new", 2)] and diff.counts["changed"] == 2
    for form in (str(diff), diff.to_markdown(), diff.to_html()):
        places = [form.index(topic) for topic in ("Obligations and rights", "Quantities and", "Removed", "Links")]
        assert places == sorted(places)
    assert [topic["entries"] for topic in diff.to_dict()["topics"]] == [[4], [3], [2]]


def test_text_stays_text_in_the_summary_for_a_pull_request(model):
    text = "# Ask @lee about <img src=x> and [this](https://example.org) *now* | `today` &amp; #12"
    page = MarkdownIt().render(model.diff("", text).to_markdown())
    assert text in html.unescape(re.sub("<[^>]*>", "", page))
    assert not re.search("<(img|a|em|code|h1)|@lee|#12|https://", page)


def test_the_summary_for_a_pull_request_tells_a_removed_clause_from_an_added_one(model):
    short, long = "The rent is due monthly.", "The rent is due monthly.\n\nPets are allowed."
    assert "removed\n  > <del>Pets are allowed.</del>" in model.diff(long, short).to_markdown()
    assert "added\n  > <ins>Pets are allowed.</ins>" in model.diff(short, long).to_markdown()


def test_names_of_files_are_not_compared_in_silence(model):
    with pytest.warns(UserWarning, match="Path"):
        model.diff(__file__, __file__)


SEEN = ["Fees", "Pay within 30 days.", "Ask first.", "Plan | Price", "Basic | $5"]
HTML = """<!doctype html><html><head><meta charset="utf-8"><style>p {}</style></head><body><h1>Fees</h1>
<p>Pay <b>within</b>
30 days.</p><ul><li>Ask first.</li></ul><script>hidden()</script>
<table><tr><th>Plan<th>Price<tr><td><p>Basic</p><td>$5</table></body></html>"""


def read(path):
    document = read_document(path, ENGLISH)
    return [(sentence.key, document.where(sentence.start)) for sentence in split_document(document.text, ENGLISH)]


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.md", "4. Pay now.\n5. in cash\n"), ("a.html", '<ol start="4"><li><p>Pay now.</p><li>in cash</ol>')],
)
def test_a_numbered_list_shows_its_numbers(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    seen = read_document(tmp_path / name, ENGLISH).text
    items = [(seen[sentence.start : sentence.end], sentence.key) for sentence in split_document(seen, ENGLISH)]
    assert items == [("4. Pay now.", "Pay now."), ("5. in cash", "in cash")]


def test_markdown_html_and_docx_read_as_they_look(tmp_path):
    (tmp_path / "a.md").write_text(
        "# Fees\n\nPay **within**\n30 days.\n\n- Ask first.\n\n| Plan | Price |\n|--|--|\n| Basic | $5 |\n"
    )
    assert read(tmp_path / "a.md") == list(zip(SEEN, (f"line {n}" for n in (1, 3, 6, 8, 10))))
    (tmp_path / "a.html").write_text(HTML, "utf-16")
    assert read(tmp_path / "a.html") == list(zip(SEEN, (f"line {n}" for n in (1, 2, 3, 4, 4))))
    document = docx.Document()
    document.add_heading("Fees")
    document.add_paragraph("Pay within 30 days. Ask first.")
    table = document.add_table(2, 2)
    for place, text in enumerate(["Plan", "Price", "Basic", "$5"]):
        table.cell(*divmod(place, 2)).text = text
    document.save(tmp_path / "a.docx")
    assert [key for key, _ in read(tmp_path / "a.docx")] == SEEN


def test_a_pdf_gives_pages_and_a_scan_a_message(page, tmp_path):
    page.set_content(
        f"<p style='width: 9em'>{SEEN[1]} {SEEN[2]}</p><p style='break-before: page'>The rest is here.</p>"
    )
    page.pdf(path=tmp_path / "a.pdf")
    assert read(tmp_path / "a.pdf") == [(SEEN[1], "page 1"), (SEEN[2], "page 1"), ("The rest is here.", "page 2")]
    writer = pypdf.PdfWriter()
    writer.add_blank_page(100, 100)
    writer.write(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="probably scanned"):
        read_document(tmp_path / "scan.pdf", ENGLISH)


def test_the_page_filters_and_follows_the_keyboard(model, page, tmp_path):
    (tmp_path / "d.html").write_text(model.diff(OLD, NEW + "\n<img src=x onerror=alert(1)>").to_html())
    page.goto((tmp_path / "d.html").as_uri())
    assert (page.locator(".entry:visible").count(), page.locator("img").count()) == (7, 0)
    page.click("[data-filter=reworded]")
    visited = []
    for key in "nnp":
        page.keyboard.press(key)
        visited.append(page.locator(".entry:focus").get_attribute("data-status"))
    assert visited == ["changed", "removed", "changed"]
    assert page.locator(".entry:focus mark:not(.edit)").all_inner_texts() == ["within 30 days", "within 60 days"]


def test_the_command(model, command):
    Path("old.txt").write_text(OLD)
    Path("new.txt").write_text(NEW + "\n\x1b[2J")
    assert command("diff", "old.txt", "old.txt").startswith("No changes")
    printed = command("diff", "old.txt", "new.txt", status=1, stream="out")
    assert printed.startswith("1 changed, ") and "invoice [within 60 days] of" in printed and "\x1b" not in printed
    assert "\x1b[7mwithin 60 days" in command("diff", "old.txt", "new.txt", "--color", "always", status=1, stream="out")
    assert json.loads(command("diff", "/dev/null", "old.txt", "--json", status=1, stream="out"))["counts"]["added"] == 8
    assert "gone.txt: no such file" in command("diff", "old.txt", "gone.txt", status=2)
    assert "is an input" in command("diff", "old.txt", "new.txt", "--html", "new.txt", status=2)
    Path("long.txt").write_text("a " * 1_000_001)
    assert "limit of 1,000,000 words" in command("diff", "old.txt", "long.txt", status=2)
