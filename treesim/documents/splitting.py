"""A document's text cut into headings, items and sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from treesim.languages.language import Language

_PARAGRAPH = re.compile(r"(?:[^\S\r\n]*\S[^\r\n]*(?:\r\n?|\n|$))+")
_LINE = re.compile(r"\S[^\r\n]*")
# A clause's number or an item's bullet.
_LABEL = re.compile(
    r"(?:[-*•▪◦–]|#{1,6}|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})\)|\d{1,3}\.|(?:[a-zA-Z]|[IVX]{2,4})\.(?=\s+[^\sa-z])"
    r"|\d{1,3}(?:\.\d{1,3})+(?:\.|(?=\s+[A-Z][a-z]* ))|(?:Section|Article|Clause|Chapter) \d[\d.]*[.:])\s+(?=\S)"
)
_UNDERLINE = re.compile(r"([-=_*~])\1{2,}\s*")
_PIECE = re.compile(r"\S{1,500}(?:\s+\S{1,500}){0,199}")  # what has no full stop is still cut somewhere


class Sentence(NamedTuple):
    start: int
    end: int
    body: int  # where it starts after its number or bullet
    key: str  # the body, as seen


def split_document(text: str, language: Language) -> list[Sentence]:
    """Every word is in exactly one."""
    found = []
    for block_start, block_end in _blocks(text):
        for first, last in language.sentence_spans(text[block_start:block_end]):
            for start, end in _pieces(text, block_start + first, block_start + last):
                label = _LABEL.match(text, start, end)
                body = label.end() if label else start
                found.append(Sentence(start, end, body, as_seen(text[body:end])))
    return found


def as_seen(text: str) -> str:
    """However it is wrapped, and whether its accents are composed or not."""
    return normalize("NFC", " ".join(text.split()))


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [(start, end)] if end - start < 1500 else [piece.span() for piece in _PIECE.finditer(text, start, end)]


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs, cut where a line ends for a reason other than wrapping."""
    for paragraph in _PARAGRAPH.finditer(text):
        lines = list(_LINE.finditer(text, *paragraph.span()))
        width, start = max(len(line[0].rstrip()) for line in lines), lines[0].start()
        for line, following in pairwise(lines):
            if _ends_block(line[0].rstrip(), following[0], width):
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _ends_block(line: str, following: str, width: int) -> bool:
    if _UNDERLINE.fullmatch(line) or _UNDERLINE.fullmatch(following):
        return True
    had_room = len(line) + len(following.split()[0]) < 0.7 * width
    if _LABEL.match(following):
        return had_room or line.endswith((".", ":", ";", " and", " or")) or bool(_LABEL.match(line))
    return had_room and not following[0].islower() and not line.endswith(",")
