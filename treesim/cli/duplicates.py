"""`treesim duplicates`."""

from argparse import Namespace

from treesim.cli.shared import load_model, numbered_texts, read_options, write_rows


def run(args: Namespace) -> None:
    model = load_model(args, writes_table=True)
    lines, texts = numbered_texts(args.file, read_options(args))
    rows = [
        [lines[a], lines[b], texts[a], texts[b], round(value, 6)]
        for a, b, value in model.duplicates(texts, args.threshold)
    ]
    write_rows(args, ["line_a", "line_b", "text_a", "text_b", "similarity"], rows)
