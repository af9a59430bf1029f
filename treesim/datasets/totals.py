"""The rows of totals that spreadsheets put below a table. They are no data."""

import math
import re
from collections.abc import Sequence
from typing import Any

from treesim.common.notices import notify
from treesim.datasets.columns import number
from treesim.datasets.table import Row, Table, is_blank, known_text_columns, plain_name

_MOST_ROWS = 5
# As spreadsheets label them, perhaps with a count: "Total (12 rows)".
_LABEL = re.compile(
    r"(?:(?:grand|sub|overall)?totals?|sum|mean|average|avg|summe|gesamt(?:ergebnis)?|totalg[eé]n[eé]ral|合计|总计)"
    r"(?:\d+[a-z]*)?"
)


def set_totals_apart(table: Table) -> None:
    """Move them from `rows` to `totals`."""
    table.totals = totals_among(table, table.rows)
    table.rows = table.rows[: len(table.rows) - len(table.totals)]


def totals_among(table: Table, last_rows: Sequence[Row]) -> list[Row]:
    """Those at the end of `last_rows`. A table has at least one row of data."""
    start = len(last_rows)
    while start > max(1, len(last_rows) - _MOST_ROWS) and _is_labelled_figures(last_rows[start - 1][1]):
        start -= 1
    while start < len(last_rows) and not _is_totals(table, last_rows[start][1], last_rows[:start]):
        start += 1
    for line, _ in last_rows[start:]:
        notify(f"{table.where(line)}: taken for a row of totals, and not for data.")
    return list(last_rows[start:])


def _is_labelled_figures(cells: Sequence[Any]) -> bool:
    label, *others = [cell for cell in cells if not is_blank(cell)]
    return bool(_LABEL.fullmatch(plain_name(label))) and all(_is_figure(cell) for cell in others)


def _is_figure(cell: Any) -> bool:
    """With any currency and separators, or as the formula that gives it."""
    text = str(cell)
    return text.startswith("=") or (any(map(str.isdigit, text)) and not any(map(str.isalpha, text)))


def _is_totals(table: Table, cells: Sequence[Any], above: Sequence[Row]) -> bool:
    """ "Total" may also be a text: one of a list, one that lacks its translation, or one with a figure of its own."""
    columns = table.columns or []
    if len(columns) < 2 or (len(columns) == 2 and known_text_columns(columns)):
        return False
    if sum(not is_blank(cell) for cell in cells) < len(columns):
        return True
    return all(_sums_up(cells[column], [row[column] for _, row in above]) for column in range(1, len(columns)))


def _sums_up(cell: Any, above: Sequence[Any]) -> bool:
    values = [value for value in map(number, above) if value is not None and not math.isnan(value)]
    results = [sum(values), sum(values) / len(values)] if values else [len(above)]
    return any(math.isclose(number(cell) or 0, result, abs_tol=0.005) for result in results)
