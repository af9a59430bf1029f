"""Writing tables, so that text stays text when a spreadsheet opens them."""

import csv
import io
import json
import pickle
import re
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from treesim.datasets.columns import number
from treesim.datasets.number_formats import Formatted
from treesim.errors import InputError
from treesim.parsing.parse import Parse
from treesim.storage.atomic import new_file

FORMATS = (".csv", ".tsv", ".txt", ".jsonl", ".parquet", ".xlsx")
_XLSX_ROWS, _XLSX_CHARACTERS = 1_048_575, 32_767
_ROWS_PER_GROUP = 16_384
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: cannot tell which format to write. End the name in one of {', '.join(FORMATS)}.")


def inert(cell: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    risky = isinstance(cell, str) and cell.lstrip()[:1] in ("=", "+", "-", "@") and number(cell) is None
    return f"'{cell}" if risky else cell


def write_delimited(file: IO[str], rows: Iterable[Sequence[Any]], delimiter: str, verbatim: bool = False) -> None:
    # The csv module quotes only the line breaks that are in its terminator, and a bare carriage return ends a row too.
    line = io.StringIO()
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\r\n")
    for row in rows:
        cells = [_flat(cell) for cell in row]
        line.seek(0)
        line.truncate()
        writer.writerow(cells if verbatim else map(inert, cells))
        file.write(line.getvalue().removesuffix("\r\n") + "\n")


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    buffer = io.StringIO()
    write_delimited(buffer, rows, ",")
    return buffer.getvalue()


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]], verbatim: bool = False) -> None:
    """The rows are taken as they come, and never all held."""
    check_format(path)
    suffix = path.suffix.lower()
    with new_file(path) as scratch:
        if suffix == ".xlsx":
            _write_xlsx(scratch, chain([columns], rows), path)
        elif suffix == ".parquet":
            _write_parquet(scratch, _distinct(columns), rows)
        else:
            with scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                if suffix != ".jsonl":
                    write_delimited(file, chain([columns], rows), "," if suffix == ".csv" else "\t", verbatim)
                    return
                names = _distinct(columns)
                for row in rows:
                    record = dict(zip(names, map(_unparsed, row)))
                    file.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")


def _distinct(columns: Sequence[str]) -> list[str]:
    return [f"{name}_{index + 1}" if name in columns[:index] else name for index, name in enumerate(columns)]


def _unparsed(cell: Any) -> Any:
    return cell.text if isinstance(cell, Parse) else cell


def _flat(cell: Any) -> Any:
    return json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, list | dict) else _unparsed(cell)


def _write_parquet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A column has one type, which only its last row settles. So the rows first go to a temporary file."""
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types, remaining, groups = [pyarrow.null()] * len(columns), iter(rows), 0
    with tempfile.TemporaryFile(dir=path.parent) as spool:
        while group := [list(map(_unparsed, row)) for row in islice(remaining, _ROWS_PER_GROUP)]:
            types = [_widened(kind, cells) for kind, cells in zip(types, zip(*group))]
            pickle.dump(group, spool)
            groups += 1
        spool.seek(0)
        with ParquetWriter(path, pyarrow.schema(zip(columns, types))) as writer:
            for _ in range(groups):
                arrays = [
                    [None if cell is None else str(_flat(cell)) for cell in cells]
                    if kind == pyarrow.string()
                    else cells
                    for kind, cells in zip(types, zip(*pickle.load(spool)))
                ]
                writer.write_table(pyarrow.table(dict(zip(columns, arrays)), writer.schema))


def _widened(kind: Any, cells: Sequence[Any]) -> Any:
    """A type for these cells and for those before them; text, if nothing else fits."""
    import pyarrow

    try:
        schemas = [pyarrow.schema([("", candidate)]) for candidate in (kind, pyarrow.array(cells).type)]
        return pyarrow.unify_schemas(schemas, promote_options="permissive")[0].type
    except (pyarrow.ArrowException, OverflowError):
        return pyarrow.string()


def _write_xlsx(path: Path, rows: Iterable[Sequence[Any]], shown: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("treesim")

    def cell_of(value: Any) -> Any:
        if isinstance(value, Formatted) and isinstance(value, int | float):
            cell = WriteOnlyCell(sheet, value)
            cell.number_format = value.number_format
            return cell
        if (
            value is None
            or isinstance(value, int | float)
            or (hasattr(value, "year") and not getattr(value, "tzinfo", None))
        ):
            return value
        cell = WriteOnlyCell(sheet, NOT_IN_XML.sub(" ", str(value)))
        cell.data_type = "s"
        return cell

    for count, row in enumerate(rows):
        if count > _XLSX_ROWS or any(len(str(_flat(cell))) > _XLSX_CHARACTERS for cell in row):
            sheet.close()
            raise InputError(f"{shown}: too many rows, or too long a text, for Excel. Write .csv or .parquet instead.")
        sheet.append([cell_of(_flat(value)) for value in row])
    book.save(path)
