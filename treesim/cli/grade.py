"""`treesim grade`."""

from argparse import Namespace
from pathlib import Path

from treesim.cli.row_by_row import add_columns, look_over
from treesim.cli.shared import load_model, read_options
from treesim.common.notices import notify
from treesim.datasets.answers import answer_columns, answers_and_questions, is_answers_header, references_of
from treesim.datasets.cells import texts_within_limits
from treesim.datasets.chunks import Chunks
from treesim.datasets.table import Table, names_column
from treesim.errors import InputError
from treesim.parsing.parse import Text
from treesim.results.grade import Grade

_COLUMNS = ["verdict", "probability", "reference_used", "reason"]


def run(args: Namespace) -> int:
    if not 0 <= args.fail_below <= 1:
        raise InputError(f"--fail-below is a share from 0 to 1, such as 0.9, not {args.fail_below:g}.")
    model, options = load_model(args, writes_table=True, kept_whole="file"), read_options(args)
    named = [name for name in [args.answer, *args.reference] if name and not name.isdigit()]
    chunks = Chunks(
        Path(args.file),
        options,
        lambda cells: all(names_column(cells, name) for name in named) if named else is_answers_header(cells),
    )
    layout = answer_columns(chunks.head, args.answer, args.reference, args.question)

    def read(chunk: Table) -> tuple[list[list[Text]], dict[int, str]]:
        return texts_within_limits(answers_and_questions(chunk, layout), (0, 1))

    look_over(args, chunks, read, lambda chunk: references_of(chunk, layout))

    def graded(chunk: Table, texts: list[list[Text]]) -> list[Grade]:
        return model.grade(texts[0], references_of(chunk, layout), texts[1])

    tally = add_columns(args, model, chunks, read, _COLUMNS, graded, _cells)
    rate = tally.rate("pass")
    notify(f"{tally.verdicts['pass']:,} of {tally.verdicts.total():,} passed: a pass rate of {rate:.1%}.")
    return tally.exit_status(rate >= args.fail_below)


def _cells(grade: Grade) -> list[object]:
    reason = "; ".join(difference.message for difference in grade.differences)
    return ["pass" if grade else "fail", round(grade.probability, 6), grade.reference, reason]
