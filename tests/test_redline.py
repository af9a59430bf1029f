"""The Word file with tracked changes: rejecting all gives the old version, and accepting all the new."""

import io
import json
import os
import random
import re
import subprocess
import zipfile
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from lxml import etree

from document_files import NAMESPACES, PNG, field, heading, item, outside, paragraph, run, table, text_box, write_word
from support import BIN, lacking, shared
from treesim.documents.loading import read_document
from treesim.documents.word.file import w
from treesim.languages.english import ENGLISH

OPPOSITES = {w("ins"): w("del"), w("del"): w("ins"), w("delText"): w("t"), w("delInstrText"): w("instrText")}


def text_of(path):
    return [" ".join(block.split()) for block in read_document(path, ENGLISH).text.split("\n\n") if block.strip()]


def resolved(path, accepts):
    """Its text without the comments. The reader accepts every change, so to reject them they are turned round."""
    copy = path.with_name("resolved.docx")
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        assert len(set(source.namelist())) == len(source.namelist())
        for name in source.namelist():
            content = source.read(name)
            if re.match(r"word/(document|comments|footnotes|header|footer)\d*\.xml", name):
                root = etree.fromstring(content)
                root[:] = [] if "comments" in name else root[:]
                content = etree.tostring(root if accepts else turned_round(root))
            target.writestr(name, content)
    return text_of(copy)


def turned_round(root):
    for element in list(root.iter(*OPPOSITES)):
        element.tag = OPPOSITES[element.tag]
    for change in list(root.iter(w("pPrChange"))):
        change.getparent()[:] = change[0][:]
    return root


def redline(model, old, new, folder):
    model.diff(old, new).to_docx(folder / "redline.docx")
    return folder / "redline.docx"


def tracked(path, kind):
    changes = etree.fromstring(zipfile.ZipFile(path).read("word/document.xml")).iter(w(kind))
    return [text for change in changes if (text := "".join(change.itertext()))]


def test_words_are_tracked_with_reasons_and_the_new_formatting(model, tmp_path):
    old = paragraph("The tenant must pay within 30 days. Pets are welcome.")
    new = paragraph("The ", run("tenant", "<w:b/>"), " must pay within 1", "4 days. Pets are welcome.")
    path = redline(model, write_word(tmp_path / "a.docx", old), write_word(tmp_path / "b.docx", new), tmp_path)
    assert (tracked(path, "del"), tracked(path, "ins")) == (["30"], ["14"])
    document = docx.Document(path)
    assert [piece.text for piece in document.paragraphs[0].runs if piece.bold] == ["tenant"]
    summary, reason = (comment.text for comment in document.comments)
    assert "Quantities and dates (1)" in summary and reason == "Quantity: within 30 days became within 14 days"


# Each in two versions.
BLOCKS = [
    (heading("Rent"), heading("Monthly Rent")),
    (item("Keys go back to the agent."), item("Keys go back to the agent.", 1)),
    (item("Pay 5 euros for each day of delay.", 1), paragraph("Pay 9 euros for each day of delay.")),
    (paragraph("The roof is sound. The cellar is dry."), paragraph("The roof is sound.") + item("The cellar is dry.")),
    (table(["Plan", "Price"], ["Basic", "$5"], ["Gold", "$20"]), table(["Plan", "Price"], ["Pro", "$9"], ["Gold", ""])),
    (table(["Room", "Size"]), table(["Room", "Size", "Floor"])),
    tuple(paragraph("Heating is included.", outside("footnote", f"Up to {n} kWh.")) for n in (100, 200)),
    tuple(paragraph("Read more at ", outside("link", f"https://example.org/{page}"), " today.") for page in "ab"),
    tuple(paragraph("This is the floor plan: ", outside("picture", content)) for content in "ab"),
    tuple(paragraph("The annex is number ", field("REF _Ref1", number), " here.") for number in "34"),
    (paragraph("Parking is not free."), paragraph("Parking is ", run("not", "<w:strike/>"), " free.")),
    tuple(paragraph("Sign here.", text_box(word)) for word in ("Draft", "Final")),
    tuple(outside("header", f"Lease of {year}") for year in (2025, 2026)),
    tuple(paragraph("The rate is ", f"<m:oMath><m:r><m:t>{n}x</m:t></m:r></m:oMath>") for n in (2, 9)),
    tuple(paragraph(f"<w:sdt><w:sdtPr/><w:sdtContent>{run(f'Due in {n} weeks')}</w:sdtContent></w:sdt>") for n in "26"),
    tuple(
        paragraph(f'<w:fldSimple w:instr="HYPERLINK /{page}">{run("The house rules")}</w:fldSimple>') for page in "ab"
    ),
]


@pytest.mark.parametrize("seed", range(12))
def test_rejecting_gives_the_old_file_and_accepting_the_new(model, tmp_path, seed):
    generator, paths = random.Random(seed), []
    for side, of_list in (("old", 90), ("new", 91)):  # Word numbers its lists anew when it saves
        blocks = [generator.choice(versions) for versions in BLOCKS if generator.random() < 0.75]
        blocks.insert(generator.randrange(len(blocks)), blocks.pop())
        body = "".join(blocks).replace('numId w:val="90"', f'numId w:val="{of_list}"') + "<w:p/>"
        paths.append(write_word(tmp_path / f"{side}.docx", body, of_list))
    path = redline(model, *paths, tmp_path)
    assert [resolved(path, accepts) for accepts in (False, True)] == list(map(text_of, paths))


@pytest.mark.parametrize(("old", "new"), [("md", "md"), ("md", "docx"), ("docx", "md")])
def test_other_formats_give_their_text(model, tmp_path, old, new):
    for name, (fee, last) in {"old": (5, "Cats may stay."), "new": (9, "Rent is due monthly.")}.items():
        (tmp_path / f"{name}.md").write_text(f"# Fees\n\n1. Pay {fee} euros.\n2. {last}\n")
        write_word(tmp_path / f"{name}.docx", heading("Fees") + item(f"Pay {fee} euros.") + item(last))
    paths = tmp_path / f"old.{old}", tmp_path / f"new.{new}"
    path = redline(model, *paths, tmp_path)
    assert [resolved(path, accepts) for accepts in (False, True)] == list(map(text_of, paths))


def test_a_real_revision(model, tmp_path):
    paths = [shared(f"data/contracts/terms-{year}.md") for year in (2022, 2026)]
    path = redline(model, *paths, tmp_path)
    for accepts, version in zip((False, True), paths):
        assert " ".join(resolved(path, accepts)).split() == " ".join(text_of(version)).split()


def test_a_change_in_a_header_or_a_comment_is_told_in_the_summary(model, tmp_path):
    old = write_word(tmp_path / "a.docx", paragraph("Pay.") + outside("comment", "Is this fair to the tenant?"))
    new = write_word(tmp_path / "b.docx", paragraph("Pay.") + outside("footer", "Version 2"))
    (summary,) = docx.Document(redline(model, old, new, tmp_path)).comments
    assert "Is this fair to the tenant?" in summary.text and "Version 2" in summary.text


def test_the_command_takes_any_text_and_spares_its_inputs(model, command):
    Path("new.txt").write_text("Pay <b> & \x1b[2J go.")
    command("diff", "/dev/null", "new.txt", "--docx", "out.docx", status=1)
    assert tracked("out.docx", "ins") == ["Pay <b> & \ufffd[2J go."]
    assert "is an input" in command("diff", "out.docx", "new.txt", "--docx", "out.docx", status=2)


VALIDATOR = BIN.parent / "validator" / "node_modules" / ".bin" / "ooxml-validator"
SHAPES = "http://schemas.microsoft.com/office/word/2010/wordprocessingShape"


def complaints(path):
    """Those of Microsoft's Open XML SDK."""
    if not VALIDATOR.exists():
        lacking("Microsoft's validator is missing: `make validator` installs it, with npm")
    without_icu = {**os.environ, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    found = json.loads(subprocess.run([VALIDATOR, path], capture_output=True, env=without_icu).stdout)
    return {error["description"] for error in found["errors"]}


def with_objects(path, word, is_new):
    """Its picture, shapes and content control have the ids that they have in the other version."""
    document = docx.Document()
    document.add_paragraph("The plan: ").add_run().add_picture(io.BytesIO(PNG + word.encode()))
    box = text_box(word).replace("<v:shape>", '<v:shape id="Box1">')
    words = f"{run('Due in ')}{run(word)}{run(' weeks.')}"
    control = f'<w:sdt><w:sdtPr><w:id w:val="7"/></w:sdtPr><w:sdtContent>{words}</w:sdtContent></w:sdt>'
    row = table([""]).replace(paragraph(""), paragraph(control.replace('"7"', '"8"')))
    body = paragraph("Sign here.", box if is_new else box.replace('Requires="v"', 'Requires="shapes"'))
    body += paragraph(control) + row + "<w:p/>"
    document.element.body[1:1] = parse_xml(f"<w:body {NAMESPACES}>{body}</w:body>")[:]
    if not is_new:
        root = document.element
        etree.cleanup_namespaces(root, top_nsmap={"shapes": SHAPES}, keep_ns_prefixes=[*root.nsmap, "shapes"])
    document.save(path)
    return path


def test_microsofts_validator_accepts_copied_pictures_shapes_and_controls(fast, tmp_path):
    old, new = with_objects(tmp_path / "a.docx", "two", False), with_objects(tmp_path / "b.docx", "six", True)
    path = redline(fast, old, new, tmp_path)
    assert complaints(path) == set()
    assert [resolved(path, accepts) for accepts in (False, True)] == [text_of(old), text_of(new)]


@pytest.mark.parametrize("old", ["msa-v1.docx", "msa-v1.pdf"])
def test_microsofts_validator_accepts_the_redline_of_a_contract(fast, tmp_path, old):
    new = shared("cases/exports/msa-v2.docx")
    assert complaints(redline(fast, shared(f"cases/exports/{old}"), new, tmp_path)) == set()


def test_a_redline_for_the_other_side_has_none_of_our_comments_and_tells_of_the_authors(command):
    write_word(Path("a.docx"), paragraph("Pay 5 euros."))
    write_word(Path("b.docx"), paragraph("Pay 9 euros.") + outside("comment", "We would take 7."))
    printed = command("diff", "a.docx", "b.docx", "--docx", "out.docx", "--no-comments", status=1)
    assert "still holds 1 comment from b.docx" in printed
    assert [comment.text for comment in docx.Document("out.docx").comments] == ["We would take 7."]
    assert (tracked("out.docx", "del"), tracked("out.docx", "ins")) == (["5"], ["9"])
