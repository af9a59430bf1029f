"""The readers of documents: each accounts for all that its file shows."""

import random
import string
from pathlib import Path

import pytest

from document_files import field, heading, item, outside, paragraph, run, table, text_box, write_pdf, write_word
from support import cases
from treesim.documents.loading import read_document
from treesim.documents.outline import outline_of
from treesim.documents.splitting import split_document
from treesim.errors import InputError
from treesim.languages.english import ENGLISH


def write(path, content):
    if path.suffix == ".docx":
        return write_word(path, content)
    if path.suffix == ".pdf":
        return write_pdf(path, content)
    path.write_text(content, "utf-8")
    return path


def shown(path, content):
    text = read_document(write(path, content), ENGLISH).text
    return [" ".join(text[sentence.start : sentence.end].split()) for sentence in split_document(text, ENGLISH)]


@pytest.mark.parametrize("case", cases("documents"), ids=lambda case: f"{case['kind']}-{case['format']}")
def test_an_edit_that_a_person_would_see_is_flagged(model, command, case):
    old, new = (write(Path(f"{side}.{case['format']}"), case[side].replace("\\n", "\n")) for side in ("old", "new"))
    command("diff", old, new, "--model", "default", "--no-strict", status=int(case["expected"] == "flagged"))


# Each place in which a format can show a word, at @.
PLACES = {
    "txt": ["The @ is due.", "1. Pay the @.", "@", "Title @\n=====", "@ | 5 | Yes", "(a) @; and", "- See www.@.org."],
    "md": [
        *("# The @", "Pay **@** now.", "Pay ~~@~~ now.", "Send <@> there.", "Use `List<@>` here.", "> - The @ is due."),
        *("[Terms](https://example.org/@)", "[@](/terms)", "![@](a.png)", "![A plan](@.png)", "- [x] Sign the @"),
        *("| A |\n|-|\n| b | @ |", "```\n  @()\n```", "    @()", "<div>The @</div>", "A note[^1]\n\n[^1]: See @ too."),
        *("".join(f"{'  ' * depth}- level\n" for depth in range(12)) + "\nThe @ follows.", "A word[^a]\n\n[^a]: @"),
    ],
    "html": [
        *("<h2>@</h2>", "<p>10<sup>@</sup>", "<s>@</s>", "<a href='/@'>Terms</a>", "<img src=@.png>", "<img alt=@>"),
        *("<input value=@>", "<textarea>@</textarea>", "<select><option>@</select>", "<button>@</button>"),
        *("<table><caption>@<tr><td>a</table>", "<table>@<tr><td>a</table>", "<pre>  @</pre>", "</body></html>@"),
        *("<svg><text>@</text></svg>", "<math><mi>@</mi></math>", "<my-tag>@</my-tag>", "<iframe src=@></iframe>"),
        *("<div>" * 300 + "@" + "</div>" * 300, "<p hidden>@</p>", "<title>@</title>", "<noscript>@</noscript>"),
    ],
    "docx": [
        *(heading("@"), item("Pay the @.", 1), table(["Plan", "@"]), paragraph("Pay ", run("@", "<w:strike/>"))),
        *(paragraph(run("@", "<w:vanish/>")), paragraph("x", run("@", '<w:vertAlign w:val="subscript"/>'))),
        *(paragraph("<m:oMath><m:r><m:t>@</m:t></m:r></m:oMath>"), paragraph(field("HYPERLINK /@", "Terms"))),
        *(paragraph(field("REF _Ref1", "@")), paragraph(text_box("@")), paragraph(f"<w:ins>{run('@')}</w:ins>")),
        *(f"<w:sdt><w:sdtContent>{paragraph('@')}</w:sdtContent></w:sdt>", paragraph('<w:unknown w:val="@"/>')),
        *(paragraph("See ", outside(kind, "@")) for kind in ("footnote", "link", "picture")),
        *(outside(kind, "@") for kind in ("included", "header", "footer", "comment")),
    ],
    "pdf": ["The @ is due.", "1. @", *((kind, "@") for kind in ("field", "note", "link", "picture"))],
}


def generated(suffix, places, words):
    filled = [
        place.replace("@", word) if isinstance(place, str) else (place[0], word) for place, word in zip(places, words)
    ]
    if suffix == "pdf":
        return [[f"This is the {name} page.", *filled[start::2]] for start, name in enumerate(("first", "last"))]
    return "\n\n".join(filled)


@pytest.mark.parametrize("suffix", PLACES)
def test_no_change_of_one_visible_character_is_hidden(model, tmp_path, suffix):
    generator = random.Random(suffix)
    for place in PLACES[suffix]:
        places = generator.sample([other for other in PLACES[suffix] if other != place], 4)
        places.insert(chosen := generator.randrange(5), place)
        words = ["".join(generator.choices(string.ascii_lowercase, k=6)) for _ in places]
        old = write(tmp_path / f"old.{suffix}", generated(suffix, places, words))
        letter = generator.choice(words[chosen])
        words[chosen] = words[chosen].replace(letter, generator.choice([letter.upper(), "", letter * 2]), 1)
        new = write(tmp_path / f"new.{suffix}", generated(suffix, places, words))
        assert {change.status for change in model.diff(old, new).changes} != {"unchanged"}, place


@pytest.mark.parametrize("suffix", PLACES)
def test_a_document_with_everything_in_it_equals_its_copy(model, tmp_path, suffix):
    content = generated(suffix, PLACES[suffix], ["word"] * 30)
    assert model.diff(*(write(tmp_path / f"{side}.{suffix}", content) for side in "ab")).is_unedited


def test_numbers_are_computed_as_they_are_shown(tmp_path):
    expected = ["1. Fees", "1.1 Pay.", "1.2 Ask.", "2. Term", "2.1 Stay."]
    assert shown(tmp_path / "a.md", "1. Fees\n    1. Pay.\n    1. Ask.\n1. Term\n    1. Stay.") == expected
    items = item("Fees") + item("Pay.", 1) + item("Ask.", 1) + item("Term") + item("Stay.", 1) + item("here", 2)
    assert shown(tmp_path / "a.docx", items) == [*expected, "(a) here"]


def test_a_list_within_a_list_of_the_same_style_gives_subclauses(tmp_path):
    items = item("Fees") + item("Pay:", 1) + item("rent;", 2) + item("weekly;", 3) + item("bills.", 2)
    outline = outline_of(read_document(write(tmp_path / "a.docx", items), ENGLISH), ENGLISH)
    assert [clause.number for clause in outline.clauses] == ["1", "1.1", "1.1(a)", "1.1(a)(a)", "1.1(b)"]


def test_the_links_of_a_pdf_are_links_and_no_prose(model, tmp_path):
    paths = (write_pdf(tmp_path / f"{page}.pdf", [["See this.", ("link", f"/terms/{page}")]]) for page in "ab")
    diff = model.diff(*paths)
    assert (diff.links, diff.counts["changed"], diff.is_same) == ([("/terms/a", "/terms/b", 1)], 0, False)


def test_an_initial_is_no_number_of_a_clause(model):
    assert not model.diff("A. Smith signs the lease.", "B. Smith signs the lease.").is_same
    assert model.diff("A. Pay the rent.\nB. Keep it clean.", "B. Pay the rent.\nC. Keep it clean.").is_same


def test_scripts_that_differ_give_a_caution(command):
    old, new = (write(Path(f"{fee}.html"), f"<p>Pay.</p><script>fee = {fee}</script>") for fee in (5, 9))
    assert "scripts or style sheets differ" in command("diff", old, new, "--no-strict")
    command("diff", old, new, status=1)


def test_a_text_box_is_read_once_and_a_note_follows_its_paragraph(tmp_path):
    body = paragraph("Pay now.", outside("footnote", "In euros."), text_box("Draft")) + paragraph("Then go.")
    assert shown(tmp_path / "a.docx", body) == ["Pay now.†", "In euros.", "Draft", "Then go."]


def test_a_break_inside_a_run_parts_words_and_deleted_words_are_gone(tmp_path):
    broken = "<w:r><w:t>Pay 1</w:t><w:br/><w:t>00</w:t></w:r><w:del><w:r><w:delText>0</w:delText></w:r></w:del>"
    assert " ".join(shown(tmp_path / "a.docx", paragraph(broken))) == "Pay 1 00"


BOX = '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked w:val="{}"/></w:checkBox></w:ffData>'
BOX += '</w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
SHEET = "<style>/* } */ @media print { .a { display: none } } i, b.b { text-decoration: line-through }</style>"
WORDS_SHEET = "<style><!-- p.a { font: 'a;}' } span.b { DISPLAY : /* as asked */ none !important } --></style>"
NOTE = outside("footnote", "Not on Sundays.")


@pytest.mark.parametrize(
    ("suffix", "old", "new", "kind"),
    [
        ("docx", paragraph("Smoker ", BOX.format(1)), paragraph("Smoker ", BOX.format(0)), "check box"),
        ("docx", paragraph("We open", NOTE, " and deliver."), paragraph("We open and deliver", NOTE, "."), "note"),
        ("docx", *(paragraph("Plan: ", outside("picture", content)) for content in "ab"), "object"),
        ("txt", "Smoker: ☒ Yes No", "Smoker: Yes ☒ No", "check box"),
        ("md", "Put ![](a.png) left of it.", "Put left of ![](a.png) it.", "other"),
        (
            "html",
            f"{SHEET}<p>It is <b class=a>not</b> free.",
            f"{SHEET}<p>It is <b class=b>not</b> free.",
            "struck text",
        ),
        ("html", *(f"{WORDS_SHEET}<p>It is <span class={name}>not</span> free." for name in "ab"), "hidden text"),
        ("html", "<p>Pets are not allowed.", "<p>Pets are <span hidden>not</span> allowed.", "hidden text"),
        ("pdf", [["Approved", ("picture", "a")]], [["Approved", ("picture", "b")]], "object"),
        ("pdf", [["Pay this.", ("field", "100")]], [["Pay this.", ("field", "900")]], "form value"),
    ],
)
def test_what_is_no_prose_has_a_reason_of_its_own(model, tmp_path, suffix, old, new, kind):
    diff = model.diff(write(tmp_path / f"a.{suffix}", old), write(tmp_path / f"b.{suffix}", new))
    assert not diff.is_same and kind in [found.kind for change in diff.changes for found in change.differences]


def test_headers_and_page_numbers_stay_out_of_sentences(tmp_path):
    bodies = ["The tenant must give the land-", "lord the keys when the lease", "comes to its end."]
    pages = [["Lease of 4 Mill Lane", body, f"Page {number} of 3"] for number, body in enumerate(bodies, 1)]
    assert shown(tmp_path / "a.pdf", pages) == [
        "The tenant must give the landlord the keys when the lease comes to its end.",
        "Lease of 4 Mill Lane",
    ]


def test_a_locked_pdf_is_read_only_if_it_needs_no_password(tmp_path):
    assert "Pay now." in read_document(write_pdf(tmp_path / "a.pdf", [["Pay now."]], ""), ENGLISH).text
    with pytest.raises(InputError, match="Remove its password"):
        read_document(write_pdf(tmp_path / "b.pdf", [["Pay now."]], "secret"), ENGLISH)


def test_what_passes_a_limit_or_is_damaged_is_refused(command):
    Path("deep.md").write_text("> " * 250 + "Pay.")
    assert "deep.md, line 1: lists or quotes are nested too deeply" in command("diff", "deep.md", "deep.md", status=2)
    Path("cut.docx").write_bytes(write_word(Path("a.docx"), paragraph("Pay.")).read_bytes()[:900])
    assert "cut.docx" in command("diff", "a.docx", "cut.docx", status=2)


@pytest.mark.parametrize(
    "sentences",
    [
        ["We chose plan B.", "It costs less."],
        ["Capt. Smith met Dr. J. Lee at No. 5."],
        ["We sell to Acme Inc.", "They pay in the U.S. Virgin Islands."],
        ["The mean is 61°F.", "Rain is common."],
        ["Pay" + " " * 20_000 + "now.", "Then go."],
    ],
    ids=["letter", "titles", "abbreviations", "degrees", "spaces"],
)
def test_where_sentences_end(sentences):
    keys = [sentence.key for sentence in split_document(" ".join(sentences), ENGLISH)]
    assert keys == [" ".join(sentence.split()) for sentence in sentences]
