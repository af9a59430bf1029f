"""A document as its sentences, items and cells, each with what it stands under."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from treesim.documents.document import CELL, CODE_LINE, INDENT, Document
from treesim.documents.outline import UNMARKED, Clause, Outline, outline_of
from treesim.documents.tables import Cell
from treesim.languages.language import Language
from treesim.languages.spelling import Span, tidy

PROSE, TITLE, ITEM, VALUE, CODE = "prose", "title", "item", "value", "code"  # a value is a cell's or a field's
# A speaker, or a label such as "Price:".
LABEL = re.compile(r"([^\W\d_][\w'’.&/()-]*(?: [\w'’.&/()-]+){0,3})(?:: +|：)(?=\S)")
_PIECE = re.compile(r"\S{1,200}(?:\s+\S{1,200}){0,79}")  # the judge overlooks much in a longer one
_VALUE = re.compile(r"(?!(?:19|20)\d\d\b)\W?\d.*")  # a year may name a column
_LONGEST_CONTEXT = 160  # characters of each part
_HEADINGS_KEPT = 3
_STOPS = tuple('.!?。！？"”)')


class Passage(NamedTuple):
    span: Span
    text: str
    context: tuple[str, ...] = ()  # its headings, lead-in, row, speaker or path, outermost first
    kind: str = PROSE
    block: int = 0  # where its paragraph, item, row or record starts
    step: int = 0  # its number in a numbered list

    @property
    def in_context(self) -> str:
        return ": ".join([*self.context, self.text])


def passages_of(document: Document, language: Language) -> list[Passage]:
    """Every word is in one, or else names a table's row or column."""
    return [piece for passage in _Reader(outline_of(document, language)).passages() for piece in pieces_of(passage)]


def pieces_of(passage: Passage) -> Iterator[Passage]:
    """One that has no word has none. The pieces of a very long one share its span."""
    if any(map(str.isalnum, passage.in_context if passage.kind == VALUE else passage.text)):
        yield from (passage._replace(text=piece) for piece in _PIECE.findall(passage.text))


def as_context(text: str) -> str:
    return tidy(text).rstrip(":： ")[-_LONGEST_CONTEXT:]


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._document = outline, outline.document
        marks = self._document.marks
        self._indents = {mark.start: int(mark.value) for mark in marks if mark.kind == INDENT}
        self._code = {mark.start for mark in marks if mark.kind == CODE_LINE}
        self._cells = [mark for mark in marks if mark.kind == CELL]
        self._leads: list[tuple[int, str]] = []  # what introduces the items to come, each with its own indent

    def passages(self) -> Iterator[Passage]:
        rows_read = set[tuple[object, int]]()
        for block in self._blocks():
            headings = self._headings(block[0])
            if not (cell := self._cell_within(block)):
                yield from self._text(block, headings)
            elif (cell.table, cell.row) not in rows_read:
                rows_read.add((cell.table, cell.row))
                yield from _row(
                    cell, (*headings, *(lead for indent, lead in self._leads if indent < 0)), self._document.format
                )

    def _blocks(self) -> Iterator[list[int]]:
        sentences, opened = self._outline.sentences, 0
        numbers = [opened := opened + sentence.opens_block for sentence in sentences]
        return (list(block) for _, block in groupby(range(len(sentences)), numbers.__getitem__))

    def _headings(self, sentence: int) -> tuple[str, ...]:
        clause: Clause | None = self._outline.clause_of[sentence]
        titles = []
        while clause:
            if (
                clause.title
                and clause.first != sentence
                and (self._is_heading(clause) or self._is_titled_clause(clause))
            ):
                titles.append(as_context(clause.title))
            clause = clause.parent
        return tuple(reversed(titles[:_HEADINGS_KEPT]))

    def _is_heading(self, clause: Clause) -> bool:
        """A line that only looks like one, and stands over a list, says nothing of what follows that list."""
        following = self._outline.sentences[clause.first + 1 : clause.first + 2]
        opens_list = any(each.start in self._indents or (each.label and not each.label.word) for each in following)
        return bool(clause.level) and not (clause.level == UNMARKED and opens_list)

    def _is_titled_clause(self, clause: Clause) -> bool:
        """Where the format marks lists, an item leads into those below it instead."""
        return not clause.level and not self._indents

    def _cell_within(self, block: Sequence[int]) -> Cell | None:
        """But not of a table that only lays out text."""
        sentences = self._outline.sentences
        last = bisect_right(self._cells, sentences[block[-1]].end - 1, key=lambda mark: mark.start) - 1
        if last < 0 or self._cells[last].end <= sentences[block[0]].start:
            return None
        cell = self._document.cells[int(self._cells[last].value)]
        return cell if len(cell.table.rows) > 1 and len(cell.table.rows[cell.row]) > 1 else None

    def _text(self, block: Sequence[int], headings: tuple[str, ...]) -> Iterator[Passage]:
        first, last = self._outline.sentences[block[0]], self._outline.sentences[block[-1]]
        clause = self._outline.clause_of[block[0]]
        indent = self._indents.get(first.start, 0 if first.label else -1)
        is_heading = bool(clause and clause.first == block[0] and self._is_heading(clause))
        kind = CODE if first.start in self._code else TITLE if is_heading else PROSE if indent < 0 else ITEM
        if kind != CODE:
            self._leads = [] if is_heading else [lead for lead in self._leads if lead[0] < indent]
        context = (*headings, *(lead for _, lead in self._leads if lead not in headings))
        number = ".".join(first.label.number) if first.label and not first.label.word else ""
        step = int(number) if number.isdecimal() else 0
        label = LABEL.match(first.key) if kind in (PROSE, ITEM) else None
        for sentence in (self._outline.sentences[index] for index in block):
            labelled = (*context, label[1]) if label else context
            text = sentence.key[label.end() :] if label and sentence is first else sentence.key
            yield Passage((sentence.body, sentence.end), tidy(text), labelled, kind, first.start, step)
        introduces = last.key.endswith((":", "：")) or (first is last and not last.key.endswith(_STOPS))
        if kind in (PROSE, ITEM) and (introduces or label):
            self._leads.append((indent, as_context(last.key if introduces or not label else label[1])))


def _row(cell: Cell, context: tuple[str, ...], format: str) -> Iterator[Passage]:
    """The header says nothing by itself, unless the table has two columns, which may be labels and their values."""
    table, cells = cell.table, cell.table.rows[cell.row]
    header = next(row for row in table.rows if len(row) > 1)
    has_header = format == "markdown" or len(header) > 2 or not _VALUE.fullmatch(header[1].text.strip())
    if has_header and cells is header:
        return
    name, start = as_context(table.row_name(cell.row)), min(each.start for each in cells if each.text)
    for each in cells:
        if each.columns.start and each.text.strip():
            column = table.column_names[each.columns.start] if has_header else ""
            span = each.start, each.start + len(each.text.rstrip())
            text = tidy(f"{column}: {each.text}" if column else each.text)
            yield Passage(span, text, (*context, name) if name else context, VALUE, start)
