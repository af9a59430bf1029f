"""Adding columns to a user's table, chunk by chunk, and going on from where an interrupted run stopped."""

import json
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from treesim.api import EmptyTextWarning, Model
from treesim.cli.flags import READING_FLAGS, given
from treesim.cli.shared import protect_inputs, read_options, write_rows
from treesim.cli.unfinished import unfinished_folder
from treesim.common.hashing import digest
from treesim.common.notices import notify, progress
from treesim.config.identities import content_hash
from treesim.config.rules import rules_digest
from treesim.config.stage_versions import STAGE_VERSIONS
from treesim.datasets.cells import report_too_long, texts_within_limits
from treesim.datasets.chunks import Chunks
from treesim.datasets.extending import Extension, can_extend, extend_file
from treesim.datasets.table import Row, Table, known_text_columns
from treesim.datasets.user_files import check_overflow, pair_columns
from treesim.errors import PartialResultsError
from treesim.parsing.parse import Text, plain
from treesim.storage.atomic import write_bytes

Results = list[list[Any]]
ReadTexts = Callable[[Table], tuple[list[list[Text]], dict[int, str]]]  # as `texts_within_limits` gives them
ERROR = "error"  # in place of the verdict of a row whose model cannot be had
T = TypeVar("T")


class Tally:
    """How often each verdict came, and by line why some rows have none."""

    def __init__(self, table: Table) -> None:
        self._table, self.verdicts, self.failures = table, Counter[Any](), dict[int, str]()

    def rate(self, verdict: str) -> float:
        return self.verdicts[verdict] / max(self.verdicts.total(), 1)

    @property
    def failure(self) -> str:
        if not self.failures:
            return ""
        where, causes = self._table.where(min(self.failures)), " ".join(dict.fromkeys(self.failures.values()))
        return f"{where}: no result for {len(self.failures):,} of the rows. {causes}"

    def exit_status(self, passed: bool = True) -> int:
        """Reports the rows that failed."""
        if not self.failures:
            return int(not passed)
        notify(f"error: {self.failure}")
        return 2


def read_pair_chunks(args: Namespace) -> tuple[Chunks, tuple[int, int]]:
    chunks = Chunks(Path(args.file), read_options(args), known_text_columns)
    return chunks, pair_columns(chunks.head, read_options(args), chunks.has_header)


def in_columns(columns: Sequence[int]) -> ReadTexts:
    return lambda chunk: texts_within_limits(chunk, columns)


def look_over(args: Namespace, chunks: Chunks, read: ReadTexts, more: Callable[[Table], object] = id) -> list[int]:
    """Meet every fault before the work starts. Returns the lines of the rows that have an empty text."""
    protect_inputs(args, "file" if can_extend(chunks.head) else "")
    too_long, empty = dict[int, str](), list[int]()
    for chunk in chunks:
        check_overflow(chunk, None)
        texts, long_rows = read(chunk)
        too_long |= long_rows
        empty += [
            line for (line, _), *row in zip(chunk.rows, *texts) if line not in long_rows and not all(map(plain, row))
        ]
        more(chunk)
    report_too_long(chunks.head, too_long, args.skip_bad_rows)
    return empty


def look_over_pairs(args: Namespace, chunks: Chunks, columns: Sequence[int]) -> None:
    if empty := look_over(args, chunks, in_columns(columns)):
        notify(f"{chunks.head.where(empty[0])}: {len(empty)} of {chunks.size} pairs have an empty text and score 0.")


def add_columns(
    args: Namespace,
    model: Model,
    chunks: Chunks,
    read: ReadTexts,
    names: Sequence[str],
    compute: Callable[[Table, list[list[Text]]], Iterable[T]],
    cells_of: Callable[[T], list[Any]],
    watch: Callable[[Table, Results], None] = lambda chunk, results: None,
) -> Tally:
    """Write every row with the cells of what `compute` gives for its texts.

    `watch` sees every chunk's cells, those of an interrupted run too.
    """
    head, tally, blank = chunks.head, Tally(chunks.head), [None] * len(names)
    kept = _kept_names(head.columns or [], names)
    finished = _finished_folder(args, model, names) if chunks.is_long else None

    def results(number: int, chunk: Table) -> Results:
        path = finished / f"{number}.json" if finished else None
        if path and path.exists():
            stored: Results = json.loads(path.read_bytes())
            return stored
        try:
            with warnings.catch_warnings(action="ignore", category=EmptyTextWarning):  # their lines were given
                computed, failures = compute(chunk, read(chunk)[0]), {}
        except PartialResultsError as error:
            computed, failures = error.results, error.failures
        tally.failures |= {chunk.rows[place][0]: message for place, message in failures.items()}
        found = [
            _error_cells(names, failures[place]) if place in failures else cells_of(result)
            for place, result in enumerate(progress("Results", len(chunk.rows), "row", computed))
        ]
        if path and not failures:
            write_bytes(path, json.dumps(found).encode())
        return found

    def rows() -> Iterator[tuple[Row, list[Any]]]:
        with progress("Rows", chunks.size, "row") as bar:
            for number, chunk in enumerate(chunks):
                watch(chunk, found := results(number, chunk))
                for row, added in zip(chunk.rows, found):
                    added = blank if row[0] in head.skipped else added
                    tally.verdicts.update(added[:1] if names[0] == "verdict" and added[0] != ERROR else ())
                    yield row, added
                bar.update(len(chunk.rows))
        yield from ((row, blank) for row in head.totals)

    if args.output and Path(args.output).is_file() and Path(args.output).samefile(args.file):
        extension = Extension(kept, names, {line: added for (line, _), added in rows()}, args.verbatim)
        extend_file(head, read_options(args), chunks.has_header, extension)
    else:
        write_rows(args, [*kept, *names], ([*cells[: len(kept)], *added] for (_, cells), added in rows()))
    return tally


def _kept_names(columns: Sequence[str], names: Sequence[str]) -> list[str]:
    kept = list(columns)
    for name in [name for name in names if name in kept]:
        other = f"{name}_input"
        while other in kept:
            other += "_input"
        notify(f"The input's own `{name}` column is kept as `{other}`.")
        kept[kept.index(name)] = other
    return kept


def _error_cells(names: Sequence[str], message: str) -> list[Any]:
    return [{"verdict": ERROR, "reason": message}.get(name) for name in names]


def _finished_folder(args: Namespace, model: Model, names: Sequence[str]) -> Path | None:
    """Beside the output. Its name holds all that the results depend on."""
    if not (root := unfinished_folder(args)):
        return None
    flags = given(args, [*READING_FLAGS, "answer", "reference", "source", "question"])
    request = [names, flags, model.settings.as_dict()]
    key = digest([content_hash(Path(args.file)), request, model.tools.key(), STAGE_VERSIONS, rules_digest()])
    root.mkdir(0o700, parents=True, exist_ok=True)
    if (root / key).exists():
        notify(f"Going on from where the last run for {args.output} stopped.")
    return root / key
