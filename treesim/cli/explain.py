"""`treesim explain`."""

from argparse import Namespace
from pathlib import Path

from treesim.cli.shared import load_model
from treesim.storage.atomic import write_bytes


def run(args: Namespace) -> None:
    explanation = load_model(args).explain(args.a, args.b)
    if args.html:
        write_bytes(Path(args.html), explanation.to_html().encode())
    print(explanation.to_json() if args.json else explanation)
