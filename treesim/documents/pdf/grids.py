"""Rows gathered into tables, across the ends of pages."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from treesim.documents.pdf.columns import Column, columns_of, covered
from treesim.documents.pdf.ordering import Row, Spacing, is_prose
from treesim.documents.pdf.printed import Box, Phrase, text_of, words_of

_SAMPLE = 30  # rows from which the columns are known well enough to place the next
_NEAR = 2.5  # between rows, in sizes of their font
_MOST_BETWEEN = 2  # lines that may interrupt a table, as the title of a group of rows does
_TALLEST_CELL = 12  # lines, in the first column of a table
_PADDING = 14  # points between the words of two cells
_Cells = dict[int, list[Phrase]]  # by column


class Grid:
    """A table."""

    def __init__(self, first: Row, uprights: Mapping[int, Sequence[Box]]) -> None:
        self.rows, self._uprights = [first], uprights

    def columns(self, sample: int | None = None) -> list[Column]:
        return columns_of(self.rows[:sample], self._uprights)

    def by_column(self, row: Row, columns: Sequence[Column]) -> _Cells | None:
        """None unless each cell has one of the columns to itself."""
        places = [covered(Box.around(cell), columns) for cell in row.cells]
        cells = {place.start: cell for place, cell in zip(places, row.cells) if len(place) == 1}
        return cells if len(cells) == len(row.cells) else None


Block = Phrase | tuple[Grid, Row]


def with_tables(items: list[Phrase | Row], spacing: Spacing, uprights: Mapping[int, Sequence[Box]]) -> list[Block]:
    """Words that stand side by side in no table are lines again."""
    gatherer, place = _Gatherer(spacing, uprights), 0
    while place < len(items):
        place += gatherer.take(items, place)
    blocks = list[Block]()
    for block in gatherer.blocks:
        blocks += [block] if isinstance(block, Phrase) or len(block[0].rows) > 1 else _lines(block[1])
    return blocks


def _lines(row: Row) -> Iterator[Phrase]:
    if any(len(cell) > 1 for cell in row.cells[:-1]):
        yield from (line for cell in row.cells for line in cell)
        return
    line = Phrase(words_of(cell[0] for cell in row.cells), row.page)
    line.is_item = row.cells[0][0].is_item
    yield from (line, *row.cells[-1][1:])


class _Gatherer:
    def __init__(self, spacing: Spacing, uprights: Mapping[int, Sequence[Box]]) -> None:
        self.blocks, self._spacing, self._uprights = list[Block](), spacing, uprights
        self._grid: Grid | None = None
        self._between = 0  # lines since its last row

    def take(self, items: list[Phrase | Row], place: int) -> int:
        """Gives how many of the items it took."""
        item, grid = items[place], self._grid
        if isinstance(item, Row):
            self._take_row(item)
            return 1
        if (
            grid
            and not self._between
            and not _is_page_in_columns(grid)
            and (cell := self._lone_cell(grid, items, place))
        ):
            return len(cell)
        self.blocks.append(item)
        self._between += 1
        return 1

    def _take_row(self, row: Row) -> None:
        grid = self._grid
        if grid and self._belongs(row, grid):
            is_repeated = row.page != _last_line(grid).page and _texts(row) == _texts(grid.rows[0])
            if is_repeated or (not self._between and self._continues(row, grid)):
                return
            grid.rows.append(row)
        else:
            grid = self._grid = Grid(row, self._uprights)
        self.blocks.append((grid, row))
        self._between = 0

    def _belongs(self, row: Row, grid: Grid) -> bool:
        last = _last_line(grid)
        if self._is_near(row, grid) and not self._between:
            return True
        if _is_page_in_columns(grid):
            return False
        if self._between > _MOST_BETWEEN or grid.by_column(row, grid.columns(_SAMPLE)) is None:
            return False
        is_header = not any(map(str.isdigit, "".join(_texts(row))))
        return row.page != last.page if not self._between else not is_header and len(grid.rows) > 1

    def _is_near(self, row: Row, grid: Grid) -> bool:
        last = _last_line(grid)
        return row.page == last.page and -last.size < row.box.top - last.bottom < _NEAR * last.size

    def _lone_cell(self, grid: Grid, items: list[Phrase | Row], place: int) -> list[Phrase]:
        """Lines that go on with a cell of the last row, or that are a row's only cell."""
        first = items[place]
        assert isinstance(first, Phrase)
        cell = [first]
        for line in takewhile(lambda item: isinstance(item, Phrase), items[place + 1 : place + 60]):
            if not (isinstance(line, Phrase) and self._spacing.is_next_line(cell[-1], line)):
                break
            cell.append(line)
        row, columns = Row([cell]), grid.columns(_SAMPLE)
        if len(grid.rows) > 1 and self._continues(row, grid):
            return cell
        places = covered(row.box, columns)
        # In the first column, it is more often the text after the table.
        is_value = places.start > 0 or (not first.ends_sentence and any(map(str.isdigit, first.text)))
        is_set_alike = abs(first.size - _last_line(grid).size) < 0.5 and not (first.is_bold or first.is_item)
        if len(places) <= 1 and is_value and is_set_alike and self._is_near(row, grid):
            grid.rows.append(row)
            self.blocks.append((grid, row))
            return cell
        return []

    def _continues(self, row: Row, grid: Grid) -> bool:
        """Adds it to the last row if it is the rest of that: after a page's end, or where lines are drawn across."""
        is_new_page = row.page != _last_line(grid).page
        if not (is_new_page or any(cell[0].goes_on for cell in row.cells)):
            return False
        last, columns = grid.rows[-1], grid.columns(_SAMPLE)
        above, below = grid.by_column(last, columns), grid.by_column(row, columns)
        if not (above and below) or not below.keys() <= above.keys():
            return False
        pairs = [(above[column], below[column], column) for column in below]
        if not is_new_page and not all(self._spacing.is_next_line(a[-1], b[0]) for a, b, _ in pairs):
            return False
        if not all(_has_wrapped(a, b[0], columns, column) for a, b, column in pairs):
            return False
        goes_on = [b[0].goes_on and not a[0].goes_on and not a[-1].ends_sentence for a, b, _ in pairs]
        is_partial = len(below) < len(above)
        if not (any(goes_on) or (is_new_page and is_partial and all(len(text_of(a).split()) > 1 for a, _, _ in pairs))):
            return False
        for cell, rest, _ in pairs:
            cell += rest
        return True


def _is_page_in_columns(grid: Grid) -> bool:
    first = grid.rows[0].cells[0]
    return len(grid.rows) == 1 and (len(first) > _TALLEST_CELL or (len(first) > 2 and is_prose(first)))


def _has_wrapped(cell: list[Phrase], following: Phrase, columns: Sequence[Column], column: int) -> bool:
    """Whether the following line's first word had no room in the cell's last line."""
    is_last = column == len(columns) - 1
    right = columns[column].right if is_last else max(columns[column].right, columns[column + 1].left - _PADDING)
    return cell[-1].right - cell[-1].left + following.first_width > right - columns[column].left


def _last_line(grid: Grid) -> Phrase:
    return max((cell[-1] for cell in grid.rows[-1].cells), key=lambda line: (line.page, line.bottom))


def _texts(row: Row) -> list[str]:
    return list(map(text_of, row.cells))
