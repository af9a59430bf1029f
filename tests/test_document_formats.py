"""The files that people have: RTF, ODT, Word's other kinds, pages in old encodings, and files that are no documents."""

import io
import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest

from document_files import PNG, item, outside, paragraph, write_word
from treesim.documents.loading import document_of
from treesim.languages.english import ENGLISH


def blocks(content, name):
    return [" ".join(block.split()) for block in document_of(content, name, ENGLISH).text.strip().split("\n\n")]


def archive(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as target:
        for name, content in members.items():
            target.writestr(name, content)
    return packed.getvalue()


SHOWN = [
    "1. Café rent",
    "1.1 Pets are ~~not~~ allowed on 40 m².†",
    "Ask first.",
    "See our site for 5 € in Москва.",
    "Plan | Fee",
    "Basic | $5",
    "Lease",
]
RTF = rb"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}}{\info{\author A}}
{\header Lease\par}{\footer Page {\field{\*\fldinst PAGE}{\fldrslt 7}}\par}
\pard{\listtext 1.\tab}\outlinelevel0 Caf\'e9 rent\par
\pard{\listtext 1.1\tab}Pets are {\strike not} {\deleted ever }allowed on 40 m{\super 2}.{\footnote Ask first.}\par
\pard See {\field{\*\fldinst HYPERLINK "https://example.org"}{\fldrslt our site}} for 5 \u8364? in {
\f1\'cc\'ee\'f1\'ea\'e2\'e0}.\par
\trowd\cellx10\cellx20\intbl Plan\cell Fee\cell\row\trowd\cellx10\cellx20\intbl Basic\cell $5\cell\row\pard}"""
NAMESPACES = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "text", "table", "style", "xlink"))
CELLS = "<table:table-cell><text:p>{}</text:p></table:table-cell>" * 2
ODT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "styles.xml": f"""<office:document-styles {NAMESPACES}>
<style:style style:name="S"><style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="R"><style:text-properties style:text-position="super 58%"/></style:style>
<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="1" text:display-levels="2"/></text:list-style>
<style:master-page><style:header><text:p>Lease</text:p></style:header>
<style:footer><text:p>Page <text:page-number>7</text:page-number></text:p></style:footer></style:master-page>
</office:document-styles>""",
    "content.xml": f"""<office:document-content {NAMESPACES}><office:body><office:text>
<text:tracked-changes><text:deletion><text:p>ever</text:p></text:deletion></text:tracked-changes>
<text:list text:style-name="L"><text:list-item><text:h>Café rent</text:h><text:list><text:list-item><text:p>Pets are
<text:span text:style-name="S">not</text:span> allowed on 40 m<text:span text:style-name="R">2</text:span>.<text:note
><text:note-citation>1</text:note-citation><text:note-body><text:p>Ask first.</text:p></text:note-body></text:note>
</text:p></text:list-item></text:list></text:list-item></text:list>
<text:p>See <text:a xlink:href="https://example.org">our site</text:a> for 5<text:s/>€ in Москва.</text:p>
<table:table><table:table-row>{CELLS.format("Plan", "Fee")}</table:table-row>
<table:table-row>{CELLS.format("Basic", "$5")}</table:table-row></table:table>
</office:text></office:body></office:document-content>""",
}


@pytest.mark.parametrize(("name", "content"), [("a.rtf", RTF), ("a.doc", RTF), ("a.odt", archive(ODT))], ids=range(3))
def test_rtf_and_odt_read_as_they_look(name, content):
    assert blocks(content, name) == SHOWN
    assert [mark.value for mark in document_of(content, name, ENGLISH).marks if mark.kind == "link"] == [
        "https://example.org"
    ]


MAIN = b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
KINDS = {
    "a.dotx": {MAIN: MAIN.replace(b"document.main", b"template.main")},
    "a.docm": {MAIN: b"application/vnd.ms-word.document.macroEnabled.main+xml"},
    "strict.docx": {
        b"schemas.openxmlformats.org/wordprocessingml/2006/": b"purl.oclc.org/ooxml/wordprocessingml/",
        b"schemas.openxmlformats.org/officeDocument/2006/": b"purl.oclc.org/ooxml/officeDocument/",
    },
}


@pytest.mark.parametrize("name", KINDS)
def test_words_other_kinds_are_read_and_give_a_redline(fast, tmp_path, name):
    with zipfile.ZipFile(write_word(tmp_path / "a.docx", item("Pay.") + outside("footer", "Lease"))) as source:
        members = {member: source.read(member) for member in source.namelist()}
    for usual, other in KINDS[name].items():
        members = {member: content.replace(usual, other) for member, content in members.items()}
    (tmp_path / name).write_bytes(archive(members))
    diff = fast.diff(tmp_path / "a.docx", tmp_path / name)
    assert diff.is_unedited and docx.Document(io.BytesIO(diff.redline())).paragraphs[0].text == "Pay."


@pytest.mark.parametrize(
    ("declared", "encoding", "words"),
    [
        ('charset="windows-1251"', "cp1251", "Плата 5 рублей."),
        ('http-equiv="Content-Type" content="text/html; charset=Shift_JIS"', "cp932", "家賃は五万円です。"),
        ("charset=iso-8859-1", "cp1252", "Pay 5 € “now”."),
        ("charset=windows-1251", "utf-8", "Плата 5 рублей."),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(declared, encoding, words):
    assert blocks(f"<meta {declared}><p>{words}".encode(encoding), "a.html") == [words]


def workbook():
    openpyxl.Workbook().save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.docx", b"", "is empty"),
        ("b.txt", b" \r\n", "is empty"),
        ("b.jpg", b"\xff\xd8\xff\xe0\x00\x10JFIF\x00" + bytes(range(256)), "is a picture (JPG)"),
        ("b.pdf", PNG, "is a picture (PNG)"),
        ("~$ase.docx", b"\x03Ann" + bytes(158), "is the lock file that Word keeps"),
        ("b.xlsx", workbook(), "is a spreadsheet"),
        ("b.zip", archive({"a.txt": "Pay."}), "is an archive"),
        ("b.rtf", RTF[:300], "is not a readable RTF file (it is cut short)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_document_is_called_what_it_is(command, name, content, message):
    Path(name).write_bytes(content)
    assert f"{name} {message}" in command("diff", "texts.txt", name, status=2)


def test_a_word_file_that_holds_only_a_scan_is_called_one(command):
    write_word(Path("a.docx"), paragraph(outside("picture", "a")) + outside("footer", "Scanned at the front desk"))
    assert "a.docx holds only pictures" in command("diff", "texts.txt", "a.docx", status=2)
