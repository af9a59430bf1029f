"""Plain text, Markdown, HTML, docx and PDF. Blocks, such as headings and table rows, end with a blank line."""

import logging
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from treesim.documents.document import CELL_BORDER, MAX_CHARACTERS, Document
from treesim.errors import InputError
from treesim.languages.language import Language
from treesim.messages import notify
from treesim.storage.decoding import format_suffix, read_text
from treesim.storage.unpacking import check_zip

Pieces = Iterator[tuple[int, str]]
_BLOCKS = frozenset(
    """address article aside blockquote body caption dd details div dl dt figcaption figure footer form h1 h2 h3 h4 h5
    h6 header hr li main nav ol option p pre section summary table tr ul""".split()
)
_CELLS = ("td", "th")
_UNSEEN = frozenset({"head", "script", "style", "template", "noscript"})
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d+(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)


def read_document(path: Path, language: Language, encoding: str = "") -> Document:
    if path.is_char_device():  # git gives /dev/null for a file that is new or deleted
        return Document.of_text("")
    magic, suffix = b"", format_suffix(path)
    if path.is_file():
        with path.open("rb") as file:
            magic = file.read(4)
    if magic == b"%PDF":
        return Document.of_pieces(_pdf(path, language), "page")
    if magic == b"PK\x03\x04":
        return Document.of_pieces(_docx(path), "paragraph")
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path} is an old or password-protected Word file. Save it as .docx.")
    if path.is_file() and path.stat().st_size > 4 * MAX_CHARACTERS:
        raise InputError(f"{path} is over {4 * MAX_CHARACTERS:,} bytes. Compare it chapter by chapter.")
    text = read_text(path, encoding)
    if suffix in (".md", ".markdown"):
        return Document.of_pieces(_markdown(text))
    if suffix in (".html", ".htm", ".xhtml") or re.match(r"\s*<(?:!doctype html|html)", text, re.IGNORECASE):
        return Document.of_pieces(_html(text))
    return Document.of_text(text)


def _markdown(text: str) -> Pieces:
    from markdown_it import MarkdownIt

    parser, line, label = MarkdownIt("commonmark").enable("table"), 0, ""
    row: list[str] | None = None
    for token in parser.parse(text):
        line = token.map[0] if token.map else line
        if token.type == "list_item_open":
            label = f"{token.info}{token.markup} " if token.info else ""
        elif token.type == "tr_open":
            row = []
        elif token.type == "tr_close" and row:
            yield from ((line + 1, piece) for _, piece in _html("<table><tr><td>" + "<td>".join(row)))
            row = None
        elif row is not None and token.type == "inline":
            row.append(parser.renderer.render([token], parser.options, {}))
        elif token.type in ("fence", "code_block"):
            first = line + 1 + (token.type == "fence")
            yield from ((number, f"{code}\n\n") for number, code in enumerate(token.content.split("\n"), first))
        elif token.type in ("inline", "html_block"):
            html = parser.renderer.render([token], parser.options, {})
            yield from ((line + within, piece) for within, piece in _html(html, label))
            label = ""


def _html(text: str, label: str = "") -> Pieces:
    """`label` is the number of a list's item, which waits for the item's first words."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root: Any = etree.fromstring(f"<body>{text}".encode() if "<html" not in text.lower() else text.encode(), parser)
    line, walk = 1, etree.iterwalk(root, events=("start", "end"))
    numbers: dict[Any, Iterator[int]] = {}
    for event, element in walk:
        if event == "start":
            line = max(line, element.sourceline or 1)
            if element.tag in _UNSEEN:
                walk.skip_subtree()
                continue
            if element.tag == "ol":
                numbers[element] = count(int(first) if (first := element.get("start", "")).isdecimal() else 1)
            elif element.tag == "li" and element.getparent() in numbers:
                label = f"{next(numbers[element.getparent()])}. "
            elif element.tag in _CELLS and element.getprevious() is not None:
                yield line, CELL_BORDER
        if element.tag == "br" or (element.tag in _BLOCKS and not _is_all_of_a_cell(element)):
            yield line, "\n" if element.tag == "br" else "\n\n"
        # A link's address and a picture's description can change while no other word does.
        address = element.get("href", "") if element.tag == "a" else element.get("alt", "") * (element.tag == "img")
        if event == "end" and address.strip() and address[0] != "#" and address != element.text:
            yield line, f" ({address})"
        for index, piece in enumerate(((element.text if event == "start" else element.tail) or "").split("\n")):
            line += index > 0
            if label and piece.strip():
                piece, label = label + piece, ""
            yield line, re.sub(r"\s+", " ", " " * (index > 0) + piece)


def _is_all_of_a_cell(element: Any) -> bool:
    """Editors wrap a cell's words in a paragraph."""
    parent = element.getparent()
    return element.tag == "p" and parent.tag in _CELLS and len(parent) == 1


def _docx(path: Path) -> Pieces:
    import docx
    from docx.oxml import ns, parse_xml

    try:
        check_zip(path)
        document: Any = docx.Document(str(path))
    except (ValueError, KeyError, SyntaxError, zipfile.BadZipFile) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path} is not a readable docx file ({error}). Save it again as .docx.") from error
    parts = [
        part
        for part in document.part.package.iter_parts()
        if re.search(r"(foot|end)notes|header|footer", part.partname)
    ]
    roots = [
        document.element.body,
        *(parse_xml(part.blob) for part in parts if part.partname.endswith(".xml")),
    ]
    word = ns.qn
    # python-docx's own `text` leaves out tracked insertions. Tracked deletions are in other elements than these.
    for number, paragraph in enumerate((paragraph for root in roots for paragraph in root.iter(word("w:p"))), 1):
        runs = paragraph.iter(*map(word, ("w:t", "w:tab", "w:br", "w:noBreakHyphen")))
        its_runs = (run for run in runs if next(run.iterancestors(word("w:p"))) is paragraph)
        cell = paragraph.getparent()
        ends_inner_cell = paragraph.getnext() is None and next(cell.itersiblings(word("w:tc")), None) is not None
        text = "".join(run.text or ("-" if run.tag.endswith("Hyphen") else " ") for run in its_runs)
        yield number, text + (CELL_BORDER if ends_inner_cell else "\n\n")


def _pdf(path: Path, language: Language) -> Pieces:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pages = [page.extract_text().strip() for page in pypdf.PdfReader(path).pages]
    except Exception as error:  # a damaged or locked file surfaces as almost any type
        raise InputError(f"{path} is not a readable PDF ({error}). Remove its password, or export it again.") from error
    if not any(pages):
        raise InputError(f"{path} has no text, so it is probably scanned. Run OCR on it first, as with `ocrmypdf`.")
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
        notify(f"warning: {path} has no text on page {', '.join(blank)}. Anything scanned there is not compared.")
    for number, page in enumerate(pages, 1):
        lines = page.split("\n")
        kept = [
            line for index, line in enumerate(lines) if 0 < index < len(lines) - 1 or not _is_page_number(line, number)
        ]
        yield number, re.sub(r"(?<=[a-z])-\n(?=[a-z])", partial(_rejoined, language), "\n".join(kept)) + "\n"


def _is_page_number(line: str, number: int) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line)) and re.findall(r"\d+", line)[0] == str(number)


def _rejoined(language: Language, hyphen: re.Match[str]) -> str:
    """A word that was broken at the end of a line loses its hyphen, and "third-party" keeps it."""
    before = re.findall(r"\w+$", hyphen.string[max(0, hyphen.start() - 30) : hyphen.start()])[0]
    after = re.findall(r"^\w+", hyphen.string[hyphen.end() : hyphen.end() + 30])[0]
    return "" if language.is_known_word(before + after) else "-"
