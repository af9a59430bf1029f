"""The steps that commands share: load the model, read, write."""

import sys
import tomllib
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from treesim import api
from treesim.cli.flags import READING_FLAGS, given
from treesim.config.dataset import ReadOptions
from treesim.datasets.user_files import read_texts
from treesim.datasets.writing import check_format, write_delimited, write_table
from treesim.errors import InputError
from treesim.parsing.parse import Text


def load_model(args: Namespace, writes_table: bool = False) -> api.Model:
    if writes_table and args.output:
        check_format(Path(args.output))  # before the work, not after it
    overrides = given(args, ["parser"])
    for setting in args.set:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in ("model", "jobs", "cluster"):
            raise InputError(f"--set takes a model setting as KEY=VALUE, such as mu=0.3, not {setting!r}.")
        try:
            overrides[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            overrides[key] = value
    return api.load(args.model, jobs=args.jobs, cluster=args.cluster, **overrides)


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**given(args, READING_FLAGS))


def numbered_texts(file: str, options: ReadOptions) -> tuple[list[int], list[Text]]:
    found = read_texts(Path(file), options)
    return [line for line, _ in found], [text for _, text in found]


def write_rows(args: Namespace, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if args.output:
        write_table(Path(args.output), columns, rows, args.verbatim)
    else:
        write_delimited(sys.stdout, [columns, *rows], "\t", verbatim=True)
