"""`treesim explain`."""

from argparse import Namespace

from treesim.cli.shared import load_model, warn_about_paths, write_page


def run(args: Namespace) -> None:
    warn_about_paths(args)
    explanation = load_model(args).explain(args.a, args.b)
    if args.html:
        write_page(args, explanation.to_html())
    print(explanation.to_json() if args.json else explanation)
