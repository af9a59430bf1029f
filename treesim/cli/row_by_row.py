"""Adding columns to a user's table, chunk by chunk, and going on from where an interrupted run stopped."""

import json
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from treesim.api import EmptyTextWarning, Model
from treesim.cli.flags import READING_FLAGS, given
from treesim.cli.shared import protect_inputs, read_options, write_rows
from treesim.cli.unfinished import unfinished_folder
from treesim.config.identities import content_hash
from treesim.config.versions import STAGE_VERSIONS
from treesim.datasets.cells import report_too_long, texts_within_limits
from treesim.datasets.chunks import Chunks
from treesim.datasets.table import Table, known_text_columns
from treesim.datasets.user_files import check_overflow, pair_columns
from treesim.hashing import digest
from treesim.messages import notify, progress
from treesim.parsing.parse import Text, plain
from treesim.rule_table import rules_digest
from treesim.storage.atomic import write_bytes

Results = list[list[Any]]


def read_pair_chunks(args: Namespace) -> tuple[Chunks, tuple[int, int]]:
    chunks = Chunks(Path(args.file), read_options(args), known_text_columns)
    return chunks, pair_columns(chunks.head, read_options(args), chunks.has_header)


def look_over(
    args: Namespace, chunks: Chunks, columns: Sequence[int], more: Callable[[Table], object] = id
) -> list[int]:
    """Meet every fault before the work starts. Returns the lines of the rows that have an empty text."""
    protect_inputs(args, "file" if chunks.head.is_whole_file else "")
    too_long, empty = dict[int, str](), list[int]()
    for chunk in chunks:
        if chunks.has_header and chunk.comma_separated:
            check_overflow(chunk, None)
        texts, long_rows = texts_within_limits(chunk, columns)
        too_long |= long_rows
        empty += [
            line for (line, _), *row in zip(chunk.rows, *texts) if line not in long_rows and not all(map(plain, row))
        ]
        more(chunk)
    report_too_long(chunks.head, too_long, args.skip_bad_rows)
    return empty


def look_over_pairs(args: Namespace, chunks: Chunks, columns: Sequence[int]) -> None:
    if empty := look_over(args, chunks, columns):
        notify(f"{chunks.head.where(empty[0])}: {len(empty)} of {chunks.size} pairs have an empty text and score 0.")


def add_columns(
    args: Namespace,
    model: Model,
    chunks: Chunks,
    columns: Sequence[int],
    names: Sequence[str],
    compute: Callable[[Table, list[list[Text]]], Results],
    watch: Callable[[Table, Results], None] = lambda chunk, results: None,
) -> Counter[Any]:
    """Write every row with what `compute` gives for its texts. Returns how often each value of a `verdict` came.

    `watch` sees every chunk's results, those of an interrupted run too.
    """
    head, counts = chunks.head, Counter[Any]()
    kept = list(head.columns or [])
    for name in [name for name in names if name in kept]:
        notify(f"The input's own `{name}` column is kept as `{name}_input`.")
        kept[kept.index(name)] = f"{name}_input"
    finished = _finished_folder(args, model, columns, names) if chunks.is_long else None

    def results(number: int, chunk: Table) -> Results:
        path = finished / f"{number}.json" if finished else None
        if path and path.exists():
            stored: Results = json.loads(path.read_bytes())
            return stored
        with warnings.catch_warnings(action="ignore", category=EmptyTextWarning):  # their lines were given
            found = compute(chunk, texts_within_limits(chunk, columns)[0])
        if path:
            write_bytes(path, json.dumps(found).encode())
        return found

    def rows() -> Iterator[list[Any]]:
        with progress("Rows", chunks.size, "row") as bar:
            for number, chunk in enumerate(chunks):
                watch(chunk, found := results(number, chunk))
                for (line, cells), added in zip(chunk.rows, found):
                    added = [None] * len(names) if line in head.skipped else added
                    counts.update(added[:1] if names[0] == "verdict" else ())
                    yield [*cells, *added]
                bar.update(len(chunk.rows))

    write_rows(args, [*kept, *names], rows())
    return counts


def _finished_folder(args: Namespace, model: Model, *layout: object) -> Path | None:
    """Beside the output. Its name holds all that the results depend on."""
    if not (root := unfinished_folder(args)):
        return None
    flags = given(args, [*READING_FLAGS, "answer", "reference", "source", "question"])
    request = [layout, flags, model.settings.as_dict()]
    key = digest([content_hash(Path(args.file)), request, model.tools.key(), STAGE_VERSIONS, rules_digest()])
    root.mkdir(0o700, parents=True, exist_ok=True)
    if (root / key).exists():
        notify(f"Going on from where the last run for {args.output} stopped.")
    return root / key
