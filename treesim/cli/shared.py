"""The steps that commands share: load the model, read, write."""

import io
import sys
import tomllib
from argparse import Namespace
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from treesim import api
from treesim.cli.flags import READING_FLAGS, given
from treesim.config.dataset import ReadOptions
from treesim.datasets.columns import named_column
from treesim.datasets.table import Table, plain_name
from treesim.datasets.user_files import read_texts
from treesim.datasets.writing import check_format, write_delimited, write_table
from treesim.errors import InputError
from treesim.jobs.arguments import name_files
from treesim.messages import notify, printable
from treesim.parsing.parse import Text

_INPUTS = ("file", "other", "queries", "model", "old", "new", "against")
_OUTPUTS = ("output", "html", "groups", "docx", "markdown")


def load_model(args: Namespace, writes_table: bool = False, kept_whole: str = "") -> api.Model:
    if writes_table and args.output:
        check_format(Path(args.output))  # before the work, not after it
    protect_inputs(args, kept_whole)
    overrides = given(args, ["parser", "encoder"])
    for setting in args.set:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in ("model", "jobs", "cluster", "cache"):
            raise InputError(f"--set takes a model setting as KEY=VALUE, such as mu=0.3, not {setting!r}.")
        try:
            overrides[key] = tomllib.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):
            overrides[key] = value
    model = api.load(args.model, jobs=args.jobs, cluster=args.cluster, cache=not args.no_cache, **overrides)
    model.tools.owns_process = True
    return model


def protect_inputs(args: Namespace, kept_whole: str = "") -> None:
    """Refuse to write over a file that the command reads, unless the output holds all of that one."""
    inputs = given(args, (name for name in _INPUTS if name != kept_whole)).values()
    outputs = list(given(args, _OUTPUTS).values())
    for index, output in enumerate(map(Path, outputs)):
        if output.is_file() and any(Path(name).is_file() and output.samefile(name) for name in inputs):
            raise InputError(f"{output} is an input, and writing there would lose some of it. Choose another name.")
        if output.resolve() in [Path(other).resolve() for other in outputs[:index]]:
            raise InputError(f"{output} is named for two outputs. Choose another name for one.")


def warn_about_paths(args: Namespace) -> None:
    if name_files(args.a, args.b):
        notify(f"warning: comparing the names {args.a!r} and {args.b!r}. To compare those files, use `treesim diff`.")


class Terminal(io.StringIO):
    """Standard output. A pipe gets texts as they are, and a terminal with their control characters spelt out."""

    def write(self, text: str) -> int:
        return sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**given(args, READING_FLAGS))


def numbered_texts(file: str, options: ReadOptions) -> tuple[list[int], list[Text]]:
    found = read_texts(Path(file), options)
    return [line for line, _ in found], [text for _, text in found]


def id_column(table: Table, name: str | None) -> int | None:
    """The one named, or else one called id."""
    if name:
        return named_column(table, name, "--id")
    return next((place for place, column in enumerate(table.columns or []) if plain_name(column) == "id"), None)


def write_rows(args: Namespace, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    if args.output:
        write_table(Path(args.output), columns, rows, args.verbatim)
    else:
        write_delimited(Terminal(), chain([columns], rows), "\t", verbatim=True)
