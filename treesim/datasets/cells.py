"""A table's cells as texts and gold scores."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from treesim.common.notices import notify
from treesim.datasets import columns
from treesim.datasets.number_formats import Formatted
from treesim.datasets.table import Table, is_blank
from treesim.datasets.treebanks import parse_tree_cells
from treesim.errors import InputError
from treesim.parsing.parse import Parse, Text, TooLongError, checked


def column_texts(table: Table, chosen: Sequence[int], skip_bad_rows: bool = False) -> list[list[Text]]:
    texts, too_long = texts_within_limits(table, chosen)
    report_too_long(table, too_long, skip_bad_rows)
    return texts


def texts_within_limits(table: Table, chosen: Sequence[int]) -> tuple[list[list[Text]], dict[int, str]]:
    """The texts of each chosen column, and by line what is wrong with the rows that are too long and left empty."""
    found: list[list[Text]] = [[] for _ in chosen]
    too_long: dict[int, str] = {}
    for column, texts in zip(chosen, found):
        for line, cell in parse_tree_cells(table, column):
            try:
                texts.append(cell_text(cell, table.where(line)))
            except TooLongError as error:
                texts.append("")
                too_long.setdefault(line, str(error))
    return [
        ["" if line in too_long else text for (line, _), text in zip(table.rows, texts)] for texts in found
    ], too_long


def report_too_long(table: Table, too_long: dict[int, str], skip_bad_rows: bool) -> None:
    if not too_long:
        return
    listed = f"Too long: {table.unit}{'s' if len(too_long) > 1 else ''} {', '.join(map(str, sorted(too_long)))}."
    if not skip_bad_rows:
        raise TooLongError(f"{too_long[min(too_long)]} {listed} --skip-bad-rows leaves such rows without a result.")
    notify(f"{table.name}: skipping {len(too_long)} rows. {listed}")
    table.skipped.update(too_long)


def cell_text(cell: Any, where: str) -> Text:
    refuse_nested(cell, where)
    return checked(cell if isinstance(cell, Parse) else _as_shown(cell), where)


def refuse_nested(cell: Any, where: str) -> None:
    if isinstance(cell, list | dict):
        raise InputError(
            f"{where}: expected a text, found a {type(cell).__name__}. Name a field within it, as in `column.text` or "
            "`column.0.text`."
        )


def _as_shown(cell: Any) -> str:
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()  # a spreadsheet keeps a date as its midnight
    return cell.shown if isinstance(cell, Formatted) else "" if is_blank(cell) else str(cell)


def gold_score(cell: Any, where: str) -> float:
    value = columns.number(cell)
    if value is None:
        raise InputError(
            f"{where}: the gold score {cell!r:.60} is not a number. Correct it or leave it blank, quote texts "
            "that hold the delimiter, or choose another column with --gold (or --gold none)."
        )
    return value
