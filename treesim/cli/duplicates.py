"""`treesim duplicates`."""

from argparse import Namespace

from treesim.cli.shared import load_model, numbered_texts, read_options, write_rows
from treesim.common.notices import notify
from treesim.jobs.arguments import warn_about
from treesim.jobs.search.duplicates import every_duplicate

_MANY_ROWS = 1_000_000


def run(args: Namespace) -> None:
    model = load_model(args, writes_table=True)
    lines, texts = numbered_texts(args.file, read_options(args))
    warn_about(texts, model.settings)
    total, found = every_duplicate(model.corpora, texts, args.threshold)
    if total >= _MANY_ROWS:
        notify(f"warning: writing {total:,} rows, one for each pair. `treesim dedupe` gives groups instead.")
    rows = ([lines[a], lines[b], texts[a], texts[b], round(value, 6)] for a, b, value in found)
    write_rows(args, ["line_a", "line_b", "text_a", "text_b", "similarity"], rows)
