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


def build_parser() -> tuple[argparse.ArgumentParser, Any]:
    parser = argparse.ArgumentParser(
        prog="treesim",
        description="How alike two texts are, whether they mean the same, and exactly where they differ.",
        epilog="To evaluate models against gold scores: luigi --module pipeline EvaluateAll",
    )
    parser.add_argument("--version", action="version", version=f"treesim {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for add_commands in (
        _verdict_commands,
        _similarity_commands,
        _collection_commands,
        _index_commands,
        _learning_commands,
        _serve,
    ):
        add_commands(commands)
    fetch = _model_command(commands, "download", "fetch and prepare the models, for a container or an offline machine")
    fetch.add_argument(
        "--multilingual", action="store_true", help="also the networks and parsers for other languages, about 1 GB"
    )
    return parser, commands


def _verdict_commands(commands: Any) -> None:
    check = _model_command(commands, "check", "say whether two texts mean the same, and where they differ")
    check.add_argument("a", metavar="A", nargs="?")
    check.add_argument("b", metavar="B", nargs="?")
    check.add_argument("--file", type=expanduser, metavar="PAIRS", help="check every row of a table instead")
    check.add_argument(
        "--no-reasons", action="store_true", help="with --file: leave out the reasons, which take longest"
    )
    _page_flags(check, "the verdict, the marked texts and their trees")
    _table_flags(check)
    add_reading_flags(check, ("text_a", "text_b", *_LAYOUT_FLAGS))

    diff = _model_command(commands, "diff", "show what changed in meaning between two versions of a document")
    diff.add_argument("old", type=expanduser, metavar="OLD", help="plain text, Markdown, HTML, Word, ODT, RTF or PDF")
    diff.add_argument("new", type=expanduser, metavar="NEW")
    diff.add_argument("--color", choices=("auto", "always", "never"), default="auto")
    diff.add_argument(
        "--strict",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="exit 1 on any edit (the default), or let rewordings and moves pass",
    )
    diff.add_argument("--docx", type=expanduser, metavar="FILE", help="also write a Word file with tracked changes")
    diff.add_argument("--no-comments", action="store_true", help="leave treesim's comments out of the --docx file")
    diff.add_argument("--markdown", type=expanduser, metavar="FILE", help="also write a summary for a pull request")
    _page_flags(diff, "both versions side by side")
    add_reading_flags(diff, ["encoding"])

    grade = _model_command(commands, "grade", "grade a file of answers against their references")
    grade.add_argument("file", type=expanduser, metavar="FILE", help="CSV, TSV, JSON Lines, Parquet or xlsx")
    grade.add_argument(
        "--answer",
        default="",
        metavar="COLUMN",
        help="column of the answers: a name, a.nested.field, or a number",
    )
    grade.add_argument("--reference", action="append", default=[], metavar="COLUMN", help="may be given several times")
    grade.add_argument("--question", default="", metavar="COLUMN")

    verify = _model_command(commands, "verify", "say whether answers are supported by their sources, claim by claim")
    verify.add_argument("file", type=expanduser, metavar="FILE", nargs="?", help="a table of answers and their sources")
    verify.add_argument("--answer", metavar="TEXT", help="one answer; with a table, the column of the answers")
    verify.add_argument(
        "--source",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="text, Markdown, HTML, docx, PDF or JSON; with a table, the columns of the sources",
    )
    verify.add_argument("--question", default="", metavar="TEXT", help="with a table, its column")
    verify.add_argument(
        "--allow-unchecked", action="store_true", help="let answers pass that claim nothing, such as refusals"
    )
    _page_flags(verify, "each answer coloured by claim, beside its sources")

    for command in (grade, verify):
        command.add_argument(
            "--fail-below", type=float, default=1.0, metavar="RATE", help="the pass rate to reach (default: 1)"
        )
        _table_flags(command)
        add_reading_flags(command, _LAYOUT_FLAGS)

    for command in (check, diff, grade, verify):
        command.epilog = "Exits with 0 if all is the same or passes, 1 if not, and 2 on an error."
        command.set_defaults(error_status=2)


def _similarity_commands(commands: Any) -> None:
    compare = _model_command(commands, "compare", "print the similarity of two texts")
    explain = _model_command(commands, "explain", "show why two texts get their score")
    for command in (compare, explain):
        command.add_argument("a", metavar="A")
        command.add_argument("b", metavar="B")
    _page_flags(explain, "both trees and the alignment")

    score = _model_command(commands, "score", "add a `similarity` column to a file of pairs")
    score.add_argument(
        "file", type=expanduser, metavar="FILE", help="CSV, TSV, JSON Lines, Parquet, xlsx, CoNLL-U or trees"
    )
    _table_flags(score)
    add_reading_flags(score, ("text_a", "text_b", *_LAYOUT_FLAGS))


def _collection_commands(commands: Any) -> None:
    search = _model_command(commands, "search", "find the texts of a corpus most similar to a query")
    _corpus_flags(search, "CORPUS")
    search.add_argument("query", metavar="QUERY", nargs="*")
    search.add_argument("--queries", type=expanduser, metavar="FILE", help="a file of queries")
    search.add_argument("-k", type=int, default=10, help="hits for each query (default: 10)")

    dedupe = _model_command(commands, "dedupe", "keep the first of each group of rows that mean the same")
    _corpus_flags(dedupe, "FILE")
    dedupe.add_argument(
        "--groups", type=expanduser, metavar="FILE", help="also write which rows were dropped for which"
    )
    dedupe.add_argument(
        "--threshold", type=float, help="go by similarity alone, from this score: quicker, and less safe"
    )
    dedupe.add_argument("--against", type=expanduser, metavar="FILE", help="also drop the rows that repeat this file")
    dedupe.add_argument("--against-column", metavar="COLUMN", help="the column of the texts there")
    dedupe.add_argument("--id", metavar="COLUMN", help="column of the ids (default: one called id)")

    duplicates = _model_command(commands, "duplicates", "list the pairs of near-duplicates in a corpus")
    _corpus_flags(duplicates, "CORPUS")
    duplicates.add_argument("--threshold", type=float, default=0.9, help="the lowest score listed (default: 0.9)")
    for command in (search, dedupe, duplicates):
        _table_flags(command)

    gram = _model_command(commands, "gram", "score every text against every other, for a precomputed kernel")
    _corpus_flags(gram, "TEXTS")
    gram.add_argument("other", type=expanduser, metavar="OTHER", nargs="?", help="the columns (default: TEXTS)")
    gram.add_argument("--psd", action="store_true", help="use a positive semi-definite kernel")
    gram.add_argument(
        "-o", "--output", type=expanduser, metavar="OUT", help="write .npy, .csv or .tsv (default: TSV on stdout)"
    )


def _index_commands(commands: Any) -> None:
    purpose = "keep texts in a folder, to search and look up"
    verbs = commands.add_parser("index", help=purpose).add_subparsers(metavar="ACTION", required=True)

    def verb(name: str, purpose: str) -> argparse.ArgumentParser:
        command = _model_command(verbs, name, purpose, "index")
        command.add_argument("folder", type=expanduser, metavar="FOLDER")
        command.add_argument("--namespace", default="", metavar="NAME", help="a part of the index, such as a tenant's")
        command.set_defaults(verb=name, model=None, output=None, error_status=2)
        return command

    add = verb("add", "add a file's texts, or replace those with the same ids; other columns become the payload")
    _corpus_flags(add, "FILE")
    add.add_argument("--id", metavar="COLUMN", help="column of the ids (default: one called id, or else counted up)")
    add.add_argument("--ttl", type=float, metavar="SECONDS", help="how long the entries last (default: for ever)")
    add.add_argument("--max-entries", type=int, metavar="N", help="the most that the index keeps from now on; 0: all")
    clear = verb("clear", "remove every entry of a namespace")
    clear.add_argument("--all", action="store_true", help="of every namespace")
    verb("remove", "remove entries").add_argument("ids", metavar="ID", nargs="+")
    search = verb("search", "list the entries most similar to a query")
    search.add_argument("-k", type=int, default=10, help="how many (default: 10)")
    search.add_argument("--min-score", type=float, default=0, metavar="SCORE")
    search.add_argument("query", metavar="QUERY")
    lookup = verb("lookup", "give the entry whose answer serves a query, or exit with 1")
    lookup.add_argument("query", metavar="QUERY", nargs="?")
    lookup.add_argument("--queries", type=expanduser, metavar="FILE", help="look up each line or row of a file instead")
    lookup.add_argument(
        "--nearest", action="store_true", help="on a miss, give the nearest entry and why it does not serve"
    )
    _text_column_flags(lookup)
    _table_flags(lookup)
    for command in (search, lookup):
        command.add_argument("--json", action="store_true", help="print JSON")


def _learning_commands(commands: Any) -> None:
    purposes = {
        "train": ("FOLDER", "teach the judge where you draw the line, from a file of labelled rows"),
        "calibrate": ("FILE", "set the thresholds alone, from a file of labelled rows"),
    }
    for verb, (target, purpose) in purposes.items():
        command = _model_command(commands, verb, purpose, "train")
        command.add_argument(
            "file", type=expanduser, metavar="FILE", help="pairs, graded answers, or answers with their sources"
        )
        command.add_argument(
            "-o", "--output", dest="target", type=expanduser, metavar=target, required=True, help="the model to write"
        )
        command.add_argument(
            "--precision", type=float, default=0.95, help="the share of its yeses that must be right (default: 0.95)"
        )
        add_reading_flags(command)
        command.epilog = "Exits with 0 if a model was written, 1 if the labels gave no better one, and 2 on an error."
        command.set_defaults(verb=verb, output=None, error_status=2)


def _serve(commands: Any) -> None:
    serve = _model_command(commands, "serve", "answer over HTTP, for other programs and in a browser")
    serve.set_defaults(model=None)
    serve.add_argument("--host", default="127.0.0.1", help="another than this machine's own needs TREESIM_API_KEY")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    serve.add_argument("--index", type=expanduser, metavar="FOLDER", help="an index to serve; it is made if need be")
    serve.add_argument("--max-entries", type=int, metavar="N", help="the most entries that the index keeps from now on")
    access = serve.add_argument_group("access")
    access.add_argument("--without-key", action="store_true", help="let other machines call without a key")
    access.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="a name that clients use")
    access.add_argument("--allow-origin", action="append", default=[], metavar="URL", help="a site that may call")
    limits = serve.add_argument_group("limits")
    limits.add_argument("--max-body-mb", type=float, metavar="MB", help="of a request (default: 10; 100 with files)")
    limits.add_argument(
        "--max-arrival", type=float, default=30, metavar="SECONDS", help="that a request may stall (default: 30)"
    )
    limits.add_argument("--max-batch", type=int, default=256, metavar="N", help="items of a list (default: 256)")
    limits.add_argument("--max-queue", type=int, default=128, metavar="N", help="waiting requests (default: 128)")


def _page_flags(command: argparse.ArgumentParser, content: str) -> None:
    command.add_argument("--html", type=expanduser, metavar="FILE", help=f"also write a page with {content}")
    command.add_argument("--json", action="store_true", help="print JSON")


def _table_flags(command: argparse.ArgumentParser) -> None:
    formats = ".csv, .tsv, .jsonl, .parquet or .xlsx"
    command.add_argument(
        "-o", "--output", type=expanduser, metavar="OUT", help=f"write {formats} (default: TSV on stdout)"
    )
    command.add_argument(
        "--verbatim", action="store_true", help="in CSV and TSV files, put no ' before text that looks like a formula"
    )


def _corpus_flags(command: argparse.ArgumentParser, name: str) -> None:
    command.add_argument(
        "file", type=expanduser, metavar=name, help="a file with one text a line, or a table with a column of texts"
    )
    _text_column_flags(command)


def _text_column_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--column", dest="text_a", metavar="COLUMN", help="column of the texts: a name, or a number from 1"
    )
    add_reading_flags(command, _LAYOUT_FLAGS)


def add_command(
    commands: Any, name: str, action: Callable[[argparse.Namespace], int | None], purpose: str
) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = commands.add_parser(
        name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    command.set_defaults(action=action, error_status=1)
    return command


def _model_command(commands: Any, name: str, purpose: str, module: str = "") -> argparse.ArgumentParser:
    def action(args: argparse.Namespace) -> Any:
        return import_module(f"treesim.cli.{module or name}").run(args)  # only now, so that --help answers at once

    command = add_command(commands, name, action, purpose)
    group = command.add_argument_group("model")
    group.add_argument(
        "--model", default="default", help="a preset (default, fast, multilingual, …), a TOML file or a saved model"
    )
    group.add_argument("--encoder", help="another sentence-transformers model, or its folder")
    group.add_argument("--parser", help="auto, stanza or spacy")
    group.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="override a setting, such as mu=0.3"
    )
    group.add_argument("--jobs", type=int, default=0, help="cores to use (default: all)")
    group.add_argument("--cluster", default="", metavar="ADDRESS", help="a Dask scheduler to work on")
    disk = command.add_argument_group("disk")
    disk.add_argument(
        "--cache",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="keep the texts and their analyses on disk, so that later runs are quicker (default: keep nothing)",
    )
    disk.add_argument("--force", action="store_true", help="let an output replace a read-only or edited file")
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
