"""A value belongs to its row and its column, so it has changed if it stands in another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

from treesim.documents import document as kinds
from treesim.documents.splitting import as_seen
from treesim.documents.tables import Cell, Table
from treesim.jobs.diff.entries import CELL
from treesim.jobs.diff.excerpts import opening
from treesim.jobs.diff.matching.versions import Side, Versions
from treesim.results.verdict import Difference, Span

_LONGEST_NAME = 8  # words


class _Word(NamedTuple):
    text: str
    span: Span
    cell: Cell


def cell_changes(old: Side, new: Side, versions: Versions) -> list[Difference]:
    """Nothing if only one of the two is in a table."""
    if not (old.marked(kinds.CELL) and new.marked(kinds.CELL)):
        return []
    ours, theirs = _words(old), _words(new)
    if not (ours and theirs):
        return []
    found = list(_moves(ours, theirs, old, new, versions.has_pdf))
    if not versions.has_pdf:  # which does not show how far a cell reaches
        found += _other_cells_above(ours[0].cell, theirs[0].cell, versions)
    return found


def place_in_table(side: Side, span: Span) -> str:
    """Such as: in the row “Rent”, under “Debit”."""
    marks = (mark for mark in side.marked(kinds.CELL) if mark.start < span[1] and span[0] < mark.end)
    cells = [side.outline.document.cells[int(mark.value)] for mark in marks]
    if len(cells) != 1 or not cells[0].row:
        return ""
    return ", ".join(filter(None, [_row(cells[0]), f"under {_columns(cells[0])}"]))


def _words(side: Side) -> list[_Word]:
    document = side.outline.document
    return [
        _Word(word[0], word.span(), document.cells[int(mark.value)])
        for mark in side.marked(kinds.CELL)
        for word in re.compile(r"\S+").finditer(document.text, mark.start, mark.end)
    ]


def _moves(ours: list[_Word], theirs: list[_Word], old: Side, new: Side, is_guess: bool) -> Iterator[Difference]:
    moved: dict[tuple[Cell, Cell], list[tuple[_Word, _Word]]] = {}
    for block in Indel.opcodes([word.text for word in ours], [word.text for word in theirs]).as_matching_blocks():
        for x, y in zip(ours[block.a : block.a + block.size], theirs[block.b : block.b + block.size]):
            moved.setdefault((x.cell, y.cell), []).append((x, y))
    is_equal = [word.text for word in ours] == [word.text for word in theirs]
    for (before, after), words in moved.items():
        span_a, span_b = ((words[0][side].span[0], words[-1][side].span[1]) for side in (0, 1))
        a, b = old.quote(span_a), new.quote(span_b)
        # In an edited row, a word that two cells share has not moved.
        is_value = is_equal or as_seen(before.text) == as_seen(after.text)
        if is_value and _is_other_column(before, after, is_guess):
            row = f" {_row(after)}" if _row(after) else ""
            was, now = _columns(before), _columns(after)
            is_span = len(before.columns) + len(after.columns) > 2
            event = f"stood under {was}, and now stands under {now}" if is_span else f"moved from {was} to {now}"
            message = f"“{opening(a, _LONGEST_NAME)}”{row} {event}"
            yield Difference(CELL, message, a, b, span_a, span_b)


def _is_other_column(old: Cell, new: Cell, is_guess: bool) -> bool:
    successors = _successors(old.table, new.table, is_guess)
    ours = {successors[column] for column in old.columns if column in successors}
    if is_guess:
        return bool(ours) and ours.isdisjoint(new.columns) and not set(new.columns).isdisjoint(successors.values())
    return ours != set(new.columns) & set(successors.values())


def _successors(old: Table, new: Table, is_guess: bool) -> dict[int, int]:
    """What each column became: the one with its name, or else the one in its place."""
    ours, theirs = old.column_names, new.column_names
    named = {i: theirs.index(name) for i, name in enumerate(ours) if ours.count(name) == theirs.count(name) == 1}
    if ours != theirs and is_guess and not named:  # so they may not be the same table
        return {}
    placed = enumerate(range(len(theirs))) if len(ours) == len(theirs) else ()
    return {i: j for i, j in placed if j not in named.values()} | named


def _other_cells_above(old: Cell, new: Cell, versions: Versions) -> Iterator[Difference]:
    """A cell that reaches down from above is a value of this row too."""
    rows = [(cell.table.rows[cell.row], cell.row) for cell in (old, new)]
    ours, theirs = ([cell for cell in cells if cell.text and cell.row < row] for cells, row in rows)
    words_old, words_new = ({as_seen(cell.text) for cell in cells} for cells, _ in rows)
    # One that was edited in its own row has an entry there.
    pairs = [(x, y) for x in ours for y in theirs if x.columns == y.columns and versions.correspond(x.start, y.start)]
    for cells, words, verb in ((ours, words_new, "no longer covers"), (theirs, words_old, "now also covers")):
        for cell in cells:
            if as_seen(cell.text) not in words and not any(cell in pair for pair in pairs):
                row = next((one.text for one in new.table.rows[new.row] if one.text and one.row == new.row), "")
                value, name = opening(cell.text, _LONGEST_NAME), opening(row, _LONGEST_NAME)
                yield Difference(CELL, f"“{value}” under {_columns(cell)} {verb} the row “{name}”")


def _row(cell: Cell) -> str:
    if cell.columns.start == 0:
        return ""
    name = cell.table.row_name(cell.row)
    return f"in the row “{opening(name, _LONGEST_NAME)}”" if name else f"in row {cell.row + 1}"


def _columns(cell: Cell) -> str:
    names = cell.table.column_names
    is_named = [bool(names[column]) and cell.row > 0 and names.count(names[column]) == 1 for column in cell.columns]
    return " and ".join(
        f"“{opening(names[column], _LONGEST_NAME)}”" if has_name else f"column {column + 1}"
        for column, has_name in zip(cell.columns, is_named)
    )
