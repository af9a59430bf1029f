"""`treesim grade`."""

from argparse import Namespace
from pathlib import Path

from treesim.cli.row_by_row import Results, add_columns, look_over
from treesim.cli.shared import load_model, read_options
from treesim.datasets.answers import answer_columns, is_answers_header, references_of
from treesim.datasets.chunks import Chunks
from treesim.datasets.table import Table, plain_name
from treesim.errors import InputError
from treesim.messages import notify
from treesim.parsing.parse import Text


def run(args: Namespace) -> int:
    if not 0 <= args.fail_below <= 1:
        raise InputError(f"--fail-below is a share from 0 to 1, such as 0.9, not {args.fail_below:g}.")
    model, options = load_model(args, writes_table=True, kept_whole="file"), read_options(args)
    named = {plain_name(name) for name in [args.answer, *args.reference] if name and not name.isdigit()}
    chunks = Chunks(
        Path(args.file),
        options,
        lambda cells: named <= set(map(plain_name, cells)) if named else is_answers_header(cells),
    )
    layout = answer_columns(chunks.head, args.answer, args.reference, args.question)
    look_over(args, chunks, layout.texts, lambda chunk: references_of(chunk, layout))

    def graded(chunk: Table, texts: list[list[Text]]) -> Results:
        grades = model.grade(texts[0], references_of(chunk, layout), texts[1] if len(texts) > 1 else None)
        return [
            [
                "pass" if grade else "fail",
                round(grade.probability, 6),
                grade.reference,
                "; ".join(d.message for d in grade.differences),
            ]
            for grade in grades
        ]

    counts = add_columns(
        args, model, chunks, layout.texts, ["verdict", "probability", "reference_used", "reason"], graded
    )
    rate = counts["pass"] / counts.total()
    notify(f"{counts['pass']:,} of {counts.total():,} passed: a pass rate of {rate:.1%}.")
    return int(rate < args.fail_below)
