"""The command line's flags. What a command does is in the module of its name."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields
from importlib import import_module
from os.path import expanduser
from typing import Any

from treesim import __version__
from treesim.config.dataset import ReadOptions

READING_FLAGS = tuple(option.name for option in fields(ReadOptions))
_LAYOUT_FLAGS = ("header", "delimiter", "quoting", "encoding", "sheet", "skip_bad_rows")
_TEXTS = "a file with one text a line, or a table with a column of texts"


def build_parser() -> tuple[argparse.ArgumentParser, Any]:
    parser = argparse.ArgumentParser(
        prog="treesim",
        description="Sentence similarity that sees who did what to whom.",
        epilog="To evaluate models against gold scores: luigi --module pipeline EvaluateAll",
    )
    parser.add_argument("--version", action="version", version=f"treesim {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    compare = _model_command(commands, "compare", "print the similarity of two texts")
    explain = _model_command(commands, "explain", "show why two texts get their score")
    for command in (compare, explain):
        command.add_argument("a", metavar="A")
        command.add_argument("b", metavar="B")
    explain.add_argument(
        "--html", type=expanduser, metavar="FILE", help="also write a page with both trees and the alignment"
    )
    explain.add_argument("--json", action="store_true", help="print JSON")

    score = _model_command(commands, "score", "add a `similarity` column to a file of pairs")
    score.add_argument(
        "file", type=expanduser, metavar="FILE", help="CSV, TSV, JSON Lines, Parquet, xlsx, CoNLL-U or trees"
    )
    add_reading_flags(score, ("text_a", "text_b", *_LAYOUT_FLAGS))

    search = _model_command(commands, "search", "find the texts of a corpus most similar to a query")
    search.add_argument("file", type=expanduser, metavar="CORPUS", help=_TEXTS)
    search.add_argument("query", metavar="QUERY", nargs="*")
    search.add_argument("--queries", type=expanduser, metavar="FILE", help="a file of queries")
    search.add_argument("-k", type=int, default=10, help="hits for each query (default: 10)")

    duplicates = _model_command(commands, "duplicates", "list the pairs of near-duplicates in a corpus")
    duplicates.add_argument("file", type=expanduser, metavar="CORPUS", help=_TEXTS)
    duplicates.add_argument("--threshold", type=float, default=0.9, help="the lowest score listed (default: 0.9)")

    gram = _model_command(commands, "gram", "score every text against every other, for a precomputed kernel")
    gram.add_argument("file", type=expanduser, metavar="TEXTS", help=f"the rows: {_TEXTS}")
    gram.add_argument("other", type=expanduser, metavar="OTHER", nargs="?", help="the columns (default: TEXTS)")
    gram.add_argument("--psd", action="store_true", help="use a positive semi-definite kernel")
    gram.add_argument(
        "-o", "--output", type=expanduser, metavar="OUT", help="write .npy, .csv or .tsv (default: TSV on stdout)"
    )

    for command in (search, duplicates, gram):
        command.add_argument(
            "--column", dest="text_a", metavar="COLUMN", help="column of the texts: a name, or a number from 1"
        )
        add_reading_flags(command, _LAYOUT_FLAGS)
    for command in (score, search, duplicates):
        command.add_argument(
            "-o",
            "--output",
            type=expanduser,
            metavar="OUT",
            help="write .csv, .tsv, .jsonl, .parquet or .xlsx (default: TSV on stdout)",
        )
        command.add_argument(
            "--verbatim",
            action="store_true",
            help="in CSV and TSV files, put no ' before text that looks like a formula",
        )
    return parser, commands


def add_command(
    commands: Any, name: str, action: Callable[[argparse.Namespace], None], purpose: str
) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    command.set_defaults(action=action)
    return command


def _model_command(commands: Any, name: str, purpose: str) -> argparse.ArgumentParser:
    def action(args: argparse.Namespace) -> None:
        import_module(f"treesim.cli.{name}").run(args)  # only now, so that --help answers at once

    command = add_command(commands, name, action, purpose)
    group = command.add_argument_group("model")
    group.add_argument(
        "--model", default="default", help="a preset (default, fast, acvt, …), a TOML file or a saved model"
    )
    group.add_argument("--encoder", help="another sentence-transformers model, or its folder")
    group.add_argument("--parser", help="auto, stanza or spacy")
    group.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting, such as mu=0.3"
    )
    group.add_argument("--jobs", type=int, default=0, help="cores to use (default: all)")
    group.add_argument("--cluster", default="", metavar="ADDRESS", help="a Dask scheduler to work on")
    group.add_argument("--no-cache", action="store_true", help="write nothing about the texts to the cache")
    return command


def add_reading_flags(command: argparse.ArgumentParser, names: Iterable[str] = READING_FLAGS) -> None:
    group = command.add_argument_group("reading", "Needed only where a file is ambiguous.")
    for option in fields(ReadOptions):
        if option.name in names:
            action = "store_true" if option.default is False else "store"
            group.add_argument(f"--{option.name.replace('_', '-')}", action=action, help=option.metadata["help"])


def given(args: object, names: Iterable[str]) -> dict[str, Any]:
    """Those of the named flags that were set."""
    return {
        name: value for name in names if (value := getattr(args, name, None)) not in (None, "") and value is not False
    }
