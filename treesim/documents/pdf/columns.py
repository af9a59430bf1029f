"""The columns of a table, from where its cells stand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treesim.documents.pdf.ordering import Row
from treesim.documents.pdf.printed import Box, Phrase, text_of


@dataclass
class Column:
    left: float
    right: float
    cells: list[tuple[int, list[Phrase]]]  # each with its row

    @property
    def rows(self) -> set[int]:
        return {row for row, _ in self.cells}


def covered(box: Box, columns: Sequence[Column]) -> range:
    """Which of them it overlaps. If none, an empty range at its place."""
    first = bisect_right(columns, box.left, key=lambda column: column.right)
    return range(first, bisect_left(columns, box.right, key=lambda column: column.left))


def columns_of(rows: Sequence[Row], uprights: Mapping[int, Sequence[Box]]) -> list[Column]:
    """The narrowest cells found them, so that one which spans two does not make them one."""
    cells = [(Box.around(cell), number, cell) for number, row in enumerate(rows) for cell in row.cells]
    columns = list[Column]()
    for box, number, cell in sorted(cells, key=lambda one: one[0].right - one[0].left):
        if not (places := covered(box, columns)):
            columns.insert(places.start, Column(box.left, box.right, [(number, cell)]))
        elif len(places) == 1:
            column = columns[places.start]
            column.left, column.right = min(box.left, column.left), max(box.right, column.right)
            column.cells.append((number, cell))
    for column in list(columns):
        if 0 not in column.rows and (header := _header_of(column, columns, uprights)):
            header.left, header.right = min(header.left, column.left), max(header.right, column.right)
            header.cells += column.cells
            columns.remove(column)
    return columns


def _header_of(values: Column, columns: list[Column], uprights: Mapping[int, Sequence[Box]]) -> Column | None:
    """A short header and short values may stand at opposite sides of their column."""
    place, line = columns.index(values), values.cells[0][1][0]
    rules = [rule.left for rule in uprights[line.page] if rule.top < line.baseline < rule.bottom]
    candidates = [
        other
        for other in columns[max(0, place - 1) : place + 2]
        if other.rows == {0}
        if not any(min(other.right, values.right) < x < max(other.left, values.left) for x in rules)
    ]
    if all(re.search(r"\d", text_of(cell)) for _, cell in values.cells):  # figures stand at the right
        return next(iter(candidates), None)
    return min(candidates, key=lambda other: max(other.left - values.right, values.left - other.right), default=None)
