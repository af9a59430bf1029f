"""Adding columns to a user's file in place. What it held stays as it was written."""

import io
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from treesim.config.dataset import ReadOptions
from treesim.datasets.delimited import height
from treesim.datasets.formats import read_table
from treesim.datasets.table import Table
from treesim.datasets.writing import inert, write_delimited
from treesim.storage.atomic import new_file, write_bytes
from treesim.storage.decoding import LINE_END, encoding_of


class Extension(NamedTuple):
    kept: Sequence[str]  # the file's own columns, under other names where a new one has theirs
    names: Sequence[str]
    cells: Mapping[int, Sequence[Any]]  # by the line of their row
    verbatim: bool  # whether a new cell may look like a formula


def can_extend(table: Table) -> bool:
    """It must be a table and nothing else: delimited, Parquet, or JSON with a record on each line."""
    is_json_lines = table.unit == "line" and table.has_records and Path(table.name).suffix.lower() == ".jsonl"
    return table.is_whole_file and (bool(table.delimiter) or table.unit == "row" or is_json_lines)


def extend_file(head: Table, options: ReadOptions, has_header: bool, extension: Extension) -> None:
    path = Path(head.name)
    if head.unit == "row":
        _extend_parquet(path, extension)
        return
    content = path.read_bytes()
    encoding = options.encoding or encoding_of(content, head.name).replace("ascii", "utf-8")
    text = content.decode(encoding)
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    parts = re.split(f"({LINE_END.pattern})", text.removeprefix(mark))
    lines, ends = parts[::2], [*parts[1::2], ""]
    renamed = {old: new for old, new in zip(head.columns or [], extension.kept) if old != new}
    if head.delimiter:
        _extend_delimited(lines, ends[0] or "\n", read_table(path, options), has_header, renamed, extension)
    else:
        _extend_json_lines(lines, renamed, extension)
    text = mark + "".join(line + end for line, end in zip(lines, ends))
    write_bytes(path, text.encode(encoding, "backslashreplace"))


def _extend_delimited(
    lines: list[str], line_end: str, table: Table, has_header: bool, renamed: Mapping[str, str], extension: Extension
) -> None:
    header = table.rows[0][1] if has_header else None
    width = max(len(cells) for _, cells in table.rows)
    for line, cells in table.rows:
        last = line + height(cells) - 2
        if cells == header:
            for old, new in renamed.items():
                cell = rf'(^|{re.escape(table.delimiter)})(\s*"?\s*){old}(?=\s*"?\s*(?:{re.escape(table.delimiter)}|$))'
                lines[line - 1 : last + 1] = [re.sub(cell, rf"\1\2{new}", each) for each in lines[line - 1 : last + 1]]
        added = extension.names if cells == header else extension.cells.get(line, [None] * len(extension.names))
        padding = [None] * (1 + width - len(cells))
        lines[last] += _delimited([*padding, *(added if extension.verbatim else map(inert, added))], table)
    if not has_header:
        names = [*(f"column_{number + 1}" for number in range(width)), *extension.names]
        first = table.rows[0][0] - 1
        lines[first] = _delimited(names, table) + line_end + lines[first]


def _delimited(cells: Sequence[Any], table: Table) -> str:
    """On one line. Where nothing is quoted, a cell cannot hold the delimiter either."""
    texts = ["" if cell is None else " ".join(str(cell).split()) for cell in cells]
    if not table.is_quoted:
        return table.delimiter.join(text.replace(table.delimiter, " ") for text in texts)
    write_delimited(written := io.StringIO(), [texts], table.delimiter, verbatim=True)
    return written.getvalue().removesuffix("\n")


def _extend_json_lines(lines: list[str], renamed: Mapping[str, str], extension: Extension) -> None:
    for line, cells in extension.cells.items():
        record = lines[line - 1].rstrip()
        if renamed:
            fields = json.loads(record, strict=False).items()
            record = json.dumps({renamed.get(key, key): value for key, value in fields}, ensure_ascii=False)
        added = json.dumps(dict(zip(extension.names, cells)), ensure_ascii=False)
        lines[line - 1] = f"{record[:-1]}, {added[1:]}"


def _extend_parquet(path: Path, extension: Extension) -> None:
    import pyarrow
    from pyarrow.parquet import read_table, write_table

    table = read_table(path)
    table = table.rename_columns(list(extension.kept)).replace_schema_metadata(table.schema.metadata)
    rows = [extension.cells.get(line, [None] * len(extension.names)) for line in range(1, len(table) + 1)]
    for name, cells in zip(extension.names, zip(*rows)):
        table = table.append_column(name, pyarrow.array(cells))
    with new_file(path) as scratch:
        write_table(table, scratch)
