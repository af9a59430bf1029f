"""Finding a table's header and which of its columns are the texts and the gold score."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from treesim.common.notices import notify
from treesim.common.words import word_count
from treesim.config.dataset import ReadOptions
from treesim.datasets.nested import field_of, unpacked
from treesim.datasets.table import (
    GOLD_COLUMNS,
    Row,
    Table,
    filled_width,
    is_blank,
    known_text_columns,
    names_column,
    plain_name,
)
from treesim.errors import InputError, unknown
from treesim.parsing.parse import Parse

_TITLE_ROWS = 30
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "\\n"}
_TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_TRUTH |= {"pass": 1.0, "correct": 1.0, "same": 1.0, "fail": 0.0, "incorrect": 0.0, "different": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")


def number(cell: Any) -> float | None:
    """A gold score; NaN for a missing one; None for anything else. Scores are small, so a comma is decimal."""
    text = "" if cell is None else normalize("NFKC", str(cell)).strip().lstrip("'").lower().replace("−", "-")
    if text in _MISSING or text in _TRUTH:
        return _TRUTH.get(text, math.nan)
    digits = text.removesuffix("%").strip()
    if len(digits) > 40 or not _NUMBER.fullmatch(digits):
        return None
    return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)


def split_header(table: Table, options: ReadOptions, recognise: Callable[[list[Any]], object]) -> bool:
    """Drop titles, move the header to `table.columns` and pad the rows. Return whether there was one."""
    if options.header not in ("", "yes", "no"):
        raise InputError(f"--header must be 'yes' or 'no', not {options.header!r}.")
    header = table.columns
    if header is None:
        start, has_header = _start(table, options, recognise)
        header = table.rows[start][1] if has_header else None
        table.is_whole_file &= start == 0
        table.header_width = len(header or [])
        # Files that were joined repeat their header.
        table.rows = [row for row in table.rows[start:] if row[1] != header]
        if not table.rows:
            raise InputError(f"{table.name} has a header but no rows.")
    names = ["" if is_blank(cell) else str(cell).strip() for cell in header or []]
    width = max(filled_width(cells) for cells in [names, *(cells for _, cells in table.rows)])
    table.columns = [(names[i] if i < len(names) else "") or f"column_{i + 1}" for i in range(width)]
    table.rows = [(line, (cells + [None] * width)[:width]) for line, cells in table.rows]
    return header is not None


def _start(table: Table, options: ReadOptions, recognise: Callable[[list[Any]], object]) -> tuple[int, bool]:
    """The first row of the table proper, and whether it is a header."""
    top = [cells for _, cells in table.rows[:_TITLE_ROWS]]
    filled = [sum(not is_blank(cell) for cell in cells) for cells in top]
    wanted = [name for name in (options.text_a, options.text_b) if name and not name.isdigit()]
    for index, cells in enumerate(top if options.header != "no" else []):
        is_named = all(names_column(cells, name) for name in wanted) if wanted else recognise(cells)
        # A row of data may hold a word like "question" too, but it has rows as full as itself above it.
        is_first = max(filled[:index], default=0) < max(filled[index], 3) or _follows_gap(table, index)
        if is_named and is_first and not any(number(cell) and str(cell)[-1:].isdigit() for cell in cells if index):
            return index, True
    start = next((index for index, count in enumerate(filled) if count > 1), 0)
    first, rest = top[start], top[start + 1 :]
    below = [[cells[column] for cells in rest if column < len(cells)] for column in range(len(first))]
    numeric = [number(cell) for cell, cells in zip(first, below) if _is_numeric(cells) and not is_blank(cell)]
    has_header = options.header == "yes" or bool(wanted) or (bool(numeric) and all(value is None for value in numeric))
    has_header &= options.header != "no"
    where = table.where(table.rows[start][0])
    if not (options.header or wanted or numeric):
        if not any(map(_has_spaces, first)) and any(_has_spaces(cell) for cells in rest for cell in cells):
            raise InputError(f"{where}: cannot tell whether {first} names the columns. Give --header yes or no.")
        notify(f"{where}: taken as data. If it names the columns, give --header yes.")
    mostly_single = sum(count < 2 for count in filled) > len(filled) / 2
    if not has_header and (mostly_single or (len(top[0]) >= len(first) and not _follows_gap(table, start))):
        return 0, False  # those rows lack a text; they are no title
    if start:
        notify(f"{where}: what is above is taken as a title.")
    return start, has_header


def _follows_gap(table: Table, index: int) -> bool:
    return index > 0 and table.rows[index][0] - table.rows[index - 1][0] > 1


def _has_spaces(cell: Any) -> bool:
    return isinstance(cell, Parse) or (isinstance(cell, str) and word_count(cell.strip()) > 1)


def _is_numeric(cells: Sequence[Any]) -> bool:
    values = [number(cell) for cell in cells if not is_blank(cell)]
    return sum(value is not None and not math.isnan(value) for value in values) > len(values) / 2


def _sample(table: Table, column: int) -> list[Any]:
    return [cells[column] for _, cells in table.rows[:500]]


def named_column(table: Table, name: str, flag: str) -> int:
    columns = table.columns or []
    for spelling in (str, plain_name):
        if found := [index for index, column in enumerate(columns) if spelling(column) == spelling(name)]:
            return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return int(name) - 1
    if name in table.nested or _add_nested(table, name):
        return len(columns) + list(table.nested).index(name)
    choices = [*columns, *_field_names(table), f"or a number from 1 to {len(columns)}"]
    raise unknown(f"column of {table.name} for {flag}:", name, choices)


def _add_nested(table: Table, name: str) -> bool:
    """Give the rows a cell for the field that `name` is the path of, if any has it."""
    for column, outer in enumerate(table.columns or []):
        path = name.removeprefix(f"{outer}.").split(".")
        if name.startswith(f"{outer}.") and any(field_of(cells[column], path) is not None for _, cells in table.rows):
            table.nested[name], table.rows = (column, path), with_field(table.rows, column, path)
            return True
    return False


def with_field(rows: Sequence[Row], column: int, path: Sequence[str]) -> list[Row]:
    return [(line, [*cells, field_of(cells[column], path)]) for line, cells in rows]


def _field_names(table: Table) -> list[str]:
    """Those one step within the first row's records."""
    records = zip(table.columns or [], map(unpacked, table.rows[0][1]))
    return [f"{column}.{key}" for column, record in records if isinstance(record, dict) for key in record]


def wordy_columns(table: Table, count: int) -> list[int]:
    """The columns that look like text; those with spaces, if there are more than `count`."""
    samples = {column: _sample(table, column) for column in range(len(table.columns or []))}
    found = [c for c, cells in samples.items() if not _is_numeric(cells) and not all(map(is_blank, cells))]
    if len(found) > count:
        found = [column for column in found if sum(map(_has_spaces, samples[column])) * 2 > len(samples[column])]
    return found


def text_columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    columns = table.columns or []
    if options.text_a or options.text_b:
        if not (options.text_a and options.text_b):
            raise InputError("Give --text-a and --text-b together.")
        return named_column(table, options.text_a, "--text-a"), named_column(table, options.text_b, "--text-b")
    if known := known_text_columns(columns):
        names = list(map(plain_name, columns))
        if all(names.count(names[column]) == 1 for column in known):
            return _announced(table, known, guessed=False)
    elif len(found := wordy_columns(table, 2)) == 2:
        return _announced(table, (found[0], found[1]), guessed=True)
    fix = "Give --delimiter if it has more." if len(columns) < 2 else "Name them with --text-a and --text-b."
    raise InputError(f"{table.name}: cannot tell which two columns hold the texts; it has {columns}. {fix}")


def _announced(table: Table, taken: tuple[int, int], guessed: bool) -> tuple[int, int]:
    """Say which columns were taken, if others could have been meant."""
    columns = table.columns or []
    others = [column for column in wordy_columns(table, len(columns)) if column not in taken]
    others = [c for c in others if guessed or any(isinstance(x, list) or _has_spaces(x) for x in _sample(table, c))]
    if others:
        chosen, passed_over = (" and ".join(repr(columns[column]) for column in places) for places in (taken, others))
        notify(
            f"{table.name}: comparing {chosen}, and passing over {passed_over}. --text-a and --text-b choose other "
            "columns; for answers and their references, use `treesim grade`."
        )
    return taken


def gold_column(table: Table, options: ReadOptions, texts: Sequence[int], has_header: bool) -> int | None:
    columns = table.columns or []
    if options.gold:
        return None if options.gold == "none" else named_column(table, options.gold, "--gold")
    others = [column for column in range(len(columns)) if column not in texts]
    numeric = [column for column in others if _is_numeric(_sample(table, column))]
    if has_header:
        named = ([column for column in others if plain_name(columns[column]) in group] for group in GOLD_COLUMNS)
        candidates = next(filter(None, named), [])
        candidates = [column for column in candidates if column in numeric] or candidates
    else:
        candidates = [column for column in numeric if column > min(texts) or not _counts_up(_sample(table, column))]
    if len(candidates) > 1:
        names = " and ".join(repr(columns[column]) for column in candidates)
        raise InputError(f"{table.name}: {names} could each be the gold score. Name one with --gold.")
    if candidates and (unused := [c for c in numeric if c > max(texts) and c not in candidates]):
        chosen, other = columns[candidates[0]], columns[unused[0]]
        notify(f"{table.name}: taking {chosen!r} as the gold score, not {other!r}; --gold chooses another.")
    if not candidates and numeric:
        notify(f"{table.name}: no gold scores found. If {columns[numeric[-1]]!r} holds them, say so with --gold.")
    return candidates[0] if candidates else None


def _counts_up(cells: Sequence[Any]) -> bool:
    return all(str(cell).strip().isdecimal() for cell in cells) and all(
        (number(later) or 0) > (number(earlier) or 0) for earlier, later in pairwise(cells)
    )
