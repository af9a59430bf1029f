"""`treesim compare`."""

from argparse import Namespace

from treesim.cli.shared import load_model, warn_about_paths


def run(args: Namespace) -> None:
    warn_about_paths(args)
    print(f"{load_model(args).score(args.a, args.b)[0]:.4f}")
