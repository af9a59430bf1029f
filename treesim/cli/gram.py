"""`treesim gram`."""

import sys
from argparse import Namespace
from pathlib import Path

import numpy as np

from treesim.cli.shared import load_model, numbered_texts, read_options
from treesim.errors import InputError
from treesim.storage.atomic import new_file


def run(args: Namespace) -> None:
    suffix = Path(args.output or "").suffix.lower()
    if args.output and suffix not in (".npy", ".csv", ".tsv"):
        raise InputError(f"{args.output}: a matrix is written as .npy, .csv or .tsv.")
    other = numbered_texts(args.other, read_options(args))[1] if args.other else None
    matrix = load_model(args).gram(numbered_texts(args.file, read_options(args))[1], other, psd=args.psd)
    if not args.output:
        np.savetxt(sys.stdout, matrix, "%.10g", "\t")
        return
    with new_file(Path(args.output)) as scratch, scratch.open("wb") as file:
        if suffix == ".npy":
            np.save(file, matrix)
        else:
            np.savetxt(file, matrix, "%.10g", "," if suffix == ".csv" else "\t")
