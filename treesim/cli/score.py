"""`treesim score`."""

import warnings
from argparse import Namespace
from pathlib import Path

from treesim import api
from treesim.cli.shared import load_model, protect_inputs, read_options, write_rows
from treesim.datasets.user_files import read_pairs
from treesim.messages import notify


def run(args: Namespace) -> None:
    model = load_model(args, writes_table=True, kept_whole="file")
    table, pairs = read_pairs(Path(args.file), read_options(args), with_gold=False)
    protect_inputs(args, "file" if table.is_whole_file else "")
    with warnings.catch_warnings(action="ignore", category=api.EmptyTextWarning):  # the reader gave the lines
        scores = model.score([pair.a for pair in pairs], [pair.b for pair in pairs]).round(6).tolist()
    columns = list(table.columns or [])
    if "similarity" in columns:
        notify("The input's own `similarity` column is kept as `similarity_input`.")
        columns[columns.index("similarity")] = "similarity_input"
    write_rows(
        args,
        [*columns, "similarity"],
        [[*cells, None if line in table.skipped else value] for (line, cells), value in zip(table.rows, scores)],
    )
