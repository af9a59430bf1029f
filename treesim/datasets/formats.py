"""Any supported file to a table."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from treesim.config.dataset import ReadOptions
from treesim.datasets.delimited import read_delimited
from treesim.datasets.table import Table, is_blank
from treesim.datasets.treebanks import read_treebank
from treesim.datasets.xlsx import read_xlsx
from treesim.errors import InputError
from treesim.storage.decoding import format_suffix, read_text, split_lines


def read_table(path: Path, options: ReadOptions, in_pairs: bool = True) -> Table:
    """The format is told by content where possible, as files are often misnamed."""
    magic = b""
    if path.is_file():
        with path.open("rb") as file:
            magic = file.read(4)
    if magic == b"PK\x03\x04":
        table = read_xlsx(path, options)
    elif magic == b"PAR1":
        table = _parquet(path)
    elif magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path} is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    else:
        text, name = _without_fence(read_text(path, options.encoding)), str(path)
        if format_suffix(path) in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"', text):
            table = json_records(text, name)
        else:
            table = read_treebank(text, name, in_pairs) or read_delimited(text, name, options)
    table.rows = [row for row in table.rows if not all(map(is_blank, row[1]))]
    if not table.rows:
        raise InputError(f"{path} has no rows.")
    return table


def _without_fence(text: str) -> str:
    """Drop the Markdown fence around pasted data, but not its lines, which errors count."""
    opening = re.match(r"\s*```\w*", text)
    return text[opening.end() :].rstrip().removesuffix("```") if opening else text


def _from_records(name: str, records: Sequence[tuple[int, Any]], unit: str) -> Table:
    if all(isinstance(record, list) for _, record in records):
        return Table(name, list(records), unit=unit)
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{name}, {unit} {number}: expected an object such as {{"text_a": "…", "text_b": "…"}}.')
    columns = list(dict.fromkeys(key for _, record in records for key in record))
    return Table(name, [(number, [record.get(key) for key in columns]) for number, record in records], columns, unit)


def json_records(text: str, name: str, line: int = 1) -> Table:
    """JSON Lines, objects spread over several lines, or one array of objects."""
    text = "\n".join(split_lines(text))
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,\ufeff]*")
    records, position = [], 0
    while (start := gap.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            record, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too large")
            raise InputError(f"{name}, line {line}: not valid JSON ({cause}). Write one object a line.") from error
        records.append((line, record))
        line += text.count("\n", start, position)
    if len(records) == 1 and isinstance(only := records[0][1], list) and all(isinstance(r, dict | list) for r in only):
        return _from_records(name, list(enumerate(only, 1)), "item")
    table, lines = _from_records(name, records, "line"), [line.strip() for line in text.split("\n") if line.strip()]
    table.has_records = len(lines) == len({line for line, _ in records}) == len(records)
    table.has_records &= all(line.endswith("}") for line in lines)
    return table


def _parquet(path: Path) -> Table:
    with parquet_file(path) as file:
        return _from_records(str(path), list(enumerate(file.read().to_pylist(), 1)), "row")


@contextmanager
def parquet_file(path: Path) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file ({error}). Write it again.") from error
