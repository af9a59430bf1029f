"""`treesim score`."""

from argparse import Namespace

from treesim.cli.row_by_row import add_columns, look_over_pairs, read_pair_chunks
from treesim.cli.shared import load_model


def run(args: Namespace) -> None:
    model = load_model(args, writes_table=True, kept_whole="file")
    chunks, columns = read_pair_chunks(args)
    look_over_pairs(args, chunks, columns)
    add_columns(
        args, model, chunks, columns, ["similarity"], lambda _, texts: model.score(*texts).round(6)[:, None].tolist()
    )
