"""`treesim score`."""

from argparse import Namespace

from treesim.cli.row_by_row import add_columns, in_columns, look_over_pairs, read_pair_chunks
from treesim.cli.shared import load_model


def run(args: Namespace) -> int:
    model = load_model(args, writes_table=True, kept_whole="file")
    chunks, columns = read_pair_chunks(args)
    look_over_pairs(args, chunks, columns)
    tally = add_columns(
        args,
        model,
        chunks,
        in_columns(columns),
        ["similarity"],
        lambda _, texts: model.score(*texts),
        lambda score: [float(score.round(6))],
    )
    return tally.exit_status()
