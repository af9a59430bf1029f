"""A document's text cut into headings, items and sentences."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from treesim.documents.document import CELL_BORDER, CODE_LINE, HEADING, LABEL, Mark
from treesim.documents.labels import Label, computed_label, is_in_series, label_at
from treesim.languages.language import Language

_LINE = re.compile(r"\S[^\r\n]*")
_LINE_BREAK = re.compile(r"\r\n?|\n")
UNDERLINE = re.compile(r"([-=_*~])\1{2,}\s*")
_PIECE = re.compile(r"\S{1,500}(?:\s+\S{1,500}){0,199}")  # what has no full stop is still cut somewhere
_FIRST_WORD = re.compile(r"\w*")


class Cut(Enum):
    """Why a sentence starts where it does."""

    PARAGRAPH = auto()
    LAYOUT = auto()  # a line ended, and it did not look like wrapping
    STOP = auto()
    LENGTH = auto()


class Sentence(NamedTuple):
    start: int
    end: int
    body: int  # where it starts after its number or bullet
    key: str  # the body, as seen
    cut: Cut = Cut.STOP
    label: Label | None = None
    level: int = 0  # of a heading that the format marks
    depth: str = ""  # of its number in its list, if the format gives that

    @property
    def opens_block(self) -> bool:
        return self.cut in (Cut.PARAGRAPH, Cut.LAYOUT)


_Block = tuple[int, int, Cut]


def split_document(text: str, language: Language, marks: Sequence[Mark] = ()) -> list[Sentence]:
    """Every word is in exactly one."""
    blocks, found = list(_blocks(text, language)), []
    code = {mark.start for mark in marks if mark.kind == CODE_LINE}
    levels = {mark.start: int(mark.value) for mark in marks if mark.kind == HEADING}
    depths = {mark.start: mark.value for mark in marks if mark.kind == LABEL}
    for (block_start, block_end, cut), label in zip(blocks, _labels(text, blocks, marks, language)):
        label = None if block_start in code else label
        body = label.end if label else block_start
        words = text[body:block_end]
        spans = [(0, len(words))] if block_start in code or block_start in levels else language.sentence_spans(words)
        opening, *others = (
            Sentence(start, end, start, as_seen(text[start:end]), Cut.LENGTH if place else Cut.STOP)
            for first, last in spans
            for place, (start, end) in enumerate(_pieces(text, body + first, body + last))
        )
        level, depth = levels.get(block_start, 0), depths.get(block_start, "")
        found += [Sentence(block_start, opening.end, body, opening.key, cut, label, level, depth), *others]
    return found


def as_seen(text: str) -> str:
    """However it is wrapped, and whether its accents are composed or not."""
    return normalize("NFC", " ".join(text.split()))


def _labels(text: str, blocks: list[_Block], marks: Sequence[Mark], language: Language) -> list[Label | None]:
    computed = {mark.start: mark.end for mark in marks if mark.kind == LABEL}
    labels = []
    for start, end, _ in blocks:
        if start in computed and (words := _LINE.search(text, computed[start], end)):
            labels.append(computed_label(text[start : computed[start]], words.start(), language))
        else:
            labels.append(label_at(text, start, language, end))
    numbers = {label.number for label in labels if label}
    headings = {mark.start for mark in marks if mark.kind == HEADING}

    def is_amount(label: Label, start: int) -> bool:
        following = _FIRST_WORD.findall(text[label.end : label.end + 30])[0]
        is_scale = following.lower() in language.documents.amount_words
        is_unit = following.isupper() and len(following) > 1 and following.lower() in language.measure_words
        is_cell = text.startswith(CELL_BORDER.strip(), label.end)
        return is_scale or is_unit or is_cell or not (start in headings or is_in_series(label.number, numbers))

    def is_text(label: Label, start: int) -> bool:
        if label.may_be_initial:
            return not (start in headings or is_in_series(label.number, numbers))
        return label.may_be_amount and is_amount(label, start)

    return [
        None if label and start not in computed and is_text(label, start) else label
        for label, (start, _, _) in zip(labels, blocks)
    ]


def _pieces(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [(start, end)] if end - start < 1500 else [piece.span() for piece in _PIECE.finditer(text, start, end)]


def _paragraphs(text: str) -> Iterator[list[tuple[int, str]]]:
    """Each as its lines, with their starts."""
    lines, end = list[tuple[int, str]](), 0
    for line in _LINE.finditer(text):
        if lines and len(_LINE_BREAK.findall(text, end, line.start())) > 1:
            yield lines
            lines = []
        lines.append((line.start(), line[0].rstrip()))
        end = line.end()
    if lines:
        yield lines


def _blocks(text: str, language: Language) -> Iterator[_Block]:
    """Paragraphs, cut where a line ends for a reason other than wrapping."""
    for lines in _paragraphs(text):
        width, start, cut = max(len(line) for _, line in lines), lines[0][0], Cut.PARAGRAPH
        for (line_start, line), (next_start, following) in pairwise(lines):
            if _ends_block(line, following, width, language):
                yield start, line_start + len(line), cut
                start, cut = next_start, Cut.LAYOUT
        yield start, lines[-1][0] + len(lines[-1][1]), cut


def _ends_block(line: str, following: str, width: int, language: Language) -> bool:
    if UNDERLINE.fullmatch(line) or UNDERLINE.fullmatch(following) or line.startswith("#"):
        return True
    had_room = len(line) + len(following.split(None, 1)[0]) < 0.7 * width
    last_word = line.rsplit(None, 1)[-1]
    if label := label_at(following, 0, language):
        if last_word.lower() in language.documents.clause_words:  # the number of a cross-reference has wrapped
            return had_room
        ends_item = line.endswith((".", ":", ";")) or last_word.lower() in language.documents.conjunctions
        return had_room or ends_item or (not label.word and bool(label_at(line, 0, language)))
    goes_on = line.endswith(",") or last_word in language.documents.minor_words | language.documents.openers
    return had_room and not (goes_on or following[0].islower())
