"""`treesim verify`."""

import heapq
import warnings
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from treesim.api import Model
from treesim.cli.row_by_row import ERROR, Results, add_columns, in_columns, look_over
from treesim.cli.running import show_warning
from treesim.cli.shared import load_model, read_options, write_page
from treesim.common.notices import notify
from treesim.datasets.chunks import Chunks
from treesim.datasets.grounded_answers import GroundedColumns, grounded_columns, grounded_rows, has_usual_name
from treesim.datasets.table import Table, names_column
from treesim.errors import InputError
from treesim.jobs.verify_arguments import EmptySourceWarning, read_source
from treesim.meaning.verify.weighing import Answer
from treesim.results.claim import SUPPORTED, UNCHECKED, WORST_FIRST
from treesim.results.support import Support
from treesim.results.support_page import answers_page

_ROWS_AT_ONCE = 64  # about half a minute of work
_MOST_ON_A_PAGE = 200
_COLUMNS = ["verdict", "probability", "share", "claims", "reason"]


class _SmallChunks(Chunks):
    """An answer is slow beside a pair, so progress is shown and kept more often."""

    @property
    def is_long(self) -> bool:
        return self.size > _ROWS_AT_ONCE

    def __iter__(self) -> Iterator[Table]:
        for chunk in super().__iter__():
            starts = range(0, len(chunk.rows), _ROWS_AT_ONCE)
            yield from (replace(chunk, rows=chunk.rows[start : start + _ROWS_AT_ONCE]) for start in starts)


def run(args: Namespace) -> int:
    if not 0 <= args.fail_below <= 1:
        raise InputError(f"--fail-below is a share from 0 to 1, such as 0.9, not {args.fail_below:g}.")
    if args.file and not args.json:
        return _verify_file(args)
    if args.file or args.answer is None or not args.source or args.output:
        raise InputError(
            'Give a table, as in treesim verify FILE [-o OUT], or else --answer "TEXT" --source FILE … [--json].'
        )
    model = load_model(args)
    sources = [read_source(Path(name).expanduser(), model.tools.language, args.encoding or "") for name in args.source]
    found = replace(model.verify(str(args.answer), sources, args.question), source_names=args.source)
    if args.html:
        write_page(args, found.to_html())
    print(found.to_json() if args.json else found)
    return int(not found and not (args.allow_unchecked and found.status == UNCHECKED))


def _verify_file(args: Namespace) -> int:
    model = load_model(args, writes_table=True, kept_whole="file")
    named = [name for name in [args.answer, *args.source] if name and not name.isdigit()]
    chunks = _SmallChunks(
        Path(args.file),
        read_options(args),
        lambda cells: has_usual_name(cells) or any(names_column(cells, name) for name in named),
    )
    layout = grounded_columns(chunks.head, args.answer or "", args.source, args.question)
    _look_over(args, chunks, layout)
    worst: list[tuple[tuple[int, float], int, Answer]] = []
    at_hand: dict[Answer, Support] = {}  # the results of the worst, and of the latest chunk

    def verified(chunk: Table, _: object) -> list[Support]:
        answers = [Answer(*row) for row in grounded_rows(chunk, layout)]
        results = _verify(model, answers)
        at_hand.update(zip(answers, results))
        return results

    def note_worst(chunk: Table, results: Results) -> None:
        rows = zip(results, chunk.rows, grounded_rows(chunk, layout))
        scored = [
            ((WORST_FIRST.index(added[0]), added[1]), line, Answer(*row))
            for added, (line, _), row in rows
            if added[0] != ERROR
        ]
        worst[:] = heapq.nsmallest(_MOST_ON_A_PAGE, [*worst, *scored])
        for answer in at_hand.keys() - {answer for _, _, answer in worst}:
            del at_hand[answer]

    tally = add_columns(args, model, chunks, in_columns(()), _COLUMNS, verified, _cells, note_worst)
    rate, total = tally.rate(SUPPORTED), tally.verdicts.total()
    summary = f"{tally.verdicts[SUPPORTED]:,} of {total:,} answers are supported: a rate of {rate:.1%}."
    if unchecked := tally.verdicts[UNCHECKED]:
        outcome = "pass" if args.allow_unchecked else "fail; --allow-unchecked lets them pass"
        summary += f" Answers that claim nothing, as a refusal does: {unchecked:,}. These {outcome}."
        rate = (tally.verdicts[SUPPORTED] + unchecked) / total if args.allow_unchecked else rate
    notify(summary)
    status = tally.exit_status(rate >= args.fail_below)
    if args.html:
        if of_an_earlier_run := [answer for _, _, answer in worst if answer not in at_hand]:
            at_hand.update(zip(of_an_earlier_run, _verify(model, of_an_earlier_run)))
        shown = [(f"{chunks.head.unit.capitalize()} {line}", at_hand[answer]) for _, line, answer in worst]
        order = "The worst come first." if len(worst) == total else f"These are the worst {len(worst)}."
        args.warnings += filter(None, [tally.failure])
        write_page(args, answers_page(shown, f"{Path(args.file).name}: {summary} {order}"))
    return status


def _look_over(args: Namespace, chunks: Chunks, layout: GroundedColumns) -> None:
    unsourced, unanswered = list[int](), list[int]()

    def note_empty(chunk: Table) -> None:
        for (line, _), (answer, sources, _) in zip(chunk.rows, grounded_rows(chunk, layout)):
            unsourced.extend([] if any(map(str.strip, sources)) else [line])
            unanswered.extend([] if answer.strip() else [line])

    look_over(args, chunks, in_columns(()), note_empty)
    for lines, fault in (
        (unsourced, "have an empty source, so none of their claims is supported"),
        (unanswered, "are empty, and so fail"),
    ):
        if lines:
            show_warning(args, f"{chunks.head.where(lines[0])}: {len(lines):,} of {chunks.size:,} answers {fault}.")


def _verify(model: Model, answers: list[Answer]) -> list[Support]:
    with warnings.catch_warnings(action="ignore", category=EmptySourceWarning):  # their lines were given
        return model.verify(*map(list, zip(*answers)))


def _cells(found: Support) -> list[object]:
    reasons = ((claim.marked_text, "; ".join(d.message for d in claim.differences)) for claim in found.faults)
    faults = (f"{text} ({reason})" if text else reason for text, reason in reasons)
    reason = " | ".join(faults) if found.claims else "the answer claims nothing"
    return [found.status, round(found.probability, 6), round(found.share, 6), len(found.claims), reason]
