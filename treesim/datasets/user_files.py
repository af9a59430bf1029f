"""Users' files as pairs of texts, or as a list of texts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import Any, NoReturn

from treesim.common.notices import notify
from treesim.config.dataset import ReadOptions
from treesim.datasets import columns
from treesim.datasets.answers import is_answers_header, labelled_answers
from treesim.datasets.catalogue import gold_file
from treesim.datasets.cells import column_texts, gold_score, report_too_long, texts_within_limits
from treesim.datasets.chunks import Chunks
from treesim.datasets.formats import read_table
from treesim.datasets.grounded_answers import is_grounded_header, labelled_grounded_answers
from treesim.datasets.pairs import Pair
from treesim.datasets.table import (
    GOLD_COLUMNS,
    SINGLE_TEXT_COLUMNS,
    Table,
    filled_width,
    is_blank,
    known_text_columns,
    plain_name,
)
from treesim.datasets.totals import set_totals_apart
from treesim.datasets.treebanks import read_treebank
from treesim.errors import InputError
from treesim.parsing.parse import Text, plain
from treesim.storage.decoding import format_suffix, read_text, split_lines


def read_pairs(path: Path, options: ReadOptions, with_gold: bool = True) -> tuple[Table, list[Pair]]:
    """The table, and one pair for each of its rows."""
    chunks = pair_chunks(path, options)
    pairs = list(each_pair(chunks, path, options, with_gold))
    return replace(chunks.head, rows=[row for chunk in chunks for row in chunk.rows]), pairs


def pair_chunks(path: Path, options: ReadOptions) -> Chunks:
    return Chunks(
        path, options, lambda cells: known_text_columns(cells) or is_answers_header(cells) or is_grounded_header(cells)
    )


def each_pair(chunks: Chunks, path: Path, options: ReadOptions, with_gold: bool = True) -> Iterator[Pair]:
    """Of a table of answers, with their sources or references, or else of a table of pairs."""
    if with_gold and not options.text_a:
        for read_answers in (labelled_grounded_answers, labelled_answers):
            remaining = chunks.as_read()
            if answers := read_answers(first := next(remaining), options):
                check_overflow(first, None)
                yield from answers
                for chunk in remaining:
                    check_overflow(chunk, None)
                    yield from read_answers(chunk, options) or _refuse_graded_scores(chunk)
                return
    yield from _text_pairs(chunks, gold_file(path, options), options, with_gold)


def _refuse_graded_scores(chunk: Table) -> NoReturn:
    raise InputError(
        f"{chunk.where(chunk.rows[0][0])}: the labels above are 1 or 0, but one soon after is neither. Correct it, "
        "or give --text-a and --text-b to score the rows as pairs."
    )


def _text_pairs(chunks: Chunks, parallel: Path | None, options: ReadOptions, with_gold: bool) -> Iterator[Pair]:
    head = chunks.head
    texts = pair_columns(head, options, chunks.has_header)
    gold = columns.gold_column(head, options, texts, chunks.has_header) if with_gold and not parallel else None
    parallel_golds = _parallel_gold(parallel, chunks) if with_gold and parallel else repeat(math.nan)
    too_long, empty = dict[int, str](), list[int]()
    for chunk in chunks.as_read():
        golds = [
            next(parallel_golds) if gold is None else gold_score(cells[gold], chunk.where(line))
            for line, cells in chunk.rows
        ]
        check_overflow(chunk, gold)
        (firsts, seconds), long_rows = texts_within_limits(chunk, texts)
        too_long |= long_rows
        head.skipped.update(long_rows)
        for a, b, score, (line, _) in zip(firsts, seconds, golds, chunk.rows):
            if line not in long_rows and not (plain(a) and plain(b)):
                empty.append(line)
            yield Pair(a, b, math.nan if line in long_rows else score, line)
    report_too_long(head, too_long, options.skip_bad_rows)
    if empty:
        notify(f"{head.where(empty[0])}: {len(empty)} of {chunks.size} pairs have an empty text and score 0.")


def pair_columns(table: Table, options: ReadOptions, has_header: bool) -> tuple[int, int]:
    a, b = columns.text_columns(table, options)
    if not has_header and sum(is_blank(cells[b]) for _, cells in table.rows) > len(table.rows) / 2:
        raise InputError(
            f"{table.name}: most rows have one text, not a pair. Give --delimiter, or try `treesim dedupe`."
        )
    return a, b


def read_texts(path: Path, options: ReadOptions) -> list[tuple[int, Text]]:
    """Each text with its line."""
    table, column = read_corpus(path, options)
    return [
        (line, text) for (line, _), text in zip(table.rows, column_texts(table, [column], options.skip_bad_rows)[0])
    ]


def read_corpus(path: Path, options: ReadOptions) -> tuple[Table, int]:
    """The lines of a plain file, as a table without column names; or a table and its column of texts."""
    tabular = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx")
    if format_suffix(path) not in tabular and not options.text_a and not options.delimiter:
        content = read_text(path, options.encoding)
        lines = [(n, [line]) for n, line in enumerate(split_lines(content), 1) if line.strip()]
        table, column = read_treebank(content, str(path), in_pairs=False) or Table(str(path), lines), 0
    else:
        table = read_table(path, options, in_pairs=False)
        _rejoin_single_column(table)
        columns.split_header(table, options, lambda cells: set(map(plain_name, cells)) & set(SINGLE_TEXT_COLUMNS))
        set_totals_apart(table)
        check_overflow(table, None)
        column = _single_text_column(table, options)
    if not table.rows:
        raise InputError(f"{path} has no texts.")
    return table, column


def _rejoin_single_column(table: Table) -> None:
    """In a CSV file of one column, commas are part of the texts even if nobody quoted them."""
    rows = [cells for _, cells in table.rows]
    named = len(rows[0]) == 1 and plain_name(rows[0][0]) in SINGLE_TEXT_COLUMNS
    if table.comma_separated and (named or sum(len(cells) == 1 for cells in rows) > len(rows) / 2):
        table.rows = [(line, [", ".join(cells)]) for line, cells in table.rows]


def _single_text_column(table: Table, options: ReadOptions) -> int:
    if options.text_a:
        return columns.named_column(table, options.text_a, "--column")
    names = list(map(plain_name, table.columns or []))
    found = [names.index(name) for name in SINGLE_TEXT_COLUMNS if name in names][:1] or columns.wordy_columns(table, 1)
    if len(found) != 1:
        raise InputError(f"{table.name}: cannot tell which of {table.columns} holds the texts. Give --column.")
    is_guess = len(names) > 1 and names[found[0]] not in SINGLE_TEXT_COLUMNS
    if is_guess or len(columns.wordy_columns(table, len(names))) > 1:
        notify(f"{table.name}: taking the texts from {(table.columns or [])[found[0]]!r}; --column chooses another.")
    return found[0]


def _parallel_gold(path: Path, chunks: Chunks) -> Iterator[float]:
    lines = split_lines(read_text(path))
    # Without a header the files run line for line, so blank rows of texts have a gold line too.
    wanted = range(1, chunks.size + 1) if chunks.has_header else [line for chunk in chunks for line, _ in chunk.rows]
    if len(lines) < wanted[-1] or any(line.strip() for line in lines[wanted[-1] :]):
        raise InputError(
            f"{path} has {len(lines)} lines for the {wanted[-1]} of {chunks.head.name}. "
            "Give one line a pair, blank where there is no score."
        )
    return (gold_score(lines[line - 1], f"{path}, line {line}") for line in wanted)


def check_overflow(table: Table, gold: int | None) -> None:
    """Refuse a row whose cells beyond the header may be the remains of a text with an unquoted delimiter."""
    if not (table.delimiter and table.header_width):
        return
    names = table.columns or []
    named = max((i + 1 for i, name in enumerate(names) if name != f"column_{i + 1}"), default=0)
    long_rows = [(line, cells) for line, cells in table.rows if not all(map(is_blank, cells[named : len(names)]))]
    for line, cells in long_rows:
        is_score = table.comma_separated and gold == named - 1 and str(cells[named - 1]).strip().isdecimal()
        if is_score and str(cells[named]).isdecimal():
            raise InputError(
                f"{table.where(line)}: {cells[named - 1]},{cells[named]} could be one score or two cells. "
                "Write it with a decimal point, or give the extra column a name."
            )
        if _may_be_cut(cells[: len(names)], names[: table.header_width]):
            raise InputError(
                f"{table.where(line)}: more cells than the header has. If a text holds {table.delimiter!r}, put it in "
                "quotation marks; or else give the extra column a name."
            )


def _may_be_cut(cells: Sequence[Any], header: Sequence[str]) -> bool:
    """A spreadsheet pads its header to the widest row. And a note after a last column of numbers has moved nothing."""
    if filled_width(cells) <= len(header):
        return False
    last, extra = (columns.number(cell) for cell in cells[len(header) - 1 : len(header) + 1])
    ends_in_scores = any(plain_name(header[-1]) in names for names in GOLD_COLUMNS)
    return last is None or math.isnan(last) or (extra is not None and not ends_in_scores)
