"""A table a few thousand rows at a time, so that a large CSV, JSON Lines or Parquet file need not fit in memory.

Its layout is found from its first rows, as for any file. One pass then learns what only all rows can tell: the columns
that appear later, and whether quotation marks quote.
"""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from treesim.config.dataset import ReadOptions
from treesim.datasets.columns import split_header, with_field
from treesim.datasets.delimited import UnclosedQuoteError, find_dialect, quotes_in_tsv, split_rows, too_long
from treesim.datasets.formats import json_records, parquet_file, read_table
from treesim.datasets.pairs import SHARD_PAIRS
from treesim.datasets.table import Row, Table, filled_width, is_blank
from treesim.datasets.totals import set_totals_apart, totals_among
from treesim.errors import InputError
from treesim.parsing.parse import MAX_CELL
from treesim.storage.decoding import encoding_of, format_suffix, open_bytes

READ_WHOLE_BYTES = 2_000_000
_SAMPLE_BYTES, _ROWS = 1 << 20, 4 * SHARD_PAIRS
Recognise = Callable[[list[Any]], object]


class Chunks:
    """`head` holds the first rows and all the column names. Iterating gives every row, anew each time."""

    def __init__(self, path: Path, options: ReadOptions, recognise: Recognise) -> None:
        self._path, self._options = path, options
        self._rows = self._reader() if path.is_file() and path.stat().st_size > READ_WHOLE_BYTES else None
        self._header: list[Any] | None = None
        if not self._rows:
            self.head = read_table(path, options)
            self.has_header = split_header(self.head, options, recognise)
            set_totals_apart(self.head)
            self.size = len(self.head.rows)
            return
        first = next(self._rows(), None)
        if not first:
            raise InputError(f"{path} has no rows.")
        before, self.head = list(first.rows), first
        names_itself = first.columns is not None
        self.has_header = split_header(first, options, recognise)
        self._first_line = first.rows[0][0]
        if self.has_header and not names_itself:
            self._header = [cells for line, cells in before if line < self._first_line][-1]
        self.size = self._survey()

    @property
    def is_long(self) -> bool:
        return self.size > _ROWS

    def __iter__(self) -> Iterator[Table]:
        if not self._rows:
            yield from (replace(self.head, rows=self.head.rows[n : n + _ROWS]) for n in range(0, self.size, _ROWS))
            return
        totals = {line for line, _ in self.head.totals}
        for chunk in self._rows():
            if rows := [row for row in self._in_columns(chunk) if row[0] not in totals]:
                for column, path in self.head.nested.values():
                    rows = with_field(rows, column, path)
                yield replace(self.head, rows=rows)

    def as_read(self) -> Iterator[Table]:
        """The same, but a file that was read whole stays whole."""
        return iter(self if self._rows else [self.head])

    def _data(self, chunk: Table) -> list[Row]:
        return [(line, cells) for line, cells in chunk.rows if line >= self._first_line and cells != self._header]

    def _in_columns(self, chunk: Table) -> list[Row]:
        """Its rows of data, with a cell for each column of the whole file."""
        names, rows = self.head.columns or [], self._data(chunk)
        if chunk.columns:
            chunk_names = [name.strip() for name in chunk.columns]
            places = [chunk_names.index(name) if name in chunk_names else -1 for name in names]
            rows = [(line, [cells[place] if place >= 0 else None for place in places]) for line, cells in rows]
        return [(line, (cells + [None] * len(names))[: len(names)]) for line, cells in rows]

    def _survey(self) -> int:
        assert self._rows and self.head.columns is not None
        names, size, last = list(self.head.columns), 0, deque[Table](maxlen=2)
        for chunk in self._rows():
            last.append(chunk)
            self.head.has_records &= chunk.has_records
            rows = self._data(chunk)
            size += len(rows)
            width = 0 if chunk.columns else max((filled_width(cells) for _, cells in rows), default=0)
            names += [f"column_{number + 1}" for number in range(len(names), width)]
            names += [name.strip() for name in chunk.columns or () if name.strip() not in names]
        self.head = replace(
            self.head,
            columns=names,
            rows=[(n, cells + [None] * (len(names) - len(cells))) for n, cells in self.head.rows],
        )
        self.head.totals = totals_among(self.head, [row for chunk in last for row in self._in_columns(chunk)])
        return size - len(self.head.totals)

    def _reader(self) -> Callable[[], Iterator[Table]] | None:
        """None for a format that has to be read whole."""
        with open_bytes(self._path) as file:
            sample = file.read(_SAMPLE_BYTES)
        if sample.startswith(b"PAR1"):
            return lambda: _parquet_chunks(self._path)
        suffix = format_suffix(self._path)
        if suffix not in (".csv", ".tsv", ".tab", ".jsonl", ".ndjson") or sample.startswith((b"PK\x03", b"\xd0\xcf")):
            return None
        lines = _Lines(self._path, self._options.encoding)
        top = list(islice(lines, 200))
        opening = "".join(top).lstrip()
        if opening.startswith(("```", "[")) or "|BT|" in top[0]:
            return None
        if suffix in (".jsonl", ".ndjson") or re.match(r'\{\s*"', opening):
            return (lambda: _json_chunks(lines)) if top[0].rstrip().endswith("}") else None
        delimiter, skipped = find_dialect(top, lines.name, self._options)
        quoted = self._options.quoting != "none" and (delimiter != "\t" or _is_quoted_throughout(lines))
        return lambda: _delimited_chunks(lines, delimiter, quoted, skipped)


class _Lines:
    def __init__(self, path: Path, encoding: str) -> None:
        self.path, self.name = path, str(path)
        with open_bytes(path) as file:
            # Only the first bytes beyond ASCII can tell, wherever they are.
            blocks = iter(lambda: b"".join(file.readlines(_SAMPLE_BYTES)), b"")
            telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        self._encoding = encoding or (encoding_of(telling, self.name) if telling else "utf-8")

    def __iter__(self) -> Iterator[str]:
        number = 0
        try:
            with io.TextIOWrapper(open_bytes(self.path), self._encoding) as file:
                for number, line in enumerate(iter(lambda: file.readline(MAX_CELL + 2), ""), 1):
                    if len(line) > MAX_CELL + 1:
                        raise too_long(self.name, number)
                    yield line.removesuffix("\n").lstrip("\ufeff").rstrip("\x1a")
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"{self.name}, after line {number}: not valid {self._encoding}. "
                "Save the file as UTF-8, or give --encoding."
            ) from error


def _filled(table: Table) -> Iterator[Table]:
    table.rows = [row for row in table.rows if not all(map(is_blank, row[1]))]
    if table.rows:
        yield table


def _parquet_chunks(path: Path) -> Iterator[Table]:
    done = 0
    with parquet_file(path) as file:
        for batch in file.iter_batches(_ROWS, use_threads=False):
            rows = enumerate(map(list, zip(*(column.to_pylist() for column in batch.columns))), done + 1)
            yield from _filled(Table(str(path), list(rows), batch.schema.names, "row"))
            done += len(batch)


def _json_chunks(lines: _Lines) -> Iterator[Table]:
    remaining, first = iter(lines), 1
    while block := list(islice(remaining, _ROWS)):
        yield from _filled(json_records("\n".join(block), lines.name, first))
        first += len(block)


def _blocks(lines: _Lines, delimiter: str, quoted: bool) -> Iterator[tuple[list[str], list[Row], int]]:
    """Lines that end with a whole row, their rows, and the number of the first."""
    remaining, first = iter(lines), 1
    while block := list(islice(remaining, _ROWS)):
        while True:
            try:
                rows = split_rows(block, delimiter, quoted, lines.name, first, more_follows=True)
                break
            except UnclosedQuoteError:
                if not (more := list(islice(remaining, _ROWS // 8 + 1))):
                    rows = split_rows(block, delimiter, quoted, lines.name, first)
                    break
                block += more
        yield block, rows, first
        first += len(block)


def _is_quoted_throughout(lines: _Lines) -> bool:
    try:
        return all(quotes_in_tsv(block, rows, first) for block, rows, first in _blocks(lines, "\t", True))
    except InputError:
        return False


def _delimited_chunks(lines: _Lines, delimiter: str, quoted: bool, skipped: int) -> Iterator[Table]:
    for _, rows, _ in _blocks(lines, delimiter, quoted):
        yield from _filled(Table(lines.name, [row for row in rows if row[0] > skipped], delimiter=delimiter))
