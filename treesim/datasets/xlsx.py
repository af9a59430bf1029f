"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from treesim.config.dataset import ReadOptions
from treesim.datasets.answers import is_answers_header
from treesim.datasets.number_formats import with_format
from treesim.datasets.table import Row, Table, filled_width, known_text_columns
from treesim.errors import InputError, unknown
from treesim.storage.unpacking import check_zip

_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\b(?:[^>]*? r=\"([A-Z]+))?[^>]*(?<!/)>\s*<(?!/)")


def read_xlsx(path: Path, options: ReadOptions) -> Table:
    import openpyxl

    sheets: dict[str, list[Row]] = {}
    try:
        check_zip(path.read_bytes(), str(path))
        width = _last_filled_column(path)
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some writers record a wrong size
                numbered = enumerate(map(_values, sheet.iter_rows(max_col=width)), 1)
                rows = [(n, cells[:filled]) for n, cells in numbered if (filled := filled_width(cells))]
                if rows and (sheet.sheet_state == "visible" or options.sheet):
                    sheets[sheet.title] = rows
    except InputError:
        raise
    except Exception as error:  # openpyxl lets zip and XML errors through
        raise InputError(f"{path} is not a readable xlsx file ({error}). Save it again as .xlsx or CSV.") from error
    if options.sheet and options.sheet not in sheets:
        raise unknown(f"sheet of {path}", options.sheet, sheets)
    with_pairs = [title for title, rows in sheets.items() if any(_is_known_header(cells) for _, cells in rows[:30])]
    candidates = [options.sheet] if options.sheet else with_pairs or list(sheets)
    if len(candidates) > 1:
        raise InputError(f"{path} has several sheets ({', '.join(candidates)}). Choose one with --sheet.")
    return Table(str(path), sheets[candidates[0]] if candidates else [], unit="row", is_whole_file=False)


def _is_known_header(cells: list[Any]) -> bool:
    return bool(known_text_columns(cells)) or is_answers_header(cells)


def _values(cells: Iterable[Any]) -> list[Any]:
    return [with_format(cell.value, cell.number_format) if cell.data_type == "n" else cell.value for cell in cells]


def _last_filled_column(path: Path) -> int | None:
    """openpyxl pads each row to its last cell, and formatting can leave an empty one 16,384 columns out."""
    from openpyxl.utils import column_index_from_string

    with zipfile.ZipFile(path) as book:
        sheets = [name for name in book.namelist() if "worksheets/" in name]
        letters = {match[1] for name in sheets for match in _FILLED_CELL.finditer(book.read(name))}
    # Cells need not say where they are.
    return (
        None
        if None in letters
        else max((column_index_from_string(column.decode()) for column in letters), default=None)
    )
