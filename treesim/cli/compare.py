"""`treesim compare`."""

from argparse import Namespace

from treesim.cli.shared import load_model


def run(args: Namespace) -> None:
    print(f"{load_model(args).score(args.a, args.b)[0]:.4f}")
