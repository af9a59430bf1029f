"""A body, cell, note or header as the words, objects, ends of paragraphs and tables that can each be tracked."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from treesim.documents.document import CAPITALS
from treesim.documents.field_codes import PAGE_FIELDS
from treesim.documents.word.file import Element, name_of, new_element, w
from treesim.documents.word.objects import digest_of
from treesim.documents.word.symbols import equation_text, in_font
from treesim.jobs.diff.writers.redline.drafts import Draft
from treesim.results.marking import TOKEN
from treesim.workers.watch import checkpoint

NOTE_REFERENCES = ("footnoteReference", "endnoteReference")
_WRAPPERS = frozenset("sdt sdtContent customXml smartTag dir bdo hyperlink".split())
_MARKERS = frozenset(
    """bookmarkStart bookmarkEnd proofErr permStart permEnd commentRangeStart commentRangeEnd commentReference
    lastRenderedPageBreak""".split()
)
_OBJECT = "\ufffc"  # stands in a paragraph's text for what is no character
_BOOKMARK = re.compile(r"_(?:Ref|Toc)\d+")  # Word renames these


class Piece(NamedTuple):
    """Some of a run's text, or one element."""

    text: str  # empty for a marker, such as a bookmark, which shows nothing
    element: Element | None  # None for text
    run: Element | None  # None for what stands outside any run
    wrappers: tuple[Element, ...]  # such as a link or a content control, outermost first
    link: str
    look: Hashable  # what is compared besides its text
    offset: int | None  # in the document as it was read


class Token(NamedTuple):
    key: Hashable  # the same for tokens that need no change
    entry: int | None
    pieces: list[Piece]
    block: Element | None = None  # the paragraph that it ends, or the table or included file that it is


def children_named(holder: Element, *names: str) -> Iterator[Element]:
    """Also those within content controls."""
    for child in holder:
        if name_of(child) in names:
            yield child
        elif name_of(child) in _WRAPPERS:
            yield from children_named(child, *names)


def tokens_of(holder: Element, draft: Draft) -> list[Token]:
    tokens = []
    for block in children_named(holder, "p", "tbl", "altChunk"):
        checkpoint()
        if name_of(block) == "p":
            tokens += _paragraph(block, draft)
        elif name_of(block) == "tbl":
            entry, columns = draft.first_steady_entry(block), len(block.findall(f"{w('tblGrid')}/*"))
            tokens.append(Token(("table", entry, columns), entry, [], block))
        else:
            tokens.append(Token(digest_of(block, draft.file), None, [], block))
    return tokens


def _paragraph(paragraph: Element, draft: Draft) -> list[Token]:
    for field in list(paragraph.iter(w("fldSimple"))):
        _spell_out(field)
    *words, markers = _words(list(_pieces(paragraph, (), "", draft)))
    tokens = list[Token]()
    for pieces in words:
        entry = next((draft.entry_at(piece.offset) for piece in pieces if piece.offset is not None), None)
        entry = tokens[-1].entry if entry is None and tokens else entry
        text = "".join(piece.text for piece in pieces)
        tokens.append(Token(text if text.isspace() else (draft.bond(entry), _shown(pieces)), entry, pieces))
    # A paragraph that came or went takes its end with it.
    entries = [token.entry for token in tokens if token.entry is not None]
    bond = draft.bond(entries[-1]) if entries and not any(map(draft.is_steady, entries)) else None
    return [*tokens, Token(("end", bond), None, markers, paragraph)]


def _spell_out(field: Element) -> None:
    """Word tracks a field only in its long form, which is made of runs."""
    begin, separate, end = (new_element("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
    instruction = new_element("instrText", text=field.get(w("instr"), ""))
    for element in [
        *(new_element("r", part) for part in (begin, instruction, separate)),
        *field,
        new_element("r", end),
    ]:
        field.addprevious(element)
    field.getparent().remove(field)


def _pieces(holder: Element, wrappers: tuple[Element, ...], link: str, draft: Draft) -> Iterator[Piece]:
    for child in holder:
        name = name_of(child)
        if not name or name.endswith("Pr"):
            continue
        if name == "r":
            yield from _run_pieces(child, wrappers, link, draft)
        elif name in _WRAPPERS:
            address = f"{draft.file.target(child)}#{child.get(w('anchor'), '')}" if name == "hyperlink" else link
            inside = list(_pieces(child, (*wrappers, child), _BOOKMARK.sub("", address), draft))
            yield from inside or [Piece("", child, None, wrappers, link, None, None)]
        else:
            text = "" if name in _MARKERS else _OBJECT
            yield Piece(text, child, None, wrappers, link, _look(child, draft), draft.offsets.get(child))


def _run_pieces(run: Element, wrappers: tuple[Element, ...], link: str, draft: Draft) -> Iterator[Piece]:
    look = (link, *(kind for kind in draft.styles.kinds(run) if kind != CAPITALS), in_font("a", draft.styles.font(run)))
    for child in run:
        name, offset = name_of(child), draft.offsets.get(child)
        if name == "t" and child.text:
            yield Piece(child.text, None, run, wrappers, link, look, offset)
        elif name not in ("", "t", "rPr"):
            text = "" if name in _MARKERS else {"tab": "\t", "br": "\n"}.get(name, _OBJECT)
            yield Piece(text, child, run, wrappers, link, (link, _look(child, draft)), offset)


def _look(element: Element, draft: Draft) -> Hashable:
    name = name_of(element)
    if name in _MARKERS or name in (*NOTE_REFERENCES, "instrText"):
        return name
    if name in ("oMath", "oMathPara"):
        return equation_text(element)
    return digest_of(element, draft.file), "".join(text.text or "" for text in element.iter(w("t")))


def _words(pieces: list[Piece]) -> list[list[Piece]]:
    """A word may run over several pieces, and a field is one word. Last come the markers that follow all words."""
    ends = [found.end() for found in TOKEN.finditer("".join(piece.text for piece in pieces))]
    for start, stop in _fields(pieces):
        ends = [end for end in ends if not start < end < stop]
    words, start = [list[Piece]() for _ in range(len(ends) + 1)], 0
    for piece in pieces:
        stop = start + len(piece.text)
        first = bisect_right(ends, start)
        cuts = [start, *ends[first : bisect_right(ends, stop - 1)], stop]
        for index, (cut, end) in enumerate(pairwise(cuts), first):
            offset = None if piece.offset is None else piece.offset + cut - start
            words[index].append(piece._replace(text=piece.text[cut - start : end - start], offset=offset))
        start = stop
    return words


def _fields(pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    """The spans of those that begin and end among the pieces."""
    begun, place = [], 0
    for piece in pieces:
        kind = None if piece.element is None else piece.element.get(w("fldCharType"))
        if kind == "begin":
            begun.append(place)
        place += len(piece.text)
        if kind == "end" and begun:
            yield begun.pop(), place


def _shown(pieces: list[Piece]) -> Hashable:
    """The same however Word has cut it into runs."""
    elements = [piece.element for piece in pieces if piece.element is not None]
    instruction = "".join(element.text or "" for element in elements if name_of(element) == "instrText")
    arguments = tuple(_BOOKMARK.sub("", instruction).split())
    if arguments and arguments[0].upper() in PAGE_FIELDS:
        return arguments
    shown = (piece for piece in pieces if piece.look != (piece.link, "instrText"))
    return arguments, tuple((character, piece.look) for piece in shown for character in piece.text)
