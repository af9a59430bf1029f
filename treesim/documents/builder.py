"""A `Document` put together from what a reader finds. How words are set is written into the text, so that it shows."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, NamedTuple

from treesim.documents.document import (
    BORDER,
    CELL,
    CELL_BORDER,
    CODE_LINE,
    HEADING,
    HIDDEN,
    INDENT,
    LABEL,
    LINK,
    LOWERED,
    OBJECT,
    PART,
    RAISED,
    STRUCK,
    Document,
    Mark,
)
from treesim.documents.tables import Cell, Table
from treesim.languages.language import Language

_NOTATION = {STRUCK: ("~~", "~~"), HIDDEN: ("[hidden: ", "]"), RAISED: ("^(", ")"), LOWERED: ("_(", ")")}
_SMALL = "0123456789+-=()"
_SMALL_FORMS = {RAISED: str.maketrans(_SMALL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾"), LOWERED: str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")}
TICKED, UNTICKED = "☒", "☐"


class Look(NamedTuple):
    """How some words are set."""

    kinds: frozenset[str] = frozenset()  # of mark
    link: str = ""
    value: str = ""  # of its marks

    def plus(self, *kinds: str) -> "Look":
        return self._replace(kinds=self.kinds.union(kinds))


PLAIN = Look()
_BORDER, _PAGE_NUMBER = PLAIN.plus(BORDER), PLAIN.plus("page number")


class _Run(NamedTuple):
    text: str
    look: Look
    place: int
    source: Any = None
    cell: Cell | None = None


def short_digest(*contents: bytes | str) -> str:
    parts = (content.encode(errors="replace") if isinstance(content, str) else content for content in contents)
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


class Builder:
    """Blocks, such as paragraphs and table rows, end with a blank line."""

    def __init__(self, language: Language, format: str, unit: str = "line") -> None:
        self.language, self.format, self.unit = language, format, unit
        self.place = 1  # the line, page or paragraph of what is added next
        self.heading_level = 0  # of the same
        self.indent: int | None = None  # of the next block, if it opens an item of a list
        self.sources: dict[Any, int] = {}  # where the text of each element of the file starts
        self._texts, self._starts, self._places, self._marks = list[str](), [0], [1], list[Mark]()
        self._length, self._runs, self._part, self._label = 0, list[_Run](), "", ""
        self._label_look = PLAIN
        self._block_marks: dict[str, str] = {}
        self._has_ended = self._is_at_cell_start = False
        self._tables, self._cells = list[tuple[Table, Cell | None]](), dict[Cell, int]()  # each with the cell around it
        self._cell: Cell | None = None
        self._row_has_cell = False

    def add(self, text: str, look: Look = PLAIN, source: Any = None) -> None:
        if not text.strip():
            if text and self._runs and not (self._has_ended or self._is_at_cell_start):
                self._append(text, look, source)
            return
        if self._has_ended:
            self._write_block()
        if not self._block_marks:
            indent = "" if self.indent is None or self._cell else str(self.indent)
            self._block_marks = {HEADING: str(self.heading_level or ""), PART: self._part, INDENT: indent}
        if self._label:
            self._append(self._label, self._label_look)
            self._append(" ", PLAIN)
        self._append(text, look, source)
        self._label, self.indent, self._is_at_cell_start = "", None, False

    def _append(self, text: str, look: Look, source: Any = None) -> None:
        self._runs.append(_Run(text, look, self.place, source, self._cell))

    def add_page_number(self) -> None:
        """It is left out, and so is a block that says nothing else, such as "Page 2 of 9"."""
        self.add("1", _PAGE_NUMBER)

    def add_label(self, label: str, depth: int = 0) -> None:
        """An item's number, which waits for the item's first words."""
        self._label, self._label_look = label, Look(frozenset([LABEL]), value=str(depth or ""))

    def add_object(self, name: str, *contents: bytes | str, look: Look = PLAIN, source: Any = None) -> None:
        """What cannot be read as text is compared by its digest."""
        self.add(f"[{name} {short_digest(*contents)}]", look.plus(OBJECT), source)

    def add_code(self, code: str, look: Look = PLAIN) -> None:
        """Each line is a block, and its indentation counts."""
        for offset, line in enumerate(code.split("\n")):
            self.place += offset > 0
            self.end_block(force=True)
            self.add(line.strip(), look.plus(CODE_LINE)._replace(value=line.rstrip()))
        self.end_block()

    def end_block(self, force: bool = False) -> None:
        """Editors wrap a cell's words in a paragraph, so only `force` ends a block at the start of a cell."""
        if force or not self._is_at_cell_start:
            self._has_ended, self._is_at_cell_start = True, False

    def start_table(self, continued: Table | None = None) -> None:
        self.end_block(force=True)
        self._tables.append((continued or Table(), self._cell))

    def end_table(self) -> None:
        self.end_block(force=True)
        _, self._cell = self._tables.pop()
        self._row_has_cell = True  # that of the table around it

    def start_row(self, skipped_columns: int = 0) -> None:
        self._write_block()
        self._tables[-1][0].add_row(skipped_columns)
        self._row_has_cell = False

    def start_cell(self, columns: int = 1, rows: int = 1, continues: bool = False) -> None:
        table, _ = self._tables[-1]
        if not table.rows:
            self.start_row()
        borders = self._row_has_cell + table.pass_cells_from_above()
        self._runs += [_Run(CELL_BORDER, _BORDER, self.place)] * borders
        self._cell = table.add_cell(columns, rows, continues)
        self._has_ended, self._is_at_cell_start, self._row_has_cell = False, True, True

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """For what stands outside the running text."""
        outer = self._part, self.heading_level, self._cell
        self._part, self.heading_level, self._cell = name, 0, None
        self.end_block(force=True)
        yield
        self.end_block(force=True)
        self._part, self.heading_level, self._cell = outer

    def document(self) -> Document:
        self._write_block()
        text, marks, cells = "".join(self._texts), sorted(self._marks), list(self._cells)
        return Document(text, self._starts, self._places, self.unit, marks, cells=cells, format=self.format)

    def _write_block(self) -> None:
        start, runs, block_marks = self._length, self._without_page_numbers(self._runs), self._block_marks
        self._runs, self._block_marks, self._has_ended = [], {}, False
        if not any(run.text.strip() and run.look != _BORDER for run in runs):
            return
        for cell, of_cell in groupby(runs, lambda run: run.cell):
            cell_start, written = self._length, len(self._texts)
            self._write_links(of_cell)
            if cell:
                cell.start = cell.start if cell.text else cell_start
                cell.text += "".join(self._texts[written:]) + " "
                number = self._cells.setdefault(cell, len(self._cells))
                self._marks.append(Mark(cell_start, self._length, CELL, str(number)))
        self._marks += [Mark(start, self._length, kind, value) for kind, value in block_marks.items() if value]
        self._write("\n\n")

    def _without_page_numbers(self, runs: list[_Run]) -> list[_Run]:
        if all(run.look != _PAGE_NUMBER for run in runs):
            return runs
        words = " ".join("".join(run.text for run in runs).split())
        is_all = re.fullmatch(rf"\W*(?:{self.language.documents.page_number})\W*", words, re.IGNORECASE)
        return [] if is_all else [run for run in runs if run.look != _PAGE_NUMBER]

    def _write_links(self, runs: Iterable[_Run]) -> None:
        for link, linked in groupby(runs, lambda run: run.look.link):
            link_start = self._length
            for look, alike in groupby(linked, lambda run: run.look):
                self._write_runs(list(alike), look)
            if link:
                self._marks.append(Mark(link_start, self._length, LINK, link))

    def _write_runs(self, runs: list[_Run], look: Look) -> None:
        text = "".join(run.text for run in runs)
        words, kinds = text.strip(), sorted(look.kinds)
        if words in self.language.documents.ordinal_suffixes and RAISED in kinds:  # Word raises these unasked
            kinds.remove(RAISED)
        notations = [kind for kind in kinds if kind in _NOTATION]
        offset = self._length
        for run in runs:
            if run.place != self._places[-1]:
                self._starts.append(offset)
                self._places.append(run.place)
            if run.source is not None:
                self.sources[run.source] = offset
            offset += len(run.text)
        if not words:
            return self._write(text)
        before, _, after = text.partition(words)
        for kind in reversed(notations):
            has_small_forms = kind in _SMALL_FORMS and not words.strip(_SMALL)
            words = words.translate(_SMALL_FORMS[kind]) if has_small_forms else words.join(_NOTATION[kind])
        start = self._length + len(before)
        self._marks += [Mark(start, start + len(words), kind, look.value) for kind in kinds]
        return self._write(before + words + after)

    def _write(self, text: str) -> None:
        self._texts.append(text)
        self._length += len(text)
