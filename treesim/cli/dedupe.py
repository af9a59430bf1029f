"""`treesim dedupe`."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from treesim.cli.shared import id_column, load_model, read_options, write_rows
from treesim.common.notices import notify
from treesim.config.dataset import ReadOptions
from treesim.datasets.cells import column_texts
from treesim.datasets.table import Table
from treesim.datasets.user_files import read_corpus
from treesim.datasets.writing import check_format, write_table
from treesim.errors import PartialResultsError
from treesim.jobs.search.deduplication import Deduplication
from treesim.parsing.parse import Text
from treesim.storage.atomic import write_bytes


def run(args: Namespace) -> None:
    model = load_model(args, writes_table=True)
    if args.groups:
        check_format(Path(args.groups))
    table, texts, ids = _read(args.file, read_options(args), args.id)
    others, other_ids = list[Text](), list[Any]()
    if args.against:
        _, others, other_ids = _read(
            args.against, ReadOptions(args.against_column or "", skip_bad_rows=args.skip_bad_rows)
        )
    try:
        found, failure = model.deduplicate(texts, threshold=args.threshold, against=others), None
    except PartialResultsError as error:
        found, failure = error.results, error
    kept = [table.rows[position][1] for position in found.kept]
    if table.columns is None and Path(args.output or "").suffix.lower() == ".txt":  # lines in, lines out
        write_bytes(Path(args.output), "".join(f"{line}\n" for (line,) in kept).encode())
    else:
        write_rows(args, table.columns or ["text"], [*kept, *(cells for _, cells in table.totals)])
    if args.groups:
        names = ["group", "id", "kept", "kept_id", "probability" if args.threshold is None else "similarity", "text"]
        write_table(Path(args.groups), names, _group_rows(found, texts, ids, other_ids, args.against), args.verbatim)
    repeats = f", {len(found.repeats):,} of them for repeating {args.against}" if args.against else ""
    notify(f"Kept {len(kept):,} of {len(texts):,} rows and dropped {len(texts) - len(kept):,}{repeats}.")
    if failure:
        first = table.where(table.rows[min(failure.failures)][0])
        notify(f"{first}: {len(failure.failures):,} rows could not be compared, and were kept.")
        raise failure


def _read(file: str, options: ReadOptions, id_name: str = "") -> tuple[Table, list[Text], list[Any]]:
    """Without a column of ids, a row's id is its number among the rows, or its line in a plain file."""
    table, column = read_corpus(Path(file), options)
    named = id_column(table, id_name)
    numbers = [line for line, _ in table.rows] if table.columns is None else list(range(1, len(table.rows) + 1))
    ids = numbers if named is None else [cells[named] for _, cells in table.rows]
    return table, column_texts(table, [column], options.skip_bad_rows)[0], ids


def _group_rows(
    found: Deduplication, texts: list[Text], ids: list[Any], other_ids: list[Any], against: str
) -> Iterator[list[Any]]:
    """Those of the groups that lost a row, and then the repeats of the other file."""
    for number, group in enumerate((group for group in found.groups if len(group) > 1), 1):
        for row in group:
            yield [str(number), ids[row], row == group[0], ids[group[0]], round(found.probability[row], 6), texts[row]]
    for row, other in found.repeats.items():
        yield [against, ids[row], False, other_ids[other], round(found.probability[row], 6), texts[row]]
