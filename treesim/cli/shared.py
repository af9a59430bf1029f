"""The steps that commands share: load the model, read, write."""

import io
import sys
import tomllib
from argparse import Namespace
from collections.abc import Iterable, Sequence
from itertools import chain
from os.path import expanduser
from pathlib import Path
from typing import Any

from treesim import api
from treesim.analysis.saved import definition_of
from treesim.cli.flags import READING_FLAGS, given
from treesim.cli.running import show_warning
from treesim.cli.unfinished import UnfinishedSentences, unfinished_folder
from treesim.common.notices import printable
from treesim.config import environment
from treesim.config.dataset import ReadOptions
from treesim.datasets.columns import named_column
from treesim.datasets.table import Table, plain_name
from treesim.datasets.user_files import read_texts
from treesim.datasets.writing import check_format, write_delimited, write_table
from treesim.errors import InputError
from treesim.jobs.arguments import name_files
from treesim.parsing.parse import Text
from treesim.results.pages import with_warnings
from treesim.storage.outputs import check_document, check_writable, write_document

_INPUTS = ("file", "other", "queries", "model", "old", "new", "against")
_TABLES, _DOCUMENTS = ("output", "groups"), ("html", "docx", "markdown")


def load_model(args: Namespace, writes_table: bool = False, kept_whole: str = "") -> api.Model:
    if writes_table and args.output:
        check_format(Path(args.output))  # before the work, not after it
    protect_inputs(args, kept_whole)
    overrides = given_settings(args)
    folder = unfinished_folder(args)
    may_keep = not args.cache and environment.sentence_cache(None)
    cache = UnfinishedSentences(folder) if folder and may_keep else args.cache
    model = api.Model(*definition_of(args.model, overrides), jobs=args.jobs, cluster=args.cluster, cache=cache)
    model.tools.owns_process = True
    return model


def given_settings(args: Namespace) -> dict[str, Any]:
    overrides = given(args, ["parser", "encoder"])
    for setting in args.set:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in ("model", "jobs", "cluster", "cache"):
            raise InputError(f"--set takes a model setting as KEY=VALUE, such as mu=0.3, not {setting!r}.")
        try:
            overrides[key] = tomllib.loads(f"value = {value}")["value"]
        except (ValueError, RecursionError):
            overrides[key] = value
    return overrides


def protect_inputs(args: Namespace, kept_whole: str = "") -> None:
    """Refuse an output that cannot be written, or would destroy something. `-o` may be the input named `kept_whole`."""
    outputs = given(args, [*_TABLES, *_DOCUMENTS])
    paths = list(map(Path, outputs.values()))
    for index, (flag, output) in enumerate(zip(outputs, paths)):
        inputs = _inputs(args, kept_whole if flag == "output" else "")
        if output.is_file() and any(Path(name).is_file() and output.samefile(name) for name in inputs):
            raise InputError(f"{output} is an input, and writing there would lose some of it. Choose another name.")
        if output.resolve() in [other.resolve() for other in paths[:index]]:
            raise InputError(f"{output} is named for two outputs. Choose another name for one.")
        (check_document if flag in _DOCUMENTS else check_writable)(output, args.force)


def _inputs(args: Namespace, left_out: str) -> list[str]:
    # Beside a table, --source names columns.
    sources = [] if getattr(args, "file", None) else map(expanduser, getattr(args, "source", []))
    return [*given(args, (name for name in _INPUTS if name != left_out)).values(), *sources]


def warn_about_paths(args: Namespace) -> None:
    if name_files(args.a, args.b):
        advice = "To compare those files, use `treesim diff`."
        show_warning(args, f"comparing the names {args.a!r} and {args.b!r}. {advice}")


def write_page(args: Namespace, page: str) -> None:
    write_document(Path(args.html), with_warnings(page, args.warnings), args.force)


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
    rows = (row[: len(columns)] for row in rows)  # a nested field that was named follows a row's own cells
    if args.output:
        write_table(Path(args.output), columns, rows, args.verbatim)
    else:
        write_delimited(Terminal(), chain([columns], rows), "\t", verbatim=True)
