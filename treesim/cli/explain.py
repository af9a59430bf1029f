"""`treesim explain`."""

from argparse import Namespace
from pathlib import Path

from treesim.cli.shared import load_model, warn_about_paths
from treesim.storage.outputs import write_document


def run(args: Namespace) -> None:
    warn_about_paths(args)
    explanation = load_model(args).explain(args.a, args.b)
    if args.html:
        write_document(Path(args.html), explanation.to_html(), args.force)
    print(explanation.to_json() if args.json else explanation)
