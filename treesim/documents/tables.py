"""The grid of a table: the rows and columns that each cell covers, and what they are called."""

from dataclasses import dataclass
from functools import cached_property

_WIDEST_SPAN = 1000  # as in browsers


@dataclass(eq=False)
class Cell:
    table: "Table"
    row: int  # its first
    columns: range
    rows: int = 1
    text: str = ""
    start: int = 0  # of its words in the document


class Table:
    """Each row lists all the cells that cover it, also those that reach down from above."""

    def __init__(self) -> None:
        self.rows = list[list[Cell]]()
        self._next_column = 0

    def add_row(self, skipped_columns: int = 0) -> None:
        above = self.rows[-1] if self.rows else []
        self.rows.append([cell for cell in above if cell.row + cell.rows > len(self.rows)])
        self._next_column = skipped_columns

    def pass_cells_from_above(self) -> int:
        """Gives how many stood in the way of the row's next cell."""
        passed = 0
        for cell in sorted(self.rows[-1], key=lambda cell: cell.columns.start):
            if self._next_column in cell.columns:
                self._next_column, passed = cell.columns.stop, passed + 1
        return passed

    def add_cell(self, columns: int, rows: int, continues: bool) -> Cell:
        """One that `continues` is more of the cell above it."""
        covered = range(self._next_column, self._next_column + max(1, min(columns, _WIDEST_SPAN)))
        above = (cell for row in self.rows[-2:-1] for cell in row if cell.columns == covered)
        if continues and (cell := next(above, None)):
            cell.rows += 1
        else:
            cell = Cell(self, len(self.rows) - 1, covered, rows)
        self.rows[-1].append(cell)
        self._next_column = covered.stop
        return cell

    @cached_property
    def column_names(self) -> list[str]:
        """From the first row that has several cells, and from the next where a header covers several columns."""
        width = max((cell.columns.stop for row in self.rows for cell in row), default=0)
        wide = (row for row in self.rows if len(row) > 1)
        header, below = next(wide, []), next(wide, [])
        names = [""] * width
        for cell in header:
            for column in cell.columns:
                under = (one for one in below if column in one.columns and len(one.columns) < len(cell.columns))
                parts = [cell, *under] if len(self.rows) > 2 else [cell]
                names[column] = " ".join(" ".join(part.text for part in parts).split())
        return names

    def row_name(self, row: int) -> str:
        """The words of its first column."""
        return " ".join(next((cell.text for cell in self.rows[row] if cell.columns.start == 0), "").split())
