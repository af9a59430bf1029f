"""`treesim train` and `treesim calibrate`."""

import math
from argparse import Namespace
from pathlib import Path
from typing import Any

from treesim.analysis.saved import model_file, save_model
from treesim.cli.shared import load_model, read_options
from treesim.common.notices import notify
from treesim.config.saved_models import SAVED_NAME
from treesim.datasets.user_files import read_pairs
from treesim.errors import InputError
from treesim.storage.outputs import check_writable


def run(args: Namespace) -> int:
    target = Path(args.target)
    if args.verb == "train" and target.is_file():
        raise InputError(f"{target} is a file. A trained model is a folder: name a new one, or an earlier model's.")
    if target.is_file() and target.samefile(args.file):
        raise InputError(f"{target} is an input, and writing there would lose it. Choose another name.")
    file = target / SAVED_NAME if args.verb == "train" else model_file(target)
    check_writable(file, args.force)
    model, labelled = load_model(args), _labelled_rows(args)
    found = (model.train if args.verb == "train" else model.calibrate)(**labelled, precision=args.precision)
    print(found)
    if not found.applied:
        notify(f"Nothing was written to {target}.")
        return 1
    save_model(model.tools, file, model.not_applied)
    notify(f"Saved. Use it with --model {target}")
    return 0


def _labelled_rows(args: Namespace) -> dict[str, Any]:
    """The arguments of `train`. The columns tell whether the rows are pairs, answers, or answers with sources."""
    table, every_row = read_pairs(Path(args.file), read_options(args))
    rows = [row for row in every_row if not math.isnan(row.gold)]
    if not rows:
        raise InputError(f"{args.file} has no labels. Add a column `label` with yes or no, or name one with --gold.")
    if graded := next((row for row in rows if row.gold not in (0, 1)), None):
        raise InputError(f"{table.where(graded.line)}: the label is {graded.gold:g}. Give yes or no, or 1 or 0.")
    if len(rows) < len(every_row):
        notify(f"{args.file}: leaving out {len(every_row) - len(rows):,} rows that have no label.")
    labels = [row.gold for row in rows]
    if not any(row.references for row in rows):
        return {"a": [row.a for row in rows], "b": [row.b for row in rows], "labels": labels}
    has_sources = any(row.references and not row.a for row in rows)
    return {
        "a": [row.b for row in rows],
        "b": [list(row.references) for row in rows],
        "labels": labels,
        "questions": [row.question for row in rows],
        "verify": has_sources,
    }
